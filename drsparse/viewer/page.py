"""Puts a page together from its parts, so that it is one file that loads nothing."""

import base64
import hashlib
import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from drsparse.errors import DrsparseError
from drsparse.formats import Entry
from drsparse.formats.pictures.figure import Figure, document, paragraph
from drsparse.logic.clausal.clauses import Clause

_FOLDER = Path(__file__).parent
_MESSAGE_WIDTH = 340


def page(name: str, data: Any = None) -> str:
    """Returns `NAME.html` with its style, its script and `data`. No other script can run in it."""
    body = _read(f"{name}.html")
    script, style = (_read(f"page.{kind}") + _read(f"{name}.{kind}") for kind in ("js", "css"))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    payload = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}; connect-src \'self\'">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>drsparse</title>\n<style>{style}</style>\n{body}"
        f'<script type="application/json" id="data">{payload}</script>\n'
        f'<script type="module">{script}</script>\n</html>\n'
    )


def _read(file: str) -> str:
    return (_FOLDER / file).read_text("utf-8")


def picture(
    draw: Callable[..., Figure], entry: Entry, marks: Mapping[Clause, str], **options: Any
) -> str:
    """Returns the SVG of an entry, or of a message if the entry cannot be read or drawn."""
    if entry.fault:
        return document(paragraph(entry.fault.source or "cannot be read", _MESSAGE_WIDTH))
    try:
        return document(draw(entry, marks, **options))
    except DrsparseError as error:
        return document(paragraph(f"cannot be drawn: {error.cause}", _MESSAGE_WIDTH))
