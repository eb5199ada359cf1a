"""Finds the best mapping by trying methods from the cheapest up, until one gives a proof."""

from collections.abc import Sequence

from drsparse.logic.referents.renaming import find_renaming
from drsparse.scoring.matching.greedy import greedy
from drsparse.scoring.matching.problem import (
    Fact,
    Group,
    Mapping,
    Matching,
    Variables,
    count_candidates,
    group_by_label,
    self_matching,
)
from drsparse.scoring.matching.search import search

# The most candidates that a method takes on, and the work that it may do, in its own units.
MOST_TO_SEARCH, SEARCH_BUDGET = 600, 20_000
MOST_TO_SOLVE, SOLVER_BUDGET = 100_000, 1_000_000_000
RENAMING_BUDGET = 1_000_000


def match(predicted: Sequence[Fact], gold: Sequence[Fact]) -> Matching:
    """Returns the best mapping between two sets of facts that a fixed amount of work finds.

    >>> cat, dog, chases = ("cat", None), ("dog", None), (None, "chases", None)
    >>> match([(cat, ("a",)), (chases, ("a", "b"))], [(dog, ("x",)), (chases, ("x", "y"))])
    Matching(mapping={'a': 'x', 'b': 'y'}, matched=1, bound=1)
    """
    # A fact can only match one with its label. Often those that can are the same on both sides,
    # names included, since parsers number their variables as gold does.
    our_labels, their_labels = dict(predicted), dict(gold)
    matchable = [fact for fact in predicted if fact[0] in their_labels]
    matchable_gold = [fact for fact in gold if fact[0] in our_labels]
    if matchable == matchable_gold:
        return self_matching(matchable)
    groups = group_by_label(matchable, matchable_gold)
    bound = sum([len(ours) if len(ours) < len(theirs) else len(theirs) for ours, theirs in groups])
    best = Matching(*greedy(groups, {}), bound)
    if best.proved:
        return best
    size = sum(map(count_candidates, groups))
    if size <= MOST_TO_SEARCH and (best := _searched(best, groups)).proved:
        return best
    best = _improved(best, groups, _same_names(groups))
    if not best.proved and bound == len(predicted):
        best = _improved(best, groups, _renaming(groups))
    if best.proved or size > MOST_TO_SOLVE:
        return best
    from drsparse.scoring.matching.solver import solve  # Slow to import, and seldom needed.

    return solve(groups, best, SOLVER_BUDGET)


def _searched(best: Matching, groups: Sequence[Group]) -> Matching:
    """Improves a matching by the clique search, and marks it as proved if the search ends.

    The largest group, which in SBN says what is in each box, has most of the candidates, and
    usually matches as far as it can under any mapping. So the first search leaves it out and counts
    it as matched. That gives an upper bound, and the second search runs only if it is not met.
    """
    for searched, assumed in (groups[:-1], min(map(len, groups[-1]))), (groups, 0):
        mapping, matched, exhaustive = search(searched, best.matched - assumed, SEARCH_BUDGET)
        best = _improved(best, groups, mapping)
        if best.proved or (exhaustive and best.matched == matched + assumed):
            return best._replace(bound=best.matched)
    return best


def _improved(best: Matching, groups: Sequence[Group], start: Mapping | None) -> Matching:
    """Extends the mapping `start` greedily, and returns the better of that and `best`."""
    if not start:
        return best
    mapping, matched = greedy(groups, start)
    return Matching(mapping, matched, best.bound) if matched > best.matched else best


def _renaming(groups: Sequence[Group]) -> Mapping | None:
    """Returns a mapping under which all the facts match, or `None` if it finds none.

    Where gold has each fact in both directions, as for `EQU`, the prediction gets both too.
    """
    sides: tuple[list[tuple[int, Variables]], ...] = [], []
    for label, (ours, theirs) in enumerate(groups):
        if set(map(_mirrored, theirs)) == set(theirs):
            ours = [*ours, *map(_mirrored, ours)]
        for side, facts in zip(sides, (ours, theirs), strict=True):
            side += [(label, fact) for fact in facts]
    return find_renaming(sides[0], sides[1], RENAMING_BUDGET)


def _mirrored(fact: Variables) -> Variables:
    return fact[:-2] + fact[-2:][::-1]


def _same_names(groups: Sequence[Group]) -> Mapping:
    """Maps to itself each variable of the facts that both sides spell alike."""
    return {
        variable: variable
        for ours, theirs in groups
        for spelt in [set(theirs)]
        for fact in ours
        if fact in spelt
        for variable in fact
    }
