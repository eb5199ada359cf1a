"""A stack of Transformer layers, which serves as an encoder or as a decoder."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
from jax.typing import DTypeLike
from jaxtyping import Array, Float, Int

from drsparse.models import layers
from drsparse.models.attention import Mask
from drsparse.models.layers import KeysValues, Positions, StackConfig, States
from drsparse.models.relative_positions import RelativeBias


class Memory(NamedTuple):
    """What a decoder reads of the encoder: keys and values for each layer, and which to read."""

    layers: Sequence[KeysValues]
    mask: Mask
    biases: Float[Array, "layers batch heads length source"] | None = None

    def of_layer(self, index: int) -> tuple[KeysValues, Mask, Array | None]:
        return self.layers[index], self.mask, None if self.biases is None else self.biases[index]


class Cache(NamedTuple):
    """Each layer's keys and values so far, where the new ones go, and each key's position."""

    layers: Sequence[KeysValues]
    end: Int[Array, ""]
    positions: Int[Array, " keys"]


def segment_mask(queries: Int[Array, "batch length"], keys: Int[Array, "batch keys"]) -> Mask:
    """Lets each position see only its own example, given the segment ids of packed rows."""
    return queries[:, :, None] == keys[:, None, :]


class Layer(nn.Module):
    """Self-attention, then attention to the encoder if this is a decoder's, then an MLP."""

    config: StackConfig
    dtype: DTypeLike

    def setup(self) -> None:
        self.attention = layers.Attention(self.config, self.dtype)
        self.attention_norm = layers.layer_norm(self.config, self.dtype)
        self.cross_attention = layers.Attention(self.config, self.dtype)
        self.cross_attention_norm = layers.layer_norm(self.config, self.dtype)
        self.mlp = layers.Mlp(self.config, self.dtype)
        self.mlp_norm = layers.layer_norm(self.config, self.dtype)

    def __call__(
        self,
        states: States,
        mask: Mask,
        waves: Array | None,
        bias: Array | None,
        memory: tuple[KeysValues, Mask, Array | None] | None,
        cache: tuple[KeysValues, Array] | None,
    ) -> tuple[States, KeysValues]:
        seen: KeysValues

        def attend(inputs: States) -> States:
            nonlocal seen
            seen = self.attention.keys_values(inputs, waves)
            if cache:
                seen = jax.tree.map(
                    lambda old, new: jax.lax.dynamic_update_slice_in_dim(old, new, cache[1], 2),
                    cache[0],
                    seen,
                )
            return self.attention(inputs, seen, mask, waves, bias, bool(memory and not cache))

        states = self._residual(states, attend, self.attention_norm)
        if memory:
            source, source_mask, source_bias = memory
            states = self._residual(
                states,
                lambda x: self.cross_attention(x, source, source_mask, bias=source_bias),
                self.cross_attention_norm,
            )
        return self._residual(states, self.mlp, self.mlp_norm), seen

    def _residual(
        self, states: States, block: Callable[[States], States], norm: nn.Module
    ) -> States:
        first = self.config.norm_first
        states += layers.dropout(
            self, block(norm(states) if first else states), self.config.dropout
        )
        states = nn.with_logical_constraint(states, ("batch", "length", "embed"))
        return states if first else norm(states)


class Stack(nn.Module):
    """Adds positions to embedded tokens, and runs them through the layers."""

    config: StackConfig
    dtype: DTypeLike

    def setup(self) -> None:
        config = self.config
        self.layers = [Layer(config, self.dtype) for _ in range(config.layers)]
        self.positions = layers.embedding(config.max_positions, config.width, None, 0.02)
        self.relative_bias = RelativeBias(config)
        self.input_norm = layers.layer_norm(config, self.dtype)
        self.output_norm = layers.layer_norm(config, self.dtype)

    def read(self, encoded: States) -> list[KeysValues]:
        """Returns each layer's keys and values of an encoder's output."""
        return [layer.cross_attention.keys_values(encoded) for layer in self.layers]

    def __call__(
        self,
        states: States,
        positions: Positions,
        mask: Mask,
        memory: Memory | None = None,
        cache: Cache | None = None,
        additions: Mapping[int, States] | None = None,
    ) -> tuple[States, list[KeysValues]]:
        """Returns the output states, and each layer's own keys and values, the cache included.

        Args:
            additions: What to add to the input of some layers, by their index.
        """
        config, waves, bias = self.config, None, None
        if config.positions == "learned":
            states = self.input_norm(states + self.positions(positions))
        elif config.positions == "sinusoidal":
            states += layers.sinusoids(positions, config.width)
        elif config.positions == "rotary":
            waves = layers.sinusoids(positions, config.kv_width)
        elif cache:
            bias = self.relative_bias(cache.positions - positions[..., None], two_sided=False)
        else:
            # Each packed example is contiguous, so all rows have the same offsets.
            places = jnp.arange(states.shape[1])[None]
            bias = self.relative_bias(places - places[..., None], two_sided=memory is None)
        states = layers.dropout(self, states.astype(self.dtype), config.dropout)
        seen = []
        for index, layer in enumerate(self.layers):
            if additions and index in additions:
                states += additions[index].astype(self.dtype)
            states, own = layer(
                states,
                mask,
                waves,
                bias,
                memory.of_layer(index) if memory else None,
                (cache.layers[index], cache.end) if cache else None,
            )
            seen.append(own)
        return self.output_norm(states) if config.norm_first else states, seen
