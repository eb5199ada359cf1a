"""The TFDS builder of a user's own texts and meanings."""

import dataclasses
import os
from pathlib import Path
from typing import Any, ClassVar, Self

import tensorflow_datasets as tfds

from drsparse import buckets
from drsparse.corpora.pairs import PairsBuilder, with_raw_texts
from drsparse.errors import DrsparseError
from drsparse.files import read_text
from drsparse.formats import Entry
from drsparse.formats.conversion import read
from drsparse.logic.clauses import Clauses

_LAYOUT = "the text and a tab before SBN, or the text on a %%% line above clauses"


class Own(PairsBuilder):
    """A user's own texts and meanings."""

    VERSION = tfds.core.Version("1.0.0")
    BUILDER_CONFIGS: ClassVar = [tfds.core.BuilderConfig(name="pairs")]
    IS_EDITED: ClassVar = True

    def __init__(self, *, dev: str | os.PathLike[str] | None = None, **options: Any) -> None:
        self.dev = dev
        super().__init__(**options)

    def at(self, data_dir: str | Path) -> Self:
        return type(self)(data_dir=data_dir, source=self.source, dev=self.dev)

    def _split_generators(self, dl_manager: tfds.download.DownloadManager) -> dict[str, Any]:
        if self.source is None:
            raise DrsparseError("give the file of your texts and meanings with --source")
        files = {
            "train": self._fetch(dl_manager),
            **({"dev": buckets.local(self.dev)} if self.dev else {}),
        }
        return {
            split: self._generate_examples(split, self._pairs(split, _read(path)))
            for split, path in files.items()
        }


def _read(path: Path) -> list[Entry]:
    try:
        entries = read(path)
    except DrsparseError as error:
        if "--from" in error.cause:  # The commands that train have no such flag.
            error.cause = f"{error.cause.partition(';')[0]}; put {_LAYOUT}"
        raise
    if (raw := path.with_name(f"{path.name}.raw")).is_file():
        entries = with_raw_texts(entries, read_text(raw), raw)
    entries = [entry for entry in entries if entry.text or entry.meaning != Clauses()]
    for entry in entries:
        if entry.meaning == Clauses() or not (entry.text or "").strip():
            cause = f"needs both a text and its meaning: {_LAYOUT}"
            raise DrsparseError(cause, path=path, line=entry.line)
    if not entries:
        raise DrsparseError("holds no examples", path=path)
    # The PMB's headers mark a determiner that is not there.
    return [dataclasses.replace(e, text=f" {e.text}".replace(" ø ", " ")[1:]) for e in entries]
