"""Compares one prediction with its gold meaning."""

from typing import NamedTuple

from drsparse.formats import Entry
from drsparse.formats.verdicts import entry_faults
from drsparse.logic.clausal.clauses import Clauses, Dialect
from drsparse.logic.flattening import to_clauses
from drsparse.scoring.counter import clause_facts, either_way
from drsparse.scoring.matching import Fact, Matching, match
from drsparse.scoring.matching.problem import self_matching
from drsparse.scoring.smatch import graph_facts
from drsparse.scoring.tally import Tally


class Comparison(NamedTuple):
    """The facts of both meanings, and the best mapping between their variables.

    Attributes:
        fault: Why the prediction is ill-formed, if it is. It then has no facts.
    """

    prediction: Entry
    reference: Entry
    fault: str | None
    predicted: list[Fact]
    gold: list[Fact]
    matching: Matching
    tally: Tally

    def matched(self) -> list[Fact]:
        """Returns the predicted facts that the mapping turns into gold ones."""
        gold, image = set(either_way(self.gold)), self.matching.mapping.get
        return [fact for fact in self.predicted if (fact[0], tuple(map(image, fact[1]))) in gold]


def first_fault(entry: Entry, dialect: Dialect, path: object = None) -> str | None:
    """Returns why an entry is ill-formed, or `None` if it is not."""
    faults = entry_faults(entry, dialect, path)
    return faults[0].cause if faults else None


def compare(
    prediction: Entry, reference: Entry, fault: str | None, dialect: Dialect, skip_ill_formed: bool
) -> Comparison:
    """Returns the facts of a prediction and of gold, their best mapping, and the counts.

    `fault` is why the prediction is ill-formed, if it is. It then matches nothing, or with
    `skip_ill_formed` is left out of the corpus's figures. Gold is not checked.
    """
    is_graph = dialect is Dialect.SBN
    facts = graph_facts if is_graph else clause_facts
    ours = Clauses() if fault else to_clauses(prediction.meaning)
    theirs = to_clauses(reference.meaning)
    gold = facts(theirs)
    if ours.clauses == theirs.clauses:
        predicted, matching = gold, self_matching(gold)
    else:
        predicted = facts(ours)
        matching = match(predicted, gold if is_graph else either_way(gold))
    tally = Tally(
        matching.matched,
        1 if fault else len(predicted),  # As in Counter, it stands for one wrong fact.
        len(gold),
        min(matching.bound, len(gold)) - matching.matched,
        ill_formed=bool(fault),
        ill_formed_gold=bool(reference.fault),
        # The F1 of nothing against nothing is 0/0, and takes no part in a mean.
        counts=not skip_ill_formed if fault else bool(predicted or gold or reference.fault),
    )
    return Comparison(prediction, reference, fault, predicted, gold, matching, tally)
