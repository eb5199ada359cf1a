"""Tells which notation a text is in, from its file's name and its first lines."""

import itertools
import re
from typing import NamedTuple

from drsparse.errors import DrsparseError
from drsparse.formats.lines import is_comment
from drsparse.formats.notations import NOTATIONS, READABLE, Notation, by_extension, find_notation

_LINES_TO_LOOK_AT = 20


class Guess(NamedTuple):
    """The notation that a text looks like, and the number of the line that shows it."""

    notation: Notation
    line: int


def identify(text: str, notation: str | None = None, path: object = None) -> Notation:
    """Returns the notation of `text`: the one named, or that of `path`, or what it looks like.

    Raises if the text looks like another notation than the one it is said to be in.
    """
    claimed = find_notation(notation) if notation else by_extension(str(path))
    if claimed and claimed.name == "csv" and not notation:  # UD-Boxer lists SBN in such a file.
        claimed = claimed if text.startswith(claimed.module.HEADING) else None
    if claimed and claimed.name not in READABLE:
        raise DrsparseError(f"{claimed.name} can be written but not read", path=path)
    found, line = guess_notation(text, claimed) or (claimed, None)
    if not claimed and found and found.name == "clf":  # An id and a short text can pass for one.
        found, line = guess_notation(text, find_notation("sbn")) or (found, line)
    if claimed and found and found is not claimed:
        cause = f"expected {claimed.name}, but this looks like {found.name}"
        raise DrsparseError(f"{cause}; use --from {found.name}", path=path, line=line)
    if found is None and not text.strip():  # Blank lines are empty meanings in any notation.
        return find_notation("term")
    if found is None:
        cause = f"cannot tell the format; name it with --from: {', '.join(READABLE)}"
        raise DrsparseError(cause, path=path)
    return found


def guess_notation(text: str, expected: Notation | None = None) -> Guess | None:
    """Returns the notation whose pattern fits one of the first lines of `text`, if any does.

    The `expected` notation wins if any of the first lines fits it.
    """
    filled = (m for m in re.finditer(r"^[^\S\n]*\S.*", text, re.MULTILINE) if not is_comment(m[0]))
    lines = list(itertools.islice(filled, _LINES_TO_LOOK_AT))
    for notation in filter(None, (expected, *map(NOTATIONS.get, READABLE))):
        for line in lines:
            if re.search(notation.pattern, line[0]):
                return Guess(notation, text.count("\n", 0, line.start()) + 1)
    return None
