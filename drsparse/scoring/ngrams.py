"""Dscorer (Liu, Cohen and Lapata, 2020): an F1 over paths, which needs no mapping of variables."""

import collections
import math
from typing import NamedTuple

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
                so_far.matched + (ours & theirs).total(),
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
        self._edges: dict[str, list[tuple[str, str]]] = collections.defaultdict(list)
        boxes = {box for box, _, _ in clauses}
        declared = {arguments[0] for _, symbol, arguments in clauses if symbol == "REF"}
        # An empty box has no clause of its own, and Dscorer tells it by its name.
        boxes |= {name for *_, names in clauses for name in names if name[0] == "b"} - declared
        for box, _, arguments in clauses:
            for name in (box, *arguments):
                self.labels[name] = name if is_constant(name) else "B" if name in boxes else "X"
        for box, symbol, arguments in clauses:
            for slot, (source, target) in enumerate(
                zip((box, *arguments), arguments, strict=False)
            ):
                self._edges[source].append((target, f" >{symbol}/{slot} {self.labels[target]}"))
                if symbol == "EQU" or not symbol.isupper():
                    self._edges[target].append((source, f" <{symbol}/{slot} {self.labels[source]}"))

    def paths(self) -> list[collections.Counter[str]]:
        """Returns, for each length, how often each sequence of labels lies along a path."""
        counts: list[collections.Counter[str]] = [collections.Counter() for _ in range(ORDER)]
        budget = MOST_PATHS
        pending: list[tuple[tuple[str, ...], str]]
        pending = [((node,), label) for node, label in self.labels.items()]
        while pending:
            nodes, path = pending.pop()
            steps = [(to, path + step) for to, step in self._edges[nodes[-1]] if to not in nodes]
            counts[len(nodes) - 1].update([longer for _, longer in steps])
            if len(nodes) < ORDER:
                pending += [((*nodes, to), longer) for to, longer in steps]
            if (budget := budget - len(steps)) < 0:
                cause = f"a meaning has more than {MOST_PATHS:,} paths, too many for n-grams"
                raise LimitError(cause, line=self._line)
        return counts
