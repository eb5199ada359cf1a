"""SBN as typed terms, so that no index can point at nothing.

An edge is written at the later of its two ends, where it names the earlier by a variable:

    male.n.02 Name "Tom" wave.v.01 Agent -1 Time +1 time.n.08 TPR now

    sbn(k1, concept(x1, male, n.02, [name(Name, word(tom))]),
        [concept(e1, wave, v.01, [to(Agent, x1)]),
         concept(t1, time, n.08, [value(TPR, now), from(Time, e1)])])

Names and compounds are written a word at a time, so that each word can be copied from the text.
"""

import collections
import re
from collections.abc import Iterator, Sequence
from typing import Any

from drsparse.formats.pmb.sbn import format_sbn
from drsparse.formats.pmb.sbn_syntax import format_rows, parse_sbn, split_concept
from drsparse.logic.clausal.clauses import Clause, Clauses, Dialect, is_constant, quoted, unquoted
from drsparse.logic.syntax.grammar import (
    Category,
    ConstantClass,
    Declare,
    Grammar,
    Nested,
    Production,
    Repeated,
    Type,
    Use,
)
from drsparse.logic.terms import Constant, Literal, Term, Variable

_SORTS = "xets"
_LEMMA, _WORD, _VALUE = (
    ConstantClass(name, open=True, copied=r"\S+") for name in ("lemma", "word", "value")
)
_SENSE, _ROLE, _BOX_ROLE, _RELATION = map(ConstantClass, ("sense", "role", "box_role", "relation"))
_WORDS = Nested("words")
_EDGES = Repeated(Nested("edge"), Type.CONDITION)
_HOLDERS = Repeated(Nested("holder"), Type.CONDITION)
_CONCEPTS = (
    Production("concept", (Declare(_SORTS), _LEMMA, _SENSE, _EDGES)),
    Production("compound", (Declare(_SORTS), _LEMMA, _WORDS, _SENSE, _EDGES)),
)
_BOX = (_RELATION, Use("k"), Declare("k"))

GRAMMAR = Grammar(
    {
        "meaning": Category(
            (Production("sbn", (Declare("k"), Nested("first"), Repeated(Nested("row"), Type.DRS))),)
        ),
        # Only boxes may come before the first concept, so that no meaning is empty.
        "first": Category((*_CONCEPTS, Production("within", (*_BOX, Nested("first"))))),
        "row": Category(
            (
                *_CONCEPTS,
                Production("box", (*_BOX, _HOLDERS)),
                Production("unlinked", (Declare("k"), _HOLDERS)),
            )
        ),
        "edge": Category(
            (
                Production("to", (_ROLE, Use(_SORTS))),
                Production("from", (_ROLE, Use(_SORTS))),
                Production("holds", (_BOX_ROLE, Use("k"))),
                Production("value", (_ROLE, _VALUE)),
                Production("name", (_ROLE, _WORDS)),
            )
        ),
        "holder": Category((Production("held", (_BOX_ROLE, Use(_SORTS))),)),
        "words": Category((Production("word", (_WORD,)), Production("words", (_WORD, _WORDS)))),
    },
    start="meaning",
)


def to_term(meaning: Clauses) -> Term | None:
    """Returns the term of well-formed SBN, unless a box hangs from a later one."""
    boxes = {box: Variable("k", number) for number, box in enumerate(meaning.boxes, 1)}
    names, counts = {meaning.boxes[0]: Variable("k", 1)}, collections.Counter[str]()
    waiting: dict[str, list[Clause]] = collections.defaultdict(list)  # Under their later targets.
    rows, unopened = [], iter(meaning.boxes[1:])

    def incoming(operator: str, name: str) -> Iterator[Literal]:
        return (_node(operator, c.symbol, names[c.arguments[0]]) for c in waiting.pop(name, ()))

    for head, _, clauses in format_rows(meaning):
        if concept := split_concept(head):
            lemma, sense, sort = concept
            counts[sort] += 1
            names[name := clauses[0].arguments[1]] = variable = Variable(sort, counts[sort])
            edges = []
            for role in clauses[1:]:
                if is_constant(target := role.arguments[1]):
                    edges.append(_constant_edge(role.symbol, unquoted(target)))
                elif target in names:
                    operator = "holds" if target in boxes else "to"
                    edges.append(_node(operator, role.symbol, names[target]))
                else:
                    waiting[target].append(role)
            first, *rest = parts if all(parts := lemma.split("_")) else [lemma]
            start = (
                ("compound", variable, first, _words(rest))
                if rest
                else ("concept", variable, first)
            )
            rows.append(_node(*start, unquoted(sense), (*edges, *incoming("from", name))))
        elif clauses and (clauses[0].box not in names or clauses[0].arguments[0] not in boxes):
            return None
        else:
            opening = (
                ("box", clauses[0].symbol, names[clauses[0].box]) if clauses else ("unlinked",)
            )
            box = next(unopened)
            names[box] = boxes[box]
            rows.append(_node(*opening, boxes[box], tuple(incoming("held", box))))
    leading = next((n for n, row in enumerate(rows) if row.predicate != "box"), None)
    if leading is None or rows[leading].predicate == "unlinked":
        return None
    term = rows[leading]
    for row in reversed(rows[:leading]):
        term = _node("within", *row.arguments[:3], term)
    return _node("sbn", Variable("k", 1), term, tuple(rows[leading + 1 :]))


