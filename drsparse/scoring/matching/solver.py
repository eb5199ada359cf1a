"""Solves the linear programme with HiGHS, and branches where its solution is no mapping."""

import heapq
import itertools
import math
from collections.abc import Sequence

import highspy
import numpy as np

from drsparse.scoring.matching.greedy import greedy
from drsparse.scoring.matching.problem import Group, Matching
from drsparse.scoring.matching.programme import Programme, find_membership

_TOLERANCE = 1e-4
_SETUP = 20  # What starting a solve costs, in iterations.


def solve(groups: Sequence[Group], best: Matching, budget: int) -> Matching:
    """Improves a matching and its bound, until they meet or the budget is spent.

    The budget is in simplex iterations times rows. It is not in seconds, so a busy machine gives
    the same score. HiGHS's own branching has no such limit, and spends most of its time on cuts.
    """
    membership = find_membership(groups)
    programme = Programme(groups, membership)
    highs = _load(programme)
    pairs = list(programme.pairs)
    columns = np.fromiter(programme.pairs.values(), np.int32)
    iterations = budget // highs.getNumRow()
    # A pair that many candidates need, such as that of two boxes, decides the most.
    needed = [right[0] for _, right in programme.balances]
    weights = 1 + np.bincount(needed, minlength=columns.max() + 1)[columns]
    mapping, matched, _ = best
    # The open branches, most hopeful first: a bound, and the pairs that are ruled in or out.
    branches: list[tuple[float, tuple[tuple[int, int], ...]]] = [(-best.bound, ())]
    while branches and _floor(-branches[0][0]) > matched and iterations > 0:
        low, high = np.zeros(len(pairs)), np.ones(len(pairs))
        for place, value in (fixed := branches[0][1]):
            low[place] = high[place] = value
        highs.changeColsBounds(len(columns), columns, low, high)
        highs.setOptionValue("simplex_iteration_limit", iterations)
        highs.run()
        iterations -= highs.getInfo().simplex_iteration_count + _SETUP
        status = highs.getModelStatus()
        if status not in (highspy.HighsModelStatus.kOptimal, highspy.HighsModelStatus.kInfeasible):
            break
        heapq.heappop(branches)
        bound = highs.getObjectiveValue()
        if status == highspy.HighsModelStatus.kInfeasible or _floor(bound) <= matched:
            continue
        values = np.array(highs.getSolution().col_value)[columns]
        rounded = dict(itertools.compress(pairs, values > 0.5 + _TOLERANCE))
        if membership:
            rounded, _ = greedy([membership], rounded)
        extended, count = greedy(groups, rounded)
        if count > matched:
            mapping, matched = extended, count
        doubt = np.minimum(values, 1 - values)
        place = int(np.argmax(doubt * weights))
        for value in (0, 1) if doubt[place] > _TOLERANCE else ():
            heapq.heappush(branches, (-bound, (*fixed, (place, value))))
    bound = _floor(-branches[0][0]) if branches else matched
    return Matching(mapping, matched, min(best.bound, max(bound, matched)))


def _floor(bound: float) -> int:
    return math.floor(bound + _TOLERANCE)


def _load(programme: Programme) -> highspy.Highs:
    """Returns a HiGHS solver that holds the programme."""
    rows = [*programme.balances, *((choice, ()) for choice in programme.choices)]
    parts = list(itertools.chain.from_iterable(rows))
    lengths = np.fromiter(map(len, parts), np.int32)
    indices = np.fromiter(itertools.chain.from_iterable(parts), np.int32)
    values = np.repeat(np.tile([1.0, -1.0], len(rows)), lengths)
    starts = (np.cumsum(lengths) - lengths)[::2]
    limits = np.repeat([0.0, 1.0], [len(programme.balances), len(programme.choices)])
    size = len(programme.gains)
    highs = highspy.Highs()
    highs.silent()
    highs.addVars(size, np.zeros(size), np.ones(size))
    highs.changeColsCost(size, np.arange(size), np.array(programme.gains, float))
    highs.changeObjectiveSense(highspy.ObjSense.kMaximize)
    highs.addRows(
        len(rows), np.full(len(rows), -np.inf), limits, len(indices), starts, indices, values
    )
    return highs
