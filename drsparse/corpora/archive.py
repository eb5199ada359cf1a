"""Reads the files of a corpus where they lie: in a folder, a zip file or a tar file."""

import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from drsparse.errors import DrsparseError

_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, lzma.LZMAError, zlib.error, EOFError)


def read_files(source: Path, wanted: Callable[[str], object]) -> Iterator[tuple[str, bytes]]:
    """Yields the path and content of each wanted file, one at a time. Nothing is unpacked."""
    if not source.exists():
        raise DrsparseError("no such archive or folder", path=source)
    try:
        if source.is_dir():
            for path in sorted(source.resolve().rglob("*")):
                if wanted(path.as_posix()) and path.is_file():
                    yield path.as_posix(), path.read_bytes()
        elif zipfile.is_zipfile(source):
            with zipfile.ZipFile(source) as zipped:
                for name in filter(wanted, sorted(zipped.namelist())):
                    yield name, zipped.read(name)
        else:
            with tarfile.open(source) as tar:
                for member in tar:
                    if member.isfile() and wanted(member.name):
                        yield member.name, tar.extractfile(member).read()  # type: ignore[union-attr]
    except _DAMAGE:
        raise DrsparseError(
            "not a whole zip or tar archive; fetch it again, or give the unpacked folder",
            path=source,
        ) from None
