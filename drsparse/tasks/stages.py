"""Checks the config of a sweep's stage, and says what its result depends on."""

import dataclasses
import logging
from collections.abc import Sequence
from typing import Any

import gin

from drsparse.corpora.corpus import Corpus, builders
from drsparse.errors import DrsparseError
from drsparse.tasks.configuration import configure, configure_distiller
from drsparse.training import user_modules
from drsparse.training.config import Config

_log = logging.getLogger(__name__)


class Describer:
    """Builds a sweep's stage from its config, and returns a text of all that its result needs.

    The text is the config in gin's own spelling, and the hashes of its data and modules. A sweep
    names the stage's folder after it.

    Args:
        needs_data: Whether a corpus that is not prepared is an error, or only a warning.
        reads_data: Whether to look for the corpus at all.

    Attributes:
        built: What the last config built.
        opened: Maps each corpus that a config named to itself, or to `None` if it was not read.
        modules: What the configs imported.
    """

    def __init__(
        self,
        search_paths: Sequence[str] = (),
        data_dir: str | None = None,
        needs_data: bool = True,
        reads_data: bool = True,
    ) -> None:
        self._search_paths, self._data_dir = search_paths, data_dir
        self._needs_data, self._reads_data = needs_data, reads_data
        self.built: Any = None
        self.modules = user_modules.NO_MODULES
        self.opened: dict[Corpus, Corpus | None] = {}

    def __call__(
        self, command: str, files: Sequence[str], bindings: Sequence[str], splits: Sequence[str]
    ) -> str:
        build = configure_distiller if command == "distil" else configure
        self.built = build(
            files, bindings, search_paths=self._search_paths, data_dir=self._data_dir
        )
        modules = Config(files, bindings, self._search_paths).modules()
        self.modules = self.modules.joined(modules)
        gin.bind_parameter("Corpus.data_dir", None)  # What the data is counts, not where it lies.
        parts = [gin.config_str(), *[user_modules.digest(modules.own)] * bool(modules.own)]
        task, scored = getattr(self.built, "task", None), getattr(self.built, "eval_split", "train")
        named = getattr(task or self.built, "corpus", None)
        for other in _corpora(task):
            if other != named and (corpus := self._opened(other)):
                parts.append(corpus.digest("train"))
        if not isinstance(named, Corpus):
            return "\n".join([*parts, *map(self.built.task.fingerprint, (scored, *splits))])
        if corpus := self._opened(named):
            parts += map(corpus.digest, ("train", scored))
            for split in splits:
                corpus.digest(split)  # Raises if there is no such split.
        return "\n".join(parts)

    def _opened(self, corpus: Corpus) -> Corpus | None:
        if corpus not in self.opened:
            self.opened[corpus] = self._open(corpus) if self._reads_data else None
        return self.opened[corpus]

    def _open(self, corpus: Corpus) -> Corpus | None:
        builders(corpus.name, corpus.data_dir)  # A misspelt name is always an error.
        try:
            corpus.digest("train")
        except DrsparseError as error:
            if self._needs_data:
                raise
            _log.warning(
                "%s\nthe jobs' folders are named after the data, so they will differ", error
            )
            return None
        return corpus


def _corpora(task: Any) -> list[Corpus]:
    """Returns the corpora among a task's settings, alone or in a list."""
    fields = dataclasses.fields(task) if dataclasses.is_dataclass(task) else ()
    values = (getattr(task, field.name) for field in fields)
    groups = (value if isinstance(value, list | tuple) else [value] for value in values)
    return [item for group in groups for item in group if isinstance(item, Corpus)]
