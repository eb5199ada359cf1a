"""Cuts a file's text into documents: its lines, its paragraphs, its rows or its objects.

The layout is the one that the user names, or else the one that the file's name or content shows.
Content that could be read in two ways is refused, with the flag that settles it.
"""

from collections.abc import Sequence
from typing import NamedTuple

from drsparse.errors import DrsparseError
from drsparse.files import split_lines
from drsparse.text import tables, wrapping
from drsparse.text.json_records import looks_like_json, read_json
from drsparse.text.records import Columns, Record, find_column

PROSE_LAYOUTS, RECORD_LAYOUTS = ("lines", "paragraphs"), ("table", "jsonl")
_ENDINGS = {"jsonl": (".jsonl", ".ndjson", ".json"), "table": (".csv", ".tsv", ".tab")}
_OR_LINES = "to read each whole line as a text, add --from lines"


class Reading(NamedTuple):
    """The user's options for reading a file: `--from`, `--column` and the column of ids.

    Attributes:
        layout: One of `PROSE_LAYOUTS` or `RECORD_LAYOUTS`.
        columns: The names of the columns with the texts or, with no heading, their numbers.
        id_column: Likewise for the ids.
    """

    layout: str | None = None
    columns: Sequence[str] = ()
    id_column: str | None = None


class Document(NamedTuple):
    """A text, with its id if it has one, and the file and line that messages name it by.

    One that cannot be read keeps its place, with no text and a `fault`.
    """

    text: str
    id: str | None
    path: str
    line: int | None
    fault: str | None = None


def layout_by_name(path: str) -> str | None:
    """Returns the layout that a file's extension shows, if it shows one."""
    return next((layout for layout, ends in _ENDINGS.items() if path.lower().endswith(ends)), None)


def read_records(
    text: str, path: str, reading: Reading, usual: Sequence[tuple[str, ...]] = (("text",),)
) -> list[Record] | None:
    """Returns the records of JSON, or of a table whose columns are found, and otherwise `None`.

    Raises if the user named columns that are not there, or if no record can be read.

    Args:
        text: A file's text.
        path: Its name.
        reading: What the user said of it.
        usual: Each way in which the wanted columns are usually named.
    """
    size = len(usual[0])
    if len(reading.columns) > size:
        raise DrsparseError(f"give --column {'only once' if size == 1 else 'at most twice'}")
    if reading.layout in PROSE_LAYOUTS:
        if reading.columns or reading.id_column:
            raise DrsparseError(f"--from {reading.layout} has no columns to choose from")
        return None
    choices = [(*reading.columns, *names[len(reading.columns) :]) for names in usual]
    columns = Columns(choices, reading.id_column)
    layout = reading.layout or ("jsonl" if looks_like_json(text) else layout_by_name(path))
    try:
        records = _records(text, path, layout, columns, is_named=reading != Reading())
    except DrsparseError as error:
        raise error.at(path) from None
    faulty = [record for record in records or () if record.fault]
    if faulty and not any(any(record.texts) for record in records or ()):
        raise DrsparseError(faulty[0].fault or "", path=path, line=faulty[0].line)
    return records


def _records(
    text: str, path: str, layout: str | None, columns: Columns, is_named: bool
) -> list[Record] | None:
    if layout == "jsonl":
        return list(read_json(text, columns))
    lines = split_lines(text)
    if table := tables.find_table(lines, columns, is_certain=is_named or layout == "table"):
        return list(tables.read_table(lines, table, path))
    if is_named or _has_part_of_heading(lines, columns):
        raise _no_columns(lines, columns)
    return None


def _has_part_of_heading(lines: Sequence[str], columns: Columns) -> bool:
    """Whether two columns are wanted, and the first row names one."""
    names = {name for choice in columns.choices if len(choice) > 1 for name in choice}
    cells = tables.first_row(lines)[1] if names else []
    return any(cell.lower() in names for cell in cells)


def split_documents(text: str, path: str, reading: Reading, is_whole: bool) -> list[Document]:
    """Returns the documents of a file's text.

    With `is_whole`, as for the files of a folder, prose is one document and not one to a line.
    """
    if (records := read_records(text, path, reading)) is not None:
        return [Document(r.texts[0], r.id, path, r.line, r.fault) for r in records]
    lines = split_lines(text)
    if reading.layout == "paragraphs":
        return [Document(own, None, path, line) for line, own in wrapping.paragraphs(lines)]
    if not reading.layout and layout_by_name(path) and text.strip():
        raise _no_columns(lines, Columns(), f"; {_OR_LINES}").at(path)
    if not reading.layout and is_whole:
        return [Document(text, None, path, None)]
    if not reading.layout:
        _require_a_text_a_line(lines, path)
    return [Document(line, None, path, number) for number, line in enumerate(lines, 1)]


def _no_columns(lines: Sequence[str], columns: Columns, advice: str = "") -> DrsparseError:
    line, cells = tables.first_row(lines)
    cause = f"is a table: {columns.missing(cells)} or, if it has no heading, by number{advice}"
    return DrsparseError(cause, line=line)


def _require_a_text_a_line(lines: Sequence[str], path: str) -> None:
    """Raises if the lines look like a table or like wrapped prose."""
    if tables.looks_like_table(lines):
        raise _no_columns(lines, Columns(), f"; {_OR_LINES}").at(path)
    if len(lines) > 1 and lines[0][-1:] not in ".!?" and find_column("text", lines[:1]) == 0:
        cause = f"looks like the heading of a table; if it is, add --from table; {_OR_LINES}"
        raise DrsparseError(cause, path=path, line=1)
    if line := wrapping.find_cut(lines):
        raise DrsparseError(
            "ends in mid-sentence, so the text looks wrapped; to read each paragraph as a text, "
            f"add --from paragraphs; {_OR_LINES}",
            path=path,
            line=line,
        )
