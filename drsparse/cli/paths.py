"""Which arguments name files to read and to write, so that no command replaces its own input.

A command gives such an argument one of these classes as its `type`. `check_paths` runs before it.
"""

import argparse
import contextlib
import itertools
import os
import sys
from pathlib import Path

from drsparse import buckets
from drsparse.errors import DrsparseError
from drsparse.files import STANDARD_STREAM, require_writable

_MODEL_FILES = (
    "model.json", "run.json", "metrics.jsonl", "tokenizer.json", "vocab.txt",
    ".safetensors", ".npy", ".model", ".gin",
)  # fmt: skip


class Input(str):
    """A file that is read, or a folder whose files all are."""


class Model(Input):
    """A model's file or folder. A run's folder may hold the user's outputs too."""


class Output(str):
    """A file that is written."""


def check_paths(arguments: argparse.Namespace) -> None:
    """Raises if an output is an input or another output, or if it cannot be written."""
    lists = (value if isinstance(value, list) else [value] for value in vars(arguments).values())
    values = list(itertools.chain.from_iterable(lists))
    inputs = [value for value in values if isinstance(value, Input) and value]
    outputs = [v for v in values if isinstance(v, Output) and v not in ("", STANDARD_STREAM)]
    if sum(path == STANDARD_STREAM for path in inputs) > 1:
        raise DrsparseError("only one of the files can be standard input")
    for number, output in enumerate(outputs):
        if not buckets.in_bucket(output):
            if (file := _resolved(output)).is_dir():
                raise DrsparseError("is a folder; name a file to write", path=output)
            if file.exists() and not file.is_file():  # A pipe or a device holds nothing to lose.
                continue
        if _is_standard_input(output) or any(_reads(path, output) for path in inputs):
            cause = "would overwrite an input of this command; write to another file"
            raise DrsparseError(cause, path=output)
        if any(_is_same(output, other) for other in outputs[:number]):
            raise DrsparseError("is given for two outputs; name a file for each", path=output)
        if not buckets.in_bucket(output):
            _require_writable_file(output)


def _require_writable_file(output: str) -> None:
    file = _resolved(output)
    if not file.parent.is_dir():
        raise DrsparseError("its folder does not exist; create it first", path=output)
    if file.exists() and not os.access(file, os.W_OK):
        raise DrsparseError("is read-only; write to another file", path=output)
    require_writable(file.parent, output)


def _resolved(path: str) -> Path:
    file = Path(path).expanduser()
    # The name of a pipe, such as /dev/stdout, is a link that leads to no path.
    return file if os.path.exists(file) else Path(os.path.realpath(file))  # noqa: PTH110


def _reads(path: Input, output: str) -> bool:
    """Whether `output` is the input at `path`, or a file of it."""
    if path == STANDARD_STREAM or ("://" in path) != ("://" in output):
        return False
    if "://" not in path and not os.path.isfile(_resolved(output)):  # noqa: PTH113
        return False
    if _is_same(path, output):
        return True
    if "://" in path and not output.startswith(buckets.join(path, "")):
        return False
    if "://" not in path and not os.path.isdir(os.path.expanduser(path)):  # noqa: PTH111, PTH112
        return False
    names = buckets.files(path)
    read = (name for name in names if name.endswith(_MODEL_FILES) or not isinstance(path, Model))
    return any(_is_same(buckets.join(path, name), output) for name in read)


def _is_same(one: str, other: str) -> bool:
    if "://" in one or "://" in other:
        return one == other
    with contextlib.suppress(OSError):
        return _resolved(one).samefile(_resolved(other))
    return _resolved(one) == _resolved(other)


def _is_standard_input(output: str) -> bool:
    """Whether `output` is the file that standard input reads, as after `< FILE` in a shell."""
    with contextlib.suppress(OSError, ValueError, AttributeError):
        return os.path.samestat(os.fstat(sys.stdin.fileno()), _resolved(output).stat())
    return False
