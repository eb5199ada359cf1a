"""A grammar: which rules a chart may use, and the constraints of normal form."""

import collections
import dataclasses
import functools
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple, Self

from drsparse.ccg import rules
from drsparse.ccg.categories import (
    FORWARD,
    Category,
    bare,
    generalise,
    parse_category,
    unify,
)
from drsparse.ccg.derivations import Derivation
from drsparse.errors import DrsparseError, suggestion

_APPLICATION = ("fa", "ba")
_BINARY = (*_APPLICATION, "fc", "bc", "fxc", "bxc", "gfc", "gbxc", "conj", "lp", "rp")
_VERBAL = tuple(rf"S[{feature}]\NP" for feature in ("pss", "ng", "adj", "to"))
_MODIFIERS = (r"N\N", r"NP\NP", r"(S\NP)\(S\NP)", "S/S", r"S\S")
_UNARY = (
    ("N", "NP"),
    (r"S[ng]\NP", "NP"),
    *((phrase, modifier) for phrase in _VERBAL for modifier in _MODIFIERS),
    *(("S[dcl]/NP", modifier) for modifier in _MODIFIERS[:2]),
    ("NP", r"S/(S\NP)"),
    ("NP", r"(S\NP)\((S\NP)/NP)"),
    ("NP", r"((S\NP)/NP)\(((S\NP)/NP)/NP)"),
    ("NP", r"((S\NP)/PP)\(((S\NP)/PP)/NP)"),
    ("PP", r"(S\NP)\((S\NP)/PP)"),
    (r"S[adj]\NP", r"(S\NP)\((S\NP)/(S[adj]\NP))"),
)


class Sign(NamedTuple):
    """A category, with what the normal-form constraints need to know of how it was built.

    Attributes:
        origin: The slash of the composition that built it, or the name of a unary or coordination
            rule. It is empty if the sign may be used freely.
    """

    category: Category
    origin: str = ""


class Step(NamedTuple):
    """One use of a rule.

    Attributes:
        sign: Its result.
        name: Its `local_tree`, by which a model scores it.
        head: 0 if the left or only child is the head, and 1 if the right one is.
    """

    rule: str
    sign: Sign
    name: str
    head: int = 0


def local_tree(rule: str, *categories: Category) -> str:
    """Returns the name of a rule followed by its input categories and its result, as one string."""
    return " ".join([rule, *map(str, categories)])


