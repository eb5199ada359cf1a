"""Matrix products that honour `jax.default_matmul_precision("bfloat16")` on a CPU too.

A TPU then rounds float32 operands to bfloat16 and adds up in float32. XLA's CPU backend ignores the
setting, though a CPU with bfloat16 instructions multiplies twice as fast that way.
"""

import functools
import re
from pathlib import Path

import jax
import jax.numpy as jnp
from jaxtyping import Array


def product(subscripts: str, left: Array, right: Array, wide: bool = False) -> Array:
    """Returns `jnp.einsum` of two arrays, each of whose axes is in the other or in the result.

    Args:
        wide: Whether the result is float32 even if the operands are not.
    """
    rounds = jax.default_matmul_precision.value == "bfloat16" and cpu_has_bfloat16()
    if rounds if left.dtype == jnp.float32 else wide:
        return _rounded(subscripts, left.astype(jnp.float32), right.astype(jnp.float32))
    return jnp.einsum(subscripts, left, right)


@functools.cache
def cpu_has_bfloat16() -> bool:
    """Whether JAX runs on a CPU that has instructions for bfloat16 products."""
    features = Path("/proc/cpuinfo")
    on_linux_cpu = jax.default_backend() == "cpu" and features.exists()
    return on_linux_cpu and "avx512_bf16" in features.read_text(encoding="utf-8")


def _multiply(subscripts: str, *operands: Array) -> Array:
    rounded = (operand.astype(jnp.bfloat16) for operand in operands)
    return jnp.einsum(subscripts, *rounded, preferred_element_type=jnp.float32)


def _forward(subscripts: str, *operands: Array) -> tuple[Array, list[Array]]:
    return _multiply(subscripts, *operands), [x.astype(jnp.bfloat16) for x in operands]


def _backward(subscripts: str, operands: list[Array], gradient: Array) -> tuple[Array, Array]:
    """Returns both operands' gradients, by bfloat16 products.

    JAX's own rule would keep `gradient` in float32, and so widen the other operand.
    """
    left, right, result = re.split(",|->", subscripts)
    return (
        _multiply(f"{result},{right}->{left}", gradient, operands[1]),
        _multiply(f"{left},{result}->{right}", operands[0], gradient),
    )


_rounded = jax.custom_vjp(lambda subscripts, a, b: _multiply(subscripts, a, b), nondiff_argnums=[0])
_rounded.defvjp(_forward, _backward)
