"""Declares each referent among a box's conditions, just before the first one that needs it.

A box lists its referents first, so a decoder would have to count them before it has written a word
of the box. Here `drs([x1, e1], [dog(x1), bark(e1)])` becomes
`drs([], [new(x1), dog(x1), new(e1), bark(e1)])`, and most uses of a referent follow it closely.
"""

import functools

from drsparse.logic.drs_grammar import REFERENT_SORTS
from drsparse.logic.referents.variables import renumber
from drsparse.logic.syntax.grammar import Category, Declare, Grammar, Production, Type
from drsparse.logic.terms import Drs, Literal, Term, Variable, map_children, subterms

_NEW = "new"


@functools.cache
def late_grammar(grammar: Grammar) -> Grammar:
    """Returns a grammar of DRSs with one more condition, which declares a referent."""
    new = Production(_NEW, (Declare(REFERENT_SORTS, Type.REFERENT),))
    conditions = Category((*grammar.categories["condition"].productions, new))
    return Grammar({**grammar.categories, "condition": conditions}, grammar.start)


def declare_late(term: Term) -> Term:
    """Moves each box's referents among its conditions, as far as their own order allows."""
    term = map_children(declare_late, term)
    if not isinstance(term, Drs):
        return term
    places = {referent: count for count, referent in enumerate(term.referents, 1)}
    conditions: list[Literal] = []
    declared = 0
    for condition in term.conditions:
        used = (places.get(node, 0) for node in subterms(condition) if type(node) is Variable)
        needed = max(declared, *used, 0)
        conditions += [*_declarations(term.referents[declared:needed]), condition]
        declared = needed
    return Drs((), (*conditions, *_declarations(term.referents[declared:])))


def _declarations(referents: tuple[Variable, ...]) -> list[Literal]:
    return [Literal(_NEW, (referent,)) for referent in referents]


def declare_first(term: Term) -> Term:
    """Undoes `declare_late`, and numbers the variables in the order in which they then stand."""
    return renumber(_gathered(term))


def _gathered(term: Term) -> Term:
    term = map_children(_gathered, term)
    if not isinstance(term, Drs):
        return term
    new = (a for c in term.conditions if c.predicate == _NEW for a in c.arguments)
    referents = (*term.referents, *(a for a in new if isinstance(a, Variable)))
    return Drs(referents, tuple(c for c in term.conditions if c.predicate != _NEW))
