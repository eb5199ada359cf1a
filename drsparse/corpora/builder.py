"""What all of our TFDS builders share."""

import os
from pathlib import Path
from typing import Any, ClassVar

import tensorflow_datasets as tfds

from drsparse.errors import DrsparseError

# Otherwise TFDS looks for every data set in its public bucket, which holds none of ours.
tfds.core.utils.gcs_utils._is_gcs_disabled = True


class Builder(tfds.core.GeneratorBasedBuilder, skip_registration=True):  # type: ignore[call-arg]
    """Writes ArrayRecord files, from `source` if it is given and from a download otherwise."""

    URL: ClassVar[str]
    DEFAULT_SOURCE: ClassVar[Path | None] = None

    def __init__(self, *, source: str | os.PathLike[str] | None = None, **options: Any) -> None:
        self.source = Path(source) if source else self.DEFAULT_SOURCE
        super().__init__(**{**options, "file_format": "array_record"})

    def is_from_source(self) -> bool:
        """Whether the prepared data came from the source that this builder was given, if any."""
        given = self.source and self.source != self.DEFAULT_SOURCE
        return not given or self.info.metadata["source"] == self._source_name()

    def _source_name(self) -> str:
        return str(self.source.resolve()) if self.source else self.URL

    def _fetch(self, manager: tfds.download.DownloadManager) -> Path:
        """Returns the archive or folder to read, and records where it came from."""
        self.info.metadata["source"] = self._source_name()
        try:
            return self.source or Path(manager.download(self.URL))
        except (OSError, tfds.download.DownloadError) as error:
            raise DrsparseError(
                f"cannot download {self.URL} ({type(error).__name__}); "
                "fetch it yourself and give it with --source"
            ) from None
