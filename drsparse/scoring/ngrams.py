"""Dscorer (Liu, Cohen and Lapata, 2020): an F1 over paths, which needs no mapping of variables."""

import collections
import itertools
import math
from typing import NamedTuple, TypeAlias

from drsparse.errors import LimitError
from drsparse.formats import Entry
from drsparse.logic.clausal.clauses import concept_name, is_concept, is_constant
from drsparse.logic.flattening import to_clauses
from drsparse.scoring.scorer import Score
from drsparse.scoring.tally import Tally
from drsparse.text.wordnet import synset_name

ORDER = 4
SIZE_WEIGHT = 0.1  # The n-grams share the rest equally.
FLOOR = 0.001  # What stands for an F1 of 0, which has no logarithm.
MOST_PATHS = 5_000_000

_Paths: TypeAlias = collections.Counter[tuple[str, ...]]


class NgramScore(NamedTuple):
    """The weighted geometric mean of `size_ratio` and of `f1s`, those of paths of 1 to 4 edges."""

    score: float
    f1s: list[float]
    size_ratio: float


def ngram_score(score: Score) -> NgramScore:
    """Returns Dscorer's figure for the documents of `score`.

    As in Dscorer, a prediction need not be well-formed; one that cannot be read has no paths.
    """
    tallies = [Tally(0, 0, 0)] * ORDER  # One for each length of path.
    ratios = []
    for pair in score.comparisons:
        if not pair.tally.counts:
            continue
        graphs = _Graph(pair.prediction), _Graph(pair.reference)
        sizes = [len(graph.labels) for graph in graphs]
        ratios.append(min(sizes) / (max(sizes) or 1))
        tallies = [
            Tally(
                so_far.matched + _shared(ours, theirs),
                so_far.predicted + ours.total(),
                so_far.gold + theirs.total(),
            )
            for so_far, ours, theirs in zip(tallies, *(g.paths() for g in graphs), strict=True)
        ]
    f1s = [tally.f1 for tally in tallies]
    size_ratio = math.fsum(ratios) / (len(ratios) or 1)
    # A length that neither side has a path of tells nothing, and must not lower a perfect score.
    logs = [math.log(tally.f1 or FLOOR) for tally in tallies if tally.predicted or tally.gold]
    mean = math.fsum(logs) / len(logs) if logs else math.log(FLOOR)
    total = SIZE_WEIGHT * math.log(size_ratio or FLOOR) + (1 - SIZE_WEIGHT) * mean
    return NgramScore(math.exp(total), f1s, size_ratio)


def _shared(one: _Paths, other: _Paths) -> int:
    """Returns `(one & other).total()`, without a loop in Python."""
    return sum(map(min, one.values(), map(other.get, one, itertools.repeat(0))))


class _Route(NamedTuple):
    """Some nodes in a row, the labels that each step may have, and how many paths that makes."""

    nodes: tuple[str, ...]
    choices: tuple[list[str], ...]
    paths: int


class _Graph:
    """The graph whose paths Dscorer counts.

    A clause leads from its box to its first argument, and from there to its second.
    """

    def __init__(self, entry: Entry) -> None:
        self._line = entry.line
        clauses = dict.fromkeys(
            (c.box, synset_name(concept_name(c.symbol, c.arguments[0])), c.arguments[1:])
            if is_concept(c)
            else c
            for c in to_clauses(entry.meaning).clauses
        )
        self.labels: dict[str, str] = {}
        boxes = {box for box, _, _ in clauses}
        declared = {arguments[0] for _, symbol, arguments in clauses if symbol == "REF"}
        # An empty box has no clause of its own, and Dscorer tells it by its name.
        boxes |= {name for *_, names in clauses for name in names if name[0] == "b"} - declared
        for box, _, arguments in clauses:
            for name in (box, *arguments):
                self.labels[name] = name if is_constant(name) else "B" if name in boxes else "X"
        # The labels of the edges from each node to each other.
        self._edges: dict[str, dict[str, list[str]]] = {node: {} for node in self.labels}
        for box, symbol, arguments in clauses:
            for slot, (source, target) in enumerate(
                zip((box, *arguments), arguments, strict=False)
            ):
                self._add_edge(source, target, f">{symbol}/{slot}")
                if symbol == "EQU" or not symbol.isupper():
                    self._add_edge(target, source, f"<{symbol}/{slot}")

    def _add_edge(self, source: str, target: str, label: str) -> None:
        self._edges[source].setdefault(target, []).append(f"{label} {self.labels[target]}")

    def paths(self) -> list[_Paths]:
        """Returns, for each length, how often each sequence of labels lies along a path.

        Two nodes often have several edges between them. So this walks each route through the nodes
        once, and then takes every choice of its edges' labels.
        """
        counts, budget = [], MOST_PATHS
        routes = [_Route((node,), ([label],), 1) for node, label in self.labels.items()]
        for _ in range(ORDER):
            longer = (
                _Route((*nodes, to), (*choices, steps), paths * len(steps))
                for nodes, choices, paths in routes
                for to, steps in self._edges[nodes[-1]].items()
                if to not in nodes
            )
            routes = []
            for route in longer:
                if (budget := budget - route.paths) < 0:
                    cause = f"a meaning has more than {MOST_PATHS:,} paths, too many for n-grams"
                    raise LimitError(cause, line=self._line)
                routes.append(route)
            sequences = (itertools.product(*route.choices) for route in routes)
            counts.append(collections.Counter(itertools.chain.from_iterable(sequences)))
        return counts
