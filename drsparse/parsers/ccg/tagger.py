"""The neural supertagger, which reuses the lexical parser's encoder and heads.

The tagger head picks lexical items. The linker head gives two scores to each pair of words. In the
lexical parser those are for edges and parents; here they are `Tagging.spans` and
`Tagging.parent_starts`.
"""

import concurrent.futures
import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import flax.linen as nn
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array

from drsparse.ccg.categories import Functor, parse_category, target
from drsparse.ccg.lexicon import Item, Lexicon
from drsparse.ccg.tagging import Supertagger, Tagging
from drsparse.errors import LimitError
from drsparse.models.attention import MASKED
from drsparse.models.lexical import Batch, LexicalConfig, LexicalNetwork, Sizes
from drsparse.models.stack import segment_mask
from drsparse.parsers.devices import OnDevices
from drsparse.parsers.lexical import sources
from drsparse.parsers.lexical.documents import WINDOW
from drsparse.parsers.lexical.model import SURE, segment_starts
from drsparse.parsers.lexical.packing import ROWS
from drsparse.parsers.lexical.pieces import Pieces
from drsparse.parsers.weights import HasWeights
from drsparse.text.words import Word

# The most word pieces in one sentence, with the two that the encoder puts around it.
MAX_PIECES = Supertagger.max_size + 2
_CHUNK_PIECES = 8 * ROWS * WINDOW - 96  # Pieces to read at once: a batch for each of 8 devices.


class _Outputs(NamedTuple):
    """The network's predictions for each word piece. `Tagging` describes them."""

    items: Any
    spans: Any
    parent_starts: Any


def _parts(item: Item) -> list[str]:
    """Returns the features of an item, which it shares with others so that rare items can learn."""
    category = parse_category(item.category)
    parts = [f"category {category}", f"target {target(category)}", f"template {item.template}"]
    sides = (category.result, category.argument) if isinstance(category, Functor) else ("", "")
    slash = category.slash if isinstance(category, Functor) else ""
    return [*parts, f"result {sides[0]}", f"argument {slash}{sides[1]}"]


def _sizes(lexicon: Lexicon) -> Sizes:
    """Returns the network's output sizes for a lexicon. Item 0 is kept for "no item"."""
    numbers: dict[str, int] = {}
    parts = [[numbers.setdefault(p, len(numbers) + 1) for p in _parts(i)] for i in lexicon.items]
    item_parts = np.array([[0] * len(parts[0]), *parts])
    return Sizes(np.arange(len(item_parts))[:, None], item_parts, len(numbers) + 1, 1)


def as_words(sentence: Sequence[str]) -> list[Word]:
    """Returns strings as `Word`s, with the offsets that they would have if joined by spaces."""
    ends = itertools.accumulate(len(text) + 1 for text in sentence)
    return [Word(t, end - len(t) - 1, end - 1) for t, end in zip(sentence, ends, strict=True)]


