"""The lexical parser's view of a meaning: a graph whose nodes each belong to a word.

Boxes are nodes too, and every node has a parent, so the one type serves SBN and clauses. Nodes are
referred to by their places in a list, as the network's arrays refer to them.
"""

import enum
from typing import NamedTuple

from drsparse.formats import Note
from drsparse.logic.sbn.anchors import DISCOURSE
from drsparse.text.words import Word

SAME = "="  # The label of an edge from a mention of a referent to an earlier one.
ANA = "ANA"  # In SBN, the label of an edge from an anaphor to its antecedent.
CONTINUATION = "CONTINUATION"


class Kind(enum.IntEnum):
    """What a node is. Its number is part of a model's format."""

    REFERENT = 1  # Its head is a concept, and its parent is its box.
    CONSTANT = 2  # Likewise, for a constant that has a word of its own.
    BOX = 3  # Its head is the relation that its parent, a box, has to it.
    HELD = 4  # A box whose head is the role that its parent, a referent, has to it.
    SECOND = 5  # The second box of an operator that takes two. Its parent is the first.
    PRESUPPOSED = 6  # A box that stands outside the others.
    ROOT = 7
    DEICTIC = 8  # The speaker or the hearer, who in clauses are constants without a word.


BOXES = frozenset({Kind.BOX, Kind.HELD, Kind.SECOND, Kind.PRESUPPOSED, Kind.ROOT})
ARGUMENTS = frozenset(Kind) - BOXES


class Item(NamedTuple):
    """A node without its links: a kind, a head such as a concept, and attributes.

    Each attribute is a role or operator with a constant, such as `("Name", "Tom")`.
    """

    kind: Kind
    head: str = ""
    attributes: tuple[tuple[str, str], ...] = ()

    @property
    def is_embedded_box(self) -> bool:
        """Whether it is a box that an operator such as negation opens, not a discourse relation."""
        return self.kind is Kind.BOX and self.head not in DISCOURSE


class Node(NamedTuple):
    """An item, the index of its parent, and that of its word. The root has neither."""

    item: Item
    parent: int = 0
    word: int = -1
    confidence: float = 1.0


class Edge(NamedTuple):
    """A role or operator from one node to another, each given by its index."""

    source: int
    label: str
    target: int
    confidence: float = 1.0


class Graph(NamedTuple):
    """The words of a text, its nodes in the order of their words, and the edges between them.

    The root is the first node.

    Attributes:
        joined: The words that carry on the name, number or concept of the word before them.
    """

    words: list[Word]
    nodes: list[Node]
    edges: list[Edge]
    joined: frozenset[int] = frozenset()

    def phrase_end(self, word: int) -> int:
        """Returns the index after the last word that is joined to `word`."""
        while (word := word + 1) in self.joined:
            pass
        return word

    def note(self, node: int, confidence: float | None = None) -> Note:
        """Returns a node's span in the text, with the given confidence or else the node's own."""
        _, _, word, own = self.nodes[node]
        sure = round(own if confidence is None else confidence, 4)
        if word < 0:
            return Note((), sure)
        return Note(((self.words[word].start, self.words[self.phrase_end(word) - 1].end),), sure)

    def keeping(self, order: list[int]) -> "Graph":
        """Returns the graph of only the nodes in `order`, in that order.

        A node whose parent is left out goes to the root.
        """
        places = {old: new for new, old in enumerate(order)}
        nodes = [self.nodes[old] for old in order]
        return self._replace(
            nodes=[node._replace(parent=places.get(node.parent, 0)) for node in nodes],
            edges=[
                Edge(places[source], label, places[target], confidence)
                for source, label, target, confidence in self.edges
                if source in places and target in places
            ],
        )

    def narrowed(self, run: range) -> "Graph":
        """Returns the graph with only a run of its words, which all its nodes must lie on."""
        return Graph(
            self.words[run.start : run.stop],
            [node._replace(word=max(node.word - run.start, -1)) for node in self.nodes],
            self.edges,
            frozenset(word - run.start for word in self.joined if word in run[1:]),
        )


ROOT = Node(Item(Kind.ROOT))
NEGATION = Item(Kind.BOX, "NEGATION")
