"""Nested boxes, as the literature draws them."""

from collections.abc import Mapping

from drsparse.formats.display import Box, Row, Title, chunks, display
from drsparse.formats.entry import Entry
from drsparse.formats.pictures import figure
from drsparse.formats.pictures.figure import Figure, above, beside, frame, padded, text, wrapped
from drsparse.logic.clauses import Clause, Clauses
from drsparse.logic.flattening import item_clauses
from drsparse.logic.nesting import nest
from drsparse.logic.terms import Variable, subterms

WIDTH = 760
_HEADER_WIDTH = 240
_MARGIN = 8


def draw(entry: Entry, marks: Mapping[Clause, str] | None = None) -> Figure:
    """Draws a meaning, and gives what stands for each clause of `marks` those CSS classes."""
    if isinstance(meaning := entry.meaning, Clauses):
        term, origins = nest(meaning)
        items = [meaning.clauses[place] for place in origins]
    else:
        term, items = meaning, item_clauses(meaning) if marks else []
    variables = {str(node) for node in subterms(term) if isinstance(node, Variable)}
    return _Drawer(variables, [(marks or {}).get(item) for item in items]).row(display(term), WIDTH)


class _Drawer:
    def __init__(self, variables: set[str], marks: list[str | None]) -> None:
        self._variables = variables
        self._marks = iter(marks)  # One for each referent and condition, as they are written.

    def _text(self, words: str, size: float = figure.SIZE) -> Figure:
        return text(figure.curly(words), self._variables, size)

    def row(self, row: Row, width: float, mark: str | None = None) -> Figure:
        pieces = []
        for before, title, box, after in chunks(row):
            parts = [self._text(before).marked(mark)] if before else []
            if box:
                room = width - sum(part.width for part in parts)
                parts.append(self._box(box, title, room, mark))
            pieces.append(beside(parts + [text(after)] * bool(after), 6))
        return wrapped(pieces, width, 6, 4)

    def _box(self, box: Box, title: Title | None, width: float, mark: str | None) -> Figure:
        def next_mark() -> str | None:
            return None if box.segmented else next(self._marks, None)

        names = [self._text(name).marked(next_mark()) for name in box.header]
        rows = above([self.row(row, width - 2 * _MARGIN, next_mark()) for row in box.rows])
        header = wrapped(names or [text("", size=8)], max(rows.width, _HEADER_WIDTH), 9)
        head, body = padded(header, _MARGIN, 1), padded(rows, _MARGIN, 4)
        label = self._text(title.text, 12).marked(mark) if title else Figure()
        across, down = max(head.width, body.width, label.width, 32), head.height + body.height
        lines = frame(across, down, 7 * box.segmented)
        lines += figure.stroke(f"M0 {head.height:.1f}h{across:.1f}", ' stroke-width=".6"')
        framed = Figure(across, down, lines + above([head, body]).body)
        return padded(above([label, framed], 2 * bool(title)), 0, 3)
