"""Several pictures in one file, each under its text."""

import itertools
from collections.abc import Callable, Iterable

from drsparse.errors import DrsparseError
from drsparse.formats.entry import Entry
from drsparse.formats.pictures.figure import Figure, above, document, paragraph

MOST_PICTURES = 1000
_CAPTION_WIDTH = 640


def stacked(figures: Iterable[Figure]) -> str:
    """Returns one SVG of all the figures."""
    some = list(itertools.islice(figures, MOST_PICTURES + 1))
    if len(some) > MOST_PICTURES:
        raise DrsparseError(
            f"one SVG holds at most {MOST_PICTURES:,} pictures; use `drsparse view` for more"
        )
    return document(above(some, 28))


def sheet(entries: Iterable[Entry], draw: Callable[[Entry], Figure]) -> str:
    """Returns one SVG with the picture of each entry, as `draw` makes it, under its text."""

    def captioned(entry: Entry) -> Figure:
        try:
            figure = draw(entry)
        except DrsparseError as error:
            raise error.at(line=entry.line) from None
        caption = paragraph(entry.text or "", max(figure.width, _CAPTION_WIDTH))
        return above([caption, figure], 6) if caption.body else figure

    return stacked(map(captioned, entries))


def single(entry: Entry, draw: Callable[[Entry], Figure]) -> str:
    """Returns the SVG of one entry, under its text."""
    return sheet([entry], draw)
