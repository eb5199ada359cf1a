"""The training loop, for any task."""

import collections
import contextlib
import logging
import math
import sys
import time
from typing import Any

import jax
import tqdm

from drsparse.errors import DrsparseError, StoppedError
from drsparse.training import divergence, hosts, metrics, utilisation, window
from drsparse.training.checkpoints import Checkpoints
from drsparse.training.feed import Feed
from drsparse.training.run_directory import Run
from drsparse.training.run_settings import RunSettings
from drsparse.training.stopping import Stopping
from drsparse.training.task import PreparedTask

_PROFILED = range(4, 9)  # Steps after the start, so that compiling is over.
_PUBLISH_SECONDS = 60
_LOGGED_SECONDS = 10
_log = logging.getLogger(__name__)


class Loop:
    """Trains a prepared run from its last checkpoint to its last step.

    The feed, the checkpoints and the metrics are closed when `stack` is.
    """

    def __init__(
        self, settings: RunSettings, task: PreparedTask, run: Run, stack: contextlib.ExitStack
    ) -> None:
        self._settings, self._task, self._run = settings, task, run
        self._stepper = settings.stepper(task)
        self._stopping = stack.enter_context(Stopping())
        self._checkpoints = Checkpoints(run.checkpoints, settings.keep_checkpoints)
        stack.callback(self._checkpoints.close)
        restored = self._checkpoints.restore(self._stepper.shapes)
        self._start = self._saved = int(restored.state.step) if restored else 0
        # Before the feed starts, since its thread would slow the product that is timed.
        self._peak_flops = utilisation.peak_flops(settings.partitioning.mesh)
        self._feed = Feed(
            task,
            settings.batch_size,
            settings.seed,
            settings.partitioning.own_rows(settings.batch_size),
            restored.positions if restored else None,
            settings.input_workers(),
            settings.train_steps - self._start,
        )
        stack.callback(self._feed.close)
        self._state = restored.state if restored else self._stepper.first_state()
        self._batches: collections.deque[Any] = collections.deque(maxlen=window.STEPS_AHEAD + 1)
        self._metrics = metrics.MetricsWriter(run.folder, self._start)
        stack.callback(self._metrics.close)
        self._profile = stack.enter_context(contextlib.ExitStack())
        self._published, self._logged = time.monotonic(), -math.inf
        # A file or a pipe gets lines in place of a bar. A notebook has no log, and shows a bar.
        self._logs_steps = not sys.stderr.isatty() and _log.isEnabledFor(logging.INFO)

    def run(self) -> None:
        settings, start = self._settings, self._start
        self._log_start()
        was_due = start and self._is_due(start, settings.eval_period)
        if was_due and not hosts.on_leader(lambda: self._metrics.is_start_scored):
            self._evaluate(start)
        with tqdm.tqdm(
            range(start + 1, settings.train_steps + 1),
            initial=start,
            total=settings.train_steps,
            unit="step",
            mininterval=1,
            disable=self._logs_steps or not hosts.is_leader(),
        ) as steps:
            recent = window.Window()
            for step in steps:
                self._set_profiler(step - start)
                with recent.waiting():
                    rows = next(self._feed)
                self._batches.append(batch := self._stepper.shard(rows))
                if step == start + 1:
                    step_seconds = self._stepper.flops(self._state, batch) / self._peak_flops
                self._state, measures = self._stepper.step(self._state, batch)
                if not recent.add(measures):
                    self._check_steps(step)
                stops = self._stopping.due(step)
                periods = (settings.log_period, settings.eval_period, settings.checkpoint_period)
                if stops or any(self._is_due(step, period) for period in periods):
                    self._check_steps(step)
                    report = recent.report(step_seconds)
                    steps.set_postfix_str(window.summary(report), refresh=False)
                    self._record(step, report, stops)
                    recent = window.Window()

    def _check_steps(self, step: int) -> None:
        """Raises if the loss or the gradient was not finite at this step or one just before."""
        if (failed := -int(self._state.step)) > 0:
            cause = self._stepper.explain(self._state, self._batches[failed - step - 1])
            raise self._diverged(
                f"the loss or its gradient is not finite at step {failed}: {cause}"
            )

    def _diverged(self, cause: str) -> DrsparseError:
        start = f"resumes from the checkpoint of step {self._saved}"
        start = start if self._saved else "starts again, as there is no checkpoint yet"
        return DrsparseError(f"{cause}. With a lower learning rate, the same command {start}")

    def _is_due(self, step: int, period: int) -> bool:
        return step % period == 0 or step == self._settings.train_steps

    def _log_start(self) -> None:
        mesh = self._settings.partitioning.mesh
        if self._start:
            _log.info("resuming from step %d", self._start)
        _log.info(
            "training %s parameters on a %s mesh of %s devices%s",
            f"{sum(array.size for array in jax.tree.leaves(self._state.params)):,}",
            "x".join(map(str, mesh.devices.shape)),
            mesh.devices.flat[0].device_kind,
            f", on {jax.process_count()} hosts" * (jax.process_count() > 1),
        )

    def _set_profiler(self, taken: int) -> None:
        """Starts or stops the profiler, given how many steps this process has reached."""
        if self._settings.profile and hosts.is_leader() and taken in (_PROFILED[0], _PROFILED.stop):
            jax.block_until_ready(self._state)
            self._profile.close()
            if taken in _PROFILED:
                self._profile.enter_context(jax.profiler.trace(self._run.folder / metrics.BOARD))

    def _record(self, step: int, report: dict[str, float], stops: bool) -> None:
        """Writes a step's metrics, then saves, stops or evaluates if that is due."""
        settings = self._settings
        rate = float(settings.optimizer.rate(step, settings.train_steps))
        self._metrics.write(step, "train", report | {"learning_rate": rate})
        if self._logs_steps and time.monotonic() - self._logged > _LOGGED_SECONDS:
            _log.info("step %d of %d: %s", step, settings.train_steps, window.summary(report))
            self._logged = time.monotonic()
        evaluates = self._is_due(step, settings.eval_period)
        saves = stops or evaluates or self._is_due(step, settings.checkpoint_period)
        if hosts.is_leader() and (saves or time.monotonic() - self._published > _PUBLISH_SECONDS):
            self._run.publish()
            self._published = time.monotonic()
        if saves:
            if name := divergence.first_non_finite(self._state.params):
                raise self._diverged(f"step {step} left the parameter {name} not finite")
            self._checkpoints.save(step, self._state, self._feed.positions())
            self._saved = step
        if stops:
            raise StoppedError
        if evaluates:
            self._evaluate(step)

    def _evaluate(self, step: int) -> None:
        """Scores the weights, and saves them as the run's model if they are the best so far."""
        task, split = self._settings.task, self._settings.eval_split
        with self._stopping.at_once():
            params = hosts.whole(self._state.params)
            scores = self._task.evaluate(params, split)
        shown = ", ".join(f"{name} {value:.4g}" for name, value in scores.items())
        _log.info("step %d, %s: %s", step, split, shown)

        def keep() -> None:
            model, deciding = self._run.model, next(iter(scores))
            if scores[deciding] >= task.saved_facts(model).get(deciding, -math.inf):
                task.save(model, params, {"step": step, "split": split, **scores})
            self._metrics.write(step, split, scores)
            self._run.publish()

        hosts.on_leader(keep)
