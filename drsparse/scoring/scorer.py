"""Scores predicted meanings against gold ones."""

import dataclasses
from collections.abc import Iterable

from drsparse.errors import DrsparseError
from drsparse.logic.clauses import Clauses, Meaning
from drsparse.logic.flattening import to_clauses
from drsparse.logic.wellformed import clause_faults, term_fault
from drsparse.scoring.counter import clause_facts, either_way
from drsparse.scoring.matching import match


@dataclasses.dataclass(frozen=True)
class Score:
    f1: float
    precision: float
    recall: float
    matched: int
    predicted: int
    gold: int
    ill_formed: int
    documents: int


def score(predicted: Iterable[Meaning | None], gold: Iterable[Meaning]) -> Score:
    """Returns Counter's score. A prediction that is `None` is ill-formed."""
    predicted, gold = list(predicted), list(gold)
    if len(predicted) != len(gold):
        raise DrsparseError(f"{len(predicted)} predictions for {len(gold)} gold meanings")
    matched = ours = theirs = ill_formed = 0
    for prediction, reference in zip(predicted, gold, strict=True):
        wanted = clause_facts(to_clauses(reference).clauses)
        theirs += len(wanted)
        if prediction is None or (
            any(clause_faults(prediction))
            if isinstance(prediction, Clauses)
            else term_fault(prediction)
        ):
            ill_formed += 1
            ours += 1
            continue
        facts = clause_facts(to_clauses(prediction).clauses)
        ours += len(facts)
        matched += match(facts, either_way(wanted)).matched
    ratios = 2 * matched / (ours + theirs or 1), matched / (ours or 1), matched / (theirs or 1)
    return Score(*ratios, matched, ours, theirs, ill_formed, len(gold))
