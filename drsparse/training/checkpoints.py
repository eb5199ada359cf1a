"""Orbax checkpoints of the training state and the input pipeline's position."""

import textwrap

import orbax.checkpoint as ocp

from drsparse.errors import DrsparseError
from drsparse.training.feed import Position
from drsparse.training.step import State


class Checkpoints:
    """Saves in the background. A checkpoint counts only once it is whole.

    Every host must make the same calls, and each writes the shards that it holds.
    """

    def __init__(self, folder: str, keep: int) -> None:
        options = ocp.CheckpointManagerOptions(
            preservation_policy=ocp.checkpoint_managers.LatestN(keep), cleanup_tmp_directories=True
        )
        self._manager = ocp.CheckpointManager(folder, options=options)

    def save(self, step: int, state: State, positions: list[Position]) -> None:
        position = ocp.args.JsonSave({"lanes": positions})
        parts = ocp.args.Composite(state=ocp.args.StandardSave(state), position=position)
        self._manager.save(step, args=parts)

    def restore(self, shapes: State) -> tuple[State, list[Position]] | None:
        """Returns the latest state, laid out as `shapes` says, and each lane's position."""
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
        return restored["state"], position.get("lanes", [position])  # Version 1 had one lane.

    def close(self) -> None:
        """Waits for the last save."""
        self._manager.close()
