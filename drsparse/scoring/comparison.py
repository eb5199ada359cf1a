"""Compares one prediction with its gold meaning."""

import dataclasses
from collections.abc import Callable
from typing import NamedTuple

from drsparse.formats import Entry
from drsparse.formats.verdicts import entry_faults
from drsparse.logic.clausal.clauses import Clauses, Dialect
from drsparse.logic.clausal.signatures import with_known_roles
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
        has_own_roles: Whether it is well-formed only because gold uses roles that the dialect
            lacks. The official scripts refuse such a prediction.
    """

    prediction: Entry
    reference: Entry
    fault: str | None
    predicted: list[Fact]
    gold: list[Fact]
    matching: Matching
    tally: Tally
    has_own_roles: bool = False

    def matched(self) -> list[Fact]:
        """Returns the predicted facts that the mapping turns into gold ones."""
        gold, image = set(either_way(self.gold)), self.matching.mapping.get
        return [fact for fact in self.predicted if (fact[0], tuple(map(image, fact[1]))) in gold]


def first_fault(entry: Entry, dialect: Dialect, path: object = None) -> str | None:
    """Returns why an entry is ill-formed, or `None` if it is not."""
    faults = entry_faults(entry, dialect, path)
    return faults[0].cause if faults else None


def compare(
    prediction: Entry,
    reference: Entry,
    dialect: Dialect,
    own_roles: Callable[[], frozenset[str]],
    skip_ill_formed: bool,
    path: object = None,
) -> Comparison:
    """Returns the facts of a prediction and of gold, their best mapping, and the counts.

    An ill-formed prediction matches nothing, or with `skip_ill_formed` is left out of the corpus's
    figures. Beside the dialect's roles, it may use those that `own_roles` returns. Gold is not
    checked. `path` is the prediction's file, for errors.
    """
    fault = strict = first_fault(prediction, dialect, path)
    if fault and own_roles() and isinstance(prediction.meaning, Clauses):
        known = with_known_roles(prediction.meaning, dialect, own_roles())
        fault = first_fault(dataclasses.replace(prediction, meaning=known), dialect, path)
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
    has_own_roles = bool(strict and not fault)
    return Comparison(prediction, reference, fault, predicted, gold, matching, tally, has_own_roles)
