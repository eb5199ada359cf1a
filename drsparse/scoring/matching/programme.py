"""The matching problem as a linear programme whose whole-number solutions are the mappings.

There is a column for each pair of variables, and a variable is in at most one pair. Another column
tells whether a candidate is matched. The candidates that need a pair for the same fact exclude one
another, so together they are bounded by that pair. This makes the programme tight.
"""

import collections
import itertools
from collections.abc import Hashable, Sequence

from drsparse.scoring.matching.problem import Group, Variables, count_candidates


def find_membership(groups: Sequence[Group]) -> Group | None:
    """Returns the largest group if, like SBN's `member`, it puts each variable in a container."""

    def is_membership(facts: list[Variables]) -> bool:
        members = {fact[-1] for fact in facts} - {fact[0] for fact in facts}
        return len(facts[0]) == 2 and len(members) == len(facts)

    largest = max(groups, key=count_candidates)
    return largest if all(map(is_membership, largest)) else None


class Programme:
    """Maximise `gains` over columns from 0 to 1, subject to the rows.

    Attributes:
        pairs: The column of each pair of a predicted and a gold variable.
        balances: Rows in which some columns add up to no more than some others.
        choices: Rows whose columns add up to at most 1.
    """

    def __init__(self, groups: Sequence[Group], membership: Group | None) -> None:
        self.gains: list[int] = []
        self.pairs: dict[tuple[str, str], int] = {}
        self.balances: list[tuple[Sequence[int], Sequence[int]]] = []
        self._needs: dict[tuple[int, Hashable], list[int]] = collections.defaultdict(list)
        self._partners: dict[tuple[int, str], list[int]] = collections.defaultdict(list)
        for number, group in enumerate(groups):
            if group is not membership:
                for fact, other in itertools.product(*group):
                    self._add_candidate(number, fact, other)
        if membership:
            self._add_membership(membership)
        needs = dict.fromkeys((tuple(users), (pair,)) for (pair, _), users in self._needs.items())
        self.balances += needs
        self.choices = list(self._partners.values())

    def _column(self, gain: int) -> int:
        self.gains.append(gain)
        return len(self.gains) - 1

    def _pair(self, pair: tuple[str, str]) -> int:
        """Returns the column of a pair of variables, and adds it if it is new."""
        if pair not in self.pairs:
            self.pairs[pair] = column = self._column(0)
            self._partners[0, pair[0]].append(column)
            self._partners[1, pair[1]].append(column)
        return self.pairs[pair]

    def _add_candidate(self, number: int, fact: Variables, other: Variables) -> None:
        """Adds the gain of matching `fact` with `other`, both of the group `number`."""
        pairs = list(map(self._pair, zip(fact, other, strict=True)))
        if len(pairs) == 1:
            self.gains[pairs[0]] += 1
            return
        column = self._column(1)
        for pair in pairs:
            self._needs[pair, (number, 0, fact)].append(column)
            self._needs[pair, (number, 1, other)].append(column)

    def _add_membership(self, group: Group) -> None:
        """Adds the group that `find_membership` found, in fewer columns than its candidates need.

        Members that have nothing else in common are interchangeable, and need no pair. It is enough
        to know how many each of two paired containers has to spare. That takes a column for each
        member and container, instead of two for each pair of members.
        """
        ours, theirs = ({member: container for container, member in facts} for facts in group)
        for one, other in list(self.pairs):
            if one in ours and other in theirs:
                self._add_candidate(-1, (ours[one], one), (theirs[other], other))
        members: list[dict[str, list[Variables]]] = [{}, {}]
        for side, facts in enumerate(group):
            for fact in facts:
                members[side].setdefault(fact[0], []).append(fact)
        for containers in itertools.product(members[0], members[1]):
            pair = self._pair(containers)
            spare: tuple[list[int], list[int]] = [], []
            for side, container in enumerate(containers):
                for fact in members[side][container]:
                    spare[side].append(column := self._column(1 - side))
                    self._needs[pair, (-1, side, fact)].append(column)
                    self._partners[side, fact[1]].append(column)
            self.balances.append(spare)
