"""Tells which facts of a parse are right, given a gold meaning that is aligned with the text.

No search for a mapping is needed: two nodes are the same if they come from the same word.
"""

import collections
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from drsparse.formats import Entry
from drsparse.logic.clausal.clauses import Clauses, is_concept, is_constant
from drsparse.logic.sbn.anchors import AnchoredMeaning, Span


class Verdict(NamedTuple):
    """Whether one thing in a parse is right, and the parser's confidence in it.

    `kind` says what it is one of: `nodes`, `edges` or `sentences`.
    """

    kind: str
    confidence: float
    is_right: bool


class _Key(NamedTuple):
    """What identifies a referent in any meaning of one text.

    Attributes:
        start: The offset of its word in the text.
        pos: Its concept's part of speech, or `t` for a time.
        rank: How many earlier referents have the same `start` and `pos`.
    """

    start: int
    pos: str
    rank: int


class Facts(AnchoredMeaning):
    """A meaning in which each referent has a key that does not depend on its name."""

    def __init__(self, entry: Entry) -> None:
        assert isinstance(entry.meaning, Clauses)
        super().__init__(entry.meaning, (note.spans for note in entry.notes))
        self.keys: dict[str, _Key] = {}
        counts = collections.Counter[tuple[int, str]]()
        for name, concept in self.concepts.items():
            kind = self.spans[name][0], "t" if concept == "time.n.08" else concept[-4]
            self.keys[name] = _Key(*kind, counts[kind])
            counts[kind] += 1
        self.constants = collections.defaultdict(set)
        for _, role, (name, *rest) in entry.meaning.clauses:
            if rest and is_constant(rest[0]):
                self.constants[name].add((role, rest[0].lower()))

    def place(self, name: str) -> Hashable:
        """Returns what identifies a referent and its scope, whatever its concept."""
        return self.keys[name], tuple(self.scopes(self.homes[name]).values())

    def node(self, name: str) -> Hashable:
        """Returns what must agree for a node to be right: its place, concept and constants."""
        return self.place(name), self.concepts[name], frozenset(self.constants[name])

    def edge(self, source: str, label: str, target: str) -> Hashable:
        """Returns what must agree for a role to be right: its label, and the keys of its ends."""
        if label == "ANA":  # Any mention of the entity will do.
            return self.keys[source], label, min(map(self.keys.__getitem__, self.same_as({target})))
        return self.keys[source], label, self.keys[target]

    def structure(self, span: Span) -> set[Hashable]:
        """Returns a sentence's nodes with their scopes, and its links without their names."""
        inside = {name for name, key in self.keys.items() if span[0] <= key.start < span[1]}
        links = (
            self.edge(*role) if role.label == "ANA" else frozenset(map(self.keys.get, role.ends))
            for role in self.roles
            if role.source in inside
        )
        return {*map(self.place, inside), *links}


def verdicts(parse: Entry, label: Entry) -> Iterator[Verdict]:
    """Yields a verdict on each concept, role and sentence of `parse`, against the gold `label`."""
    assert isinstance(parse.meaning, Clauses)
    ours, theirs = Facts(parse), Facts(label)
    right = {*map(theirs.node, theirs.concepts), *(theirs.edge(*role) for role in theirs.roles)}
    for clause, note in zip(parse.meaning.clauses, parse.notes, strict=True):
        first, last, confidence = clause.arguments[0], clause.arguments[-1], note.confidence or 0.0
        if is_concept(clause):
            yield Verdict("nodes", confidence, ours.node(last) in right)
        elif (first, clause.symbol, last) in ours.roles:
            yield Verdict("edges", confidence, ours.edge(first, clause.symbol, last) in right)
    for start, end, confidence, _ in parse.diagnostics.sentences:
        yield Verdict(
            "sentences", confidence, ours.structure((start, end)) == theirs.structure((start, end))
        )
