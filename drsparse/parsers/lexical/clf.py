"""Writes a graph as the PMB's clauses."""

import collections

from drsparse.formats import Note
from drsparse.formats.pmb.sbn_syntax import split_concept
from drsparse.logic.clausal.clauses import Clause, Clauses, Dialect, one_token, quoted
from drsparse.logic.clausal.signatures import SIGNATURES
from drsparse.parsers.lexical.graph import BOXES, SAME, Edge, Graph, Item, Kind, Node

DEICTICS = [Node(Item(Kind.DEICTIC, name)) for name in ("speaker", "hearer")]
BINARY = ("IMP", "DIS", "DUP")
PRESUPPOSITION = "PRESUPPOSITION"
IN_TARGET = "@"  # Ends the label of a role that stands in its second argument's box.


def write(graph: Graph, dialect: Dialect) -> tuple[Clauses, tuple[Note, ...]]:
    """Returns a graph as clauses of `dialect`, with a note of each one's span and confidence."""
    written = _Writer(graph, dialect).written
    return Clauses(tuple(written), dialect), tuple(written.values())


def first_mentions(graph: Graph) -> list[int]:
    """Returns, for each node, the first one that stands for the same referent."""
    firsts = list(range(len(graph.nodes)))
    for source, label, target, _ in sorted(graph.edges):
        if label == SAME:
            firsts[source] = firsts[target]
    return firsts


def dependencies(graph: Graph) -> dict[int, set[int]]:
    """Returns the presupposed boxes whose referents each top-level box uses.

    The keys are the root, and the presupposed boxes that it depends on, directly or not.
    """
    firsts, presupposed = first_mentions(graph), _presupposed(graph)

    def top(node: int) -> int:
        while node and node not in presupposed:
            node = graph.nodes[firsts[node]].parent
        return node

    uses = collections.defaultdict(set)
    for user, used in (_ends(graph, edge) for edge in graph.edges):
        if graph.nodes[used].item.kind is Kind.REFERENT:
            uses[top(user)].add(top(used))
    reached, pending = {}, [0]
    while pending:
        if (box := pending.pop()) not in reached:
            reached[box] = uses[box] - {box}
            pending += reached[box]
    return reached


def _presupposed(graph: Graph) -> set[int]:
    """Returns the boxes that no clause ties to another, as release 2.2.0 has them."""
    return {index for index, node in enumerate(graph.nodes) if node.item == Item(Kind.PRESUPPOSED)}


def _ends(graph: Graph, edge: Edge) -> tuple[int, int]:
    """Returns an edge's two nodes, first the one in whose box its role is written.

    That is never the speaker or the hearer, who have no box.
    """
    source, label, target, _ = edge
    first, second = (target, source) if label.endswith(IN_TARGET) else (source, target)
    return (second, first) if graph.nodes[first].item.kind is Kind.DEICTIC else (first, second)


def _constant(text: str) -> str:
    is_decade = text[0].isdigit() and text.endswith("X")
    return quoted(one_token(text if is_decade else text.lower()))


