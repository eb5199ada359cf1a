"""Learns which word each node comes from, where the corpus does not say.

Each word gives a run of nodes, in order, with a probability that depends on the word and backs off
to its class. A node's concept or constant is certain where the word spells it. EM fits the rest,
with each example's own counts left out, so that rare words do not soak up their neighbours' nodes.
"""

import collections
import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np
from jaxtyping import Float, Int

from drsparse.parsers.lexical import spelling
from drsparse.parsers.lexical.graph import Graph, Item, Kind
from drsparse.parsers.lexical.inventory import MAX_ITEMS, Inventory, abstract, slots
from drsparse.parsers.lexical.word_features import word_features
from drsparse.tasks.lexical import lattice
from drsparse.tasks.lexical.lattice import Arcs
from drsparse.text.words import Word

_ROUNDS = 8
_WORD_BACKOFF, _CLASS_BACKOFF = 1.0, 10.0  # How many examples each back-off estimate counts as.
_UNSPELT = 2e-4  # The probability of a value from a word that neither spells it nor has had it.
_PUNCTUATION = 0.02  # Scales the probability that a punctuation mark has nodes.


def align(graphs: Sequence[Graph], inventory: Inventory) -> list[Graph | None]:
    """Gives each node its word. A graph with too many nodes for its words becomes `None`.

    What `inventory` has counted already serves as a prior.
    """
    if not graphs:
        return []
    corpus = _Corpus(graphs, inventory)
    weights = corpus.first_weights()
    for _ in range(_ROUNDS):
        weights = corpus.weights([lattice.posteriors(arcs) for arcs in weights])
    aligned: list[Graph | None] = [None] * len(graphs)
    for group, arcs in zip(corpus.groups, weights, strict=True):
        for member, lengths, words in zip(
            group.members, group.matches, lattice.best(arcs), strict=True
        ):
            if words is not None:
                aligned[member] = _anchored(graphs[member], words, lengths)
    return aligned


def _anchored(graph: Graph, words: list[int], lengths: Int[np.ndarray, "words nodes"]) -> Graph:
    """Gives each node its word, and marks the later words of a name or compound as joined.

    The nodes of a joined word move to the first word of its phrase.
    """
    joined: set[int] = set()
    for place, word in enumerate(words):
        if word not in joined:
            joined.update(range(word + 1, word + lengths[word, place]))
    shared = len(graph.nodes) - len(words)
    nodes = graph.nodes[:shared]
    for node, word in zip(graph.nodes[shared:], words, strict=True):
        while word in joined:
            word -= 1
        # `said that` and `said` then have the same template.
        holder = nodes[node.parent] if node.parent < len(nodes) else None
        if node.item.kind is Kind.HELD and holder and holder.word == nodes[-1].word:
            word = holder.word
        nodes.append(node._replace(word=word))
    return graph._replace(nodes=nodes, joined=frozenset(joined))


@dataclasses.dataclass
class _Group:
    """The graphs with the same numbers of words and of nodes. Each array has a row for each."""

    members: list[int]
    words: Int[np.ndarray, "graphs words"]
    classes: Int[np.ndarray, "graphs words"]
    stems: Int[np.ndarray, "graphs words"]
    factors: Float[np.ndarray, "graphs words"]  # Scales the probability that a word has nodes.
    templates: Int[np.ndarray, "graphs starts lengths"]  # 0 where the run would pass the end.
    values: Int[np.ndarray, "graphs nodes"]  # Those of a node's slots together, or 0 for none.
    matches: Int[np.ndarray, "graphs words nodes"]


class _Tally:
    """Sums the expected counts of pairs, such as a word and a template, over the corpus."""

    def __init__(self, pairs: list[tuple[np.ndarray, np.ndarray]], width: int, prior: Any) -> None:
        keys = [first * width + second for first, second in pairs]
        self._shapes = [key.shape for key in keys]
        unique, self._ids = np.unique(
            np.concatenate([k.ravel() for k in keys]), return_inverse=True
        )
        known = {first * width + second: count for (first, second), count in prior.items()}
        self._prior = np.array([known.get(key, 0) for key in unique.tolist()])

    def others(self, shares: list[np.ndarray]) -> list[np.ndarray]:
        """Returns the total count of each place's pair, less the share of that place itself."""
        flat = np.concatenate([share.ravel() for share in shares])
        rest = np.maximum((np.bincount(self._ids, flat) + self._prior)[self._ids] - flat, 0)
        parts = np.split(rest, np.cumsum([share.size for share in shares])[:-1])
        return [part.reshape(shape) for part, shape in zip(parts, self._shapes, strict=True)]


