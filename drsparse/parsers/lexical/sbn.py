"""Reads SBN into a graph, and writes a graph as SBN."""

import collections
import typing

from drsparse.formats import Note
from drsparse.formats.pmb.sbn_syntax import format_concept, split_concept
from drsparse.logic.clausal.clauses import (
    Clause,
    Clauses,
    Dialect,
    Meaning,
    is_concept,
    is_constant,
    quoted,
    unquoted,
)
from drsparse.logic.sbn.sbn_shaping import to_sbn
from drsparse.parsers.lexical.graph import BOXES, CONTINUATION, ROOT, Edge, Graph, Item, Kind, Node


def read(meaning: Meaning) -> Graph:
    """Returns the graph of a meaning, with its nodes in SBN's order and no words yet."""
    return read_named(to_sbn(meaning).meaning)[0]


def read_named(meaning: Clauses) -> tuple[Graph, dict[str, int]]:
    """Returns the graph of clauses that have SBN's shape, and the node of each of their names."""
    concepts, attributes = collections.defaultdict(list), collections.defaultdict(list)
    openers: dict[str, tuple[Item, str]] = {}
    roles = []
    for clause in meaning.clauses:
        box, symbol, arguments = clause
        if is_concept(clause):
            concepts[box].append(clause)
        elif len(arguments) == 1:
            openers[arguments[0]] = Item(Kind.BOX, symbol), box
        elif is_constant(arguments[1]):
            attributes[arguments[0]].append((symbol, unquoted(arguments[1])))
        elif arguments[1] in meaning.boxes:
            openers.setdefault(arguments[1], (Item(Kind.HELD, symbol), arguments[0]))
        else:
            roles.append(clause)
    root = next((box for box in meaning.boxes if box not in openers), meaning.boxes[0])
    named = {root: (ROOT.item, root)}
    for box in meaning.boxes:
        named.setdefault(box, openers.get(box, (Item(Kind.BOX, CONTINUATION), root)))
        for clause in concepts[box]:
            name = clause.arguments[1]
            named[name] = Item(Kind.REFERENT, format_concept(clause), tuple(attributes[name])), box
    places = {name: place for place, name in enumerate(named)}
    return Graph(
        [],
        [Node(item, places[parent]) for item, parent in named.values()],
        [Edge(places[source], role, places[target]) for _, role, (source, target) in roles],
    ), places


def write(graph: Graph) -> tuple[Clauses, tuple[Note, ...]]:
    """Returns the clauses that reading the graph's SBN would give, and a note for each."""
    members: dict[int, list[int]] = {box: [] for box in _boxes(graph)}
    names = {box: f"b{number}" for number, box in enumerate(members, 1)}
    roles = collections.defaultdict(list)
    for index, (item, parent, _, confidence) in enumerate(graph.nodes):
        if item.kind is Kind.REFERENT:
            members[parent].append(index)
        elif item.kind is Kind.HELD:
            roles[parent].append(Edge(parent, item.head, index, confidence))
    for edge in sorted(graph.edges, key=lambda edge: edge.target):
        roles[edge.source].append(edge)
    counts, concepts = dict.fromkeys("xets", 0), {}
    for referent in (referent for referents in members.values() for referent in referents):
        lemma, sense, sort = typing.cast(tuple, split_concept(graph.nodes[referent].item.head))
        counts[sort] += 1
        names[referent], concepts[referent] = f"{sort}{counts[sort]}", (lemma, sense)
    written: list[tuple[Clause, Note]] = []
    for index, referents in members.items():
        box, (item, parent, _, _) = names[index], graph.nodes[index]
        if item.kind is Kind.BOX:
            written.append((Clause(names[parent], item.head, (box,)), graph.note(index)))
        for referent in referents:
            name, note, (lemma, sense) = names[referent], graph.note(referent), concepts[referent]
            written.append((Clause(box, "REF", (name,)), note))
            written.append((Clause(box, lemma, (sense, name)), note))
            for role, constant in graph.nodes[referent].item.attributes:
                written.append((Clause(box, role, (name, quoted(constant))), note))
            for _, role, target, confidence in roles[referent]:
                if (other := graph.nodes[target]).item.kind is Kind.CONSTANT:
                    value, note = (
                        quoted(other.item.head),
                        graph.note(target, confidence * other.confidence),
                    )
                else:
                    value, note = names[target], graph.note(referent, confidence)
                written.append((Clause(box, role, (name, value)), note))
    clauses, notes = zip(*written, strict=True)
    return Clauses(clauses, Dialect.SBN, boxes=tuple(map(names.__getitem__, members))), notes


def _boxes(graph: Graph) -> dict[int, None]:
    """Returns the boxes in the order of their words, but each after the one that opens it."""
    order: dict[int, None] = {}
    for box in (index for index, node in enumerate(graph.nodes) if node.item.kind in BOXES):
        chain = [box]
        while graph.nodes[chain[-1]].item.kind is Kind.BOX and chain[-1] not in order:
            chain.append(graph.nodes[chain[-1]].parent)
        order.update(dict.fromkeys(reversed(chain)))
    return order
