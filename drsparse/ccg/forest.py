"""Reads derivations out of a chart: the best, the n best, or fragments if none spans it."""

import heapq
import itertools
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from drsparse.ccg.chart import Chart, Edge, Entry
from drsparse.ccg.derivations import Derivation, join_fragments
from drsparse.text.covers import cheapest_cover

_Ranked: TypeAlias = list[tuple[float, Derivation]]


def best(chart: Chart, words: Sequence[str]) -> Derivation:
    """Returns the best spanning derivation, or else the fewest fragments that cover the words."""
    pieces = chart.root.best.children if chart.root else _fewest_fragments(chart)
    remaining = iter(words)
    return join_fragments([_viterbi(piece, remaining) for piece in pieces])


def _viterbi(entry: Entry, words: Iterator[str]) -> Derivation:
    step, children, _ = entry.best
    below = tuple([_viterbi(child, words) for child in children])
    return Derivation(step.rule, step.sign.category, below, "" if below else next(words))


def _fewest_fragments(chart: Chart) -> Sequence[Entry]:
    return cheapest_cover(
        (start, end, (1, -entry.score), entry)
        for start, cells in enumerate(chart.cells)
        for end, entries in cells.items()
        for entry in entries
    )


def bottom_up(root: Entry) -> list[Entry]:
    """Returns the entries that can be reached from `root`, each after all its children."""
    order: dict[Entry, None] = {}
    pending = [(root, False)]
    while pending:
        entry, is_ready = pending.pop()
        if is_ready:
            order[entry] = None
        elif entry not in order:
            pending.append((entry, True))
            pending += [(c, False) for e in entry.edges for c in e.children if c not in order]
    return list(order)


def n_best(chart: Chart, words: Sequence[str], count: int) -> _Ranked:
    """Returns up to `count` spanning derivations with their scores, the best first."""
    if not chart.root:
        return []
    ranked: dict[Entry, _Ranked] = {}
    for entry in bottom_up(chart.root):
        options = (option for edge in entry.edges for option in _options(edge, ranked, count))
        ranked[entry], word = [], words[entry.head]
        for score, (step, _, _), below in heapq.nlargest(count, options, lambda o: o[0]):
            tree = Derivation(step.rule, step.sign.category, below, "" if below else word)
            ranked[entry].append((score, tree))
    return [(score, top.children[0]) for score, top in ranked[chart.root]]


def _options(
    edge: Edge, ranked: dict[Entry, _Ranked], count: int
) -> Iterator[tuple[float, Edge, tuple[Derivation, ...]]]:
    """Yields the derivations through an edge that could be among the `count` best, with scores."""
    lists = [ranked[child] for child in edge.children]
    picks: Iterator[tuple[tuple[float, Derivation], ...]] = itertools.product(*lists)
    if len(lists) == 2:  # Children of ranks i and j are matched or beaten by i × j pairs.
        picks = ((a, b) for rank, a in enumerate(lists[0], 1) for b in lists[1][: count // rank])
    for pick in picks:
        yield edge.score + sum(score for score, _ in pick), edge, tuple(tree for _, tree in pick)