class _Corpus:
    """The graphs as arrays of ids, and the step of EM that gives their arcs new weights."""

    def __init__(self, graphs: Sequence[Graph], inventory: Inventory) -> None:
        self._inventory = inventory
        self._ids: dict[Any, int] = collections.defaultdict(lambda: len(self._ids) + 1)
        self._templates: dict[tuple[Item, ...], int] = collections.defaultdict(
            lambda: len(self._templates) + 1
        )
        self._item_counts: collections.Counter[Item] = collections.Counter()
        shapes = collections.defaultdict(list)
        for index, graph in enumerate(graphs):
            shapes[len(graph.words), len(graph.nodes)].append(index)
        self.groups = [
            _Group(
                members, *map(np.array, zip(*(self._rows(graphs[m]) for m in members), strict=True))
            )
            for members in shapes.values()
        ]
        by_word, by_class = self._priors()
        total = self._item_counts.total()
        probabilities = {item: 0.3 * count / total for item, count in self._item_counts.items()}
        self._base = np.array(
            [0, *(np.prod([probabilities.get(i, 0) for i in t]) for t in self._templates)]
        )
        width, groups = len(self._base), self.groups
        self._sizes = np.zeros(len(self._ids) + 1)
        for group in groups:
            np.add.at(self._sizes, np.stack([group.words, group.classes, group.stems]), 1)
        for (key, _), count in (by_word | by_class).items():
            self._sizes[key] += count
        self._by_word, self._by_class = (
            _Tally(
                [(getattr(g, name)[..., None, None], g.templates[:, None]) for g in groups],
                width,
                prior,
            )
            for name, prior in (("words", by_word), ("classes", by_class))
        )
        pairs = [(g.stems[..., None], g.values[:, None]) for g in groups]
        self._by_stem = _Tally(pairs, len(self._ids) + 1, {})

    def _class(self, word: str) -> int:
        """Returns the id of a word's class: its shape, and the parts of speech that it may be."""
        features = word_features([Word(word, 0, 0)], 1 << 30)[0]
        return self._ids["class", features[0], features[2]]

    def _priors(self) -> tuple[collections.Counter, collections.Counter]:
        """Returns the prior counts for EM: how often each word, and each class, had each template.

        They come from the inventory, and are keyed by the ids of the word or class and the
        template.
        """
        by_word: collections.Counter = collections.Counter()
        by_class: collections.Counter = collections.Counter()
        for word, picks in self._inventory.picks.items():
            for template, count in picks.items():
                items = tuple(self._inventory.items[i] for i in self._inventory.templates[template])
                by_word[self._ids["word", word], self._templates[items]] += count
                by_class[self._class(word), self._templates[items]] += count
        return by_word, by_class

    def _rows(self, graph: Graph) -> tuple:
        """Returns a graph's row of each array of a `_Group`, in the order of its fields."""
        nodes = graph.nodes[len(self._inventory.preamble) :]
        items, values = zip(
            *(abstract(n.item, self._inventory.literals) for n in nodes), strict=True
        )
        self._item_counts.update(items)
        matches = np.zeros((len(graph.words), len(nodes)), int)
        for node, (item, own) in enumerate(zip(items, values, strict=True)):
            for slot, value in zip(slots(item), own, strict=True):
                lengths = spelling.spelt_by(graph.words, slot, value)
                if any(lengths):  # A constant comes last, and says most.
                    matches[:, node] = lengths
        texts, runs = [word.text for word in graph.words], range(MAX_ITEMS + 1)
        return (
            [self._ids["word", text.lower()] for text in texts],
            list(map(self._class, texts)),
            [self._ids["stem", text.lower()[:6]] for text in texts],
            [1 if text[-1].isalnum() or text[0].isalnum() else _PUNCTUATION for text in texts],
            [
                [self._templates[items[i : i + k]] if i + k <= len(items) else 0 for k in runs]
                for i in range(len(items) + 1)
            ],
            [self._ids["value", *own] if own else 0 for own in values],
            matches,
        )

    def first_weights(self) -> list[Arcs]:
        """Returns the weights to start from: the prior, and which words and values co-occur."""
        shapes = [(*g.words.shape, *g.templates.shape[1:]) for g in self.groups]
        even = [np.full(g.matches.shape, 1 / g.words.shape[1]) for g in self.groups]
        return self.weights([np.zeros(shape) for shape in shapes], even)

    def weights(self, posteriors: list[Arcs], shares: list[np.ndarray] | None = None) -> list[Arcs]:
        """Returns the logarithm of each arc's weight, given how much each was used."""
        counts = (
            self._by_word.others(posteriors),
            self._by_class.others(posteriors),
            self._by_stem.others(shares or list(map(lattice.node_shares, posteriors))),
        )
        return [self._weights(*each) for each in zip(self.groups, *counts, strict=True)]

    def _weights(self, group: _Group, by_word: Arcs, by_class: Arcs, by_stem: np.ndarray) -> Arcs:
        def smoothed(counts: Arcs, keys: np.ndarray, backoff: float, lower: Arcs) -> Arcs:
            return (counts + backoff * lower) / (self._sizes[keys][..., None, None] + backoff)

        probabilities = smoothed(
            by_class, group.classes, _CLASS_BACKOFF, self._base[group.templates][:, None]
        )
        probabilities = smoothed(by_word, group.words, _WORD_BACKOFF, probabilities)
        probabilities[..., 1:] *= group.factors[..., None, None]
        # The later words of a name or compound are free to have no nodes, whatever they usually do.
        longest = group.matches.max(axis=2)
        ends = np.maximum.accumulate(np.arange(longest.shape[1]) + longest, axis=1)
        probabilities[:, 1:, :, 0][ends[:, :-1] > np.arange(1, longest.shape[1])] = 1
        unspelt = by_stem / self._sizes[group.stems][..., None] + _UNSPELT
        unspelt *= np.where(group.matches.any(axis=1, keepdims=True), 0.01, 1)
        values = np.where((group.matches > 0) | (group.values[:, None] == 0), 0, np.log(unspelt))
        sums = np.pad(values, ((0, 0), (0, 0), (1, MAX_ITEMS))).cumsum(axis=2)
        runs = np.lib.stride_tricks.sliding_window_view(sums, MAX_ITEMS + 1, axis=2)
        weights = np.log(probabilities + 1e-200) + runs - runs[..., :1]
        return np.where(group.templates[:, None] > 0, weights, -np.inf)
