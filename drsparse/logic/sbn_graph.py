"""The clauses of SBN seen as a graph: boxes and concepts are nodes, and all else is edges."""

from typing import NamedTuple

from drsparse.logic.clauses import Clause, Clauses, concept_name, is_constant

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


def to_graph(meaning: Clauses) -> Graph:
    """Returns the graph of clauses that have SBN's shape: one concept for each referent."""
    labels: dict[str, str] = {}
    edges = []
    for clause in meaning.clauses:
        box, symbol, arguments = clause
        labels[box] = BOX
        if len(arguments) == 2:
            first, target = arguments
            if is_constant(first):
                labels[target] = concept_name(symbol, first)
                edges.append(Edge(box, MEMBER, target, clause))
            else:
                edges.append(Edge(first, symbol, target, clause))
        elif symbol != "REF":
            edges.append(Edge(box, symbol, arguments[0], clause))
    for _, _, target, _ in edges:
        if target not in labels and not is_constant(target):
            labels[target] = BOX  # An empty one.
    return Graph(labels, edges)
