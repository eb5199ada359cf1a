"""Merge and substitution that never let a variable be captured."""

import itertools
from collections.abc import Collection, Iterator, Mapping

from drsparse.logic.pmb_grammar import PMB_GRAMMAR
from drsparse.logic.reduction import merge_boxes
from drsparse.logic.referents.variables import free_variables, renumber
from drsparse.logic.terms import Literal, Term, Variable, map_children, subterms
from drsparse.logic.tokens import from_tokens, to_tokens


def variables_of(term: Term) -> Iterator[Variable]:
    """Yields every occurrence of a variable, declarations included, from left to right."""
    return (node for node in subterms(term) if isinstance(node, Variable))


def replace(term: Term, values: Mapping[Variable, Term]) -> Term:
    """Replaces variables by name, with no regard for scope."""
    if isinstance(term, Variable):
        return values.get(term, term)
    return map_children(lambda child: replace(child, values), term)


def rename_apart(term: Term, avoid: Collection[Variable] = ()) -> Term:
    """Gives each declaration a name of its own that is not in `avoid`. Most keep theirs."""
    unique, free = renumber(term, keep_free=True), free_variables(term)
    taken = {*avoid, *free}
    reserved = taken | set(variables_of(term))
    indices = itertools.count(1)
    names: dict[Variable, Term] = {}
    for old, new in zip(variables_of(term), variables_of(unique), strict=True):
        if new not in names and new not in free:
            candidates = (Variable(old.sort, index) for index in indices)
            name = next(v for v in candidates if v not in reserved) if old in taken else old
            names[new] = name
            taken.add(name)
    return replace(unique, names)


def merge_drss(left: Term, right: Term) -> Term:
    """Merges two DRSs. The referents of `left` bind the free variables of `right`.

    A referent of `right` gets a new name if `left` has its old one, declared or free.

    >>> from drsparse.logic.terms import Drs
    >>> box = Drs((Variable("x", 1),))
    >>> print(*merge_drss(box, box).referents)
    x1 x2
    """
    return merge_boxes(left, rename_apart(right, set(variables_of(left))))


def substitute(term: Term, variable: Variable, value: Term) -> Term:
    """Puts `value` for each free occurrence of `variable`.

    Nothing in `term` comes to bind a variable of `value`, nor the other way round, and each copy
    of `value` declares referents of its own.
    """
    if isinstance(value, Literal) and value.predicate == "const":
        return replace(rename_apart(term, {variable}), {variable: value})
    term = rename_apart(term, {variable, *free_variables(value)})
    taken = set(variables_of(term))

    def fill(node: Term) -> Term:
        if node != variable:
            return map_children(fill, node)
        copy = rename_apart(value, taken)
        taken.update(variables_of(copy))
        return copy

    return from_tokens(to_tokens(fill(term)), PMB_GRAMMAR)  # It raises if `value` does not fit.
