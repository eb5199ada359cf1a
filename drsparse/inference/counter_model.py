"""Finds a small model of some formulas, and prints it for a person to read."""

import dataclasses
import functools
import itertools
import re
import time
from collections.abc import Callable, Sequence
from fractions import Fraction

import z3

from drsparse.formats.reasoners.fol import format_formula
from drsparse.formats.smtlib import format_script
from drsparse.inference.prover import SHORT_TRY_STEPS, Prover, at_most
from drsparse.inference.structures import Entry, Measure, Structure, Value, needed_part
from drsparse.logic.clausal.clauses import is_constant
from drsparse.logic.first_order import EQUALS, Atom, Formula, atoms, closed, comparison, number

_WITNESS = re.compile(r'"(p\d+|h):\w+"')
_FEW_CONSTANTS = 24  # With more, if some must share an individual, Z3 may let others share too.


@dataclasses.dataclass(frozen=True)
class CounterModel:
    """A finite model: some individuals, and all that is true of them.

    It prints with one individual on each line.

    Attributes:
        names: The individual that each constant stands for.
        amounts: For each scale, such as `size`, the number that each individual has on it.
    """

    individuals: tuple[str, ...]
    names: dict[str, str]
    facts: tuple[Atom, ...]
    amounts: dict[str, dict[str, Fraction]]

    def to_dict(self) -> dict[str, object]:
        return {
            "individuals": list(self.individuals),
            "names": {name.strip('"'): individual for name, individual in self.names.items()},
            "facts": list(map(format_formula, self.facts)),
            "amounts": {s: {d: str(n) for d, n in own.items()} for s, own in self.amounts.items()},
        }

    def __str__(self) -> str:
        lines, shown = [], [name for name in self.names if not _WITNESS.fullmatch(name)]
        for individual in self.individuals:
            names = [name for name in shown if self.names[name] == individual]
            facts = [format_formula(f) for f in self.facts if f.arguments[0] == individual]
            amounts = ((scale, own[individual]) for scale, own in self.amounts.items())
            facts += (f"{scale}({individual}) = {amount}" for scale, amount in amounts if amount)
            lines.append(f"{' = '.join([individual, *names])}: {', '.join(facts)}".rstrip())
        return "\n".join(lines)


def find(formulas: Sequence[Formula], prover: Prover) -> CounterModel | None:
    """Returns a model of some formulas, or `None` if none is found within the prover's limits.

    Different constants get different individuals where they can, and no fact could be left out.
    """
    deadline = time.monotonic() + prover.seconds
    used = [atom for formula in formulas for atom in atoms(formula)]
    arguments = ((name, comparison(atom.predicate)) for atom in used for name in atom.arguments)
    terms = (name for name, compared in arguments if not compared or number(name) is None)
    names = list(dict.fromkeys(filter(is_constant, terms)))
    solver = _solver(formulas, len(names), prover)
    selves = _parsed([Atom(EQUALS, (name, name)) for name in names], solver.ctx)
    constants = [each.arg(0) for each in selves]
    if (model := _most_distinct_model(solver, constants, deadline)) is None:
        return None

    sort = z3.DeclareSort("Entity", solver.ctx)
    values = [
        model.eval(each, model_completion=True) for each in constants or [z3.FreshConst(sort)]
    ]
    universe = dict.fromkeys([*values, *(model.get_universe(sort) or ())])
    individuals = {value: f"d{count}" for count, value in enumerate(universe, 1)}
    meant = {name: individuals[values[at]] for at, name in enumerate(names)}
    members = {individual: value for value, individual in individuals.items()}
    try:
        whole = Structure(list(members), _interpretation(model, members), deadline)
        kept = needed_part(whole, formulas, meant)
    except TimeoutError:
        return None
    if kept is None:
        return None

    predicates = list(dict.fromkeys(atom.predicate for atom in used))
    facts = [entry for entry in kept if isinstance(entry, Atom)]
    facts.sort(key=lambda fact: (predicates.index(fact.predicate), fact.world or ""))
    facts.sort(key=lambda fact: (len(fact.arguments), [int(a[1:]) for a in fact.arguments]))
    scales = (compared[0] for compared in map(comparison, predicates) if compared)
    amounts = {s: {d: Fraction(kept.get(Measure(s, d), 0)) for d in members} for s in scales}
    return CounterModel(tuple(members), meant, tuple(facts), amounts)


def _solver(formulas: Sequence[Formula], constant_count: int, prover: Prover) -> z3.Solver:
    """Returns a solver for formulas, with a bound on the individuals if it seems to need one.

    Z3 may add individuals for ever. But with many constants, a bound costs more than it saves.
    """
    brief = Prover(SHORT_TRY_STEPS, prover.seconds)
    if constant_count > _FEW_CONSTANTS or brief.solver(formulas).check() == z3.sat:
        return prover.solver(formulas)
    return prover.solver([*formulas, at_most(constant_count + 2)])


def _most_distinct_model(
    solver: z3.Solver, constants: list[z3.ExprRef], deadline: float
) -> z3.ModelRef | None:
    """Returns a model of the solver's formulas that keeps constants apart where it can."""
    if len(constants) > 1 and solver.check(z3.Distinct(constants)) == z3.sat:
        return solver.model()

    def check(*assumptions: z3.BoolRef) -> z3.CheckSatResult:
        return solver.check(*assumptions) if time.monotonic() < deadline else z3.unknown

    pairs = itertools.combinations(constants, 2) if len(constants) <= _FEW_CONSTANTS else ()
    differences = (one != other for one, other in pairs)
    left, lost = {difference.get_id(): difference for difference in differences}, []
    while (answer := check(*left.values())) == z3.unsat and (core := solver.unsat_core()):
        lost.append(left.pop(core[0].get_id()))
    if answer != z3.sat:
        return None
    model, kept = solver.model(), list(left.values())
    for difference in lost:  # It may have clashed only with one that was dropped later.
        if check(*kept, difference) == z3.sat:
            model, kept = solver.model(), [*kept, difference]
    return model


def _interpretation(model: z3.ModelRef, members: dict[str, z3.ExprRef]) -> Callable[[Entry], Value]:
    """Returns a function that looks up a fact or an amount in a model of Z3's."""

    @functools.cache
    def relation(predicate: str, arity: int, has_world: bool) -> z3.FuncDeclRef:
        atom = Atom(predicate, ("x",) * arity, "x" if has_world else None)
        [formula] = _parsed([closed(atom)], model.ctx)
        return formula.body().decl()

    @functools.cache
    def value(entry: Entry) -> Value:
        if isinstance(entry, Measure):
            member = members[entry.individual]
            scale = z3.Function(entry.scale, member.sort(), z3.RealSort(model.ctx))
            return Fraction(model.eval(scale(member), model_completion=True).as_fraction())
        row = [members[name] for name in (entry.world, *entry.arguments) if name]
        fact = relation(entry.predicate, len(entry.arguments), bool(entry.world))(*row)
        return bool(model.eval(fact, model_completion=True))

    return value


def _parsed(formulas: Sequence[Formula], context: z3.Context) -> list[z3.BoolRef]:
    return list(z3.parse_smt2_string(format_script(formulas), ctx=context))
