"""The clauses of SBN seen as a graph: boxes and concepts are nodes, and all else is edges.

This is a read-only view, made on demand. Smatch, the check for cycles, Penman notation and the
pictures of graphs all read it, so they agree on what the nodes and edges are.
"""

from collections.abc import Sequence
from typing import NamedTuple

from drsparse.logic.clausal.clauses import Clause, Clauses, concept_name, is_constant

BOX, MEMBER = "box", "member"


class Edge(NamedTuple):
    """A membership, role, operator or box relation. Its target may be a constant."""

    source: str
    label: str
    target: str
    clause: Clause


class Graph(NamedTuple):
    """The label of each node, `box` or `lemma.p.NN`, and the edges in the order of writing."""

    labels: dict[str, str]
    edges: list[Edge]


def to_edge(clause: Clause) -> Edge | None:
    """Returns the edge that a clause of SBN's shape stands for. A `REF` clause has none."""
    box, symbol, arguments = clause
    if len(arguments) != 2:
        return None if symbol == "REF" else Edge(box, symbol, arguments[0], clause)
    first, target = arguments
    if is_constant(first):
        return Edge(box, MEMBER, target, clause)
    return Edge(first, symbol, target, clause)


def to_edges(meaning: Clauses) -> list[Edge]:
    """Returns the edges of clauses that have SBN's shape, in the order of the clauses."""
    return list(filter(None, map(to_edge, meaning.clauses)))


def to_graph(meaning: Clauses) -> Graph:
    """Returns the graph of clauses that have SBN's shape: one concept for each referent."""
    labels: dict[str, str] = {}
    for box, symbol, arguments in meaning.clauses:
        labels[box] = BOX
        if len(arguments) == 2 and is_constant(arguments[0]):
            labels[arguments[1]] = concept_name(symbol, arguments[0])
    edges = to_edges(meaning)
    for edge in edges:
        if not is_constant(edge.target):
            labels.setdefault(edge.target, BOX)  # An empty one.
    return Graph(labels, edges)


def box_names(meaning: Clauses) -> Sequence[str]:
    """Returns the nodes of `to_graph(meaning)` that are boxes, in the same order.

    The readers of SBN list the boxes, which spares building the graph. A listed box that no clause
    mentions is not a node.
    """
    listed, clauses = meaning.boxes, meaning.clauses
    if not (listed and clauses):
        return [node for node, label in to_graph(meaning).labels.items() if label == BOX]
    if len(listed) == 1:
        return listed
    mentioned = [clause.box for clause in clauses] + [clause.arguments[-1] for clause in clauses]
    return list(dict.fromkeys(filter(set(listed).__contains__, mentioned)))
