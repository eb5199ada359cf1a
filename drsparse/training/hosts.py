"""Communication between the hosts of a job. Every host must make the same calls in order."""

import logging
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import jax
import msgspec
import numpy as np
from jax._src import distributed  # No public function gives the coordinator's number for a host.
from jax.experimental import multihost_utils

from drsparse.errors import DrsparseError

_Item = TypeVar("_Item")
# Each host of a slice boots and installs by itself, which can leave them far more than JAX's five
# minutes apart. JAX's coordinator waits for an hour, whatever its clients are told.
JOIN_SECONDS = 3600
_log = logging.getLogger(__name__)


def join_slice() -> None:
    """Connects the hosts of a Cloud TPU slice, which JAX finds through the metadata server."""
    _log.info("waiting up to %d minutes for the slice's other hosts", JOIN_SECONDS // 60)
    jax.distributed.initialize(initialization_timeout=JOIN_SECONDS)


def is_leader() -> bool:
    """Whether this is the one process that writes and logs: the coordinator's.

    On a TPU slice that is worker 0, whereas `jax.process_index` follows the chips' wiring.
    """
    return distributed.global_state.process_id == 0


def gather(value: Any) -> list[Any]:
    """Sends a JSON-like value to all hosts, and returns every host's, in the hosts' order."""
    if jax.process_count() == 1:
        return [value]
    content = np.frombuffer(msgspec.msgpack.encode(value), np.uint8)
    sizes = multihost_utils.process_allgather(np.int32(len(content)))
    # Few sizes, since each is compiled.
    padded = np.pad(content, (0, max(1 << int(sizes.max()).bit_length(), 4096) - len(content)))
    rows = multihost_utils.process_allgather(padded)
    return [msgspec.msgpack.decode(row[:n].tobytes()) for row, n in zip(rows, sizes, strict=True)]


def on_leader(action: Callable[[], _Item]) -> _Item:
    """Runs `action` on the leader while the others wait. All get its result, or its error."""
    if jax.process_count() == 1:
        return action()
    result = failure = None
    try:
        result = action() if is_leader() else None
    except (DrsparseError, OSError) as error:
        failure = str(error)
    [(result, failure)] = filter(None, gather([result, failure] if is_leader() else None))
    if failure:
        raise DrsparseError(failure)
    return result


def shared_out(items: Sequence[_Item], work: Callable[[Sequence[_Item]], list[Any]]) -> list[Any]:
    """Divides `items` among the hosts, runs `work` on each share, and returns all results.

    They are in the order of `items`, on every host.
    """
    hosts = jax.process_count()
    parts = gather(work(items[jax.process_index() :: hosts]))
    return [parts[index % hosts][index // hosts] for index in range(len(items))]


def whole(arrays: Any) -> Any:
    """Gathers sharded arrays, and returns them whole in this host's memory."""
    if jax.process_count() == 1:
        return jax.device_get(arrays)
    return multihost_utils.process_allgather(arrays, tiled=True)
