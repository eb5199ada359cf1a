"""Boxes as text: referents above a rule, conditions below.

>>> from drsparse.formats.term import parse_term
>>> print(format_box(parse_term("drs([x1], [pred(x1, cat, n.01), not(drs([e1], []))])")))
┌──────────────┐
│ x1           │
├──────────────┤
│ cat.n.01(x1) │
│   ┌────┐     │
│ ¬ │ e1 │     │
│   ├────┤     │
│   └────┘     │
└──────────────┘
"""

import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from drsparse.errors import DrsparseError
from drsparse.formats.drawings import display_reader
from drsparse.formats.drawings.display import Box, Row, Title, chunks, display
from drsparse.formats.drawings.display_reader import Token, read_display, tokens_of
from drsparse.formats.drawings.drawing import drawn_term
from drsparse.formats.drawings.drawing import losses as losses
from drsparse.formats.entry import Entry
from drsparse.formats.lines import format_block, read_blocks
from drsparse.logic.terms import Term

WIDTH = 100
_NARROWEST = 24  # Below this, wrapping helps no one.
_PADDING = len("│  │")


class _Border(NamedTuple):
    """The left end, the filling and the right end of each kind of line."""

    top: str
    side: str
    rule: str
    bottom: str


_SINGLE = _Border("┌─┐", "│ │", "├─┤", "└─┘")
_DOUBLE = _Border("╔═╗", "║ ║", "╟─╢", "╚═╝")
_BORDERS = {border.top[0]: border for border in (_SINGLE, _DOUBLE)}


class _Block(NamedTuple):
    """A rectangle of text from which a box is drawn: lines that all have one width."""

    lines: list[str]
    width: int


def format_box(term: Term, width: int = WIDTH) -> str:
    """Draws a term. Boxes stand side by side as far as `width` columns allow."""
    return "\n".join(line.rstrip() for band in _bands(display(term), width) for line in band.lines)


def format_entry(entry: Entry, *, sbn_shape: bool = False) -> str:
    """Draws an entry under its text. With `sbn_shape`, SBN is not recast as in the textbooks."""
    return format_block(entry, format_box(drawn_term(entry.meaning, sbn_shape=sbn_shape)))


def read(text: str) -> Iterator[Entry]:
    return read_blocks(text, lambda lines: read_display(_Drawing(lines).tokens()))


def _cells(text: str) -> Sequence[str]:
    """Returns what each column of a terminal shows: a wide character takes two, an accent none."""
    if text.isascii() or all(_columns(character) == 1 for character in set(text)):
        return text
    cells: list[str] = []
    for character in text:
        if columns := _columns(character):
            cells += [character, ""][:columns]
        elif cells:
            cells[-1] += character
    return cells


