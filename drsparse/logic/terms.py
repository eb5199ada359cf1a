"""The tree of a meaning: λ-terms over DRSs and segmented DRSs."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias


@dataclasses.dataclass(frozen=True, slots=True)
class Variable:
    """A λ-variable, referent or segment label, written as its sort and index: `x1`."""

    sort: str
    index: int

    def __str__(self) -> str:
        return f"{self.sort}{self.index}"

    @classmethod
    def named(cls, name: str) -> Variable:
        """Returns the variable that is written as `name`, such as `x1`."""
        return cls(name[0], int(name[1:]))


@dataclasses.dataclass(frozen=True, slots=True)
class Constant:
    """A word, sense, role, number or other symbol. Its position gives it its class."""

    text: str

    def __str__(self) -> str:
        return self.text


@dataclasses.dataclass(frozen=True, slots=True)
class Lam:
    """A λ-abstraction, written `lam(v1, body)`."""

    variable: Variable
    body: Term


@dataclasses.dataclass(frozen=True, slots=True)
class Drs:
    """A box, written `drs([referents], [conditions])`."""

    referents: tuple[Variable, ...] = ()
    conditions: tuple[Literal, ...] = ()


@dataclasses.dataclass(frozen=True, slots=True)
class Sdrs:
    """A segmented DRS, written `sdrs([segments], [relations])`."""

    segments: tuple[Term, ...]
    relations: tuple[Literal, ...] = ()


@dataclasses.dataclass(frozen=True, slots=True)
class Lab:
    """A labelled discourse segment, written `lab(k1, body)`."""

    label: Variable
    body: Term


@dataclasses.dataclass(frozen=True, slots=True)
class Literal:
    """A predicate with its arguments: a condition, or `app`, `merge`, `alfa`, `sub` or `date`."""

    predicate: str
    arguments: tuple[Term, ...]


Compound: TypeAlias = Lam | Drs | Sdrs | Lab | Literal
Term: TypeAlias = Variable | Constant | Compound
Argument: TypeAlias = Term | tuple[Term, ...]

_LEAVES = (Variable, Constant)  # A union would be built anew at each test.
_NODES: dict[str, Callable[..., Compound]] = {"lam": Lam, "drs": Drs, "sdrs": Sdrs, "lab": Lab}


def split(term: Compound) -> tuple[str, tuple[Argument, ...]]:
    """Returns a node's operator and its arguments as they are written. A list is a tuple."""
    match term:
        case Literal():
            return term.predicate, term.arguments
        case Drs(referents, conditions):
            return "drs", (referents, conditions)
        case Lam(variable, body):
            return "lam", (variable, body)
        case Sdrs(segments, relations):
            return "sdrs", (segments, relations)
        case Lab(label, body):
            return "lab", (label, body)


def join(operator: str, arguments: Sequence[Any]) -> Compound:
    """Builds the node that `split` takes apart."""
    node = _NODES.get(operator)
    return node(*arguments) if node else Literal(operator, tuple(arguments))


def children(term: Term) -> tuple[Term, ...]:
    """Returns the terms directly inside `term`, from left to right."""
    if isinstance(term, _LEAVES):
        return ()
    if isinstance(term, Literal):
        return term.arguments
    first, second = split(term)[1]
    return (*first, *second) if isinstance(first, tuple) else (first, second)  # type: ignore[misc, return-value]


def subterms(term: Term) -> Iterator[Term]:
    """Yields `term` and every term inside it, in the order in which they are written."""
    pending = [term]
    while pending:
        node = pending.pop()
        yield node
        pending += children(node)[::-1]


def map_children(function: Callable[[Term], Term], term: Term) -> Term:
    """Returns `term` with `function` applied to each of its children, from left to right."""
    if isinstance(term, _LEAVES):
        return term
    if isinstance(term, Literal):
        return Literal(term.predicate, tuple(map(function, term.arguments)))
    operator, arguments = split(term)
    return join(
        operator,
        [tuple(map(function, a)) if isinstance(a, tuple) else function(a) for a in arguments],
    )


def app(function: Term, argument: Term) -> Literal:
    """Returns the term `app(function, argument)`, without reducing it."""
    return Literal("app", (function, argument))


def merge(left: Term, right: Term) -> Literal:
    """Returns the term `merge(left, right)`, without joining the boxes."""
    return Literal("merge", (left, right))


def merge_all(terms: Sequence[Term]) -> Term:
    """Returns `merge(a, merge(b, c))` for the terms `a`, `b` and `c`, and an empty box for none."""
    *others, term = terms or [Drs()]
    for other in reversed(others):
        term = merge(other, term)
    return term
