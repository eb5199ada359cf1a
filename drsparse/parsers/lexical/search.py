"""Picks each node's parent and edges greedily, among those that keep the meaning well-formed."""

import dataclasses
import graphlib
from collections.abc import Iterator, Sequence

from drsparse.logic.checks.referee import referee_faults
from drsparse.logic.clausal.clauses import Dialect
from drsparse.logic.clausal.signatures import with_known_roles
from drsparse.parsers.lexical import clf
from drsparse.parsers.lexical.graph import CONTINUATION, SAME, Edge, Graph, Item, Kind, Node
from drsparse.parsers.lexical.inventory import Inventory
from drsparse.parsers.lexical.model import Links
from drsparse.settings import Settings, Share

_REPEAT_SHARE = 0.01
_ENTITY = Item(Kind.REFERENT, "entity.n.01")
_FAINT = 0.001
_OTHER_BOUND = {"BOT": "TOP", "TOP": "BOT"}
_SHARED = 0.15  # The least probability of a label that shares an edge.


@dataclasses.dataclass(frozen=True)
class LinkConfig(Settings):
    """How likely an edge must be.

    Attributes:
        threshold: For any edge.
        joining_threshold: For one between parts of a window that nothing else links.
        anaphora_threshold: For one from a pronoun or a repeated noun to its antecedent.
    """

    threshold: Share = 0.7
    joining_threshold: Share = 0.2
    anaphora_threshold: Share = 0.3


def link(graph: Graph, links: Links, inventory: Inventory, config: LinkConfig) -> Graph:
    """Returns a well-formed graph of the nodes, given the model's choices for each as lists."""
    dialect = inventory.dialect
    graph = _with_parents(graph, links, dialect)
    edges = list(_wanted_edges(graph, links, inventory, config))
    if dialect is Dialect.SBN:
        return _acyclic(_with_expletives(graph, edges), edges)
    return _accessible(graph, edges, dialect)


def _with_expletives(graph: Graph, edges: Sequence[Edge]) -> Graph:
    """Puts the `there` or `it` that a verb equals in the verb's box.

    Outside its negation, it would make "there is no dog" true of any world.
    """
    nodes = list(graph.nodes)
    holders = {node.parent for node in nodes}
    for source, label, target, _ in edges:
        is_expletive = label == "EQU" and nodes[target].item == _ENTITY and target not in holders
        if is_expletive and ".v." in nodes[source].item.head:
            nodes[target] = nodes[target]._replace(parent=nodes[source].parent)
    return graph._replace(nodes=nodes)


def pruned(graph: Graph) -> Graph:
    """Removes each empty box, and each constant that no role points at.

    An empty negation would make the whole meaning false. Its word is later reported as dropped.
    """
    kept = {0} | {edge.target for edge in graph.edges}
    for index, node in enumerate(graph.nodes):
        if node.item.kind is Kind.REFERENT:
            kept.add(index)
            while node.parent not in kept or graph.nodes[node.parent].item.kind is Kind.REFERENT:
                kept.add(node.parent)
                node = graph.nodes[node.parent]
    return graph if len(kept) == len(graph.nodes) else graph.keeping(sorted(kept))


def _with_parents(graph: Graph, links: Links, dialect: Dialect) -> Graph:
    """Gives each node its likeliest parent that keeps the nodes a tree, the surest node first.

    In clauses, a box must also come after the box that opens it.
    """
    nodes, is_sbn = list(graph.nodes), dialect is Dialect.SBN
    order = sorted(range(1, len(nodes)), key=lambda node: -links.parent_confidences[node][0])
    for index in order:
        item = nodes[index].item
        for parent, probability in zip(
            links.parents[index], links.parent_confidences[index], strict=True
        ):
            is_in_order = is_sbn or parent < index or item.kind is not Kind.BOX
            ancestor = parent if probability >= 0 and is_in_order else index
            while ancestor not in (0, index):
                ancestor = nodes[ancestor].parent
            if ancestor == 0:
                nodes[index] = Node(
                    item, parent, nodes[index].word, nodes[index].confidence * probability
                )
                break
        else:
            if item.kind is Kind.HELD:
                nodes[index] = nodes[index]._replace(item=Item(Kind.BOX, CONTINUATION))
    return graph._replace(nodes=nodes)


