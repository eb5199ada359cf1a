"""The TFDS builder of the project's own meaning bank."""

import os
from typing import Any, ClassVar

import tensorflow_datasets as tfds

from drsparse.corpora import bank_files
from drsparse.corpora.bank_files import CONSTRUCTIONS
from drsparse.corpora.builder import Builder, Example
from drsparse.errors import DrsparseError
from drsparse.logic.clausal.clauses import Dialect

RELEASE = "bank"


class Bank(Builder):
    """Model-labelled meanings in anchored SBN, of short texts of our own and of real passages."""

    VERSION = tfds.core.Version("1.0.0")  # Of our format.
    BUILDER_CONFIGS: ClassVar = [
        tfds.core.BuilderConfig(name=CONSTRUCTIONS, description="Ships with its texts."),
        tfds.core.BuilderConfig(name="passages", description="Needs the corpora of its texts."),
    ]

    def __init__(self, *, source: str | os.PathLike[str] | None = None, **options: Any) -> None:
        super().__init__(source=source, **options)
        if self.builder_config.name == CONSTRUCTIONS:
            self.source = self.DEFAULT_SOURCE = bank_files.FOLDER  # type: ignore[misc]

    def is_offered(self) -> bool:
        return self.source is not None

    def _features(self) -> dict[str, Any]:
        return {name: tfds.features.Text() for name in ("id", "text", "label")}

    def _split_generators(self, dl_manager: tfds.download.DownloadManager) -> dict[str, Any]:
        if self.source is None:
            corpora = ", ".join(bank_files.CORPORA)
            raise DrsparseError(f"give --source a folder that holds the files of {corpora}")
        self.info.metadata.update(release=RELEASE, dialect=Dialect.SBN.value)
        source = self._fetch(dl_manager)
        is_own = self.builder_config.name == CONSTRUCTIONS
        labelled = bank_files.constructions() if is_own else bank_files.all_passages(source)
        splits: dict[str, list[Example]] = {"train": [], "dev": []}
        for own in labelled:
            splits[own.split].append(
                {"id": own.id, "text": own.text, "label": "\n".join(own.lines)}
            )
        return {name: self._generate_examples(name, enumerate(own)) for name, own in splits.items()}
