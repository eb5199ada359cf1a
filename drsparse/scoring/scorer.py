"""Scores predicted meanings against gold ones."""

import dataclasses
import functools
from collections.abc import Sequence

import drsparse
from drsparse.garbage import rare_collection
from drsparse.logic.checks.checking import dialect_of
from drsparse.logic.clausal.clauses import Dialect
from drsparse.logic.clausal.signatures import unknown_roles
from drsparse.scoring import official
from drsparse.scoring.comparison import Comparison, compare
from drsparse.scoring.inputs import Source, line_up, read_side
from drsparse.scoring.official import Unchecked
from drsparse.scoring.tally import Tally, Totals, add_up


@dataclasses.dataclass(frozen=True)
class Score(Totals):
    """The figures of a corpus, each document's comparison and, on demand, the official figures.

    `open_ended` tells which of the two sides is a clause file with no final line end.
    """

    dialect: Dialect = dataclasses.field(repr=False)
    skips_ill_formed: bool = dataclasses.field(repr=False)
    comparisons: Sequence[Comparison] = dataclasses.field(repr=False, compare=False)
    open_ended: Unchecked = dataclasses.field(repr=False, compare=False)

    @property
    def macro(self) -> bool:
        """Whether the ratios are means over documents, as Smatch's are."""
        return self.dialect is Dialect.SBN

    @property
    def tallies(self) -> list[Tally]:
        """The counts of each document."""
        return [comparison.tally for comparison in self.comparisons]

    @functools.cached_property
    def official_tallies(self) -> list[Tally]:
        """The counts that the official script would give each document."""
        if self.macro:
            tallies = list(map(official.smatch_tally, self.comparisons))
        else:
            *others, last = self.comparisons
            tallies = [official.counter_tally(c, self.dialect, Unchecked()) for c in others]
            tallies.append(official.counter_tally(last, self.dialect, self.open_ended))
        if self.skips_ill_formed:
            return [tally._replace(counts=not tally.ill_formed) for tally in tallies]
        return tallies

    @functools.cached_property
    def official(self) -> Totals:
        """The figures that the official script would print, given the best mappings."""
        signature = _signature(self.dialect, self.skips_ill_formed, "official")
        totals = add_up(self.official_tallies, signature, macro=self.macro)
        return totals if self.macro else official.rounded(totals)


@rare_collection()
def score(
    predicted: Source,
    gold: Source,
    *,
    notation: str | None = None,
    dialect: str | None = None,
    skip_ill_formed: bool = False,
    by_position: bool = False,
) -> Score:
    """Returns Smatch's score for SBN and Penman, and Counter's for clauses and terms.

    >>> score(['city.n.01 Name "New Delhi"'], ['city.n.01 Name "New Haven"']).f1
    0.75

    Args:
        predicted: The path of a file, or meanings: terms, clauses, entries, a parser's results,
            or strings of one meaning each. `None` stands for an ill-formed one.
        gold: The same, in the same order. They are scored as they stand, and a prediction may use
            any role that they do.
        notation: The format of files and strings, if their names and contents do not tell.
        dialect: Whose rules clauses must follow: `gmb`, `2.2.0`, `3.0.0`, `4.0.0` or `5.1.0`.
            By default, those that the gold clauses fit best.
        skip_ill_formed: Leaves out each document whose prediction is ill-formed, instead of
            counting it as wrong.
        by_position: Pairs the meanings even if their ids or texts are plainly out of step.
    """
    theirs = read_side(gold, "the gold meanings", notation)
    ours = read_side(predicted, "the predictions", notation)
    pairs = line_up(ours, theirs, by_position)
    meanings = [entry.meaning for entry in theirs.entries]
    rules = dialect_of(meanings, dialect)
    if ours.is_sbn or theirs.is_sbn:
        rules = Dialect.SBN
    own_roles = functools.cache(lambda: unknown_roles(meanings, rules))  # Seldom needed.
    comparisons = [compare(*pair, rules, own_roles, skip_ill_formed, ours.name) for pair in pairs]
    signature = _signature(rules, skip_ill_formed, "drsparse")
    totals = add_up([pair.tally for pair in comparisons], signature, macro=rules is Dialect.SBN)
    return Score(
        **vars(totals),
        dialect=rules,
        skips_ill_formed=skip_ill_formed,
        comparisons=comparisons,
        open_ended=Unchecked(ours.open_ended, theirs.open_ended),
    )


def _signature(dialect: Dialect, skip_ill_formed: bool, counting: str) -> str:
    """Returns the line that names the metric and its settings, to be reported with a score."""
    is_graph = dialect is Dialect.SBN
    settings = {
        "metric": "smatch" if is_graph else "counter",
        "counting": counting,
        "rules": dialect,
        "average": "macro" if is_graph else "micro",
        "ill-formed": "skipped" if skip_ill_formed else "wrong",
        "version": drsparse.__version__,
    }
    return "|".join(f"{key}:{value}" for key, value in settings.items())
