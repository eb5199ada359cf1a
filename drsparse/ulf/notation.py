"""Reads and prints ULFs as S-expressions."""

import functools
import re
from collections.abc import Iterable, Iterator
from typing import Any

from drsparse.errors import DrsparseError, LimitError
from drsparse.ulf.trees import Path, Ulf

MAX_DEPTH = 100  # The deepest ULF of the corpus has under 40 levels.
MAX_ATOMS = 5_000

_TOKEN = re.compile(r'[()]|\|[^|\n]+\|[^\s()|";]*|"(?:[^"\\\n]|\\.)*"|;.*|[^\s()|";]+|\S')
_OLD_ATOMS: dict[str, Ulf] = {
    **dict.fromkeys(("attr", "nn", "nnp"), "mod-n"),
    "if.c": "if.ps",
    "not.adv-s": "not",
}


def read(text: str) -> Ulf:
    """Returns the one ULF in `text`, in lower case outside bars and in today's spellings.

    >>> read("(|Mary| (WERE-CF.V not.adv-s here.a))")
    ('|Mary|', (('cf', 'were.v'), 'not', 'here.a'))
    """
    if re.search("[\ud800-\udfff]", text):
        raise DrsparseError("the ULF is not valid Unicode; save it as UTF-8")
    found = _scan(text, 0, len(text))
    first = next(found, None)
    if first is None:
        raise DrsparseError("there is no ULF, only white space or a comment")
    for _, start, end in found:
        cause = "this follows a whole ULF; is a bracket missing, or a ';' before a comment?"
        raise error_at(text, start, end, cause)
    return first[0]


def _scan(text: str, start: int, end: int) -> Iterator[tuple[Ulf, int, int]]:
    """Yields each ULF in a stretch of `text`, with where it starts and ends."""
    stack: list[tuple[int, list[Any]]] = []
    count = 0
    for match in _TOKEN.finditer(text, start, end):
        token, begin = match[0], match.start()
        node: Ulf
        if token == "(":
            if len(stack) == MAX_DEPTH:
                cause = f"the ULF is nested more than {MAX_DEPTH} levels deep"
                raise error_at(text, begin, begin + 1, cause, LimitError)
            stack.append((begin, []))
            continue
        if token == ")":
            if not stack:
                raise error_at(text, begin, begin + 1, "this ')' closes nothing")
            begin, items = stack.pop()
            if not items:
                raise error_at(text, begin, match.end(), "a list cannot be empty")
            node = tuple(items)
        elif token[0] == ";":
            continue
        elif token in '|"':
            raise error_at(text, begin, begin + 1, f"this {token} has no partner on its line")
        else:
            node, count = _atom(token), count + 1
            if count > MAX_ATOMS:
                cause = f"the ULF has more than {MAX_ATOMS:,} atoms"
                raise error_at(text, begin, match.end(), cause, LimitError)
        if stack:
            stack[-1][1].append(node)
        else:
            count = 0
            yield node, begin, match.end()
    if stack:
        raise error_at(text, stack[-1][0], stack[-1][0] + 1, "this '(' is never closed")


def _atom(token: str) -> Ulf:
    if token[0] in '|"':
        inside, mark, after = token.rpartition(token[0])
        return inside + mark + after.lower()
    token = token.lower()
    stem, dot, tag = token.rpartition(".")
    if stem.endswith("-cf") and stem != "-cf" and tag in ("v", "aux-s", "aux-v"):
        return "cf", f"{stem[:-3]}.{tag}"
    return f"{stem}.adv-a" if dot and tag == "adv-v" else _OLD_ATOMS.get(token, token)


def write(ulf: Ulf, upper: bool = False) -> str:
    """Returns a ULF on one line. With `upper`, it is in the corpus's capitals."""
    if isinstance(ulf, tuple):
        return f"({' '.join([write(child, upper) for child in ulf])})"
    return ulf.upper() if upper and ulf[0] not in '|"' else ulf


def locate(text: str, paths: Iterable[Path]) -> Iterator[tuple[int, int]]:
    """Yields where the subtree at each path lies, in the text of one ULF."""
    items = functools.cache(lambda *span: [found[1:] for found in _scan(text, *span)])
    for path in paths:
        [(start, end)] = items(0, len(text))
        for index in path:
            if text[start] == "(":  # One old atom can stand for a list.
                start, end = items(start + 1, end - 1)[index]
        yield start, end


def error_at(
    text: str, start: int, end: int, cause: str, kind: type[DrsparseError] = DrsparseError
) -> DrsparseError:
    """Returns an error that underlines a stretch of `text`."""
    first, last = text.rfind("\n", 0, start) + 1, text.find("\n", start)
    source = text[first : len(text) if last < 0 else last]
    line, width = text.count("\n", 0, start) + 1, min(end, first + len(source)) - start
    return kind(cause, line=line, column=start - first + 1, source=source, width=width)
