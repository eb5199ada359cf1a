"""β-reduction and merge, to the normal form in which the GMB stores its terms."""

import itertools

from drsparse.errors import DrsparseError, LimitError
from drsparse.logic.cursor import MAX_DEPTH
from drsparse.logic.terms import (
    Drs,
    Lab,
    Lam,
    Literal,
    Term,
    Variable,
    map_children,
    merge,
    subterms,
)
from drsparse.logic.variables import renumber

MAX_STEPS = 10_000


def reduce(term: Term) -> Term:
    """Applies every λ, and merges the boxes that end up side by side.

    Free variables keep their names; the others are renumbered.
    """
    term = renumber(term, keep_free=True)
    try:
        reduced = _Reducer(term).normalise(term)
    except RecursionError:
        raise LimitError(f"the term has no normal form within {MAX_DEPTH} levels") from None
    try:
        return renumber(reduced, keep_free=True)
    except LimitError:
        raise
    except DrsparseError as error:
        raise DrsparseError(f"an application is ill-typed: once reduced, {error.cause}") from None


def merge_boxes(left: Term, right: Term) -> Term:
    """Returns the normal form of `merge(left, right)`, given both in normal form.

    A box never crosses an `app` or an `alfa`, and never enters a segmented DRS.
    """
    match left, right:
        case Literal("merge", (first, second)), _:
            return merge_boxes(first, merge_boxes(second, right))
        case Literal("alfa", (kind, presupposed, rest)), _:
            return _presuppose(kind, presupposed, merge_boxes(rest, right))
        case Drs(), Drs():
            return Drs(left.referents + right.referents, left.conditions + right.conditions)
        case Drs(), Literal("merge", (Drs() as box, rest)):
            return merge(merge_boxes(left, box), rest)
    return merge(left, right)


def _presuppose(kind: Term, presupposed: Term, rest: Term) -> Term:
    match presupposed:
        case Literal("alfa", (inner_kind, first, second)):
            return Literal("alfa", (inner_kind, first, _presuppose(kind, second, rest)))
    return Literal("alfa", (kind, presupposed, rest))


class _Reducer:
    def __init__(self, term: Term) -> None:
        taken = (node.index for node in subterms(term) if isinstance(node, Variable))
        self._indices = itertools.count(max(taken, default=0) + 1)
        self._steps = 0

    def normalise(self, term: Term) -> Term:
        term = map_children(self.normalise, term)
        match term:
            case Literal("app", (Lam() as function, argument)):
                return self.normalise(self._apply(function, argument))
            case Literal("merge", (left, right)):
                return merge_boxes(left, right)
            case Literal("alfa", (kind, presupposed, rest)):
                return _presuppose(kind, presupposed, rest)
        return term

    def _apply(self, function: Lam, argument: Term) -> Term:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise LimitError(f"the term has no normal form within {MAX_STEPS:,} β-reductions")
        # Coordination copies its arguments, so each copy needs names of its own. With fresh
        # names in the body, nothing in the argument can be captured either.
        values: dict[Variable, Term] = {
            old: Variable(old.sort, next(self._indices)) for old in _declared(function.body)
        }
        values[function.variable] = argument

        def replace(node: Term) -> Term:
            return values.get(node, node) if type(node) is Variable else map_children(replace, node)

        return replace(function.body)


def _declared(term: Term) -> list[Variable]:
    variables: list[Variable] = []
    for node in subterms(term):
        match node:
            case Drs(referents):
                variables += referents
            case Lam(variable) | Lab(variable):
                variables.append(variable)
    return variables
