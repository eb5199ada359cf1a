"""The lexical parser's networks: a tagger over words, and a linker over the nodes they bring."""

import dataclasses
from collections.abc import Mapping
from typing import Any, NamedTuple

import flax.linen as nn
import jax.numpy as jnp
import numpy as np
from jax.typing import DTypeLike
from jaxtyping import Array, Float, Int

from drsparse.models import layers
from drsparse.models.attention import MASKED
from drsparse.models.layers import StackConfig, States
from drsparse.models.stack import Stack, segment_mask
from drsparse.models.word_heads import WordHeads, WordHeadsConfig
from drsparse.settings import Positive, Settings

Batch = Mapping[str, Array]
_DISTANCES = np.array([-24, -16, -11, -8, -6, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 7, 9, 12, 17, 25])


@dataclasses.dataclass(frozen=True)
class LexicalConfig(Settings):
    """The shape of the networks.

    Attributes:
        tagger: The layers in which a word sees the templates that other words have picked.
        linker: The layers in which nodes see one another.
        link_width: The width of the vectors whose product scores a pair of nodes.
        clue_width: The width of the embedding of a hashed feature, such as a word's shape.
        clue_rows: The rows of each table of such embeddings: one for words, one for fillers.
        word_heads: Heads for dependencies, senses and anaphora. They are for English SBN, and a
            model that has them reads each sentence on its own.
    """

    encoder: StackConfig
    tagger: StackConfig
    linker: StackConfig
    link_width: Positive = 128
    clue_width: Positive = 64
    clue_rows: Positive = 8192
    dtype: str = "auto"
    word_heads: WordHeadsConfig | None = None


class Sizes(NamedTuple):
    """The tables and counts of an inventory that fix the sizes of the networks.

    `template_items` lists the items of each template, and `item_parts` the parts of each item. Id 0
    is padding.
    """

    template_items: Int[np.ndarray, "templates items"]
    item_parts: Int[np.ndarray, "items parts"]
    parts: int
    labels: int


def _bag(table: Any, ids: Any) -> Any:
    """Returns the sum of the embeddings of `ids` along the last axis. Id 0 is padding."""
    return (table[ids] * (ids > 0)[..., None]).sum(axis=-2)


def _table(rows: int, width: int, std: float = 0.02) -> nn.Embed:
    return layers.embedding(rows, width, None, std)


def _dense(width: int, dtype: DTypeLike, variance: float = 1.0) -> nn.Dense:
    return layers.dense(width, (None, None), dtype, variance=variance)


class Tagger(nn.Module):
    """Scores each word's templates. A template's vector is its own plus those of its parts."""

    config: LexicalConfig
    sizes: Sizes
    dtype: DTypeLike

    def setup(self) -> None:
        config, width = self.config, self.config.tagger.width
        # Stored weights call the embeddings of the hashed features `clues`.
        self.clues = _table(config.clue_rows, config.clue_width)
        self.clues_in = _dense(config.encoder.width, self.dtype, 0.02)
        self.clues_out = _dense(config.encoder.width, self.dtype)
        self.hidden = _dense(width, self.dtype)
        self.hidden_norm = layers.layer_norm(config.tagger, self.dtype)
        self.parts = _table(self.sizes.parts, width)
        self.templates = _table(len(self.sizes.template_items), width)
        self.picked = _dense(width, self.dtype, 16.0)
        self.stack = Stack(config.tagger, self.dtype)

    def embed_features(
        self, features: Int[Array, "batch length features"]
    ) -> tuple[States, States]:
        """Returns two vectors of a word's features, to add to the encoder's input and output."""
        vectors = _bag(self.clues.embedding, features)
        return self.clues_in(vectors), self.clues_out(vectors)

    def vectors(self) -> Float[Array, "templates width"]:
        """Returns the embedding of each template."""
        items = _bag(self.parts.embedding, self.sizes.item_parts)
        return self.templates.embedding + _bag(items, self.sizes.template_items)

    def first(self, states: States, vectors: Array) -> tuple[States, Array]:
        """Runs the first pass, in which no word sees another's template.

        Returns the words' hidden states and their logits.
        """
        hidden = self.hidden_norm(nn.gelu(self.hidden(states)))
        return hidden, self._logits(hidden, vectors)

    def again(self, batch: Batch, hidden: States, vectors: Array, picked: Array) -> Array:
        """Runs a later pass, and returns the logits given the templates `picked` so far.

        `picked` is 0 for each word that has not picked yet.
        """
        segments = batch["encoder_segment_ids"]
        inputs = hidden + self.picked(vectors[picked])
        states, _ = self.stack(inputs, batch["encoder_positions"], segment_mask(segments, segments))
        return self._logits(states, vectors)

    def _logits(self, states: States, vectors: Array) -> Float[Array, "batch length templates"]:
        logits = layers.dropout(self, states, self.config.tagger.dropout) @ vectors.T
        return jnp.where(np.arange(len(vectors)) > 0, logits, MASKED)


