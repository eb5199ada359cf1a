"""Temporary files and folders that are cleaned up even if their process is killed.

The process that uses one holds a lock on it, which the system releases when that process dies. So
whatever has such a name and no lock is stale, and the next run in that folder removes it.

Windows cannot rename a file that is held open. There the lock is a second file beside it, which the
system deletes when the process dies.
"""

import contextlib
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

_is_scratch = re.compile(r"\..+\.[0-9]+\.partial|\.preparing-\w{8}").fullmatch
_LONGEST_STEM = 50  # Characters, so that the whole name fits in 255 bytes.
_CROWD = 1000
_crowded: set[Path] = set()  # Folders with too many files to list again at every write.


def scratch_file(parent: Path, stem: str) -> contextlib.AbstractContextManager[Path]:
    """Gives a new, hidden, empty file in `parent`, and removes it unless it has been moved."""
    return _held(parent, stem, folder_mode=None)


def scratch_folder(
    parent: Path | None = None, stem: str = "drsparse"
) -> contextlib.AbstractContextManager[Path]:
    """Gives a new, hidden folder in `parent`, and removes it unless it has been moved.

    Without a `parent`, it lies in the system's temporary folder and only this user can read it.
    """
    return _held(parent or Path(tempfile.gettempdir()), stem, 0o777 if parent else 0o700)


def remove_stale(folder: Path) -> None:
    """Removes the scratch files and folders that this user's dead processes left in `folder`."""
    if folder in _crowded:
        return
    try:
        names = os.listdir(folder)  # noqa: PTH208
    except OSError:
        return
    if len(names) > _CROWD:
        _crowded.add(folder)
    for name in filter(_is_scratch, names):
        with contextlib.suppress(OSError):
            _remove_unless_locked(folder / name)


@contextlib.contextmanager
def _held(parent: Path, stem: str, folder_mode: int | None) -> Iterator[Path]:
    remove_stale(parent)
    while True:
        path = parent / f".{stem[:_LONGEST_STEM]}.{int.from_bytes(os.urandom(6))}.partial"
        with contextlib.ExitStack() as stack:
            stack.callback(_remove, path)
            if folder_mode is None:
                path.touch(exist_ok=False)
            else:
                path.mkdir(folder_mode)
            # Where a file system has no locks, `remove_stale` gets none either.
            with contextlib.suppress(OSError):
                stack.enter_context(_locked(path))
            if path.exists():  # Or else another run removed it as stale, before it was locked.
                yield path
                return


if sys.platform == "win32":

    def _locked(path: Path) -> contextlib.AbstractContextManager[object]:
        return _descriptor(path.with_suffix(".lock"), os.O_CREAT | os.O_TEMPORARY)

    def _remove_unless_locked(path: Path) -> None:
        if not path.with_suffix(".lock").exists():
            _remove(path)

else:
    import fcntl

    _TO_LOCK = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK

    @contextlib.contextmanager
    def _locked(path: Path) -> Iterator[None]:
        with _descriptor(path, _TO_LOCK) as descriptor:
            fcntl.flock(descriptor, fcntl.LOCK_SH)
            yield

    def _remove_unless_locked(path: Path) -> None:
        with _descriptor(path, _TO_LOCK) as descriptor:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if os.fstat(descriptor).st_uid == os.getuid():
                _remove(path)


@contextlib.contextmanager
def _descriptor(path: Path, flags: int) -> Iterator[int]:
    descriptor = os.open(path, flags)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _remove(path: Path) -> None:
    with contextlib.suppress(OSError):
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink()
