"""SBN as UD-Boxer lists it: an id, a comma and a meaning on each line.

The meaning has no quotes around it, unless a spreadsheet has saved the file.
"""

import dataclasses
import re
from collections.abc import Callable, Iterator

from drsparse.errors import DrsparseError
from drsparse.formats.entry import Entry
from drsparse.formats.lines import is_comment, is_quoted_cell, unquoted_cell
from drsparse.formats.notations import SBN_ID
from drsparse.formats.pmb.comments import DOCUMENT_ID
from drsparse.logic.clausal.clauses import Clauses

_id_first = re.compile(rf"(?![%#]) *{SBN_ID} *").match
_id_last = re.compile(rf'[,;] *"?{DOCUMENT_ID}"?\s*$').search
_is_heading = re.compile(r'(?i)\s*"?\w*id"? *[,;] *"?\w+"?[\s,;]*').fullmatch
# A comma that is in no name and in no number.
_separator = re.compile(r'"[^"]*"|(?<=\d),(?=\d)|([,;])(?!\S*\.[nvarx]\.\d)').finditer


def fits(lines: list[str]) -> bool:
    """Tells whether a file of SBN has an id and a comma before or after some line's meaning."""
    rows = (line for line in lines if "\t" not in line and ("," in line or ";" in line))
    return any(_id_first(row) or (_id_last(row) and not is_comment(row)) for row in rows)


def read(lines: list[str], parse: Callable[[str], Clauses]) -> Iterator[Entry]:
    """Yields an entry for each row. Empty rows are skipped, since each entry has its id."""
    rows = [
        (n, row) for n, row in enumerate(lines, 1) if row.strip(" \t,;") and not is_comment(row)
    ]
    for number, row in rows[bool(_is_heading(rows[0][1])) :]:
        found = _id_first(row)
        entry = Entry(line=number, id=found[1] if found else None)
        try:
            if not found:
                raise DrsparseError("expected an id, a comma and a meaning, in that order")
            yield dataclasses.replace(entry, meaning=parse(_cell(row[found.end() :])))
        except DrsparseError as error:
            yield dataclasses.replace(entry, fault=error.at(line=number))


def _cell(rest: str) -> str:
    """Returns the meaning in the rest of a row after its id, and raises if more follows."""
    rest = rest.rstrip(" \t,;")
    if rest.startswith('"'):
        is_alone = bool(is_quoted_cell(rest))
    else:
        is_alone = not any(found[1] for found in _separator(rest))
    if not is_alone:
        raise DrsparseError("another column follows the meaning; keep only the id and the meaning")
    return unquoted_cell(rest)
