"""The term notation, one term a line: `lam(v1, drs([], [named(v1, britain, geo)]))`.

A constant that holds a bracket, comma, quote or space is written as a JSON string.
"""

import contextlib
import json
import re
from collections.abc import Iterator

from drsparse.errors import DrsparseError
from drsparse.formats.entry import Entry
from drsparse.formats.lines import format_line, read_lines
from drsparse.logic.nesting import to_term, too_deep
from drsparse.logic.pmb_grammar import PMB_GRAMMAR
from drsparse.logic.syntax.cursor import Cursor
from drsparse.logic.syntax.grammar import CLOSE, CLOSE_LIST, Move, Type
from drsparse.logic.terms import Argument, Constant, Term, Variable, split
from drsparse.logic.tokens import assemble, from_tokens, to_tokens

_BARE = r'[^\s()\[\],"]+'
STRING = r'"(?:[^"\\]|\\.)*"'
_TOKEN = re.compile(rf"(?P<operator>{_BARE})\s*\(|(?P<word>{_BARE})|(?P<string>{STRING})|\S")
_WRITTEN = re.compile(rf"{_BARE}\(?|{STRING}|[^\s,]")


def format_constant(text: str) -> str:
    """Quotes a constant if the notation needs it."""
    if re.fullmatch(_BARE, text) and text.isprintable():
        return text
    return quote(text)


def quote(text: str) -> str:
    """Returns a JSON string, with escapes only if `text` holds something unprintable."""
    return json.dumps(text, ensure_ascii=not text.isprintable())


def format_term(term: Argument) -> str:
    """Returns `term` on one line."""
    if isinstance(term, Variable):
        return str(term)
    if isinstance(term, Constant):
        return format_constant(term.text)
    if isinstance(term, tuple):
        return f"[{', '.join(map(format_term, term))}]"
    operator, arguments = split(term)
    return f"{operator}({', '.join(map(format_term, arguments))})"


def parse_term(text: str) -> Term:
    """Reads one term. An error points at the token that does not fit.

    >>> format_term(parse_term('drs([x1],[pred(x1, "(", n.01)])'))
    'drs([x1], [pred(x1, "(", n.01)])'
    """
    return assemble(_moves(text))


def written_tokens(text: str) -> list[str]:
    """Returns the tokens of a term as `format_term` wrote it, quickly and unchecked.

    >>> written_tokens('named(x1, "a b", per)')
    ['named(', 'x1', 'a b', 'per', ')']
    """
    tokens = _WRITTEN.findall(text)
    return [unquote(t) if t[0] == '"' else t for t in tokens] if '"' in text else tokens


def checked(term: Term) -> Term:
    """Returns a term that a reader has put together, and raises if it does not fit the grammar."""
    if from_tokens(to_tokens(term), PMB_GRAMMAR) != term:
        raise DrsparseError("a constant stands where a variable belongs, or the other way round")
    return term


@contextlib.contextmanager
def within_depth() -> Iterator[None]:
    """Turns a `RecursionError` in a reader into the error for input that is nested too deeply."""
    try:
        yield
    except RecursionError:
        raise too_deep() from None


def _moves(text: str) -> Iterator[tuple[str, Move]]:
    """Yields each token of a term with its move in the grammar, and checks the commas."""
    cursor = Cursor(PMB_GRAMMAR)
    after_item = after_comma = False
    for match in _TOKEN.finditer(text):
        token, kind = match[0], match.lastgroup
        closes = token in (CLOSE, CLOSE_LIST)
        try:
            if token == "," and after_item and not cursor.done:
                after_item, after_comma = False, True
                continue
            constant = cursor.state.leaf_move and cursor.state.leaf_move.type is Type.CONSTANT
            if kind == "operator":
                token = match[kind] + "("
            elif kind == "string" and constant:
                token = unquote(token)
            if constant and kind not in ("word", "string"):
                raise cursor.unexpected(token)
            move = cursor.advance(token)
            if after_comma if closes else after_item:
                comma = "a stray comma" if closes else "a comma is missing"
                raise DrsparseError(f"{comma} before {match[0]!r}")
        except DrsparseError as error:
            width = len(match[kind or 0])
            raise located(error, text, match.start(), width) from None
        after_item, after_comma = closes or move.leaf is not None, False
        yield token, move
    try:
        cursor.finish()
    except DrsparseError as error:
        raise located(error, text, len(text.rstrip()), 1) from None


def unquote(string: str) -> str:
    """Returns the text of a quoted constant."""
    try:
        return str(json.loads(string, strict=False))
    except json.JSONDecodeError:
        raise DrsparseError(
            r"a quoted constant has a bad escape; write a backslash as \\"
        ) from None


def located(error: DrsparseError, text: str, offset: int, width: int) -> DrsparseError:
    """Returns `error`, pointing at `width` characters of `text`."""
    start = text.rfind("\n", 0, offset) + 1
    end = text.find("\n", offset)
    return type(error)(
        error.cause,
        line=text.count("\n", 0, offset) + 1 if "\n" in text else None,
        column=offset - start + 1,
        source=text[start:end] if end >= 0 else text[start:],
        width=width,
    )


def read(text: str) -> Iterator[Entry]:
    return read_lines(text, parse_term)


def format_entry(entry: Entry) -> str:
    return format_line(entry, lambda meaning: format_term(to_term(meaning)))
