"""Orbax checkpoints of the training state and the input pipeline's position."""

from pathlib import Path
from typing import Any

import orbax.checkpoint as ocp

from drsparse.training.step import State


class Checkpoints:
    """Saves in the background. A checkpoint counts only once it is whole."""

    def __init__(self, folder: Path, keep: int) -> None:
        options = ocp.CheckpointManagerOptions(max_to_keep=keep, cleanup_tmp_directories=True)
        self._manager = ocp.CheckpointManager(folder.resolve(), options=options)

    def save(self, step: int, state: State, position: dict[str, Any]) -> None:
        parts = {"state": ocp.args.StandardSave(state), "position": ocp.args.JsonSave(position)}
        self._manager.save(step, args=ocp.args.Composite(**parts))

    def restore(self, shapes: State) -> tuple[State, dict[str, Any]] | None:
        """Returns the latest state, laid out as `shapes` says, and the pipeline's position."""
        if (step := self._manager.latest_step()) is None:
            return None
        parts = {"state": ocp.args.StandardRestore(shapes), "position": ocp.args.JsonRestore()}
        restored = self._manager.restore(step, args=ocp.args.Composite(**parts))
        return restored["state"], restored["position"]

    def close(self) -> None:
        """Waits for the last save."""
        self._manager.close()
