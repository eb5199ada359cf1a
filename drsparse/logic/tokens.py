"""The token notation: a term as a flat list, with its brackets and without its commas."""

from collections.abc import Iterable
from typing import Any

from drsparse.logic.drs_grammar import DRS_GRAMMAR
from drsparse.logic.syntax.cursor import Cursor
from drsparse.logic.syntax.grammar import CLOSE, CLOSE_LIST, OPEN_LIST, Grammar, Move, Type
from drsparse.logic.terms import Argument, Constant, Term, Variable, join, split


def to_tokens(term: Term) -> list[str]:
    """Returns the tokens of `term`.

    >>> from drsparse.logic.terms import Drs
    >>> to_tokens(Drs((Variable("x", 1),)))
    ['drs(', '[', 'x1', ']', '[', ']', ')']
    """
    tokens: list[str] = []

    def write(node: Argument) -> None:
        if isinstance(node, (Variable, Constant)):
            tokens.append(str(node))
        elif isinstance(node, tuple):
            tokens.append(OPEN_LIST)
            for item in node:
                write(item)
            tokens.append(CLOSE_LIST)
        else:
            operator, arguments = split(node)
            tokens.append(operator + "(")
            for argument in arguments:
                write(argument)
            tokens.append(CLOSE)

    write(term)
    return tokens


def from_tokens(tokens: Iterable[str], grammar: Grammar = DRS_GRAMMAR) -> Term:
    """Returns the term that `tokens` spell, and raises if they do not fit the grammar."""
    cursor = Cursor(grammar)
    moves = [(token, cursor.advance(token)) for token in tokens]
    cursor.finish()
    return assemble(moves)


def assemble(moves: Iterable[tuple[str, Move]]) -> Term:
    """Builds a term from all of its tokens, each with the move that a cursor made on it."""
    stack: list[list[Any]] = [[]]
    for token, move in moves:
        if move.leaf:
            stack[-1].append(
                Constant(token) if move.type is Type.CONSTANT else Variable.named(token)
            )
        elif move.production:
            stack.append([move.production.operator])
        elif token == OPEN_LIST:
            stack.append([])
        else:
            items = stack.pop()
            stack[-1].append(tuple(items) if token == CLOSE_LIST else join(items[0], items[1:]))
    term: Term = stack[0][0]
    return term
