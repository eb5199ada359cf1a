"""Dot-product attention: cuDNN's kernel on a GPU that has it, and plain products elsewhere."""

import jax
import jax.numpy as jnp
from jaxtyping import Array, Bool, Float

from drsparse.models.products import product

MASKED = -1e9  # Finite, because a row of -inf has a NaN softmax.
_BLOCK = 128
_MOST_BLOCKS = 4

Mask = Bool[Array, "batch #length keys"]
Queries = Float[Array, "batch heads length kv"]
Keys = Float[Array, "batch heads keys kv"]
Bias = Float[Array, "#batch heads #length keys"]


def attend(
    queries: Queries, keys: Keys, values: Keys, mask: Mask, bias: Bias | None, causal: bool
) -> Queries:
    """Returns the values weighed by the softmax of the scores, which are not scaled here.

    Args:
        causal: Whether `mask` hides every later key, so that those need not be scored.
    """
    length = queries.shape[2]
    if bias is None and _has_kernel(queries, keys):
        return _fused(queries, keys, values, mask, causal)
    if not causal:
        return _plain(queries, keys, values, mask, bias)
    size = -(-length // (_BLOCK * _MOST_BLOCKS)) * _BLOCK
    blocks = [(slice(start, start + size), slice(start + size)) for start in range(0, length, size)]
    return jnp.concatenate(
        [
            _plain(
                queries[:, :, own],
                keys[:, :, seen],
                values[:, :, seen],
                mask[:, own, seen],
                None if bias is None else bias[:, :, own, seen],
            )
            for own, seen in blocks
        ],
        axis=2,
    )


def _plain(queries: Queries, keys: Keys, values: Keys, mask: Mask, bias: Bias | None) -> Queries:
    scores = product("bhqd,bhkd->bhqk", queries, keys).astype(jnp.float32)
    scores += jnp.where(mask[:, None], 0 if bias is None else bias, MASKED)
    weights = jnp.exp(scores - jax.lax.stop_gradient(scores.max(axis=-1, keepdims=True)))
    # Dividing last touches far fewer numbers, forwards and backwards.
    mixed = product("bhqk,bhkd->bhqd", weights.astype(values.dtype), values)
    return (mixed / weights.sum(axis=-1, keepdims=True)).astype(values.dtype)


def _has_kernel(queries: Queries, keys: Keys) -> bool:
    """Whether cuDNN's attention accepts these arrays, and they are long enough to gain by it."""
    (length, width), device = queries.shape[2:], jax.local_devices()[0]
    ampere = "cuda" in device.client.platform_version and float(device.compute_capability) >= 8
    even = length % 2 == keys.shape[2] % 2 == width % 8 == 0
    return ampere and even and queries.dtype == jnp.bfloat16 and width <= 128 <= length


def _fused(queries: Queries, keys: Keys, values: Keys, mask: Mask, causal: bool) -> Queries:
    mask = jnp.broadcast_to(mask, (len(queries), queries.shape[2], keys.shape[2]))
    return jax.nn.dot_product_attention(
        queries.swapaxes(1, 2),
        keys.swapaxes(1, 2),
        values.swapaxes(1, 2),
        mask=mask[:, None],
        scale=1.0,
        is_causal=causal,
        implementation="cudnn",
    ).swapaxes(1, 2)
