"""As much of Prolog's syntax as Boxer writes: atoms, compounds, lists and the operator `:`."""

import re
from typing import NamedTuple, TypeAlias

from drsparse.errors import DrsparseError
from drsparse.formats.boxer.boxer_terms import QUOTED_ATOM, atom_text, is_prolog_variable
from drsparse.formats.term import located

# A quoted atom may end in the backslash that closes an escape such as `\xe9\`.
_QUOTED = QUOTED_ATOM.replace(r"\\.", r"\\x[0-9a-fA-F]+\\|\\.")
# Boxer prints two bits of punctuation with `print/1`, which has put quotes around them since
# SWI-Prolog 7. So a file may say `sem(1,[...]','drs(...)').'`.
_TOKEN = re.compile(
    rf"""
      %.* | ^[ \t]*\#.*
    | ( (?<=\])','
      | (?<=\))'\)\.'
      | {_QUOTED} | "[^"\n]*"
      | -?[0-9]+(?:\.[0-9]+(?:[eE][-+]?[0-9]+)?)?(?!\w) | \w+ | \{{\}}
      | (?<=[\w\])']):
      | [-+*/\\^<>=~:.?@\#&$]+ | \S )
    """,
    re.VERBOSE | re.MULTILINE,
)
_is_bare = re.compile(r"[a-z][A-Za-z0-9_]*|0|[1-9][0-9]{0,14}").fullmatch


class Unbound(str):
    """A variable of Prolog's, such as `B` or `_G123`."""


class Structure(NamedTuple):
    """A compound term. `a:b:c` is one structure, with the name `:` and three arguments."""

    name: str
    arguments: list["Prolog"]


Prolog: TypeAlias = str | Structure | list["Prolog"]


def parse_fact(text: str) -> Prolog:
    """Reads one term and its full stop. An error points at the token that does not fit.

    >>> parse_fact("id('a b', [1:x]).")
    Structure(name='id', arguments=['a b', [Structure(name=':', arguments=['1', 'x'])]])
    """
    return _Parser(text).fact()


def is_blank(text: str) -> bool:
    """Tells whether `text` holds nothing but comments."""
    return not any(_TOKEN.findall(text))


def format_atom(text: str) -> str:
    """Quotes an atom if Prolog would not read it, and print it, as it stands."""
    if _is_bare(text):
        return text
    escaped = re.sub(r"['\\]", r"\\\g<0>", text)
    return "'" + "".join(c if c.isprintable() else f"\\x{ord(c):x}\\" for c in escaped) + "'"


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = [*filter(None, _TOKEN.findall(text)), ""]
        self._place = 0
        if self._tokens[-2:] == ["').'", ""]:
            self._tokens[-2:] = ")", ".", ""

    def fact(self) -> Prolog:
        term = self._term()
        self._expect(".")
        self._expect("")
        return term

    def _expect(self, token: str) -> None:
        if self._tokens[self._place] != token:
            raise self._unexpected(repr(token) if token else "the end of the fact")
        self._place += 1

    def _unexpected(self, expected: str) -> DrsparseError:
        starts = [match.start() for match in _TOKEN.finditer(self._text) if match[1]]
        found = self._tokens[self._place]
        cause = f"found {found[:40]!r}" if found else "the fact is cut off"
        start = starts[min(self._place, len(starts) - 1)]
        return located(
            DrsparseError(f"{cause}; expected {expected}"), self._text, start, len(found) or 1
        )

    def _term(self) -> Prolog:
        parts = [self._primary()]
        while self._tokens[self._place] == ":":
            self._place += 1
            parts.append(self._primary())
        return Structure(":", parts) if parts[1:] else parts[0]

    def _primary(self) -> Prolog:
        token = self._tokens[self._place]
        if token in ("", ",", ")", "]", "'", '"'):
            raise self._unexpected("a term")
        self._place += 1
        if token == "[":
            return self._items("]")
        if token == "(":
            is_comma = self._tokens[self._place] == ","  # Older Prologs write that atom as `(,)`.
            self._place += is_comma
            term = "," if is_comma else self._term()
            self._expect(")")
            return term
        if self._tokens[self._place] == "(":
            self._place += 1
            return Structure(token, self._items(")"))
        if token[0] in "'\"":
            return atom_text(token)
        return Unbound(token) if is_prolog_variable(token) else token

    def _items(self, end: str) -> list[Prolog]:
        items = [] if self._tokens[self._place] == end else [self._term()]
        while self._tokens[self._place] in (",", "','"):
            self._place += 1
            items.append(self._term())
        self._expect(end)
        return items
