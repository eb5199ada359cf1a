"""Files of ULFs: the corpus's JSON, S-expressions one after another, a table, or JSON Lines."""

import itertools
import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from drsparse.errors import DrsparseError, LimitError
from drsparse.files import display_name, read_text
from drsparse.json_text import load_json
from drsparse.text import documents
from drsparse.text.documents import Reading
from drsparse.ulf import notation
from drsparse.ulf.checking import check
from drsparse.ulf.trees import Ulf

_COLUMNS = (("text", "ulf"), ("sentence", "ulf"))


class Record(NamedTuple):
    """One ULF of a file, with where it was read.

    Attributes:
        source: The text of the ULF.
        line: The line of the file on which that starts.
        error: Why it could not be read, in which case `ulf` is `None`.
        sentence: Its English, if the file gives that.
    """

    ulf: Ulf | None
    source: str
    path: str
    line: int = 1
    error: DrsparseError | None = None
    sentence: str | None = None
    id: str | None = None

    def faults(self, restore: bool = True) -> list[DrsparseError]:
        """Returns the error that made it unreadable, or else one for each type error."""
        if self.error:
            return [self.error]
        faults = check(self.ulf or "", restore)
        spans = notation.locate(self.source, [fault.path for fault in faults])
        return [
            self.placed(notation.error_at(self.source, *span, fault.cause))
            for span, fault in zip(spans, faults, strict=True)
        ]

    def placed(self, error: DrsparseError) -> DrsparseError:
        """Returns an error whose line counts within `source`, given its place in the file."""
        error.line = (error.line or 1) + self.line - 1
        return error.at(self.path)


def read_records(
    path: str | os.PathLike[str], lenient: bool = False, reading: Reading | None = None
) -> list[Record]:
    """Returns the records of a file, or of standard input for `-`.

    An unreadable ULF raises, unless `lenient`, in which case its record has the error.
    """
    name, text = display_name(path), read_text(path)
    if records := [_read(record, lenient) for record in _unread(text, name, reading or Reading())]:
        return records
    raise DrsparseError("holds no ULF", path=name)


def read_file(path: str | os.PathLike[str]) -> list[Ulf]:
    """Returns the ULFs of a file."""
    return [record.ulf for record in read_records(path) if record.ulf is not None]


def from_argument(text: str, number: int, lenient: bool) -> Record:
    """Returns the record of the ULF in a command's `number`th argument."""
    return _read(Record(None, text, f"<argument {number}>"), lenient)


def _unread(text: str, name: str, reading: Reading) -> Iterable[Record]:
    """Cuts a file into records, whichever layout it has. Their ULFs are not read yet."""
    if re.match(r"\s*\[(?!\s*\{)", text):
        return _from_json(text, name)
    is_plain = reading == Reading() and text.lstrip().startswith("(")
    rows = None if is_plain else documents.read_records(text, name, reading, _COLUMNS)
    if rows is None:
        return _from_text(text, name)
    return [
        Record(None, ulf, name, line, DrsparseError(fault) if fault else None, sentence, key)
        for (sentence, ulf), line, key, _, fault in rows
        if sentence or ulf or fault
    ]


def _read(record: Record, lenient: bool) -> Record:
    try:
        if record.error:
            raise record.error
        return record._replace(ulf=notation.read(record.source))
    except DrsparseError as error:
        if lenient and not isinstance(error, LimitError):
            return record._replace(error=record.placed(error))
        raise record.placed(error) from None


def _from_text(text: str, name: str) -> Iterator[Record]:
    """Yields the records of a plain file, in which each ULF starts a line.

    A ULF continues while its brackets are open and its lines are indented further than its first.
    """
    lines = ["" if line.lstrip()[:1] in "#;" else line for line in text.split("\n")]
    starts: list[int] = []
    margin = depth = 0
    for number, line in enumerate(lines):
        if not (body := line.lstrip()):
            continue
        indent = len(line) - len(body)
        if depth <= 0 or (indent <= margin and body[0] != ")"):
            starts.append(number)
            margin, depth = indent, 0
        bare = re.sub(r'\|[^|]+\||"[^"]*"|;.*', "", body)
        depth += bare.count("(") - bare.count(")")
    for start, end in itertools.pairwise([*starts, len(lines)]):
        yield Record(None, "\n".join(lines[start:end]), name, start + 1)


def _from_json(text: str, name: str) -> Iterator[Record]:
    try:
        rows = load_json(text)
    except DrsparseError as error:
        raise error.at(name, error.column and 1) from None
    for number, row in enumerate(rows, 1):
        match row:
            case [str() | int() as key, str(sentence), str(source), *_]:
                yield Record(None, source, f"{name}[{key}]", sentence=sentence, id=str(key))
            case _:
                cause = f"record {number} is not a list of an id, a sentence and a ULF"
                raise DrsparseError(cause, path=name)
