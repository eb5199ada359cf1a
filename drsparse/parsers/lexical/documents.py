"""Cuts a text into windows that the model reads at once, and joins their graphs again."""

import bisect
import itertools
import re
from collections.abc import Callable, Iterator, Sequence

from drsparse.logic.clauses import Dialect
from drsparse.parsers.lexical.graph import CONTINUATION, SAME, Edge, Graph, Item, Kind, Node
from drsparse.parsers.lexical.inventory import Inventory
from drsparse.text import wordnet
from drsparse.text.words import Word, find_words, sentence_ends

WINDOW = 64  # Pieces, with the two that the encoder puts around them.
_SHORT = 20  # Sentences are read together while they have no more words than this.
_ANTECEDENT_REACH = 150  # Nodes.
_GENDERED = ("male.n.02", "female.n.02")
DISCOURSE = (CONTINUATION, "CONTRAST", "EXPLANATION", "RESULT", "ELABORATION", "COMMENTARY")
_JOINT = re.compile(r"(-|(?<=[^\W\d])['’](?=\w{3})|(?<=[^\W\d])/)")
_PARAGRAPH = re.compile(r"\n[^\S\n]*\n\s*")


def read_words(text: str) -> list[Word]:
    """Finds the words, and takes apart those with a hyphen or apostrophe that WordNet lacks.

    >>> [word.text for word in read_words("a well-known two-day trip")]
    ['a', 'well-known', 'two', '-', 'day', 'trip']
    """
    words = []
    for word in find_words(text):
        if word.text.isalnum() or word.text[0] == "-" or _is_one_word(word.text):
            words.append(word)
            continue
        parts = list(filter(None, _JOINT.split(word.text)))
        starts = itertools.accumulate(map(len, parts[:-1]), initial=word.start)
        places = [*(min(start, word.end - 1) for start in starts), word.end]
        words += map(Word, parts, places, places[1:])
    return words


def _is_one_word(text: str) -> bool:
    lower = text.lower().replace("’", "'")
    return text[-1].isdigit() or any(wordnet.lemmas(lower, pos) for pos in wordnet.PARTS_OF_SPEECH)


def windows(
    text: str,
    words: list[Word],
    count: Callable[[Word], int],
    size: int = WINDOW,
    short: int = _SHORT,
) -> Iterator[range]:
    """Yields runs of words: whole sentences, unless one has more pieces than `size` allows."""
    starts = [word.start for word in words]
    breaks = {*sentence_ends(text, words), *(gap.end() for gap in _PARAGRAPH.finditer(text))}
    ends = sorted({bisect.bisect_left(starts, place) for place in breaks} - {0} | {len(words)})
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


def join(graphs: Sequence[Graph], inventory: Inventory) -> Graph:
    """Makes each window's root a box that continues the last, and resolves `he` and `she`."""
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
            if item == (Kind.BOX, CONTINUATION, ()) and places[parent] == latest:
                latest = len(nodes)
            nodes.append(Node(item, places[parent], word + len(words), confidence))
        own = [
            edge._replace(source=places[edge[0]], target=places[edge[2]]) for edge in graph.edges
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
    resolved = {edge.source for edge in edges if edge.label in ("ANA", "EQU", SAME)}
    for index in range(start, len(nodes)):
        kind, head, attributes = nodes[index].item
        if head not in _GENDERED or attributes or index in resolved:
            continue
        for earlier in range(start - 1, max(start - _ANTECEDENT_REACH, 0), -1):
            item, box, _, _ = nodes[earlier]
            if item[:2] == (kind, head) and item.attributes:
                if dialect is Dialect.SBN:
                    yield Edge(index, "ANA", earlier, 0.5)
                elif all(
                    nodes[b].item.kind is Kind.PRESUPPOSED for b in (box, nodes[index].parent)
                ):
                    yield Edge(index, "EQU", earlier, 0.5)
                break