def _columns(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf") or "\u1160" <= character <= "\u11ff":
        return 0
    return 2 if unicodedata.east_asian_width(character) in ("W", "F") else 1


def _text(text: str) -> _Block:
    return _Block([text], len(_cells(text)))


def _bands(row: Row, width: int) -> Iterator[_Block]:
    """Yields a row as blocks to be stacked, each with as many pieces as fit in `width`."""
    band: list[_Block] = []
    for before, title, box, after in chunks(row):
        blocks = [_text(before)] if before else []
        if box:
            margin = sum(block.width + 1 for block in blocks) + len(after) + bool(after)
            blocks.append(_box(box, title, width - margin))
        blocks += [_text(after)] if after else []
        if band and sum(block.width + 1 for block in (*band, *blocks)) > width + 1:
            yield _side_by_side(band)
            band = []
        band += blocks
    yield _side_by_side(band)


def _side_by_side(blocks: list[_Block]) -> _Block:
    """Joins blocks from left to right: boxes at the top, and text level with their referents."""
    if len(blocks) == 1:
        return blocks[0]
    height = max(len(block.lines) for block in blocks)
    columns = []
    for lines, width in blocks:
        above = int(len(lines) == 1 < height)
        columns.append(
            [" " * width] * above + lines + [" " * width] * (height - above - len(lines))
        )
    width = sum(block.width + 1 for block in blocks) - 1
    return _Block(list(map(" ".join, zip(*columns, strict=True))), width)


def _box(box: Box, title: Title | None, width: int) -> _Block:
    border = _DOUBLE if box.segmented else _SINGLE
    room = max(width - _PADDING, _NARROWEST)
    rows = [band for row in box.rows for band in _bands(row, room)]
    heading = _text(f" {title.text} " if title else "")
    referents = " ".join(box.header)
    inner = max(heading.width - 1, *(row.width for row in rows), min(len(referents), _NARROWEST), 1)
    wrapped = textwrap.wrap(referents, inner) if len(referents) > inner else [referents]

    def across(ends: str, start: str = "", used: int = 0) -> str:
        return ends[0] + start + ends[1] * (inner + 2 - used) + ends[2]

    def inside(blocks: list[_Block]) -> Iterator[str]:
        for lines, used in blocks:
            yield from (across(border.side, f" {line}", used + 1) for line in lines)

    lines = [
        across(border.top, heading.lines[0], heading.width),
        *inside(list(map(_text, wrapped))),
        across(border.rule),
        *inside(rows),
        across(border.bottom),
    ]
    return _Block(lines, inner + _PADDING)


class _Drawing:
    """Reads a drawing band by band, and each band from left to right."""

    def __init__(self, lines: list[tuple[int, str]]) -> None:
        self._numbers = [number for number, _ in lines]
        self._grid = [_cells(line) for _, line in lines]

    def tokens(self) -> Iterator[Token]:
        return self._region(0, len(self._grid), 0, max(map(len, self._grid)))

    def _slice(self, row: int, left: int, right: int) -> str:
        return "".join(self._grid[row][left:right]) if row < len(self._grid) else ""

    def _error(self, cause: str, row: int, column: int) -> DrsparseError:
        line = self._numbers[min(row, len(self._numbers) - 1)]
        return DrsparseError(cause, line=line, column=column + 1)

    def _words(self, row: int, left: int, right: int) -> Iterator[Token]:
        return tokens_of(self._slice(row, left, right), self._numbers[row])

    def _region(self, row: int, end: int, left: int, right: int) -> Iterator[Token]:
        """Yields the tokens from `row` up to `end`, between the columns `left` and `right`."""
        while row < end:
            boxes = list(self._outlines(row, end, left, right))
            if not boxes:
                yield from self._words(row, left, right)
                row += 1
                continue
            below, column = max(bottom for *_, bottom in boxes) + 1, left
            for start, stop, rule, bottom in boxes:
                yield from self._between(row, below, column, start)
                yield from self._box(row, rule, bottom, start, stop)
                self._blank(range(bottom + 1, below), start, column := stop + 1)
            yield from self._between(row, below, column, right)
            row = below

    def _between(self, top: int, below: int, left: int, right: int) -> Iterator[Token]:
        """Returns the tokens that stand beside boxes, on the line of their referents."""
        self._blank([top, *range(top + 2, below)], left, right)
        return self._words(top + 1, left, right)

    def _blank(self, rows: Sequence[int], left: int, right: int) -> None:
        """Raises unless these rows are blank between the two columns."""
        for row in rows:
            if stray := self._slice(row, left, right).strip():
                cause = f"{stray!r} is beside a box, but not level with its referents"
                raise self._error(cause, row, left)

    def _outlines(self, top: int, end: int, left: int, right: int) -> Iterator[tuple[int, ...]]:
        """Yields the first and last column, the rule and the bottom of each box that opens."""
        cells = self._grid[top]
        for start in range(left, min(right, len(cells))):
            if not (border := _BORDERS.get(cells[start])):
                continue
            if border.top[2] not in cells[start:right]:
                raise self._error("the top of this box has no right end", top, start)
            stop = start + cells[start:right].index(border.top[2])
            rows = [top]
            for ends in (border.rule, border.bottom):
                row = rows[-1] + 1
                while (edges := self._edges(row, start, stop)) == border.side[::2]:
                    row += 1
                if row >= end:
                    raise self._error("this box is cut off", top, start)
                if edges != ends[::2]:
                    raise self._error(f"the border is broken; expected {ends}", row, start)
                rows.append(row)
            yield start, stop, *rows[1:]

    def _edges(self, row: int, start: int, stop: int) -> str:
        return self._slice(row, start, start + 1) + self._slice(row, stop, stop + 1)

    def _box(self, top: int, rule: int, bottom: int, start: int, stop: int) -> Iterator[Token]:
        if title := self._slice(top, start + 1, stop).strip("─═ "):
            yield from tokens_of(str(Title(title)), self._numbers[top])
        yield Token(self._grid[top][start], self._numbers[top])
        yield from self._region(top + 1, rule, start + 1, stop)
        yield Token(display_reader.RULE, self._numbers[rule])
        yield from self._region(rule + 1, bottom, start + 1, stop)
        yield Token(display_reader.END, self._numbers[bottom])
