"""JSON Lines: an object for each meaning, with everything that an entry can hold.

The reader also takes objects that are spread over several lines, and an array of them.
"""

import itertools
import json
import re
from collections.abc import Iterator
from typing import Any

from drsparse.errors import DrsparseError, suggestion
from drsparse.formats.entry import Diagnostics, Entry, Note, Sentence
from drsparse.formats.term import located, within_depth
from drsparse.logic.clausal.clauses import Clause, Clauses, Dialect, spelling_fault
from drsparse.logic.pmb_grammar import PMB_GRAMMAR
from drsparse.logic.syntax.grammar import CLOSE, CLOSE_LIST, OPEN_LIST
from drsparse.logic.terms import Argument, Constant, Term, Variable, split
from drsparse.logic.tokens import from_tokens
from drsparse.text.words import Word

VERSION = 1

_FIELDS = {
    operator: fields.split()
    for operators, fields in {
        "lam": "variable body",
        "drs": "referents conditions",
        "sdrs": "segments relations",
        "lab": "label body",
        "app": "function argument",
        "merge or sub eq": "first second",
        "alfa": "kind presupposed rest",
        "pred": "referent word sense",
        "named": "referent name class",
        "rel role comp drel": "first second name",
        "card": "referent number kind",
        "timex": "referent time",
        "date": "year month day",
        "time const": "value",
        "not nec pos": "box",
        "imp dup": "antecedent consequent",
        "prop": "referent box",
        "link": "box name",
        "content": "referent box name",
    }.items()
    for operator in operators.split()
}
_ITEM_LISTS = ("referents", "conditions")
_GAP = re.compile(r"(?:[\s,]|^[%#].*)*+", re.MULTILINE)
_OBJECT_START = re.compile(r"(?<=\n)(?=\{)")
_REQUIRED: Any = object()


def format_entry(entry: Entry) -> str:
    """Returns an entry as a JSON object on one line."""
    fields: dict[str, Any] = {"version": VERSION, "id": entry.id, "text": entry.text}
    fields["reason"] = entry.diagnostics.reason
    fields["dropped"] = [word._asdict() for word in entry.diagnostics.dropped] or None
    fields["sentences"] = [sentence._asdict() for sentence in entry.diagnostics.sentences] or None
    notes = itertools.chain(entry.notes, itertools.repeat(Note()))
    if isinstance(meaning := entry.meaning, Clauses):
        comments = itertools.chain(meaning.comments, itertools.repeat(""))
        fields["dialect"] = meaning.dialect
        fields["clauses"] = [
            clause._asdict() | _note_fields(next(notes)) | _given(comment=next(comments) or None)
            for clause in meaning.clauses
        ]
        fields["remarks"] = meaning.remarks or None
    else:
        fields["term"] = _node(meaning, notes)
    line = json.dumps(_given(**fields), ensure_ascii=False)
    return re.sub(r"[\x85\u2028\u2029\ud800-\udfff]", lambda m: f"\\u{ord(m[0]):04x}", line)


