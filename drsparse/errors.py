"""The error that every fault in a user's input raises."""

import difflib
import errno
import os
import reprlib
from collections.abc import Collection, Iterable
from typing import Self

_CONTEXT = 60  # Characters shown on each side of a fault, since a term is one long line.


class DrsparseError(Exception):
    """Bad input or usage: the cause, and as much of its place as is known.

    >>> print(DrsparseError("no such box", path="a.clf", line=3, column=8, source="b1 NOT b9"))
    a.clf:3:8: no such box
        b1 NOT b9
               ^
    """

    def __init__(
        self,
        cause: str,
        *,
        path: object = None,
        line: int | None = None,
        column: int | None = None,
        source: str | None = None,
        width: int = 1,
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.path = path
        self.line = line
        self.column = column
        self.source = source
        self.width = width

    def at(self, path: object = None, line: int | None = None) -> Self:
        """Fills in the parts of the place that the code which raised the error did not know."""
        self.path = self.path or path
        self.line = self.line or line
        return self

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.path, self.line, self.column) if part)
        if place and not self.path:
            place = f"line {place}" if self.line else f"column {place}"
        message = f"{place}: {self.cause}" if place else self.cause
        if self.source is None or self.column is None:
            return message
        start = max(0, self.column - 1 - _CONTEXT)
        excerpt = self.source[start : self.column + _CONTEXT].replace("\t", " ")
        caret = " " * (self.column - 1 - start) + "^" * min(self.width, _CONTEXT)
        return f"{message}\n    {excerpt}\n    {caret}"


class LimitError(DrsparseError):
    """Input past a limit of size or nesting. It may be well-formed, so it is never scored wrong."""


class StoppedError(Exception):
    """Training was told to stop, and has saved what it needs to resume."""


def require_string(value: object, what: str = "the text", line: int | None = None) -> None:
    """Raises unless `value` is a string. A missing value in a data frame is not."""
    if not isinstance(value, str):
        cause = f"{what} must be a string, but is {type(value).__name__} {reprlib.repr(value)}"
        raise DrsparseError(" ".join(cause.split()), line=line)


def storage_failure(error: BaseException | None) -> str | None:
    """Returns the system's message if a full disk or a size limit caused `error`, at any depth."""
    causes = [os.strerror(code) for code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)]
    while error is not None:
        if found := [cause for cause in causes if cause in str(error)]:
            return found[0]
        error = error.__cause__ or error.__context__
    return None


def chosen(kind: str, name: str, known: Collection[str]) -> str:
    """Returns `name` in lower case, and raises unless it is then one of `known`."""
    if name.lower() not in known:
        advice = suggestion(name, known) or f"; choose from {', '.join(known)}"
        raise DrsparseError(f"unknown {kind} {name!r}{advice}")
    return name.lower()


def suggestion(name: str, known: Iterable[str]) -> str:
    """Returns the end of a message about an unknown `name`: the nearest known one, if any is near.

    >>> "unknown predicate 'nmed'" + suggestion("nmed", ["named", "pred"])
    "unknown predicate 'nmed'; did you mean 'named'?"
    """
    by_lower_case = {option.lower(): option for option in known}
    nearest = difflib.get_close_matches(name.lower(), by_lower_case, n=1)
    return f"; did you mean {by_lower_case[nearest[0]]!r}?" if nearest else ""
