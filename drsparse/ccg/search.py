"""Adaptive supertag beams: start with few categories a word, and relax until the chart spans."""

import dataclasses
import math

from drsparse.ccg import forest
from drsparse.ccg.chart import BracketScores, Chart
from drsparse.ccg.derivations import Derivation, with_leaves
from drsparse.ccg.grammar import Grammar
from drsparse.ccg.model import ParsingModel
from drsparse.ccg.tagging import Tagging
from drsparse.errors import DrsparseError
from drsparse.settings import Magnitude, Settings, Share


@dataclasses.dataclass(frozen=True)
class ChartSearch(Settings):
    """How widely the chart parser searches, and how it weighs its scores.

    The weights are relative to that of a supertag's log-probability, which is 1.

    Attributes:
        betas: The β of each try in turn. A word keeps the categories that are at least β times as
            probable as its best.
        span_share: A span gets a cell if its odds of being a constituent are over β times this.
        bracket_weight: The weight of the supertagger's scores for constituents.
        model_weight: The weight of the parsing model's score.
        cell_beam: How far below the best of its cell an entry may score.
    """

    betas: tuple[Share, ...] = (0.075, 0.03, 0.01, 0.005, 0.001)
    span_share: Share = 0.05
    bracket_weight: Magnitude = 0.25
    model_weight: Magnitude = 1.0
    cell_beam: Magnitude = 12.0

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.betas or 0 in (*self.betas, self.span_share, self.bracket_weight):
            raise DrsparseError("ChartSearch needs betas, span_share and bracket_weight above 0")


@dataclasses.dataclass(frozen=True)
class ChartParser:
    """Turns a supertagged sentence into derivations, whose leaves have their terms."""

    grammar: Grammar = dataclasses.field(default_factory=Grammar)
    model: ParsingModel = dataclasses.field(default_factory=ParsingModel)
    search: ChartSearch = dataclasses.field(default_factory=ChartSearch)

    def chart(self, tagging: Tagging) -> Chart:
        """Returns the chart of the first β at which a derivation spans the sentence.

        If there is none, it returns the last chart that was filled within the limit on work, or
        else the first.
        """
        search, brackets = self.search, None
        chart: Chart | None = None
        scorer = self.model.scorer(tagging.words, search.model_weight)
        if tagging.spans is not None and tagging.parent_starts is not None:
            brackets = BracketScores(
                spans=(search.bracket_weight * tagging.spans).tolist(),
                parent_starts=(search.bracket_weight * tagging.parent_starts).tolist(),
                threshold=0.0,
            )
        for beta in search.betas:
            threshold = search.bracket_weight * math.log(beta * search.span_share)
            wider = Chart(
                tagging.choices(beta),
                self.grammar,
                scorer,
                self.model.lexicalised,
                brackets and brackets._replace(threshold=threshold),
                search.cell_beam,
                chart.work if chart else 0,
            )
            if wider.root or wider.is_cut:
                return chart if chart and wider.is_cut else wider
            chart = wider
        return wider

    def parse(self, tagging: Tagging, count: int = 1) -> list[Derivation]:
        """Returns up to `count` derivations, the best first.

        If none spans the sentence, it returns one tree that joins fragments.
        """
        chart = self.chart(tagging)
        if count > 1 and chart.root:
            trees = [tree for _, tree in forest.n_best(chart, tagging.words, count)]
        else:
            trees = [forest.best(chart, tagging.words)]
        return [
            with_leaves(tree, tagging.leaves(leaf.category for leaf in tree.leaves()))
            for tree in trees
        ]
