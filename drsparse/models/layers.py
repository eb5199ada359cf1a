"""The parts of a Transformer layer. Each parameter names its logical axes, as t5x does."""

import dataclasses
import functools
from collections.abc import Callable
from typing import Literal, NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
from jax.typing import DTypeLike
from jaxtyping import Array, Bool, Float, Int

from drsparse.errors import DrsparseError
from drsparse.settings import Magnitude, Positive, Settings, Share

MASKED = -1e9  # Finite, because a row of -inf has a NaN softmax.

_ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    "relu": nn.relu,
    "gelu": functools.partial(nn.gelu, approximate=False),
}

States = Float[Array, "batch length embed"]
Positions = Int[Array, "batch length"]
Mask = Bool[Array, "batch length keys"]


@dataclasses.dataclass(frozen=True)
class StackConfig(Settings):
    """The shape of an encoder or a decoder.

    Attributes:
        positions: `learned` is BERT's way: a table of `max_positions`, then a layer norm.
        norm_first: Whether each block is normalised before it, or after it as in BERT.
    """

    layers: Positive = 6
    width: Positive = 512
    heads: Positive = 8
    mlp_width: Positive = 2048
    activation: Literal["relu", "gelu"] = "relu"
    positions: Literal["sinusoidal", "rotary", "learned"] = "sinusoidal"
    max_positions: Positive = 512
    norm_first: bool = True
    norm_epsilon: Magnitude = 1e-6
    dropout: Share = 0.1
    attention_dropout: Share = 0.0
    mlp_dropout: Share = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.width % (2 * self.heads):
            raise DrsparseError(
                f"a width of {self.width} cannot be split into {self.heads} heads of even width; "
                f"make it a multiple of {2 * self.heads}"
            )


class KeysValues(NamedTuple):
    keys: Float[Array, "batch heads keys kv"]
    values: Float[Array, "batch heads keys kv"]


def compute_dtype(name: str) -> DTypeLike:
    """Returns the type to compute in. Weights, norms and logits stay in float32."""
    if name == "auto":
        return jnp.float32 if jax.default_backend() == "cpu" else jnp.bfloat16
    return jnp.dtype(name)


def dense(
    width: int, axes: tuple[str | None, str | None], dtype: DTypeLike, name: str | None = None
) -> nn.Dense:
    return nn.Dense(
        width,
        dtype=dtype,
        kernel_init=nn.with_logical_partitioning(nn.initializers.xavier_uniform(), axes),
        bias_init=nn.with_logical_partitioning(nn.initializers.zeros, axes[1:]),
        name=name,
    )


def embedding(
    rows: int, width: int, axis: str | None, std: float, name: str | None = None
) -> nn.Embed:
    init = nn.with_logical_partitioning(nn.initializers.normal(std), (axis, "embed"))
    return nn.Embed(rows, width, embedding_init=init, name=name)


def layer_norm(config: StackConfig, dtype: DTypeLike, name: str | None = None) -> nn.LayerNorm:
    return nn.LayerNorm(epsilon=config.norm_epsilon, dtype=dtype, name=name)


def dropout(module: nn.Module, inputs: Array, rate: float) -> Array:
    """Drops a share of `inputs`, if the module was given a `dropout` key.

    The mask is a hash (MurmurHash3's finaliser) of each element's index. That fuses with the
    operations around it, where drawing it from `jax.random` takes a fifth of a step on a CPU,
    and it is the same on every mesh.
    """
    if not rate or not module.has_rng("dropout"):
        return inputs
    offset, salt = jax.random.key_data(module.make_rng("dropout"))[:2]
    bits = jax.lax.iota(np.uint32, inputs.size).reshape(inputs.shape) + offset
    bits = (bits ^ (bits >> 16) ^ salt) * np.uint32(0x85EBCA6B)
    bits = (bits ^ (bits >> 13)) * np.uint32(0xC2B2AE35)
    return jnp.where(bits >= np.uint32(rate * 2**32), inputs / (1 - rate), 0)


def sinusoids(positions: Positions, width: int) -> Float[Array, "batch length width"]:
    """Returns the sines, then the cosines, of each position at `width / 2` frequencies."""
    angles = positions[..., None] * 10_000.0 ** -np.linspace(0, 1, width // 2, endpoint=False)
    waves = jnp.concatenate([jnp.sin(angles), jnp.cos(angles)], axis=-1)
    # Or the compiler computes them anew inside each operation that reads them.
    return jax.lax.optimization_barrier(waves)


def _rotate(heads: Array, waves: Array | None) -> Array:
    """Applies rotary positions (Su et al., 2021)."""
    if waves is None:
        return heads
    sin, cos = jnp.split(waves[:, None].astype(heads.dtype), 2, axis=-1)
    first, second = jnp.split(heads, 2, axis=-1)
    return jnp.concatenate([first * cos - second * sin, second * cos + first * sin], axis=-1)


class Attention(nn.Module):
    """Multi-head attention, with its keys and values apart so that they can be cached."""

    config: StackConfig
    dtype: DTypeLike

    def setup(self) -> None:
        inward = functools.partial(dense, self.config.width, ("embed", "joined_kv"), self.dtype)
        self.query, self.key, self.value = inward(), inward(), inward()
        self.out = dense(self.config.width, ("joined_kv", "embed"), self.dtype)

    def keys_values(self, states: States, waves: Array | None = None) -> KeysValues:
        keys, values = self._heads(self.key(states)), self._heads(self.value(states))
        return KeysValues(_rotate(keys, waves), values)

    def __call__(
        self, states: States, memory: KeysValues, mask: Mask, waves: Array | None = None
    ) -> States:
        queries = _rotate(self._heads(self.query(states)), waves)
        scores = jnp.einsum("bhqd,bhkd->bhqk", queries * queries.shape[-1] ** -0.5, memory.keys)
        weights = nn.softmax(jnp.where(mask[:, None], scores.astype(jnp.float32), MASKED))
        weights = dropout(self, weights.astype(self.dtype), self.config.attention_dropout)
        mixed = jnp.einsum("bhqk,bhkd->bhqd", weights, memory.values)
        return self.out(mixed.swapaxes(1, 2).reshape(states.shape))

    def _heads(self, joined: Array) -> Float[Array, "batch heads length kv"]:
        heads = joined.reshape(*joined.shape[:2], self.config.heads, -1).swapaxes(1, 2)
        return nn.with_logical_constraint(heads, ("batch", "heads", "length", "kv"))


class Mlp(nn.Module):
    config: StackConfig
    dtype: DTypeLike

    @nn.compact
    def __call__(self, states: States) -> States:
        hidden = dense(self.config.mlp_width, ("embed", "mlp"), self.dtype, "wi")(states)
        hidden = dropout(
            self, _ACTIVATIONS[self.config.activation](hidden), self.config.mlp_dropout
        )
        hidden = nn.with_logical_constraint(hidden, ("batch", "length", "mlp"))
        return dense(self.config.width, ("mlp", "embed"), self.dtype, "wo")(hidden)
