"""From one notation to another, with an account of what is lost on the way."""

import collections
import io
import os
import warnings
from collections.abc import Iterable, Iterator
from typing import TextIO

from drsparse.errors import DrsparseError, require_string
from drsparse.files import writing
from drsparse.formats import streams
from drsparse.formats.entry import Diagnostics, Entry, HasMeaning, to_entry
from drsparse.formats.notations import NOTATIONS, Notation, by_extension, find_notation
from drsparse.formats.structure import clause_losses, term_losses
from drsparse.garbage import rare_collection
from drsparse.logic.clausal.clauses import Clauses, Meaning


class LossWarning(UserWarning):
    """A conversion could not keep something."""


def losses(entry: Entry, notation: str) -> list[str]:
    """Returns what would be missing from `entry` if it were written in a notation."""
    target = find_notation(notation)
    lost = [name for feature, name in _features(entry) if feature not in target.keeps.split()]
    if target.shows:
        lost += {"term": term_losses, "clauses": clause_losses}[target.shows](entry.meaning)
    if hasattr(target.module, "losses"):
        lost += target.module.losses(entry.meaning)
    if hasattr(target.module, "entry_losses"):
        lost += target.module.entry_losses(entry)
    return list(dict.fromkeys(lost))


def _features(entry: Entry) -> Iterator[tuple[str, str]]:
    """Yields what an entry has beside its meaning, by its name in `Notation.keeps` and in words."""
    notes, meaning = entry.notes, entry.meaning
    commented = isinstance(meaning, Clauses) and (any(meaning.comments) or meaning.remarks)
    for feature, name, present in (
        ("text", "the text", entry.text),
        ("id", "the document's id", entry.id),
        ("comments", "comments", commented and meaning != Clauses()),
        ("spans", "alignments with the text", any(note.spans for note in notes)),
        ("confidence", "confidences", any(note.confidence is not None for note in notes)),
        ("diagnostics", "reasons, dropped words and sentences", entry.diagnostics != Diagnostics()),
        ("pointer", "presupposition pointers", any(note.pointer for note in notes)),
    ):
        if present:
            yield feature, name


def convert_entries(entries: Iterable[Entry], notation: str, stream: TextIO) -> list[str]:
    """Writes `entries`, and returns a sentence for each kind of thing that was lost."""
    counts: collections.Counter[str] = collections.Counter()
    total = 0

    def counted() -> Iterator[Entry]:
        nonlocal total
        for entry in entries:
            yield entry  # The writer goes first, since its refusal names the line.
            counts.update(losses(entry, notation))
            total += 1

    streams.write(counted(), notation, stream)
    return [
        f"{notation} cannot keep {lost} ({count:,} of {total:,} meaning{'s' * (total > 1)})"
        for lost, count in counts.items()
    ]


def without_faults(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Yields `entries`, and raises at the first that could not be read."""
    for entry in entries:
        if entry.fault:
            raise entry.fault
        yield entry


def target_notation(notation: str | None, path: object) -> Notation:
    """Returns the notation that is named, or else the one that the file's extension names."""
    target = find_notation(notation) if notation else by_extension(str(path))
    if target is None:
        raise DrsparseError(f"name the format to write, with --to: {', '.join(NOTATIONS)}")
    return target


@rare_collection()
def read(path: str | os.PathLike[str], notation: str | None = None) -> list[Entry]:
    """Returns the meanings of a file, each with its text, id and alignments."""
    return list(without_faults(streams.read_file(path, notation)))


def read_one(text: str, notation: str | None = None) -> Entry:
    """Returns the one meaning that a string holds.

    >>> read_one("cat.n.01 purr.v.01 Agent -1").to("fol")
    '∃x1 ∃e1 (cat.n.01(x1) ∧ purr.v.01(e1) ∧ Agent(e1, x1))'
    """
    require_string(text)
    entries = list(without_faults(streams.read_string(text.strip("\r\n"), notation)))
    if len(entries) > 1:
        raise DrsparseError(f"expected one meaning, but found {len(entries)}", line=entries[1].line)
    return entries[0] if entries else Entry()


def write(
    meanings: Iterable[Meaning | HasMeaning],
    path: str | os.PathLike[str],
    notation: str | None = None,
) -> None:
    """Writes meanings to a file, with a `LossWarning` for each thing that the notation loses.

    Without a `notation`, the file's extension decides.
    """
    name = target_notation(notation, path).name
    with writing(path) as stream:
        _warn(convert_entries(map(to_entry, meanings), name, stream))


def convert(text: str, to: str, notation: str | None = None) -> str:
    """Returns a file's text in another notation, with a `LossWarning` for each thing lost.

    >>> print(convert("cat.n.01", "clf"), end="")
    b1 REF x1
    b1 cat "n.01" x1
    """
    stream = io.StringIO()
    _warn(convert_entries(without_faults(streams.read_string(text, notation)), to, stream))
    return stream.getvalue()


def _warn(sentences: list[str]) -> None:
    for sentence in sentences:
        warnings.warn(sentence, LossWarning, stacklevel=3)
