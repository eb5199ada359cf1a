"""The facts and clauses of each side that the best mapping leaves unmatched."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from drsparse.formats import Entry
from drsparse.logic.clausal.clauses import Clause, Dialect
from drsparse.logic.flattening import to_clauses
from drsparse.scoring.comparison import Comparison
from drsparse.scoring.counter import clause_fact, either_way
from drsparse.scoring.matching import Fact
from drsparse.scoring.smatch import clause_triples


class Unmatched(NamedTuple):
    """What one side has and the other lacks, in that side's own names.

    Attributes:
        others: The facts that no one clause gives, such as that there is a box.
        misplaced: The clauses of which only the box differs. Each has the box in which the other
            side puts it, or None if this side has no such box.
    """

    clauses: list[Clause]
    others: list[Fact]
    misplaced: dict[Clause, str | None]


def unmatched_facts(pair: Comparison) -> tuple[list[Fact], list[Fact]]:
    """Returns the gold facts that were missed, and the predicted ones that are wrong."""
    matched, image = set(pair.matched()), pair.matching.mapping.__getitem__
    found = set(either_way([(label, tuple(map(image, names))) for label, names in matched]))
    return [f for f in pair.gold if f not in found], [f for f in pair.predicted if f not in matched]


def unmatched_clauses(pair: Comparison, dialect: Dialect) -> tuple[Unmatched, Unmatched]:
    """Returns the gold clauses that were missed, and the predicted ones that are wrong."""
    facts_of = clause_triples if dialect is Dialect.SBN else lambda clause: (clause_fact(clause),)
    missed, wrong = (
        _sources(facts, entry, facts_of)
        for facts, entry in zip(
            unmatched_facts(pair), (pair.reference, pair.prediction), strict=True
        )
    )
    mapping = pair.matching.mapping
    inverse = {image: name for name, image in mapping.items()}

    def contents(side: Unmatched, names: dict[str, str]) -> Iterator[tuple[object, Clause]]:
        """Yields what each condition says in gold's names, with no regard to its box."""
        for clause in (clause for clause in side.clauses if len(clause.arguments) == 2):
            label, variables = facts_of(clause)[0]
            yield (label, *(names.get(name) for name in variables if name != clause.box)), clause

    in_gold = dict(contents(missed, {name: name for name in inverse}))
    for content, clause in contents(wrong, mapping):
        if (other := in_gold.pop(content, None)) and mapping.get(clause.box) != other.box:
            wrong.misplaced[clause] = inverse.get(other.box)
            missed.misplaced[other] = mapping.get(clause.box)
    return missed, wrong


def _sources(
    facts: list[Fact], entry: Entry, facts_of: Callable[[Clause], Sequence[Fact]]
) -> Unmatched:
    """Returns the clauses of `entry` that give any of `facts`, and the facts that none gives."""
    clauses, wanted = to_clauses(entry.meaning).clauses if facts else (), set(facts)
    found = {clause: own for clause in clauses if not wanted.isdisjoint(own := facts_of(clause))}
    given = {fact for own in found.values() for fact in own}
    return Unmatched(list(found), [fact for fact in facts if fact not in given], {})
