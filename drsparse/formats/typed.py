"""The typed notation: a term's operators and leaves, each with its type."""

from drsparse.formats.term import format_constant
from drsparse.logic.grammar import CLOSE, CLOSE_LIST, OPEN_LIST
from drsparse.logic.terms import Term
from drsparse.logic.tokens import to_tokens
from drsparse.logic.typer import type_tokens


def format_typed(term: Term) -> str:
    """Returns `token:type` for all but the brackets. A constant also has its class.

    >>> from drsparse.formats.term import parse_term
    >>> format_typed(parse_term("drs([x1], [named(x1, oslo, geo)])")).split()[1:5]
    ['x1:referent', 'named:predicate', 'x1:variable', 'oslo:constant:free_form']
    """
    tokens = to_tokens(term)
    return " ".join(
        f"{format_constant(token)}:{kind}:{constant_class.name}"
        if constant_class
        else f"{token.removesuffix('(')}:{kind}"
        for token, kind, constant_class in zip(tokens, *type_tokens(tokens), strict=True)
        if constant_class or token not in (CLOSE, OPEN_LIST, CLOSE_LIST)
    )
