"""Reads the files of a corpus where they lie: in a folder, a zip file or a tar file."""

import contextlib
import functools
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from drsparse.errors import DrsparseError
from drsparse.files import decode

_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, lzma.LZMAError, zlib.error, EOFError)


def file_names(source: Path) -> list[str]:
    """Returns the path of every file in a folder or an archive."""
    with _opening(source):
        return [name for name, _ in _files(source)]


def read_files(source: Path, wanted: Callable[[str], object]) -> Iterator[tuple[str, bytes]]:
    """Yields the path and content of each wanted file, one at a time. Nothing is unpacked."""
    with _opening(source):
        yield from ((name, read()) for name, read in _files(source) if wanted(name))


def read_texts(source: Path, wanted: Callable[[str], object]) -> Iterator[tuple[str, str]]:
    """Yields the path and text of each wanted file. `source` may also be that file itself."""
    is_wanted = source.is_file() and wanted(str(source))
    files = [(str(source), source.read_bytes())] if is_wanted else read_files(source, wanted)
    for path, content in files:
        try:
            yield path, decode(lzma.decompress(content) if path.endswith(".xz") else content, path)
        except lzma.LZMAError:
            raise DrsparseError("is not a whole xz file; fetch it again", path=path) from None


@contextlib.contextmanager
def _opening(source: Path) -> Iterator[None]:
    if not source.exists():
        raise DrsparseError("no such archive or folder", path=source)
    try:
        yield
    except _DAMAGE:
        raise DrsparseError(
            "not a whole zip or tar archive; fetch it again, or give the unpacked folder",
            path=source,
        ) from None


def _files(source: Path) -> Iterator[tuple[str, Callable[[], bytes]]]:
    """Yields each file's path, and a function that reads it."""
    if source.is_dir():
        for folder, _, names in sorted(os.walk(source.resolve())):
            inside = Path(folder).as_posix()
            for path in sorted(f"{inside}/{name}" for name in names):
                yield path, functools.partial(_read, path)
    elif zipfile.is_zipfile(source):
        with zipfile.ZipFile(source) as zipped:
            for name in sorted(zipped.namelist()):
                yield name, functools.partial(zipped.read, name)
    else:
        with tarfile.open(source) as tar:
            for member in filter(tarfile.TarInfo.isfile, tar):
                yield member.name, tar.extractfile(member).read  # type: ignore[union-attr]


def _read(path: str) -> bytes:
    return Path(path).read_bytes()
