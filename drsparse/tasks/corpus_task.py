"""What the tasks that learn from one corpus, and keep a model directory, have in common."""

import dataclasses
from pathlib import Path
from typing import Any

from drsparse.corpora.corpus import Corpus
from drsparse.parsers import directory
from drsparse.settings import Settings
from drsparse.training.task import Task


@dataclasses.dataclass(frozen=True)
class CorpusTask(Settings, Task):
    corpus: Corpus

    def fingerprint(self, eval_split: str) -> str:
        return "".join(self.corpus.digest(split)[:8] for split in ("train", eval_split))

    def save(self, folder: Path, params: Any, facts: dict[str, Any]) -> None:
        directory.write_weights(folder, params, {**facts, "corpus": self.corpus.name})

    def saved_facts(self, folder: Path) -> dict[str, Any]:
        return directory.read_facts(folder)
