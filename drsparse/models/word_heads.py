"""The lexical parser's heads on words, which corpora without DRSs can train.

Treebanks train the dependencies, whose scores the linker takes as features. Sense-tagged text
trains the choice of a concept, and coreference the choice of an antecedent.
"""

import dataclasses
from typing import Any

import flax.linen as nn
import jax.numpy as jnp
from jax.typing import DTypeLike
from jaxtyping import Array, Float, Int

from drsparse.models import layers
from drsparse.models.layers import States
from drsparse.settings import Positive, Settings, Share

SYNTAX_TAGS = 128  # Parts of speech and relations are hashed to so many classes.
PAIR_FEATURES = 160  # The kinds of pair of an anaphor and a candidate.


@dataclasses.dataclass(frozen=True)
class WordHeadsConfig(Settings):
    """The shape of the heads.

    Attributes:
        pair_width: The width of the vectors whose product scores a pair of words.
        sense_rows: How many vectors the hashed features of the fillers share.
    """

    width: Positive = 256
    pair_width: Positive = 64
    sense_rows: Positive = 24576
    dropout: Share = 0.15


class WordHeads(nn.Module):
    """Scores dependencies, word senses and antecedents from the encoder's states."""

    config: WordHeadsConfig
    feature_width: int
    gloss_width: int
    dtype: DTypeLike

    def setup(self) -> None:
        def dense(width: int, variance: float = 1.0) -> nn.Dense:
            return layers.dense(width, (None, None), self.dtype, variance=variance)

        config = self.config
        self.syntax_hidden = dense(config.width)
        self.arc_ends = dense(4 * config.pair_width, 0.1)
        self.tag_logits = dense(2 * SYNTAX_TAGS)
        self.sense_hidden = dense(config.width)
        self.query = dense(self.feature_width + self.gloss_width + 1, 0.1)
        # Stored weights call the embeddings of the hashed features `clues`.
        self.clues = layers.embedding(config.sense_rows, self.feature_width, None, 0.02)
        self.mention_hidden = dense(config.width)
        self.mention_ends = dense(4 * config.pair_width, 0.3)
        self.pairs = layers.embedding(PAIR_FEATURES, config.pair_width, None, 0.2)

    def _hidden(self, layer: nn.Dense, states: States) -> States:
        return layers.dropout(self, nn.gelu(layer(states)), self.config.dropout)

    def syntax(self, states: States, words: Int[Array, "batch length"]) -> tuple[Array, Array]:
        """Returns the logits of dependency arcs, and of each word's part of speech and relation.

        The arc at `[i, j]` says that word `j` is the head of word `i`.

        Args:
            words: The number of each state's word in its sentence.
        """
        hidden = self._hidden(self.syntax_hidden, states)
        ends = self.arc_ends(hidden).astype(jnp.float32)
        waves = layers.sinusoids(words, ends.shape[-1] // 2)
        dependents, heads = (layers.rotate(x[:, None], waves)[:, 0] for x in jnp.split(ends, 2, -1))
        tags = self.tag_logits(hidden).reshape(*hidden.shape[:2], 2, SYNTAX_TAGS)
        return jnp.einsum("bdw,bhw->bdh", dependents, heads) - 3, tags.astype(jnp.float32)

    def filler_queries(self, states: States) -> Float[Array, "batch length query"]:
        """Returns a vector for each word, with which `filler_scores` ranks its candidates."""
        return self.query(self._hidden(self.sense_hidden, states)).astype(jnp.float32)

    def mentions(self, states: States) -> Float[Array, "batch length mention"]:
        """Returns each word's vector as anaphor and as antecedent, for `antecedent_scores`."""
        return self.mention_ends(self._hidden(self.mention_hidden, states)).astype(jnp.float32)


def antecedent_scores(anaphors: Any, candidates: Any, features: Any, table: Any) -> Any:
    """Scores pairs of `mentions`, given the kind of each pair. Having no antecedent scores 0.

    It takes JAX's arrays in training, and NumPy's in parsing, where a document has any length.
    """
    width = table.shape[1]
    hidden = anaphors[..., :width] + candidates[..., width : 2 * width] + table[features]
    # No pair has feature 0, so that row holds the weights of the hidden layer.
    linear = (hidden * (hidden > 0) * table[0]).sum(axis=-1)
    product = anaphors[..., 2 * width : 3 * width] * candidates[..., 3 * width :]
    return linear + product.sum(axis=-1) / 4
