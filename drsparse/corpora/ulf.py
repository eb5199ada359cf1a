"""The TFDS builder of the ULF corpus."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

import tensorflow_datasets as tfds

from drsparse.corpora.builder import Builder, Example
from drsparse.errors import DrsparseError
from drsparse.ulf.notation import write
from drsparse.ulf.records import Record, read_records

_COMMIT = "cd30eef010fcaa3eb5b10df156784f158bd3befa"
_SPLITS = ("train", "dev", "test")


class Ulf(Builder):
    """ULF 1.0 (Kim, Duong, Lu and Schubert, 2021): sentences with their Unscoped Logical Forms."""

    VERSION = tfds.core.Version("1.0.0")
    BUILDER_CONFIGS: ClassVar = [tfds.core.BuilderConfig(name="sentence")]

    @property
    def url(self) -> str:
        repository = "https://raw.githubusercontent.com/genelkim/ulf-transition-parser"
        return f"{repository}/{_COMMIT}/initial-ulf-data/ulf-1.0.json"

    def _features(self) -> dict[str, Any]:
        return {name: tfds.features.Text() for name in ("id", "text", "ulf")}

    def _split_generators(self, dl_manager: tfds.download.DownloadManager) -> dict[str, Any]:
        self.info.metadata["release"] = "1.0"
        return {
            split: self._generate_examples(split, _examples(records))
            for split, records in read_splits(self._fetch(dl_manager)).items()
            if records
        }


def _examples(records: list[Record]) -> Iterator[tuple[int, Example]]:
    for number, record in enumerate(records, 1):
        text, ulf = record.sentence or "", write(record.ulf or "")
        yield number, {"id": f"{number:07} {record.id}", "text": text, "ulf": ulf}


def read_splits(source: Path) -> dict[str, list[Record]]:
    """Returns the train, dev and test records of the ULF corpus.

    `source` is a folder with a JSON file for each split, or the whole corpus in one file, which is
    then split as its authors split it.
    """
    if source.is_dir():
        files = {name: source / f"{name}.json" for name in _SPLITS}
        splits = {name: read_records(file) for name, file in files.items() if file.is_file()}
    else:
        splits = {name: [] for name in _SPLITS}
        for number, record in enumerate(read_records(source)):
            splits[{0: "test", 1: "dev"}.get(number % 100 // 10, "train")].append(record)
    if not splits.get("train") or splits["train"][0].sentence is None:
        cause = "holds no training sentences; give ulf-1.0.json, or a folder with train.json"
        raise DrsparseError(cause, path=source)
    return splits
