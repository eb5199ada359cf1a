"""Trains the log-linear model of derivations, by inside-outside over packed charts."""

import array
import dataclasses
import logging
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import scipy  # Which loads `scipy.optimize`, a slow import, only once it is used.
from jaxtyping import Float, Int

from drsparse.ccg import model
from drsparse.ccg.chart import Chart, Entry
from drsparse.ccg.derivations import Derivation
from drsparse.ccg.forest import bottom_up
from drsparse.ccg.grammar import Grammar, local_tree
from drsparse.ccg.tagging import Tagging
from drsparse.errors import DrsparseError

Weights = Float[np.ndarray, " features"]
_log = logging.getLogger(__name__)


class _Level(NamedTuple):
    """The edges whose parents have one height in their charts, sorted by parent.

    Attributes:
        firsts: The position in `edges` of each parent's first edge.
    """

    edges: Int[np.ndarray, " edges"]
    parents: Int[np.ndarray, " edges"]
    lefts: Int[np.ndarray, " edges"]
    rights: Int[np.ndarray, " edges"]
    firsts: Int[np.ndarray, " parents"]


class Forests:
    """Many charts as arrays, so that inside-outside runs over all of them a level at a time.

    Each chart comes with its words in lower case. `features` numbers the model's features.
    """

    def __init__(
        self, charts: Iterable[tuple[Chart, Sequence[str]]], features: dict[str, int]
    ) -> None:
        links, scores = array.array("i"), array.array("d")
        columns, ends = array.array("i"), array.array("i", [0])
        levels, roots = [0], []  # Node 0 stands for a missing child.
        for chart, words in charts:
            assert chart.root, "only a chart that spans its sentence has a normaliser"
            numbers: dict[Entry, int] = {}
            for entry in bottom_up(chart.root):
                numbers[entry], level = len(levels), 0
                for step, children, score in entry.edges:
                    left, right, *_ = *map(numbers.__getitem__, children), 0, 0
                    links.extend((len(levels), left, right))
                    scores.append(score)
                    level = max(level, levels[left], levels[right])
                    heads = tuple([child.head for child in children]) or (entry.head,)
                    names = model.features(words, step, heads)
                    columns.extend([features[name] for name in names if name in features])
                    ends.append(len(columns))
                levels.append(level + 1)
            roots.append(numbers[chart.root])
        shape = len(scores), len(features)
        self._features = scipy.sparse.csr_array((np.ones(len(columns)), columns, ends), shape)
        self._scores, self._size, self.roots = np.asarray(scores), len(levels), np.array(roots, int)
        parents, lefts, rights = np.asarray(links).reshape(-1, 3).T
        heights = np.array(levels)[parents]
        order = np.argsort(heights, kind="stable")
        groups = np.split(order, np.flatnonzero(np.diff(heights[order])) + 1)
        self._levels = []
        for edges in groups:
            firsts = np.flatnonzero(np.diff(parents[edges], prepend=0))
            self._levels.append(_Level(edges, parents[edges], lefts[edges], rights[edges], firsts))

    def expect(self, weights: Weights) -> tuple[Float[np.ndarray, " charts"], Weights]:
        """Returns each chart's log Z, and the expected count of each feature over them all."""
        scores, inside = self._scores + self._features @ weights, np.zeros(self._size)
        for edges, parents, lefts, rights, firsts in self._levels:
            scores[edges] = totals = scores[edges] + inside[lefts] + inside[rights]
            inside[parents[firsts]] = np.logaddexp.reduceat(totals, firsts)
        # Outside times inside over Z: the probability that a derivation uses a node, or an edge.
        nodes, used = np.zeros(self._size), np.zeros(len(scores))
        nodes[self.roots] = 1
        for edges, parents, lefts, rights, _ in reversed(self._levels):
            used[edges] = shares = nodes[parents] * np.exp(scores[edges] - inside[parents])
            np.add.at(nodes, lefts, shares)
            np.add.at(nodes, rights, shares)
        return inside[self.roots], used @ self._features


