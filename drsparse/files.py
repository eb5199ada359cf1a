"""Reads users' text files, and writes files and folders whole or not at all."""

import contextlib
import importlib
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, TextIO

from drsparse import buckets
from drsparse.errors import DrsparseError
from drsparse.scratch import remove_stale, scratch_file, scratch_folder

STANDARD_STREAM = "-"


def decode(content: bytes, path: object) -> str:
    """Returns UTF-8 `content` as text, with LF line ends and no byte-order marks."""
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise DrsparseError("not UTF-8 text; save it as UTF-8", path=path, line=line) from None
    if (nul := text.find("\0")) >= 0:
        cause = "has NUL bytes, so it is UTF-16 or no text at all; save it as UTF-8"
        raise DrsparseError(cause, path=path, line=text.count("\n", 0, nul) + 1)
    # Files that were joined have a mark where each of them starts.
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\n\ufeff", "\n")


def display_name(path: str | os.PathLike[str]) -> str:
    """Returns what messages call the file at `path`."""
    return "<stdin>" if path == STANDARD_STREAM else str(path)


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
        with blaming(path), open_output(Path(path)) as stream:
            yield stream
        return
    with replacing(path) as partial, open_output(partial) as stream:
        yield stream


def open_output(path: Path, mode: Literal["w", "a"] = "w") -> TextIO:
    """Opens a file for UTF-8 text with LF line ends, on every system."""
    # An escape in JSON or in a term can spell half a character, which UTF-8 cannot hold.
    return path.open(mode, encoding="utf-8", errors="backslashreplace", newline="\n")


@contextlib.contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Gives a temporary file to write, which then replaces `path` atomically and keeps its mode."""
    if buckets.in_bucket(path):
        with scratch_folder() as scratch:
            yield scratch / "partial"
            buckets.upload(scratch / "partial", path)
        return
    target = Path(path).expanduser().resolve()
    if not target.parent.is_dir():
        raise DrsparseError("its folder does not exist; create it first", path=path)
    with blaming(path), scratch_file(target.parent, target.name) as partial:
        if target.exists():
            partial.chmod(0o600)  # The file may be private.
        yield partial
        take_place(partial, target)


@contextlib.contextmanager
def new_folder(path: str | os.PathLike[str], last: str) -> Iterator[Path]:
    """Gives a folder to fill with files, which then becomes `path`, whole or not at all.

    A bucket, a mount point, the working directory and any folder on Windows cannot be replaced in
    one step. They get the files one at a time, ending with the one named `last`.
    """
    require_empty(path)
    if buckets.in_bucket(path):
        with scratch_folder() as partial:
            yield partial
            _hand_over(partial, path, last, buckets.upload)
        return
    target = Path(path).expanduser().resolve()
    stays = target.exists() and (
        sys.platform == "win32"
        or os.path.ismount(target)
        or target == Path.cwd()
        or not os.access(target.parent, os.W_OK)
    )
    target.parent.mkdir(parents=True, exist_ok=True)
    with blaming(path), scratch_folder(target if stays else target.parent, target.name) as partial:
        yield partial
        if stays or any(target.glob("*")):  # Empty folders in it stay too.
            _hand_over(partial, target, last, Path.rename)
        else:
            take_place(partial, target)


def require_empty(path: str | os.PathLike[str]) -> None:
    """Raises unless `new_folder` can write `path`."""
    if not buckets.in_bucket(path):
        folder = Path(path).expanduser().absolute()
        remove_stale(folder)
        require_writable(folder, path)
    if buckets.files(path) or Path(path).is_file():
        raise DrsparseError("is not empty; give a new folder", path=path)


def require_writable(folder: Path, name: object) -> None:
    """Raises unless files can be made in `folder`, once it is made. The error names `name`."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise DrsparseError(f"cannot be written, since {nearest} is not a folder", path=name)
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise DrsparseError(f"cannot be written, since {nearest} is read-only", path=name)


def take_place(partial: Path, target: Path) -> None:
    """Renames `partial` to `target`, with the group and the mode of what it replaces."""
    if target.exists() and sys.platform != "win32":
        with contextlib.suppress(OSError):  # The mode says what this group may do.
            os.chown(partial, -1, target.stat().st_gid)
        shutil.copymode(target, partial)
    partial.replace(target)


def _hand_over(
    folder: Path, target: buckets.Location, last: str, move: Callable[[Path, str], object]
) -> None:
    """Moves the files of `folder` to `target`, and takes them back if one fails."""
    with contextlib.ExitStack() as undo:
        for file in sorted(folder.iterdir(), key=lambda file: file.name == last):
            move(file, moved := buckets.join(target, file.name))
            undo.callback(buckets.remove, moved)
        undo.pop_all()


@contextlib.contextmanager
def blaming(path: str | os.PathLike[str]) -> Iterator[None]:
    """Makes an `OSError` within the block name `path`, if it names no file or a scratch file."""
    try:
        yield
    except OSError as error:
        if re.fullmatch(r"\d+ requested and \d+ written", str(error)):  # NumPy drops the cause.
            raise DrsparseError("was cut short; is the disk full?", path=path) from None
        names = f"{error.filename} {error.filename2}"
        if error.errno and (error.filename is None or ".partial" in names):
            error.filename = os.fspath(path)
        raise


def shipped(folder: str) -> Path:
    """Returns a folder that ships with the package: `gin`, `data` or `tpu`.

    They lie side by side, both inside an installed package and at the top of a checkout.
    """
    return Path(importlib.import_module("drsparse.data").__path__[0]).with_name(folder)
