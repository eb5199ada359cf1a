"""Pieces of SVG that know their size, and the ways to put them together.

Text is set in Times and stretched to the width that was planned for it, so a picture keeps its
layout under whatever font stands in. Lines and letters take `currentColor`.
"""

import functools
import html
import re
import unicodedata
from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

from drsparse.formats.term import STRING, unquote

SIZE, LINE = 16, 21
GREY = ' opacity=".6"'
# In Times, in thousandths of an em. Other narrow characters count as 500.
_WIDTHS = {
    character: width
    for characters, width in (
        ("'|", 190), (" .,", 250), ("ijltł/\\:;", 278), ("()[]frI-!`’²", 333), ('sJ"', 395),
        ("acez?“”", 444), ("FPS=<>+≠≈≤¬×~", 560), ("ELTZ∨□⇓", 611), ("BCRæ", 667),
        ("ADGHKNOQUVXYw", 722), ("m&%≺≻◇", 790), ("MW@⇒—", 920),
    )
    for character in characters
}  # fmt: skip
_NAME = re.compile(r"“[^”]*”|(?<![A-Za-z0-9_.~-])[a-z][0-9]+(?![\w~-]|\.\w)")
_NOT_IN_XML = re.compile("[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
_SUBSCRIPT = 0.72


class Figure(NamedTuple):
    """A piece of SVG with its size. Its top left corner is at the origin."""

    width: float = 0
    height: float = 0
    body: str = ""

    def at(self, x: float, y: float) -> str:
        """Returns the figure's SVG, moved so that its corner is at `x` and `y`."""
        if not (self.body and (x or y)):
            return self.body
        return f'<g transform="translate({x:.1f} {y:.1f})">{self.body}</g>'

    def marked(self, mark: str | None) -> "Figure":
        """Returns the figure with CSS classes, for a page to colour it by."""
        return (
            self._replace(body=f'<g class="{html.escape(mark)}">{self.body}</g>') if mark else self
        )


@functools.cache
def _advance(character: str) -> int:
    """Returns the width of a character, in thousandths of an em."""
    if unicodedata.combining(character):
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return 1000
    return _WIDTHS.get(character) or _WIDTHS.get(unicodedata.normalize("NFD", character)[0], 500)


def text(words: str, variables: Container[str] = (), size: float = SIZE, style: str = "") -> Figure:
    """Returns a line of text, in which each of `variables` is italic, with its number lowered."""
    names = _NAME.findall(words) if variables else ()
    return _text(words, tuple([name for name in names if name in variables]), size, style)


@functools.lru_cache(maxsize=1 << 14)  # Most labels recur from one meaning to the next.
def _text(words: str, variables: tuple[str, ...], size: float, style: str) -> Figure:
    words = _NOT_IN_XML.sub(lambda match: ascii(match[0])[1:-1], words)
    parts, start, ems = [], 0, sum(map(_advance, words)) / 1000

    def upright(piece: str) -> str:
        """Returns the SVG of text between variables, back on the baseline after a subscript.

        It steps up with `dy`, since not every renderer knows `baseline-shift`.
        """
        escaped = html.escape(piece)
        return f'<tspan dy="-3">{escaped}</tspan>' if start and piece else escaped

    for match in _NAME.finditer(words):
        if (name := match[0]) in variables:
            parts += [
                upright(words[start : match.start()]),
                f'<tspan font-style="italic">{name[0]}</tspan>',
                f'<tspan font-size="{size * _SUBSCRIPT:.3g}" dy="3">{name[1:]}</tspan>',
            ]
            start, ems = match.end(), ems - len(name[1:]) * (1 - _SUBSCRIPT) / 2
    content, width, height = "".join(parts) + upright(words[start:]), ems * size, LINE * size / SIZE
    style += f' font-size="{size}"' * (size != SIZE)
    element = f'<text y="{height * 0.73:.1f}" textLength="{width:.1f}"{style}>{content}</text>'
    return Figure(width, height, element if words else "")


def curly(words: str) -> str:
    """Gives each quoted constant a printer's quotation marks."""
    return re.sub(STRING, lambda found: f"“{unquote(found[0])}”", words) if '"' in words else words


def stroke(path: str, style: str = "") -> str:
    """Returns the SVG of a line along `path`. `style` holds further attributes."""
    return f'<path d="{path}" fill="none" stroke="currentColor"{style}/>'


def frame(width: float, height: float, radius: float = 0, style: str = "") -> str:
    """Returns the SVG of a rectangle's outline. `style` holds further attributes."""
    size = f'width="{width:.1f}" height="{height:.1f}"' + f' rx="{radius}"' * bool(radius)
    return f'<rect {size} fill="none" stroke="currentColor"{style}/>'


def padded(figure: Figure, x: float, y: float) -> Figure:
    """Adds a margin of `x` to a figure's left and right, and of `y` above and below."""
    return Figure(figure.width + 2 * x, figure.height + 2 * y, figure.at(x, y))


def beside(figures: Sequence[Figure], gap: float, align: float = 0.5) -> Figure:
    """Lines figures up from left to right. `align` is 0 for their tops, and 1 for their feet."""
    x, height, parts = 0.0, max((figure.height for figure in figures), default=0), []
    for figure in figures:
        parts.append(figure.at(x, (height - figure.height) * align))
        x += figure.width + gap
    return Figure(max(x - gap, 0), height, "".join(parts))


def above(figures: Sequence[Figure], gap: float = 0, align: float = 0) -> Figure:
    """Stacks figures. `align` is 0 for their left edges, and 0.5 for their middles."""
    y, width, parts = 0.0, max((figure.width for figure in figures), default=0), []
    for figure in figures:
        parts.append(figure.at((width - figure.width) * align, y))
        y += figure.height + gap
    return Figure(width, max(y - gap, 0), "".join(parts))


def wrapped(figures: Iterable[Figure], width: float, gap: float, leading: float = 0) -> Figure:
    """Sets figures in lines of at most `width`, unless one alone is wider."""
    lines: list[list[Figure]] = []
    used = width
    for figure in figures:
        if not lines or used + gap + figure.width > width:
            lines.append([])
            used = -gap
        lines[-1].append(figure)
        used += gap + figure.width
    return above([beside(line, gap) for line in lines], leading)


def paragraph(words: str, width: float) -> Figure:
    """Returns a text, broken into lines of at most `width`."""
    return wrapped(map(text, words.split()), width, _advance(" ") * SIZE / 1000)


def document(figure: Figure) -> str:
    """Returns a figure as an SVG that stands alone."""
    width, height, body = padded(figure, 4, 4)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="0 0 {width:.0f} {height:.0f}" fill="currentColor" font-size="{SIZE}" '
        'style="font-kerning: none" '
        f"""font-family="'Times New Roman', Times, 'Liberation Serif', serif">{body}</svg>"""
    )
