"""Writes metrics as JSON Lines and for TensorBoard."""

import json
from collections.abc import Mapping
from pathlib import Path

import tensorboardX

from drsparse.errors import DrsparseError
from drsparse.files import replacing

FILE, BOARD = "metrics.jsonl", "tensorboard"


class MetricsWriter:
    """Writes a run's metrics from the step after `start`. Any that were past it are dropped.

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
        self._board = tensorboardX.SummaryWriter(str(folder / BOARD), purge_step=start + 1)

    def _step(self, line: bytes, number: int) -> int:
        try:
            return int(json.loads(line)["step"])
        except (LookupError, TypeError, ValueError):
            cause = "is not a step's metrics; delete the line to go on"
            raise DrsparseError(cause, path=self._path, line=number) from None

    def write(self, step: int, split: str, metrics: Mapping[str, float]) -> None:
        with self._path.open("a", encoding="utf-8") as stream:
            print(json.dumps({"step": step, "split": split, **metrics}), file=stream)
        for name, value in metrics.items():
            self._board.add_scalar(f"{split}/{name}", value, step)
        self._board.flush()

    def close(self) -> None:
        self._board.close()
