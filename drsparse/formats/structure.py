"""Converts an entry between a term and clauses, with its notes, and says what that loses."""

import dataclasses
from collections.abc import Iterator

from drsparse.formats.entry import Entry, Note
from drsparse.logic.boxes.outline import Kind, Outline, classify
from drsparse.logic.clausal.clauses import Clause, Clauses, Meaning
from drsparse.logic.flattening import item_clauses, to_clauses
from drsparse.logic.nesting import nest, to_term
from drsparse.logic.pmb_grammar import is_unresolved
from drsparse.logic.terms import Lam, Literal, subterms


def as_term(entry: Entry) -> Entry:
    """Returns `entry` with a term for its meaning."""
    if not isinstance(entry.meaning, Clauses):
        return entry
    nested = nest(entry.meaning)
    notes = tuple(entry.notes[place] for place in nested.origins) if entry.notes else ()
    return dataclasses.replace(entry, meaning=nested.term, notes=notes)


def as_clauses(entry: Entry) -> Entry:
    """Returns `entry` with clauses for its meaning. A repeated clause keeps all its spans."""
    if isinstance(entry.meaning, Clauses):
        return entry
    meaning = to_clauses(entry.meaning)
    notes = dict.fromkeys(meaning.clauses if entry.notes else (), Note())
    for clause, note in zip(item_clauses(entry.meaning), entry.notes, strict=False):
        spans = tuple(dict.fromkeys(notes[clause].spans + note.spans))
        notes[clause] = Note(spans, note.confidence)
    return dataclasses.replace(entry, meaning=meaning, notes=tuple(notes.values()))


def clause_losses(meaning: Meaning) -> Iterator[str]:
    """Yields what clauses cannot show of a meaning."""
    for node in () if isinstance(meaning, Clauses) else subterms(meaning):
        match node:
            case Lam() | Literal("app"):
                yield "λ and application"
            case Literal("alfa") if is_unresolved(node):
                yield "what is presupposed"
            case Literal("sub"):
                yield "which segments are subordinate"


def _is_safe(clause: Clause, kind: Kind) -> bool:
    """Tells whether a clause is of a sort that comes back from any term, as most are."""
    if kind is Kind.BASIC:
        return clause.symbol[0].isupper() and "_" not in clause.symbol
    return kind not in (Kind.SEGMENT, Kind.RELATION)


def term_losses(meaning: Meaning) -> Iterator[str]:
    """Yields what a term cannot show of a meaning. No gold meaning of the PMB loses anything."""
    if not isinstance(meaning, Clauses) or all(map(_is_safe, meaning.clauses, classify(meaning))):
        return
    back = to_clauses(to_term(meaning)).clauses
    if sorted(c.symbol for c in back) != sorted(c.symbol for c in set(meaning.clauses)):
        yield "clauses that fit no term as they stand"
    outline = Outline(meaning)
    for box, places in outline.contents.items():
        referents, conditions, _ = outline.parts(box)
        if any(outline.kinds[n] is Kind.SEGMENT for n in places) and (referents or conditions):
            yield "the place of conditions that stand beside segments"
