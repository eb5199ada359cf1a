"""Starts, resumes or checks a training run, for any task."""

import contextlib
import dataclasses
from collections.abc import Mapping
from typing import Any

import jax

from drsparse import buckets
from drsparse.errors import DrsparseError
from drsparse.training import hosts, metrics, run_directory
from drsparse.training.checkpoints import Checkpoints
from drsparse.training.identity import describe
from drsparse.training.loop import Loop
from drsparse.training.run_settings import RunSettings
from drsparse.training.task import PreparedTask, first_batch


@dataclasses.dataclass(frozen=True)
class Trainer(RunSettings):
    """Trains a task, and resumes where `model_dir` left off. `RunSettings` has its fields."""

    def identity(self) -> dict[str, str]:
        """Returns all that must stay the same for a run to resume. The rate may be lowered."""
        names = ("task", "batch_size", "seed", "eval_split", "frozen")
        fixed = {name: getattr(self, name) for name in names}
        data = {"data": self.task.fingerprint(self.eval_split)}
        return describe(fixed) | self.optimizer.describe(self.train_steps) | data

    def train(self, records: Mapping[str, str] | None = None) -> dict[str, Any]:
        """Trains up to `train_steps`, and returns the step and metrics of the best weights.

        Args:
            records: Files to keep with the run, such as its config: each name with its text.

        Raises:
            StoppedError: After SIGTERM, once a checkpoint is saved.
        """
        self.check_batch(self.partitioning.mesh.shape["data"])
        # The leader goes first, since an embedded corpus is built when it is first asked for.
        identity = hosts.on_leader(self.identity)
        with run_directory.claim(self.model_dir, identity, records, self.train_steps) as run:
            (task := run.prepare(self.task)).check(self.eval_split)
            with contextlib.ExitStack() as stack:
                Loop(self, task, run, stack).run()
            return hosts.on_leader(lambda: self.task.saved_facts(run.model))

    def dry_run(self) -> None:
        """Refuses what `train` would, but takes no step and writes nothing to `model_dir`."""
        self.check_batch(self.partitioning.mesh.shape["data"])
        run = run_directory.dry_copy(self.model_dir, self.identity(), self.train_steps)
        task = PreparedTask.prepare(self.task, run.model)
        self.task.saved_facts(run.model)
        task.check(self.eval_split)
        stepper, restored = self.stepper(task), None
        if buckets.files(run.checkpoints):
            with contextlib.closing(Checkpoints(run.checkpoints, 1, read_only=True)) as saved:
                restored = saved.restore(stepper.shapes)
        if not restored:
            task.pretrained()
        try:
            metrics.MetricsWriter(run.folder, 0).close()
        except DrsparseError as error:
            error.path = buckets.join(run.location, metrics.FILE)
            raise
        jax.eval_shape(stepper.step, stepper.shapes, self.batch_shapes(task))

    def batch_shapes(self, task: PreparedTask) -> dict[str, jax.ShapeDtypeStruct]:
        sharding = self.partitioning.batch
        return {
            name: jax.ShapeDtypeStruct((self.batch_size, *x.shape[1:]), x.dtype, sharding=sharding)
            for name, x in first_batch(task.batches).items()
        }

    def check_batch(self, devices: int) -> None:
        """Raises unless a batch can be split over so many devices on the `data` axis."""
        if self.batch_size % (unit := devices * self.microbatches):
            parts = f" times {self.microbatches} microbatches" * (self.microbatches > 1)
            raise DrsparseError(
                f"BATCH_SIZE = {self.batch_size} cannot be split over {devices} data devices"
                f"{parts}; make it a multiple of {unit}"
            )
