"""Branch and bound, for the small problems that make up most of a test set.

Candidates that agree two by two agree as a whole, so the best mapping is a largest clique. The
search is that of Tomita and Seki (2003), on bit sets: a colouring puts candidates that exclude one
another in one class, and a clique takes at most one from each class.
"""

# ruff: noqa: B905
# The facts of a group have one length, and a keyword doubles the cost of a short `zip`.

import collections
from collections.abc import Sequence
from typing import NamedTuple

from drsparse.scoring.matching.problem import Candidate, Group, Mapping


class Found(NamedTuple):
    """What a search ends with.

    Attributes:
        mapping: The best mapping, or `None` if none was better than what was known.
        matched: The number of facts that it matches, or else the number that was known.
        exhaustive: Whether every better mapping was ruled out before the budget was spent.
    """

    mapping: Mapping | None
    matched: int
    exhaustive: bool


def search(groups: Sequence[Group], known: int, budget: int) -> Found:
    """Looks for a mapping that matches more than `known` facts.

    It gives up once it has coloured `budget` candidates in all.
    """
    candidates = _candidates(groups)
    cliques = _Cliques(_conflicts(candidates), known, budget)
    cliques.extend([], (1 << len(candidates)) - 1)
    mapping = dict(pair for index in cliques.best for pair in candidates[index])
    return Found(mapping or None, cliques.record, cliques.budget >= 0)


def _candidates(groups: Sequence[Group]) -> list[Candidate]:
    """Returns every pairing of a predicted fact with a gold fact of its group.

    Those of one fact of the group's smaller side come together, which takes the fewest colours.
    """
    candidates = []
    for ours, theirs in groups:
        if len(ours) <= len(theirs):
            for fact in ours:
                for other in theirs:
                    candidates.append((*zip(fact, other),))
        else:
            for other in theirs:
                for fact in ours:
                    candidates.append((*zip(fact, other),))
    return candidates


def _conflicts(candidates: Sequence[Candidate]) -> list[int]:
    """Returns for each candidate the set of those that pair one of its variables differently."""
    users: dict[tuple[str, str], int] = collections.defaultdict(int)
    for index, pairs in enumerate(candidates):
        for pair in pairs:
            users[pair] |= 1 << index
    with_ours: dict[str, int] = collections.defaultdict(int)
    with_theirs: dict[str, int] = collections.defaultdict(int)
    for (ours, theirs), members in users.items():
        with_ours[ours] |= members
        with_theirs[theirs] |= members
    rivals = {
        pair: (with_ours[pair[0]] | with_theirs[pair[1]]) ^ members
        for pair, members in users.items()
    }
    conflicts = []
    for pairs in candidates:
        members = 0
        for pair in pairs:
            members |= rivals[pair]
        conflicts.append(members)
    return conflicts


class _Cliques:
    """The search for the most candidates of which no two conflict.

    `best` has the indices of the largest clique so far, and `record` the size to beat.
    """

    def __init__(self, conflicts: list[int], known: int, budget: int) -> None:
        self.best: list[int] = []
        self.budget = budget
        self._conflicts = conflicts
        self.record = known

    def extend(self, chosen: list[int], open_: int) -> None:
        """Tries each way to add members of the set `open_` to the clique `chosen`."""
        self.budget -= open_.bit_count()
        if not open_ and len(chosen) > self.record:
            self.best, self.record = chosen, len(chosen)
        for index, colour in reversed(self._colour(open_, self.record - len(chosen))):
            if len(chosen) + colour <= self.record or self.budget < 0:
                return
            open_ ^= 1 << index
            self.extend([*chosen, index], open_ & ~self._conflicts[index])

    def _colour(self, uncoloured: int, too_few: int) -> list[tuple[int, int]]:
        """Returns the candidates whose colour is above `too_few`, each with its colour.

        The most ambiguous take the first colours, so they are the last to be branched on.
        """
        conflicts, coloured, colour = self._conflicts, [], 0
        while uncoloured:
            colour += 1
            rivals = uncoloured
            while rivals:
                index = rivals.bit_length() - 1
                rivals &= conflicts[index]
                uncoloured ^= 1 << index
                if colour > too_few:
                    coloured.append((index, colour))
        return coloured
