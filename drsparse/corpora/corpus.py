"""Prepares a corpus by name, and opens its splits."""

import abc
import contextlib
import dataclasses
import functools
import hashlib
import inspect
import logging
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import filelock
import msgspec
import tensorflow_datasets as tfds
from tensorflow_datasets.proto import tf_example_pb2

from drsparse import buckets
from drsparse.corpora import BUILDERS
from drsparse.corpora.annotated.documents import Document
from drsparse.corpora.builder import Builder
from drsparse.corpora.pairs import notation_of
from drsparse.errors import DrsparseError, chosen
from drsparse.files import blaming
from drsparse.formats import Entry, format_meaning
from drsparse.formats.notations import find_notation
from drsparse.formats.pmb.anchored import read_label
from drsparse.logic.checks.checking import dialect_of
from drsparse.logic.clausal.clauses import Clauses, Dialect
from drsparse.scratch import scratch_folder
from drsparse.settings import Settings

_INFO = "dataset_info.json"  # In a bucket it comes last, and marks a data set as whole.
_log = logging.getLogger(__name__)


def builders(name: str, data_dir: str | None, source: str | None = None) -> list[Builder]:
    """Returns the builder that `name/config` names, or for a bare `name` those of every config."""
    corpus, _, config = name.lower().partition("/")
    configs = list(BUILDERS[chosen("corpus", corpus, BUILDERS)].builder_configs)
    if config and config not in configs:
        raise DrsparseError(f"{corpus} has no config {config!r}; choose from {', '.join(configs)}")
    bucket = data_dir if data_dir and buckets.in_bucket(data_dir) else None
    root = _copied(buckets.join(bucket, corpus), config).parent if bucket else data_dir

    def make(config: str) -> Builder:
        builder = BUILDERS[corpus](config=config, data_dir=root, source=source)
        builder.bucket = bucket
        return builder

    if config:
        return [make(config)]
    return [builder for builder in map(make, configs) if builder.is_offered()]


def _copied(url: str, config: str) -> Path:
    """Downloads a corpus's finished data sets from a bucket, and returns the local folder.

    Training reads examples in random order, which is too slow in a bucket.
    """
    names, folder = buckets.files(url), buckets.scratch() / Path(url).name
    whole = {n.parent for n in map(Path, names) if n.name == _INFO and config in ("", n.parts[0])}
    buckets.download(url, folder, (name for name in names if Path(name).parent in whole))
    return folder


def prepare(builder: Builder) -> Builder:
    """Builds a data set and opens it. What was there is replaced only once the new one is whole."""
    root, config = Path(builder.data_dir_root), builder.builder_config.name
    _log.info("preparing %s/%s", builder.name, config)
    tfds.display_progress_bar(sys.stderr.isatty() and not builder.DEFAULT_SOURCE)
    root.mkdir(parents=True, exist_ok=True)
    # TFDS would delete the old data first, and it announces a download even when there is none.
    with (
        blaming(root),
        scratch_folder(root, "preparing") as scratch,
        contextlib.redirect_stdout(None),
    ):
        fresh = builder.at(scratch)
        fresh.download_and_prepare(download_dir=root / "downloads")
        target = Path(builder.data_dir)
        target.parent.mkdir(parents=True, exist_ok=True)
        old = scratch / "old"
        try:
            if target.exists():
                target.rename(old)
            Path(fresh.data_dir).rename(target)
        finally:
            if old.exists() and not target.exists():
                old.rename(target)
    opened = type(builder)(config=config, data_dir=root)
    opened.bucket = builder.bucket
    if builder.bucket:
        buckets.remove(buckets.join(builder.home, _INFO))
        for file in sorted(target.iterdir(), key=lambda file: file.name == _INFO):
            buckets.upload(file, buckets.join(builder.home, file.name))
    return opened


class BaseCorpus(abc.ABC):
    """Texts with their meanings, in splits. For a corpus of your own, write `entries`."""

    name: str  # What logs and saved models call it.

    def __init_subclass__(cls) -> None:
        if "name" not in inspect.get_annotations(cls) and not hasattr(cls, "name"):
            cls.name = cls.__name__

    @abc.abstractmethod
    def entries(self, split: str) -> list[Entry]:
        """Returns the texts and meanings of a split, always in the same order."""

    def digest(self, split: str) -> str:
        """Returns a hash of a split's texts and meanings."""
        pairs = [
            (entry.text, format_meaning(entry.meaning, "clf")) for entry in self.entries(split)
        ]
        return hashlib.sha256(msgspec.json.encode(pairs)).hexdigest()

    @functools.cached_property
    def dialect(self) -> Dialect:
        """The meaning bank whose conventions the training meanings follow."""
        meanings = [entry.meaning for entry in self.entries("train")]
        return (
            dialect_of(meanings) if any(isinstance(m, Clauses) for m in meanings) else Dialect.GMB
        )

    @property
    def notation(self) -> str:
        """The name of the notation that the corpus's meanings are written in."""
        return "term" if self.has("term") else notation_of(self.dialect)

    def has(self, field: str) -> bool:
        """Whether the stored records have a field, such as `term` or `derivation`."""
        return False


