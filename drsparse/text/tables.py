"""Reads texts from CSV and TSV, as spreadsheets save them and as people type them."""

import collections
import csv
import itertools
import logging
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from drsparse.errors import DrsparseError
from drsparse.text.records import Columns, Record

_SEPARATORS = "\t,;|"
_ONE_COLUMN = "\0"  # As a separator. No text has it.
_TOP = 10  # How many filled lines may be titles and the heading.
_SAMPLE = 50  # How many rows show the shape of a table.
_MOST = 0.8
_USUAL_HEADINGS = {"id", "text", "sentence", "label"}
_LONGEST_CELL = 2**31 - 1
_log = logging.getLogger(__name__)


class Table(NamedTuple):
    """Where a table's rows and texts are.

    Attributes:
        start: The index of the line after the heading.
        heading: Its cells. Where there is no heading, each column's name is empty.
        places: Those of the texts' columns.
    """

    separator: str
    start: int
    heading: list[str]
    places: list[int]
    id_place: int | None


class _Row(NamedTuple):
    """The number of a row's first line, its cells, and what is wrong with its quotes."""

    line: int
    cells: list[str]
    problem: str | None = None


def find_table(lines: Sequence[str], columns: Columns, is_certain: bool) -> Table | None:
    """Returns the table whose heading, on one of the first lines, names the columns.

    Unless it `is_certain` that the lines are a table, the rows below must fit the heading.
    """
    if all(name.isdecimal() for name in columns.choices[0]):
        return _by_number(lines, columns)
    top = _filled(lines, _TOP)
    top.sort(key=lambda at: lines[at].startswith("#"))  # A comment may name the columns too.
    for at, separator in itertools.product(top, _SEPARATORS):
        if separator not in lines[at] or _has_rows_above(lines, at, separator):
            continue
        heading = split_row(lines[at], separator)
        fits = is_certain or separator == "\t" or _rows_fit(lines, at, separator)
        if len(heading) > 1 and fits and (places := columns.among(heading)):
            return Table(separator, at + 1, heading, places, columns.id_among(heading))
    for at in top if is_certain else ():
        if places := columns.among(heading := split_row(lines[at], _ONE_COLUMN)):
            return Table(_ONE_COLUMN, at + 1, heading, places, columns.id_among(heading))
    return None


def first_row(lines: Sequence[str]) -> tuple[int, list[str]]:
    """Returns the number and the cells of the first line that is no title."""
    separator = _best_separator(lines)
    rows = [(at + 1, split_row(lines[at], separator)) for at in _filled(lines, _TOP)]
    return next((row for row in rows if sum(map(bool, row[1])) > 1), rows[0] if rows else (1, []))


def looks_like_table(lines: Sequence[str]) -> bool:
    """Tells whether most of the first lines have the same number of cells.

    A separator counts only where prose would not have it, as in a comma with no space after it.
    """
    for separator in "\t,;":
        # In prose a comma has a space after it, or a digit, or a quotation mark and a space.
        tight = r"\S *\t+ *\S" if separator == "\t" else rf'{separator}(?:[^\W\d]|"\w)|[a-z.],\d+$'
        if not any(re.search(tight, lines[at]) for at in _filled(lines, _TOP)):
            continue
        rows = list(itertools.islice(_rows(lines, 0, separator), _SAMPLE))
        widths = collections.Counter(
            len(cells) for line, cells, _ in rows if re.search(tight, lines[line - 1])
        )
        width, count = widths.most_common(1)[0] if widths else (0, 0)
        titles = len(rows) > 2 and len(rows[0].cells) < width
        is_enough = count > 1 or separator == "\t"
        if width > 1 and is_enough and count >= _MOST * (len(rows) - titles):
            return True
    return False


def read_table(lines: Sequence[str], table: Table, path: str) -> Iterator[Record]:
    """Yields a record for each row, but skips empty rows, comments and repeated headings."""
    separator, start, heading, places, id_place = table
    if start and _filled(lines, 1) != [start - 1]:
        _log.warning("%s:%d: is the table's heading, so what is above it is left out", path, start)
    width, needed = len(heading), max(places) + 1
    for line, cells, problem in _rows(lines, start, separator, width):
        if cells == heading or (width > 1 and len(cells) == 1 and cells[0].startswith("#")):
            continue
        has_id = id_place is not None and id_place < len(cells)
        identifier = (cells[id_place or 0] or None) if has_id else None
        if len(cells) < needed or any(cells[width:]):
            problem = f"the table has {width} columns, but this row has {len(cells)}"
            problem += f"; put quotes around a cell that has {separator!r}" * (len(cells) > width)
        if problem:
            yield Record(("",) * len(places), line, identifier, fault=problem)
        else:
            others = tuple(cell for at, cell in enumerate(cells) if at not in places)
            yield Record(tuple(cells[at] for at in places), line, identifier, others)


