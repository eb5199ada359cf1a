"""How much of a score, or of the gap between two, could be due to the choice of documents.

Both averages are a ratio of two sums over documents, so one method serves both. The draws are
seeded, so the figures are the same on every run.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from drsparse.errors import DrsparseError
from drsparse.scoring.scorer import Score

SAMPLES = 10_000
_DRAWS_AT_ONCE = 1 << 20


def confidence_interval(score: Score, level: float = 0.95) -> tuple[float, float]:
    """Returns the percentile bootstrap interval of `score.f1`."""
    terms, rng = _terms(score), np.random.default_rng(0)
    f1s = [
        _ratio(terms[:, rng.integers(score.documents, size=shape)].sum(axis=-1))
        for shape in _batches(score.documents)
    ]
    low, high = np.quantile(np.concatenate(f1s), [(1 - level) / 2, (1 + level) / 2])
    return float(low), float(high)


def p_value(one: Score, other: Score) -> float:
    """Returns the probability of a gap in F1 as wide as this one, if the two systems were alike.

    This is the two-sided paired randomisation test: each document's two predictions change
    places at the toss of a coin.
    """
    golds = ([pair.gold for pair in score.comparisons] for score in (one, other))
    if one.signature != other.signature or next(golds) != next(golds):
        raise DrsparseError("a paired test needs two scores with the same gold and settings")
    first, second, rng = _terms(one), _terms(other), np.random.default_rng(0)
    sums = first.sum(axis=1, keepdims=True), second.sum(axis=1, keepdims=True)
    observed = abs(_ratio(sums[0]) - _ratio(sums[1])) - 1e-12  # A tie counts, however it rounds.
    as_wide = 0
    for shape in _batches(one.documents):
        moved = (second - first) @ rng.integers(2, size=shape).T
        as_wide += int((abs(_ratio(sums[0] + moved) - _ratio(sums[1] - moved)) >= observed).sum())
    return (as_wide + 1) / (SAMPLES + 1)


def _terms(score: Score) -> NDArray[np.float64]:
    """Returns what each document adds to the numerator of F1, and what to its denominator."""
    terms = [
        (t.f1, 1) if score.macro else (2 * t.matched, t.predicted + t.gold) for t in score.tallies
    ]
    return np.array(terms, float).T * [tally.counts for tally in score.tallies]


def _ratio(sums: NDArray[np.float64]) -> NDArray[np.float64]:
    return sums[0] / np.maximum(sums[1], 1)


def _batches(documents: int) -> Iterator[tuple[int, int]]:
    """Yields the shape of each batch of draws, samples by documents, so that memory is bounded."""
    step = max(1, _DRAWS_AT_ONCE // documents)
    return ((min(step, SAMPLES - done), documents) for done in range(0, SAMPLES, step))