@dataclasses.dataclass(frozen=True)
class Corpus(Settings, BaseCorpus):
    """A prepared data set.

    Attributes:
        name: As TFDS names it, such as `gmb/sentence`.
        data_dir: The folder that `drsparse data` filled. By default, TFDS's own.
    """

    name: str
    data_dir: str | None = dataclasses.field(default=None, compare=False)

    @functools.cached_property
    def _builder(self) -> Builder:
        """The builder of the prepared data. A corpus that ships with drsparse is built now."""
        builder = builders(self.name, self.data_dir)[0]
        if not builder.info.splits:
            if not builder.DEFAULT_SOURCE:
                root = builder.bucket or builder.data_dir_root
                raise DrsparseError(
                    f"the corpus {self.name} is not in {root}; run `drsparse "
                    f"data {builder.name} --data-dir {root}` with its files as "
                    "--source if you have them, or give --tfds_data_dir the folder that has it"
                )
            Path(builder.data_dir_root).mkdir(parents=True, exist_ok=True)
            # Processes that start together would each replace what the other is reading.
            with filelock.FileLock(Path(builder.data_dir_root, ".lock")):
                builder = builders(self.name, self.data_dir)[0]
                return builder if builder.info.splits else prepare(builder)
        return builder

    @property
    def local_folder(self) -> Path | None:
        """The folder to copy to another machine for it to train on this corpus.

        It is `None` if the corpus is in a bucket, or ships with drsparse.
        """
        builder = self._builder
        stays = builder.bucket or builder.DEFAULT_SOURCE
        return None if stays else Path(builder.data_dir_root, builder.name).resolve()

    @property
    def release(self) -> str:
        """The release of the corpus that the data was prepared from."""
        return str(self._builder.info.metadata["release"])

    @property
    def is_pmb(self) -> bool:
        return bool(self._builder.name == "pmb")

    @functools.cached_property
    def dialect(self) -> Dialect:
        return Dialect(self._builder.info.metadata.get("dialect", Dialect.GMB))

    @property
    def splits(self) -> list[str]:
        return list(self._builder.info.splits)

    def has(self, field: str) -> bool:
        return field in self._builder.info.features

    def entries(self, split: str) -> list[Entry]:
        """Returns the texts and meanings of a split, in the order of their ids."""
        if self.has("label"):
            records = sorted(self.split(split, ("id", "text", "label")), key=lambda r: r["id"])
            labels = ((r["id"], read_label(r["text"], r["label"].split("\n"))) for r in records)
            return [dataclasses.replace(entry, id=name) for name, entry in labels]
        field = "term" if (notation := self.notation) == "term" else "meaning"
        entries = []
        for record in sorted(self.split(split, ("id", "text", field)), key=lambda r: r["id"]):
            [entry] = find_notation(notation).module.read(record[field] + "\n")
            if entry.fault:
                raise entry.fault.at(path=record["id"])
            meaning = entry.meaning
            if isinstance(meaning, Clauses):
                meaning = dataclasses.replace(meaning, dialect=self.dialect)
            entries.append(Entry(meaning, 0, record["text"], id=record["id"], notes=entry.notes))
        return entries

    def documents(self, split: str) -> list[Document]:
        """Returns the documents of a corpus that is annotated in part, ordered by id."""
        records = sorted(self.split(split, ("id", "document")), key=lambda record: record["id"])
        return [msgspec.json.decode(record["document"], type=Document) for record in records]

    def digest(self, split: str) -> str:
        """Returns a hash of a split's texts and meanings."""
        return str(self._builder.info.metadata["digests"][self._checked(split)])

    def split(self, split: str, fields: Sequence[str]) -> "Records":
        """Returns the examples of a split, with only `fields` decoded."""
        raw, features = tfds.decode.DeserializeMethod.RAW_BYTES, self._builder.info.features
        source = self._builder.as_data_source(self._checked(split), deserialize_method=raw)
        for name in fields:
            if (group := name.partition("/")[0]) not in features:
                raise DrsparseError(f"{self.name} has no {group}; choose another config of it")
        return Records(source, {name: "/" in name or bool(features[name].shape) for name in fields})

    def _checked(self, split: str) -> str:
        if split not in (splits := self.splits):
            raise DrsparseError(f"{self.name} has no split {split!r}; it has {', '.join(splits)}")
        return split


class Records:
    """Some text fields of a split, as strings or lists of them.

    TFDS can only decode every field, and the derivations would take most of the time.
    """

    def __init__(self, source: Sequence[bytes], is_list: dict[str, bool]) -> None:
        self._source, self._is_list = source, is_list

    def __len__(self) -> int:
        return len(self._source)

    def __getitem__(self, index: int) -> dict[str, Any]:
        stored = tf_example_pb2.Example.FromString(self._source[index]).features.feature
        texts = {
            name: [*map(bytes.decode, stored[name].bytes_list.value)] for name in self._is_list
        }
        return {name: items if self._is_list[name] else items[0] for name, items in texts.items()}

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return map(self.__getitem__, range(len(self)))