@dataclasses.dataclass(frozen=True)
class Grammar:
    """The rules to parse with. The default is for English, and suits the PMB's categories.

    Attributes:
        binary: The names of its binary rules.
        unary: Each category that can be raised or changed, with what it becomes.
        roots: The categories that a whole sentence may have.
        normal_form: Whether to drop derivations that only repeat another's meaning.
    """

    binary: tuple[str, ...] = _BINARY
    unary: tuple[tuple[str, str], ...] = _UNARY
    roots: tuple[str, ...] = ("S", "NP", "N", r"S[b]\NP")
    normal_form: bool = True

    def __post_init__(self) -> None:
        for name in set(self.binary).difference(rules.BINARY_RULES):
            raise DrsparseError(f"unknown rule {name!r}{suggestion(name, rules.BINARY_RULES)}")

    @classmethod
    def classic(cls, start: str = "S") -> Self:
        """Returns the grammar that has application only."""
        return cls(_APPLICATION, (), (start,))

    @classmethod
    def learn(cls, derivations: Iterable[Derivation], min_count: int = 2) -> Self:
        """Returns the grammar of the rules and roots that occur at least `min_count` times."""
        binary, unary = collections.Counter[str](), collections.Counter[tuple[str, str]]()
        roots = collections.Counter[str]()
        for derivation in derivations:
            roots[str(bare(generalise(derivation.category), "N"))] += 1
            for node in derivation.nodes():
                if len(node.children) == 1:
                    child = bare(generalise(node.children[0].category), "N")
                    unary[str(child), str(generalise(node.category))] += 1
                elif node.rule in rules.BINARY_RULES:
                    binary[node.rule] += 1
        return cls(
            tuple(sorted(name for name, count in binary.items() if count >= min_count)),
            tuple(sorted(pair for pair, count in unary.items() if count >= min_count)),
            tuple(sorted(root for root, count in roots.items() if count >= min_count)),
        )

    def is_root(self, sign: Sign) -> bool:
        """Tells whether a sign may span a whole sentence."""
        fits = (unify(parse_category(root), sign.category) for root in self.roots)
        return sign.origin not in (rules.CONJOIN, rules.RAISE) and any(fits)

    @functools.cached_property
    def binary_steps(self) -> "functools._lru_cache_wrapper[tuple[Step, ...]]":
        """A cached function from a left and a right sign to the steps that combine them."""
        return functools.lru_cache(maxsize=1 << 18)(self._binary_steps)

    @functools.cached_property
    def unary_steps(self) -> "functools._lru_cache_wrapper[tuple[Step, ...]]":
        """A cached function from a category to the steps that type-raise or change it."""
        return functools.lru_cache(maxsize=1 << 14)(self._unary_steps)

    def _binary_steps(self, left: Sign, right: Sign) -> tuple[Step, ...]:
        inputs = left.category, right.category
        return tuple(
            Step(
                rule,
                Sign(result, _origin(rule, left, right)),
                local_tree(rule, *inputs, result),
                rules.head_child(rule, *inputs),
            )
            for rule, result in rules.combine(*inputs).items()
            if rule in self.binary and self._admits(rule, left.origin, right.origin)
        )

    def _unary_steps(self, category: Category) -> tuple[Step, ...]:
        results = (parse_category(b) for a, b in self.unary if unify(parse_category(a), category))
        named = {result: rules.unary_rule(category, result) for result in results}
        return tuple(
            Step(rule, Sign(result, rule), local_tree(rule, category, result))
            for result, rule in named.items()
        )

    def _admits(self, rule: str, left: str, right: str) -> bool:
        """Tells whether a binary rule may apply to signs that have these origins."""
        # Half a coordination can only take its other half.
        if left == rules.CONJOIN or (right == rules.CONJOIN and rule != "ba"):
            return False
        if rule in (rules.LEFT_MARK, rules.RIGHT_MARK):  # A mark can attach below a unary rule.
            return {left, right}.isdisjoint((rules.RAISE, rules.CHANGE))
        if not self.normal_form or rule not in rules.COMBINATORS:
            return True
        slash, passed, _ = rules.COMBINATORS[rule]
        primary = left if slash == FORWARD else right
        return primary != slash and (bool(passed) or primary != rules.RAISE)


def _origin(rule: str, left: Sign, right: Sign) -> str:
    """Returns the `Sign.origin` of a binary rule's result."""
    if rule not in rules.COMBINATORS:
        return {rules.LEFT_MARK: right.origin, rules.RIGHT_MARK: left.origin}.get(rule, rule)
    slash, passed, shares = rules.COMBINATORS[rule]
    return slash if passed and not shares else ""


def valence(lexicon: Mapping[str, Collection[Category]]) -> int:
    """Returns the most categories that any word has: the k of a k-valued lexicon.

    A lexicon whose valence is 1 is called rigid.
    """
    return max((len(set(categories)) for categories in lexicon.values()), default=0)


def rederive(derivation: Derivation) -> Derivation:
    """Returns a treebank's derivation with the categories and unary rules that a chart would give.

    The words' categories are generalised, and each binary node's is worked out again from them.
    """
    children = tuple(map(rederive, derivation.children))
    category = generalise(derivation.category)
    if len(children) == 2:
        results = rules.combine(children[0].category, children[1].category)
        category = results.get(derivation.rule, category)
    rule = derivation.rule
    if len(children) == 1:
        rule = rules.unary_rule(children[0].category, category)
    return dataclasses.replace(derivation, rule=rule, category=category, children=children)
