"""Chooses which examples give way to invented ones, and of what kind."""

from collections.abc import Sequence

import numpy as np

from drsparse.parsers.lexical.graph import Graph
from drsparse.tasks.lexical.features import Noise
from drsparse.tasks.lexical.phrases import PhraseFinder
from drsparse.tasks.lexical.recombination import Recombiner
from drsparse.tasks.lexical.rewriting import Rewriter


class Inventor:
    """Invents examples out of `graphs`, which are of one language. Given none, it invents none."""

    def __init__(self, graphs: Sequence[Graph], noise: Noise) -> None:
        self._noise = noise
        self._recombiner: Recombiner | None = None
        self._rewriter: Rewriter | None = None
        if not graphs or not (noise.recombined or noise.rewritten):
            return
        finder = PhraseFinder(graphs)
        if noise.recombined:
            self._recombiner = Recombiner(graphs, finder)
        if noise.rewritten and (rewriter := Rewriter(graphs, finder)).is_english:
            self._rewriter = rewriter

    def instead_of(self, graph: Graph, chance: np.random.Generator) -> Graph | None:
        invented = None
        if self._rewriter and chance.random() < self._noise.rewritten:
            invented = self._rewriter.rewrite(graph, chance)
        if self._recombiner and chance.random() < self._noise.recombined:
            invented = self._recombiner.grow(invented or graph, chance)
        return invented
