"""From the templates that the words of a window have picked to its nodes."""

from collections.abc import Sequence

from drsparse.parsers.lexical import spelling
from drsparse.parsers.lexical.graph import Graph, Kind, Node
from drsparse.parsers.lexical.inventory import JOINED, Inventory, slots
from drsparse.parsers.lexical.model import PICKED, REFERRING, UNJOINED
from drsparse.text.words import Word, join_words


def unfold(
    words: list[Word],
    templates: Sequence[Sequence[int]],
    confidences: Sequence[Sequence[float]],
    inventory: Inventory,
) -> Graph:
    """Returns nodes with open slots and no parents, given each word's three choices.

    A word joins the one before it only in a name or number, or in a compound that WordNet has.
    A meaning needs a referent, so if no word has picked one, the likeliest word does.
    """
    choices, joined, at = [PICKED] * len(words), set[int](), 0
    while at < len(words):
        if templates[at][PICKED] == JOINED:
            choices[at] = UNJOINED
        end = at + 1
        while end < len(words) and templates[end][PICKED] == JOINED:
            end += 1
        if end > at + 1:
            end = at + _reach(words[at:end], templates[at][choices[at]], inventory)
            joined.update(range(at + 1, end))
        at = end

    def nodes() -> list[Node]:
        return [
            Node(inventory.items[item], 0, word, confidences[word][choice])
            for word, choice in enumerate(choices)
            if word not in joined
            for item in inventory.templates[templates[word][choice]]
        ]

    if not any(node.item.kind is Kind.REFERENT for node in nodes()):
        best = max(set(range(len(words))) - joined, key=lambda word: confidences[word][REFERRING])
        choices[best] = REFERRING
    return Graph(words, inventory.preamble + nodes(), [], frozenset(joined))


def _reach(words: list[Word], template: int, inventory: Inventory) -> int:
    """Returns how many of the words the slots of the first one's template can take."""
    names = [
        name for item in inventory.templates[template] for name in slots(inventory.items[item])
    ]
    if not all(name.islower() for name in names):
        return len(words)
    for length in range(len(words), 1, -1):
        if any(spelling.lemmas(join_words(words[:length]).lower(), pos) for pos in names):
            return length
    return 1
