"""The `%` comments of the PMB's files, and the alignments with the text that they hold."""

import functools
import re
from collections.abc import Iterator, Sequence

from drsparse.formats.entry import Entry, Note
from drsparse.formats.lines import one_line
from drsparse.logic.clauses import Clauses

_spans = re.compile(r"\[([0-9]{1,9})(?:\.\.\.|-)([0-9]{1,9})\]").findall


def read_notes(comments: Sequence[str]) -> tuple[Note, ...]:
    """Returns the alignment that each comment gives, as `[4...13]` or as `[4-13]`."""
    return tuple(map(_note, comments)) if any(comments) else ()


@functools.lru_cache(maxsize=4096)  # All the clauses of a word have the same comment.
def _note(comment: str) -> Note:
    return Note(tuple([(int(start), int(end)) for start, end in _spans(comment)]))


def clause_comments(entry: Entry, meaning: Clauses) -> Sequence[str]:
    """Returns a comment for each clause: the one it was read with, or one made of its spans."""
    if any(meaning.comments):
        return meaning.comments
    if entry.meaning is meaning and entry.notes:
        return [" ".join(_alignments(note, entry.text or "")) for note in entry.notes]
    return [""] * len(meaning.clauses)


def _alignments(note: Note, text: str) -> Iterator[str]:
    for start, end in note.spans:
        word = one_line(text[start:end]).replace(" ", "~")
        yield f"{word} [{start}...{end}]".lstrip()
