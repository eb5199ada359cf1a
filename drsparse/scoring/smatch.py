"""The facts that Smatch counts: one for each node and each edge of the graph."""

import collections
import functools

from drsparse.logic.clausal.clauses import Clauses, is_constant, spaced
from drsparse.logic.clausal.signatures import SBN_INVERSE_ROLES
from drsparse.logic.sbn.sbn_graph import BOX, MEMBER, Edge, box_names, to_edges
from drsparse.scoring.matching import Fact


def graph_facts(meaning: Clauses) -> list[Fact]:
    """Returns the triples of a graph. Case does not count, and `~` is a space.

    The copies of a repeated triple are numbered, so that each matches at most one.
    """
    edges = to_edges(meaning)
    facts: list[Fact] = [((None, BOX), (box,)) for box in box_names(meaning, edges)]
    for own in map(_edge_facts, edges):
        facts += own
    if len(set(facts)) == len(facts):
        return facts
    return [
        ((*label, copy) if copy else label, variables)
        for (label, variables), copies in collections.Counter(facts).items()
        for copy in range(copies)
    ]


@functools.lru_cache(maxsize=1 << 14)
def _edge_facts(edge: Edge) -> tuple[Fact, ...]:
    """Returns the triple of an edge, after that of the concept if it is a membership."""
    source, label, target, (_, symbol, arguments) = edge
    if is_constant(target):
        return (((None, label, spaced(target.lower())), (source,)),)
    if label == MEMBER:
        return ((None, symbol.lower(), arguments[0]), (target,)), relation_fact(edge)
    return (relation_fact(edge),)


def relation_fact(edge: Edge) -> Fact:
    """Returns the triple of an edge between two nodes. `PartOf` is `Part` turned round."""
    source, label, target, _ = edge
    if label in SBN_INVERSE_ROLES:
        return (None, label[:-2], None), (target, source)
    return (None, label, None), (source, target)
