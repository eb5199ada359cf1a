"""The clauses of SBN seen as a graph: boxes and concepts are nodes, and all else is edges."""

import functools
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


@functools.lru_cache(maxsize=1 << 14)  # SBN numbers its nodes in order, so most clauses recur.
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


def box_names(meaning: Clauses, edges: list[Edge]) -> list[str]:
    """Returns the boxes of `to_graph(meaning)`, given its edges, without labelling the rest."""
    concepts = {edge.target for edge in edges if edge.label == MEMBER}
    names = dict.fromkeys([clause.box for clause in meaning.clauses] + [e.target for e in edges])
    return [name for name in names if name not in concepts and name[:1] != '"']
