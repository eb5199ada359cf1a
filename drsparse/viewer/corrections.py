"""The SBN that a user types for a sentence: its faults, and the file of examples that it makes."""

import dataclasses
import io
from collections.abc import Mapping

from drsparse.errors import DrsparseError
from drsparse.files import split_lines
from drsparse.formats import Entry, write
from drsparse.formats.pmb import sbn_multiline
from drsparse.formats.verdicts import entry_faults
from drsparse.logic.clausal.clauses import Clauses, Dialect
from drsparse.logic.clausal.signatures import with_known_roles
from drsparse.logic.flattening import to_clauses

MOST_CHARACTERS = 100_000  # In the SBN of one sentence.


def read_correction(text: str, sbn: str) -> Entry:
    """Reads the SBN that a user typed for `text`. If it cannot be read, the entry has a `fault`.

    Blank lines do not end the meaning, as they would in a file.
    """
    if len(sbn) > MOST_CHARACTERS:
        return Entry(text=text, fault=DrsparseError(f"over {MOST_CHARACTERS:,} characters of SBN"))
    lines = (line if line.strip() else "%" for line in split_lines(sbn))
    entry, *others = list(sbn_multiline.read("\n".join(lines))) or [Entry()]
    if others:
        fault = DrsparseError("a second meaning starts here", line=others[0].line)
        return Entry(text=text, fault=fault)
    if not entry.fault and entry.meaning == Clauses():
        return Entry(text=text, fault=DrsparseError("there is no concept"))
    notes = (
        note._replace(spans=tuple((a, b) for a, b in note.spans if a < b <= len(text)))
        for note in entry.notes
    )
    meaning = dataclasses.replace(to_clauses(entry.meaning), remarks=(), comments=())
    return Entry(meaning, text=text, fault=entry.fault, notes=tuple(notes))


def faults(correction: Entry) -> list[str]:
    """Returns the messages that `drsparse check` would give for a correction."""
    return list(map(str, entry_faults(correction, Dialect.SBN)))


def require_usable(correction: Entry) -> Entry:
    """Returns the correction, and raises if `finetune` would leave it out as ill-formed.

    Roles that SBN lacks are allowed, since `finetune` learns them.
    """
    known = with_known_roles(to_clauses(correction.meaning), Dialect.SBN)
    if found := entry_faults(dataclasses.replace(correction, meaning=known), Dialect.SBN):
        raise DrsparseError(f"mend or undo the correction of “{correction.text}”: {found[0].cause}")
    return correction


def examples(corrections: Mapping[str, str]) -> str:
    """Returns a file for `finetune`, given the SBN of each text."""
    entries = [require_usable(read_correction(*pair)) for pair in corrections.items()]
    write(entries, "sbn-multiline", stream := io.StringIO())
    return stream.getvalue()
