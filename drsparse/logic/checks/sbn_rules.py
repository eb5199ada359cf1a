"""The official rules of SBN, beyond those without which a line cannot be read at all."""

import collections
import graphlib
import itertools
import re
from collections.abc import Iterator

from drsparse.logic.clausal.clauses import (
    Clauses,
    Dialect,
    Fault,
    is_concept,
    is_constant,
    unquoted,
)
from drsparse.logic.clausal.signatures import COMPARISONS, SBN_SENSE, SIGNATURES, unknown_symbol
from drsparse.logic.sbn.sbn_graph import MEMBER, Edge, box_names, to_edges, to_graph

_SIGNATURE = SIGNATURES[Dialect.SBN]
_PEELINGS = 8


def sbn_faults(meaning: Clauses) -> list[Fault]:
    """Returns each unknown symbol and misplaced box or, if there are none, a cycle."""
    # Only the readers of graphs list the boxes, and what they give has the shape already.
    if not meaning.boxes and (faults := list(_shape_faults(meaning))):
        return faults
    edges = to_edges(meaning)
    return list(_symbol_faults(meaning, edges)) or list(_cycle(meaning, edges))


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


def _symbol_faults(meaning: Clauses, edges: list[Edge]) -> Iterator[Fault]:
    boxes = set(box_names(meaning, edges))
    for _, label, target, clause in edges:
        if label == MEMBER and is_constant(clause.arguments[0]):
            continue
        kinds = _SIGNATURE.get(label, "")
        if len(kinds) != len(clause.arguments):
            yield clause, unknown_symbol(label, Dialect.SBN)
        elif label in COMPARISONS and target in boxes:
            yield clause, f"{label} is an operator, and only a role can point at a box"


def _cycle(meaning: Clauses, edges: list[Edge]) -> Iterator[Fault]:
    # An edge to a leaf lies on no cycle. Peeling those off leaves nothing of most sentences.
    for _ in range(_PEELINGS):
        sources = {edge.source for edge in edges}
        if not (edges := [edge for edge in edges if edge.target in sources]):
            return
    targets: dict[str, dict[str, Edge]] = collections.defaultdict(dict)
    for edge in edges:
        targets[edge.source][edge.target] = edge
    try:
        graphlib.TopologicalSorter(targets).prepare()
        return
    except graphlib.CycleError as error:
        cycle = [targets[one][other] for one, other in itertools.pairwise(error.args[1][::-1])]
    labels = to_graph(meaning).labels
    steps = " → ".join(f"{labels[edge.source]} {edge.label}" for edge in cycle[:8])
    yield cycle[-1].clause, f"the graph has a cycle: {steps} → {'…' if cycle[8:] else 'back'}"
