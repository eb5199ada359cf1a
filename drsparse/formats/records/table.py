"""Meanings as a table, with a row for each concept and each role; and that table as CSV."""

import collections
import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import Literal, TypedDict

from drsparse.formats.entry import Entry, HasMeaning, Note, to_entry
from drsparse.formats.interpretation import interpreted
from drsparse.formats.structure import as_clauses
from drsparse.logic.boxes.outline import Kind, classify, inner_boxes
from drsparse.logic.classical import reduced_and_resolved
from drsparse.logic.clausal.clauses import (
    Clauses,
    Meaning,
    concept_name,
    is_constant,
    spaced,
    unquoted,
)
from drsparse.logic.scopes import Scope, with_scopes

IS_NUMBERED = True
ASSERTED, COMPLEMENT = "asserted", "complement"
_COMPLEMENT_ROLES = ("Theme", "Co-Theme", "Topic", "Goal", "Stimulus", "Result", "Content")
_BEARER_ROLES = ("AttributeOf", "Experiencer")  # An adjective with one of these is a predicate.
_is_formula = re.compile(r"\s*(?!-[\d.]+(e[-+]?\d+)?\Z)[-=+@]").match


class Row(TypedDict):
    """A concept or a role. What is not known, or does not apply, is `None`.

    Attributes:
        document: The meaning's id, or else its number from 1.
        kind: `empty` is the one row of a meaning that has no concept and no role.
        referent: What the concept is said of, or where the role starts.
        concept: That referent's WordNet sense.
        words: The text from `start` to `end`.
        target: The referent, constant or box that the role points at.
        target_concept: That referent's sense, and `target_words` its words.
        polarity: `negative` if `scope` has an odd number of negations.
        scope: `asserted`, or else all that the row lies inside of, outermost first. The last is
            `complement` if the referent is an event that is only wanted, promised or the like.
    """

    document: str | int
    kind: Literal["concept", "role", "empty"]
    referent: str | None
    concept: str | None
    words: str | None
    role: str | None
    target: str | None
    target_concept: str | None
    target_words: str | None
    polarity: Literal["positive", "negative"] | None
    scope: str | None
    box: str | None
    start: int | None
    end: int | None
    confidence: float | None


COLUMNS = tuple(Row.__annotations__)
HEADING = ",".join(COLUMNS)


def table(meanings: Meaning | HasMeaning | Iterable[Meaning | HasMeaning]) -> list[Row]:
    """Returns the rows of parses, entries or meanings, or of one. `pandas.DataFrame` takes them.

    >>> from drsparse.formats.conversion import read_one
    >>> for row in table(read_one("cat.n.01 NEGATION <1 purr.v.01 Agent -1")):
    ...     print(row["concept"], row["role"], row["target_concept"], row["polarity"])
    cat.n.01 None None positive
    purr.v.01 None None negative
    purr.v.01 Agent cat.n.01 negative
    """
    items = meanings if isinstance(meanings, Iterable) else [meanings]
    return [row for number, item in enumerate(items, 1) for row in _rows(to_entry(item), number)]


def _rows(entry: Entry, number: int) -> list[Row]:
    document = number if entry.id is None else entry.id
    empty: Row = dict.fromkeys(COLUMNS) | {"document": document, "kind": "empty"}  # type: ignore[assignment]
    rows = list(_filled(_as_resolved_clauses(entry), empty))
    # Of a referent's concepts the last is the head, as in `car dealer`.
    concepts = {row["referent"]: row for row in rows if row["kind"] == "concept"}
    for row in rows:
        if row["kind"] == "role":
            source, target = (
                concepts.get(name, empty) for name in (row["referent"], row["target"])
            )
            row["concept"] = source["concept"]
            row["target_concept"], row["target_words"] = target["concept"], target["words"]
    _mark_complements(rows)
    for row in rows:
        row["referent"], row["target"] = _shown(row["referent"]), _shown(row["target"])
    return rows or [empty]


