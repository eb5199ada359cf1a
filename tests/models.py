"""The truth of a formula in thousands of random models at once, each with two things in it.

A truth value is an integer with one bit for each model.
"""

import functools
import itertools
import operator
import random

from drsparse.logic.first_order import Atom, Connective, Quantifier

_SHARE = 2048  # Models of each density: a fact holds in 1/2, 3/4, 7/8 or 15/16 of them.
TRUE = (1 << 4 * _SHARE) - 1


@functools.cache
def _fact(predicate, world, *things):
    # What SBN adds says nothing: all is an entity, and a proposition is the one that it holds.
    if predicate in ("=", "Proposition"):
        return TRUE * (things[0] == things[1])
    if predicate == "entity.n.01":
        return TRUE
    rng, value = random.Random(f"{predicate} {world} {things}"), 0
    for shares in range(1, 5):
        value |= rng.getrandbits(shares * _SHARE)
    return value


def _table(names, function):
    names = tuple(dict.fromkeys(names))
    rows = itertools.product((0, 1), repeat=len(names))
    return names, {row: function(dict(zip(names, row, strict=True))) for row in rows}


def _joined(tables, combine=operator.and_):
    def value(things):
        return functools.reduce(combine, (t[tuple(map(things.get, n))] for n, t in tables))

    return _table([name for names, _ in tables for name in names], value)


def _negated(table):
    return table[0], {row: TRUE ^ value for row, value in table[1].items()}


def _exists(variables, tables):
    """Takes out one variable at a time, the least used first, so that tables stay small."""
    for name in sorted(variables, key=lambda name: sum(name in names for names, _ in tables)):
        if own := [table for table in tables if name in table[0]]:
            names, rows = _joined(own)
            tables = [table for table in tables if name not in table[0]]
            place, merged = names.index(name), {}
            for row, value in rows.items():
                rest = row[:place] + row[place + 1 :]
                merged[rest] = merged.get(rest, 0) | value
            tables.append((names[:place] + names[place + 1 :], merged))
    return _joined(tables)


def _conjuncts(formula):
    if isinstance(formula, Connective) and formula.name == "and":
        return [((), {(): TRUE}), *map(_evaluated, formula.operands)]
    return [_evaluated(formula)]


def _evaluated(formula):
    match formula:
        case Atom(predicate, arguments, world):

            def value(things):  # A constant names the first thing, or else the second.
                named = (things.get(each, sum(each.encode()) % 2) for each in arguments)
                return _fact(predicate, things.get(world), *named)

            return _table([n for n in (*arguments, world) if n and n[0] != '"'], value)
        case Quantifier("exists", variables, body):
            return _exists(variables, _conjuncts(body))
        case Quantifier("forall", variables, Connective("implies", (premise, conclusion))):
            return _negated(
                _exists(variables, [*_conjuncts(premise), _negated(_evaluated(conclusion))])
            )
        case Connective("implies", _):
            return _evaluated(Quantifier("forall", (), formula))
        case Connective("not", (operand,)):
            return _negated(_evaluated(operand))
        case Connective("or", operands):
            return _joined(list(map(_evaluated, operands)), operator.or_)
    return _joined(_conjuncts(formula))


def truth_values(formula):
    """Returns the models in which a closed formula is true."""
    return _evaluated(formula)[1][()]
