"""Reading and writing whole files, in any notation."""

import dataclasses
import os
from collections.abc import Iterable, Iterator
from typing import TextIO

from drsparse.errors import DrsparseError, require_string
from drsparse.files import decode, display_name, read_text
from drsparse.formats.detection import identify
from drsparse.formats.entry import Entry
from drsparse.formats.notations import (
    GRAPH_NOTATIONS,
    RESOLVING_NOTATIONS,
    Notation,
    find_notation,
)
from drsparse.formats.pictures.sheet import sheet
from drsparse.formats.structure import as_clauses
from drsparse.logic.clausal.clauses import Clauses, Dialect, Meaning


def read_string(text: str, notation: str | None = None, path: object = None) -> Iterator[Entry]:
    """Yields the entries of a file's text. One that cannot be read has a `fault`."""
    require_string(text, "a file's text")
    text = decode(text.encode(errors="surrogatepass"), path)
    return _located(identify(text, notation, path), text, path)


def read_file(path: str | os.PathLike[str], notation: str | None = None) -> Iterator[Entry]:
    """Yields the entries of a file, or of standard input for `-`."""
    text, name = read_text(path), display_name(path)
    return _located(identify(text, notation, name), text, name)


def _located(notation: Notation, text: str, path: object) -> Iterator[Entry]:
    """Yields the entries of `text`, with `path` filled in on each fault."""
    try:
        for entry in notation.module.read(text):
            if entry.fault:
                entry.fault.at(path, entry.line)
            if entry.fault and notation.name in GRAPH_NOTATIONS:
                entry = dataclasses.replace(entry, meaning=Clauses(dialect=Dialect.SBN))
            yield entry
    except DrsparseError as error:
        raise error.at(path) from None


def format_meaning(meaning: Meaning, notation: str) -> str:
    """Returns one meaning in a notation, without a final line end."""
    return Entry(meaning).to(notation)


def format_entry(entry: Entry, notation: str, all_ids: bool = False, number: int = 1) -> str:
    """Returns one entry in a notation, with as much of its text and notes as that can hold.

    `number` is its place in its file, from 1. With `all_ids`, a notation that has no place of its
    own for an id has it before the text.
    """
    target = find_notation(notation)
    if entry.id and not all_ids and "id" not in target.keeps.split():
        entry = dataclasses.replace(entry, id=None)
    if hasattr(target.module, "draw"):
        return target.format_entry(entry)
    if entry.notes and target.name in RESOLVING_NOTATIONS and type(entry.meaning) is not Clauses:
        from drsparse.formats.interpretation import interpreted  # It is slow to import.

        entry = interpreted(entry)
    if entry.notes and target.shows == "clauses":
        entry = as_clauses(entry)
    return target.format_entry(entry, number)


def write(
    entries: Iterable[Entry], notation: str, stream: TextIO, all_ids: bool = False, start: int = 0
) -> None:
    """Writes a whole file, an entry at a time: one output for each input, in order.

    With `all_ids`, a notation that has no place of its own for an id has it before the text.
    `start` is how many entries the stream holds already; a picture cannot be continued.
    """
    target = find_notation(notation)
    module = target.module
    if hasattr(module, "draw"):
        stream.write(sheet(map(_captioned, entries) if all_ids else entries, module.draw) + "\n")
        return
    stream.write("" if start else getattr(module, "HEAD", ""))
    for position, entry in enumerate(entries, start):
        if target.name == "tptp" and not entry.id:  # The axioms of a file need distinct names.
            entry = dataclasses.replace(entry, id=f"meaning {position + 1}")
        if all_ids and target.name == "smtlib":
            entry = _captioned(entry)
        try:
            text = format_entry(entry, notation, all_ids, position + 1)
        except DrsparseError as error:
            raise error.at(line=entry.line) from None
        stream.write(f"{target.between if position else ''}{text}\n")
    stream.write(getattr(module, "TAIL", ""))


def _captioned(entry: Entry) -> Entry:
    """Puts an entry's id in front of its text, for the notations that are never read back."""
    return dataclasses.replace(entry, text=": ".join(filter(None, (entry.id, entry.text))) or None)
