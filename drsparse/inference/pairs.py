"""Reads a table of premises and hypotheses."""

import re
from typing import NamedTuple

from drsparse.errors import DrsparseError
from drsparse.files import display_name, read_text, split_lines
from drsparse.text.cells import cells

# Ours, SICK's, SNLI's and RTE's.
_HEADINGS = (
    ("premise", "hypothesis"),
    ("sentencea", "sentenceb"),
    ("sentence1", "sentence2"),
    ("text", "hypothesis"),
)
_LABELS = {"entailment", "contradiction", "neutral", "unknown", "yes", "no"}
_TOP = 5  # How many lines may come before the pairs: some titles and a heading.
_SEPARATORS = "\t,;"


class Pair(NamedTuple):
    """Two texts, with their line. `label` is the file's own answer in lower case, if it has one."""

    premise: str
    hypothesis: str
    label: str | None
    line: int


def read_pairs(path: str) -> list[Pair]:
    """Returns the pairs of a file, or of standard input for `-`.

    Each line has a premise, a tab and a hypothesis. Under a heading that names those two columns
    there may be others, and commas or semicolons may separate them.
    """
    lines = [
        (number, line)
        for number, line in enumerate(split_lines(read_text(path)), 1)
        if line.strip().strip(_SEPARATORS) and not re.match("#[^\t]*$", line.strip())
    ]
    separator, columns, width = "\t", (0, 1), None
    for at, (_, line) in enumerate(lines[:_TOP], 1):
        if heading := _heading(line):
            (separator, columns, width), lines = heading, lines[at:]
        if heading or len(cells(line, "\t")) > 1:  # A title has one field.
            break
    pairs, name = [], display_name(path)
    for number, line in lines:
        try:
            pairs.append(Pair(*_row(cells(line, separator), columns, width), number))
        except DrsparseError as error:
            advice = "; a quoted cell cannot hold a line break" * (line.count('"') % 2)
            raise DrsparseError(error.cause + advice, path=name, line=number) from None
    if not pairs:
        raise DrsparseError("holds no pairs", path=name)
    return pairs


def _heading(line: str) -> tuple[str, tuple[int, int], int] | None:
    """Returns the separator, the two texts' columns and the number of columns."""
    for separator in _SEPARATORS:
        names = [re.sub(r"[\W_]", "", name.lower()) for name in cells(line, separator)]
        for first, second in _HEADINGS:
            if first in names and second in names:
                return separator, (names.index(first), names.index(second)), len(names)
    return None


def _row(
    fields: list[str], columns: tuple[int, int], width: int | None
) -> tuple[str, str, str | None]:
    others = [field.lower() for at, field in enumerate(fields) if at not in columns]
    label = next((field for field in others if field in _LABELS), None)
    if width is None and len(fields) != 2 + bool(label):
        raise DrsparseError(
            f"expected a premise, a tab and a hypothesis, but found {len(fields) - 1} tabs; for"
            " other layouts, make the first line a heading that names `premise` and `hypothesis`"
        )
    if width and not max(columns) < len(fields) <= width:
        raise DrsparseError(f"the heading has {width} columns, but this line has {len(fields)}")
    return fields[columns[0]], fields[columns[1]], label
