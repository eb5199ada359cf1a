"""Tells a copying decoder which words it has copied, and how far each word is from the last.

A term names a sentence's words once each, mostly from left to right. Without this, the decoder has
to learn that from the data, and on long sentences it skips phrases or repeats them.
"""

import flax.linen as nn
import jax.numpy as jnp
from jaxtyping import Array, Bool, Float, Int

from drsparse.models import layers
from drsparse.models.layers import StackConfig, States

_BEHIND, _AHEAD = 5, 10  # Words further than this from the last copy are not told apart.
_DISTANCES = _BEHIND + 1 + _AHEAD
_BUCKETS = 2 * _DISTANCES
_GAIN = 8.0  # Adam's steps are too small for a bias that has to reach several units.

Buckets = Float[Array, "batch length source buckets"]
CopiedAt = Int[Array, "batch length source"]  # The last step that copied each piece, or else 0.


def buckets(
    copied_at: CopiedAt, words: Int[Array, "batch source"], own: Bool[Array, "batch #length source"]
) -> Buckets:
    """Returns a one-hot vector for each piece's distance from the last copy, and if it is copied.

    Args:
        words: The number of the word that each piece is in.
        own: Which pieces belong to the example of each step. The first stands in for a last copy.
    """
    last = jnp.take_along_axis(words, jnp.where(own, copied_at, -1).argmax(axis=-1), axis=1)
    distances = jnp.clip(words[:, None] - last[..., None], -_BEHIND, _AHEAD) + _BEHIND
    return nn.one_hot(distances + _DISTANCES * (copied_at > 0), _BUCKETS)


class Coverage(nn.Module):
    """Learned biases on the decoder's attention to the source, and on its scores for copying."""

    config: StackConfig

    def setup(self) -> None:
        shape = (_BUCKETS, self.config.layers, self.config.heads)
        self.table = self.param("embedding", nn.initializers.normal(0.5 / _GAIN), shape)
        self.copy_bias = layers.dense(_BUCKETS, ("embed", None), jnp.float32, variance=0.1)

    def attention(self, chosen: Buckets) -> Float[Array, "layers batch heads length source"]:
        return jnp.einsum("btsn,nlh->lbhts", chosen, _GAIN * self.table)

    def copying(self, chosen: Buckets, states: States) -> Float[Array, "batch length source"]:
        return jnp.einsum("btsn,btn->bts", chosen, self.copy_bias(states))
