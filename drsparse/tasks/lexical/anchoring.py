"""Turns the meaning bank's labels, which name each node's word, into aligned graphs.

There a constant may be a node on a word of its own. Unaligned examples are made to agree.
"""

import bisect
import collections
from collections.abc import Iterable, Sequence

from drsparse.formats import Entry
from drsparse.logic.clausal.clauses import Clauses, is_concept, is_constant, unquoted
from drsparse.logic.sbn.anchors import CONJUNCTION
from drsparse.parsers.lexical import sbn, spelling
from drsparse.parsers.lexical.graph import CONTINUATION, Edge, Graph, Item, Kind, Node
from drsparse.text.words import Word, join_words

_DETACHABLE = ("Order", "Quantity", "Name", "Value")
_REACH = 4  # How many words before its noun a constant's word may stand.
_LONGEST_NAME = 24  # Words.


def read_anchored(entry: Entry, words: list[Word]) -> Graph:
    """Returns the graph of a meaning whose notes give each clause's word.

    A constant from another word than its concept's becomes a node on that word.
    """
    assert isinstance(entry.meaning, Clauses)
    graph, places = sbn.read_named(entry.meaning)
    ends = [word.end for word in words]
    phrases: dict[int, range] = {}
    constants = []
    for clause, note in zip(entry.meaning.clauses, entry.notes, strict=True):
        if not note.spans:
            continue
        first, last = (
            bisect.bisect_right(ends, at) for at in (note.spans[0][0], note.spans[0][1] - 1)
        )
        own, target = range(first, min(last + 1, len(words))), clause.arguments[-1]
        if is_concept(clause) or target in entry.meaning.boxes:
            phrases[places[target]] = own
        elif is_constant(target) and own.start != phrases[places[clause.arguments[0]]].start:
            constants.append((places[clause.arguments[0]], clause.symbol, unquoted(target), own))
    # The parser has one template for `and`, wherever it stands.
    joins = {Item(Kind.BOX, CONJUNCTION): Item(Kind.BOX, CONTINUATION)}
    nodes = [node._replace(item=joins.get(node.item, node.item)) for node in graph.nodes]
    edges = list(graph.edges)
    for holder, role, value, own in constants:
        item = nodes[holder].item
        rest = tuple(pair for pair in item.attributes if pair != (role, value))
        nodes[holder] = nodes[holder]._replace(item=item._replace(attributes=rest))
        phrases[len(nodes)] = own
        edges.append(Edge(holder, role, len(nodes)))
        nodes.append(Node(Item(Kind.CONSTANT, value), nodes[holder].parent))
    for at in reversed(range(1, len(nodes))):
        if at not in phrases:  # The box of a further sentence starts with its first node.
            inside = (
                phrases[i].start for i, n in enumerate(nodes) if n.parent == at and i in phrases
            )
            phrases[at] = range(start := min(inside, default=0), start + 1)
    return _joined(Graph(words, nodes, edges), phrases)


def _joined(graph: Graph, phrases: dict[int, range]) -> Graph:
    """Puts each node on the first word of its phrase, and marks the later words as joined.

    A phrase is extended over the rest of its name or compound, but not over another node's word.
    """
    starts, joined = {own.start for own in phrases.values()}, set[int]()
    nodes = list(graph.nodes)
    for at, own in phrases.items():
        nodes[at] = nodes[at]._replace(word=own.start)
        length = max(len(own), _spelt_length(nodes[at].item, graph.words[own.start :]))
        for word in range(own.start + 1, own.start + length):
            if word in starts:
                break
            joined.add(word)
    return in_word_order(graph._replace(nodes=nodes, joined=frozenset(joined)))


def _spelt_length(item: Item, words: Sequence[Word]) -> int:
    """Returns how many of the first words spell an item's name or concept."""
    if item.kind is not Kind.REFERENT:
        return 1
    if name := dict(item.attributes).get("Name"):
        for length in range(1, min(len(words), _LONGEST_NAME) + 1):
            phrase = join_words(words[:length])
            if spelling.comparable(name) in map(spelling.comparable, spelling.constants(phrase)):
                return length
        return 1
    lemma, pos, _ = item.head.rsplit(".", 2)
    return spelling.concept_length(words, pos, lemma)


def in_word_order(graph: Graph) -> Graph:
    """Sorts the nodes by their words, and those of one word as the PMB's gold has them."""

    def depth(at: int) -> int:
        return at and 1 + depth(graph.nodes[at].parent)

    def key(at: int) -> tuple[int, int, int]:
        item, _, word, _ = graph.nodes[at]
        rank = depth(at) - (item.kind is not Kind.BOX) if item.kind is not Kind.HELD else 1 << 10
        return word, 2 * rank + (item.kind is not Kind.BOX), at

    return graph.keeping([0, *sorted(range(1, len(graph.nodes)), key=key)])


class ConstantSplitter:
    """Moves a constant onto a word of its own, as the bank's labels do with `many`'s `+`.

    It learns from anchored graphs which words give which constants. Call `without_constants` before
    aligning a graph, and `with_constants` afterwards.
    """

    def __init__(self, anchored: Iterable[Graph]) -> None:
        counts = collections.Counter(
            (label, node.item.head, graph.words[node.word].text.lower())
            for graph in anchored
            for _, label, target, _ in graph.edges
            if (node := graph.nodes[target]).item.kind is Kind.CONSTANT
        )
        self._known = {key for key, count in counts.items() if count > 1}

    def _gives(self, word: Word, role: str, value: str) -> bool:
        is_ordinal = role == "Order" and spelling.amount(word.text) == value
        return is_ordinal or (role, value, word.text.lower()) in self._known

    def without_constants(self, graph: Graph) -> Graph:
        """Hides from the aligner each constant that a word of the text could give."""
        nodes = []
        for node in graph.nodes:
            kept = tuple(
                (role, value)
                for role, value in node.item.attributes
                if role not in _DETACHABLE
                or not any(self._gives(w, role, value) for w in graph.words)
            )
            nodes.append(node._replace(item=node.item._replace(attributes=kept)))
        return graph._replace(nodes=nodes)

    def with_constants(self, aligned: Graph, original: Graph) -> Graph:
        """Restores the constants that `without_constants` hid.

        Each becomes a node on a free word just before its holder, or else an attribute again.
        """
        nodes, edges = list(aligned.nodes), list(aligned.edges)
        for at, (node, whole) in enumerate(zip(aligned.nodes, original.nodes, strict=True)):
            taken, kept = {other.word for other in nodes} | aligned.joined, []
            for role, value in whole.item.attributes:
                near = range(node.word - 1, max(node.word - 1 - _REACH, -1), -1)
                free = (
                    w for w in near if w not in taken and self._gives(aligned.words[w], role, value)
                )
                if (role, value) in node.item.attributes or (word := next(free, None)) is None:
                    kept.append((role, value))
                    continue
                edges.append(Edge(at, role, len(nodes)))
                nodes.append(Node(Item(Kind.CONSTANT, value), node.parent, word))
            nodes[at] = node._replace(item=node.item._replace(attributes=tuple(kept)))
        order = sorted(range(len(nodes)), key=lambda at: nodes[at].word)
        return aligned._replace(nodes=nodes, edges=edges).keeping(order)
