"""Reading and writing users' text files."""

import contextlib
import importlib
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from drsparse import buckets
from drsparse.errors import DrsparseError

STANDARD_STREAM = "-"


def decode(content: bytes, path: object) -> str:
    """Returns UTF-8 `content` as text, with LF line ends and no byte-order marks."""
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise DrsparseError("not UTF-8 text; save it as UTF-8", path=path, line=line) from None
    # Files that were joined have a mark where each of them starts.
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\n\ufeff", "\n")


def display_name(path: str | os.PathLike[str]) -> str:
    """Returns what messages call the file at `path`."""
    return "<stdin>" if path == STANDARD_STREAM else str(path)


def is_same_file(one: str, other: str) -> bool:
    """Tells whether two names, such as those of an input and an output, lead to one file."""
    return STANDARD_STREAM not in (one, other) and Path(one).resolve() == Path(other).resolve()


def read_text(path: str | os.PathLike[str]) -> str:
    """Returns the text of a file, or of standard input for `-`."""
    content = (
        sys.stdin.buffer.read() if path == STANDARD_STREAM else buckets.local(path).read_bytes()
    )
    return decode(content, display_name(path))


def split_lines(text: str) -> list[str]:
    """Splits at line feeds alone; `str.splitlines` would also split at form feeds and the like."""
    return text.removesuffix("\n").split("\n") if text else []


@contextlib.contextmanager
def writing(path: str | os.PathLike[str] | None) -> Iterator[TextIO]:
    """Opens standard output, or a file that takes the place of `path` only once it is whole."""
    if path is None or path == STANDARD_STREAM:
        yield sys.stdout
        return
    if Path(path).exists() and not Path(path).is_file():  # A pipe or a device.
        with _opened(Path(path)) as stream:
            yield stream
        return
    with replacing(path) as partial, _opened(partial) as stream:
        yield stream


def _opened(path: Path) -> TextIO:
    """An escape in JSON or in a term can spell half a character, which UTF-8 cannot hold."""
    return path.open("w", encoding="utf-8", errors="backslashreplace")


@contextlib.contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Gives a file to write, which then takes the place of `path` in one step."""
    if buckets.in_bucket(path):
        with tempfile.TemporaryDirectory(prefix="drsparse-") as scratch:
            yield Path(scratch, "partial")
            buckets.upload(Path(scratch, "partial"), path)
        return
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise DrsparseError("its folder does not exist; create it first", path=path)
    partial = target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        yield partial
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def shipped(folder: str) -> Path:
    """Returns a folder that ships with the package: `gin`, `data` or `tpu`.

    They lie side by side, both inside an installed package and at the top of a checkout.
    """
    return Path(importlib.import_module("drsparse.data").__path__[0]).with_name(folder)
