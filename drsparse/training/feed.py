"""Reads one host's rows of each batch, so that the batch is the same on any number of hosts.

The examples are divided into shards. Each is a stream with its own position, and fills its own rows
of every batch. A host reads the shards that its devices need, and a checkpoint keeps every
position.
"""

import contextlib
import gc
import math
import signal
from collections.abc import Callable, Iterator, Mapping
from multiprocessing import resource_tracker
from typing import Any, NamedTuple, TypeAlias

import gin
import grain
import jax
import numpy as np

from drsparse.training import hosts
from drsparse.training.task import PreparedTask

Position: TypeAlias = dict[str, Any]
Batch: TypeAlias = dict[str, np.ndarray]

_MOST_SHARDS = 16
_FEWEST_ROWS = 4  # In a shard, since each has bins of its own to fill before it starts.
_ROWS_AHEAD = 256  # A shard packs in bursts, and this covers the wait for one.


class _Part(NamedTuple):
    """One shard's rows of a batch, and how far the shard has been read after them."""

    shard: int
    position: Position
    rows: Batch


def shard_count(batch_size: int) -> int:
    """Returns how many shards a new run has: as many as divide a batch, within the limits."""
    return math.gcd(batch_size, _FEWEST_ROWS * _MOST_SHARDS) // _FEWEST_ROWS or 1


class Feed:
    """The endless batches of a prepared task.

    Args:
        rows: Which rows of each batch this host's devices hold.
        positions: Where each shard had got to, if the run resumes.
        workers: How many processes read the shards. With none, a thread does.
        limit: How many batches will be asked for, so that no more are read ahead.
    """

    def __init__(
        self,
        task: PreparedTask,
        batch_size: int,
        seed: int,
        rows: range,
        positions: list[Position] | None,
        workers: int,
        limit: int | None = None,
    ) -> None:
        count = len(positions) if positions else shard_count(batch_size)
        size = batch_size // count
        shards = range(rows.start // size, -(-rows.stop // size))
        self._rows = slice(rows.start % size, rows.start % size + len(rows))
        self._positions: dict[int, Position] = {}
        source = _in_worker(task) if workers else lambda: task
        groups = np.array_split(np.array(shards), min(max(workers, 1), len(shards)))
        ahead = max(4, _ROWS_AHEAD // len(rows))
        self._readers = []
        if workers:
            resource_tracker.ensure_running()  # Starting it would lift the mask below.
        for group in groups:
            starts = {n: positions[n] if positions else None for n in group.tolist()}
            own: Any = _Shards(source, size, seed, count, starts)
            if limit is not None:
                own = grain.experimental.LimitIterDataset(own, max(limit, 1))
            if workers:
                own = own.mp_prefetch(grain.MultiprocessingOptions(num_workers=1))
            own = grain.experimental.ThreadPrefetchIterDataset(own, prefetch_buffer_size=ahead)
            self._readers.append(iter(own))
        # Ctrl-C reaches the workers too. They inherit this mask, and leave it to the trainer.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            for reader in self._readers:
                reader.start_prefetch()
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)

    def __next__(self) -> Batch:
        parts = [part for reader in self._readers for part in next(reader)]
        self._positions = {part.shard: part.position for part in parts}
        return jax.tree.map(lambda *x: np.concatenate(x)[self._rows], *(p.rows for p in parts))

    def positions(self) -> list[Position]:
        """Returns where every shard is, after the last batch. All hosts must ask together."""
        every = dict(pair for own in hosts.gather(list(self._positions.items())) for pair in own)
        return [every[shard] for shard in sorted(every)]

    def close(self) -> None:
        """Stops the threads and the processes that read ahead."""
        while self._readers:
            self._readers.pop().close()
        gc.collect()  # Grain's iterators fail noisily if they last until Python exits.


def _in_worker(prepared: PreparedTask) -> Callable[[], PreparedTask]:
    """Returns a function that loads the task in another process, from its settings and gin."""
    task, folder, config = prepared.task, prepared.folder, gin.config_str()

    def loaded() -> PreparedTask:
        jax.config.update("jax_platforms", "cpu")  # The accelerator is the trainer's.
        # A user's configurable functions would otherwise run with their defaults here.
        gin.parse_config(config, skip_unknown=True)
        return PreparedTask.load(task, folder)

    return loaded


class _Shards(grain.IterDataset[Any]):
    """Yields the next rows of some shards, each with its position.

    So the trainer knows the positions of the batch that it has, however far ahead a worker reads.
    """

    def __init__(
        self,
        task: Callable[[], PreparedTask],
        size: int,
        seed: int,
        count: int,
        starts: Mapping[int, Position | None],
    ) -> None:
        super().__init__()
        self._task, self._settings, self._count, self._starts = task, (size, seed), count, starts

    def __iter__(self) -> grain.DatasetIterator[Any]:
        return _Stateless(self._read())

    def _read(self) -> Iterator[list[_Part]]:
        task, streams = self._task(), {}
        with contextlib.ExitStack() as stack:
            for shard, start in self._starts.items():
                stream = iter(task.batches(*self._settings, shard, self._count))
                streams[shard] = stack.enter_context(contextlib.closing(stream))
                if start:
                    stream.set_state(start)
            while True:
                rows = {shard: next(stream) for shard, stream in streams.items()}
                yield [_Part(shard, streams[shard].get_state(), rows[shard]) for shard in streams]


class _Stateless(grain.DatasetIterator[Any]):
    """Wraps a plain iterator for Grain's prefetching. It has no position of its own to save."""

    def __init__(self, items: Iterator[Any]) -> None:
        super().__init__()
        self._items = items

    def __next__(self) -> Any:
        return next(self._items)

    def get_state(self) -> dict[str, Any]:
        return {}

    def set_state(self, state: dict[str, Any]) -> None:
        pass
