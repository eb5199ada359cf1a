r"""Boxes for LaTeX, as nested `array`s. They need no macros, and only modals need `amssymb`.

The reader takes what the writer gives, however it is spaced or broken into lines.
"""

import re
from collections.abc import Iterator

from drsparse.errors import DrsparseError
from drsparse.formats.drawings import display_reader
from drsparse.formats.drawings.display import Box, Row, chunks, display
from drsparse.formats.drawings.display_reader import Token, is_word, read_display, tokens_of
from drsparse.formats.drawings.drawing import drawn_term
from drsparse.formats.drawings.drawing import losses as losses
from drsparse.formats.entry import Entry
from drsparse.formats.lines import format_block, read_blocks
from drsparse.logic.syntax.cursor import is_variable
from drsparse.logic.terms import Term

WIDTH = 80  # About as many characters as a line of an article holds.
_REFERENTS_A_LINE = 12

_NAMES = "neg Box Diamond Rightarrow lor neq approx leq prec succ lambda alpha Downarrow"
_COMMANDS = {
    **{mark: f"\\{name}" for mark, name in zip("¬□◇⇒∨≠≈≤≺≻λα⇓", _NAMES.split(), strict=True)},
    **{mark: rf"\mathbin{{{mark}}}" for mark in ";?"},
    "[": r"\lbrack",  # After a line break, a plain one would be taken for its option.
    "]": r"\rbrack",
}
_ESCAPES = {mark: "\\" + mark for mark in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "`": r"\textasciigrave{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\symbol{34}",
    " ": "\\ ",
    "-": "-{}",  # Two in a row would make a dash.
}
_OPEN, _OPEN_SEGMENTED = r"\begin{array}{|l|}", r"\begin{array}{||l||}"
_OPEN_LINES, _CLOSE = r"\begin{array}{@{}l@{}}", r"\end{array}"
# A little room around each box, so that its border never touches another.
_PAD, _END_PAD = r"\vcenter{\kern2pt\hbox{$\,", r"\,$}\kern2pt}"

_SYMBOLS = {command: symbol for symbol, command in _COMMANDS.items()}
_UNESCAPES = {escape: mark for mark, escape in _ESCAPES.items()}
_ESCAPE = re.compile("|".join(map(re.escape, _UNESCAPES)))
_PIECE = re.compile(
    r"\\textsf\{(?P<word>(?:\\symbol\{34\}|\{\}|\\.|[^{}\\])*+)\}"
    r"|(?P<sort>[a-z])_\{?(?P<index>[0-9]+)\}?(?P<dot>\.?)"
    r"|\\begin\{array\}(?:\[t\])?\{(?P<columns>\|+l\|+|@\{\}l@\{\})\}"
    rf"|(?P<space>{re.escape(_PAD)}|{re.escape(_END_PAD)}|"
    r"\\[][\\,; ]|\$|%.*)|\\(?:end|mathbin)\{[^}]*\}|\\[A-Za-z]+|\S"
)


def format_latex(term: Term) -> str:
    """Returns a term as displayed mathematics."""
    return "\\[\n" + "\n".join(_row(display(term), WIDTH)[0]) + "\n\\]"


def format_entry(entry: Entry, *, sbn_shape: bool = False) -> str:
    """Returns an entry under its text. With `sbn_shape`, SBN is not recast as in the textbooks."""
    return format_block(entry, format_latex(drawn_term(entry.meaning, sbn_shape=sbn_shape)))


def read(text: str) -> Iterator[Entry]:
    return read_blocks(text, lambda lines: read_display(_tokens(lines)))


def _math(text: str) -> str:
    """Returns the LaTeX for text that stands between boxes."""
    tokens = [token.text for token in tokens_of(text, 0)]
    pieces = []
    for previous, token in zip(["", *tokens], tokens, strict=False):
        pieces += [r"\;"] if (is_word(previous) or previous == "α") and is_word(token) else []
        pieces.append(_piece(token))
    return "".join(pieces).strip()


def _piece(token: str) -> str:
    if is_variable(name := token.removesuffix(".")):
        return f"{name[0]}_{{{name[1:]}}}{token[len(name) :]}"
    if not is_word(token):
        return f" {_COMMANDS[token]} " if token in _COMMANDS else token
    quoted = token.startswith('"')
    text = "".join(_ESCAPES.get(mark, mark) for mark in (token[1:-1] if quoted else token))
    return rf"\textsf{{``{text}''}}" if quoted else rf"\textsf{{{text}}}"


def _row(row: Row, width: int) -> tuple[list[str], int]:
    """Returns the lines of source, and about how many characters wide they come out."""
    lines: list[str] = []
    widths = [0]
    for before, title, box, after in chunks(row):
        before += str(title or "")
        inner, used = _box(box, width - len(before)) if box else ([], 0)
        used += len(before) + len(after)
        if widths[-1] and widths[-1] + used > width:
            lines[-1] += r" \\"
            widths.append(0)
        widths[-1] += used
        lines += filter(None, [_math(before), *inner, after])
    if len(widths) > 1:
        lines = [_OPEN_LINES, *lines, _CLOSE]
    return lines, max(widths)


def _box(box: Box, width: int) -> tuple[list[str], int]:
    lines, widest = [], 0
    for first in range(0, len(box.header) or 1, _REFERENTS_A_LINE):
        names = box.header[first : first + _REFERENTS_A_LINE]
        lines.append(_math(" ".join(names)) + r" \\")
        widest = max(widest, 3 * len(names))
    lines[-1] += r" \hline"
    for row in box.rows:
        source, used = _row(row, width - 3)
        source[-1] += r" \\"
        lines += source
        widest = max(widest, used)
    start = _OPEN_SEGMENTED if box.segmented else _OPEN
    lines = [f"  {line}" for line in lines]
    return [rf"{_PAD}{start} \hline", *lines, rf"\hline {_CLOSE}{_END_PAD}"], widest + 3


def _tokens(lines: list[tuple[int, str]]) -> Iterator[Token]:
    """Yields the tokens that `read_display` takes, from numbered lines of LaTeX."""
    rules: list[int | None] = []  # For each open box, how many of its three rules have passed.
    for number, line in lines:
        for match in _PIECE.finditer(line):
            piece = match[0]
            if match["word"] is not None:
                yield Token(_word(match["word"]), number)
            elif match["sort"]:
                yield Token(match["sort"] + match["index"] + match["dot"], number)
            elif columns := match["columns"]:
                rules.append(None if columns.startswith("@") else 0)
                if rules[-1] == 0:
                    segmented = columns.startswith("||")
                    yield Token(
                        display_reader.SEGMENTED_BOX if segmented else display_reader.BOX, number
                    )
            elif piece == r"\hline" and rules and rules[-1] is not None:
                rules[-1] += 1
                if rules[-1] == 2:
                    yield Token(display_reader.RULE, number)
            elif piece == _CLOSE and rules:
                if rules.pop() is not None:
                    yield Token(display_reader.END, number)
            elif piece in _SYMBOLS or piece in "(),:=<@;?":
                yield Token(_SYMBOLS.get(piece, piece), number)
            elif not match["space"]:
                shown = piece if piece.isprintable() else ascii(piece)
                cause = f"{shown} is not part of the LaTeX that drsparse writes"
                raise DrsparseError(cause, line=number, column=match.start() + 1, source=line)


def _word(source: str) -> str:
    quoted = source.startswith("``")
    text = _ESCAPE.sub(lambda match: _UNESCAPES[match[0]], source[2:-2] if quoted else source)
    return f'"{text}"' if quoted else text
