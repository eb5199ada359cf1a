"""The two layouts of a text file: a meaning a line, or a meaning between blank lines.

On a line, the text may come first, and an id before that, each with a tab after it. A block has
its id on a `%%% id:` line, and its text on a `%%%` line.
"""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator

from drsparse.errors import DrsparseError
from drsparse.files import split_lines
from drsparse.formats.entry import Entry
from drsparse.logic.clausal.clauses import Clauses, Meaning
from drsparse.logic.clausal.signatures import SBN_SENSE

TEXT_MARK = "%%%"
ID_MARK = f"{TEXT_MARK} id: "
_NO_TEXT = '""'  # After an id. Two tabs in a row may be a text that was lined up by hand.
_is_like_an_id = re.compile("(?:text: )*id: ").match
# To the official scorer `%.n.01` and `#metoo.n.01` are concepts, so they start no comment.
NO_CONCEPT = rf"(?!\S*\.{SBN_SENSE})"
starts_comment = re.compile(rf"\s*[%#]{NO_CONCEPT}").match
_has_notation = re.compile(rf"\w\.{SBN_SENSE}|\(\[|drs:drs").search
_is_id = re.compile(r"\S*\d[\w/-]*|\S+\.(?:txt|md|raw)").fullmatch
is_quoted_cell = re.compile(r'"(?:[^"]|"")*+"').fullmatch


def is_comment(line: str) -> bool:
    """Tells whether a line is a comment: it starts with `%` or `#`, and has no tab.

    A line with a tab is a text that happens to start so, followed by its meaning.
    """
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
    """Reads one line: an optional id and text, each with a tab after it, and a meaning."""
    has_id_alone = line.partition("\t")[2].startswith(f"{_NO_TEXT}\t")
    line = _without_cell_quotes(line)
    before, _, source = line.rpartition("\t")
    if before.strip() and not source.strip() and not has_id_alone:
        # The last tab is before an empty meaning, or else it is a stray one after a meaning.
        head, _, last = line.rstrip().rpartition("\t")
        if line.count("\t") > 2 or _is_meaning(last, parse):
            before, source = head, last
    first, _, rest = before.partition("\t")
    identifier, text = None, before if before.strip() else None
    if first.strip() and (has_id_alone or rest.strip()):
        identifier, text = first.strip(), None if has_id_alone else rest
    try:
        return Entry(parse(source) if source.strip() else Clauses(), number, text, id=identifier)
    except DrsparseError as error:
        if error.column and error.source == source:
            error.column += line.rindex(source)
            error.source = line
        return Entry(Clauses(), number, text, error.at(line=number), identifier)


def _is_meaning(source: str, parse: Callable[[str], Meaning]) -> bool:
    """Whether a cell is a meaning, even a broken one, and not a text."""
    try:
        parse(source)
    except DrsparseError:
        return bool(_has_notation(source))
    return True


def _without_cell_quotes(line: str) -> str:
    """Removes the quotes that a spreadsheet has put around a line's cells.

    It does so only if the meaning's cell is quoted, since no meaning looks so by itself.
    """
    cells = line.rstrip().split("\t")
    if not is_quoted_cell(cells[-1]) or line.endswith("\t"):  # Then that cell is a text.
        return line
    return "\t".join(map(unquoted_cell, cells))


def unquoted_cell(cell: str) -> str:
    """Returns a cell without the quotes that a spreadsheet puts around it and doubles inside."""
    return cell[1:-1].replace('""', '"') if is_quoted_cell(cell) else cell


def are_ids(texts: Iterable[str | None]) -> bool:
    """Whether what stands before the meanings of a file is their ids, such as `doc-1` or `17`."""
    given = list(filter(None, texts))
    return len(given) > 1 and all(map(_is_id, given))


def one_line(text: str) -> str:
    """Puts a space for each tab or line break, so that character spans stay right."""
    return re.sub(r"[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]", " ", text)


def format_line(entry: Entry, write: Callable[[Meaning], str]) -> str:
    """Returns an entry as one line: any id and text, then the meaning, with tabs between them."""
    meaning = "" if entry.meaning == Clauses() else write(entry.meaning)
    text = one_line(entry.text) if entry.text and entry.text.strip() else None
    if entry.id and entry.id.strip():
        return f"{one_line(entry.id)}\t{text or _NO_TEXT}\t{meaning}"
    return f"{text}\t{meaning}" if text else meaning


def text_remark(text: str) -> str:
    """Returns the `%%%` line of a text. A text that starts with `id: ` gets `text: ` before it."""
    text = one_line(text)
    return f"{TEXT_MARK} text: {text}" if _is_like_an_id(text) else f"{TEXT_MARK} {text}"


def remarked_text(remark: str) -> str:
    """Returns the text of a `%%%` line."""
    text = remark.removeprefix(TEXT_MARK)
    text = text[1:] if text[:1].isspace() else text
    return text.removeprefix("text: ") if _is_like_an_id(text) else text


def read_blocks(text: str, parse: Callable[[list[tuple[int, str]]], Meaning]) -> Iterator[Entry]:
    """Yields an entry for each run of filled lines. `parse` gets them with their numbers."""
    numbered = enumerate(split_lines(text), 1)
    for _, group in itertools.groupby(numbered, lambda pair: bool(pair[1].strip())):
        lines, said, identifier = [], None, None
        for number, line in group:
            if line.lstrip().startswith(ID_MARK):
                identifier = line.lstrip().removeprefix(ID_MARK).rstrip() or None
            elif re.match(rf"\s*{TEXT_MARK}\s", line):
                said = remarked_text(line.strip()) or None
            elif line.strip() and not starts_comment(line):
                lines.append((number, line))
        if lines:
            try:
                yield Entry(parse(lines), lines[0][0], said, id=identifier)
            except DrsparseError as error:
                yield Entry(Clauses(), lines[0][0], said, error.at(line=lines[0][0]), identifier)


def format_block(entry: Entry, meaning: str) -> str:
    """Returns the lines that `read_blocks` reads `entry` from."""
    lines = (entry.id and ID_MARK + one_line(entry.id), entry.text and text_remark(entry.text))
    return "\n".join([*filter(None, lines), meaning])