def _wanted_edges(
    graph: Graph, links: Links, inventory: Inventory, config: LinkConfig
) -> Iterator[Edge]:
    """Yields the edges that pass the thresholds, the surest first.

    A node gets the same role twice only if that happened often enough in training.
    """
    # A constant says nothing without its role, so it takes even an unlikely one.
    is_constant = [node.item.kind is Kind.CONSTANT for node in graph.nodes]
    is_sbn = inventory.dialect is Dialect.SBN
    options = [
        (probability * label_probability, probability, source, links.targets[source][place], label)
        for source, probabilities in enumerate(links.edge_confidences)
        for place, probability in enumerate(probabilities)
        if probability > config.joining_threshold
        or (is_sbn and probability > _FAINT and is_constant[links.targets[source][place]])
        if inventory.labels and not (is_sbn and is_constant[source])
        for label, label_probability in zip(
            links.labels[source][place], links.label_confidences[source][place], strict=True
        )
    ]
    parts, taken = list(range(len(graph.nodes))), set[tuple[int, int | str]]()
    for confidence, probability, source, target, number in sorted(options, reverse=True):
        label, old, new = inventory.labels[number], parts[source], parts[target]
        firsts, repeats = inventory.label_counts[label]
        kinds = graph.nodes[source].item.kind, graph.nodes[target].item.kind
        if (
            (source, target) in taken
            or (old == new and probability <= config.threshold)
            or (probability <= config.joining_threshold and parts.count(new) > 1)
            or ((source, label) in taken and repeats < _REPEAT_SHARE * firsts)
            or (label == SAME and (target > source or kinds != (Kind.REFERENT,) * 2))
        ):
            continue
        taken |= {(source, target), (source, label)}
        parts = [new if part == old else part for part in parts]
        yield Edge(source, label, target, confidence)
        if label in _OTHER_BOUND:
            yield from _other_bound(source, label, target, links, inventory)


def _other_bound(
    source: int, label: str, target: int, links: Links, inventory: Inventory
) -> Iterator[Edge]:
    """Yields a `TOP` edge beside a `BOT` edge, or the reverse, if it is likely enough too.

    `Exactly six` has both bounds between the same two nodes, so the two labels share the
    probability of one edge.
    """
    place = list(links.targets[source]).index(target)
    labels, probabilities = links.labels[source][place], links.label_confidences[source][place]
    for number, probability in zip(labels, probabilities, strict=True):
        if inventory.labels[number] == _OTHER_BOUND[label] and probability > _SHARED:
            yield Edge(source, _OTHER_BOUND[label], target, probability)


def _acyclic(graph: Graph, edges: Sequence[Edge]) -> Graph:
    """Adds each edge in turn unless it closes a cycle, which is all that SBN forbids.

    The way from a box to its members counts as an edge too.
    """
    reaches = [1 << node for node in range(len(graph.nodes))]
    for node in range(1, len(reaches)):
        ancestor = node
        while ancestor:
            ancestor = graph.nodes[ancestor].parent
            reaches[ancestor] |= 1 << node
    kept = []
    for edge in edges:
        below = reaches[edge.target]
        if not below >> edge.source & 1:
            reaches = [own | below if own >> edge.source & 1 else own for own in reaches]
            kept.append(edge)
    return graph._replace(edges=kept)


def _accessible(graph: Graph, edges: list[Edge], dialect: Dialect) -> Graph:
    """Adds each edge in turn if the clauses stay well-formed, which they are with no edges.

    A role that is ill-formed in the box of one of its ends is tried in that of the other.
    """
    if _is_well_formed(whole := graph._replace(edges=edges), dialect):
        return whole
    for edge in edges:
        role = edge.label.removesuffix(clf.IN_TARGET)
        other = [] if role == SAME else [role if role != edge.label else role + clf.IN_TARGET]
        for label in (edge.label, *other):
            grown = graph._replace(edges=[*graph.edges, edge._replace(label=label)])
            if _is_well_formed(grown, dialect):
                graph = grown
                break
    return graph


def _is_well_formed(graph: Graph, dialect: Dialect) -> bool:
    """Tells whether a graph's clauses pass the PMB's checker, and its boxes form no cycle.

    A presupposition must not depend on a box that uses it, or windows could not be joined.
    """
    if _mention_holds_its_antecedent(graph):
        return False
    try:
        graphlib.TopologicalSorter(clf.dependencies(graph)).prepare()
    except graphlib.CycleError:
        return False
    return not referee_faults(with_known_roles(clf.write(graph, dialect)[0], dialect), dialect)


def _mention_holds_its_antecedent(graph: Graph) -> bool:
    """Tells whether some referent would be introduced inside a box that it holds itself.

    That happens when a later mention holds the box, and the first mention lies in it.
    """
    firsts = clf.first_mentions(graph)
    for start, node in enumerate(graph.nodes):
        if node.item.kind is Kind.HELD:
            ancestor = start
            for _ in graph.nodes:
                ancestor = graph.nodes[firsts[ancestor]].parent
            if ancestor:
                return True
    return False
