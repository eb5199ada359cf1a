"""Boxer's Prolog: a fact `sem` for each meaning, after a fact `id`.

    id(story,1).
    sem(1,[1001:[tok:owls,pos:'NNS']],drs([[]:x1],[[1001]:pred(x1,owl,n,0)])).

Before each referent and condition stand the ids of its words, and in a projective DRS the label of
its box before those. What only the PMB has, such as `link` and `const`, is written as in a term.
"""

import itertools
import re
from collections.abc import Iterator, Sequence

from drsparse.errors import DrsparseError
from drsparse.formats.boxer.boxer_terms import QUANTITIES, Anchor, Variables, anchored_notes
from drsparse.formats.boxer.prolog_syntax import (
    Prolog,
    Structure,
    Unbound,
    format_atom,
    is_blank,
    parse_fact,
)
from drsparse.formats.boxer.xml_text import Words, joined_words
from drsparse.formats.entry import Entry, Note
from drsparse.formats.structure import as_term
from drsparse.formats.term import checked, within_depth
from drsparse.logic.clausal.clauses import Clauses, Meaning
from drsparse.logic.nesting import literal, to_term
from drsparse.logic.pmb_grammar import relation_predicate
from drsparse.logic.sbn.anchors import Span
from drsparse.logic.terms import (
    Constant,
    Drs,
    Literal,
    Sdrs,
    Term,
    Variable,
    join,
    merge,
    split,
    subterms,
)

HEAD = "".join(f":- {name} sem/3, id/2.\n" for name in ("multifile", "discontiguous", "dynamic"))
IS_NUMBERED = True

_FACT = re.compile(r"^[^\S\n]*(?:(sem|id|ccg|der|fol)\(|:-.*)", re.MULTILINE)
_FOREIGN = {
    "ccg": "this is a CCG derivation, not a meaning; convert it --to derivation or --to auto",
    "der": "Boxer's derivations are read as XML; run it with --format xml",
    "fol": "Boxer's formulas are not read; run it with --semantics drs",
}
# The arguments of the operators that Boxer and a term write alike: `t` a term, `c` a constant.
_SIGNATURES = {
    **dict.fromkeys(["not", "nec", "pos"], "t"),
    **dict.fromkeys(["lam", "app", "merge", "lab", "sub", "imp", "or", "prop", "eq"], "tt"),
    "alfa": "ctt",
    "const": "c",
    "link": "tc",
    "content": "ttc",
    "comp": "ttc",
}


def read(text: str) -> Iterator[Entry]:
    """Yields the meaning of each `sem`, in the styles of Boxer 1.00 and of those before it."""
    starts = list(_FACT.finditer(text))
    if not is_blank(text[: starts[0].start()] if starts else text):
        raise DrsparseError("expected a fact sem(...) of Boxer's, or a comment", line=1)
    identifier, line, counted = None, 1, 0
    for start, following in itertools.zip_longest(starts, starts[1:]):
        line, counted = line + text.count("\n", counted, start.start()), start.start()
        source = text[start.start() : following.start() if following else None].rstrip()
        if start[1] in _FOREIGN:
            raise DrsparseError(_FOREIGN[start[1]], line=line)
        try:
            if start[1] == "sem":
                yield _entry(source, line, identifier)
            elif start[1] == "id":
                identifier = _identifier(source)
                continue
            elif not is_blank(source[len(start[0]) :]):
                raise DrsparseError("expected a fact sem(...) after this directive")
        except DrsparseError as error:
            error.line = line + (error.line or 1) - 1
            if start[1] != "sem":
                raise
            yield Entry(line=line, fault=error, id=identifier)
        identifier = None


def _identifier(source: str) -> str:
    with within_depth():
        match parse_fact(source):
            case Structure("id", [str(identifier), _]):
                return identifier
    raise DrsparseError("expected id(name, number)")


def _entry(source: str, line: int, identifier: str | None) -> Entry:
    with within_depth():
        match parse_fact(source):
            case Structure("sem", [_, list(words), *_, box]):
                text, spans = joined_words(map(_word, words))
            case _:
                raise DrsparseError("expected sem(number, words, meaning)")
        if box == []:
            return Entry(Clauses(), line, text, None, identifier)
        reader = _Reader()
        term = reader.term(box)
        term = checked(term if reader.keeps_names() else reader.variables.numbered(term))
    notes = anchored_notes(reader.labels, reader.anchors, spans)
    return Entry(term, line, text, None, identifier, notes)


def _word(item: Prolog) -> tuple[int | None, str, Span | None]:
    """Returns the id, the text and the offsets of one item in a fact's list of words."""
    match item:
        case Structure("word", [str(number), str(word)]):
            return _number(number), word, None
        case Structure(":", [str(number), list(items)]):
            pairs = (each.arguments for each in items if isinstance(each, Structure))
            tags = {pair[0]: pair[-1] for pair in pairs if pair and isinstance(pair[0], str)}
            start, end = _number(tags.get("from")), _number(tags.get("to"))
            if isinstance(token := tags.get("tok"), str):
                return _number(number), token, (start, end) if start is not None and end else None
    raise DrsparseError("expected a word such as 1001:[tok:owls]")


