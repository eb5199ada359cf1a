"""From a meaning to a formula of first-order logic.

Classical DRSs get the standard translation. What a modal or a proposition holds is true in
another world, which each of its predicates takes as an extra first argument.
"""

from __future__ import annotations

import dataclasses
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import TypeAlias

from drsparse.logic.classical import to_classical
from drsparse.logic.clausal.clauses import (
    Clauses,
    Meaning,
    concept_name,
    declared_referents,
    is_constant,
    unquoted,
)
from drsparse.logic.clausal.signatures import SBN_INVERSE_ROLES
from drsparse.logic.flattening import basic_clause
from drsparse.logic.nesting import to_term
from drsparse.logic.terms import Drs, Lam, Literal, Sdrs, Term, children, subterms

EQUALS, ACCESSIBLE = "=", "accessible"


@dataclasses.dataclass(frozen=True, slots=True)
class Atom:
    """A predicate with its arguments. A constant has double quotes, as in a clause.

    Attributes:
        world: The variable of the world where it holds, unless that is the actual one.
    """

    predicate: str
    arguments: tuple[str, ...]
    world: str | None = None


@dataclasses.dataclass(frozen=True, slots=True)
class Connective:
    """`not`, `and`, `or` or `implies`. An `and` of nothing is true."""

    name: str
    operands: tuple[Formula, ...]


@dataclasses.dataclass(frozen=True, slots=True)
class Quantifier:
    """`exists` or `forall`, over one variable or more."""

    name: str
    variables: tuple[str, ...]
    body: Formula


Formula: TypeAlias = Atom | Connective | Quantifier


def to_first_order(meaning: Meaning) -> Formula:
    """Returns the closed formula of the preferred reading.

    A λ-variable that stands for a box counts as true, which ends a sentence's continuation. One
    that stands for an individual is bound by ∃, and so is any free variable.
    """
    return closed(_Translator().box(to_classical(meaning), None))


def closed(formula: Formula) -> Formula:
    """Binds each free variable by ∃."""
    return quantified("exists", list(dict.fromkeys(_free(formula, frozenset()))), formula)


def comparison(predicate: str) -> tuple[str, str] | None:
    """Splits an arithmetic predicate, such as `size ≥`, into its scale and its sign.

    Entailment makes these. `size ≥` compares the sizes of its two arguments, and a numeral among
    them stands for itself. Any other predicate gives `None`.

    >>> comparison("size ≥"), comparison("Agent")
    (('size', '≥'), None)
    """
    found = re.fullmatch("([a-z]+) ([<≤≥>])", predicate)
    return (found[1], found[2]) if found else None


def number(argument: str) -> Fraction | None:
    """Returns the value of a constant such as `"-5"`, `"1.5"` or `"2/3"`."""
    is_numeral = re.fullmatch(r'"-?[0-9]{1,99}(\.[0-9]{1,99}|/[1-9][0-9]{0,99})?"', argument)
    return Fraction(unquoted(argument)) if is_numeral else None


def losses(meaning: Meaning) -> Iterator[str]:
    """Yields a description of each thing in a meaning that its formula does not express."""
    if isinstance(meaning, Clauses) and _is_one_box(meaning):
        return
    for node in subterms(to_term(meaning)):
        match node:
            case Lam():
                yield "λ and application"
            case Sdrs():
                yield "discourse segments and their relations"
            case Literal("alfa"):
                yield "what is presupposed"
            case Literal("dup"):
                yield "what is asked"


def _is_one_box(meaning: Clauses) -> bool:
    """Whether all clauses are in one box, and name only constants and its own referents."""
    declared = declared_referents(meaning)
    names = {name for clause in meaning.clauses for name in clause.arguments}
    return len({c.box for c in meaning.clauses}) == 1 and all(map(is_constant, names - declared))


def atoms(formula: Formula) -> Iterator[Atom]:
    """Yields the atoms of a formula, from left to right."""
    if isinstance(formula, Atom):
        yield formula
    else:
        for operand in formula.operands if isinstance(formula, Connective) else [formula.body]:
            yield from atoms(operand)


