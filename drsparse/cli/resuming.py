"""Lets a long command that was killed go on from the last batch that it wrote.

The output grows in a hidden folder beside its place, with a record of how much of it is finished.
"""

import contextlib
import logging
import os
import shutil
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TextIO

import msgspec

from drsparse import buckets
from drsparse.errors import DrsparseError
from drsparse.files import STANDARD_STREAM, blaming, open_output, replacing, take_place

VERSION = 1
_OUTPUT, _PROGRESS, _LOCK = "output", "progress.json", "lock"
_log = logging.getLogger(__name__)


class Progress(msgspec.Struct, frozen=True):
    """How far a job has come.

    Attributes:
        job: A hash of everything that the output depends on.
        done: How many of the inputs are finished.
        size: The bytes of their output.
        counts: How many of them had each kind of trouble.
    """

    job: str
    done: int = 0
    size: int = 0
    counts: dict[str, int] = {}
    format_version: int = VERSION


class Journal:
    """An output stream that records in `folder` how much of it is finished.

    It already holds the output of `progress.done` inputs. With no folder, it records nothing.
    """

    def __init__(self, stream: TextIO, progress: Progress, folder: Path | None = None) -> None:
        self.stream, self.progress, self._folder = stream, progress, folder

    def save(self, done: int, counts: Mapping[str, int]) -> None:
        """Records that the stream now holds the whole output of the first `done` inputs."""
        self.stream.flush()
        if self._folder:
            os.fsync(self.stream.fileno())
            size = os.fstat(self.stream.fileno()).st_size
            self.progress = Progress(self.progress.job, done, size, dict(counts))
            with replacing(self._folder / _PROGRESS) as partial:
                partial.write_bytes(msgspec.json.encode(self.progress))


def can_resume(path: str | None) -> bool:
    """Whether output to `path` can be resumed: it must be a file on a disk.

    No record of progress can be kept beside a pipe or in a bucket.
    """
    if not path or path == STANDARD_STREAM or buckets.in_bucket(path):
        return False
    return Path(path).is_file() or not Path(path).exists()


@contextlib.contextmanager
def resuming(path: str, job: str) -> Iterator[Journal]:
    """Gives a journal whose output takes the place of `path` once it is whole.

    It starts where an earlier run of the same `job` stopped, if one did.
    """
    target = Path(path).expanduser().resolve()
    folder = target.with_name(f".{target.name[:200]}.resume")
    with blaming(path), _holding(folder, path):
        progress = _read_progress(folder, job, path)
        try:
            with open_output(folder / _OUTPUT, "a") as stream:
                stream.truncate(progress.size)
                yield Journal(stream, progress, folder)
        except DrsparseError:  # The same command would only fail again.
            (folder / _PROGRESS).unlink(missing_ok=True)
            raise
        except KeyboardInterrupt:
            raise KeyboardInterrupt("interrupted; the same command resumes") from None
        take_place(folder / _OUTPUT, target)
        (folder / _PROGRESS).unlink(missing_ok=True)


@contextlib.contextmanager
def _holding(folder: Path, path: str) -> Iterator[None]:
    """Keeps the folder to this process, and removes it afterwards unless it records progress."""
    import filelock  # It is slow to import, and a short job never gets here.

    folder.mkdir(0o700, exist_ok=True)  # The output may be private.
    if sys.platform != "win32" and folder.lstat().st_uid != os.getuid():
        raise DrsparseError("belongs to another user; write to another file", path=folder)
    try:
        lock = filelock.FileLock(folder / _LOCK, blocking=False).acquire()
    except filelock.Timeout:
        raise DrsparseError("is being written by another command", path=path) from None
    try:
        with lock:
            yield
    finally:
        if not (folder / _PROGRESS).exists():
            shutil.rmtree(folder, ignore_errors=True)


def _read_progress(folder: Path, job: str, path: str) -> Progress:
    """Returns what an earlier run of `job` finished. Any other record is deleted."""
    if not (folder / _PROGRESS).exists():
        return Progress(job)
    with contextlib.suppress(msgspec.DecodeError, FileNotFoundError):
        saved = msgspec.json.decode((folder / _PROGRESS).read_bytes(), type=Progress)
        is_whole = (folder / _OUTPUT).stat().st_size >= saved.size
        if is_whole and (saved.format_version, saved.job) == (VERSION, job):
            _log.warning("%s: resuming after %s texts", path, f"{saved.done:,}")
            return saved
    _log.warning("%s: starting again; the unfinished run had other texts, options or model", path)
    (folder / _PROGRESS).unlink()
    return Progress(job)
