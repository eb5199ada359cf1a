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
    label: str
    edges: tuple[tuple[str, "Node"], ...] = ()

    def nodes(self) -> list["Node"]:
        return [self, *(node for _, child in self.edges for node in child.nodes())]


@dataclasses.dataclass(frozen=True)
class Score:
    """Both figures run from 0 to 1. `totals` has EL-Smatch's counts."""

    el_smatch: float
    sembleu: float
    totals: Totals


def to_graph(ulf: Ulf) -> Node:
    """Returns the graph that the corpus gives with each ULF, with labels in lower case."""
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
    tallies, orders = [], [[0, 0] for _ in SEMBLEU_WEIGHTS]
    lengths = [0, 0]
    for ours, theirs in zip(predicted, gold, strict=True):
        graphs = (None if ours is None else to_graph(ours)), to_graph(theirs)
        ill_formed = ours is None or (graphs[0] != graphs[1] and bool(check(ours)))
        counts = not (strict and ill_formed)
        facts = [_facts(graph) if graph else [] for graph in graphs]
        best = match(facts[0] if counts else [], facts[1])
        sizes = len(facts[0]), len(facts[1])
        tallies.append(Tally(best.matched, *sizes, best.bound - best.matched, ill_formed))
        nodes = [graph.nodes() if graph else [] for graph in graphs]
        for side in (0, 1):
            lengths[side] += max(2 * len(nodes[side]) - 1, 0)
        for size, order in enumerate(orders, 1):
            mine, wanted = (
                collections.Counter(path for node in side for path in _paths(node, size))
                for side in nodes
            )
            order[0] += (mine & wanted).total() * counts
            order[1] += mine.total()
    totals = add_up(tallies, f"el-smatch|ill-typed:{'wrong' if strict else 'scored'}", macro=False)
    return Score(totals.f1, _bleu(orders, *lengths), totals)


def score_conclusions(pairs: Iterable[tuple[Iterable[Ulf], Iterable[Ulf]]]) -> Tally:
    """Counts whole conclusions, given each sentence's predicted and gold ones.

    Two that differ only in where their modifiers stand are the same.
    """
    sets = [[{canonical(normalise(ulf)) for ulf in side} for side in pair] for pair in pairs]
    predicted, gold = (sum(len(pair[side]) for pair in sets) for side in (0, 1))
    return Tally(sum(len(ours & theirs) for ours, theirs in sets), predicted, gold)


def _facts(graph: Node) -> list[Fact]:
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
    if size == 1:
        yield (node.label,)
        return
    for role, child in node.edges:
        yield from ((node.label, role, *path) for path in _paths(child, size - 1))


def _bleu(orders: list[list[int]], length: int, gold_length: int) -> float:
    if not orders[0][0]:
        return 0.0
    total, smoothed = min(0.0, 1 - gold_length / length), 1.0
    for weight, (matched, predicted) in zip(SEMBLEU_WEIGHTS, orders, strict=True):
        if predicted:
            smoothed /= 1 if matched else 2
            total += weight * math.log((matched or smoothed) / predicted)
    return math.exp(total)