class NeuralTagger(Supertagger, HasWeights):
    """A supertagger on a Transformer encoder. `params` can be replaced without compiling again.

    Attributes:
        has_brackets: Whether it scores constituents too, which it learns from derivations.
    """

    def __init__(
        self, config: LexicalConfig, lexicon: Lexicon, pieces: Pieces, has_brackets: bool
    ) -> None:
        self.config, self.lexicon, self.pieces = config, lexicon, pieces
        self.has_brackets = has_brackets
        self.network = LexicalNetwork(config, _sizes(lexicon))
        self.params = None
        self._run = OnDevices(
            lambda params, batch: self.network.apply({"params": params}, batch, method=self._tag)
        )

    def size(self, word: str) -> int:
        return len(self.pieces.split(word))

    def source(self, words: Sequence[Word]) -> sources.Source:
        """Returns the encoder's input for a sentence."""
        return sources.read_source(words, self.pieces, self.config.clue_rows)

    def tag(self, sentences: Sequence[Sequence[str]]) -> Iterator[Tagging]:
        """Yields the tagging of each sentence.

        The network runs ahead on another thread, so that the caller can parse in the meantime.
        """
        with concurrent.futures.ThreadPoolExecutor(1) as pool:
            ahead: list[concurrent.futures.Future[list[Tagging]]] = []
            for chunk in self._chunks(sentences):
                ahead.append(pool.submit(self._tag_chunk, chunk))
                if len(ahead) > 2:
                    yield from ahead.pop(0).result()
            for future in ahead:
                yield from future.result()

    def _chunks(
        self, sentences: Sequence[Sequence[str]]
    ) -> Iterator[list[tuple[Sequence[str], sources.Source]]]:
        """Yields the sentences with their encoder inputs, up to `_CHUNK_PIECES` at a time."""
        chunk: list[tuple[Sequence[str], sources.Source]] = []
        size = 0
        for sentence in sentences:
            source = self.source(as_words(sentence))
            if len(source.ids) > MAX_PIECES:
                raise LimitError(f"a sentence has over {MAX_PIECES - 2} word pieces; cut it up")
            if (size := size + len(source.ids)) > _CHUNK_PIECES:
                yield chunk
                chunk, size = [], len(source.ids)
            chunk.append((sentence, source))
        if chunk:
            yield chunk

    def _tag_chunk(self, chunk: list[tuple[Sequence[str], sources.Source]]) -> list[Tagging]:
        run = functools.partial(self._run.map, self.params)
        outputs, firsts, _ = sources.encode(run, [source for _, source in chunk], self.pieces)
        taggings = []
        for (words, source), own in zip(chunk, firsts, strict=True):
            spans = parent_starts = None
            if self.has_brackets:
                spans = outputs.spans[own][:, source.firsts]
                parent_starts = outputs.parent_starts[own][:, source.firsts]
            taggings.append(Tagging(words, self.lexicon, outputs.items[own], spans, parent_starts))
        return taggings

    def _tag(self, network: LexicalNetwork, batch: Batch) -> _Outputs:
        """Runs the network on a batch, in two passes.

        The second pass sees the items that the first was sure of. The other words get the mean of
        the two passes' probabilities.
        """
        states, vectors = network.encode(batch), network.tagger.vectors()
        hidden, logits = network.tagger.first(states, vectors)
        first, is_word = nn.softmax(logits), batch["encoder_is_word"] > 0
        picked = jnp.where(is_word & (first.max(axis=-1) > SURE), first.argmax(axis=-1), 0)
        again = nn.softmax(network.tagger.again(batch, hidden, vectors, picked))
        probabilities = jnp.where(picked[..., None] > 0, first, (first + again) / 2)
        if not self.has_brackets:
            return _Outputs(probabilities[..., 1:], is_word, is_word)
        spans, starts = brackets(network, batch, states, probabilities.argmax(axis=-1) * is_word)
        own = segment_starts(batch["encoder_positions"])[..., None] + np.arange(MAX_PIECES)
        pairs = (
            jnp.take_along_axis(x, own, -1, mode="clip") for x in (spans, nn.log_softmax(starts))
        )
        return _Outputs(probabilities[..., 1:], *pairs)


def brackets(
    network: LexicalNetwork, batch: Batch, states: Array, items: Array
) -> tuple[Array, Array]:
    """Returns the logits of `Tagging.spans` and `Tagging.parent_starts`, given each word's item."""
    segments, is_word = batch["encoder_segment_ids"], items > 0
    nodes = {
        "node_items": items,
        "node_words": jnp.cumsum(is_word, axis=1),
        "node_segment_ids": segments,
        "node_positions": batch["encoder_positions"],
    }
    spans, starts = network.linker.links(nodes, network.linker.nodes(nodes, states), items < 0)
    pairs = segment_mask(segments, segments) & is_word[:, None] & is_word[..., None]
    before = np.tri(items.shape[1], k=-1, dtype=bool)
    return jnp.where(pairs & before.T, spans, MASKED), jnp.where(pairs & before, starts, MASKED)
