"""Model FLOP utilisation: the model's own arithmetic, as a share of what the devices can do."""

import functools
import math
import time
from typing import Any

import jax
import jax.extend
import jax.numpy as jnp

from drsparse.models.products import product

# Dense bfloat16 TFLOP/s of one JAX device, from the makers' data sheets.
_PEAKS = {
    "TPU v2": 23,
    "TPU v3": 61.5,
    "TPU v4": 275,
    "TPU v5 lite": 197,
    "TPU v5e": 197,
    "TPU v5": 459,
    "TPU v5p": 459,
    "TPU v6 lite": 918,
    "TPU v6e": 918,
    "NVIDIA A100-SXM4-40GB": 312,
    "NVIDIA A100-SXM4-80GB": 312,
    "NVIDIA H100 80GB HBM3": 989,
    "NVIDIA H200": 989,
}
_PROBE = 2048


def product_flops(jaxpr: Any) -> float:
    """Returns the operations in the matrix products of a traced function."""
    total = 0.0
    for equation in jaxpr.eqns:
        name, shapes = equation.primitive.name, [v.aval.shape for v in equation.invars]
        if name == "dot_general":
            (summed, _), _ = equation.params["dimension_numbers"]
            total += 2 * equation.outvars[0].aval.size * math.prod(shapes[0][i] for i in summed)
        elif name.startswith("dot_product_attention"):  # cuDNN's, which skips what is masked.
            causal = "CAUSAL" in str(equation.params["mask_type"])
            products = 4 if "bwd" in name else 2
            total += products * (1 if causal else 2) * math.prod(shapes[0]) * shapes[1][1]
        inner = sum(map(product_flops, jax.extend.core.jaxprs_in_params(equation.params)))
        total += inner * (equation.params["length"] if name == "scan" else 1)
    return total


def peak_flops(mesh: jax.sharding.Mesh) -> float:
    """Returns what a mesh can do in a second. An unlisted kind of device is timed."""
    device = mesh.devices.flat[0]
    if device.device_kind in _PEAKS:
        return 1e12 * _PEAKS[device.device_kind] * mesh.size
    # Emulated devices share one processor.
    return _timed() * (jax.process_count() if device.platform == "cpu" else mesh.size)


@functools.cache
def _timed() -> float:
    """Returns the operations a second of one large matrix product, at its best of five."""
    size = _PROBE // 2 if jax.default_backend() == "cpu" else _PROBE * 2
    matrix, seconds = jnp.ones((size, size)), []
    with jax.default_matmul_precision("bfloat16"):
        square = jax.jit(lambda matrix: product("ij,jk->ik", matrix, matrix))
        for _ in range(5):
            start = time.perf_counter()
            square(matrix).block_until_ready()
            seconds.append(time.perf_counter() - start)
    return 2 * size**3 / min(seconds)
