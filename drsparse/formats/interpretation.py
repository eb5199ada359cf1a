"""Resolves an entry's presuppositions, for the notations that have no way to mark them."""

import collections
import dataclasses
from collections.abc import Iterator

from drsparse.formats.entry import Entry, Note
from drsparse.logic.clausal.clauses import Clauses
from drsparse.logic.pmb_grammar import is_unresolved
from drsparse.logic.presupposition import resolve_in_place
from drsparse.logic.projection import project
from drsparse.logic.reduction import is_redex
from drsparse.logic.referents.variables import uniquely_named
from drsparse.logic.substitution import replace
from drsparse.logic.terms import Drs, Term, Variable, children, subterms


def interpreted(entry: Entry) -> Entry:
    """Returns `entry` with its pointers applied and its `alfa`s resolved, and its spans kept."""
    if isinstance(entry.meaning, Clauses) or not entry.notes:
        return entry
    term = moved = uniquely_named(entry.meaning)
    if any(pointers := [note.pointer for note in entry.notes]):
        moved = project(term, pointers)
    if any(map(is_redex, subterms(term))):  # Reduction copies conditions, so spans cannot follow.
        return dataclasses.replace(entry, meaning=moved, notes=())
    binding: dict[Variable, Term] = {}
    if any(map(is_unresolved, subterms(moved))):
        moved, binding = resolve_in_place(moved)
    if moved is term:
        return entry
    notes = collections.defaultdict(list)
    for item, note in zip(_items(replace(term, binding)), entry.notes, strict=True):
        notes[item].append(note._replace(pointer=None))
    kept = tuple(notes[item].pop(0) if notes[item] else Note() for item in _items(moved))
    return dataclasses.replace(entry, meaning=moved, notes=kept)


def _items(term: Term) -> Iterator[Term | str]:
    """Yields a key for each referent and condition, in the order of writing.

    A condition that holds a box may change when it is resolved, so its key is only its predicate.
    """
    if not isinstance(term, Drs):
        yield from (item for child in children(term) for item in _items(child))
        return
    yield from term.referents
    for condition in term.conditions:
        has_box = any(isinstance(node, Drs) for node in subterms(condition))
        yield condition.predicate if has_box else condition
        yield from _items(condition)
