"""CCG categories, in the spellings of the GMB, CCGbank and the PMB."""

from __future__ import annotations

import dataclasses
import functools
import re
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from drsparse.errors import DrsparseError, LimitError

FORWARD, BACKWARD = "/", "\\"
MAX_LENGTH = 400  # Characters in one category. The GMB's longest has about 100.

_TOKEN = re.compile(r"(?P<name>[A-Za-z]+|[.,;:])(?:\[(?P<gmb>\w+)\]|:(?P<pmb>\w+))?|\S")
_VARIABLE = re.compile(r"[A-Z_]\w*").fullmatch


@dataclasses.dataclass(frozen=True, slots=True, eq=False)
class Atom:
    """A primitive category such as `S[dcl]`. Make one with `atom`.

    One without a feature matches the same name with any feature.
    """

    name: str
    feature: str = ""

    def __str__(self) -> str:
        return f"{self.name}[{self.feature}]" if self.feature else self.name

    __repr__ = __str__


@dataclasses.dataclass(frozen=True, slots=True, eq=False)
class Functor:
    r"""A category that takes an `argument` and gives a `result`. Make one with `functor`.

    With the slash `/` the argument is on its right, and with `\` on its left.
    """

    result: Category
    slash: str
    argument: Category

    def __str__(self) -> str:
        sides = (self.result, self.argument)
        return self.slash.join(f"({s})" if isinstance(s, Functor) else str(s) for s in sides)

    __repr__ = __str__


Category: TypeAlias = Atom | Functor

# Each category exists once, so a chart compares and hashes them by identity.
_ATOMS: dict[tuple[str, str], Atom] = {}
_FUNCTORS: dict[tuple[Category, str, Category], Functor] = {}


def atom(name: str, feature: str = "") -> Atom:
    """Returns the one `Atom` that has this name and feature."""
    return _ATOMS.setdefault((name, feature), Atom(name, feature))


def functor(result: Category, slash: str, argument: Category) -> Functor:
    """Returns the one `Functor` that has these parts."""
    return _FUNCTORS.setdefault((result, slash, argument), Functor(result, slash, argument))


@functools.lru_cache(maxsize=1 << 14)
def parse_category(text: str) -> Category:
    r"""Reads a category as the GMB, CCGbank or the PMB spells it.

    Slashes group to the left. A feature variable, as in `S[X]`, is read as no feature.

    >>> parse_category(r"s:dcl\np/np"), parse_category("S[_G141]/S[_G141]")
    ((S[dcl]\NP)/NP, S/S)
    """
    if len(text) > MAX_LENGTH:
        raise LimitError(f"a category has over {MAX_LENGTH} characters")
    pending: list[tuple[Category | None, str]] = []
    current: Category | None = None
    slash = ""
    for token in _TOKEN.finditer(text):
        wants_operand = current is None or bool(slash)
        operand: Category | None = None
        if token["name"] and wants_operand:
            feature = token["gmb"] or token["pmb"] or ""
            operand = atom(token["name"].upper(), "" if _VARIABLE(feature) else feature)
        elif token[0] == "(" and wants_operand:
            pending.append((current, slash))
            current, slash = None, ""
        elif token[0] == ")" and pending and not wants_operand:
            operand, (current, slash) = current, pending.pop()
        elif token[0] in (FORWARD, BACKWARD) and not wants_operand:
            slash = token[0]
        else:
            raise DrsparseError(f"{text} is not a category: {token[0]} is out of place")
        if operand:
            current, slash = functor(current, slash, operand) if current else operand, ""
    if current is None or slash or pending:
        raise DrsparseError(f"{text or 'an empty field'} is not a category: it is cut off")
    return current


def pmb_spelling(category: Category) -> str:
    r"""Returns a category as the PMB writes it: `(s:dcl\np)/np`."""
    return str(category).lower().replace("[", ":").replace("]", "")


def subtypes(category: Category) -> Iterator[Category]:
    """Yields a category and every category that is nested in it."""
    yield category
    if isinstance(category, Functor):
        yield from subtypes(category.result)
        yield from subtypes(category.argument)


def arguments(category: Category) -> list[Category]:
    """Returns what a category takes, from the innermost argument to the one that it takes first."""
    return [*arguments(category.result), category.argument] if isinstance(category, Functor) else []


def target(category: Category) -> Atom:
    """Returns what is left once a category has all its arguments."""
    return target(category.result) if isinstance(category, Functor) else category


def is_modifier(category: Category) -> bool:
    r"""Tells whether a category has the shape `X/X` or `X\X`."""
    return isinstance(category, Functor) and category.result is category.argument


def is_raised(category: Category) -> bool:
    r"""Tells whether a category has the shape `T/(T\X)` or `T\(T/X)`."""
    match category:
        case Functor(result, outer, Functor(inner_result, inner, _)):
            return result is inner_result and outer != inner
    return False


@functools.cache
def bare(category: Category, name: str | None = None) -> Category:
    """Returns a category without the features of the atoms called `name`, or without any."""
    if isinstance(category, Functor):
        return functor(bare(category.result, name), category.slash, bare(category.argument, name))
    return atom(category.name) if name in (None, category.name) else category


@functools.cache
def generalise(category: Category) -> Category:
    r"""Returns a category without the features that a word only inherits from its neighbours.

    The GMB writes those out, so that one modifier would have a category for each verb form.

    >>> generalise(parse_category(r"((S[ng]\NP)\(S[ng]\NP))/N[nom]"))
    ((S\NP)\(S\NP))/N
    """
    if isinstance(category, Atom):
        return category
    sides, slash = (category.result, category.argument), category.slash
    if (is_modifier(category) or is_raised(category)) and target(category).feature != "adj":
        result, argument = (generalise(_without_target_feature(side)) for side in sides)
    else:
        result, argument = map(generalise, sides)
    return functor(result, slash, bare(argument, "N"))


def _without_target_feature(category: Category) -> Category:
    if isinstance(category, Atom):
        return atom(category.name)
    if is_modifier(category):
        return generalise(category)
    return functor(_without_target_feature(category.result), category.slash, category.argument)


class Bindings(NamedTuple):
    """The feature that a plain `S` takes in each of two unified categories, or else `""`."""

    wanted: str = ""
    given: str = ""


def unify(wanted: Category, given: Category) -> Bindings | None:
    """Returns the features that two categories give each other, or `None` if they do not match."""
    if isinstance(wanted, Atom) and isinstance(given, Atom):
        both_marked = wanted.feature and given.feature
        if wanted.name != given.name or (both_marked and wanted is not given):
            return None
        if wanted.name == "S" and not both_marked:
            return Bindings(wanted=given.feature, given=wanted.feature)
        return Bindings()
    if isinstance(wanted, Functor) and isinstance(given, Functor) and wanted.slash == given.slash:
        first, second = unify(wanted.result, given.result), unify(wanted.argument, given.argument)
        if first and second:
            return Bindings(first.wanted or second.wanted, first.given or second.given)
    return None


def with_feature(category: Category, feature: str) -> Category:
    """Returns a category in which each `S` that had no feature has this one."""
    if isinstance(category, Functor):
        result, argument = (with_feature(s, feature) for s in (category.result, category.argument))
        return functor(result, category.slash, argument)
    return atom("S", feature) if category is atom("S") else category
