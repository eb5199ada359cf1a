"""Checks Z3's answers and our counter-models against a plain evaluator of formulas."""

import collections
import itertools
import random
import time
from fractions import Fraction

from drsparse.inference import counter_model
from drsparse.inference.prover import Prover
from drsparse.logic.first_order import Atom, Connective, Quantifier, all_of, negated

PROVER = Prover(steps=2_000_000, seconds=60)


def holds(formula, individuals, facts, values, amounts=None):
    match formula:
        case Atom(predicate, arguments) if " " in predicate:
            scale, sign = predicate.split()
            one, other = (
                Fraction(a.strip('"'))
                if a[1].isdigit() and a[0] == '"'
                else amounts[scale][values[a]]
                for a in arguments
            )
            return {"<": one < other, "≤": one <= other, "≥": one >= other, ">": one > other}[sign]
        case Atom("=", (one, other)):
            return values[one] == values[other]
        case Atom(predicate, arguments, world):
            return Atom(predicate, tuple(values[a] for a in arguments), values.get(world)) in facts
        case Quantifier(name, variables, body):
            rows = itertools.product(individuals, repeat=len(variables))
            choices = (values | dict(zip(variables, row, strict=True)) for row in rows)
            truths = (holds(body, individuals, facts, choice, amounts) for choice in choices)
            return any(truths) if name == "exists" else all(truths)
    truths = [holds(operand, individuals, facts, values, amounts) for operand in formula.operands]
    if formula.name == "implies":
        return not truths[0] or truths[1]
    return {"and": all(truths), "or": any(truths), "not": not any(truths)}[formula.name]


def random_formula(generator, names, depth):
    if not depth:
        one, other = generator.choice(names), generator.choice(names)
        world = generator.choice([None, *names[2:]])
        return generator.choice(
            [Atom("café.n", (one,)), Atom("On", (one, other), world), Atom("=", (one, other))]
        )
    kind = generator.choice(["and", "or", "implies", "not", "exists", "forall"])
    if kind in ("exists", "forall"):
        name = f"x{depth}"
        return Quantifier(kind, (name,), random_formula(generator, [*names, name], depth - 1))
    count = 1 if kind == "not" else 2
    return Connective(
        kind, tuple(random_formula(generator, names, depth - 1) for _ in range(count))
    )


def test_a_counter_model_satisfies_its_formulas_and_needs_each_of_its_facts():
    generator, found = random.Random(0), 0
    for _ in range(60):
        formulas = [random_formula(generator, ['"tom"', '"new york"'], 3) for _ in range(3)]
        model = counter_model.find(formulas, PROVER)
        assert (model is not None) == PROVER.is_satisfiable(formulas)
        if model:
            found += 1
            whole, facts = all_of(formulas), set(model.facts)
            assert holds(whole, model.individuals, facts, model.names)
            assert not any(holds(whole, model.individuals, facts - {f}, model.names) for f in facts)
    assert 20 < found < 60


def rule(first, second):
    body = Connective("implies", (Atom(first, ("x",)), Atom(second, ("x",))))
    return Quantifier("forall", ("x",), body)


def test_a_counter_model_of_a_long_text_has_only_what_is_said_and_what_follows():
    dogs = [f'"dog {n}"' for n in range(100)]
    said = [Atom("dog", (dog,)) for dog in dogs]
    said += [Atom("Follows", pair) for pair in itertools.pairwise(dogs)]
    denial = negated(Quantifier("exists", ("x",), Atom("cat", ("x",))))
    model = counter_model.find([rule("dog", "animal"), *said, denial], PROVER)
    assert len(set(model.names.values())) == len(model.individuals) == 100
    counts = collections.Counter(fact.predicate for fact in model.facts)
    assert counts == {"dog": 100, "animal": 100, "Follows": 99}


def test_a_counter_model_gives_an_amount_only_where_one_is_needed():
    is_many = Atom("size ≥", ("x", '"2"'))
    both_ways = [(is_many, Atom("plural", ("x",))), (Atom("plural", ("x",)), is_many)]
    formulas = [Quantifier("forall", ("x",), Connective("implies", pair)) for pair in both_ways]
    formulas += [Atom("size ≥", ('"dogs"', '"3"')), Atom("cat", ('"tom"',))]
    model = counter_model.find(formulas, PROVER)
    dogs, tom = model.names['"dogs"'], model.names['"tom"']
    assert model.amounts["size"][dogs] >= 3
    assert model.amounts["size"][tom] == 0
    assert set(model.facts) == {Atom("plural", (dogs,)), Atom("cat", (tom,))}


def test_the_search_for_a_counter_model_stops_when_its_time_is_up(monkeypatch):
    formulas = [rule("dog", "animal"), Atom("dog", ('"rex"',))]
    assert counter_model.find(formulas, PROVER)
    monkeypatch.setattr(time, "monotonic", itertools.count(step=PROVER.seconds + 1).__next__)
    assert counter_model.find(formulas, PROVER) is None


def test_only_the_axioms_on_the_way_to_the_goal_are_needed():
    formulas = [Atom("a", ('"k"',)), negated(Atom("c", ('"k"',)))]
    axioms = [rule(*pair) for pair in ("ca", "ab", "ad", "eb", "bc", "de")]
    assert PROVER.needed(formulas, axioms) in ([1, 4], [2, 3, 4, 5])


def test_formulas_with_only_infinite_models_reach_the_limit():
    def less(*names):
        return Atom("less", names)

    chain = Connective("implies", (all_of([less("x", "y"), less("y", "z")]), less("x", "z")))
    formulas = [
        Quantifier("forall", ("x",), Quantifier("exists", ("y",), less("x", "y"))),
        Quantifier("forall", ("x",), negated(less("x", "x"))),
        Quantifier("forall", ("x", "y", "z"), chain),
    ]
    assert Prover(steps=20_000, seconds=60).is_satisfiable(formulas) is None
