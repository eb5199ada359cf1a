"""The TFDS builder of the PMB's supertags, from the CoNLL files of its English gold tier."""

import re
from collections.abc import Iterator
from typing import Any, ClassVar

import tensorflow_datasets as tfds

from drsparse.ccg.formats.conll import read_sentences
from drsparse.corpora.archive import read_files
from drsparse.corpora.builder import Builder, Example
from drsparse.errors import DrsparseError
from drsparse.files import decode

_FILE = re.compile(r"(?:^|/)(train|dev|test)\.conll$", re.IGNORECASE)


class PmbTags(Builder):
    """Words of the Parallel Meaning Bank (Abzianidze et al., EACL 2017) with their categories."""

    VERSION = tfds.core.Version("1.0.0")
    BUILDER_CONFIGS: ClassVar = [tfds.core.BuilderConfig(name="sentence")]

    @property
    def url(self) -> str:
        raise DrsparseError("give the folder of train.conll and dev.conll with --source")

    def _features(self) -> dict[str, Any]:
        text, sequence = tfds.features.Text, tfds.features.Sequence
        return {"id": text()} | {n: sequence(text()) for n in ("words", "classes", "categories")}

    def _split_generators(self, dl_manager: tfds.download.DownloadManager) -> dict[str, Any]:
        source, splits = self._fetch(dl_manager), {}
        for path, content in read_files(source, _FILE.search):
            if (split := _FILE.findall(path)[0].lower()) in splits:
                raise DrsparseError(f"holds {split}.conll twice; give one folder", path=source)
            splits[split] = self._generate_examples(split, _examples(decode(content, path), path))
        if "train" not in splits:
            raise DrsparseError("holds no train.conll", path=source)
        return splits

    def _hashed_bytes(self, example: Example) -> bytes:
        return repr(example).encode()


def _examples(text: str, path: str) -> Iterator[tuple[int, Example]]:
    for number, leaves in enumerate(read_sentences(text, path), 1):
        example = {
            "id": f"{number:07}",
            "words": [leaf.word for leaf in leaves],
            "classes": [leaf.tag("sem") for leaf in leaves],
            "categories": [str(leaf.category) for leaf in leaves],
        }
        yield number, example
