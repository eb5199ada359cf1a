"""What the log says of the steps since its last line."""

import contextlib
import math
import time
from collections.abc import Iterator

import jax

from drsparse.errors import DrsparseError
from drsparse.training.task import Measures, means

_STEPS_AHEAD = 2  # Enough to keep the devices busy, and few enough for the bar to tell the truth.


class Window:
    """Starts its clock when it is made."""

    def __init__(self) -> None:
        self._measures: list[Measures] = []
        self._start, self._waited = time.perf_counter(), 0.0

    @contextlib.contextmanager
    def waiting(self) -> Iterator[None]:
        """Counts the time within as spent waiting for input."""
        start = time.perf_counter()
        yield
        self._waited += time.perf_counter() - start

    def add(self, measures: Measures) -> None:
        self._measures.append(measures)
        jax.block_until_ready(self._measures[-1 - _STEPS_AHEAD :][0])

    def report(self, step: int, step_seconds: float) -> dict[str, float]:
        """Returns the means and the speeds, and raises if training has diverged.

        Args:
            step_seconds: How long a step's arithmetic would take at the devices' peak.
        """
        report, steps = means(self._measures), len(self._measures)
        if not all(map(math.isfinite, report.values())):
            raise DrsparseError(
                f"the loss or its gradient is not finite by step {step}; the last checkpoint is "
                "kept. Lower the learning rate, or find the cause with --debug"
            )
        seconds = time.perf_counter() - self._start
        tokens = report.pop("tokens") * steps
        return report | {
            "tokens_per_second": tokens / seconds,
            "input_wait": self._waited / seconds,
            "flop_utilisation": step_seconds * steps / seconds,
        }


def summary(report: dict[str, float]) -> str:
    return (
        "loss {loss:.3f}, {tokens_per_second:,.0f} tokens/s, {padding:.0%} padding, "
        "{input_wait:.0%} waiting for input, {flop_utilisation:.0%} MFU"
    ).format_map(report)
