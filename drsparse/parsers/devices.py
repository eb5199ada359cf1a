"""Runs a network on all of this host's devices, each with a batch of its own.

Every device runs the program that a single one would, on a batch of the same shape. So the results
do not depend on how many devices there are, and the program is compiled once for all of them.
"""

import collections
import functools
from collections.abc import Callable, Sequence
from typing import Any

import jax
import numpy as np
from jax.sharding import Mesh, NamedSharding, PartitionSpec

_AXIS = "batches"


class OnDevices:
    """Compiles `function(params, *arguments, **static)` to take a batch on each device."""

    def __init__(self, function: Callable[..., Any], static: Sequence[str] = ()) -> None:
        def run(count: int, params: Any, *stacks: Any, **options: Any) -> Any:
            def on_one(params: Any, *stacks: Any) -> Any:
                result = function(params, *jax.tree.map(lambda x: x[0], stacks), **options)
                return jax.tree.map(lambda x: x[None], result)

            if count == 1:
                return on_one(params, *stacks)
            split = PartitionSpec(_AXIS)
            specs = (PartitionSpec(), *[split] * len(stacks))
            return jax.shard_map(
                on_one, mesh=_mesh(), in_specs=specs, out_specs=split, check_vma=False
            )(params, *stacks)

        self._run = jax.jit(run, static_argnums=0, static_argnames=static)

    def __call__(self, params: Any, *stacks: Any, **static: Any) -> Any:
        """Runs the function on stacked batches: either one batch, or one for each device."""
        return self._run(len(jax.tree.leaves(stacks)[0]), params, *stacks, **static)

    def map(self, params: Any, batches: Sequence[Any]) -> list[Any]:
        """Returns the function's result for each batch, in NumPy arrays."""
        return map_stacks(self, params, batches)


def map_stacks(run: Callable[[Any, Any], Any], params: Any, batches: Sequence[Any]) -> list[Any]:
    """Returns the result of `run(params, stack)` for each batch, in order.

    Batches of one shape are stacked, one for each device. Those that would leave most of the
    devices idle go to the first device, one at a time.
    """
    count, by_shape = jax.local_device_count(), collections.defaultdict(list)
    for index, batch in enumerate(batches):
        by_shape[tuple(map(np.shape, jax.tree.leaves(batch)))].append(index)
    everywhere = functools.cache(
        lambda: jax.device_put(params, NamedSharding(_mesh(), PartitionSpec()))
    )
    pending = []
    for indices in by_shape.values():
        size = count if 2 * len(indices) > count else 1
        for start in range(0, len(indices), size):
            group = indices[start : start + size]
            padded = [batches[index] for index in group + group[-1:] * (size - len(group))]
            stack = jax.tree.map(lambda *arrays: np.stack(arrays), *padded)
            pending.append((group, run(everywhere() if size > 1 else params, stack)))
    results = {
        index: jax.tree.map(lambda x, place=place: x[place], outputs)
        for group, outputs in jax.device_get(pending)
        for place, index in enumerate(group)
    }
    return [results[index] for index in range(len(batches))]


@functools.cache
def _mesh() -> Mesh:
    return Mesh(np.array(jax.local_devices()), (_AXIS,))
