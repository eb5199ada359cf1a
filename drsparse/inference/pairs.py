"""Reads premises and hypotheses, from a table or JSON Lines."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from drsparse.errors import DrsparseError
from drsparse.files import display_name, read_text, split_lines
from drsparse.text.cells import cells
from drsparse.text.documents import Reading, read_records
from drsparse.text.records import Record

# Ours, SICK's, SNLI's and RTE's.
_COLUMNS = ("premise hypothesis", "sentencea sentenceb", "sentence1 sentence2", "text hypothesis")
_LABELS = {"entailment", "contradiction", "neutral", "unknown", "yes", "no"}


class Pair(NamedTuple):
    """A premise and a hypothesis, as read from a file.

    Attributes:
        label: The file's own answer in lower case, if it has one.
        line: The line of the file.
        fault: Why the pair could not be read, in which case both texts are empty.
    """

    premise: str
    hypothesis: str
    label: str | None
    line: int
    id: str | None = None
    fault: str | None = None


def read_pairs(path: str, reading: Reading | None = None) -> list[Pair]:
    """Returns the pairs of a file, or of standard input for `-`. Raises if none can be read.

    Each line has a premise, a tab and a hypothesis, unless the file names its columns or keys.
    """
    text, name = read_text(path), display_name(path)
    named = read_records(text, name, reading or Reading(), [(*c.split(),) for c in _COLUMNS])
    records = _without_heading(text) if named is None else named
    pairs = [_pair(record) for record in records if record.fault or any(record.texts) or record.id]
    if not pairs:
        raise DrsparseError("holds no pairs", path=name)
    if (fault := pairs[0].fault) and all(pair.fault for pair in pairs):
        raise DrsparseError(fault, path=name, line=pairs[0].line)
    return pairs


def _pair(record: Record) -> Pair:
    premise, hypothesis = (" ".join(text.split()) for text in record.texts)
    others = (value.lower() for value in record.others if isinstance(value, str))
    label = next((value for value in others if value in _LABELS), None)
    return Pair(premise, hypothesis, label, record.line, record.id, record.fault)


def _without_heading(text: str) -> Iterator[Record]:
    """Yields the records of a file whose lines are a premise, a tab and a hypothesis."""
    for number, line in enumerate(split_lines(text), 1):
        if not line.strip().strip("\t,;") or re.match("#[^\t]*$", line.strip()):
            continue
        fields = cells(line, "\t")
        if len(fields) == 2 or (len(fields) == 3 and fields[2].lower() in _LABELS):
            yield Record(tuple(fields[:2]), number, others=tuple(fields[2:]))
            continue
        fault = f"expected a premise, a tab and a hypothesis, but found {len(fields) - 1} tabs"
        advice = "name the columns `premise` and `hypothesis`, or give --column twice"
        yield Record(("", ""), number, fault=f"{fault}; for other layouts, {advice}")