class Linker(nn.Module):
    """Scores each node's parent, its edges and their labels, and the fillers of its slots."""

    config: LexicalConfig
    sizes: Sizes
    dtype: DTypeLike

    def setup(self) -> None:
        config, width = self.config, self.config.linker.width
        self.words = _dense(width, self.dtype)
        self.parts = _table(self.sizes.parts, width, 0.2)
        self.stack = Stack(config.linker, self.dtype)
        self.pairs = _dense(4 * (config.link_width + len(_DISTANCES) + 4), self.dtype, 0.1)
        self.pair_hidden = _dense(2 * width, self.dtype)
        self.roles = _dense(4 * config.link_width, self.dtype)
        self.distances = _table(len(_DISTANCES) + 1, config.link_width, 0.2)
        self.labels = _table(self.sizes.labels, 2 * config.link_width)
        self.query = _dense(config.clue_width + config.encoder.width + 1, self.dtype, 0.1)
        self.clues = _table(config.clue_rows, config.clue_width)
        self.arc_weights = _dense(8, self.dtype, 0.1)

    def nodes(self, batch: Batch, words: States) -> States:
        """Returns a state for each node, given that of its word."""
        parts = jnp.asarray(self.sizes.item_parts)[batch["node_items"]]
        inputs = self.words(words) + _bag(self.parts.embedding, parts)
        segments = batch["node_segment_ids"]
        return self.stack(inputs, batch["node_positions"], segment_mask(segments, segments))[0]

    def links(
        self, batch: Batch, nodes: States, is_box: Array, arcs: Array | None = None
    ) -> tuple[Array, Array]:
        """Returns, for each pair of nodes, the logits of an edge and of the second as parent.

        Args:
            arcs: The probability that the second node's word is the head of the first's.
        """
        places, count = np.arange(nodes.shape[1]), len(_DISTANCES) + 1
        distances = np.eye(count, dtype=np.float32)[_bucket(places - places[:, None])]
        words, boxes = batch["node_words"], jnp.cumsum(is_box, axis=1)
        steps = words[:, None] - words[:, :, None]
        signs = (steps == 0, jnp.abs(steps) == 1, boxes[:, None] == (boxes - is_box)[:, :, None])
        hidden = layers.dropout(self, nn.gelu(self.pair_hidden(nodes)), self.config.linker.dropout)
        ends = jnp.split(self.pairs(hidden).astype(jnp.float32), 4, axis=-1)

        def score(source: Array, target: Array) -> Array:
            logits = jnp.einsum("bsw,btw->bst", source[..., count + 3 :], target[..., count + 3 :])
            logits += jnp.einsum("bsd,std->bst", source[..., :count], distances)
            logits += jnp.einsum("btd,std->bst", target[..., :count], distances)
            for index, sign in enumerate(signs, count):
                logits += sign * (source[:, :, None, index] + target[:, None, :, index])
            return logits

        edges, parents = score(*ends[:2]) - 2, score(*ends[2:]) + 3 * signs[2]
        if arcs is None:
            return edges, parents
        weights = 3 * self.arc_weights(hidden).astype(jnp.float32)
        weights = weights[:, :, None, :4] + weights[:, None, :, 4:]
        up, down = arcs, arcs.swapaxes(1, 2)
        edges += up * (weights[..., 0] + 1) + down * (weights[..., 1] + 2)
        return edges, parents + up * weights[..., 2] + down * weights[..., 3]

    def label(self, nodes: States, targets: Int[Array, "batch length edges"]) -> Array:
        """Returns the logits of the labels from each node to some others of its row."""
        source, target = jnp.split(self.roles(nodes), 2, axis=-1)
        target = jnp.einsum("bset,btw->bsew", nn.one_hot(targets, nodes.shape[1]), target)
        (left, first), (right, second) = (jnp.split(x, 2, -1) for x in (source[:, :, None], target))
        distances = nn.one_hot(
            _bucket(targets - np.arange(nodes.shape[1])[:, None]), len(_DISTANCES) + 1
        )
        hidden = jnp.concatenate(
            [nn.gelu(left + right + distances @ self.distances.embedding), first * second], axis=-1
        )
        return layers.dropout(self, hidden, self.config.linker.dropout) @ self.labels.embedding.T

    def filler_queries(self, nodes: States, words: States) -> Float[Array, "batch length query"]:
        """Returns a vector for each node, with which `filler_scores` ranks its candidates."""
        both = jnp.concatenate([nodes, words], axis=-1)
        return self.query(layers.dropout(self, both, self.config.linker.dropout)).astype(
            jnp.float32
        )


def _bucket(distances: Any) -> Any:
    """Returns the number of the range of `_DISTANCES` that each signed distance falls in."""
    return (distances[..., None] >= _DISTANCES).sum(axis=-1)


def filler_scores(queries: Any, table: Any, features: Any, glosses: Any, overlaps: Any) -> Any:
    """Scores candidates by their features, their glosses, and how near those are to the sentence.

    It takes JAX's arrays in training, and NumPy's in parsing, where their number varies.
    """
    width = table.shape[1]
    keys = _bag(table, features)
    scores = (queries[..., :width] * keys).sum(axis=-1) + 4 * keys[..., 0]
    return (
        scores + (queries[..., width:-1] * glosses).sum(axis=-1) + 8 * queries[..., -1] * overlaps
    )


class LexicalNetwork(nn.Module):
    """The encoder, the tagger, the linker and, if the config has them, the word heads."""

    config: LexicalConfig
    sizes: Sizes

    def setup(self) -> None:
        dtype = layers.compute_dtype(self.config.dtype)
        self.encoder = Stack(self.config.encoder, dtype)
        self.tagger = Tagger(self.config, self.sizes, dtype)
        self.linker = Linker(self.config, self.sizes, dtype)
        if heads := self.config.word_heads:
            self.heads = WordHeads(heads, self.config.clue_width, self.config.encoder.width, dtype)

    def encode(self, batch: Batch) -> States:
        """Returns a state for each piece. The pieces' own vectors are frozen, and in the batch."""
        below, above = self.tagger.embed_features(batch["encoder_features"])
        segments = batch["encoder_segment_ids"]
        states, _ = self.encoder(
            batch["encoder_vectors"] + below,
            batch["encoder_positions"],
            segment_mask(segments, segments),
        )
        # A sentence encoder's states are small, and differ little within a sentence.
        return layers.dropout(self, nn.standardize(states) + above, self.config.encoder.dropout)
