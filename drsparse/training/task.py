"""The interface between the trainer and what it trains."""

import abc
import contextlib
import dataclasses
import functools
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Generic, Self, TypeAlias, TypeVar

import grain
import jax
import numpy as np
from jaxtyping import Array

Measures: TypeAlias = dict[str, tuple[Array, Array]]  # Each a sum, and the count that it is over.
# Given the rows in a batch, a seed, a shard and how many shards there are, this returns endless
# batches from that shard of the examples.
Batches: TypeAlias = Callable[[int, int, int, int], grain.IterDataset[Any]]
Prepared = TypeVar("Prepared")


def means(measures: Sequence[Measures]) -> dict[str, float]:
    """Returns the mean of each measure over several batches, unless it counted nothing."""
    totals = jax.tree.map(lambda *values: float(sum(values)), *jax.device_get(measures))
    return {name: total / count for name, (total, count) in sorted(totals.items()) if count}


def first_batch(batches: Batches) -> dict[str, np.ndarray]:
    """Returns a batch of one row, which shows the shapes and types of the features."""
    with contextlib.closing(iter(batches(1, 0, 0, 1))) as stream:
        return dict(next(stream))


class Task(abc.ABC, Generic[Prepared]):
    """A data source, a model, a loss and a score.

    A task holds only settings. What it learns from the data, such as a vocabulary, is the value
    that `prepare` returns and that the other methods are given. One process prepares and stores
    it. Input workers, other hosts and `drsparse eval` load it.
    """

    @abc.abstractmethod
    def fingerprint(self, eval_split: str) -> str:
        """Returns a hash of the data to train and evaluate on, and raises if either is missing."""

    @abc.abstractmethod
    def prepare(self) -> Prepared:
        """Returns what the model needs to know of the data."""

    @abc.abstractmethod
    def store(self, prepared: Prepared, folder: Path) -> None:
        """Writes the prepared value to the model's folder."""

    @abc.abstractmethod
    def load(self, folder: Path) -> Prepared:
        """Returns the value that was stored, and writes nothing."""

    def resume(self, folder: Path) -> Prepared:
        """Returns the value for a run that has trained already, perhaps in an earlier version."""
        return self.load(folder)

    @abc.abstractmethod
    def init(self, prepared: Prepared, key: Array) -> Any:
        """Returns a dictionary of random parameters. Those that name their axes can be sharded."""

    def pretrained(self, prepared: Prepared) -> Mapping[str, np.ndarray]:
        """Returns starting values for parameters, by path. NaN keeps the random value."""
        return {}

    @abc.abstractmethod
    def batches(self, prepared: Prepared) -> Batches:
        """Returns the source of training batches. Each process asks once."""

    @abc.abstractmethod
    def loss(
        self, prepared: Prepared, params: Any, batch: Mapping[str, Array], key: Array | None
    ) -> Measures:
        """Returns `loss` and whatever else is worth logging. Without a key there is no dropout."""

    def check(self, prepared: Prepared, split: str) -> None:
        """Raises if there is nothing to train on, or if `evaluate` would refuse this split."""

    @abc.abstractmethod
    def evaluate(self, prepared: Prepared, params: Any, split: str) -> dict[str, float]:
        """Returns metrics over every example of a split. The best weights have the highest first.

        All hosts call this together, and may share the work through `training.hosts`.
        """

    @abc.abstractmethod
    def save(self, folder: Path, params: Any, facts: dict[str, Any]) -> None:
        """Puts weights in the model's folder, in place of any that are there."""

    @abc.abstractmethod
    def saved_facts(self, folder: Path) -> dict[str, Any]:
        """Returns the `facts` that `save` last stored with the weights, or an empty dictionary."""


@dataclasses.dataclass(frozen=True)
class PreparedTask:
    """A task with its prepared value, and the folder in which that is stored."""

    task: Task[Any]
    value: Any
    folder: Path

    @classmethod
    def prepare(cls, task: Task[Any], folder: Path) -> Self:
        """Prepares a task, or resumes it if `folder` has files, and stores the value there."""
        resumes = folder.is_dir() and any(folder.iterdir())
        value = task.resume(folder) if resumes else task.prepare()
        folder.mkdir(parents=True, exist_ok=True)
        task.store(value, folder)  # Also on resuming, since the search may have changed.
        return cls(task, value, folder)

    @classmethod
    def load(cls, task: Task[Any], folder: Path) -> Self:
        return cls(task, task.load(folder), folder)

    @functools.cached_property
    def batches(self) -> Batches:
        return self.task.batches(self.value)

    def init(self, key: Array) -> Any:
        return self.task.init(self.value, key)

    def pretrained(self) -> Mapping[str, np.ndarray]:
        return self.task.pretrained(self.value)

    def loss(self, params: Any, batch: Mapping[str, Array], key: Array | None) -> Measures:
        return self.task.loss(self.value, params, batch, key)

    def check(self, split: str) -> None:
        self.task.check(self.value, split)

    def evaluate(self, params: Any, split: str) -> dict[str, float]:
        scores = self.task.evaluate(self.value, jax.device_put(params), split)
        return {name: np.asarray(score).item() for name, score in scores.items()}
