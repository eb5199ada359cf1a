"""Finds a small model of some formulas, and prints it for a person to read."""

import dataclasses
import itertools
import re
from collections.abc import Sequence
from fractions import Fraction

import z3

from drsparse.formats.reasoners.fol import format_formula
from drsparse.formats.smtlib import format_script
from drsparse.inference.prover import SHORT_TRY_STEPS, Prover, at_most
from drsparse.logic.clausal.clauses import is_constant
from drsparse.logic.first_order import EQUALS, Atom, Formula, atoms, comparison, number

_WITNESS = re.compile(r'"(p\d+|h):\w+"')
_MAX_DISTINCT = 24  # With more constants than this, Z3 may let them share individuals.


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
    """Returns a model of some formulas, or `None` if Z3 finds none within its limits.

    Different constants get different individuals where they can, and no fact could be left out.
    """
    used = [atom for formula in formulas for atom in atoms(formula)]
    arguments = ((name, comparison(atom.predicate)) for atom in used for name in atom.arguments)
    terms = (name for name, compared in arguments if not compared or number(name) is None)
    names = list(dict.fromkeys(filter(is_constant, terms)))
    # Z3 may add individuals for ever, so it gets no more than it seems to need.
    is_quick = Prover(SHORT_TRY_STEPS, prover.seconds).solver(formulas).check() == z3.sat
    bound = [] if is_quick else [at_most(min(len(names), _MAX_DISTINCT) + 2)]
    solver = prover.solver([*formulas, *bound])
    sort = z3.DeclareSort("Entity", solver.ctx)
    selves = format_script(Atom(EQUALS, (name, name)) for name in names)
    constants = [each.arg(0) for each in z3.parse_smt2_string(selves, ctx=solver.ctx)]
    pairs = itertools.combinations(constants, 2) if len(constants) <= _MAX_DISTINCT else ()
    if (model := _best_model(solver, [one != other for one, other in pairs])) is None:
        return None

    values = [model.eval(constant, model_completion=True) for constant in constants]
    universe = dict.fromkeys([*values, *(model.get_universe(sort) or ())]) or [None]
    named = {value: f"d{count}" for count, value in enumerate(universe, 1)}
    members, anything = {d: z3.Const(d, sort) for d in named.values()}, z3.FreshConst(sort)
    solver.add(z3.Distinct(*members.values()))
    solver.add(z3.ForAll([anything], z3.Or([anything == member for member in members.values()])))
    solver.add(*(c == members[named[value]] for c, value in zip(constants, values, strict=True)))

    relations = {(a.predicate, len(a.arguments), bool(a.world)): None for a in used}
    ground = [
        Atom(predicate, row[has_world:], row[0] if has_world else None)
        for predicate, arity, has_world in relations
        if predicate != EQUALS and not comparison(predicate)
        for row in itertools.product(members, repeat=arity + has_world)
    ]
    facts = z3.parse_smt2_string(format_script(ground), decls=members, ctx=solver.ctx)
    scales = (compared[0] for atom in used if (compared := comparison(atom.predicate)))
    functions = {scale: z3.Function(scale, sort, z3.RealSort(solver.ctx)) for scale in scales}
    zeros = (function(each) == 0 for function in functions.values() for each in members.values())
    if (model := _best_model(solver, [*map(z3.Not, facts), *zeros])) is None:
        return None
    true = [atom for atom, fact in zip(ground, facts, strict=True) if model.eval(fact, True)]
    true.sort(key=lambda fact: (len(fact.arguments), [int(a[1:]) for a in fact.arguments]))
    amounts = {
        scale: {name: model.eval(function(d), True).as_fraction() for name, d in members.items()}
        for scale, function in functions.items()
    }
    meant = dict(zip(names, map(named.__getitem__, values), strict=True))
    return CounterModel(tuple(members), meant, tuple(true), amounts)


def _best_model(solver: z3.Solver, preferences: list[z3.BoolRef]) -> z3.ModelRef | None:
    """Returns a model of the solver's formulas that meets a maximal set of the `preferences`."""
    left, lost = {preference.get_id(): preference for preference in preferences}, []
    while (answer := solver.check(*left.values())) == z3.unsat and (core := solver.unsat_core()):
        lost.append(left.pop(core[0].get_id()))
    if answer != z3.sat:
        return None
    model, kept = solver.model(), list(left.values())
    for preference in lost:  # It may have clashed only with one that was dropped later.
        if solver.check(*kept, preference) == z3.sat:
            model, kept = solver.model(), [*kept, preference]
    return model
