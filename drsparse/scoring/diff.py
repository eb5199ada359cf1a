"""The facts in which a prediction and its gold meaning differ."""

from collections.abc import Callable
from typing import NamedTuple

from drsparse.formats import Entry
from drsparse.logic.flattening import to_clauses
from drsparse.scoring.comparison import Comparison
from drsparse.scoring.counter import clause_fact, to_fact
from drsparse.scoring.matching import Fact
from drsparse.scoring.unmatched import unmatched_facts


class Diff(NamedTuple):
    """The gold facts that were missed, and the predicted ones that are wrong.

    Both use gold's names for variables. A predicted variable without a partner is primed: `x3'`.
    """

    missed: list[str]
    wrong: list[str]


def diff(pair: Comparison) -> Diff:
    """Returns what does not match under the best mapping."""

    def rename(name: str) -> str:
        return pair.matching.mapping.get(name, f"{name}'")

    missed, wrong = unmatched_facts(pair)
    return Diff(_written(missed, pair.reference, str), _written(wrong, pair.prediction, rename))


def _written(facts: list[Fact], entry: Entry, rename: Callable[[str], str]) -> list[str]:
    """Returns facts as text, with the spelling of `entry`'s clauses and the names of `rename`.

    So a fact does not appear as the synonym or the inverse role under which it was matched.
    """
    clauses = to_clauses(entry.meaning).clauses if facts else ()
    spellings = {clause_fact(clause): to_fact(*clause) for clause in reversed(clauses)}
    lines = []
    for fact in facts:
        label, variables = spellings.get(fact, fact)
        lines.append(fact_text((label, tuple(map(rename, variables)))))
    return lines


def fact_text(fact: Fact) -> str:
    """Fills the holes of a fact's label with its variables."""
    label, names = fact[0], iter(fact[1])
    return " ".join(part or next(names) for part in label if not isinstance(part, int))
