"""Tries the methods from the cheapest up, until one proves its mapping the best."""

from collections.abc import Iterable
from typing import NamedTuple

from drsparse.scoring.matching.greedy import greedy
from drsparse.scoring.matching.problem import Fact, Mapping, count_candidates, group_by_label
from drsparse.scoring.matching.search import search

# The most candidates that each method takes on.
MOST_TO_SEARCH = 600
MOST_TO_BRANCH = 1_500
MOST_TO_RELAX = 40_000
SEARCH_BUDGET = 20_000


class Matching(NamedTuple):
    """A mapping from predicted to gold variables, and how many facts it matches.

    No mapping matches more than `bound`. So if the two are equal, this one is proved the best.
    """

    mapping: Mapping
    matched: int
    bound: int


def match(predicted: Iterable[Fact], gold: Iterable[Fact]) -> Matching:
    """Returns the best mapping between two sets of facts that a fixed amount of work finds."""
    groups = group_by_label(predicted, gold)
    bound = sum([min(len(ours), len(theirs)) for ours, theirs in groups])
    mapping, matched = greedy(groups, {})
    if matched == bound:
        return Matching(mapping, matched, bound)
    size = sum(map(count_candidates, groups))
    if size <= MOST_TO_SEARCH:
        better, proved = search(groups, matched, SEARCH_BUDGET)
        if better:
            mapping, matched = greedy(groups, better)
        bound = matched if proved else bound
    if matched < bound and size <= MOST_TO_RELAX:
        from drsparse.scoring.matching.solver import solve  # Slow to import, and seldom needed.

        start, limit = solve(groups, matched, branch=size <= MOST_TO_BRANCH)
        mapping, matched = max((mapping, matched), greedy(groups, start), key=lambda pair: pair[1])
        bound = bound if limit is None else min(bound, limit)
    return Matching(mapping, matched, bound)