def split_row(line: str, separator: str) -> list[str]:
    """Returns the cells of one line.

    Quotes around a whole cell are taken off. Any other quotation mark belongs to the text.

    >>> split_row('"a, b",  say "c" ,', ",")
    ['a, b', 'say "c"', '']
    """
    return next(_rows([line], 0, separator), _Row(0, [])).cells


def _rows(lines: Sequence[str], start: int, separator: str, width: int = 0) -> Iterator[_Row]:
    """Yields each row that is not empty, from the line with the index `start` on."""
    csv.field_size_limit(_LONGEST_CELL)
    while start < len(lines):
        rest = (lines[at] + "\n" for at in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, strict=True, skipinitialspace=True)
        first, problem = start, None
        try:
            for cells in reader:
                end = first + reader.line_num
                if end > start + 1 and _are_rows(lines[start:end], separator, width):
                    break
                cells = [cell.strip() for cell in cells]
                # In a table of one column, `""` is a missing text.
                if any(cells) or (width == 1 and lines[start] == '""'):
                    yield _Row(start + 1, cells)
                start = end
            else:
                return
        except csv.Error:
            if first + reader.line_num > start + 1 and separator in ",;":
                problem = "a cell starts with a quotation mark, but none ends it"
        # The quotation marks of this line are not a spreadsheet's, so they belong to its text.
        yield _Row(start + 1, [cell.strip() for cell in lines[start].split(separator)], problem)
        start += 1


def _are_rows(lines: Sequence[str], separator: str, width: int) -> bool:
    """Tells whether lines that csv read as one row are separate rows with stray quotes."""
    rows = [line.count(separator) + 1 for line in lines if line.strip()]
    return separator == "\t" and width > 1 and len(rows) > 1 and set(rows) == {width}


def _filled(lines: Sequence[str], count: int, start: int = 0) -> list[int]:
    """Returns the indices of the first lines that have more than separators."""
    filled = (at for at in range(start, len(lines)) if lines[at].strip(f" {_SEPARATORS}"))
    return list(itertools.islice(filled, count))


def _has_rows_above(lines: Sequence[str], at: int, separator: str) -> bool:
    """Whether a line is below another that is as wide, and is neither prose nor a comment."""
    above = [line for line in lines[:at] if separator in line and f"{separator} " not in line]
    width = max(2, sum(map(bool, split_row(lines[at], separator))))
    return any(
        sum(map(bool, split_row(line, separator))) >= width and not line.startswith("#")
        for line in above
    )


def _rows_fit(lines: Sequence[str], at: int, separator: str) -> bool:
    width = len(split_row(lines[at], separator))
    below = itertools.islice(_rows(lines, at + 1, separator), _SAMPLE)
    rows = [cells for _, cells, _ in below if not cells[0].startswith("#")]
    fitting = sum(len(cells) == width for cells in rows)
    return f"{separator} " not in lines[at] or (bool(rows) and fitting >= _MOST * len(rows))


def _best_separator(lines: Sequence[str]) -> str:
    """Returns the separator that cuts the most rows into the same number of cells."""
    for separator in "\t;|,":
        rows = list(itertools.islice(_rows(lines, 0, separator), _SAMPLE))
        widths = collections.Counter(len(cells) for _, cells, _ in rows if len(cells) > 1)
        if widths and 2 * widths.most_common(1)[0][1] > len(rows):
            return separator
    return _ONE_COLUMN


def _by_number(lines: Sequence[str], columns: Columns) -> Table:
    """Returns the table whose columns the user gave by their numbers, from 1.

    Its first row counts as a heading only if it has a usual name, such as `text`.
    """
    separator, (line, cells) = _best_separator(lines), first_row(lines)
    numbers = [*columns.choices[0], *filter(None, [columns.id])]
    if wrong := [n for n in numbers if not (n.isdecimal() and 0 < int(n[:9]) <= len(cells))]:
        cause = f"there is no column {wrong[0]}; they count from 1 to {len(cells)}"
        raise DrsparseError(cause, line=line)
    places = [int(number) - 1 for number in numbers]
    id_place = places.pop() if columns.id else None
    if _USUAL_HEADINGS & {cell.lower() for cell in cells}:
        return Table(separator, line, cells, places, id_place)
    return Table(separator, 0, [""] * len(cells), places, id_place)
