"""Tells which facts of a parse are right, given a label of the same text that names its words.

No search for a mapping is needed: two nodes are the same if one word brings both.
"""

import collections
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from drsparse.formats import Entry
from drsparse.logic.clausal.clauses import Clauses, is_concept, is_constant
from drsparse.logic.sbn.anchors import AnchoredMeaning, Span


class Verdict(NamedTuple):
    """A `kind` is `nodes`, `edges` or `sentences`."""

    kind: str
    confidence: float
    is_right: bool


class Facts(AnchoredMeaning):
    """A meaning in which each referent has a key that does not depend on its name."""

    def __init__(self, entry: Entry) -> None:
        assert isinstance(entry.meaning, Clauses)
        super().__init__(entry.meaning, (note.spans for note in entry.notes))
        self.keys: dict[str, tuple[int, str, int]] = {}
        counts = collections.Counter[tuple[int, str]]()
        for name, concept in self.concepts.items():
            kind = self.spans[name][0], "t" if concept == "time.n.08" else concept[-4]
            self.keys[name] = (*kind, counts[kind])
            counts[kind] += 1
        self.constants = collections.defaultdict(set)
        for _, role, (name, *rest) in entry.meaning.clauses:
            if rest and is_constant(rest[0]):
                self.constants[name].add((role, rest[0].lower()))

    def place(self, name: str) -> Hashable:
        return self.keys[name], tuple(self.scopes(self.homes[name]).values())

    def node(self, name: str) -> Hashable:
        return self.place(name), self.concepts[name], frozenset(self.constants[name])

    def edge(self, source: str, label: str, target: str) -> Hashable:
        if label == "ANA":  # Any mention of the entity will do.
            return self.keys[source], label, min(map(self.keys.__getitem__, self.same_as({target})))
        return self.keys[source], label, self.keys[target]

    def structure(self, span: Span) -> set[Hashable]:
        """Returns a sentence's nodes with their scopes, and its links without their names."""
        inside = {name for name, key in self.keys.items() if span[0] <= key[0] < span[1]}
        links = (
            self.edge(*role) if role.label == "ANA" else frozenset(map(self.keys.get, role[::2]))
            for role in self.roles
            if role.source in inside
        )
        return {*map(self.place, inside), *links}


def verdicts(parse: Entry, label: Entry) -> Iterator[Verdict]:
    """Yields one for each concept with its constants and scope, each role, and each sentence."""
    assert isinstance(parse.meaning, Clauses)
    ours, theirs = Facts(parse), Facts(label)
    right = {*map(theirs.node, theirs.concepts), *(theirs.edge(*role) for role in theirs.roles)}
    for clause, note in zip(parse.meaning.clauses, parse.notes, strict=True):
        first, last, sure = clause.arguments[0], clause.arguments[-1], note.confidence or 0.0
        if is_concept(clause):
            yield Verdict("nodes", sure, ours.node(last) in right)
        elif (first, clause.symbol, last) in ours.roles:
            yield Verdict("edges", sure, ours.edge(first, clause.symbol, last) in right)
    for start, end, sure, _ in parse.diagnostics.sentences:
        yield Verdict(
            "sentences", sure, ours.structure((start, end)) == theirs.structure((start, end))
        )
