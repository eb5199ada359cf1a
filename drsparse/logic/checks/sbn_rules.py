"""The official rules of SBN, beyond those without which a line cannot be read at all."""

import collections
import graphlib
import itertools
import re
from collections.abc import Iterator

from drsparse.logic.clausal.cache import ClauseCache
from drsparse.logic.clausal.clauses import (
    Clause,
    Clauses,
    Dialect,
    Fault,
    is_concept,
    is_constant,
    unquoted,
)
from drsparse.logic.clausal.signatures import COMPARISONS, SBN_SENSE, SIGNATURES, unknown_symbol
from drsparse.logic.sbn.sbn_graph import MEMBER, Edge, box_names, to_edge, to_edges, to_graph

_SIGNATURE = SIGNATURES[Dialect.SBN]
_PEELINGS = 8


def sbn_faults(meaning: Clauses) -> list[Fault]:
    """Returns the clauses that break SBN's rules, each with the reason.

    Clauses that do not have SBN's shape come first, then unknown symbols and comparisons with a
    box, and then a cycle. Only the first of these three kinds that occurs is reported.
    """
    # Only the readers of graphs list the boxes, and what they give has SBN's shape already.
    if not meaning.boxes and (faults := list(_shape_faults(meaning))):
        return faults
    edges = list(filter(None, EDGES_TO_CHECK.map(meaning.clauses)))
    boxes, faults, points_at_box = set(meaning.boxes or box_names(meaning)), [], False
    for edge in edges:
        if not _has_known_symbol(clause := edge.clause):
            faults.append((clause, unknown_symbol(edge.label, Dialect.SBN)))
        elif edge.target in boxes and len(clause.arguments) == 2:
            points_at_box = True
            if edge.label in COMPARISONS:
                reason = f"{edge.label} is an operator, and only a role can point at a box"
                faults.append((clause, reason))
    # `edges` has no memberships, but one can lie on a cycle only if a role leads back to a box.
    if not faults and (points_at_box or _without_leaves(edges)):
        return list(_cycle(meaning))
    return faults


def _shape_faults(meaning: Clauses) -> Iterator[Fault]:
    """Yields each clause that SBN has no way to write as it stands."""
    homes: dict[str, str] = {}
    boxes = {clause.box for clause in meaning.clauses}
    for clause in filter(is_concept, meaning.clauses):
        name = clause.arguments[-1]
        if len(clause.arguments) != 2 or is_constant(name) or name in boxes:
            yield clause, "a concept takes a sense and a referent"
        elif not re.fullmatch(SBN_SENSE, unquoted(clause.arguments[0])):
            yield clause, f"{clause.arguments[0]} names no part of speech that SBN has"
        elif name in homes:
            yield clause, f"{name} has two concepts"
        homes[name] = clause.box
    declared = {(c.arguments[0], c.box) for c in meaning.clauses if c.symbol == "REF"}
    nodes = homes.keys() | boxes
    for clause in meaning.clauses:
        box, symbol, arguments = clause
        if is_concept(clause):
            if (arguments[-1], box) not in declared:
                yield clause, f"{arguments[-1]} is not declared in {box}"
        elif symbol == "REF" or len(arguments) == 2:
            if homes.get(arguments[0]) != box:
                yield clause, f"{arguments[0]} has no concept in {box}"
            elif arguments[-1][0] not in '"b' and arguments[-1] not in nodes:
                yield clause, f"{arguments[-1]} has no concept"
        elif arguments[0] in homes:
            yield clause, f"{symbol} takes a box"


def _edge_to_check(clause: Clause) -> Edge | None:
    """Returns the edge of a clause, unless it is a concept or gives a known symbol a constant."""
    edge = to_edge(clause)
    if not edge or (edge.label == MEMBER and is_constant(clause.arguments[0])):
        return None
    return None if is_constant(edge.target) and _has_known_symbol(clause) else edge


EDGES_TO_CHECK = ClauseCache(_edge_to_check)


def _has_known_symbol(clause: Clause) -> bool:
    return len(_SIGNATURE.get(clause.symbol, "")) == len(clause.arguments)


def _cycle(meaning: Clauses) -> Iterator[Fault]:
    """Yields a fault that spells out one cycle of the graph, if it has any."""
    targets: dict[str, dict[str, Edge]] = collections.defaultdict(dict)
    for edge in _without_leaves(to_edges(meaning)):
        targets[edge.source][edge.target] = edge
    try:
        graphlib.TopologicalSorter(targets).prepare()
        return
    except graphlib.CycleError as error:
        cycle = [targets[one][other] for one, other in itertools.pairwise(error.args[1][::-1])]
    labels = to_graph(meaning).labels
    steps = " → ".join(f"{labels[edge.source]} {edge.label}" for edge in cycle[:8])
    yield cycle[-1].clause, f"the graph has a cycle: {steps} → {'…' if cycle[8:] else 'back'}"


def _without_leaves(edges: list[Edge]) -> list[Edge]:
    """Removes the edges into leaves, a few times over, since those lie on no cycle.

    That leaves nothing of most sentences, and is quicker than a search for cycles.
    """
    for _ in range(_PEELINGS):
        sources = {edge.source for edge in edges}
        if not (edges := [edge for edge in edges if edge.target in sources]):
            break
    return edges
