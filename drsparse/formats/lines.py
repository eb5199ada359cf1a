"""The two layouts of a text file: a meaning a line, or a meaning between blank lines.

On a line, the text may come first, with a tab after it. A block has its text on a `%%%` line.
"""

import contextlib
import itertools
import re
from collections.abc import Callable, Iterator

from drsparse.errors import DrsparseError
from drsparse.files import split_lines
from drsparse.formats.entry import Entry
from drsparse.logic.clauses import Clauses, Meaning
from drsparse.logic.signatures import SBN_SENSE

TEXT_MARK = "%%%"
# To the official scorer `%.n.01` and `#metoo.n.01` are concepts, so they start no comment.
NO_CONCEPT = rf"(?!\S*\.{SBN_SENSE})"
starts_comment = re.compile(rf"\s*[%#]{NO_CONCEPT}").match
_is_cell = re.compile(r'"(?:[^"]|"")*+"').fullmatch


def is_comment(line: str) -> bool:
    """A text may start with `%` or `#` too, but then a tab follows it."""
    return bool(starts_comment(line)) and "\t" not in line.lstrip()


def read_lines(text: str, parse: Callable[[str], Meaning]) -> Iterator[Entry]:
    """Yields an entry for each line but the comments. A blank line is the empty meaning."""
    in_header = None
    for number, line in enumerate(split_lines(text), 1):
        if is_comment(line):
            in_header = in_header is not False
        elif line.strip() or not in_header:
            in_header = False
            yield _entry(line, number, parse)


def _entry(line: str, number: int, parse: Callable[[str], Meaning]) -> Entry:
    line = _without_cell_quotes(line)
    before, _, source = line.rpartition("\t")
    if not source.strip() and "\t" in before.strip():  # A stray tab at the end of the line.
        before, _, source = line.rstrip().rpartition("\t")
    elif before.strip() and not source.strip():  # A text with no meaning, or the reverse?
        with contextlib.suppress(DrsparseError):
            return Entry(parse(before), number)
    text = before if before.strip() else None
    try:
        return Entry(parse(source) if source.strip() else Clauses(), number, text)
    except DrsparseError as error:
        if error.column and error.source == source:
            error.column += line.rindex(source)
            error.source = line
        return Entry(Clauses(), number, text, error.at(line=number))


def _without_cell_quotes(line: str) -> str:
    """A spreadsheet puts quotes around a cell, and doubles those inside. No meaning looks so."""
    cells = line.rstrip().split("\t")
    if not _is_cell(cells[-1]) or line.endswith("\t"):  # Then that cell is a text.
        return line
    return "\t".join(cell[1:-1].replace('""', '"') if _is_cell(cell) else cell for cell in cells)


def one_line(text: str) -> str:
    """Puts a space for each tab or line break, so that character spans stay right."""
    return re.sub(r"[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]", " ", text)


def format_line(entry: Entry, write: Callable[[Meaning], str]) -> str:
    """Returns the line that `read_lines` reads `entry` from."""
    meaning = "" if entry.meaning == Clauses() else write(entry.meaning)
    return f"{one_line(entry.text)}\t{meaning}" if entry.text and entry.text.strip() else meaning


def read_blocks(text: str, parse: Callable[[list[tuple[int, str]]], Meaning]) -> Iterator[Entry]:
    """Yields an entry for each run of filled lines. `parse` gets them with their numbers."""
    numbered = enumerate(split_lines(text), 1)
    for _, group in itertools.groupby(numbered, lambda pair: bool(pair[1].strip())):
        lines, said = [], None
        for number, line in group:
            if marked := re.match(rf"\s*{TEXT_MARK}\s(.*)", line):
                said = marked[1].rstrip() or None
            elif line.strip() and not starts_comment(line):
                lines.append((number, line))
        if lines:
            try:
                yield Entry(parse(lines), lines[0][0], said)
            except DrsparseError as error:
                yield Entry(Clauses(), lines[0][0], said, error.at(line=lines[0][0]))


def format_block(entry: Entry, meaning: str) -> str:
    """Returns the lines that `read_blocks` reads `entry` from."""
    return f"{TEXT_MARK} {one_line(entry.text)}\n{meaning}" if entry.text else meaning
