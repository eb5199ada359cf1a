"""What a lexical model has counted in its training data: templates, labels and fillers.

A template is the sequence of items that one word contributes. In it, each concept or constant that
depends on the word is a slot, written `*`, and a filler is a value for a slot.
"""

import collections
import dataclasses
import functools
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from drsparse.logic.clausal.clauses import Dialect, quoted
from drsparse.models.lexical import Sizes
from drsparse.parsers.lexical.clf import DEICTICS
from drsparse.parsers.lexical.graph import ROOT, Graph, Item, Kind, Node
from drsparse.text.words import join_words

SLOT = "*"
CONSTANT = "Constant"  # The slot that is a constant node's head.
EMPTY, JOINED = 1, 2  # The templates of a word without nodes. 0 stands for no template.
MAX_ITEMS = 6  # In one template.
_STEM = 5

Counts = dict[str, dict[str, int]]


def abstract(item: Item, literals: frozenset[str]) -> tuple[Item, list[str]]:
    """Makes a slot of each concept and constant that is not a literal, and returns their values.

    >>> abstract(Item(Kind.REFERENT, "city.n.01", (("Name", "Oslo"),)), frozenset())
    (Item(kind=<Kind.REFERENT: 1>, head='*n', attributes=(('Name', '*'),)), ['city.n.01', 'Oslo'])
    """
    kind, head, attributes = item
    values = []
    if kind is Kind.REFERENT and head and head not in literals:
        values, head = [head], SLOT + head.split(".")[-2]
    elif kind is Kind.CONSTANT and quoted(head) not in literals:
        values, head = [head], SLOT
    values += [value for _, value in attributes if quoted(value) not in literals]
    kept = tuple((role, v if quoted(v) in literals else SLOT) for role, v in attributes)
    return Item(kind, head, kept), values


@functools.cache
def slots(item: Item) -> list[str]:
    """Returns the part of speech of an item's open concept, and the role of each open constant."""
    own = [item.head[1:] or CONSTANT] if item.head.startswith(SLOT) else []
    return own + [role for role, value in item.attributes if value == SLOT]


def fill(item: Item, values: Sequence[str]) -> Item:
    """Puts values in the slots. An attribute whose value is empty is left out."""
    rest = iter(values)
    head = next(rest) if item.head.startswith(SLOT) else item.head
    attributes = [(role, next(rest) if value == SLOT else value) for role, value in item.attributes]
    return Item(item.kind, head, tuple([pair for pair in attributes if pair[1]]))


def memory_keys(slot: str, phrase: str) -> tuple[str, str]:
    """Returns the keys that a slot's fillers are counted under: by phrase, and by its start."""
    return f"{slot} {phrase.lower()}", f"{slot}~{phrase.lower()[:_STEM]}"


