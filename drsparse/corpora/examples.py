"""Reads a user's texts with their meanings: a file of SBN or clauses, a table, or JSON Lines."""

import dataclasses
from pathlib import Path

from drsparse.corpora.pairs import with_raw_texts
from drsparse.errors import DrsparseError, LimitError
from drsparse.files import read_text
from drsparse.formats import Entry, identify, read_string
from drsparse.formats.lines import are_ids
from drsparse.formats.texts import IDS_FOR_TEXTS, is_our_json
from drsparse.logic.checks.checking import dialect_of, failures
from drsparse.logic.clausal.clauses import Clauses, Dialect
from drsparse.logic.clausal.signatures import with_known_roles
from drsparse.text.documents import Reading, read_records
from drsparse.text.records import Record
from drsparse.text.words import find_words

MAX_WORDS = 1000  # In one example. Aligning takes quadratic time.
_COLUMNS = [("text", name) for name in ("meaning", "sbn", "drs", "clf")]
_LAYOUT = (
    "the text and a tab before SBN, or the text on a %%% line above clauses, "
    "or each in a column: text and meaning, or those that --column names"
)


def read_examples(path: Path, reading: Reading, well_formed_only: bool = False) -> list[Entry]:
    """Returns the examples of a file. A bad one has a `fault`, and if all are bad it raises.

    With `well_formed_only`, an ill-formed meaning is bad too.
    """
    text = read_text(path)
    records = None if is_our_json(text) else read_records(text, str(path), reading, _COLUMNS)
    try:
        entries = _of_meanings(text, path) if records is None else _of_records(records, path)
    except DrsparseError as error:
        if "--from" in error.cause:  # Here that flag names no notation.
            error.cause = f"{error.cause.partition(';')[0]}; put {_LAYOUT}"
        raise error.at(path) from None
    entries = [e for e in entries if e.text or e.fault or e.meaning != Clauses()]
    if not entries:
        raise DrsparseError("holds no examples", path=path)
    if are_ids(entry.text for entry in entries):
        raise DrsparseError(IDS_FOR_TEXTS, path=path, line=entries[0].line)
    dialect = dialect_of([entry.meaning for entry in entries]) if well_formed_only else None
    entries = [_checked(entry, dialect, path) for entry in entries]
    if (fault := entries[0].fault) and all(entry.fault for entry in entries):
        raise fault
    return entries


def _of_meanings(text: str, path: Path) -> list[Entry]:
    entries = list(read_string(text, path=path))
    if (raw := path.with_name(f"{path.name}.raw")).is_file():
        return with_raw_texts(entries, read_text(raw), raw)
    return entries


def _of_records(records: list[Record], path: Path) -> list[Entry]:
    notation = identify("\n".join(record.texts[1] for record in records)).name
    return [_of_record(record, notation, path) for record in records]


def _of_record(record: Record, notation: str, path: Path) -> Entry:
    text, meaning = record.texts
    try:
        entry, *others = list(read_string(meaning.strip(), notation)) or [Entry()]
        cause = entry.fault.cause if entry.fault else "has several meanings" * bool(others)
    except DrsparseError as error:
        entry, cause = Entry(), error.cause
    cause = record.fault or cause
    fault = DrsparseError(cause, path=path, line=record.line) if cause else None
    return dataclasses.replace(entry, line=record.line, text=text, id=record.id, fault=fault)


def _checked(entry: Entry, dialect: Dialect | None, path: Path) -> Entry:
    # The PMB's headers mark a determiner that is not there.
    entry = dataclasses.replace(entry, text=f" {entry.text or ''}".replace(" ø ", " ")[1:])
    if entry.fault or not (cause := _why_unfit(entry, dialect)):
        return entry
    return dataclasses.replace(entry, fault=DrsparseError(cause, path=path, line=entry.line))


def _why_unfit(entry: Entry, dialect: Dialect | None) -> str | None:
    """Returns why an entry cannot be trained on, or `None` if it can."""
    text = entry.text or ""
    if entry.meaning == Clauses() or not text.strip():
        return f"needs both a text and its meaning: {_LAYOUT}"
    if len(text) > MAX_WORDS and len(find_words(text)) > MAX_WORDS:
        return f"has over {MAX_WORDS:,} words; split it"
    if not isinstance(entry.meaning, Clauses) or dialect is None or dialect is Dialect.GMB:
        return None
    try:
        # A user may have roles of their own.
        found = failures(entry.meaning, dialect)
        found = found and failures(with_known_roles(entry.meaning, dialect), dialect)
    except LimitError as error:
        return error.cause
    return f"is ill-formed: {found[0].reason}" if found else None
