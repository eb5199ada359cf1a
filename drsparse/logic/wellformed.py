"""The well-formedness check for terms."""

import re
from collections.abc import Container, Iterable

from drsparse.errors import DrsparseError
from drsparse.logic.drs_grammar import DRS_GRAMMAR
from drsparse.logic.syntax.cursor import Cursor
from drsparse.logic.syntax.grammar import ConstantClass, Declare, Grammar, Leaf
from drsparse.logic.terms import Term
from drsparse.logic.tokens import to_tokens


def term_fault(term: Term, grammar: Grammar = DRS_GRAMMAR) -> str | None:
    """Returns why `term` is ill-formed, or `None` if it is well-formed.

    It must fit the grammar, and each variable must be declared once, where it is accessible.
    """
    return tokens_fault(to_tokens(term), grammar)


def tokens_fault(tokens: Iterable[str], grammar: Grammar = DRS_GRAMMAR) -> str | None:
    """Returns why the term that `tokens` spell is ill-formed, or `None` if it is well-formed."""
    cursor = Cursor(grammar)
    declared: dict[str, int] = {}  # The place that each variable took in `cursor.accessible`.
    try:
        for token in tokens:
            place = declared.get(token, len(cursor.accessible))
            accessible = cursor.accessible[place : place + 1] == [token]
            leaf = cursor.advance(token).leaf
            if leaf and (fault := _leaf_fault(token, leaf, accessible, declared)):
                return fault
            if type(leaf) is Declare:
                declared[token] = place
        cursor.finish()
    except DrsparseError as error:
        return error.cause
    return None


def _leaf_fault(token: str, leaf: Leaf, accessible: bool, declared: Container[str]) -> str | None:
    if isinstance(leaf, ConstantClass):
        fits = re.fullmatch(leaf.pattern, token)
        return None if fits else f"{token!r} is not a valid {leaf.name.replace('_', ' ')}"
    if token[0] not in leaf.sorts:
        return f"{token} stands where a variable of sort {' or '.join(leaf.sorts)} belongs"
    if isinstance(leaf, Declare):
        return f"{token} is declared twice" if token in declared else None
    if not accessible:
        where = "where its declaration is not accessible" if token in declared else "undeclared"
        return f"{token} is used {where}"
    return None
