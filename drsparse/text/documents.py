"""Reads the texts to parse: a file of lines, JSON Lines, or a folder with a text in each file."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from drsparse import buckets
from drsparse.errors import DrsparseError
from drsparse.files import STANDARD_STREAM, display_name, read_text, split_lines

LAYOUTS = ("lines", "jsonl")
_JSON_ENDINGS = (".jsonl", ".ndjson", ".json")
_EXAMPLE = '{"id": "a", "text": "It rains."}'


class Document(NamedTuple):
    """A text, with its id if it has one, and the file and line that messages name it by."""

    text: str
    id: str | None
    path: str
    line: int | None


class _Record(msgspec.Struct):
    text: str
    id: object = None


def read_documents(path: str, layout: str | None = None) -> list[Document]:
    """Returns the documents of a folder or a file, whose `layout` is by default as it ends."""
    if path != STANDARD_STREAM and buckets.is_folder(path):
        return list(_folder(path))
    name, lines = display_name(path), enumerate(split_lines(read_text(path)), 1)
    if layout == "jsonl" or (layout is None and path.lower().endswith(_JSON_ENDINGS)):
        return [_record(line, name, number) for number, line in lines]
    return [Document(line, None, name, number) for number, line in lines]


def _folder(path: str) -> Iterator[Document]:
    names = sorted(map(Path, buckets.files(path)))
    names = [name for name in names if not any(part.startswith(".") for part in name.parts)]
    if not names:
        raise DrsparseError("holds no files", path=path)
    for name in map(Path.as_posix, names):
        yield Document(read_text(file := buckets.join(path, name)), name, file, None)


def _record(line: str, path: str, number: int) -> Document:
    if not line.strip():
        return Document("", None, path, number)
    try:
        fields = json.loads(line, object_hook=lambda o: {key.lower(): o[key] for key in o})
        record = msgspec.convert(fields, _Record)
    except (ValueError, RecursionError) as error:
        found = getattr(error, "msg", error)
        cause = f"expected an object such as {_EXAMPLE} on each line ({found})"
        raise DrsparseError(cause, path=path, line=number) from None
    return Document(record.text, None if record.id is None else str(record.id), path, number)