class _Writer:
    """Turns a graph into clauses, which it keeps in `written` with their notes.

    A box that would be ill-formed, such as half of an implication, is dissolved: its content goes
    to its parent.
    """

    def __init__(self, graph: Graph, dialect: Dialect) -> None:
        self.written: dict[Clause, Note] = {}
        self._graph, self._nodes, self._signature = graph, graph.nodes, SIGNATURES[dialect]
        self._first = first_mentions(graph)
        self._seconds = {
            n.parent: i for i, n in enumerate(self._nodes) if n.item.kind is Kind.SECOND
        }
        self._dissolved = {
            index
            for index, (item, parent, *_) in enumerate(self._nodes)
            if (item.head in BINARY and item.kind is Kind.BOX and self._pair(index) is None)
            or (item.kind is Kind.SECOND and self._pair(parent) != index)
        }
        self._dissolved |= _presupposed(graph) - dependencies(graph).keys()
        self._name_nodes()
        roles = collections.defaultdict(list)
        for edge in graph.edges:
            if edge.label != SAME:
                roles[_ends(graph, edge)[0]].append(edge)
        for index, node in enumerate(self._nodes):
            if node.item.kind not in BOXES:
                self._write_argument(index)
            elif index and index not in self._dissolved:
                self._write_box(index)
            for source, label, target, confidence in roles[index]:
                role, note = label.removesuffix(IN_TARGET), graph.note(index, confidence)
                self._add(
                    self._home(index), role, self._names[source], self._names[target], note=note
                )

    def _pair(self, first: int) -> int | None:
        """Returns the second box of the operator that `first` opens, if it has one."""
        kind, head, _ = self._nodes[first].item
        second = self._seconds.get(first, 0)
        return second if kind is Kind.BOX and self._nodes[second].item.head == head else None

    def _box(self, node: int) -> int:
        """Returns the box that a node is, or else the one that it lies in."""
        while node in self._dissolved or self._nodes[node].item.kind not in BOXES:
            node = self._nodes[self._first[node]].parent
        return node

    def _home(self, node: int) -> str:
        """Returns the name of the box in which a node's clauses are written."""
        return self._names[self._box(node)]

    def _is_segment(self, node: int) -> bool:
        """Tells whether a node is a box that a discourse relation of release 2.2.0 opens."""
        kind, head, _ = self._nodes[node].item
        return kind is Kind.BOX and self._signature.get(head) == "rr"

    def _name_nodes(self) -> None:
        """Gives each node its variable or constant.

        In release 2.2.0 a box that starts a discourse gets a second name, for the box around all
        the segments. `_outer` holds the name by which clauses outside refer to each box.
        """
        counts = dict.fromkeys("bxetsp", 0)

        def fresh(sort: str) -> str:
            counts[sort] += 1
            return f"{sort}{counts[sort]}"

        segments = filter(self._is_segment, range(len(self._nodes)))
        discourses = {self._box(self._nodes[segment].parent) for segment in segments}
        self._names: list[str] = []
        self._outer: dict[int, str] = {}
        for index, ((kind, head, _), *_) in enumerate(self._nodes):
            if kind in BOXES and index not in self._dissolved:
                wrapped = index in discourses and not self._is_segment(index)
                self._outer[index] = fresh("b")
                self._names.append(fresh("b") if wrapped else self._outer[index])
            elif self._first[index] != index:
                self._names.append(self._names[self._first[index]])
            elif kind is Kind.REFERENT:
                self._names.append(fresh((split_concept(head) or "p")[-1]))
            else:
                self._names.append("" if kind in BOXES else _constant(head))
        self._containers: dict[int, str] = {}

    def _container(self, segment: int) -> str:
        """Returns the name of the box around the discourse that a segment belongs to."""
        chain = []
        while segment not in self._containers and self._is_segment(segment):
            chain.append(segment)
            segment = self._box(self._nodes[segment].parent)
        container = self._containers.get(segment, self._outer[segment])
        self._containers.update(dict.fromkeys(chain, container))
        return container

    def _add(self, box: str, symbol: str, *arguments: str, note: Note) -> None:
        self.written.setdefault(Clause(box, symbol, arguments), note)

    def _write_box(self, index: int) -> None:
        (kind, head, _), parent, _, _ = self._nodes[index]
        name, around, note = self._outer[index], self._home(parent), self._graph.note(index)
        if self._is_segment(index):
            container = self._container(index)
            self._add(container, "DRS", around, note=note)
            self._add(container, "DRS", name, note=note)
            self._add(container, head, around, name, note=note)
        elif kind is Kind.HELD:
            self._add(around, head, self._names[parent], name, note=note)
        elif kind is Kind.BOX:
            second = [self._outer[self._seconds[index]]] if head in BINARY else []
            self._add(around, head, name, *second, note=note)
        elif head == PRESUPPOSITION:
            self._add(name, head, around, note=note)

    def _write_argument(self, index: int) -> None:
        kind, head, attributes = self._nodes[index].item
        name, box, note = self._names[index], self._home(index), self._graph.note(index)
        if kind is Kind.REFERENT:
            self._add(box, "REF", name, note=note)
            if concept := split_concept(head):
                self._add(box, concept[0], concept[1], name, note=note)
        for role, constant in attributes:
            self._add(box, role, name, _constant(constant), note=note)
