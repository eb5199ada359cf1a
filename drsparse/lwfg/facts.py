"""What a sentence adds to a terminology. Facts are values, so equal subgraphs are one vertex."""

import functools
import graphlib
from typing import NamedTuple

from drsparse.errors import DrsparseError
from drsparse.lwfg.coordination import MODALITY
from drsparse.lwfg.sentence_graph import Node, SentenceGraph

SUB = "sub"


class Vertex(NamedTuple):
    """A word with its subgraph: the edges that leave it, and the relative clauses on it.

    A vertex that has neither is a concept, or a value such as `yes`. Any other is an instance.
    """

    word: str
    edges: tuple[tuple[str, "Vertex"], ...] = ()
    clauses: tuple["Vertex", ...] = ()
    is_value: bool = False


HOST = Vertex("")  # Within a relative clause, the vertex that the clause is on.


class Facts(NamedTuple):
    """What one sentence asserts.

    Attributes:
        kinds: Pairs of a concept and the concept that it is a kind of.
        properties: Triples of a concept, a role and the vertex that fills it.
        statements: The heads of its other clauses.
    """

    kinds: frozenset[tuple[str, str]]
    properties: frozenset[tuple[str, str, Vertex]]
    statements: frozenset[Vertex]


def facts(graph: SentenceGraph) -> Facts:
    """Returns the facts of an asserted sentence."""
    try:
        graphlib.TopologicalSorter({node: node.targets() for node in graph.nodes}).prepare()
    except graphlib.CycleError:
        raise DrsparseError("its roles run in a circle, which a concept graph cannot") from None
    depths, clauses, statements = _layers(graph)

    def edges(node: Node) -> set[tuple[str, Vertex]]:
        return {(label, seen_from(node, end)) for label, end in node.edges}

    def seen_from(node: Node, end: Node | str) -> Vertex:
        if isinstance(end, str):
            return Vertex(end, is_value=True)
        return HOST if depths[end] < depths[node] and not end.name else vertex(end)

    @functools.cache
    def vertex(node: Node) -> Vertex:
        if node.name:
            return Vertex(node.name)
        if not node.word:
            raise DrsparseError("it asks something, so it cannot be asserted")
        relatives = {vertex(clause) for clause in clauses.get(node, ())}
        return Vertex(node.word, tuple(sorted(edges(node))), tuple(sorted(relatives)))

    named = [(node.name, node) for node in graph.nodes if node.name]
    for name, node in named:
        if any(label in MODALITY for label, _ in node.edges):
            raise DrsparseError(f"a concept graph cannot hold what {name!r} is not, or may be")
    return Facts(
        frozenset((name, node.word) for name, node in named if node.word and node.word != name),
        frozenset((name, *edge) for name, node in named for edge in edges(node)),
        frozenset(vertex(node) for node in statements),
    )


def replace(vertex: Vertex, old: Vertex, new: Vertex) -> Vertex:
    """Puts `new` for `old` along the edges from `vertex`, but not within its relative clauses."""
    if vertex == old:
        return new
    edges = {(label, replace(end, old, new)) for label, end in vertex.edges}
    return vertex._replace(edges=tuple(sorted(edges)))


def _layers(graph: SentenceGraph) -> tuple[dict[Node, int], dict[Node, list[Node]], list[Node]]:
    """Returns each node's depth in relative clauses, each node's clauses, and the other clauses.

    A node that no edge points at heads a clause. That is a relative clause on each shallower node
    that its edges lead to, or else a statement of its own.
    """
    depths = dict.fromkeys(_reach(graph.roots, {}), 0)
    pointed_at = {target for node in graph.nodes for target in node.targets()}
    waiting = [node for node in graph.nodes if node not in pointed_at and node not in depths]
    clauses: dict[Node, list[Node]] = {}
    statements = [node for node in graph.roots if not node.name]
    while waiting:
        reaches = {head: _reach([head], depths) for head in waiting}
        attached = [head for head in waiting if any(node in depths for node in reaches[head])]
        depth, shallower = max(depths.values(), default=0) + 1, set(depths)
        for head in attached or waiting[:1]:
            hosts = [node for node in reaches[head] if node in shallower and not node.name]
            for host in hosts:
                clauses.setdefault(host, []).append(head)
            statements += [] if hosts else [head]
            depths = dict.fromkeys(reaches[head], depth) | depths
        waiting = [head for head in waiting if head not in depths]
    return depths, clauses, statements


def _reach(starts: list[Node], ends: dict[Node, int]) -> list[Node]:
    """Returns the nodes that edges lead to from `starts`, going no further than any of `ends`."""
    reached = list(starts)
    for node in reached:
        if node not in ends:
            reached += [target for target in dict.fromkeys(node.targets()) if target not in reached]
    return reached
