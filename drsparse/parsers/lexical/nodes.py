"""Turns the templates that a window's words have picked into nodes, and finds dropped words."""

import collections
import functools
from collections.abc import Iterator, Sequence

from drsparse.logic.sbn.anchors import DISCOURSE
from drsparse.parsers.lexical import spelling
from drsparse.parsers.lexical.graph import Graph, Kind, Node
from drsparse.parsers.lexical.inventory import EMPTY, JOINED, Inventory, slots
from drsparse.parsers.lexical.model import PICKED, SPELLING, UNJOINED
from drsparse.text import numbers, times
from drsparse.text.function_words import FUNCTION_WORDS, NEGATORS
from drsparse.text.words import Word, join_words, lookup_form

_USUAL = 0.25  # The share of a word's uses in training from which a kind of template is usual.
_CAN = ("can", "ca", "could")


class NodeBuilder:
    """Turns each word's three choices of a template into nodes with open slots and no parents.

    Args:
        keeps_content: Whether a content word must spell a concept or name of its own, unless it
            is part of a phrase. Otherwise it may be passed over, or read as a pronoun.
    """

    def __init__(self, inventory: Inventory, keeps_content: bool) -> None:
        self._inventory, self._keeps_content = inventory, keeps_content
        self._has_slots = list(map(inventory.has_slots, range(len(inventory.templates))))
        self._is_content = functools.lru_cache(maxsize=1 << 15)(self._find_is_content)

    def _find_is_content(self, word: str) -> bool:
        """Tells whether a word is no function word, and usually had a slot or was joined."""
        lower = lookup_form(word)
        if not any(map(str.isalnum, word)) or lower in FUNCTION_WORDS or lower in NEGATORS:
            return False
        return (
            self._inventory.share(lower, lambda t: not (t == JOINED or self._has_slots[t])) < _USUAL
        )

    def build(
        self,
        words: list[Word],
        templates: Sequence[Sequence[int]],
        confidences: Sequence[Sequence[float]],
    ) -> Graph:
        """Returns the graph of a window's nodes, given each word's three templates from `Tags`.

        A meaning needs a referent, so if no word has picked one, the likeliest word is given one.
        """
        inventory, choices, joined, at = self._inventory, [PICKED] * len(words), set[int](), 0
        while at < len(words):
            if templates[at][PICKED] == JOINED:
                choices[at] = UNJOINED
            is_unspelt = not self._has_slots[templates[at][choices[at]]]
            if self._keeps_content and is_unspelt and self._is_content(words[at].text):
                choices[at] = SPELLING
            end = self._phrase_end(words, templates, at, templates[at][choices[at]])
            joined.update(range(at + 1, end))
            at = end

        def nodes() -> list[Node]:
            return [
                Node(inventory.items[item], 0, word, confidences[word][choice])
                for word, choice in enumerate(choices)
                if word not in joined
                for item in inventory.templates[templates[word][choice]]
            ]

        found = nodes()
        if not any(node.item.kind is Kind.REFERENT for node in found):
            free = sorted(set(range(len(words))) - joined)
            choices[max(free, key=lambda word: confidences[word][SPELLING])] = SPELLING
            found = nodes()
        return Graph(words, inventory.preamble + found, [], frozenset(joined))

    def _phrase_end(
        self, words: list[Word], templates: Sequence[Sequence[int]], start: int, template: int
    ) -> int:
        """Returns the index after the last word that joins the word at `start`.

        Words join only in a name, in a value that they spell, or in a compound of WordNet's.
        """
        if not self._has_slots[template]:
            return start + 1
        end = start + 1
        while end < len(words) and templates[end][PICKED] == JOINED:
            end += 1
        items = self._inventory.items
        names = [
            name for item in self._inventory.templates[template] for name in slots(items[item])
        ]
        if all(name.islower() for name in names):
            while end > start + 1:
                phrase = join_words(words[start:end]).lower()
                if any(spelling.lemmas(phrase, pos) for pos in names):
                    break
                end -= 1
        elif "Name" not in names:
            return _value_end(words, start, end, "ClockTime" in names)
        return end

    def dropped(self, built: Graph, graph: Graph) -> Iterator[Word]:
        """Yields each content word, number and negator that is in no node of the finished `graph`.

        It also yields a word that has lost a negation, modal or constant since the nodes were
        `built`.
        """
        lost = collections.Counter[int]()
        if len(graph.nodes) < len(built.nodes):
            lost.update(node.word for node in built.nodes if node.item.head not in DISCOURSE)
            lost.subtract(node.word for node in graph.nodes if node.item.head not in DISCOURSE)
        heads: dict[int, str] = {}
        for node in graph.nodes:
            heads[node.word] = heads.get(node.word, "") + node.item.head
        forms = [lookup_form(word.text) for word in graph.words]
        for at, (word, lower) in enumerate(zip(graph.words, forms, strict=True)):
            if (lower in _CAN or lower in NEGATORS) and _shares_cannot(forms, heads, at):
                continue
            if lost[at] > 0:
                yield word
            if lost[at] > 0 or at in heads or at in graph.joined:
                continue
            if lower in NEGATORS:
                if forms[at + 1 : at + 2] != ["only"]:
                    yield word
            elif word.text[-1].isalnum() and lower not in FUNCTION_WORDS:
                before = (
                    heads.get(at - step, "") for step in range(1, spelling.PARTICLE_REACH + 1)
                )
                is_particle = any(f"_{lower}" in head for head in before)
                if not is_particle and self._inventory.share(lower, EMPTY.__eq__) <= 0.5:
                    yield word


def _shares_cannot(forms: list[str], heads: dict[int, str], at: int) -> bool:
    """Tells whether a word is half of `cannot` or the like, and the pair has both its boxes.

    `forms` holds each word's `lookup_form`, and `heads` the heads of each word's nodes.
    """
    for first in range(max(at - 1, 0), at + 1):
        pair = forms[first : first + 2]
        boxes = heads.get(first, "") + heads.get(first + 1, "")
        if pair[0] in _CAN and pair[-1] in NEGATORS:
            return "NEGATION" in boxes and "POSSIBILITY" in boxes
    return False


def _value_end(words: list[Word], start: int, end: int, is_clock: bool) -> int:
    """Returns where a number or time ends, given the `end` that the tagger chose.

    A following `million` or `p.m.` is added. Last words that make it no value are taken off.
    """
    goes_on = times.is_meridiem if is_clock else numbers.is_scale
    while end < len(words) and goes_on(words[end].text.lower()):
        end += 1
    for stop in range(end, start, -1):
        if stop == start + 1 == end or spelling.is_value(join_words(words[start:stop])):
            return stop
    return end
