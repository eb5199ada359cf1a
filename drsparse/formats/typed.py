"""The typed notation: a term's operators and leaves, each with its type.

Brackets are left out. Only a list can end in more than one place, and `]` marks its end where
the next token would otherwise be taken for one of its items.
"""

import re
from collections.abc import Iterator

from drsparse.errors import DrsparseError
from drsparse.formats.entry import Entry
from drsparse.formats.lines import format_line, read_lines
from drsparse.formats.term import STRING, format_constant, located, unquote
from drsparse.logic.nesting import to_term
from drsparse.logic.pmb_grammar import PMB_GRAMMAR
from drsparse.logic.syntax.cursor import Cursor
from drsparse.logic.syntax.grammar import CLOSE, CLOSE_LIST, OPEN_LIST, Move, State, Type
from drsparse.logic.terms import Term
from drsparse.logic.tokens import assemble, to_tokens
from drsparse.logic.typer import type_tokens

_ITEM = re.compile(rf"(?:{STRING})?\S+")
_TYPED = re.compile(r"(?P<token>.+?):(?:constant:\w+|(?P<type>\w+))")


def format_typed(term: Term) -> str:
    """Returns `token:type` for all but the brackets. A constant also has its class.

    >>> from drsparse.formats.term import parse_term
    >>> format_typed(parse_term("drs([x1], [named(x1, oslo, geo)])")).split()[1:5]
    ['x1:referent', 'named:predicate', 'x1:variable', 'oslo:constant:free_form']
    """
    tokens = to_tokens(term)
    cursor = Cursor(PMB_GRAMMAR)
    items: list[str] = []
    ended: list[State] = []  # The lists that have ended since the last item.
    for token, kind, constant_class in zip(tokens, *type_tokens(tokens, PMB_GRAMMAR), strict=True):
        if constant_class or token not in (CLOSE, OPEN_LIST, CLOSE_LIST):
            continued = [n for n, state in enumerate(ended, 1) if _takes(state, token, kind)]
            items += [CLOSE_LIST] * max(continued, default=0)
            ended = []
            items.append(
                f"{format_constant(token)}:{kind}:{constant_class.name}"
                if constant_class
                else f"{token.removesuffix('(')}:{kind}"
            )
        elif token == CLOSE_LIST:
            ended.append(cursor.state)
        cursor.advance(token)
    return " ".join(items)


def parse_typed(text: str) -> Term:
    """Reads what `format_typed` writes. Each type must be the one that its position gives."""
    return assemble(_moves(text))


def _takes(state: State, token: str, kind: Type) -> bool:
    """Tells whether a token of the type `kind` can come next in `state`."""
    leaf = kind in (Type.CONSTANT, Type.VARIABLE, Type.REFERENT)
    move = state.leaf_move if leaf else state.moves.get(token)
    return move is not None and move.type is kind


def _moves(text: str) -> Iterator[tuple[str, Move]]:
    cursor = Cursor(PMB_GRAMMAR)

    def brackets(token: str, kind: Type | None) -> Iterator[tuple[str, Move]]:
        """Supplies the brackets that come before `token`."""
        while True:
            state = cursor.state
            fits = _takes(state, token, kind) if kind else token == CLOSE_LIST
            bracket = state.forced or (CLOSE_LIST if CLOSE_LIST in state.moves and not fits else "")
            if not bracket:
                return
            yield bracket, cursor.advance(bracket)

    for match in _ITEM.finditer(text):
        try:
            token, kind = _item(match[0])
            yield from brackets(token, kind)
            if kind and not _takes(cursor.state, token, kind):
                raise DrsparseError(f"as a {kind}: {cursor.unexpected(token).cause}")
            yield token, cursor.advance(token)
        except DrsparseError as error:
            raise located(error, text, match.start(), len(match[0])) from None
    yield from brackets("", None)
    cursor.finish()


def _item(text: str) -> tuple[str, Type | None]:
    if text == CLOSE_LIST:
        return text, None
    match = _TYPED.fullmatch(text)
    kind = Type.__members__.get((match["type"] or "constant").upper()) if match else None
    if not match or not kind:
        raise DrsparseError(f"found {text!r}; expected a token with its type, such as x1:referent")
    token = match["token"]
    if kind is Type.CONSTANT:
        return unquote(token) if token.startswith('"') else token, kind
    return token if kind in (Type.VARIABLE, Type.REFERENT) else token + "(", kind


def read(text: str) -> Iterator[Entry]:
    return read_lines(text, parse_typed)


def format_entry(entry: Entry) -> str:
    return format_line(entry, lambda meaning: format_typed(to_term(meaning)))