def map_atoms(function: Callable[[Atom], Formula], formula: Formula) -> Formula:
    """Rewrites each atom. Conjunctions are flattened, and unused variables lose their binders."""
    match formula:
        case Atom():
            return function(formula)
        case Quantifier(name, variables, body):
            body = map_atoms(function, body)
            used = set(_free(body, frozenset()))
            return quantified(name, [each for each in variables if each in used], body)
        case Connective(name, operands):
            operands = tuple([map_atoms(function, operand) for operand in operands])
            if name == "and":
                return all_of(list(dict.fromkeys(c for o in operands for c in conjuncts(o))))
            return Connective(name, operands)


def conjuncts(formula: Formula) -> tuple[Formula, ...]:
    """Returns the operands of a conjunction, or any other formula alone."""
    if isinstance(formula, Connective) and formula.name == "and":
        return formula.operands
    return (formula,)


def all_of(formulas: Sequence[Formula]) -> Formula:
    """Returns the conjunction of some formulas, or the formula itself if there is one."""
    return formulas[0] if len(formulas) == 1 else Connective("and", tuple(formulas))


def negated(formula: Formula) -> Formula:
    return Connective("not", (formula,))


def quantified(name: str, variables: Sequence[str], body: Formula) -> Formula:
    """Returns `body` under the quantifier `name`, or `body` itself if there are no variables."""
    return Quantifier(name, tuple(variables), body) if variables else body


def _free(formula: Formula, bound: frozenset[str]) -> Iterator[str]:
    match formula:
        case Atom(_, arguments, world):
            names = (*arguments, world) if world else arguments
            yield from (name for name in names if name not in bound and not is_constant(name))
        case Connective(_, operands):
            for operand in operands:
                yield from _free(operand, bound)
        case Quantifier(_, variables, body):
            yield from _free(body, bound.union(variables))


def boxes_of(term: Term) -> Iterator[Drs]:
    """Yields the outermost boxes of a term."""
    if isinstance(term, Drs):
        yield term
    else:
        for child in children(term):
            yield from boxes_of(child)


class _Translator:
    """Translates boxes into formulas. A `world` of `None` is the actual one."""

    def __init__(self) -> None:
        self._worlds = (f"w{count}" for count in itertools.count(1))

    def box(self, term: Term, world: str | None) -> Formula:
        return quantified("exists", *self._opened(term, world))

    def _opened(self, term: Term, world: str | None) -> tuple[list[str], Formula]:
        """Returns the referents of a term's outermost boxes, and their conditions' formula."""
        boxes = list(boxes_of(term))
        conditions = [self._condition(c, world) for box in boxes for c in box.conditions]
        return [str(name) for box in boxes for name in box.referents], all_of(conditions)

    def _condition(self, condition: Literal, world: str | None) -> Formula:
        match condition.predicate, condition.arguments:
            case "not", (box,):
                return negated(self.box(box, world))
            case "or", boxes:
                return Connective("or", tuple([self.box(box, world) for box in boxes]))
            case "imp", (antecedent, consequent):
                referents, premise = self._opened(antecedent, world)
                body = Connective("implies", (premise, self.box(consequent, world)))
                return quantified("forall", referents, body)
            case "dup", _:  # A question: it is taken to have an answer.
                return self.box(condition, world)
            case "prop", (referent, box):
                return self.box(box, str(referent))
            case "nec" | "pos" as modal, (box,):
                other = next(self._worlds)
                operands = Atom(ACCESSIBLE, (other,), world), self.box(box, other)
                if modal == "nec":
                    return Quantifier("forall", (other,), Connective("implies", operands))
                return Quantifier("exists", (other,), Connective("and", operands))
        return _atom(condition, world)


def _atom(condition: Literal, world: str | None) -> Formula:
    """Returns the formula of a condition that holds no box.

    Symbols that say the same, such as `PartOf` and `Part` turned round, give the same atom.
    """
    symbol, first, second = basic_clause(condition)
    if condition.predicate == "pred":
        return Atom(concept_name(symbol, first), (second,), world)
    if symbol in ("EQU", "ANA", "NEQ"):
        equality = Atom(EQUALS, (first, second))
        return negated(equality) if symbol == "NEQ" else equality
    if symbol == "TSU" or symbol in SBN_INVERSE_ROLES:
        return Atom("TPR" if symbol == "TSU" else symbol[:-2], (second, first), world)
    return Atom(symbol, (first, second), world)
