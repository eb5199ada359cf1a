"""BERT: the encoder-decoder's encoder, with an output layer that is tied to its embedding."""

import flax.linen as nn
import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, Int

from drsparse.models import layers
from drsparse.models.layers import StackConfig, States
from drsparse.models.products import product
from drsparse.models.stack import Layer, Stack, segment_mask
from drsparse.models.transformer import Batch


class Bert(nn.Module):
    """An encoder with BERT's output layer for masked tokens."""

    config: StackConfig
    vocabulary: int
    dtype_name: str = "auto"

    @property
    def rows(self) -> int:
        return layers.padded_rows(self.vocabulary)

    def setup(self) -> None:
        config, dtype = self.config, layers.compute_dtype(self.dtype_name)
        self.embedding = layers.embedding(self.rows, config.width, "vocab", 0.02)
        self.encoder = Stack(config, dtype)
        self.transform = layers.dense(config.width, (None, "embed"), dtype)
        self.transform_norm = layers.layer_norm(config, dtype)

    def encode(self, batch: Batch) -> States:
        segments, embedded = batch["encoder_segment_ids"], self.embedding(batch["encoder_tokens"])
        return self.encoder(embedded, batch["encoder_positions"], segment_mask(segments, segments))[
            0
        ]

    @nn.compact
    def __call__(
        self, batch: Batch, places: Int[Array, "batch masked"]
    ) -> Float[Array, "batch masked vocabulary"]:
        """Scores every token at some places of each row."""
        states = jax.vmap(lambda row, index: row[index])(self.encode(batch), places)
        states = self.transform_norm(layers.gelu(self.transform(states)))
        table = self.embedding.embedding.astype(states.dtype)
        logits = product("bme,ve->bmv", states, table, wide=True)
        zeros = nn.with_logical_partitioning(nn.initializers.zeros, ("vocab",))
        bias = nn.unbox(self.param("output_bias", zeros, (self.rows,)))
        return (logits + bias)[..., : self.vocabulary]


def layer_states(
    bert: Bert, params: dict, batch: Batch
) -> Float[Array, "layers batch length embed"]:
    """Returns the output of each layer, from the lowest up."""
    _, kept = bert.apply(
        {"params": params},
        batch,
        method="encode",
        capture_intermediates=lambda module, method: type(module) is Layer and method == "__call__",
    )
    calls = kept["intermediates"]["encoder"]
    return jnp.stack([calls[f"layers_{i}"]["__call__"][0][0] for i in range(bert.config.layers)])
