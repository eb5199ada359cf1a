"""The TFDS builders of the Groningen Meaning Bank, and of the demo corpus in its format."""

import collections
import hashlib
import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import tensorflow_datasets as tfds

from drsparse.corpora import gmb_documents
from drsparse.corpora.archive import file_names, read_files
from drsparse.corpora.builder import Builder, Example
from drsparse.corpora.gmb_documents import Files
from drsparse.errors import DrsparseError
from drsparse.files import shipped

SPLITS = {"train": range(20, 100), "dev": range(10, 20), "test": range(10)}

_FILE = re.compile(r"(?:^|/)(?P<document>p(?P<part>\d\d)/d\d+)/(?P<name>en\.[a-z.]+)$")
_RELEASE = re.compile(r"gmb-(\d+\.\d+\.\d+)/")
_log = logging.getLogger(__name__)


class Gmb(Builder):
    """The Groningen Meaning Bank: English texts with their DRSs and CCG derivations."""

    VERSION = tfds.core.Version("1.0.0")  # Of our format. The metadata names the GMB's release.
    BUILDER_CONFIGS: ClassVar = [
        tfds.core.BuilderConfig(name="sentence", description="λ-terms, with their derivations."),
        tfds.core.BuilderConfig(name="document", description="Resolved DRSs of whole texts."),
    ]
    CREDIT: ClassVar = {
        "homepage": "https://gmb.let.rug.nl",
        "citation": "Basile, Bos, Evang and Venhuizen (2012), Developing a large semantically "
        "annotated corpus, LREC.",
    }

    @property
    def url(self) -> str:
        return "https://gmb.let.rug.nl/releases/gmb-2.2.0.zip"

    def _features(self) -> dict[str, Any]:
        text, sequence = tfds.features.Text, tfds.features.Sequence
        features: dict[str, Any] = {
            **{name: text() for name in ("id", "text", "term")},
            **{name: sequence(text()) for name in ("tokens", "lemmas", "alignment", "pointers")},
            "token_ids": sequence(np.int32),
        }
        if self.builder_config.name == "sentence":
            node = {name: text() for name in gmb_documents.NODE_FIELDS}
            features["derivation"] = sequence({**node, "children": np.int32, "token_id": np.int32})
        return features

    def _split_generators(self, dl_manager: tfds.download.DownloadManager) -> dict[str, Any]:
        source = self._fetch(dl_manager)
        found = list(filter(None, map(_FILE.search, file_names(source))))
        if not found:
            raise DrsparseError(
                "holds no GMB documents; expected files such as data/p00/d0030/en.der.xml",
                path=source,
            )
        parts = {int(match["part"]) for match in found}
        self.info.metadata["release"] = ["unknown", *_RELEASE.findall(found[-1].string)][-1]
        return {
            split: self._generate_examples(split, self._examples(source, numbers))
            for split, numbers in SPLITS.items()
            if parts.intersection(numbers)
        }

    def _examples(self, source: Path, parts: range) -> Iterator[tuple[str, Example]]:
        sentences = self.builder_config.name == "sentence"
        needed = gmb_documents.SENTENCE_FILES if sentences else gmb_documents.DOCUMENT_FILES
        read = gmb_documents.read_sentences if sentences else gmb_documents.read_document
        metadata = self.info.metadata
        for name, files in _documents(source, parts, needed):
            try:
                if missing := [file for file in needed if file not in files]:
                    raise DrsparseError("the file is missing", path=missing[0])
                examples = read(name, files)
            except DrsparseError as error:
                metadata["broken"][name] = f"{name}/{error}"
                _log.warning("skipped a broken document: %s/%s", name, error)
                continue
            metadata["unparsed"] += examples.count(None)
            yield from ((example["id"], example) for example in filter(None, examples))

    def _hashed_bytes(self, example: Example) -> bytes:
        return hashlib.sha256((example["text"] + example["term"]).encode()).digest()

    def _digest(self, parts: list[bytes]) -> str:
        return super()._digest(sorted(parts))  # Each kind of archive has an order of its own.


class GmbDemo(Gmb):
    """A small model-labelled corpus in the GMB's format, which ships with drsparse."""

    VERSION = tfds.core.Version("1.0.0")
    DEFAULT_SOURCE = shipped("data") / "demo.tar.xz"


def _documents(source: Path, parts: range, needed: tuple[str, ...]) -> Iterator[tuple[str, Files]]:
    """Yields each document's name and files as soon as they are read, then incomplete ones."""
    pending: dict[str, dict[str, bytes]] = collections.defaultdict(dict)
    done: set[str] = set()

    def wanted(path: str) -> bool:
        match = _FILE.search(path)
        return bool(match and int(match["part"]) in parts and match["name"] in needed)

    for path, content in read_files(source, wanted):
        *_, part, document, file = path.split("/")
        name = f"{part}/{document}"
        if name in done or file in pending[name]:
            raise DrsparseError(f"holds {name} twice; give one release at a time", path=source)
        pending[name][file] = content
        if len(pending[name]) == len(needed):
            done.add(name)
            yield name, pending.pop(name)
    yield from pending.items()
