"""One HTML file for error analysis, or for browsing a file of meanings.

Each document has a row, which the page searches and sorts, and a side for each file. A side has the
picture in each view, and the list of what differs. Sides are unpacked only when they are shown.
"""

import base64
import functools
import gzip
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from drsparse.errors import DrsparseError, LimitError
from drsparse.formats import Entry
from drsparse.formats.drawings.drawing import clause_text
from drsparse.formats.pictures import boxes, column
from drsparse.formats.pictures.figure import Figure
from drsparse.formats.verdicts import entry_faults
from drsparse.logic.checks.checking import dialect_of
from drsparse.logic.clausal.clauses import Clause, Clauses, Dialect
from drsparse.logic.flattening import to_clauses
from drsparse.scoring.breakdowns import by_kind, by_length
from drsparse.scoring.comparison import Comparison
from drsparse.scoring.diff import fact_text
from drsparse.scoring.report import figures
from drsparse.scoring.scorer import Score
from drsparse.scoring.unmatched import Unmatched, unmatched_clauses
from drsparse.viewer.page import page, picture

_CHUNK = 300_000  # Characters of sides that are packed together.
_SIDE_WIDTH = 440  # Two fit beside each other, and one on a phone.

_Views = Mapping[str, Callable[..., Figure]]
_Document = tuple[dict[str, Any], list[dict[str, Any]]]


def comparison_page(score: Score, title: str) -> str:
    """Returns the HTML of a score: its tables, and each prediction drawn beside gold."""
    as_scored = functools.partial(boxes.draw, sbn_shape=True, width=_SIDE_WIDTH, names_boxes=True)
    views = _views(as_scored, score.dialect)
    tables = {
        "All": {"drsparse": figures(score), "official": figures(score.official)},
        "By kind": {kind: figures(row) for kind, row in by_kind(score).items()},
        "By length": {size: figures(row) for size, row in by_length(score).items()},
    }
    documents = (_compared(pair, score.dialect, views) for pair in score.comparisons)
    return _page(title, documents, views, tables=tables, signature=score.signature)


def browsing_page(entries: Sequence[Entry], title: str, dialect: str | None = None) -> str:
    """Returns the HTML of a file's meanings, with the faults that `drsparse check` finds."""
    rules = dialect_of([entry.meaning for entry in entries], dialect)
    views = _views(boxes.draw, rules)
    documents = (
        (_row([entry], _faults(entry, rules)), [{"pictures": _pictures(entry, {}, views)}])
        for entry in entries
    )
    return _page(title, documents, views, signature=f"rules:{rules}")


def _views(draw_boxes: Callable[..., Figure], dialect: Dialect) -> _Views:
    return {"Boxes": draw_boxes} | ({"Graph": column.draw} if dialect is Dialect.SBN else {})


def _pictures(entry: Entry, marks: Mapping[Clause, str], views: _Views) -> dict[str, str]:
    return {view: picture(draw, entry, marks) for view, draw in views.items()}


def _faults(entry: Entry, dialect: Dialect) -> list[str]:
    try:
        found: list[DrsparseError] = entry_faults(entry, dialect)
    except LimitError as error:
        found = [error]
    return [f"line {fault.line}: {fault.cause}" if fault.line else fault.cause for fault in found]


def _searchable(clauses: Iterable[Clause]) -> str:
    """Returns the text in which the page searches for clauses, a line for each.

    A clause is written as it is drawn, after its symbol if that is drawn as a sign.
    """
    texts = ((c.symbol, clause_text(c)) for c in clauses if c.symbol != "REF")
    lines = (text if symbol in text else f"{symbol} {text}" for symbol, text in texts)
    return "\n".join(dict.fromkeys(lines))


def _row(entries: list[Entry], faults: list[str]) -> dict[str, Any]:
    """Returns what the page searches and sorts a document by.

    `entries` is one meaning, or a prediction and then gold, whose id and text are preferred.
    """
    return {
        "id": entries[-1].id or entries[0].id,
        "text": entries[-1].text or entries[0].text,
        "facts": _searchable(c for entry in entries for c in to_clauses(entry.meaning).clauses),
        "faults": faults,
        "empty": not entries[0].fault and to_clauses(entries[0].meaning) == Clauses(),
    }


def _compared(pair: Comparison, dialect: Dialect, views: _Views) -> _Document:
    """Returns a document's row, and the pictures and unmatched facts of each side."""
    prediction, gold = pair.prediction, pair.reference
    missed, wrong = unmatched_clauses(pair, dialect)
    if gold.fault:  # Then nothing is known of the prediction's facts.
        wrong = Unmatched([], [], {})
    row = _row([prediction, gold], _faults(prediction, dialect) if pair.fault else [])
    row |= {"f1": None if gold.fault else pair.tally.f1, "goldFaults": _faults(gold, dialect)}
    sides = []
    for entry, kind, own, other in (
        (prediction, "wrong", wrong, "gold"),
        (gold, "missed", missed, "the prediction"),
    ):
        row[kind] = "\n".join([_searchable(own.clauses), *map(fact_text, own.others)]).strip()
        marks = dict.fromkeys(own.clauses, kind) | dict.fromkeys(own.misplaced, f"{kind} misplaced")
        pictures = _pictures(entry, marks, views)
        sides.append({"pictures": pictures, "facts": list(_listed(own, other))})
    return row, sides


def _listed(unmatched: Unmatched, other: str) -> Iterator[tuple[str, str]]:
    """Yields the text of each unmatched fact, with an explanation if only its box is wrong."""
    for clause in unmatched.clauses:
        box = unmatched.misplaced.get(clause) or "a box that is not here"
        reason = f"only the box differs: it is in {clause.box}, and {other} has it in {box}"
        yield clause_text(clause), reason if clause in unmatched.misplaced else ""
    yield from ((fact_text(fact), "") for fact in unmatched.others)


def _page(title: str, documents: Iterable[_Document], views: _Views, **more: Any) -> str:
    """Returns the report's HTML, with the sides compressed in chunks that it unpacks on demand."""
    rows, chunks, pending, size = [], list[str](), [], 0
    for number, (row, sides) in enumerate(documents, 1):
        rows.append(row | {"number": number, "chunk": len(chunks)})
        pending.append(f'"{number}":{json.dumps(sides)}')
        if (size := size + len(pending[-1])) > _CHUNK:
            chunks.append(_packed(f"{{{','.join(pending)}}}"))
            pending, size = [], 0
    chunks.append(_packed(f"{{{','.join(pending)}}}"))
    packed = {"rows": _packed(json.dumps(rows)), "chunks": chunks}
    return page("report", {"title": title, "views": list(views), **packed, **more})


def _packed(text: str) -> str:
    return base64.b64encode(gzip.compress(text.encode(), 4, mtime=0)).decode()
