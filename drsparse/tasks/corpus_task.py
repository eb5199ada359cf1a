"""The base of a task that learns from a corpus, and keeps a model directory."""

import abc
import dataclasses
import functools
import typing
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

from drsparse.corpora import pipeline
from drsparse.corpora.corpus import BaseCorpus
from drsparse.errors import DrsparseError
from drsparse.files import replacing
from drsparse.parsers import directory
from drsparse.settings import Settings
from drsparse.training.task import Batches, Prepared, Task

KIND = "task"
# In a folder of its own, which is neither exported nor fetched to parse with. A run writes it
# afresh whenever it starts, so no other version of drsparse reads it.
_EXAMPLES = "training/examples.msgpack"
_Examples = TypeVar("_Examples")


@dataclasses.dataclass(frozen=True)
class CorpusTask(Settings, Task[Prepared]):
    """A task that trains on a corpus.

    A subclass writes `prepare`, `features`, `init`, `loss` and `evaluate`.

    The prepared value is stored as JSON, and read back as the type that `prepare` is annotated to
    return. For a value that JSON cannot hold, write `store` and `load` too.
    """

    corpus: BaseCorpus

    def fingerprint(self, eval_split: str) -> str:
        return "".join(self.corpus.digest(split)[:8] for split in ("train", eval_split))

    def store(self, prepared: Prepared, folder: Path) -> None:
        name = type(self).__name__
        try:
            directory.write_settings(folder, KIND, prepared)
        except TypeError as error:
            raise DrsparseError(
                f"what {name}.prepare returns does not fit JSON ({error}); write store and load"
            ) from None
        # Otherwise a worker, or the run once it resumes, would have another value than this one.
        if self.load(folder) != prepared:
            raise DrsparseError(
                f"what {name}.prepare returns reads back as something else; annotate its return "
                "type, or write store and load"
            )

    def load(self, folder: Path) -> Prepared:
        kind = typing.get_type_hints(self.prepare).get("return", Any)
        return typing.cast(Prepared, directory.read_settings(folder, KIND, kind))

    def examples(self, prepared: Prepared) -> Any:
        """Returns the training examples, as anything that has a length and can be indexed."""
        return self.corpus.entries("train")

    @abc.abstractmethod
    def features(
        self, prepared: Prepared, example: Any, rng: np.random.Generator
    ) -> pipeline.Arrays | None:
        """Returns an example's arrays, or `None` to leave it out. `rng` is new in each epoch."""

    def rows(self, prepared: Prepared) -> pipeline.Rows | None:
        """Returns the rows that examples are packed into. With none, they all have one shape."""
        return None

    def batches(self, prepared: Prepared) -> Batches:
        features = functools.partial(self.features, prepared)
        return functools.partial(
            pipeline.batches, self.examples(prepared), features, self.rows(prepared)
        )

    def check(self, prepared: Prepared, split: str) -> None:
        rng = np.random.default_rng(0)
        if not any(self.features(prepared, example, rng) for example in self.examples(prepared)):
            raise DrsparseError(f"{type(self).__name__}.features leaves out every training example")

    def save(self, folder: Path, params: Any, facts: dict[str, Any]) -> None:
        directory.write_weights(folder, params, {**facts, "corpus": self.corpus.name})

    def saved_facts(self, folder: Path) -> dict[str, Any]:
        return directory.read_facts(folder)


def write_examples(folder: Path, examples: object) -> None:
    """Stores examples that were slow to make in a model's folder, for the run's other processes."""
    (file := folder / _EXAMPLES).parent.mkdir(exist_ok=True)
    with replacing(file) as partial:
        partial.write_bytes(msgspec.msgpack.encode(examples, enc_hook=lambda number: number.item()))


def read_examples(folder: Path, kind: type[_Examples]) -> _Examples:
    """Returns the examples that `write_examples` stored, as `kind`."""
    return msgspec.msgpack.decode((folder / _EXAMPLES).read_bytes(), type=kind)
