"""The typer: the type of each token, and the class of each constant."""

from collections.abc import Sequence
from typing import NamedTuple

from drsparse.logic.drs_grammar import DRS_GRAMMAR, FREE_FORM, TEMPORALITY
from drsparse.logic.syntax.cursor import Cursor
from drsparse.logic.syntax.grammar import ConstantClass, Grammar, Type

_NOW, _TENSE = "now", "a.01"  # The adverb "now" has another sense, and is a free form.


class Typing(NamedTuple):
    """For each token its type, and its class if it is a constant."""

    types: list[Type]
    classes: list[ConstantClass | None]


def type_tokens(tokens: Sequence[str], grammar: Grammar = DRS_GRAMMAR) -> Typing:
    """Types the tokens of one term, and raises if they do not fit the grammar.

    >>> typing = type_tokens("drs( [ x1 ] [ pred( x1 x2 n.01 ) ] )".split())
    >>> print(*typing.types[5:9], typing.classes[7].name)
    predicate variable constant constant free_form
    """
    cursor = Cursor(grammar)
    moves = list(map(cursor.advance, tokens))
    cursor.finish()
    classes = [move.leaf if type(move.leaf) is ConstantClass else None for move in moves]
    for position, token in enumerate(tokens):
        if token == _NOW and classes[position] is FREE_FORM and tokens[position + 1] == _TENSE:
            classes[position] = TEMPORALITY
    return Typing([move.type for move in moves], classes)
