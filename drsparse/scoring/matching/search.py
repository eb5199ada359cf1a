"""Branch and bound, for the small problems that make up most of a test set.

Candidates that agree two by two agree as a whole, so the best mapping is a largest clique. The
search is that of Tomita and Seki (2003), on bit sets: a colouring puts candidates that exclude one
another in one class, and a clique takes at most one from each class.
"""

import collections
from collections.abc import Sequence

from drsparse.scoring.matching.problem import Candidate, Group, Mapping


def search(groups: Sequence[Group], known: int, budget: int) -> tuple[Mapping | None, bool]:
    """Looks for a mapping that matches more than `known` facts, colouring `budget` candidates.

    Returns the best such mapping, if it found any, and whether it ruled out all better ones.
    """
    candidates = [candidate for group in groups for candidate in _candidates(group)]
    cliques = _Cliques(_conflicts(candidates), known, budget)
    cliques.extend([], (1 << len(candidates)) - 1)
    mapping = {
        ours: theirs
        for index in cliques.best
        for ours, theirs in zip(*candidates[index], strict=True)
    }
    return mapping or None, cliques.budget >= 0


def _candidates(group: Group) -> list[Candidate]:
    """Lists them by the facts of the smaller side, so that they take the fewest colours."""
    ours, theirs = group
    if len(ours) <= len(theirs):
        return [(fact, other) for fact in ours for other in theirs]
    return [(fact, other) for other in theirs for fact in ours]


def _conflicts(candidates: Sequence[Candidate]) -> list[int]:
    """Returns for each candidate the set of those that pair one of its variables differently."""
    users: dict[tuple[str, str], int] = collections.defaultdict(int)
    pairings = [tuple(zip(*candidate, strict=False)) for candidate in candidates]
    for index, pairs in enumerate(pairings):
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
    for pairs in pairings:
        members = 0
        for pair in pairs:
            members |= rivals[pair]
        conflicts.append(members)
    return conflicts


class _Cliques:
    def __init__(self, conflicts: list[int], known: int, budget: int) -> None:
        self.best: list[int] = []
        self.budget = budget
        self._conflicts = conflicts
        self._record = known

    def extend(self, chosen: list[int], open_: int) -> None:
        """Tries each way to add members of the set `open_` to the clique `chosen`."""
        self.budget -= open_.bit_count()
        if not open_ and len(chosen) > self._record:
            self.best, self._record = chosen, len(chosen)
        for index, colour in reversed(self._colour(open_, self._record - len(chosen))):
            if len(chosen) + colour <= self._record or self.budget < 0:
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