@dataclasses.dataclass
class Inventory:
    """The items, templates and labels that a model knows, and their counts in training.

    Fine-tuning only appends to the lists, since their places are the rows of the model's weights.

    Attributes:
        literals: The concepts, and the constants in quotes, that templates spell out.
        parts: What items are made of. Items that share parts share their vectors.
        picks: For each lower-case word, how often it had each template.
        fillers: How often each value filled a slot, under its `memory_keys` and its item's id.
        totals: How often each value filled any slot.
        label_counts: How often each label was a node's first of its kind, and how often a repeat.
    """

    dialect: Dialect
    literals: frozenset[str]
    items: list[Item] = dataclasses.field(default_factory=lambda: [Item(Kind.ROOT, "none")])
    parts: list[str] = dataclasses.field(default_factory=lambda: [""])
    templates: list[tuple[int, ...]] = dataclasses.field(default_factory=lambda: [(), (), ()])
    labels: list[str] = dataclasses.field(default_factory=list)
    picks: dict[str, dict[int, int]] = dataclasses.field(default_factory=dict)
    fillers: Counts = dataclasses.field(default_factory=dict)
    totals: dict[str, int] = dataclasses.field(default_factory=dict)
    label_counts: dict[str, list[int]] = dataclasses.field(default_factory=dict)

    @property
    def preamble(self) -> list[Node]:
        """The nodes that every graph starts with."""
        return [ROOT] if self.dialect is Dialect.SBN else [ROOT, *DEICTICS]

    def forget_counts(self) -> None:
        self.picks, self.fillers, self.totals = {}, {}, {}
        self.label_counts = {label: [0, 0] for label in self.labels}

    def share(self, word: str, holds: Callable[[int], bool]) -> float:
        """Returns the share of a word's uses in training whose template `holds`, or 0 if none."""
        picks = self.picks.get(word.lower(), {})
        return sum(n for template, n in picks.items() if holds(template)) / max(
            sum(picks.values()), 1
        )

    def has_slots(self, template: int) -> bool:
        return any(slots(self.items[item]) for item in self.templates[template])

    def learn(self, graphs: Sequence[Graph], rarest: int = 1) -> None:
        """Adds the items, templates, labels and counts of aligned graphs.

        A new template is added only if the graphs have it `rarest` times.
        """
        index = Index(self)
        runs = collections.Counter(run for graph in graphs for run in index.runs(graph)[1].values())
        for run, count in runs.items():
            if count >= rarest:
                index.templates[run]  # Looking it up adds it.
        for graph in graphs:
            items, templates = index.encode(graph)
            for word, template in zip(graph.words, templates, strict=True):
                _count(self.picks.setdefault(word.text.lower(), {}), template)
            outgoing = collections.Counter((edge.source, edge.label) for edge in graph.edges)
            for (_, label), count in outgoing.items():
                index.labels[label]  # Looking it up adds it.
                first, repeats = self.label_counts.get(label, (0, 0))
                self.label_counts[label] = [first + 1, repeats + count - 1]
            for node, item in zip(graph.nodes, items, strict=True):
                values = abstract(node.item, self.literals)[1]
                phrase = join_words(graph.words[node.word : graph.phrase_end(node.word)])
                for slot, value in zip(slots(self.items[item]), values, strict=True):
                    _count(self.totals, value)
                    for key in (*memory_keys(slot, phrase), f"{slot}#{item}"):
                        _count(self.fillers.setdefault(key, {}), value)


def _count(counts: dict, key: object) -> None:
    counts[key] = counts.get(key, 0) + 1


class _Ids(dict):
    """The place of each entry of a list, to which a missing one is added."""

    def __init__(self, entries: list) -> None:
        super().__init__((entry, place) for place, entry in reversed(list(enumerate(entries))))
        self._entries = entries

    def __missing__(self, entry: object) -> int:
        self[entry] = len(self._entries)
        self._entries.append(entry)
        return len(self._entries) - 1


class Index:
    """Maps an inventory's items, templates and labels to their ids. A new one gets the next id."""

    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self.items, self.labels = _Ids(inventory.items), _Ids(inventory.labels)
        self.templates = _Ids(inventory.templates)
        self.templates[()] = EMPTY

    def runs(self, graph: Graph) -> tuple[list[int], dict[int, tuple[int, ...]]]:
        """Returns the id of each node's item, and the ids of each word's items by word."""
        items = [self.items[abstract(n.item, self._inventory.literals)[0]] for n in graph.nodes]
        runs: dict[int, tuple[int, ...]] = collections.defaultdict(tuple)
        for node, item in zip(graph.nodes, items, strict=True):
            if node.word >= 0:
                runs[node.word] += (item,)
        return items, runs

    def encode(self, graph: Graph) -> tuple[list[int], list[int]]:
        """Returns the id of each node's item, and of each word's template: 0 for an unknown one."""
        items, runs = self.runs(graph)
        return items, [
            JOINED if word in graph.joined else self.templates.get(runs[word], 0)
            for word in range(len(graph.words))
        ]

    def sizes(self) -> Sizes:
        """Returns the tables that the network needs, and adds any new part to the inventory."""
        inventory, ids = self._inventory, _Ids(self._inventory.parts)
        parts = [[ids[part] for part in _parts(item)] for item in inventory.items]
        labels = max(len(inventory.labels), 1)
        return Sizes(_padded(inventory.templates), _padded(parts), len(inventory.parts), labels)


def _parts(item: Item) -> Iterator[str]:
    """Yields the names of the parts whose embeddings add up to an item's."""
    yield f"{item.kind.name} {item.head}"
    yield from (role if value == SLOT else f"{role} {value}" for role, value in item.attributes)
    if item.attributes:
        yield " ".join([item.head, *map(":".join, item.attributes)])


def _padded(rows: Sequence[Sequence[int]]) -> np.ndarray:
    width = max(1, *map(len, rows))
    return np.array([[*row, *[0] * (width - len(row))] for row in rows], np.int32)
