"""Reads texts from JSON: an object on each line, or objects over several lines or in an array."""

import functools
import json
import re
from collections.abc import Iterator
from typing import Any

from drsparse.errors import DrsparseError
from drsparse.files import split_lines
from drsparse.text.records import Columns, Record

_SAMPLE = 10  # Lines.
_is_object = re.compile(r"""\s*\{\s*["']""").match
_is_spread = re.compile(r'\s*(?:\[\s*(?:\{\s*"|"(?:[^"\\\n]|\\.)*+"\s*[,\]])|\{ *\n\s*")').match
_skip_gap = re.compile(r"[\s,]*").match


def looks_like_json(text: str) -> bool:
    """Tells whether a text starts as a JSON array or object, or mostly has an object a line."""
    lines = [line for line in text.lstrip().split("\n", _SAMPLE)[:_SAMPLE] if line.strip()]
    return bool(_is_spread(text)) or 2 * sum(map(bool, map(_is_object, lines))) >= len(lines) > 0


def read_json(text: str, columns: Columns) -> Iterator[Record]:
    """Yields a record for each object, and an empty one for each blank line of JSON Lines."""
    blank = ("",) * len(columns.choices[0])
    places = functools.cache(lambda keys: (columns.among(keys), columns.id_among(keys)))
    for line, value in _spread(text) if _is_spread(text) else _one_a_line(text):
        if isinstance(value, str) and (len(blank) == 1 or not value):
            yield Record((value, *blank[1:]), line)
        elif isinstance(value, dict):
            try:
                yield _record(value, line, columns, *places(tuple(value)))
            except DrsparseError as error:
                yield Record(blank, line, fault=error.cause)
        else:
            example = json.dumps(dict.fromkeys(columns.choices[0], "..."))
            why = f" ({getattr(value, 'msg', value)})" if isinstance(value, Exception) else ""
            yield Record(blank, line, fault=f"expected an object such as {example}{why}")


def _record(
    fields: dict[str, Any], line: int, columns: Columns, places: list[int] | None, id_at: int | None
) -> Record:
    keys, values = list(fields), list(fields.values())
    identifier = None if id_at is None or values[id_at] is None else str(values[id_at])
    wrong = [at for at in places or () if not isinstance(values[at], str)]
    if places is None:
        fault = columns.missing(keys)
    elif wrong:
        fault = f"{keys[wrong[0]]!r} must be a string, but is {json.dumps(values[wrong[0]])[:40]}"
    else:
        others = tuple(value for at, value in enumerate(values) if at not in places)
        return Record(tuple(values[at] for at in places), line, identifier, others)
    return Record(("",) * len(columns.choices[0]), line, identifier, fault=fault)


def _one_a_line(text: str) -> Iterator[tuple[int, Any]]:
    """Yields each line's number and value, or the error in its place."""
    for number, line in enumerate(split_lines(text), 1):
        try:
            value = json.loads(line) if line.strip() else ""
        except (ValueError, RecursionError) as error:
            value = error
        yield number, value


def _spread(text: str) -> Iterator[tuple[int, Any]]:
    """Yields the first line and the value of each item of an array, or of objects in a row.

    It raises at the first error, since the next value could not be found.
    """
    is_array = text.lstrip().startswith("[")
    if is_array and not text.rstrip().endswith("]"):
        raise DrsparseError("not valid JSON: the array has no end", line=text.count("\n") + 1)
    start, end = (text.index("[") + 1, text.rindex("]")) if is_array else (0, len(text))
    decoder, line, counted = json.JSONDecoder(), 1, 0
    while (start := _skip_gap(text, start).end()) < end:  # type: ignore[union-attr]
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, start = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = f"not valid JSON: {getattr(error, 'msg', error)}"
            raise DrsparseError(cause, line=getattr(error, "lineno", line)) from None
        yield line, value
