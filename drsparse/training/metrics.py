"""Writes metrics as JSON Lines and for TensorBoard."""

import json
from collections.abc import Mapping
from pathlib import Path

from drsparse.errors import DrsparseError
from drsparse.files import blaming, replacing
from drsparse.training.tensorboard import EventWriter

FILE, BOARD = "metrics.jsonl", "tensorboard"


class MetricsWriter:
    """Appends to a run's metrics, after dropping any lines of steps later than `start`.

    Attributes:
        is_start_scored: Whether scores follow the training line of step `start`.
    """

    def __init__(self, folder: Path, start: int) -> None:
        self._path = folder / FILE
        self._path.touch()
        # What follows the last line feed is a line that a kill cut short.
        lines = self._path.read_bytes().split(b"\n")[:-1]
        steps = [self._step(line, number) for number, line in enumerate(lines, 1)]
        with replacing(self._path) as partial:
            kept = (line for line, step in zip(lines, steps, strict=True) if step <= start)
            partial.write_bytes(b"".join(line + b"\n" for line in kept))
        self.is_start_scored = steps.count(start) > 1
        with blaming(folder / BOARD):
            self._board = EventWriter(folder / BOARD, start + 1)

    def _step(self, line: bytes, number: int) -> int:
        try:
            return int(json.loads(line)["step"])
        except (LookupError, TypeError, ValueError):
            cause = "is not a step's metrics; delete the line to go on"
            raise DrsparseError(cause, path=self._path, line=number) from None

    def write(self, step: int, split: str, metrics: Mapping[str, float]) -> None:
        with blaming(self._path), self._path.open("a", encoding="utf-8") as stream:
            print(json.dumps({"step": step, "split": split, **metrics}), file=stream)
        with blaming(self._path.with_name(BOARD)):
            self._board.write(step, {f"{split}/{name}": value for name, value in metrics.items()})

    def close(self) -> None:
        with blaming(self._path.with_name(BOARD)):
            self._board.close()
