"""Learns the rules of a grammar, and their weights, from sentences and their ULFs."""

import collections
import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from drsparse.ulf.treebank.derivations import SLOT, WORD, Rule, Step, fill
from drsparse.ulf.treebank.lexicon import Lexicon, Observation
from drsparse.ulf.trees import Ulf

_LARGEST = 4  # How many of the smallest rules a fragment may be made of.
_WIDEST = 20  # A rule with more parts starts no fragment but itself, for it would start too many.
_SIZE_PRIOR = 0.5  # The factor by which each rule in a fragment lowers its prior.
_ROUNDS = 4  # Of EM.
_NO_COMMA = -5.0  # The cost of using a rule without its commas.
_PRUNED = -15.0  # The log probability of a reading that the lexicon finds too unlikely to list.


class _Fragment(NamedTuple):
    """One or more connected steps of a derivation, as a single rule.

    Attributes:
        frontier: The steps below it, which fill its non-terminals.
        size: How many of the smallest rules it is made of.
    """

    rule: Rule
    frontier: tuple[Step, ...]
    size: int


def learn_lexicon(derivations: Sequence[Step]) -> Lexicon:
    """Returns the lexicon of the leaves of some derivations."""
    counts = collections.Counter[tuple[str, str, Ulf]]()
    for derivation in derivations:
        leaves = [step for step in derivation.walk() if not step.rule.items]
        for step in leaves:
            counts[_spelling(step, step is leaves[0]), step.rule.label, step.ulf] += 1
    return Lexicon(Observation(*key, times) for key, times in counts.items())


def _spelling(leaf: Step, is_first: bool) -> str:
    """Returns a leaf's words as the lexicon keeps them: a sentence's first capital is undone."""
    phrase = " ".join(leaf.words)
    return phrase.lower() if is_first and "|" not in str(leaf.ulf) else phrase


def pcfg(derivations: Sequence[Step], lexicon: Lexicon) -> dict[Rule, float]:
    """Returns the smallest rules, each with the logarithm of its relative frequency."""
    counts = collections.Counter(step.rule for tree in derivations for step in tree.walk())
    totals = _by_label(counts)
    return {rule: math.log(count / totals[rule.label]) for rule, count in counts.items()}


def stsg(derivations: Sequence[Step], lexicon: Lexicon) -> dict[Rule, float]:
    """Returns a tree substitution grammar's rules, with log probabilities from variational EM.

    Its rules are the smallest ones, and each larger fragment that occurs twice or more.
    """
    fragments: dict[int, list[_Fragment]] = {}
    for tree in derivations:
        for step in reversed(list(tree.walk())):
            fragments[id(step)] = _fragments(step, fragments)
    seen = collections.Counter(f.rule for found in fragments.values() for f in found)
    for key, found in fragments.items():
        fragments[key] = [f for f in found if f.size == 1 or seen[f.rule] > 1]
    prior = {f.rule: _SIZE_PRIOR**f.size for found in fragments.values() for f in found}
    counts = {rule: seen[rule] * share for rule, share in prior.items()}
    for _ in range(_ROUNDS):
        totals = _by_label(counts)
        weights = {r: _digamma(count) - _digamma(totals[r.label]) for r, count in counts.items()}
        counts = dict(prior)
        for tree in derivations:
            _add_expected_uses(tree, fragments, weights, lexicon, counts)
    totals = _by_label(counts)
    return {rule: math.log(count / totals[rule.label]) for rule, count in counts.items()}


def with_optional_commas(rules: dict[Rule, float]) -> dict[Rule, float]:
    """Adds a less likely copy of each rule without its commas, which writers often leave out."""
    extended = dict(rules)
    for rule, weight in rules.items():
        items = tuple(item for item in rule.items if item != WORD + ",")
        if items != rule.items and items:
            bare = rule._replace(items=items)
            extended[bare] = max(weight + _NO_COMMA, extended.get(bare, -math.inf))
    return extended


def _fragments(step: Step, known: dict[int, list[_Fragment]]) -> list[_Fragment]:
    """Returns the fragments whose root is a step. `known` has its children's, by their `id`."""
    label, items, template = step.rule
    if not items:
        spelt = Rule(label, tuple(WORD + word.lower() for word in step.words), step.ulf)
        return [_Fragment(step.rule, (), 1), _Fragment(spelt, (), 2)]
    if len(step.children) > _WIDEST:
        return [_Fragment(step.rule, step.children, 1)]
    choices: list[tuple[tuple[_Fragment, ...], int]] = [((), 1)]
    for child in step.children:
        left_open = _Fragment(Rule("", (child.rule.label,), f"{SLOT}0"), (child,), 0)
        options = [left_open, *(f for f in known[id(child)] if f.rule.items)]
        choices = [
            ((*chosen, option), total)
            for chosen, size in choices
            for option in options
            if (total := size + option.size - (option.size == 2 and not child.rule.items))
            <= _LARGEST
        ]
    found = []
    for chosen, size in choices:
        numbers, inner = itertools.count(), iter(chosen)
        values = [
            fill(f.rule.template, [f"{SLOT}{next(numbers)}" for _ in f.frontier]) for f in chosen
        ]
        spanned = (
            x for item in items for x in ([item] if item[0] == WORD else next(inner).rule.items)
        )
        rule = Rule(label, tuple(spanned), fill(template, values))
        found.append(_Fragment(rule, tuple(s for f in chosen for s in f.frontier), size))
    return found


def _add_expected_uses(
    tree: Step,
    fragments: dict[int, list[_Fragment]],
    weights: dict[Rule, float],
    lexicon: Lexicon,
    counts: dict[Rule, float],
) -> None:
    """Adds to `counts` how often a derivation is expected to use each fragment.

    This is inside-outside over all the ways to cut the derivation into fragments.
    """
    steps, inside, shares = list(tree.walk()), dict[int, float](), {}
    first = next((step for step in steps if not step.rule.items), None)
    for step in reversed(steps):
        scores = [
            weights[rule] + sum(inside[id(below)] for below in frontier)
            for rule, frontier, _ in fragments[id(step)]
        ]
        if not step.rule.items:
            readings = lexicon.readings(_spelling(step, step is first))
            reading = readings.get(step.rule.label)
            # The first fragment of a leaf is the rule that hands over to the lexicon.
            scores[0] += reading.score if reading else _PRUNED
        inside[id(step)] = total = float(np.logaddexp.reduce(scores))
        shares[id(step)] = [math.exp(score - total) for score in scores]
    reached = collections.defaultdict(float, {id(tree): 1.0})
    for step in steps:
        for fragment, share in zip(fragments[id(step)], shares[id(step)], strict=True):
            counts[fragment.rule] += (uses := reached[id(step)] * share)
            for below in fragment.frontier:
                reached[id(below)] += uses


def _by_label(counts: dict[Rule, float] | dict[Rule, int]) -> dict[str, float]:
    totals: dict[str, float] = collections.defaultdict(float)
    for rule, count in counts.items():
        totals[rule.label] += count
    return totals


def _digamma(x: float) -> float:
    return (math.lgamma(x + 1e-4) - math.lgamma(x - 1e-4)) / 2e-4


def label_priors(derivations: Sequence[Step]) -> dict[str, float]:
    """Returns the logarithm of each label's share of all nodes, by which a chart is pruned."""
    counts = collections.Counter(step.rule.label for tree in derivations for step in tree.walk())
    return {label: math.log(count / counts.total()) for label, count in counts.items()}
