"""Cuts a text into windows that the model reads at once, and joins their graphs again."""

import bisect
import itertools
import re
from collections.abc import Callable, Iterator, Sequence

from drsparse.logic.clausal.clauses import Dialect
from drsparse.logic.sbn.anchors import DISCOURSE
from drsparse.parsers.lexical.graph import (
    ANA,
    CONTINUATION,
    ROOT,
    SAME,
    Edge,
    Graph,
    Item,
    Kind,
    Node,
)
from drsparse.parsers.lexical.inventory import Inventory
from drsparse.text.words import Word, sentence_ends

WINDOW = 64  # Pieces, with the two that the encoder puts around them.
SENTENCE = 512  # Likewise, for a model that reads a sentence at a time.
_SHORT = 20  # Sentences are read together while they have no more words than this.
_ANTECEDENT_REACH = 150  # Nodes.
_GENDERED = ("male.n.02", "female.n.02")
_PARAGRAPH = re.compile(r"\n[^\S\n]*\n\s*")


def last_words(text: str, words: list[Word]) -> list[int]:
    """Returns the index after the last word of each sentence. A blank line ends one too."""
    starts = [word.start for word in words]
    breaks = {*sentence_ends(text, words), *(gap.end() for gap in _PARAGRAPH.finditer(text))}
    return sorted({bisect.bisect_left(starts, place) for place in breaks} - {0} | {len(words)})


def windows(
    text: str,
    words: list[Word],
    count: Callable[[Word], int],
    size: int = WINDOW,
    short: int = _SHORT,
) -> Iterator[range]:
    """Yields the runs of words that the model reads at once.

    A run is whole sentences, joined while they have at most `short` words together. A sentence with
    more than `size` pieces is cut, at a comma if one is near. `count` gives a word's pieces.
    """
    return windows_between(last_words(text, words), words, count, size, short)


def windows_between(
    ends: Sequence[int],
    words: list[Word],
    count: Callable[[Word], int],
    size: int = WINDOW,
    short: int = _SHORT,
) -> Iterator[range]:
    """Does what `windows` does, given the index after the last word of each sentence."""
    pieces = [0, *itertools.accumulate(map(count, words))]
    start = 0
    for end, following in zip(ends, [*ends[1:], None], strict=True):
        while pieces[end] - pieces[start] > size - 2:
            limit = bisect.bisect_right(pieces, pieces[start] + size - 2) - 1
            pauses = (
                at for at in range(limit, (start + limit) // 2, -1) if words[at - 1].text in ",;:"
            )
            yield range(start, start := next(pauses, limit))
        if following is None or following - start > short:
            yield range(start, start := end)


def join_sentences(graphs: Sequence[Graph], inventory: Inventory) -> Graph:
    """Joins the graphs of single sentences into that of their document.

    Each sentence's root becomes a box that continues the one before, so that no scope spans two. If
    a sentence lies wholly in one discourse box, as after `But`, that box is used.
    """
    words: list[Word] = []
    nodes, edges, joined, latest = [ROOT], list[Edge](), set[int](), 0
    for graph in graphs:
        outermost = [at for at, node in enumerate(graph.nodes) if at and not node.parent]
        opener, opens = Node(Item(Kind.BOX, CONTINUATION), word=-1), 0
        if words and graph.words and all(node.word for node in graph.nodes):
            opener = opener._replace(item=_relation(graph.words, inventory))
        if len(outermost) == 1 and graph.nodes[outermost[0]].item.head in DISCOURSE:
            opener, opens = graph.nodes[outermost[0]], outermost[0]
        if words and len(graph.nodes) > 1:
            nodes.append(opener._replace(parent=latest, word=max(opener.word, 0) + len(words)))
            latest = len(nodes) - 1
        kept = [at for at in range(1, len(graph.nodes)) if at != opens]
        places = {0: latest, opens: latest} | {at: len(nodes) + n for n, at in enumerate(kept)}
        for item, parent, word, confidence in map(graph.nodes.__getitem__, kept):
            nodes.append(Node(item, places[parent], word + len(words), confidence))
        edges += [Edge(places[s], label, places[t], p) for s, label, t, p in graph.edges]
        joined.update(word + len(words) for word in graph.joined)
        words += graph.words
    return Graph(words, nodes, edges, frozenset(joined))


def join(graphs: Sequence[Graph], inventory: Inventory) -> Graph:
    """Joins the graphs of windows into that of their document, for a model without word heads.

    Each window's root becomes a box that continues the one before. `He` and `she` are linked to
    names in earlier windows.
    """
    if len(graphs) == 1:
        return graphs[0]
    nodes, shared = inventory.preamble, len(inventory.preamble)
    words: list[Word] = []
    edges: list[Edge] = []
    joined: set[int] = set()
    latest = 0
    for graph in graphs:
        if words:
            nodes.append(Node(_relation(graph.words, inventory), latest, len(words)))
            latest = len(nodes) - 1
        start = len(nodes)
        places = [latest, *range(1, shared), *range(start, start + len(graph.nodes) - shared)]
        for item, parent, word, confidence in graph.nodes[shared:]:
            if item == Item(Kind.BOX, CONTINUATION) and places[parent] == latest:
                latest = len(nodes)
            nodes.append(Node(item, places[parent], word + len(words), confidence))
        own = [
            edge._replace(source=places[edge.source], target=places[edge.target])
            for edge in graph.edges
        ]
        edges += [*own, *_anaphors(nodes, start, own, inventory.dialect)]
        joined.update(word + len(words) for word in graph.joined)
        words += graph.words
    return Graph(words, nodes, edges, frozenset(joined))


def _relation(words: Sequence[Word], inventory: Inventory) -> Item:
    """Returns the discourse relation that the window's first word usually brings, as `but` does."""
    picks = inventory.picks.get(words[0].text.lower(), {})
    for item in inventory.templates[max(picks, key=picks.__getitem__, default=0)]:
        if inventory.items[item].head in DISCOURSE:
            return inventory.items[item]
    return Item(Kind.BOX, CONTINUATION)


def _anaphors(nodes: list[Node], start: int, edges: list[Edge], dialect: Dialect) -> Iterator[Edge]:
    """Links each pronoun from `start` on that has no antecedent to the last name of its gender."""
    resolved = {edge.source for edge in edges if edge.label in (ANA, "EQU", SAME)}
    for index in range(start, len(nodes)):
        kind, head, attributes = nodes[index].item
        if head not in _GENDERED or attributes or index in resolved:
            continue
        for earlier in range(start - 1, max(start - _ANTECEDENT_REACH, 0), -1):
            item, box, _, _ = nodes[earlier]
            if item.kind is kind and item.head == head and item.attributes:
                if dialect is Dialect.SBN:
                    yield Edge(index, ANA, earlier, 0.5)
                elif all(
                    nodes[b].item.kind is Kind.PRESUPPOSED for b in (box, nodes[index].parent)
                ):
                    yield Edge(index, "EQU", earlier, 0.5)
                break
