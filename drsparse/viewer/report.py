"""One HTML file for error analysis, or for browsing a file of meanings."""

import base64
import gzip
import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from drsparse.errors import DrsparseError
from drsparse.formats import Entry
from drsparse.formats.pictures import boxes, graph
from drsparse.formats.pictures.figure import Figure, document, paragraph, text
from drsparse.logic.clauses import Clause, Clauses, Dialect
from drsparse.scoring.breakdowns import by_kind, by_length
from drsparse.scoring.report import documents, figures
from drsparse.scoring.scorer import Score
from drsparse.scoring.unmatched import unmatched_clauses
from drsparse.viewer.page import page

_CHUNK = 50  # Documents whose pictures are packed together, and unpacked when one is shown.
_SOURCE_WIDTH = 420

Side = tuple[Entry, Mapping[Clause, str]]


def comparison_page(score: Score, title: str) -> str:
    keys = ("document", "id", "text", "f1", "fault", "missed", "wrong")
    rows = [{key: row[key] for key in keys} for row in documents(score)]
    sides = []
    for pair in score.comparisons:
        missed, wrong = unmatched_clauses(pair, score.dialect)
        predicted = pair.prediction, dict.fromkeys(wrong, "wrong")
        sides.append([predicted, (pair.reference, dict.fromkeys(missed, "missed"))])
    tables = {
        "All": {"drsparse": figures(score), "official": figures(score.official)},
        "By kind": {kind: figures(row) for kind, row in by_kind(score).items()},
        "By length": {size: figures(row) for size, row in by_length(score).items()},
    }
    return _page(title, rows, sides, tables=tables, signature=score.signature)


def browsing_page(entries: Sequence[Entry], title: str) -> str:
    rows = [
        {"document": n, "id": e.id, "text": e.text, "fault": e.fault and e.fault.cause}
        for n, e in enumerate(entries, 1)
    ]
    return _page(title, rows, [[(entry, {})] for entry in entries])


def _page(title: str, rows: list[Any], sides: Sequence[Sequence[Side]], **more: Any) -> str:
    meanings = (entry.meaning for own in sides for entry, _ in own)
    is_graph = any(isinstance(m, Clauses) and m.dialect is Dialect.SBN for m in meanings)
    views = {"Boxes": boxes.draw} | ({"Graph": graph.draw} if is_graph else {})
    chunks = []
    for start in range(0, len(sides), _CHUNK):
        pictures = [
            {view: [picture(draw, *side) for side in own] for view, draw in views.items()}
            for own in sides[start : start + _CHUNK]
        ]
        packed = gzip.compress(json.dumps(pictures).encode(), 4, mtime=0)
        chunks.append(base64.b64encode(packed).decode())
    facts = {"title": title, "rows": rows, "views": list(views), "chunk": _CHUNK, "chunks": chunks}
    return page("report", facts | more)


def picture(draw: Callable[..., Figure], entry: Entry, marks: Mapping[Clause, str]) -> str:
    """A meaning that is too broken to draw must not cost the rest of the page."""
    if entry.fault:
        return document(paragraph(entry.fault.source or "cannot be read", _SOURCE_WIDTH))
    try:
        return document(draw(entry, marks))
    except DrsparseError as error:
        return document(text(f"cannot be drawn: {error.cause}"))
