"""The combinators and the other binary rules, under the names that the GMB gives them."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

from drsparse.ccg.categories import (
    BACKWARD,
    FORWARD,
    Atom,
    Category,
    Functor,
    atom,
    bare,
    functor,
    is_modifier,
    is_raised,
    target,
    unify,
    with_feature,
)


class Combinator(NamedTuple):
    """A rule of application, composition or substitution.

    Its primary input is a functor `X|Y`. Its secondary input is a `Y`, or a functor that gives one.

    Attributes:
        slash: The primary input's slash. With `/` that is the left input, and otherwise the right.
        passed: The slash of each argument that the secondary input passes on to the result,
            innermost first. `|` stands for either slash. Application passes none.
        shares: Whether the primary input takes the passed argument too, as in substitution.
    """

    slash: str
    passed: str = ""
    shares: bool = False


COMBINATORS = {
    "fa": Combinator("/"),
    "ba": Combinator("\\"),
    "fc": Combinator("/", "/"),
    "bc": Combinator("\\", "\\"),
    "fxc": Combinator("/", "\\"),
    "bxc": Combinator("\\", "/"),
    "gfc": Combinator("/", "/|"),
    "gbc": Combinator("\\", "\\|"),
    "gfxc": Combinator("/", "\\|"),
    "gbxc": Combinator("\\", "/|"),
    "fs": Combinator("/", "/", shares=True),
    "bs": Combinator("\\", "\\", shares=True),
    "fxs": Combinator("/", "\\", shares=True),
    "bxs": Combinator("\\", "/", shares=True),
}
CONJOIN, LEFT_MARK, RIGHT_MARK = "conj", "lp", "rp"
RAISE, CHANGE = "tr", "tc"
BINARY_RULES = (*COMBINATORS, CONJOIN, LEFT_MARK, RIGHT_MARK)
# Rules that CCGbank uses and C&C names, with the place of the head. No parser of ours uses them:
# a mark on the left or right that changes a phrase's type, `conj N ⇒ N`, and `NP NP ⇒ NP`.
IRREGULAR_RULES = {"ltc": 1, "rtc": 0, "funny": 1, "appo": 0}

_LISTING = frozenset({",", ";", "COMMA", "SEMI"})
_MARKS = _LISTING | {".", ":", "LRB", "RRB", "LQU", "RQU"}
_NOMINALS = (atom("N"), atom("NP"))


def is_mark(category: Category) -> bool:
    """Tells whether a category is that of a punctuation mark."""
    return isinstance(category, Atom) and category.name in _MARKS


def is_conjunction(category: Category) -> bool:
    """Tells whether a category can coordinate: it is `conj`, a comma or a semicolon."""
    return isinstance(category, Atom) and (category.name == "CONJ" or category.name in _LISTING)


def is_nominal(category: Category) -> bool:
    return bare(category) in _NOMINALS


@functools.lru_cache(maxsize=1 << 17)
def combine(left: Category, right: Category) -> dict[str, Category]:
    r"""Returns what each binary rule that applies makes of two categories.

    >>> from drsparse.ccg.categories import parse_category
    >>> combine(parse_category(r"(S[ng]\NP)/NP"), parse_category(r"(S\NP)\(S\NP)"))
    {'bxc': (S[ng]\NP)/NP}
    """
    return dict(_results(left, right))


def _results(left: Category, right: Category) -> Iterator[tuple[str, Category]]:
    for name, rule in COMBINATORS.items():
        primary, secondary = (left, right) if rule.slash == FORWARD else (right, left)
        if isinstance(primary, Functor) and (result := _apply(rule, primary, secondary)):
            yield name, result
    is_phrase = not is_mark(right) and not is_conjunction(right)
    # A comma that marks apposition joins noun phrases only.
    if is_conjunction(left) and is_phrase and (not target(left).feature or right is atom("NP")):
        conjunct = bare(right, "N")
        yield CONJOIN, functor(conjunct, BACKWARD, conjunct)
    if is_mark(right):
        yield RIGHT_MARK, left
    elif is_mark(left):
        yield LEFT_MARK, right


def _apply(rule: Combinator, primary: Functor, secondary: Category) -> Category | None:
    """Returns the category that a combinator makes of its two inputs, if it applies to them."""
    passed: list[Functor] = []
    for slash in reversed(rule.passed):
        if not isinstance(secondary, Functor) or slash not in ("|", secondary.slash):
            return None
        passed.insert(0, secondary)
        secondary = secondary.result
    if rule.shares:
        shared = primary.slash == passed[0].slash and unify(primary.argument, passed[0].argument)
        if not shared or not isinstance(primary.result, Functor):
            return None
        primary = primary.result
    bindings = primary.slash == rule.slash and unify(primary.argument, secondary)
    crosses_backward = rule.slash == BACKWARD and rule.passed.startswith(FORWARD)
    if not bindings or (crosses_backward and is_nominal(secondary)):
        return None
    if is_modifier(primary):
        result = with_feature(secondary, bindings.given)
    else:
        result = with_feature(primary.result, bindings.wanted)
    for outer in passed:
        result = functor(result, outer.slash, with_feature(outer.argument, bindings.given))
    return result


def passes_head(primary: Category) -> bool:
    """Tells whether a functor's argument heads the phrase that the two make.

    That is so for a modifier, a determiner and a type-raised category.
    """
    is_determiner = bare(primary) is functor(atom("NP"), FORWARD, atom("N"))
    return is_modifier(primary) or is_raised(primary) or is_determiner


def head_child(rule: str, left: Category, right: Category) -> int:
    """Returns 0 if the left input of a binary rule heads its result, and 1 if the right does."""
    if rule not in COMBINATORS:
        return IRREGULAR_RULES.get(rule, int(rule in (CONJOIN, LEFT_MARK)))
    if COMBINATORS[rule].slash == FORWARD:
        return int(passes_head(left))
    return int(not passes_head(right))


def irregular_rule(left: Category, right: Category, parent: Category) -> str | None:
    """Returns the name of the rule in `IRREGULAR_RULES` that fits a binary node, if any does."""
    if is_mark(left) or is_mark(right):
        return "ltc" if is_mark(left) else "rtc"
    if right is parent and is_conjunction(left):
        return "funny"
    return "appo" if left is right is parent else None


def unary_rule(child: Category, parent: Category) -> str:
    """Returns the name of the unary rule that turns one category into another."""
    match parent:
        case Functor(_, _, Functor(_, _, raised)) if is_raised(parent) and unify(raised, child):
            return RAISE
    return CHANGE
