"""A meaning as an SVG of nested boxes, as the literature draws them."""

import functools
from collections.abc import Mapping

from drsparse.formats.drawings.display import Box, Row, Title, chunks, display, relation_text
from drsparse.formats.drawings.drawing import Drawing, drawing, textbook
from drsparse.formats.drawings.drawing import losses as losses
from drsparse.formats.entry import Entry
from drsparse.formats.pictures import figure
from drsparse.formats.pictures.figure import Figure, above, beside, frame, padded, text, wrapped
from drsparse.formats.pictures.sheet import single
from drsparse.logic.clausal.clauses import Clause
from drsparse.logic.terms import Variable, subterms
from drsparse.logic.textbook import Textbook

WIDTH = 760
_HEADER_WIDTH = 240
_MARGIN = 8


def draw(
    entry: Entry,
    marks: Mapping[Clause, str] | None = None,
    *,
    sbn_shape: bool = False,
    width: float = WIDTH,
    names_boxes: bool = False,
) -> Figure:
    """Draws a meaning, and gives what stands for each clause of `marks` those CSS classes.

    Args:
        sbn_shape: Draws SBN as it stands, and not as the textbooks do.
        width: Boxes stand side by side as far as this allows.
        names_boxes: Writes the name that each box has in the clauses in its corner.
    """
    meaning, marks = entry.meaning, marks or {}
    if not sbn_shape and (shaped := textbook(meaning)):
        meaning, marks = shaped.meaning, carried_over(marks, shaped)
    drawn = drawing(meaning)
    return _Drawer(drawn, marks, names_boxes).row(display(drawn.term), width)


def carried_over(marks: Mapping[Clause, str], shaped: Textbook) -> dict[Clause, str]:
    """Carries the CSS classes of SBN's clauses over to the textbook clauses that show them."""
    return {
        clause: " ".join(dict.fromkeys(filter(None, map(marks.get, sources))))
        for clause, sources in shaped.sources.items()
    }


class _Drawer:
    def __init__(self, drawn: Drawing, marks: Mapping[Clause, str], names_boxes: bool) -> None:
        self._variables = {str(node) for node in subterms(drawn.term) if type(node) is Variable}
        self._marks, self._names_boxes = marks, names_boxes
        self._items = drawn.items[::-1]  # Taken from the end, as referents and conditions come.
        self._relations = {relation_text(r): marks.get(c) for r, c in drawn.relations.items()}

    def _text(self, words: str, size: float = figure.SIZE) -> Figure:
        return text(figure.curly(words), self._variables, size)

    def _mark(self, box: Box, piece: object) -> str | None:
        """Returns the CSS classes of the next referent or row of `box`. Call it once for each."""
        if box.segmented:
            return self._relations.get(piece) if isinstance(piece, str) else None
        return self._marks.get(self._items.pop()) if self._items else None

    def row(self, row: Row, width: float, mark: str | None = None) -> Figure:
        pieces = []
        for before, title, box, after in chunks(row):
            parts = [self._text(before).marked(mark)] if before else []
            if box:
                room = width - sum(part.width for part in parts)
                parts.append(self._box(box, title, room, mark))
            pieces.append(beside(parts + [text(after)] * bool(after), 6))
        return wrapped(pieces, width, 6, 4)

    def _corner(self, box: Box) -> Figure:
        """Returns the name to write in a box's corner, or an empty figure."""
        if self._names_boxes and self._items and (box.header or box.rows) and not box.segmented:
            return text(name := self._items[-1].box, {name}, 12, figure.GREY)
        return Figure()

    def _box(self, box: Box, title: Title | None, width: float, mark: str | None) -> Figure:
        corner, room = self._corner(box), width - 2 * _MARGIN
        names = [self._text(name).marked(self._mark(box, name)) for name in box.header]
        rows = above([self.row(row, room, self._mark(box, row[0])) for row in box.rows])
        header = wrapped(names or [text("", size=8)], max(rows.width, min(_HEADER_WIDTH, room)), 9)
        head, body = padded(header, _MARGIN, 1), padded(rows, _MARGIN, 4)
        head = head._replace(height=max(head.height, corner.height + 2))
        label = self._text(title.text, 12).marked(mark) if title else Figure()
        across = max(head.width + corner.width, body.width, label.width, 32)
        down = head.height + body.height
        lines = frame(across, down, 7 * box.segmented) + corner.at(across - corner.width - 3, 0)
        lines += figure.stroke(f"M0 {head.height:.1f}h{across:.1f}", ' stroke-width=".6"')
        framed = Figure(across, down, lines + above([head, body]).body)
        return padded(above([label, framed], 2 * bool(title)), 0, 3)


format_entry = functools.partial(single, draw=draw)
