"""The meaning of each rule, as a λ-term over those of its inputs. These are GMB 1.0.0's."""

import functools

from drsparse.ccg import rules
from drsparse.ccg.categories import (
    FORWARD,
    Atom,
    Category,
    arguments,
    atom,
    bare,
    is_modifier,
    target,
)
from drsparse.errors import DrsparseError
from drsparse.formats.term import parse_term
from drsparse.logic.referents.variables import renumber
from drsparse.logic.terms import Drs, Lam, Term, Variable, app, merge

IGNORE: Term = Lam(Variable("v", 1), Drs())  # The continuation that adds nothing.
IDENTITY: Term = Lam(Variable("v", 1), Variable("v", 1))

_LEFT, _RIGHT, _OTHER, *_PASSED = (Variable("v", index) for index in range(1, 200))
_PARTS = {
    "nothing": "lam(v9, drs([], []))",
    "someone": "lam(v9, merge(drs([x1], []), app(v9, x1)))",
    "thing": "lam(v9, merge(drs([x1], [pred(x1, thing, n.12)]), app(v9, x1)))",
    "it": "lam(v9, app(v9, v8))",
    "related": "lam(v7, merge(app(v1, lam(v8, drs([], [rel(v7, v8, rel)]))), app(v4, v7)))",
}
_RELATIVE = (
    "lam(v2, lam(v3, app(v2, lam(v8, merge(app(app({verb}, {it}), {nothing}), app(v3, v8))))))"
)
# The term of each type change, by the categories of its child and its result. The child's term is
# v1, `|` stands for either slash, and a name in braces is one of `_PARTS`.
_CHANGES = {
    ("N", "NP"): "lam(v2, merge(drs([x1], []), merge(app(v1, x1), app(v2, x1))))",
    ("N[nam]", "NP"): "lam(v2, alfa(nam, merge(drs([x1], []), app(v1, x1)), app(v2, x1)))",
    ("S|NP", "NP|NP"): _RELATIVE.replace("{verb}", "v1"),
    ("(S|NP)|NP", "NP|NP"): _RELATIVE.replace("{verb}", "app(v1, {thing})"),
    ("S", "NP|NP"): "lam(v2, lam(v3, app(v2, lam(v4, "
    "merge(app(v3, v4), app(v1, lam(v5, drs([], [rel(v5, v4, rel)]))))))))",
    ("S|NP", "N|N"): "lam(v2, lam(v3, "
    "app(app(v1, lam(v4, merge(app(v4, v3), app(v2, v3)))), {nothing})))",
    ("S|NP", "(S|NP)|(S|NP)"): "lam(v2, lam(v3, lam(v4, app(v3, lam(v8, "
    "merge(app(app(v2, {it}), v4), app(app(v1, {it}), {nothing})))))))",
    ("S|NP", "S|S"): "lam(v2, lam(v3, merge(app(app(v1, {someone}), {nothing}), app(v2, v3))))",
    ("S|NP", "NP"): "app(v1, {thing})",
    ("S", "S|S"): "lam(v2, lam(v3, merge(app(v1, {nothing}), app(v2, v3))))",
    ("NP", "(S|NP)|(S|NP)"): "lam(v2, lam(v3, lam(v4, app(app(v2, v3), {related}))))",
    ("NP", "S|S"): "lam(v2, lam(v4, app(v2, {related})))",
    ("S|S", "(S|NP)|(S|NP)"): "lam(v2, lam(v3, app(v1, app(v2, v3))))",
    ("S|S", "S|S"): "v1",
}
_SOMEONE = parse_term(_PARTS["someone"])
_PROPERTIES = ("N", "PP")  # They hold of a referent. `S` and `NP` take a continuation.


def _abstracted(variables: list[Variable], body: Term) -> Term:
    return functools.reduce(lambda inner, name: Lam(name, inner), reversed(variables), body)


def _applied(function: Term, values: list[Variable]) -> Term:
    return functools.reduce(app, values, function)


def _read(text: str) -> Term:
    return renumber(parse_term(f"lam(v1, {text.format(**_PARTS)})"))


@functools.lru_cache(maxsize=1 << 12)
def binary_meaning(rule: str, left: Category, right: Category) -> Term:
    """Returns a binary rule's term, to be applied to the left child's term and then the right's."""
    body: Term
    if rule in rules.COMBINATORS:
        slash, passed, shares = rules.COMBINATORS[rule]
        primary, secondary = (_LEFT, _RIGHT) if slash == FORWARD else (_RIGHT, _LEFT)
        names = _PASSED[: len(passed)]
        function = _applied(primary, names if shares else [])
        body = _abstracted(names, app(function, _applied(secondary, names)))
    elif rule == rules.CONJOIN and left is atom("CONJ", "app"):
        body = app(_LEFT, _RIGHT)
    elif rule == rules.CONJOIN:
        names = _PASSED[: 1 + len(arguments(right))]
        joined = app(app(_LEFT, _applied(_RIGHT, names)), _applied(_OTHER, names))
        body = _abstracted([_OTHER, *names], joined)
    elif rule in (rules.LEFT_MARK, rules.RIGHT_MARK):
        body = _RIGHT if rule == rules.LEFT_MARK else _LEFT
    else:
        raise DrsparseError(f"the rule {rule} has no meaning")
    return _abstracted([_LEFT, _RIGHT], body)


@functools.lru_cache(maxsize=1 << 12)
def unary_meaning(child: Category, parent: Category) -> Term:
    """Returns the term of the unary rule from `child` to `parent`, to be applied to the child's."""
    if rules.unary_rule(child, parent) == rules.RAISE:
        return _read("lam(v2, app(v2, v1))")
    source = child if child is atom("N", "nam") else bare(child)
    shapes = tuple(str(c).replace("/", "|").replace("\\", "|") for c in (source, bare(parent)))
    if shapes not in _CHANGES:
        raise DrsparseError(f"the change from {child} to {parent} has no meaning")
    return _read(_CHANGES[shapes[0], shapes[1]])


@functools.lru_cache(maxsize=1 << 12)
def closure(category: Category) -> Term:
    """Returns a term that turns the term of a phrase of this category into that of a sentence.

    Each argument that the phrase still takes gets a placeholder.
    """
    if isinstance(category, Atom):
        if category.name in _PROPERTIES:
            return unary_meaning(category if category.name == "N" else atom("N"), atom("NP"))
        return IDENTITY if category.name in ("S", "NP") else Lam(_LEFT, IGNORE)
    return Lam(_LEFT, app(closure(category.result), app(_LEFT, _placeholder(category.argument))))


def _placeholder(category: Category) -> Term:
    """Returns a term of a category that adds no conditions, but keeps those of its arguments."""
    if is_modifier(category):
        return IDENTITY
    wanted = arguments(category)[::-1]
    *names, last = _PASSED[: len(wanted) + 1]
    body: Term = Drs() if target(category).name in _PROPERTIES else app(_SOMEONE, last)
    for name, argument in zip(names, wanted, strict=True):
        body = merge(app(app(closure(argument), name), IGNORE), body)
    return _abstracted([*names, last], body)
