"""The settings of a training run, for any task."""

import dataclasses
import os
from typing import Literal

import jax
import optax

from drsparse.errors import DrsparseError
from drsparse.settings import Count, Positive, Seed, Settings
from drsparse.training import run_directory
from drsparse.training.optimizer import OPTAX_ADVICE, BaseOptimizer, Optimizer
from drsparse.training.partitioning import Partitioning
from drsparse.training.step import Stepper
from drsparse.training.task import PreparedTask, Task

_MOST_WORKERS = 8


@dataclasses.dataclass(frozen=True)
class RunSettings(Settings):
    """What a run trains, for how long, on which devices, and how often it saves and scores.

    Attributes:
        batch_size: Rows in each step, over all devices and microbatches.
        microbatches: Into how many parts a batch is split, whose gradients are added up.
        eval_period: Steps between scores on `eval_split`. The best weights so far are kept.
        precision: With `bfloat16`, a CPU that has such instructions rounds the operands of matrix
            products as a TPU does, which is quicker.
        workers: Processes that prepare this host's batches. By default an accelerator gets up to
            8, and a CPU none.
        profile: Whether to trace five early steps, for TensorBoard.
        frozen: Modules that keep their first weights, by path, such as `encoder/layers_0`. They
            cost no gradients and no state in the optimiser.
    """

    task: Task
    model_dir: str
    train_steps: Positive
    batch_size: Positive
    optimizer: BaseOptimizer = dataclasses.field(default_factory=Optimizer)
    partitioning: Partitioning = dataclasses.field(default_factory=Partitioning)
    microbatches: Positive = 1
    seed: Seed = 0
    eval_split: str = "dev"
    eval_period: Positive = 1000
    checkpoint_period: Positive = 1000
    keep_checkpoints: Positive = 2
    log_period: Positive = 20
    precision: Literal["float32", "bfloat16"] = "float32"
    workers: Count | None = None
    profile: bool = False
    frozen: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if isinstance(self.optimizer, optax.GradientTransformation) or callable(self.optimizer):
            raise DrsparseError(f"OPTIMIZER must be an @Optimizer(); {OPTAX_ADVICE}")
        super().__post_init__()
        run_directory.check_location(self.model_dir)

    def stepper(self, task: PreparedTask) -> Stepper:
        optimizer = self.optimizer.build(self.train_steps)
        return Stepper(
            task,
            optimizer,
            self.partitioning,
            self.microbatches,
            self.seed,
            self.precision,
            self.frozen,
        )

    def input_workers(self) -> int:
        if self.workers is not None:
            return self.workers
        return (
            0 if jax.default_backend() == "cpu" else min(_MOST_WORKERS, (os.cpu_count() or 1) // 2)
        )