def _number(item: Prolog | None) -> int | None:
    return int(item) if isinstance(item, str) and re.fullmatch("[0-9]{1,9}", item) else None


def _unexpected(item: Prolog, expected: str) -> DrsparseError:
    if isinstance(item, Structure):
        return DrsparseError(f"found {item.name}/{len(item.arguments)}; expected {expected}")
    return DrsparseError(
        f"found {'a list' if isinstance(item, list) else repr(item)}; expected {expected}"
    )


def _text(item: Prolog, unknown: str = "?") -> str:
    """Returns the text of a constant, without the ids of its words.

    Boxer leaves a value that it does not know unbound, and that becomes `unknown`.
    """
    item = item.arguments[-1] if isinstance(item, Structure) and item.name in (":", "f") else item
    if not isinstance(item, str):
        raise _unexpected(item, "a constant")
    return unknown if isinstance(item, Unbound) else item


class _Reader:
    """Turns Prolog into a term, and lists its boxes' labels and its items' anchors in order."""

    def __init__(self) -> None:
        self.variables = Variables()
        self.labels: list[str | None] = []
        self.anchors: list[Anchor] = []
        self._declared: set[tuple[str, str]] = set()
        self._referents: list[str] = []

    def keeps_names(self) -> bool:
        """Tells whether the variables must keep their names, and not be renumbered.

        The PMB may declare one referent in two boxes, and renumbering would make two of it.
        """
        names = self._referents
        return len(set(names)) < len(names) and not any(isinstance(n, Unbound) for n in names)

    def term(self, item: Prolog) -> Term:
        match item:
            case str() if variable := self.variables.get(item):
                return variable
            case Structure("drs", [list(referents), list(conditions)]):
                return self._box(None, referents, conditions)
            case Structure(":", [str(label), Structure("drs", [list(names), list(conditions)])]):
                return self._box(label, names, conditions)
            case Structure("sdrs", [list(segments), list(relations)]):
                return Sdrs(tuple(map(self.term, segments)), tuple(map(self._relation, relations)))
            case Structure("smerge", arguments):
                return self.term(Structure("merge", arguments))
            case Structure(name, arguments) if len(_SIGNATURES.get(name, "")) == len(arguments) > 0:
                parts = []
                for kind, each in zip(_SIGNATURES[name], arguments, strict=True):
                    parts.append(self.term(each) if kind == "t" else Constant(_text(each)))
                return join(name, parts)
        raise _unexpected(item, "a box, a condition or a variable")

    def _box(self, label: str | None, referents: list[Prolog], conditions: list[Prolog]) -> Drs:
        self.labels.append(label)
        names, literals = [], []
        for item in referents:
            anchor, name = _anchored(item, label)
            # A resolved anaphor declares its antecedent again, with a pointer to that one's box.
            key = str(anchor.pointer or label), str(name)
            if not (label and key in self._declared):
                self._declared.add(key)
                self.anchors.append(anchor)
                names.append(self.term(name))
                self._referents += [name] if isinstance(name, str) else []
        for item in conditions:
            anchor, condition = _anchored(item, label)
            self.anchors.append(anchor)
            literals.append(self._condition(condition))
        return Drs(tuple(names), tuple(literals))  # type: ignore[arg-type]  # `checked` tells.

    def _relation(self, item: Prolog) -> Literal:
        match _anchored(item, None)[1]:
            case Structure("rel" | "drel" as name, [first, second, symbol]):
                return literal(name, self.term(first), self.term(second), _text(symbol))
        raise _unexpected(item, "a discourse relation")

    def _condition(self, item: Prolog) -> Term:
        match item:
            case Structure("pred", [referent, word, kind, sense]):
                number = f"{_text(kind)}.{_text(sense, '0'):0>2}"
                return literal("pred", self.term(referent), _text(word), number)
            case Structure("named", [referent, name, kind, _]):
                return literal("named", self.term(referent), _text(name), _text(kind, "nam"))
            case Structure("card", [referent, number, kind]):
                return literal("card", self.term(referent), _text(number), _text(kind, "eq"))
            case Structure("rel", [first, second, "=", "0"]):
                return literal("eq", self.term(first), self.term(second))
            case Structure("rel", [first, second, name, _]):
                predicate = "rel" if relation_predicate(_text(name)) == "rel" else "role"
                return literal(predicate, self.term(first), self.term(second), _text(name))
            case Structure("role", [first, second, name, "1"] | [second, first, name, "-1"]):
                return literal("role", self.term(first), self.term(second), _text(name))
            case Structure("timex", [referent, Structure("date", [*sign, year, month, day])]):
                era = "-" if sign and _text(sign[0]) == "-" else ""
                parts = era + _text(year, "XXXX"), _text(month, "XX"), _text(day, "XX")
                return literal("timex", self.term(referent), literal("date", *parts))
            case Structure("timex", [referent, Structure("time", parts)]):
                clock = "".join(_text(part, "XX") for part in parts)
                return literal("timex", self.term(referent), literal("time", clock))
            case Structure("duplex", [str(kind), first, variable, second]) if kind in QUANTITIES:
                restrictor = self.term(first)
                count = self._box(None, [], [Structure("card", [variable, QUANTITIES[kind], "eq"])])
                return literal("dup", merge(restrictor, count), self.term(second))
            case Structure("duplex" | "whq", [_, first, _, second] | [first, second]):
                return literal("dup", self.term(first), self.term(second))
        return self.term(item)