@dataclasses.dataclass
class Objective:
    """The training loss of a `ParsingModel`, which `fit` minimises.

    It is the negative log-likelihood of the gold derivations, with a Gaussian prior on the weights.
    The supertagger's log-probabilities are a fixed part of each derivation's score. The model gets
    a weight for each feature that occurs in a gold derivation.

    Attributes:
        examples: Each sentence's tagging, and its derivation as `grammar.rederive` gives it.
        beta: A word's chart cell has its gold category, and those at least this many times as
            probable as its best.
        sigma: The standard deviation of the prior.
        used: How many of the derivations the grammar can build. The others are left out.
    """

    examples: Sequence[tuple[Tagging, Derivation]]
    grammar: Grammar
    beta: float = 0.05
    sigma: float = 0.7
    used: int = dataclasses.field(init=False, default=0)

    def __post_init__(self) -> None:
        self.features: dict[str, int] = {}
        for tagging, gold in self.examples:
            for name in _gold_features(tagging, gold):
                self.features.setdefault(name, len(self.features))
        self._counts, self._gold_score = np.zeros(len(self.features)), 0.0
        self._forests = Forests(
            filter(None, (self._chart(*e) for e in self.examples)), self.features
        )
        if not self.used:
            raise DrsparseError("the grammar has none of the derivations to train on")

    def _chart(self, tagging: Tagging, gold: Derivation) -> tuple[Chart, list[str]] | None:
        """Returns a training sentence's chart and words, and counts its gold derivation's features.

        It returns `None` if the chart does not contain that derivation.
        """
        choices, score = [], 0.0
        every = map(dict, tagging.choices(0))
        for own, scores, leaf in zip(tagging.choices(self.beta), every, gold.leaves(), strict=True):
            right = scores.get(leaf.category, min(scores.values()))
            choices.append(list((dict(own) | {leaf.category: right}).items()))
            score += right
        chart = Chart(choices, self.grammar, lexicalised=True)
        matches = _matches(chart, gold, 0)[0] if chart.root else set()
        if not chart.root or matches.isdisjoint(edge.children[0] for edge in chart.root.edges):
            return None
        self.used, self._gold_score = self.used + 1, self._gold_score + score
        np.add.at(self._counts, [self.features[name] for name in _gold_features(tagging, gold)], 1)
        return chart, [word.lower() for word in tagging.words]

    def __call__(self, weights: Weights) -> tuple[float, Weights]:
        """Returns the negative log-likelihood, with the prior, at `weights`, and its gradient."""
        normalisers, expected = self._forests.expect(weights)
        prior = weights / self.sigma**2
        loss = normalisers.sum() - self._gold_score - self._counts @ weights + prior @ weights / 2
        return float(loss), expected - self._counts + prior

    def fit(self, iterations: int = 40) -> model.ParsingModel:
        """Returns the model that L-BFGS finds in so many iterations."""
        _log.info("fitting to %d of %d derivations", self.used, len(self.examples))
        start, options = np.zeros(len(self.features)), {"maxiter": iterations}
        found = scipy.optimize.minimize(self, start, jac=True, method="L-BFGS-B", options=options)
        weights = zip(self.features, found.x.round(4).tolist(), strict=True)
        return model.ParsingModel({name: w for name, w in weights if w}, lexicalised=True)


def _gold_features(tagging: Tagging, gold: Derivation) -> list[str]:
    words = [word.lower() for word in tagging.words]
    return [name for use in model.steps(gold) for name in model.features(words, *use)]


def _matches(chart: Chart, node: Derivation, start: int) -> tuple[set[Entry], int]:
    """Returns the chart's entries that contain a subtree, and the position where that ends.

    `start` is the position of the subtree's first word.
    """
    below, end = [], start + (not node.children)
    for child in node.children:
        entries, end = _matches(chart, child, end)
        below.append(entries)
    name = local_tree(node.rule, *(child.category for child in node.children), node.category)
    return {
        entry
        for entry in chart.cells[start].get(end, ())
        for step, children, _ in entry.edges
        if step.name == name and all(map(set.__contains__, below, children))
    }, end