def _node(operator: Any, *arguments: Any) -> Literal:
    return Literal(operator, tuple(Constant(a) if isinstance(a, str) else a for a in arguments))


def _words(words: Sequence[str]) -> Literal:
    first, *rest = words
    return _node("words", first, _words(rest)) if rest else _node("word", first)


def _constant_edge(role: str, text: str) -> Literal:
    """Returns the edge to a constant: one lower-case value, or a name of several words."""
    words = text.lower().split() or ["?"]
    return _node("value", role, text) if [text] == words else _node("name", role, _words(words))


def from_terms(terms: Sequence[Term], texts: Sequence[str]) -> tuple[Clauses, bool]:
    """Returns the meaning of sentences that continue one another, and whether it was mended.

    No grammar can rule out a cycle, so an edge that would close one is left out.
    """
    reader = _Reader()
    for term, text in zip(terms, texts, strict=True):
        reader.add_sentence(term, text)
    meaning = Clauses(tuple(reader.clauses), Dialect.SBN, boxes=tuple(reader.boxes))
    return parse_sbn(format_sbn(meaning)), reader.is_mended


class _Reader:
    """Collects the clauses and boxes of a text, from the term of each sentence in turn."""

    def __init__(self) -> None:
        self.clauses: list[Clause] = []
        self.boxes: list[str] = []
        self.is_mended = False
        self._root = self._text = ""
        self._names: dict[Variable, str] = {}
        self._homes: dict[str, str] = {}
        self._targets: dict[str, list[str]] = collections.defaultdict(list)

    def add_sentence(self, term: Any, text: str) -> None:
        label, first, rows = term.arguments
        self._text, self._root = text, self._open(label, "CONTINUATION", self._root)
        for row in (first, *rows):
            self._add_row(row)

    def _add_row(self, row: Any) -> None:
        match row.predicate, *row.arguments:
            case "within", relation, outer, label, inner:
                self._open(label, relation.text, self._names[outer])
                self._add_row(inner)
                return
            case "box", relation, outer, label, edges:
                name = self._open(label, relation.text, self._names[outer])
            case "unlinked", label, edges:
                name = self._open(label, "", "")
            case _, variable, *words, sense, edges:
                lemma = _writable("_".join(map(_joined, words))).replace(" ", "_")
                name = self._add_concept(variable, lemma, sense.text)
        for edge in edges:
            role, other = edge.arguments[0].text, edge.arguments[1]
            if edge.predicate in ("from", "held"):
                self._add_edge(self._names[other], role, name)
            elif edge.predicate in ("to", "holds"):
                self._add_edge(name, role, self._names[other])
            else:
                text = other.text if edge.predicate == "value" else self._cased(_joined(other))
                self._add_edge(name, role, quoted(_writable(text)))

    def _open(self, label: Variable, relation: str, outer: str) -> str:
        """Adds a box that hangs from `outer`, if that is given, and returns its name."""
        self._names[label] = box = f"b{len(self.boxes) + 1}"
        self.boxes.append(box)
        if outer:
            self._targets[outer].append(box)
            self.clauses.append(Clause(outer, relation, (box,)))
        return box

    def _add_concept(self, variable: Variable, lemma: str, sense: str) -> str:
        self._names[variable] = name = f"x{len(self._homes) + 1}"
        self._homes[name] = box = self.boxes[-1]
        self._targets[box].append(name)
        self.clauses += Clause(box, "REF", (name,)), Clause(box, lemma, (quoted(sense), name))
        return name

    def _add_edge(self, source: str, role: str, target: str) -> None:
        """Adds an edge, unless it would close a cycle."""
        reached, pending = {target}, [target]
        while pending:
            pending += (new := set(self._targets[pending.pop()]) - reached)
            reached |= new
        if source in reached:
            self.is_mended = True
            return
        self._targets[source].append(target)
        self.clauses.append(Clause(self._homes[source], role, (source, target)))

    def _cased(self, name: str) -> str:
        """Returns a name as the text spells it."""
        found = re.search(rf"(?<!\w){re.escape(name)}(?!\w)", self._text, re.IGNORECASE)
        return found[0] if found else name.title()


def _joined(words: Any) -> str:
    return words.text if isinstance(words, Constant) else " ".join(map(_joined, words.arguments))


def _writable(text: str) -> str:
    """Returns spelt words that SBN cannot take for anything else, such as a concept."""
    words = text.replace('"', " ").split() or ["?"]
    return " ".join(word.replace(".", "_") if split_concept(word) else word for word in words)
