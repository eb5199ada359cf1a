"""The facts that Smatch counts: one for each node and each edge of the graph."""

import collections
import itertools

from drsparse.logic.clausal.cache import ClauseCache
from drsparse.logic.clausal.clauses import Clause, Clauses, is_constant, spaced
from drsparse.logic.clausal.signatures import SBN_INVERSE_ROLES
from drsparse.logic.sbn.sbn_graph import BOX, MEMBER, Edge, box_names, to_edge
from drsparse.scoring.matching import Fact


def graph_facts(meaning: Clauses) -> list[Fact]:
    """Returns the triples of a graph. Case does not count, and `~` is a space.

    The copies of a repeated triple are numbered, so that each matches at most one.
    """
    facts: list[Fact] = [((None, BOX), (box,)) for box in box_names(meaning)]
    facts += itertools.chain.from_iterable(_TRIPLES.map(meaning.clauses))
    if len(set(facts)) == len(facts):
        return facts
    return [
        ((*label, copy) if copy else label, variables)
        for (label, variables), copies in collections.Counter(facts).items()
        for copy in range(copies)
    ]


def clause_triples(clause: Clause) -> tuple[Fact, ...]:
    """Returns the triples that one clause stands for.

    A `REF` has none. A concept has two: its label, and then its membership of its box.
    """
    if not (edge := to_edge(clause)):
        return ()
    source, label, target, (_, symbol, arguments) = edge
    if is_constant(target):
        return (((None, label, spaced(target.lower())), (source,)),)
    if label == MEMBER:
        return ((None, symbol.lower(), arguments[0]), (target,)), relation_fact(edge)
    return (relation_fact(edge),)


_TRIPLES = ClauseCache(clause_triples)


def relation_fact(edge: Edge) -> Fact:
    """Returns the triple of an edge between two nodes. `PartOf` is `Part` turned round."""
    source, label, target, _ = edge
    if label in SBN_INVERSE_ROLES:
        return (None, label[:-2], None), (target, source)
    return (None, label, None), (source, target)
