"""Lays parameters and batches out on a `(data, model)` mesh, by their logical axes."""

import contextlib
import dataclasses
import functools
from collections.abc import Iterator
from typing import Any

import flax.linen as nn
import jax
import numpy as np
from jax.sharding import AxisType, Mesh, NamedSharding, PartitionSpec

from drsparse.errors import DrsparseError
from drsparse.settings import Positive, Settings

Rules = tuple[tuple[str, str | None], ...]

STANDARD_RULES: Rules = (
    ("batch", "data"),
    *((axis, "model") for axis in ("vocab", "mlp", "heads", "joined_kv")),
)


@dataclasses.dataclass(frozen=True)
class Partitioning(Settings):
    """How to split the work over all devices.

    Attributes:
        num_partitions: The size of the `model` axis. The `data` axis gets the other devices.
        fully_sharded: Whether parameters and optimiser state are split over `data` too.
        devices: How many devices to use, if not all.
        rules: Pairs of a logical axis and a mesh axis. The first that applies wins.
    """

    num_partitions: Positive = 1
    fully_sharded: bool = False
    devices: Positive | None = None
    rules: Rules = STANDARD_RULES

    @functools.cached_property
    def mesh(self) -> Mesh:
        devices = jax.devices()[: self.devices]
        if len({device.process_index for device in devices}) < jax.process_count():
            raise DrsparseError(f"Partitioning.devices = {self.devices} leaves a host idle")
        data = self.data_devices(len(devices))
        for logical, axis in self.rules:
            if axis not in ("data", "model", None):
                raise DrsparseError(f"the rule for {logical!r} names {axis!r}; use data or model")
        shape, kinds = (data, self.num_partitions), (AxisType.Auto,) * 2
        if jax.process_count() > 1:  # Host by host, so that each one's rows lie together.
            ordered = sorted(devices, key=lambda device: device.process_index)
            return Mesh(np.reshape(np.array(ordered), shape), ("data", "model"), axis_types=kinds)
        return jax.make_mesh(shape, ("data", "model"), kinds, devices=devices)

    def data_devices(self, devices: int) -> int:
        """Returns the size of the `data` axis of a mesh of so many devices."""
        if devices % self.num_partitions:
            raise DrsparseError(
                f"num_partitions = {self.num_partitions} does not divide the "
                f"{devices} device(s); lower it, or emulate more with --cpu_devices"
            )
        return devices // self.num_partitions

    def own_rows(self, batch_size: int) -> range:
        """Returns the rows of a batch that this host's devices hold."""
        slices = self.batch.addressable_devices_indices_map((batch_size,)).values()
        rows = [row for index in slices if index for row in range(batch_size)[index[0]]]
        return range(min(rows), max(rows) + 1)

    @property
    def _rules(self) -> Rules:
        return (*self.rules, ("embed", "data")) if self.fully_sharded else self.rules

    @property
    def batch(self) -> NamedSharding:
        """The sharding of a batch, whose rows are split over the `data` axis."""
        return NamedSharding(self.mesh, PartitionSpec("data"))

    @contextlib.contextmanager
    def activations(self) -> Iterator[None]:
        """Within the block, shards a model's activations as their logical axes say."""
        mesh = jax.sharding.use_abstract_mesh(self.mesh.abstract_mesh)
        with mesh, nn.logical_axis_rules(self._rules):
            yield

    def shardings(self, state: Any, params: Any) -> Any:
        """Returns the sharding of each array of `state`, given parameters that may name their axes.

        An array with the path and the shape of a parameter, such as its moment, is laid out like
        it. Any other array is replicated.
        """
        own = nn.logical_to_mesh_sharding(nn.get_partition_spec(params), self.mesh, self._rules)
        jax.tree.map_with_path(self._check, params := nn.unbox(params), own)
        pairs = zip(jax.tree.leaves_with_path(params), jax.tree.leaves(own), strict=True)
        known = {(path, array.shape): sharding for (path, array), sharding in pairs}

        def sharding(path: Any, array: Any) -> NamedSharding:
            like = (known.get((path[start:], array.shape)) for start in range(len(path)))
            return next(filter(None, like), NamedSharding(self.mesh, PartitionSpec()))

        return jax.tree.map_with_path(sharding, state)

    def _check(self, path: Any, array: Any, sharding: NamedSharding) -> None:
        for size, axis in zip(array.shape, sharding.spec, strict=False):
            if axis and size % self.mesh.shape[axis]:
                raise DrsparseError(
                    f"{jax.tree_util.keystr(path, simple=True, separator='/')} has an axis of "
                    f"{size}, which the mesh's {self.mesh.shape[axis]} {axis} devices do not "
                    "divide; change the model's size or the Partitioning"
                )
