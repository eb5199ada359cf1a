"""What boxes, LaTeX and SVG draw of a meaning, and which clauses each part of it stands for."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

from drsparse.formats.drawings.display import BOX_SORT, condition_text
from drsparse.logic.clausal.clauses import (
    Clause,
    Clauses,
    Meaning,
    is_concept,
    is_constant,
    unquoted,
)
from drsparse.logic.drs_grammar import LABEL_SORT
from drsparse.logic.flattening import OPERATORS, item_clauses, relation_clauses
from drsparse.logic.nesting import basic_condition, literal, nest
from drsparse.logic.substitution import replace
from drsparse.logic.syntax.cursor import is_variable
from drsparse.logic.terms import Constant, Literal, Term, Variable
from drsparse.logic.textbook import Textbook, is_sbn, to_textbook


class Drawing(NamedTuple):
    """A term to draw, in which a segment's label may be the name of its box.

    Attributes:
        items: The clause of each referent and condition, in the order of writing.
        relations: The clause of each relation between segments.
    """

    term: Term
    items: list[Clause]
    relations: dict[Literal, Clause]


def textbook(meaning: Meaning) -> Textbook | None:
    """Returns SBN in the textbooks' shape, or `None` if the meaning is to be drawn as it is."""
    return to_textbook(meaning) if isinstance(meaning, Clauses) and is_sbn(meaning) else None


def drawing(meaning: Meaning) -> Drawing:
    """Returns the term to draw for a meaning, unchanged in shape, and the clause of each part."""
    if not isinstance(meaning, Clauses):
        return Drawing(meaning, item_clauses(meaning), relation_clauses(meaning))
    term, origins, places, labels = nest(meaning)
    names: dict[Variable, Term] = {
        label: Variable.named(box)
        for box, label in labels.items()
        if box == str(label).replace(LABEL_SORT, BOX_SORT)
    }
    relations = {
        Literal(link.predicate, tuple(replace(each, names) for each in link.arguments)): place
        for link, place in places.items()
    }
    return Drawing(
        replace(term, names) if names else term,
        [meaning.clauses[place] for place in origins],
        {link: meaning.clauses[place] for link, place in relations.items()},
    )


def drawn_term(meaning: Meaning, *, sbn_shape: bool = False) -> Term:
    """Returns the term to draw: the textbooks', unless `sbn_shape` asks for SBN's own."""
    if not isinstance(meaning, Clauses):
        return meaning
    shaped = None if sbn_shape else textbook(meaning)
    return drawing(shaped.meaning if shaped else meaning).term


@functools.lru_cache(maxsize=1 << 14)
def clause_text(clause: Clause) -> str:
    """Returns a clause as the boxes show it.

    >>> clause_text(Clause("b1", "cat", ('"n.01"', "x1")))
    'cat.n.01(x1)'
    """
    _, symbol, names = clause
    if len(names) != 2 or (symbol.isupper() and len(symbol) != 3) or symbol in OPERATORS - {"EQU"}:
        return str(clause)
    first, second = map(_argument, names)
    if is_concept(clause):
        return condition_text(literal("pred", second, symbol, unquoted(names[0])))
    return condition_text(basic_condition(symbol, first, second))


def _argument(name: str) -> Term:
    if is_constant(name):
        return literal("const", unquoted(name))
    return Variable.named(name) if is_variable(name) else Constant(name)


def losses(meaning: Meaning) -> Iterator[str]:
    """Yields what is lost when SBN is drawn in the textbooks' shape."""
    if (shaped := textbook(meaning)) and shaped.meaning != meaning:
        yield "the shape of SBN, only its truth conditions"