def _mark_complements(rows: list[Row]) -> None:
    """Adds `complement` to the scope of each event or state that is only another's argument.

    The PMB gives *hire* in *promised to hire* no box of its own. It is known by the role that
    points at it, and by having no tense.
    """
    roles = [row for row in rows if row["kind"] == "role"]
    dated = {row["referent"] for row in roles if row["target"] == '"now"'}
    tensed = {row["referent"] for row in roles if row["role"] == "Time" and row["target"] in dated}
    predicated = {row["referent"] for row in roles if row["role"] in _BEARER_ROLES}
    verbs, adjectives = (
        {row["referent"] for row in rows if f".{pos}." in (row["concept"] or "")} for pos in "va"
    )
    governed = {row["target"] for row in roles if row["role"] in _COMPLEMENT_ROLES}
    complements = (governed - tensed) & (verbs | (adjectives & predicated))
    for row in rows:
        if row["referent"] in complements:
            row["scope"] = f"{row['scope']} {COMPLEMENT}".removeprefix(f"{ASSERTED} ")


def _as_resolved_clauses(entry: Entry) -> Entry:
    entry = interpreted(entry)
    if not entry.notes:
        return as_clauses(Entry(reduced_and_resolved(entry.meaning), text=entry.text))
    return as_clauses(entry)


def _filled(entry: Entry, empty: Row) -> Iterator[Row]:
    """Yields a row for each concept and role, filled from its own clause and its note."""
    assert isinstance(entry.meaning, Clauses)
    notes: dict[object, collections.deque[Note]] = collections.defaultdict(collections.deque)
    for clause, note in zip(entry.meaning.clauses, entry.notes, strict=False):
        notes[clause.symbol, clause.arguments].append(note)
    meaning, scopes = with_scopes(entry.meaning)
    for (box, symbol, arguments), kind in zip(meaning.clauses, classify(meaning), strict=True):
        row = empty.copy()
        if kind is Kind.CONCEPT:
            sense, row["referent"] = arguments
            row["kind"], row["concept"] = "concept", concept_name(symbol, sense)
        elif kind in (Kind.BASIC, Kind.CONTENT):
            row["kind"], row["role"] = "role", symbol
            row["referent"], row["target"] = arguments
        else:
            continue
        row["box"], row["scope"] = box, " ".join(scopes[box]) or ASSERTED
        row["polarity"] = "negative" if scopes[box].count(Scope.NEGATION) % 2 else "positive"
        note = own.popleft() if (own := notes[symbol, arguments]) else Note()
        row["confidence"] = note.confidence
        if note.spans:
            row["start"] = start = min(span[0] for span in note.spans)
            row["end"] = end = max(span[1] for span in note.spans)
            row["words"] = (entry.text or "")[start:end] or None
        yield row


def _shown(argument: str | None) -> str | None:
    return spaced(unquoted(argument)) if argument and is_constant(argument) else argument


def format_entry(entry: Entry, number: int) -> str:
    """Returns an entry's lines of CSV, after the heading if it is the first."""
    stream = io.StringIO()
    # The writer quotes a cell that has a character of the line end, so it must know of both.
    writer, lines = csv.writer(stream, lineterminator="\r\n"), [HEADING] * (number == 1)
    for row in _rows(entry, number):
        stream.truncate(stream.seek(0))
        writer.writerow(map(as_text_cell, row.values()))
        lines.append(stream.getvalue().removesuffix("\r\n"))
    return "\n".join(lines)


def as_text_cell(value: object) -> object:
    """Puts `'` before a text that a spreadsheet would run as a formula."""
    return f"'{value}" if isinstance(value, str) and _is_formula(value) else value


def losses(meaning: Meaning) -> Iterator[str]:
    """Yields what the table cannot keep of a meaning."""
    if not isinstance(meaning, Clauses):
        yield "the shape of the term, beyond each row's scope"
    elif any(map(inner_boxes, meaning.clauses, classify(meaning))):
        yield "the relations between boxes, beyond each row's scope"
