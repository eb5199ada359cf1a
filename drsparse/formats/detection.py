"""Tells which notation a text is in, from its file's name and its first lines."""

import itertools
import re

from drsparse.errors import DrsparseError
from drsparse.formats.lines import is_comment
from drsparse.formats.notations import NOTATIONS, READABLE, Notation, by_extension, find_notation

_LINES_TO_LOOK_AT = 20


def identify(text: str, notation: str | None = None, path: object = None) -> Notation:
    """Returns the notation of `text`: the one named, or that of `path`, or what it looks like.

    Raises if the text looks like another notation than the one it is said to be in.
    """
    claimed = find_notation(notation) if notation else by_extension(str(path))
    if claimed and claimed.name == "csv" and not notation:  # UD-Boxer lists SBN in such a file.
        claimed = claimed if text.startswith(claimed.module.HEADING) else None
    if claimed and claimed.name not in READABLE:
        raise DrsparseError(f"{claimed.name} can be written but not read", path=path)
    found, line = resemblance(text, claimed) or (claimed, None)
    if not claimed and found and found.name == "clf":  # An id and a short text can pass for one.
        found, line = resemblance(text, find_notation("sbn")) or (found, line)
    if claimed and found and found is not claimed:
        cause = f"expected {claimed.name}, but this looks like {found.name}"
        raise DrsparseError(f"{cause}; use --from {found.name}", path=path, line=line)
    if found is None and not text.strip():  # Blank lines are empty meanings in any notation.
        return find_notation("term")
    if found is None:
        cause = f"cannot tell the format; name it with --from: {', '.join(READABLE)}"
        raise DrsparseError(cause, path=path)
    return found


def resemblance(text: str, expected: Notation | None = None) -> tuple[Notation, int] | None:
    """Returns the notation that `text` looks like, and the line that shows it.

    The `expected` notation wins if any of the first lines fits it.
    """
    filled = (m for m in re.finditer(r"^[^\S\n]*\S.*", text, re.MULTILINE) if not is_comment(m[0]))
    lines = list(itertools.islice(filled, _LINES_TO_LOOK_AT))
    for notation in filter(None, (expected, *map(NOTATIONS.get, READABLE))):
        for line in lines:
            if re.search(notation.telltale, line[0]):
                return notation, text.count("\n", 0, line.start()) + 1
    return None