def _anchored(item: Prolog, box: str | None) -> tuple[Anchor, Prolog]:
    """Splits `label:[words]:item` into its anchor and its item.

    The label may be missing, or both the label and the words.
    """
    match item:
        case Structure(":", [*label, list(words), rest]):
            pointer = _text(label[0], str(label[0])) if label else None
            tokens = tuple(filter(None, map(_number, words)))
            return Anchor(tokens, None if pointer == box else pointer), rest
    return Anchor((), None), item


def format_entry(entry: Entry, number: int = 1) -> str:
    """Returns the facts of one meaning. The empty meaning is `[]`."""
    words = Words(entry.text)
    tokens = ",".join(
        f"{place}:[tok:{format_atom(word)},from:{start},to:{end}]"
        for place, word, (start, end) in words
    )
    term = as_term(entry)
    box = (
        "[]"
        if entry.meaning == Clauses()
        else _Writer(term.notes, words).term(to_term(term.meaning))
    )
    heading = f"id({format_atom(entry.id)},{number}).\n" if entry.id else ""
    return f"{heading}sem({number},[{tokens}],{box})."


def entry_losses(entry: Entry) -> Iterator[str]:
    """Yields what Prolog cannot keep of an entry's notes."""
    if not entry.text and any(note.spans for note in entry.notes):
        yield "alignments with the text"


def losses(meaning: Meaning) -> Iterator[str]:
    """Yields what Prolog cannot keep of a meaning."""
    for node in subterms(to_term(meaning)):
        match node:
            case Literal("rel", (Variable(sort), _, name)) if sort != "k":
                if relation_predicate(str(name)) != "rel" or str(name) == "=":
                    yield "the difference between role and rel"
            case Literal("pred", (_, _, sense)) if not re.fullmatch(
                r".\.(0\d|[1-9]\d+)", str(sense)
            ):
                yield "the spelling of a sense"


class _Writer:
    """Writes a term as Prolog. Each referent and condition gets the words of the next note."""

    def __init__(self, notes: Sequence[Note], words: Words) -> None:
        self._notes = itertools.chain(notes, itertools.repeat(Note()))
        self._is_projective = any(note.pointer for note in notes)
        self._labels = (f"b{number}" for number in itertools.count(1))
        self._words = words

    def term(self, term: Term) -> str:
        match term:
            case Variable():
                return str(term)
            case Constant(text):
                return format_atom(text)
            case Drs(referents, conditions):
                label = next(self._labels)
                names = [self._anchor(label) + str(name) for name in referents]
                items = [self._anchor(label) + self._condition(each) for each in conditions]
                return (
                    f"{label}:" * self._is_projective
                    + f"drs([{','.join(names)}],[{','.join(items)}])"
                )
            case Sdrs(segments, relations):
                links = ",".join(f"[]:{self.term(each)}" for each in relations)
                return f"sdrs([{','.join(map(self.term, segments))}],[{links}])"
        operator, arguments = split(term)
        return f"{operator}({','.join(map(self.term, arguments))})"  # type: ignore[arg-type]

    def _anchor(self, label: str) -> str:
        note = next(self._notes)
        words = map(str, self._words.covering(note.spans))
        pointer = f"{format_atom(note.pointer or label)}:" * self._is_projective
        return f"{pointer}[{','.join(words)}]:"

    def _condition(self, condition: Literal) -> str:
        name, parts = condition.predicate, list(map(self.term, condition.arguments))
        last = condition.arguments[-1]
        match name, last:
            case "pred", Constant(sense):
                kind, _, number = sense.partition(".")
                parts[2:] = format_atom(kind), format_atom(number.lstrip("0") or "0")
            case "named", _:
                parts.append("nam")
            case "rel" | "role", Constant(symbol):
                name = "role" if name == "role" and relation_predicate(symbol) == "rel" else "rel"
                parts.append("1" if name == "role" else "0")
            case "timex", Literal("date", (year, *others)):
                fields = [str(year).removeprefix("-"), *map(str, others)]
                sign = "-" if str(year).startswith("-") else "+"
                parts[1] = f"date([]:({sign}),{','.join(f'[]:{format_atom(f)}' for f in fields)})"
            case "timex", Literal(_, (clock,)):
                fields = re.findall("..", str(clock)) if len(str(clock)) == 6 else [str(clock)]
                parts[1] = f"time({','.join(f'[]:{format_atom(f)}' for f in fields)})"
            case "dup", _:
                name, parts = "duplex", ["whq", parts[0], "_", parts[1]]
        return f"{name}({','.join(parts)})"
