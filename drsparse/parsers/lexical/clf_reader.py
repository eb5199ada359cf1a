"""Reads the PMB's clauses, with their alignments, into a graph."""

import collections
import re
from collections.abc import Sequence

from drsparse.formats import Note
from drsparse.logic.clausal.clauses import Clauses, concept_name, is_concept, is_constant, unquoted
from drsparse.parsers.lexical.clf import BINARY, DEICTICS, IN_TARGET, PRESUPPOSITION
from drsparse.parsers.lexical.graph import ROOT, SAME, Edge, Graph, Item, Kind, Node

Span = tuple[int, int]
_NOWHERE = ((-1, -1),)


def read(meaning: Clauses, notes: Sequence[Note]) -> tuple[Graph, list[Span]]:
    """Returns a graph with no words yet, and the characters that each node comes from.

    Each mention of a referent is a node. The box around a discourse is one with its first segment.
    """
    reader = _Reader(meaning, [note.spans for note in notes] or [()] * len(meaning.clauses))
    spans = reader.spans
    order = sorted(range(len(spans)), key=lambda index: (spans[index][0], reader.ranks[index]))
    return Graph([], reader.nodes, reader.edges).keeping(order), [spans[index] for index in order]


class _Reader:
    """Builds the nodes and edges of a meaning, with the span of each node, in no set order."""

    def __init__(self, meaning: Clauses, spans: Sequence[Sequence[Span]]) -> None:
        self.nodes = [ROOT, *DEICTICS]
        self.spans: list[Span] = [(-2, -2)] * len(self.nodes)
        self.ranks: list[tuple] = [()] * len(self.nodes)  # The order of the nodes of one word.
        self.edges: list[Edge] = []
        self._clauses = [
            (c, own or _NOWHERE) for c, own in zip(meaning.clauses, spans, strict=True)
        ]
        self._homes = {c.arguments[0]: c.box for c in meaning.clauses if c.symbol == "REF"}
        self._openers: dict[str, tuple[Item, str, Span]] = {}
        self._aliases: dict[str, str] = {}
        self._boxes: dict[str, int] = {}
        self._mentions = {f'"{n.item.head}"': [i] for i, n in enumerate(DEICTICS, 1)}
        conditions = self._read_structure()
        self._add_boxes()
        self._add_referents()
        for box, (item, parent, _) in self._openers.items():
            index = self._boxes[box]
            place = self._mentions[parent][0] if item.kind is Kind.HELD else self._box(parent)
            self.nodes[index] = self.nodes[index]._replace(parent=place)
        for clause, own in conditions:
            self._add_condition(self._box(clause.box), clause.symbol, clause.arguments, own[0])

    def _add(self, item: Item, parent: int, span: Span, *rank: object) -> int:
        self.nodes.append(Node(item, parent))
        self.spans.append(span)
        self.ranks.append(rank)
        return len(self.nodes) - 1

    def _outer(self, box: str) -> str:
        """Returns the box around the discourse that `box` starts, or else `box` itself."""
        while box in self._aliases:
            box = self._aliases[box]
        return box

    def _box(self, box: str) -> int:
        return self._boxes[self._outer(box)]

    def _read_structure(self) -> list:
        """Notes what opens each box, and returns the roles and comparisons."""
        conditions, segments = [], {}
        for clause, own in self._clauses:
            box, symbol, arguments = clause
            first, last = arguments[0], arguments[-1]
            if symbol == "REF" or is_concept(clause):
                continue
            if is_constant(last) or last in self._homes:
                conditions.append((clause, own))
            elif symbol == "DRS":
                segments[first] = box
            elif symbol == PRESUPPOSITION:
                self._openers[box] = Item(Kind.PRESUPPOSED, symbol), first, own[0]
            elif symbol in BINARY:
                self._openers[first] = Item(Kind.BOX, symbol), box, own[0]
                self._openers[last] = Item(Kind.SECOND, symbol), first, own[0]
            else:
                kind = Kind.HELD if first in self._homes else Kind.BOX
                parent = box if len(arguments) == 1 else first
                self._openers[last] = Item(kind, symbol), parent, own[0]
        self._aliases = {
            inner: box for inner, box in segments.items() if inner not in self._openers
        }
        return conditions

    def _ancestors(self, box: str) -> list[str]:
        chain = [self._outer(box)]
        while chain[-1] in self._openers and len(chain) <= len(self._openers):
            parent = self._openers[chain[-1]][1]
            chain.append(self._outer(self._homes.get(parent, parent)))
        return chain

    def _add_boxes(self) -> None:
        """Adds a node for each box. The root is the top box whose referents no other uses."""
        starts: dict[str, list[Span]] = collections.defaultdict(list)
        used: set[str] = set()
        for (box, _, arguments), own in self._clauses:
            starts[self._outer(box)] += own
            homes = (
                self._ancestors(self._homes[name])[-1] for name in arguments if name in self._homes
            )
            used |= set(homes) - {self._ancestors(box)[-1]}
        tops = [box for box in starts if box not in self._openers]
        main = min(tops, key=lambda box: (box in used, -len(starts[box])))
        self._boxes[main] = 0
        for box in dict.fromkeys([*starts, *self._openers]):
            if box != main:
                item, _, span = self._openers.get(box, (Item(Kind.PRESUPPOSED), "", _NOWHERE[0]))
                if span in _NOWHERE:
                    span = min(set(starts[box]) - {span}, default=span)
                self._boxes[box] = self._add(item, 0, span, 0, len(self._ancestors(box)))

    def _add_referents(self) -> None:
        mentions: dict[str, dict[Span, tuple[str, str]]] = {name: {} for name in self._homes}
        for clause, own in self._clauses:
            if is_concept(clause) and (name := clause.arguments[1]) in mentions:
                concept = concept_name(clause.symbol, clause.arguments[0])
                for span in own:
                    mentions[name].setdefault(span, (concept, clause.box))
        for (box, symbol, (name, *_)), own in self._clauses:
            if symbol == "REF" and not mentions[name]:
                mentions[name][own[0]] = "", box
        for name, concepts in mentions.items():
            rank = 1, name.rstrip("0123456789"), int(re.sub(r"\D", "", name) or 0)
            self._mentions[name] = first, *later = [
                self._add(Item(Kind.REFERENT, concept), self._box(box), span, *rank)
                for span, (concept, box) in sorted(concepts.items())
            ]
            self.edges += [Edge(mention, SAME, first) for mention in later]

    def _add_condition(self, box: int, symbol: str, arguments: Sequence[str], span: Span) -> None:
        """Adds a role as an edge, or as an attribute if its constant is from the same word."""
        source, target = (self._nearest(name, span) for name in arguments)
        if source is None:
            source = self._add(Item(Kind.CONSTANT, unquoted(arguments[0])), box, span, 2)
        node = self.nodes[source]
        if target is None and (self.spans[source], node.parent) == (span, box):
            attributes = sorted({*node.item.attributes, (symbol, unquoted(arguments[1]))})
            item = node.item._replace(attributes=tuple(attributes))
            self.nodes[source] = node._replace(item=item)
            return
        if target is None:
            target = self._add(Item(Kind.CONSTANT, unquoted(arguments[1])), box, span, 2)
        in_target = (
            node.item.kind is Kind.DEICTIC or node.parent != box == self.nodes[target].parent
        )
        if source != target:
            self.edges.append(Edge(source, symbol + IN_TARGET * in_target, target))

    def _nearest(self, name: str, span: Span) -> int | None:
        """Returns the mention of a referent that is nearest to `span`, or `None` for a constant."""
        mentions = self._mentions.get(name, [])
        return min(mentions, key=lambda node: abs(self.spans[node][0] - span[0]), default=None)
