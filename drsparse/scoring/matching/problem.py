"""The matching problem, as each method of the engine sees it."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

Variables: TypeAlias = tuple[str, ...]
# A label and the variables that fill its holes, which are written `None`. The clause
# `b1 Name x1 "tom"` is `((None, "Name", None, '"tom"'), ("b1", "x1"))`. Facts are plain tuples,
# since the scorer makes and unpacks them in its innermost loops.
Fact: TypeAlias = tuple[tuple[Any, ...], Variables]
# The variables of the predicted facts, and of the gold facts, that have one label.
Group: TypeAlias = tuple[list[Variables], list[Variables]]
# A predicted fact and a gold fact that it could match, as the pairs of variables that this takes.
Candidate: TypeAlias = tuple[tuple[str, str], ...]
Mapping: TypeAlias = dict[str, str]


class Matching(NamedTuple):
    """A mapping from predicted to gold variables, and how many facts it matches.

    No mapping matches more than `bound`.
    """

    mapping: Mapping
    matched: int
    bound: int

    @property
    def proved(self) -> bool:
        """Whether the mapping is known to be the best."""
        return self.matched == self.bound


def self_matching(facts: Sequence[Fact]) -> Matching:
    """Returns the matching of facts with themselves, in which each variable keeps its name."""
    return Matching({name: name for _, names in facts for name in names}, len(facts), len(facts))


def group_by_label(predicted: Iterable[Fact], gold: Iterable[Fact]) -> list[Group]:
    """Returns a group for each label that both sides have, the least ambiguous first."""
    ours, theirs = _by_label(predicted), _by_label(gold)
    groups = [(facts, theirs[label]) for label, facts in ours.items() if label in theirs]
    groups.sort(key=count_candidates)
    return groups


def _by_label(facts: Iterable[Fact]) -> dict[Hashable, list[Variables]]:
    table: dict[Hashable, list[Variables]] = {}
    label: Hashable
    for label, variables in facts:
        if len(variables) > 1 and len({*variables}) < len(variables):
            # `Owner x x` can only match a fact that repeats a variable in the same places.
            label = label, tuple(map(variables.index, variables))
            variables = tuple(dict.fromkeys(variables))
        if label in table:
            table[label].append(variables)
        else:
            table[label] = [variables]
    return table


def count_candidates(group: Group) -> int:
    """Returns the number of ways to pair a predicted fact of the group with a gold one."""
    return len(group[0]) * len(group[1])
