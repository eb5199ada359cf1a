"""Writes metrics as JSON Lines and for TensorBoard."""

import json
import socket
import time
from collections.abc import Mapping
from pathlib import Path

from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter

from drsparse.errors import DrsparseError
from drsparse.files import blaming, replacing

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
        # Not an EventFileWriter, whose thread dies on a full disk and leaves training waiting.
        with blaming(board := folder / BOARD):
            board.mkdir(exist_ok=True)
            name = f"events.out.tfevents.{int(time.time())}.{socket.gethostname()}"
            self._board = RecordWriter((board / name).open("wb"))
        self._add_event(0, file_version="brain.Event:2")
        # This makes TensorBoard drop the later steps of earlier files.
        self._add_event(start + 1, session_log=SessionLog(status=SessionLog.START))

    def _add_event(self, step: int, **content: object) -> None:
        self._board.write(Event(wall_time=time.time(), step=step, **content).SerializeToString())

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
            values = [Summary.Value(tag=f"{split}/{n}", simple_value=v) for n, v in metrics.items()]
            self._add_event(step, summary=Summary(value=values))
            self._board.flush()

    def close(self) -> None:
        with blaming(self._path.with_name(BOARD)):
            self._board.close()
