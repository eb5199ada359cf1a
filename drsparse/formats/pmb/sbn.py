"""Sequence box notation, one meaning a line, optionally after its text and a tab.

The PMB's other layouts are read too: an id, the text, the meaning and a blank line for each
document; and one concept a line, with comments. So is UD-Boxer's, with an id and a comma first.
"""

import dataclasses
import re
from collections.abc import Iterator

from drsparse.errors import DrsparseError
from drsparse.files import split_lines
from drsparse.formats.entry import Entry
from drsparse.formats.lines import format_line, is_comment, read_lines
from drsparse.formats.pmb import sbn_multiline, sbn_table
from drsparse.formats.pmb.comments import DOCUMENT_ID
from drsparse.formats.pmb.sbn_syntax import format_rows, parse_sbn
from drsparse.logic.clausal.clauses import Clauses, Meaning
from drsparse.logic.sbn.sbn_shaping import losses as losses
from drsparse.logic.sbn.sbn_shaping import to_sbn

_is_id = re.compile(rf"\s*{DOCUMENT_ID}\s*").fullmatch


def read(text: str) -> Iterator[Entry]:
    """Yields each meaning of a file of SBN, in whichever layout the file has."""
    lines = split_lines(text)
    if _is_id(next((line for line in lines if line.strip() and not is_comment(line)), "")):
        return _read_split(lines)
    if sbn_table.fits(lines):
        return sbn_table.read(lines, _parse_line)
    if sbn_multiline.fits(text):
        return sbn_multiline.read(text)
    return map(_with_id, read_lines(text, _parse_line))


def format_entry(entry: Entry) -> str:
    return format_line(entry, format_sbn)


def format_sbn(meaning: Meaning) -> str:
    """Returns a meaning as one line of SBN.

    >>> format_sbn(parse_sbn("cat.n.01  Name Miep  NEGATION -1  purr.v.01 Agent -1"))
    'cat.n.01 Name "Miep" NEGATION <1 purr.v.01 Agent -1'
    """
    rows = format_rows(to_sbn(meaning).meaning)
    return " ".join(part for row in rows for part in (row.head, row.rest) if part)


def _parse_line(line: str) -> Clauses:
    return parse_sbn(sbn_multiline.split_comment(line)[0])


def _with_id(entry: Entry) -> Entry:
    """Returns the entry with its text as its id, if that text is a PMB id such as `p01/d0001`."""
    if entry.id or not (entry.text and _is_id(entry.text)):
        return entry
    return dataclasses.replace(entry, id=entry.text.strip(), text=None)


def _read_split(lines: list[str]) -> Iterator[Entry]:
    """Yields the entries of a file that has an id, a text and a meaning on lines of their own."""
    starts = [number for number, line in enumerate(lines) if _is_id(line)]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        identifier = lines[start].strip()
        filled = [number for number in range(start + 1, end) if lines[number].strip()]
        if len(filled) != 2:
            cause = f"{identifier} must be followed by one line of text and one of SBN"
            yield Entry(
                Clauses(), start + 1, None, DrsparseError(cause, line=start + 1), identifier
            )
            continue
        text, line = lines[filled[0]].strip(), filled[1] + 1
        try:
            yield Entry(parse_sbn(lines[filled[1]]), line, text, id=identifier)
        except DrsparseError as error:
            yield Entry(Clauses(), line, text, error.at(line=line), identifier)
