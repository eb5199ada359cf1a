"""The counts of one document, and the figures that those of a corpus add up to."""

import dataclasses
import math
from collections.abc import Sequence
from typing import NamedTuple


class Tally(NamedTuple):
    """The counts of one document.

    Attributes:
        slack: How many more facts a better mapping might match. With 0, this one is the best.
        ill_formed: Whether the prediction is ill-formed.
        ill_formed_gold: Whether the gold meaning could not be scored.
        counts: Whether the document takes part in the corpus's figures.
    """

    matched: int
    predicted: int
    gold: int
    slack: int = 0
    ill_formed: bool = False
    ill_formed_gold: bool = False
    counts: bool = True

    @property
    def precision(self) -> float:
        return self.matched / (self.predicted or 1)

    @property
    def recall(self) -> float:
        return self.matched / (self.gold or 1)

    @property
    def f1(self) -> float:
        return 2 * self.matched / (self.predicted + self.gold or 1)


@dataclasses.dataclass(frozen=True)
class Totals:
    """A corpus's figures. The three ratios run from 0 to 1.

    Attributes:
        ill_formed: The number of ill-formed predictions.
        ill_formed_gold: The number of gold meanings that could not be scored.
        unproved: The number of documents that exhausted the matcher's budget.
        f1_upper_bound: No mappings give a higher F1. It is `f1` unless some are unproved.
        signature: The metric and its settings.
    """

    f1: float
    precision: float
    recall: float
    matched: int
    predicted: int
    gold: int
    ill_formed: int
    documents: int
    ill_formed_gold: int
    unproved: int
    f1_upper_bound: float
    signature: str


def add_up(tallies: Sequence[Tally], signature: str, *, macro: bool) -> Totals:
    """Returns a corpus's figures from the counts of its documents.

    The ratios are those of the summed counts or, if `macro`, means over the documents.
    """
    counted = [tally for tally in tallies if tally.counts]
    whole = Tally(
        matched=sum([tally.matched for tally in counted]),
        predicted=sum([tally.predicted for tally in counted]),
        gold=sum([tally.gold for tally in counted]),
        slack=sum([tally.slack for tally in counted]),
    )
    parts = counted if macro and counted else [whole]
    best_cases = (Tally(t.matched + t.slack, t.predicted, t.gold) if t.slack else t for t in parts)
    return Totals(
        f1=math.fsum(part.f1 for part in parts) / len(parts),
        precision=math.fsum(part.precision for part in parts) / len(parts),
        recall=math.fsum(part.recall for part in parts) / len(parts),
        matched=whole.matched,
        predicted=whole.predicted,
        gold=whole.gold,
        ill_formed=sum(tally.ill_formed for tally in tallies),
        documents=len(tallies),
        ill_formed_gold=sum(tally.ill_formed_gold for tally in tallies),
        unproved=sum(tally.slack > 0 for tally in counted),
        f1_upper_bound=math.fsum(part.f1 for part in best_cases) / len(parts),
        signature=signature,
    )
