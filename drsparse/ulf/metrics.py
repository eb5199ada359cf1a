"""EL-Smatch and SemBLEU, over the graph of a ULF; and the F1 of conclusions."""

import collections
import dataclasses
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from drsparse.errors import DrsparseError
from drsparse.scoring.matching import Fact, match
from drsparse.scoring.tally import Tally, Totals, add_up
from drsparse.ulf.checking import check
from drsparse.ulf.macros import normalise
from drsparse.ulf.trees import Ulf, canonical

COMPLEX = "COMPLEX"
SEMBLEU_WEIGHTS = (0.34, 0.33, 0.34)  # As published, though they add up to 1.01.


class Node(NamedTuple):
    """A node of a ULF's graph, with the role and the target of each edge that leaves it."""

    label: str
    edges: tuple[tuple[str, "Node"], ...] = ()

    def nodes(self) -> list["Node"]:
        return [self, *(node for _, child in self.edges for node in child.nodes())]


@dataclasses.dataclass(frozen=True)
class Score:
    """EL-Smatch and SemBLEU, each from 0 to 1. `totals` has EL-Smatch's counts."""

    el_smatch: float
    sembleu: float
    totals: Totals


def to_graph(ulf: Ulf) -> Node:
    """Returns a ULF's graph as the ULF corpus writes it, but with labels in lower case."""
    if isinstance(ulf, str):
        return Node(ulf.lower().replace("| ", "|", 1))
    first, *rest = ulf
    edges = tuple((f"ARG{number}", to_graph(item)) for number, item in enumerate(rest))
    if isinstance(first, str) and first[0] != "|":
        return Node(to_graph(first).label, edges)
    return Node(COMPLEX, (("INSTANCE", to_graph(first)), *edges))


def score(predicted: Sequence[Ulf | None], gold: Sequence[Ulf], strict: bool = True) -> Score:
    """Scores a corpus. `None` stands for a prediction that is missing or unreadable.

    With `strict`, a prediction that the checker rejects matches nothing, unless it is the gold.
    """
    if len(predicted) != len(gold) or not gold:
        raise DrsparseError(f"there are {len(predicted):,} predictions for {len(gold):,} gold ULFs")
    tallies, sembleu = [], _SemBleu()
    for ours, theirs in zip(predicted, gold, strict=True):
        graph, gold_graph = (None if ours is None else to_graph(ours)), to_graph(theirs)
        ill_formed = ours is None or (graph != gold_graph and bool(check(ours)))
        can_match = not (strict and ill_formed)
        facts, gold_facts = _facts(graph) if graph else [], _facts(gold_graph)
        best = match(facts if can_match else [], gold_facts)
        gap = best.bound - best.matched
        tallies.append(Tally(best.matched, len(facts), len(gold_facts), gap, ill_formed))
        sembleu.add(graph.nodes() if graph else [], gold_graph.nodes(), can_match)
    totals = add_up(tallies, f"el-smatch|ill-typed:{'wrong' if strict else 'scored'}", macro=False)
    return Score(totals.f1, sembleu.score(), totals)


def score_conclusions(pairs: Iterable[tuple[Iterable[Ulf], Iterable[Ulf]]]) -> Tally:
    """Returns how many conclusions match exactly, given each sentence's predicted and gold ones.

    Two conclusions that differ only in where their modifiers stand count as the same.
    """
    matched = predicted = gold = 0
    for pair in pairs:
        ours, theirs = ({canonical(normalise(ulf)) for ulf in side} for side in pair)
        matched += len(ours & theirs)
        predicted += len(ours)
        gold += len(theirs)
    return Tally(matched, predicted, gold)


def _facts(graph: Node) -> list[Fact]:
    """Returns a graph's Smatch triples, in the form that `match` takes."""
    facts: list[Fact] = [((None, "TOP", graph.label), ("n",))]
    pending = [("n", graph)]
    for name, node in pending:
        if node.label != COMPLEX:
            facts.append(((None, node.label), (name,)))
        for role, child in node.edges:
            pending.append((f"n{len(pending)}", child))
            facts.append(((None, role, None), (name, pending[-1][0])))
    return facts


def _paths(node: Node, size: int) -> Iterator[tuple[str, ...]]:
    """Yields the labels and roles along each path of `size` nodes that starts at a node."""
    if size == 1:
        yield (node.label,)
        return
    for role, child in node.edges:
        yield from ((node.label, role, *path) for path in _paths(child, size - 1))


class _SemBleu:
    """Adds up SemBLEU's counts over a corpus. Its n-grams are paths of n nodes."""

    def __init__(self) -> None:
        self._matched = collections.Counter[int]()  # Paths, by their number of nodes.
        self._predicted = collections.Counter[int]()
        self._length = self._gold_length = 0  # Nodes and edges.

    def add(self, nodes: list[Node], gold_nodes: list[Node], can_match: bool) -> None:
        self._length += max(2 * len(nodes) - 1, 0)
        self._gold_length += 2 * len(gold_nodes) - 1
        for size in range(1, len(SEMBLEU_WEIGHTS) + 1):
            ours, theirs = (
                collections.Counter(path for node in side for path in _paths(node, size))
                for side in (nodes, gold_nodes)
            )
            self._matched[size] += (ours & theirs).total() * can_match
            self._predicted[size] += ours.total()

    def score(self) -> float:
        """Returns BLEU, with its brevity penalty, and exponential smoothing of any zero count."""
        if not self._matched[1]:
            return 0.0
        total, smoothed = min(0.0, 1 - self._gold_length / self._length), 1.0
        for size, weight in enumerate(SEMBLEU_WEIGHTS, 1):
            if self._predicted[size]:
                smoothed /= 1 if self._matched[size] else 2
                total += weight * math.log(
                    (self._matched[size] or smoothed) / self._predicted[size]
                )
        return math.exp(total)
