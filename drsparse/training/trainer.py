"""The training loop, for any task."""

import contextlib
import dataclasses
import logging
import math
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jax
import tqdm

from drsparse.errors import DrsparseError
from drsparse.settings import Count, Positive, Settings
from drsparse.training import run_directory
from drsparse.training.checkpoints import Checkpoints
from drsparse.training.metrics import MetricsWriter
from drsparse.training.optimizer import Optimizer
from drsparse.training.partitioning import Partitioning
from drsparse.training.step import State, Stepper
from drsparse.training.task import Measures, Task, means

_log = logging.getLogger(__name__)


@dataclasses.dataclass(frozen=True)
class Trainer(Settings):
    """Trains a task, and resumes where `model_dir` left off.

    Attributes:
        batch_size: Rows in each step, over all devices and microbatches.
        microbatches: Into how many parts a batch is split, whose gradients are added up.
        eval_period: Steps between scores on `eval_split`. The best weights so far are kept.
    """

    task: Task
    model_dir: str
    train_steps: Positive
    batch_size: Positive
    optimizer: Optimizer = dataclasses.field(default_factory=Optimizer)
    partitioning: Partitioning = dataclasses.field(default_factory=Partitioning)
    microbatches: Positive = 1
    seed: Count = 0
    eval_split: str = "dev"
    eval_period: Positive = 1000
    checkpoint_period: Positive = 1000
    keep_checkpoints: Positive = 2
    log_period: Positive = 20

    def __post_init__(self) -> None:
        super().__post_init__()
        run_directory.local(self.model_dir)

    def identity(self) -> dict[str, str]:
        """Returns all that must stay the same for a run to resume."""
        fixed = ("task", "batch_size", "optimizer", "seed", "eval_split")
        settings = {name: getattr(self, name) for name in fixed}
        return {**_flatten(settings), "data": self.task.fingerprint(self.eval_split)}

    def stepper(self) -> Stepper:
        optimizer = self.optimizer.build(self.train_steps)
        return Stepper(self.task, optimizer, self.partitioning, self.microbatches, self.seed)

    def train(self, records: Mapping[str, str] | None = None) -> dict[str, Any]:
        """Trains up to `train_steps`, and returns the step and metrics of the best weights.

        Args:
            records: Files to keep with the run, such as its config: each name with its text.
        """
        self._check_batch()
        folder = run_directory.local(self.model_dir)
        with run_directory.claim(folder, self.identity(), records):
            self.task.prepare(run_directory.model(folder))
            checkpoints = Checkpoints(run_directory.checkpoints(folder), self.keep_checkpoints)
            with contextlib.closing(checkpoints):
                self._loop(folder, checkpoints)
            return self.task.saved_facts(run_directory.model(folder))

    def _check_batch(self) -> None:
        devices = self.partitioning.mesh.shape["data"]
        if self.batch_size % (unit := devices * self.microbatches):
            parts = f" times {self.microbatches} microbatches" * (self.microbatches > 1)
            raise DrsparseError(
                f"BATCH_SIZE = {self.batch_size} cannot be split over {devices} data devices"
                f"{parts}; make it a multiple of {unit}"
            )

    def _loop(self, folder: Path, checkpoints: Checkpoints) -> None:
        stepper, hosts = self.stepper(), jax.process_count()
        dataset = self.task.batches(self.batch_size // hosts, self.seed, jax.process_index(), hosts)
        batches = iter(dataset)
        if restored := checkpoints.restore(stepper.shapes):
            state, position = restored
            batches.set_state(position)
            _log.info("resuming from step %d", int(state.step))
        else:
            state = stepper.first_state()
        start = int(state.step)
        size = sum(array.size for array in jax.tree.leaves(state.params))
        mesh = self.partitioning.mesh
        _log.info(
            "training %s parameters on a %s mesh of %s devices",
            f"{size:,}",
            "x".join(map(str, mesh.devices.shape)),
            mesh.devices.flat[0].device_kind,
        )
        with (
            contextlib.closing(batches),
            contextlib.closing(MetricsWriter(folder, start)) as metrics,
            tqdm.tqdm(initial=start, total=self.train_steps, unit="step", mininterval=1) as bar,
        ):
            window = _Window()
            for step in range(start + 1, self.train_steps + 1):
                state, measures = stepper.step(state, stepper.shard(next(batches)))
                window.add(measures)
                bar.update()
                logs, evaluates, saves = (
                    step % period == 0 or step == self.train_steps
                    for period in (self.log_period, self.eval_period, self.checkpoint_period)
                )
                if not (logs or evaluates or saves):
                    continue
                report = window.report(step)
                report["learning_rate"] = float(self.optimizer.rate(step, self.train_steps))
                metrics.write(step, "train", report)
                speed = f"{report['tokens_per_second']:,.0f} tokens/s"
                bar.set_postfix_str(f"loss {report['loss']:.3f}, {speed}", refresh=False)
                # Before the checkpoint, so that a kill between the two skips no evaluation.
                if evaluates:
                    metrics.write(step, self.eval_split, self._evaluate(folder, state))
                if saves:
                    checkpoints.save(step, state, batches.get_state())
                window = _Window()

    def _evaluate(self, folder: Path, state: State) -> dict[str, float]:
        step, params = int(state.step), jax.device_get(state.params)
        scores = self.task.evaluate(params, self.eval_split)
        shown = ", ".join(f"{name} {value:.4g}" for name, value in scores.items())
        _log.info("step %d, %s: %s", step, self.eval_split, shown)
        model, deciding = run_directory.model(folder), next(iter(scores))
        if scores[deciding] >= self.task.saved_facts(model).get(deciding, -math.inf):
            self.task.save(model, params, {"step": step, "split": self.eval_split, **scores})
        return scores


class _Window:
    """The measures of the steps since the last log line."""

    def __init__(self) -> None:
        self._measures: list[Measures] = []
        self._start = time.perf_counter()

    def add(self, measures: Measures) -> None:
        if self._measures:  # Stay one step ahead of the devices, so that the bar tells the truth.
            jax.block_until_ready(self._measures[-1])
        self._measures.append(measures)

    def report(self, step: int) -> dict[str, float]:
        report = means(self._measures)
        if not all(map(math.isfinite, report.values())):
            raise DrsparseError(
                f"the loss or its gradient is not finite by step {step}; the last checkpoint is "
                "kept. Lower the learning rate, or find the cause with --debug"
            )
        seconds = time.perf_counter() - self._start
        tokens = sum(float(measures["loss"][1]) for measures in self._measures)
        return {**report, "tokens_per_second": tokens / seconds}


def _flatten(settings: Mapping[str, Any], prefix: str = "") -> dict[str, str]:
    """Returns each value under its dotted name. What equality ignores is left out."""
    flat: dict[str, str] = {}
    for name, value in settings.items():
        if dataclasses.is_dataclass(value):
            inner = {f.name: getattr(value, f.name) for f in dataclasses.fields(value) if f.compare}
            flat |= _flatten(inner, f"{prefix}{name}.")
        else:
            flat[prefix + name] = repr(value)
    return flat
