"""The problem as an integer programme, for HiGHS.

There is a column for each pair of variables and one for each candidate. A variable is in at most
one pair. The candidates that need a pair for the same fact exclude one another, so together they
are bounded by that pair; this makes the relaxation so tight that it nearly always is the answer.
"""

import collections
import itertools
import math
from collections.abc import Hashable, Sequence

import highspy
import numpy as np

from drsparse.scoring.matching.greedy import greedy
from drsparse.scoring.matching.problem import Group, Mapping

# Budgets of work, not of time, so that a score is the same on a busy machine.
MOST_ITERATIONS = 20_000
MOST_NODES = 200
_TOLERANCE = 1e-4


def solve(groups: Sequence[Group], known: int, branch: bool) -> tuple[Mapping, int | None]:
    """Returns a mapping, and an upper bound on any mapping's matches if the budget allowed one.

    Stops at the relaxation if its rounding or `known` matches meet its bound, or unless `branch`.
    """
    pairs, highs = _programme(groups)
    highs.run()
    if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return {}, None
    bound = math.floor(highs.getObjectiveValue() + _TOLERANCE)
    mapping, matched = greedy(groups, _rounded(pairs, highs))
    if max(matched, known) >= bound or not branch:
        return mapping, bound
    columns = np.fromiter(pairs.values(), np.int32)
    highs.changeColsIntegrality(len(columns), columns, np.ones(len(columns), np.uint8))
    highs.run()
    if highs.getSolution().value_valid and highs.getObjectiveValue() > matched:
        mapping = _rounded(pairs, highs)
    return mapping, math.floor(min(bound, highs.getInfo().mip_dual_bound) + _TOLERANCE)


def _rounded(pairs: dict[tuple[str, str], int], highs: highspy.Highs) -> Mapping:
    values = highs.getSolution().col_value
    return dict(pair for pair, column in pairs.items() if values[column] > 0.5 + _TOLERANCE)


def _programme(groups: Sequence[Group]) -> tuple[dict[tuple[str, str], int], highspy.Highs]:
    gains: list[int] = []
    pairs: dict[tuple[str, str], int] = {}
    needs: dict[tuple[int, Hashable], list[int]] = collections.defaultdict(list)
    for number, (ours, theirs) in enumerate(groups):
        for fact, other in itertools.product(ours, theirs):
            columns = []
            for pair in zip(fact, other, strict=True):
                if pair not in pairs:
                    pairs[pair] = len(gains)
                    gains.append(0)
                columns.append(pairs[pair])
            if len(columns) == 1:
                gains[columns[0]] += 1
                continue
            for column in columns:
                needs[column, (number, 0, fact)].append(len(gains))
                needs[column, (number, 1, other)].append(len(gains))
            gains.append(1)
    partners: dict[tuple[int, str], list[int]] = collections.defaultdict(list)
    for pair, column in pairs.items():
        for side in enumerate(pair):
            partners[side].append(column)
    rows = list(dict.fromkeys((column, *users) for (column, _), users in needs.items()))
    return pairs, _highs(gains, rows, list(partners.values()))


def _highs(
    gains: list[int], needs: list[tuple[int, ...]], rivals: list[list[int]]
) -> highspy.Highs:
    rows = [*needs, *rivals]
    starts = np.fromiter(itertools.accumulate(map(len, rows), initial=0), np.int32)
    indices = np.fromiter(itertools.chain.from_iterable(rows), np.int32)
    values = np.ones(len(indices))
    values[starts[: len(needs)]] = -1
    limits = np.repeat([0.0, 1.0], [len(needs), len(rivals)])
    highs = highspy.Highs()
    highs.silent()
    highs.setOptionValue("simplex_iteration_limit", MOST_ITERATIONS)
    highs.setOptionValue("mip_max_nodes", MOST_NODES)
    highs.setOptionValue("mip_rel_gap", 0.0)
    highs.addVars(len(gains), np.zeros(len(gains)), np.ones(len(gains)))
    highs.changeColsCost(len(gains), np.arange(len(gains)), np.array(gains, float))
    highs.changeObjectiveSense(highspy.ObjSense.kMaximize)
    highs.addRows(
        len(rows), np.full(len(rows), -np.inf), limits, len(indices), starts[:-1], indices, values
    )
    return highs
