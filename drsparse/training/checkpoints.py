"""Orbax checkpoints of the training state and the input pipeline's position."""

import contextlib
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

import orbax.checkpoint as ocp

from drsparse.errors import DrsparseError, storage_failure
from drsparse.training.feed import Position
from drsparse.training.step import State
from drsparse.training.stopping import uninterrupted

# The key of the positions of the input's shards. Version 1 had one shard, and stored only that.
_SHARDS = "lanes"


class Checkpoint(NamedTuple):
    """What a run resumes from: its state, and the position of each shard of its input."""

    state: State
    positions: list[Position]


class Checkpoints:
    """Saves in the background. A checkpoint counts only once it is whole.

    Every host must make the same calls, and each writes the shards that it holds.
    """

    def __init__(self, folder: str, keep: int, read_only: bool = False) -> None:
        options = ocp.CheckpointManagerOptions(
            preservation_policy=ocp.checkpoint_managers.LatestN(keep),
            cleanup_tmp_directories=not read_only,
            read_only=read_only,
        )
        self._manager = ocp.CheckpointManager(folder, options=options)

    def save(self, step: int, state: State, positions: list[Position]) -> None:
        position = ocp.args.JsonSave({_SHARDS: positions})
        parts = ocp.args.Composite(state=ocp.args.StandardSave(state), position=position)
        with self._saving():
            self._manager.save(step, args=parts)

    def restore(self, shapes: State) -> Checkpoint | None:
        """Returns the latest checkpoint, if there is one, with its state laid out as `shapes`."""
        if (step := self._manager.latest_step()) is None:
            return None
        parts = {"state": ocp.args.StandardRestore(shapes), "position": ocp.args.JsonRestore()}
        try:
            restored = self._manager.restore(step, args=ocp.args.Composite(**parts))
        except Exception as error:  # Orbax passes on TensorStore's failures as a bare Exception.
            said = textwrap.shorten(str(error.__cause__ or error), 200)
            raise DrsparseError(
                f"cannot be restored ({said}); if it is damaged, copy it again, or delete it to "
                "resume from the one before",
                path=self._manager.directory / str(step),
            ) from None
        position = restored["position"]
        return Checkpoint(restored["state"], position.get(_SHARDS, [position]))

    def close(self) -> None:
        """Waits for the last save."""
        with self._saving():
            self._manager.close()

    @contextlib.contextmanager
    def _saving(self) -> Iterator[None]:
        """Defers Ctrl-C to the end of the block, and turns a full disk into a `DrsparseError`.

        An interrupt in mid-save would leave Orbax's threads waiting for one another.
        """
        try:
            with uninterrupted():
                yield
        except Exception as error:
            if not (cause := storage_failure(error)):
                raise
            raise DrsparseError(
                f"cannot save a checkpoint: {cause}; make room, and the same command resumes",
                path=self._manager.directory,
            ) from None
