"""The facts that Smatch counts: one for each node and each edge of the graph."""

import collections

from drsparse.logic.clauses import Clauses, is_constant, spaced
from drsparse.logic.sbn_graph import BOX, MEMBER, Edge, to_graph
from drsparse.logic.signatures import SBN_INVERSE_ROLES
from drsparse.scoring.matching import Fact


def graph_facts(meaning: Clauses) -> list[Fact]:
    """Returns the triples of a graph. Case does not count, and `~` is a space.

    The copies of a repeated triple are numbered, so that each matches at most one.
    """
    labels, edges = to_graph(meaning)
    facts: list[Fact] = [((None, BOX), (node,)) for node, label in labels.items() if label == BOX]
    for edge in edges:
        source, label, target, (_, symbol, arguments) = edge
        if is_constant(target):
            facts.append(((None, label, spaced(target.lower())), (source,)))
            continue
        if label == MEMBER:
            facts.append(((None, symbol.lower(), arguments[0]), (target,)))
        facts.append(relation_fact(edge))
    if len(set(facts)) == len(facts):
        return facts
    return [
        ((*label, copy) if copy else label, variables)
        for (label, variables), copies in collections.Counter(facts).items()
        for copy in range(copies)
    ]


def relation_fact(edge: Edge) -> Fact:
    """Returns the triple of an edge between two nodes. `PartOf` is `Part` turned round."""
    source, label, target, _ = edge
    if label in SBN_INVERSE_ROLES:
        return (None, label[:-2], None), (target, source)
    return (None, label, None), (source, target)
