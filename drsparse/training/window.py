"""Averages the training metrics and speeds over the steps since the last logged one."""

import contextlib
import math
import time
from collections.abc import Iterator

from drsparse.training.task import Measures, means

STEPS_AHEAD = 2  # Enough to keep the devices busy, and few enough for the bar to tell the truth.


class Window:
    """Collects the measures of some steps, and times them from the moment that it is made."""

    def __init__(self) -> None:
        self._measures: list[Measures] = []
        self._start, self._waited = time.perf_counter(), 0.0

    @contextlib.contextmanager
    def waiting(self) -> Iterator[None]:
        """Counts the time within as spent waiting for input."""
        start = time.perf_counter()
        yield
        self._waited += time.perf_counter() - start

    def add(self, measures: Measures) -> bool:
        """Adds a step's measures, and returns whether the step `STEPS_AHEAD` before was finite.

        It waits for that step, so the host never runs further ahead of the devices.
        """
        self._measures.append(measures)
        waited = self._measures[-1 - STEPS_AHEAD :][0]
        return all(math.isfinite(waited[name][0]) for name in ("loss", "gradient_norm"))

    def report(self, step_seconds: float) -> dict[str, float]:
        """Returns the means and the speeds.

        Args:
            step_seconds: How long a step's arithmetic would take at the devices' peak.
        """
        report, steps = means(self._measures), len(self._measures)
        seconds = time.perf_counter() - self._start
        if "tokens" in report:  # Only packed rows say which places hold any.
            report["tokens_per_second"] = report.pop("tokens") * steps / seconds
        return report | {
            "input_wait": self._waited / seconds,
            "flop_utilisation": step_seconds * steps / seconds,
        }


def summary(report: dict[str, float]) -> str:
    """Returns a window's report as one line for the log."""
    tokens = "{tokens_per_second:,.0f} tokens/s, {padding:.0%} padding, " * ("padding" in report)
    rest = "{input_wait:.0%} waiting for input, {flop_utilisation:.0%} MFU"
    return f"loss {{loss:.3f}}, {tokens}{rest}".format_map(report)
