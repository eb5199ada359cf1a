"""What `score` accepts, checked and brought into one form."""

import os
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from drsparse.errors import DrsparseError, LimitError
from drsparse.files import display_name, read_text
from drsparse.formats import Entry, identify, read_string
from drsparse.formats.entry import HasMeaning, to_entry
from drsparse.formats.notations import GRAPH_NOTATIONS
from drsparse.logic.clausal.clauses import Clauses, Dialect, Meaning, is_unclosed
from drsparse.scoring.order import first_out_of_step

Item: TypeAlias = Meaning | HasMeaning | str | None
Source: TypeAlias = str | os.PathLike[str] | Meaning | HasMeaning | Iterable[Item]


class Side(NamedTuple):
    """The predictions or the gold meanings.

    Attributes:
        name: What messages call them.
        notation: The notation of their file, if they have one.
        open_ended: Whether they are a clause file without a final line end.
    """

    entries: list[Entry]
    name: str
    notation: str | None
    open_ended: bool = False

    @property
    def is_sbn(self) -> bool:
        """Whether the meanings are graphs, which Smatch scores."""
        graphs = (_dialect(entry) is Dialect.SBN for entry in self.entries)
        return self.notation in GRAPH_NOTATIONS or any(graphs)


def read_side(source: Source, name: str, notation: str | None) -> Side:
    """Returns the entries of a file, or of meanings in memory. Raises if one is past a limit."""
    if isinstance(source, str | os.PathLike):
        side = _read_file(source, notation)
    else:
        items = list(source) if isinstance(source, Iterable) else [source]
        texts = "\n".join(item for item in items if isinstance(item, str))
        notation = identify(texts, notation, name).name if texts.strip() else notation
        side = Side([_entry(item, notation, name) for item in items], name, None)
    for entry in side.entries:
        if isinstance(entry.fault, LimitError):
            raise entry.fault
    return side


def _read_file(path: str | os.PathLike[str], notation: str | None) -> Side:
    text, name = read_text(path), display_name(path)
    found = identify(text, notation, name).name
    entries = list(read_string(text, found, name))
    open_ended = bool(entries) and not text.rstrip(" \t").endswith("\n")
    if open_ended and _breaks_off(entries[-1]):
        raise DrsparseError(
            "the file looks cut off: it ends in the middle of a meaning, with no line end; "
            "if it is whole, end it with one",
            path=name,
            line=text.count("\n") + 1,
        )
    return Side(entries, name, found, open_ended and found == "clf")


def _breaks_off(entry: Entry) -> bool:
    """Tells whether the last entry of a file looks cut off."""
    if isinstance(entry.meaning, Clauses) and entry.meaning.clauses:
        return is_unclosed(entry.meaning.clauses[-1].arguments[-1])
    return entry.fault is not None and not isinstance(entry.fault, LimitError)


def _entry(item: Item, notation: str | None, name: str) -> Entry:
    if isinstance(item, str):
        entries = list(read_string(item, notation, name)) if item.strip() else [Entry()]
        if len(entries) != 1:
            raise DrsparseError(f"a string of {name} holds {len(entries)} meanings instead of one")
        return entries[0]
    if item is None or getattr(item, "meaning", item) is None:
        return Entry(fault=DrsparseError("there is no meaning"))
    return to_entry(item, name)


def line_up(predicted: Side, gold: Side, by_position: bool = False) -> list[tuple[Entry, Entry]]:
    """Pairs the two sides, and raises if they cannot be about the same documents.

    Blank lines at the end of one file, past the end of the other, are no meanings. With
    `by_position`, ids and texts are not compared.
    """
    for graphs, others in ((predicted, gold), (gold, predicted)):
        stray = next(filter(_is_no_graph, others.entries), None)
        if stray and graphs.is_sbn:
            kind = "clauses" if isinstance(stray.meaning, Clauses) else "terms"
            raise DrsparseError(
                f"{others.name} holds {kind}, which Counter scores, but {graphs.name} holds SBN, "
                "which Smatch scores; give both one format, with drsparse convert",
                path=others.name if stray.line else None,
                line=stray.line,
            )
    size = min(len(predicted.entries), len(gold.entries))
    surplus = predicted.entries[size:] + gold.entries[size:]
    if not size or any(entry != Entry(line=entry.line or -1) for entry in surplus):
        counts = (f"{len(side.entries):,} in {side.name}" for side in (predicted, gold))
        problem = "the numbers of meanings differ" if surplus else "there is nothing to score"
        raise DrsparseError(f"{problem}: {' and '.join(counts)}")
    if not by_position and (found := first_out_of_step(predicted.entries, gold.entries)):
        at, ours, theirs = found
        raise DrsparseError(
            f"the files are out of step: meaning {at + 1:,} is of {ours[:60]!r} in "
            f"{_place(predicted, at)}, but of {theirs[:60]!r} in {_place(gold, at)}; put them in "
            "one order or, to pair them as they are, add --by-position"
        )
    return list(zip(predicted.entries, gold.entries, strict=False))


def _place(side: Side, at: int) -> str:
    """Returns the file and line of a side's entry number `at`, for a message."""
    return f"{side.name}:{side.entries[at].line}" if side.notation else side.name


def _dialect(entry: Entry) -> Dialect | None:
    return entry.meaning.dialect if isinstance(entry.meaning, Clauses) else Dialect.GMB


def _is_no_graph(entry: Entry) -> bool:
    return _dialect(entry) not in (Dialect.SBN, None)
