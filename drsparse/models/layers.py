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
from jaxtyping import Array, Float, Int

from drsparse.errors import DrsparseError
from drsparse.models.attention import Bias, Mask, attend
from drsparse.models.products import product
from drsparse.settings import Magnitude, Positive, Settings, Share


@functools.partial(jax.checkpoint, prevent_cse=False)
def gelu(inputs: Array) -> Array:
    """The exact GELU. `erf` is quicker than the `erfc` in Flax's, and cheap to compute again."""
    wide = inputs.astype(jnp.float32)
    return (wide * (1 + jax.lax.erf(wide * 0.5**0.5)) / 2).astype(inputs.dtype)


_ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    "relu": nn.relu,
    "gelu": gelu,
    "gated_gelu": functools.partial(nn.gelu, approximate=True),
}

States = Float[Array, "batch length embed"]
Positions = Int[Array, "batch length"]


@dataclasses.dataclass(frozen=True)
class StackConfig(Settings):
    """The shape of an encoder or a decoder.

    Attributes:
        head_width: The width of each head, if not `width / heads`.
        activation: `gated_gelu` is T5 1.1's: the tanh GELU of one projection, times another.
        positions: `learned` is BERT's way: a table of `max_positions`, then a layer norm.
            `relative` is T5's: a bias for each of `position_buckets`, up to `max_distance`.
        norm: `rms` rescales without centring, and has no bias.
        norm_first: Whether each block is normalised before it, or after it as in BERT.
        biases: Whether the dense layers have biases.
        scale_scores: Whether attention scores are divided by the root of a head's width.
    """

    layers: Positive = 6
    width: Positive = 512
    heads: Positive = 8
    mlp_width: Positive = 2048
    activation: Literal["relu", "gelu", "gated_gelu"] = "relu"
    positions: Literal["sinusoidal", "rotary", "learned", "relative"] = "sinusoidal"
    max_positions: Positive = 512
    norm_first: bool = True
    norm_epsilon: Magnitude = 1e-6
    dropout: Share = 0.1
    attention_dropout: Share = 0.0
    mlp_dropout: Share = 0.0
    head_width: Positive | None = None
    position_buckets: Positive = 32
    max_distance: Positive = 128
    norm: Literal["layer", "rms"] = "layer"
    biases: bool = True
    scale_scores: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.head_width is None and self.width % (2 * self.heads):
            raise DrsparseError(
                f"a width of {self.width} cannot be split into {self.heads} heads of even width; "
                f"make it a multiple of {2 * self.heads}"
            )
        if self.width % 2 or self.kv_width % 2:
            raise DrsparseError("StackConfig.width and head_width must be even")
        if not 2 <= self.position_buckets // 2 < self.max_distance:
            raise DrsparseError(
                "StackConfig.position_buckets must be 4 or more, and under twice max_distance"
            )

    @property
    def kv_width(self) -> int:
        """The width of one head."""
        return self.head_width or self.width // self.heads


class KeysValues(NamedTuple):
    keys: Float[Array, "batch heads keys kv"]
    values: Float[Array, "batch heads keys kv"]


def compute_dtype(name: str) -> DTypeLike:
    """Returns the type to compute in. Weights, norms and logits stay in float32."""
    if name == "auto":
        return jnp.float32 if jax.default_backend() == "cpu" else jnp.bfloat16
    return jnp.dtype(name)


def dense(
    width: int,
    axes: tuple[str | None, str | None],
    dtype: DTypeLike,
    name: str | None = None,
    *,
    bias: bool = True,
    variance: float = 1.0,
) -> nn.Dense:
    """Returns a dense layer that starts with `variance` times Xavier's variance."""
    init = nn.initializers.variance_scaling(variance, "fan_avg", "uniform")
    return nn.Dense(
        width,
        use_bias=bias,
        dtype=dtype,
        kernel_init=nn.with_logical_partitioning(init, axes),
        bias_init=nn.with_logical_partitioning(nn.initializers.zeros, axes[1:]),
        dot_general=_apply_kernel,
        name=name,
    )


def _apply_kernel(inputs: Array, kernel: Array, *_: object, **__: object) -> Array:
    rows = "abcd"[: inputs.ndim - 1]
    return product(f"{rows}i,io->{rows}o", inputs, kernel)


def padded_rows(rows: int) -> int:
    """Rounds a table's rows up to a multiple of 128, which suits a TPU and any mesh."""
    return -(-rows // 128) * 128


def embedding(
    rows: int, width: int, axis: str | None, std: float, name: str | None = None
) -> nn.Embed:
    init = nn.with_logical_partitioning(nn.initializers.normal(std), (axis, "embed"))
    return nn.Embed(rows, width, embedding_init=init, name=name)


def layer_norm(config: StackConfig, dtype: DTypeLike, name: str | None = None) -> nn.Module:
    kind = nn.RMSNorm if config.norm == "rms" else nn.LayerNorm
    return kind(epsilon=config.norm_epsilon, dtype=dtype, name=name)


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


def rotate(heads: Array, waves: Array | None) -> Array:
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
        config = self.config
        project = functools.partial(dense, dtype=self.dtype, bias=config.biases)
        inward = functools.partial(project, config.heads * config.kv_width, ("embed", "joined_kv"))
        # Unscaled scores start as small as scaled ones do.
        self.query = inward(variance=1 if config.scale_scores else 1 / config.kv_width)
        self.key, self.value = inward(), inward()
        self.out = project(config.width, ("joined_kv", "embed"))

    def keys_values(self, states: States, waves: Array | None = None) -> KeysValues:
        keys, values = self._heads(self.key(states)), self._heads(self.value(states))
        return KeysValues(rotate(keys, waves), values)

    def __call__(
        self,
        states: States,
        memory: KeysValues,
        mask: Mask,
        waves: Array | None = None,
        bias: Bias | None = None,
        causal: bool = False,
    ) -> States:
        queries = rotate(self._heads(self.query(states)), waves)
        if self.config.scale_scores:
            queries *= queries.shape[-1] ** -0.5
        # As in t5x, all queries drop the same keys. That needs no table of scores.
        kept = dropout(self, jnp.ones_like(memory.values[..., :1]), self.config.attention_dropout)
        mixed = attend(queries, memory.keys, memory.values * kept, mask, bias, causal)
        return self.out(mixed.swapaxes(1, 2).reshape(*states.shape[:2], -1))

    def _heads(self, joined: Array) -> Float[Array, "batch heads length kv"]:
        heads = joined.reshape(*joined.shape[:2], self.config.heads, -1).swapaxes(1, 2)
        return nn.with_logical_constraint(heads, ("batch", "heads", "length", "kv"))


class Mlp(nn.Module):
    config: StackConfig
    dtype: DTypeLike

    @nn.compact
    def __call__(self, states: States) -> States:
        config = self.config
        project = functools.partial(dense, dtype=self.dtype, bias=config.biases)
        inward = functools.partial(project, config.mlp_width, ("embed", "mlp"))
        hidden = _ACTIVATIONS[config.activation](inward(name="wi")(states))
        if config.activation == "gated_gelu":
            hidden *= inward(name="wi_linear")(states)
        hidden = dropout(self, hidden, config.mlp_dropout)
        hidden = nn.with_logical_constraint(hidden, ("batch", "length", "mlp"))
        return project(config.width, ("mlp", "embed"), name="wo")(hidden)
