"""What all of our TFDS builders share."""

import hashlib
import importlib.util
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, ClassVar, Self, TypeAlias

import tensorflow_datasets as tfds

from drsparse import buckets
from drsparse.errors import DrsparseError

Example: TypeAlias = dict[str, Any]


class Builder(tfds.core.GeneratorBasedBuilder, skip_registration=True):  # type: ignore[call-arg]
    """Writes ArrayRecord files, from `source` if it is given and from a download otherwise.

    A subclass sets `VERSION` and `BUILDER_CONFIGS`, and writes `url`, `_features` and
    `_split_generators`. The last gets its files from `_fetch`, records the `release` in the
    metadata, and passes each split through `_generate_examples`. If an example holds more than
    an `id`, a text and a meaning, the subclass writes `_hashed_bytes` too.
    """

    DEFAULT_SOURCE: ClassVar[Path | None] = None
    CREDIT: ClassVar[dict[str, str]] = {}  # TFDS's `homepage` and `citation`.
    IS_EDITED: ClassVar = False  # Whether the source may change while its path does not.
    bucket: str | None = None  # The bucket's folder, if `data_dir` is a local copy of one.

    def __init__(self, *, source: str | os.PathLike[str] | None = None, **options: Any) -> None:
        if not importlib.util.find_spec("array_record"):
            raise DrsparseError(
                "preparing data and training need array-record, which has no build for Windows; "
                "use WSL there, and copy the model back"
            )
        self.source = source or self.DEFAULT_SOURCE
        super().__init__(**{**options, "file_format": "array_record"})

    @property
    def url(self) -> str:
        """Where to download the corpus from, if the builder is given no source."""
        raise NotImplementedError

    @property
    def home(self) -> str:
        """Where the prepared data belongs, in a bucket or on this machine."""
        inside = Path(self.data_dir).relative_to(self.data_dir_root)
        return buckets.join(self.bucket or self.data_dir_root, *inside.parts)

    def at(self, data_dir: str | Path) -> Self:
        """Returns a builder of the same data in another folder."""
        return type(self)(config=self.builder_config.name, data_dir=data_dir, source=self.source)

    def is_offered(self) -> bool:
        """Whether `drsparse data NAME` prepares this config when it is given no config."""
        return True

    def is_from_source(self) -> bool:
        """Whether the prepared data came from the source that this builder was given, if any."""
        given = self.source and self.source != self.DEFAULT_SOURCE
        return not given or self.info.metadata["source"] == self._source_name()

    def _credit(self) -> dict[str, str]:
        return self.CREDIT

    def _features(self) -> dict[str, Any]:
        raise NotImplementedError

    def _info(self) -> tfds.core.DatasetInfo:
        return tfds.core.DatasetInfo(
            builder=self,
            description=self.__doc__,
            features=tfds.features.FeaturesDict(self._features()),
            metadata=tfds.core.MetadataDict(release="own", broken={}, unparsed=0, digests={}),
            **self._credit(),
        )

    def _generate_examples(
        self, split: str, examples: Iterable[tuple[int | str, Example]]
    ) -> Iterator[tuple[int | str, Example]]:
        """Passes on a split's keys and examples, and records their hash."""
        parts = []
        for key, example in examples:
            parts.append(self._hashed_bytes(example))
            yield key, example
        if not parts:
            cause = f"no document of the {split} split can be read"
            raise DrsparseError(cause, path=self.source or self.url)
        self.info.metadata["digests"][split] = self._digest(parts)

    def _hashed_bytes(self, example: Example) -> bytes:
        """Returns what an example adds to its split's hash. Stored runs depend on every byte."""
        text, meaning = (value for name, value in example.items() if name != "id")
        return f"{text}\t{meaning}\n".encode()

    def _digest(self, parts: list[bytes]) -> str:
        return hashlib.sha256(b"".join(parts)).hexdigest()

    def _source_name(self) -> str:
        if not self.source or buckets.in_bucket(self.source):
            return str(self.source or self.url)
        return str(Path(self.source).expanduser().resolve())

    def _fetch(self, manager: tfds.download.DownloadManager) -> Path:
        """Returns the archive or folder to read, and records where it came from."""
        self.info.metadata["source"] = self._source_name()
        if self.source:
            return buckets.local_once(str(self.source))
        try:
            return Path(manager.download(self.url))
        except (OSError, tfds.download.DownloadError) as error:
            raise DrsparseError(
                f"cannot download {self.url} ({type(error).__name__}); "
                "fetch it yourself and give it with --source"
            ) from None
