"""Evaluates formulas in a finite structure, and cuts a model down to the facts that they need."""

import functools
import itertools
import operator
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from drsparse.logic.first_order import (
    EQUALS,
    Atom,
    Connective,
    Formula,
    Quantifier,
    atoms,
    comparison,
    conjuncts,
    number,
)

_SIGNS = {"<": operator.lt, "≤": operator.le, "≥": operator.ge, ">": operator.gt}

# The individual that each constant and each bound variable stands for.
Assignment: TypeAlias = Mapping[str, str]


class Measure(NamedTuple):
    """An individual's place on a scale, such as `size`."""

    scale: str
    individual: str


# A ground atom has a truth value, and a measure has a number.
Entry: TypeAlias = Atom | Measure
Value: TypeAlias = bool | Fraction


class _Claim(NamedTuple):
    """That a formula is true, or that it is false."""

    formula: Formula
    truth: bool


class Structure:
    """Some individuals, and a function that says what is true of them and what they measure.

    Evaluation raises `TimeoutError` once `time.monotonic()` has passed the `deadline`.
    """

    def __init__(
        self, individuals: Sequence[str], value: Callable[[Entry], Value], deadline: float
    ) -> None:
        self.individuals, self.value, self.deadline = individuals, value, deadline

    def holds(self, formula: Formula, assignment: Assignment) -> bool:
        """Tells whether a formula is true under an assignment."""
        match formula:
            case Atom(predicate, (one, other)) if predicate == EQUALS:
                return assignment[one] == assignment[other]
            case Atom(predicate, arguments) if compared := comparison(predicate):
                scale, sign = compared
                amounts = (
                    self.value(Measure(scale, assignment[name])) if amount is None else amount
                    for name, amount in zip(arguments, map(number, arguments), strict=True)
                )
                return bool(_SIGNS[sign](*amounts))
            case Atom():
                return bool(self.value(_grounded(formula, assignment)))
            case Quantifier(name):
                is_found = next(self.deciding_cases(formula, assignment), None) is not None
                return is_found == (name == "exists")
            case Connective(name):
                truth = name in ("and", "not")
                return self._meets(_parts(formula, truth), assignment) == truth

    def deciding_cases(self, formula: Quantifier, assignment: Assignment) -> Iterator[Assignment]:
        """Yields the witnesses of an `exists`, or the counter-examples to a `forall`."""
        return self._extended(assignment, _search_order(formula))

    def _extended(
        self, assignment: Assignment, steps: Sequence[tuple[str, list[_Claim]]]
    ) -> Iterator[Assignment]:
        if not steps:
            yield assignment
            return
        if time.monotonic() > self.deadline:
            raise TimeoutError
        (variable, claims), *rest = steps
        trial = dict(assignment)
        for individual in self.individuals:
            trial[variable] = individual
            if self._meets(claims, trial):
                yield from self._extended(dict(trial), rest)

    def _meets(self, claims: Sequence[_Claim], assignment: Assignment) -> bool:
        return all(self.holds(claim.formula, assignment) == claim.truth for claim in claims)


def needed_part(
    model: Structure, formulas: Sequence[Formula], names: Assignment
) -> dict[Entry, Value] | None:
    """Returns some facts and amounts of a model that make formulas true, with none to spare.

    All others count as false, or as zero. A solver's model says much that nothing asks for, so this
    starts with nothing, copies from the model what each false formula needs, and then drops what
    later copies made needless. It returns `None` if the formulas are not true in the model.
    """
    part = _Part(model)
    conditions = [conjunct for formula in formulas for conjunct in conjuncts(formula)]
    conditions.sort(key=lambda condition: not isinstance(condition, Atom))  # The quickest first.
    while false := [each for each in conditions if not part.holds(each, names)]:
        count = len(part.kept)
        for condition in false:
            part.mend(condition, True, names)
        if len(part.kept) == count:
            return None
    part.prune(conditions, names)
    return part.kept


class _Part(Structure):
    """A structure with the individuals of a model, and only the entries in `kept`."""

    def __init__(self, model: Structure) -> None:
        self.model, self.kept = model, dict[Entry, Value]()
        super().__init__(model.individuals, lambda key: self.kept.get(key, False), model.deadline)

    def mend(self, formula: Formula, truth: bool, assignment: Assignment) -> None:
        """Copies entries that help to give a formula the truth value that it has in the model."""
        if self.holds(formula, assignment) == truth:
            return
        match formula:
            case Atom():
                self.kept |= {key: self.model.value(key) for key in _entries(formula, assignment)}
            case Quantifier(name, _, body) if (name == "exists") == truth:
                for case in itertools.islice(self.model.deciding_cases(formula, assignment), 1):
                    self.mend(body, truth, case)
            case Quantifier(_, _, body):
                for case in self.deciding_cases(formula, assignment):
                    self.mend(body, truth, case)
            case Connective(name) if name == "not" or (name == "and") == truth:
                for claim in _parts(formula, truth):
                    self.mend(claim.formula, claim.truth, assignment)
            case Connective():  # One operand decides it.
                for claim in _parts(formula, not truth):
                    if self.model.holds(claim.formula, assignment) != claim.truth:
                        self.mend(claim.formula, not claim.truth, assignment)
                        break

    def prune(self, conditions: Sequence[Formula], names: Assignment) -> None:
        """Drops entries, one at a time, for as long as all the conditions stay true."""
        readers: dict[str, dict[Formula, None]] = {}
        for condition in conditions:
            for atom in atoms(condition):
                compared = comparison(atom.predicate)
                readers.setdefault(compared[0] if compared else atom.predicate, {})[condition] = (
                    None
                )
        while True:
            count = len(self.kept)
            for entry in list(self.kept):
                value = self.kept.pop(entry)
                symbol = entry.scale if isinstance(entry, Measure) else entry.predicate
                if not all(self.holds(condition, names) for condition in readers[symbol]):
                    self.kept[entry] = value
            if len(self.kept) == count:
                return


def _grounded(atom: Atom, assignment: Assignment) -> Atom:
    arguments = tuple([assignment[name] for name in atom.arguments])
    return Atom(atom.predicate, arguments, atom.world and assignment[atom.world])


def _entries(atom: Atom, assignment: Assignment) -> list[Entry]:
    """Returns what the truth of an atom depends on."""
    if compared := comparison(atom.predicate):
        names = (name for name in atom.arguments if number(name) is None)
        return [Measure(compared[0], assignment[name]) for name in names]
    return [_grounded(atom, assignment)]


def _parts(formula: Formula, truth: bool) -> list[_Claim]:
    """Splits the claim that a formula has a truth value into claims that together say the same."""
    match formula, truth:
        case Connective("not", (operand,)), _:
            return _parts(operand, not truth)
        case (Connective("and", operands), True) | (Connective("or", operands), False):
            return [claim for operand in operands for claim in _parts(operand, truth)]
        case Connective("implies", (condition, consequence)), False:
            return [*_parts(condition, True), *_parts(consequence, False)]
    return [_Claim(formula, truth)]


@functools.lru_cache(maxsize=1024)
def _search_order(formula: Quantifier) -> list[tuple[str, list[_Claim]]]:
    """Returns each variable, with the claims that can be tested as soon as it has a value."""
    steps: list[tuple[str, list[_Claim]]] = [(variable, []) for variable in formula.variables]
    for claim in _parts(formula.body, formula.name == "exists"):
        used = {name for atom in atoms(claim.formula) for name in (*atom.arguments, atom.world)}
        last = max((at for at, name in enumerate(formula.variables) if name in used), default=0)
        steps[last][1].append(claim)
    return steps