def _given(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _note_fields(note: Note) -> dict[str, Any]:
    return _given(spans=note.spans or None, confidence=note.confidence, pointer=note.pointer)


def _node(term: Argument, notes: Iterator[Note]) -> Any:
    if isinstance(term, Variable | Constant):
        return str(term)
    if isinstance(term, tuple):
        return [_node(item, notes) for item in term]
    operator, arguments = split(term)
    node: dict[str, Any] = {"type": operator}
    for field, argument in zip(_FIELDS[operator], arguments, strict=True):
        if field in _ITEM_LISTS and isinstance(argument, tuple):
            node[field] = [_item(item, next(notes), notes) for item in argument]
        else:
            node[field] = _node(argument, notes)
    return node


def _item(item: Term, note: Note, notes: Iterator[Note]) -> Any:
    node = {"name": str(item)} if isinstance(item, Variable) else _node(item, notes)
    return node | _note_fields(note)


def read(text: str, first_line: int = 1) -> Iterator[Entry]:
    """Yields an entry for each JSON object. `first_line` is the number of the text's first line."""
    decoder = json.JSONDecoder()
    start, place, line = 0, 0, first_line
    while (place := _GAP.match(text, place).end()) < len(text):  # type: ignore[union-attr]
        line, start = line + text.count("\n", start, place), place
        try:
            with within_depth():
                value, place = decoder.raw_decode(text, place)
        except (ValueError, DrsparseError) as error:
            # Where each object starts a line, the next ones can be found again. They are read
            # one by one, since an error takes as long as the text before it.
            own, *rest = _OBJECT_START.split(text[start:])
            fault = _broken(error, first_line, line + own[:-1].count("\n"))
            if text[start] != "{":
                raise fault from None
            yield Entry(line=line, fault=fault)
            for before, part in itertools.pairwise([own, *rest]):
                yield from read(part, line := line + before.count("\n"))
            return
        for item in value if isinstance(value, list) else [value]:
            try:
                with within_depth():
                    entry = _entry(item, line)
            except DrsparseError as error:
                entry = Entry(line=line, fault=error.at(line=line))
            yield entry


def _broken(error: Exception, first_line: int, last_line: int) -> DrsparseError:
    """Returns the fault for text that is not JSON, at a line no later than `last_line`."""
    if isinstance(error, json.JSONDecodeError):
        fault = DrsparseError(f"broken JSON: {error.msg}", line=last_line)
        if (line := first_line + error.lineno - 1) > last_line:
            return fault
        return located(fault, error.doc, error.pos, 1).at(line=line)
    if isinstance(error, DrsparseError):
        return error.at(line=last_line)
    return DrsparseError(f"broken JSON: {error}", line=last_line)


def _field(node: Any, name: str, kind: Any, default: Any = _REQUIRED) -> Any:
    """Returns a field of a JSON object, or `default`. Raises if it is not of `kind`."""
    if not isinstance(node, dict):
        raise DrsparseError(f"found {json.dumps(node)[:40]}; expected an object with {name!r}")
    value = node.get(name)
    if value is None and default is not _REQUIRED:
        return default
    if not isinstance(value, kind) or isinstance(value, bool):
        found = json.dumps(value)[:40]
        raise DrsparseError(
            f"{name!r} is missing" if value is None else f"{name!r} cannot be {found}"
        )
    return value


def _pairs(node: Any, name: str, second: type) -> tuple[tuple[int, Any], ...]:
    pairs = _field(node, name, list, [])
    if not all(isinstance(pair, list) and list(map(type, pair)) == [int, second] for pair in pairs):
        raise DrsparseError(f"{name!r} must be a list of pairs of int and {second.__name__}")
    return tuple(map(tuple, pairs))


def _entry(node: Any, line: int) -> Entry:
    if (version := _field(node, "version", int | float)) != VERSION:
        raise DrsparseError(f"this is version {version} of the JSON format; we read {VERSION}")
    notes: list[Note] = []
    if "term" in node:
        meaning = from_tokens(list(_tokens(node["term"], notes)), PMB_GRAMMAR)
    else:
        notes = list(map(_note, _field(node, "clauses", list)))
        meaning = _clauses(node)  # type: ignore[assignment]
    text, identifier = _field(node, "text", str, None), _field(node, "id", str | int, None)
    identifier = None if identifier is None else str(identifier)
    noted = any(note != Note() for note in notes)
    kept = tuple(notes) if noted else ()
    return Entry(meaning, line, text, None, identifier, kept, _diagnostics(node))


def _diagnostics(node: Any) -> Diagnostics:
    dropped = (
        Word(_field(word, "text", str), _field(word, "start", int), _field(word, "end", int))
        for word in _field(node, "dropped", list, [])
    )
    sentences = (
        Sentence(
            _field(sentence, "start", int),
            _field(sentence, "end", int),
            _field(sentence, "confidence", float | int),
            sentence.get("is_cut") is True,
        )
        for sentence in _field(node, "sentences", list, [])
    )
    return Diagnostics(_field(node, "reason", str, None), tuple(dropped), tuple(sentences))


def _note(node: Any) -> Note:
    confidence = _field(node, "confidence", int | float, None)
    return Note(_pairs(node, "spans", int), confidence, _field(node, "pointer", str, None))


def _clauses(node: dict[str, Any]) -> Clauses:
    clauses = []
    for item in node["clauses"]:
        box, symbol = _field(item, "box", str), _field(item, "symbol", str)
        arguments = tuple(_field(item, "arguments", list))
        words = (box, symbol, *arguments)
        if len(words) not in (3, 4) or not all(word and isinstance(word, str) for word in words):
            raise DrsparseError("a clause needs a box, a symbol and one or two arguments")
        clauses.append(Clause(box, symbol, arguments))
        if fault := spelling_fault(clauses[-1]):
            raise DrsparseError(fault)
    dialect = _field(node, "dialect", str, None)
    if dialect not in (None, *Dialect):
        raise DrsparseError(f"unknown dialect {dialect!r}; choose from {', '.join(Dialect)}")
    comments = tuple(_field(item, "comment", str, "") for item in node["clauses"])
    remarks = _pairs(node, "remarks", str)
    lines = (*comments, *(remark for _, remark in remarks))
    if any("\n" in line for line in lines) or not all(r[:1] in ("%", "#") for _, r in remarks):
        raise DrsparseError("a comment has one line, and a remark starts with %")
    return Clauses(tuple(clauses), dialect and Dialect(dialect), (), comments, remarks)


def _tokens(node: Any, notes: list[Note]) -> Iterator[str]:
    """Yields the tokens of a term in JSON, and adds the note of each of its items to `notes`."""
    if isinstance(node, str):
        yield node
        return
    operator = _field(node, "type", str)
    if operator not in _FIELDS:
        raise DrsparseError(f"unknown type {operator!r}{suggestion(operator, _FIELDS)}")
    yield operator + "("
    for field in _FIELDS[operator]:
        if operator not in ("drs", "sdrs"):
            yield from _tokens(_field(node, field, str | dict), notes)
            continue
        yield OPEN_LIST
        for item in _field(node, field, list):
            if field in _ITEM_LISTS:
                notes.append(_note(item))
            yield from _tokens(_field(item, "name", str) if field == "referents" else item, notes)
        yield CLOSE_LIST
    yield CLOSE
