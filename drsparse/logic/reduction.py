"""β-reduction and merge, to the normal form in which the GMB stores its terms."""

import itertools
from collections.abc import Callable
from typing import Any, TypeAlias

from drsparse.errors import DrsparseError, LimitError
from drsparse.logic.drs_grammar import LAMBDA_SORT
from drsparse.logic.referents.variables import renumber
from drsparse.logic.syntax.cursor import MAX_DEPTH
from drsparse.logic.terms import (
    Constant,
    Drs,
    Lab,
    Lam,
    Literal,
    Term,
    Variable,
    app,
    map_children,
    merge,
    subterms,
)

MAX_STEPS = 10_000

Value: TypeAlias = Term | Callable[["Value"], "Value"]


def reduce(term: Term) -> Term:
    """Applies every λ, and merges the boxes that end up side by side.

    Free variables keep their names; the others are renumbered.
    """
    term = renumber(term, keep_free=True)
    taken = (node.index for node in subterms(term) if isinstance(node, Variable))
    evaluator = Evaluator(max(taken, default=0) + 1)
    try:
        reduced = evaluator.term(evaluator.value(term))
    except RecursionError:
        raise LimitError(f"the term has no normal form within {MAX_DEPTH} levels") from None
    try:
        return renumber(reduced, keep_free=True)
    except LimitError:
        raise
    except DrsparseError as error:
        raise DrsparseError(f"an application is ill-typed: once reduced, {error.cause}") from None


def is_redex(node: Term) -> bool:
    """Tells whether a node is a λ with its argument."""
    return type(node) is Literal and node.predicate == "app" and type(node.arguments[0]) is Lam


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
    """Returns `alfa(kind, presupposed, rest)`, with any `alfa` in `presupposed` moved outside."""
    match presupposed:
        case Literal("alfa", (inner_kind, first, second)):
            return Literal("alfa", (inner_kind, first, _presuppose(kind, second, rest)))
    return Literal("alfa", (kind, presupposed, rest))


class Evaluator:
    """Normalisation by evaluation: a λ becomes a Python function, so nothing is ever substituted.

    Each time a body is evaluated, what it declares gets fresh names, from `first_index` on:
    coordination copies its arguments, and each copy needs referents of its own.
    """

    def __init__(self, first_index: int = 1) -> None:
        self._indices = itertools.count(first_index)
        self._steps = 0

    def value(self, term: Term) -> Value:
        """Evaluates a term in which no box declares a name that another does."""
        return self._value(term, {})

    def apply(self, function: Value, argument: Value) -> Value:
        """Applies one value to another. If `function` is not a λ, the result is an `app` term."""
        if not callable(function):
            return app(function, self.term(argument))
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise LimitError(f"the term has no normal form within {MAX_STEPS:,} β-reductions")
        return function(argument)

    def term(self, value: Value) -> Term:
        """Returns the normal form that a value stands for."""
        if not callable(value):
            return value
        variable = Variable(LAMBDA_SORT, next(self._indices))
        return Lam(variable, self.term(value(variable)))

    def _value(self, term: Term, scope: dict[Variable, Value]) -> Value:
        if type(term) is Variable:
            return scope.get(term, term)
        if type(term) is Lam:
            return lambda argument: self._value(term.body, {**scope, term.variable: argument})
        if type(term) is Literal:
            predicate, arguments = term.predicate, term.arguments
            if predicate == "app":
                function = self._value(arguments[0], scope)
                return self.apply(function, self._value(arguments[1], scope))
            parts = [
                each if type(each) is Constant else self.term(self._value(each, scope))
                for each in arguments
            ]
            if predicate == "merge":
                return merge_boxes(*parts)
            return _presuppose(*parts) if predicate == "alfa" else Literal(predicate, tuple(parts))
        if type(term) is Drs:
            referents = tuple([self._declare(name, scope) for name in term.referents])
            conditions: Any = tuple([self._value(each, scope) for each in term.conditions])
            return Drs(referents, conditions)
        if type(term) is Lab:
            self._declare(term.label, scope)
        return map_children(lambda child: self.term(self._value(child, scope)), term)

    def _declare(self, name: Variable, scope: dict[Variable, Value]) -> Variable:
        scope[name] = fresh = Variable(name.sort, next(self._indices))
        return fresh
