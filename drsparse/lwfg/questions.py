"""Answers a question by mapping its edges onto the concept graph's."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

from drsparse.errors import DrsparseError
from drsparse.lwfg.coordination import MODALITY
from drsparse.lwfg.facts import SUB
from drsparse.lwfg.graph import ConceptGraph, ancestors
from drsparse.lwfg.sentence_graph import Node, SentenceGraph

_Values = frozenset[tuple[str, str]]  # Labels, each with a value such as `yes`.


class _Link(NamedTuple):
    """An edge between two nodes of a question."""

    source: Node
    label: str
    target: Node


class Answerer:
    """A concept graph, indexed for questions."""

    def __init__(self, graph: ConceptGraph) -> None:
        self._graph = graph
        parents = {key: graph.sources(key, SUB) for key in graph.vertices}
        self._lineage = {key: [key, *ancestors(key, parents)] for key in graph.vertices}
        self._matching: dict[str, set[str]] = {}
        for key, lineage in self._lineage.items():
            for word, kind in map(graph.vertices.__getitem__, lineage):
                if kind != "value":
                    self._matching.setdefault(word, set()).add(key)
        self._ends: dict[tuple[str, bool], set[str]] = {}
        for source, label, target in graph.edges:
            self._ends.setdefault((label, True), set()).add(source)
            self._ends.setdefault((label, False), set()).add(target)
        self._fitting = functools.lru_cache(maxsize=1 << 10)(self._fit)

    def answers(self, question: SentenceGraph) -> set[str]:
        """Returns the ids of the vertices that the unknown can take.

        Edges may be inherited, but one of the answer's must be its own. So a property is reported
        where it is stored, and not again for everything below.
        """
        unknowns = [node for node in question.nodes if node.is_unknown]
        if len(unknowns) != 1:
            raise DrsparseError(f"a question needs one unknown, and this has {len(unknowns)}")
        [unknown] = unknowns
        links = [
            _Link(n, label, t)
            for n in question.nodes
            for label, t in n.edges
            if isinstance(t, Node)
        ]
        own = [link for link in links if unknown in (link.source, link.target)]
        if unknown.name and not own:
            return set(self._graph.sources(f"#{unknown.name}", SUB))
        if not own:
            below = self._admitted(unknown)
            return {key for key in below if self._graph.vertices[key].word != unknown.word}
        admitted = self._admitted(unknown)
        ends = [self._ends.get((label, source is unknown), set()) for source, label, _ in own]
        return {
            key
            for key in set().union(*(admitted & each for each in ends))
            if any(
                self._holds(links, placed)
                for link in own
                for placed in self._extended(link, {unknown: key}, unknown, [key])
            )
        }

    def _holds(self, links: list[_Link], placed: dict[Node, str]) -> bool:
        """Tells whether the other nodes can be mapped to vertices so that every link is an edge.

        `placed` has the vertex of each node that is mapped already.
        """
        if not links:
            return True
        for link in links:
            for near in (link.source, link.target):
                if near in placed:
                    rest = [other for other in links if other is not link]
                    options = self._extended(link, placed, near, self._lineage[placed[near]])
                    return any(self._holds(rest, option) for option in options)
        node = links[0].source  # The question falls into parts that no edge joins.
        return any(self._holds(links, placed | {node: key}) for key in self._admitted(node))

    def _extended(
        self, link: _Link, placed: dict[Node, str], near: Node, keys: list[str]
    ) -> Iterator[dict[Node, str]]:
        """Yields each way to map a link's far end, following an edge from one of `keys`."""
        far = link.target if near is link.source else link.source
        ends = [end for key in keys for end in self._across(link, near, key)]
        if far not in placed:
            yield from (placed | {far: end} for end in self._admitted(far).intersection(ends))
        elif not set(ends).isdisjoint(self._lineage[placed[far]]):
            yield placed

    def _across(self, link: _Link, near: Node, key: str) -> list[str]:
        follow = self._graph.targets if near is link.source else self._graph.sources
        return follow(key, link.label)

    def _admitted(self, node: Node) -> set[str]:
        """Returns the vertices that a node can be mapped to, going by its word, name and values."""
        values = frozenset((label, end) for label, end in node.edges if isinstance(end, str))
        return self._fitting(node.name, node.word, values)

    def _fit(self, name: str | None, word: str | None, values: _Values) -> set[str]:
        keys = self._matching.get(word, set()) if word else self._lineage.keys()
        return {key for key in (keys & {f"#{name}"} if name else keys) if self._has(key, values)}

    def _has(self, key: str, values: _Values) -> bool:
        """Tells whether a vertex has or inherits all `values`, and no other negation or modal."""
        stored = {
            (label, end)
            for label in (*MODALITY, *dict(values))
            for holder in self._lineage[key]
            for end in self._graph.targets(holder, label)
        }
        return values <= stored and all(label not in MODALITY for label, _ in stored - values)
