"""Predicate-argument dependencies, read off a derivation."""

from __future__ import annotations

from typing import NamedTuple

from drsparse.ccg import rules
from drsparse.ccg.categories import (
    FORWARD,
    Category,
    arguments,
    generalise,
    is_modifier,
    is_raised,
)
from drsparse.ccg.derivations import Derivation

# The unfilled slots that one argument will fill, each as a word's position and a slot's number.
_Waiting = tuple[tuple[int, int], ...]


class Dependency(NamedTuple):
    """The word at `argument` fills a `slot` of the `category` of the word at `functor`.

    Words count from 0. Slots count from 1, which is the innermost argument.
    """

    functor: int
    category: Category
    slot: int
    argument: int


class _Phrase(NamedTuple):
    """What a constituent contributes to the dependencies that are still to be found.

    Attributes:
        heads: The positions of its head words. A coordination has several.
        slots: For each argument that its category still takes, innermost first, the slots to fill.
        controller: The heads of the last noun phrase that it took, or of what was type-raised.
        conjunct: If it is a conjunction with its right conjunct, that conjunct.
    """

    heads: tuple[int, ...]
    slots: tuple[_Waiting, ...] = ()
    controller: tuple[int, ...] = ()
    conjunct: _Phrase | None = None


def dependencies(derivation: Derivation) -> list[Dependency]:
    """Returns the predicate-argument dependencies of a derivation, in the order of their functors.

    If a functor's argument is a clause with a gap, the gap is filled by the last noun phrase that
    the functor took, or else by the next one. That covers auxiliaries, control verbs and relative
    pronouns.
    """
    reader = _Reader()
    reader.phrase(derivation)
    return [Dependency(f, reader.categories[f], slot, a) for f, slot, a in sorted(reader.found)]


class _Reader:
    """Walks a derivation, and collects each word's category and the dependencies that it finds."""

    def __init__(self) -> None:
        self.categories: list[Category] = []
        self.found: set[tuple[int, int, int]] = set()

    def phrase(self, node: Derivation) -> _Phrase:
        arity, parts = len(arguments(node.category)), list(map(self.phrase, node.children))
        if not parts:
            word = len(self.categories)
            self.categories.append(generalise(node.category))
            return _Phrase((word,), tuple(((word, slot + 1),) for slot in range(arity)))
        if len(parts) == 1:
            phrase = _changed(node, parts[0])
        elif node.rule in rules.COMBINATORS:
            order = 1 if rules.COMBINATORS[node.rule].slash == FORWARD else -1
            phrase = self._combined(node.rule, node.children[::order][0].category, *parts[::order])
        elif node.rule == rules.CONJOIN:
            phrase = _Phrase(parts[1].heads, conjunct=parts[1])
        else:
            phrase = parts[rules.head_child(node.rule, *(c.category for c in node.children))]
            phrase = _changed(node, phrase) if node.rule in ("ltc", "rtc") else phrase
        return phrase._replace(slots=(phrase.slots + ((),) * arity)[:arity])

    def _fill(self, waiting: _Waiting, heads: tuple[int, ...]) -> None:
        self.found.update((word, slot, head) for word, slot in waiting for head in heads)

    def _combined(self, rule: str, category: Category, primary: _Phrase, other: _Phrase) -> _Phrase:
        """Returns the phrase that a combinator makes, and records the slots that it fills.

        `primary` is the functor, and `category` is its category.
        """
        if primary.conjunct:
            pairs = zip(other.slots, primary.conjunct.slots, strict=False)
            return _Phrase(other.heads + primary.heads, tuple(a + b for a, b in pairs))
        split = len(other.slots) - len(rules.COMBINATORS[rule].passed)
        inner, passed, own = other.slots[:split], other.slots[split:], list(primary.slots)
        wanted = arguments(category)
        if rules.COMBINATORS[rule].shares and own[1:] and passed:
            passed, category = (passed[0] + own.pop(),), getattr(category, "result", category)
            wanted.pop()
        self._fill(own.pop() if own else (), other.heads)
        if is_modifier(category):
            return other._replace(slots=inner + passed)
        if is_raised(category) and inner:
            self._fill(inner[-1], primary.controller or primary.heads)
            return _Phrase(other.heads, inner[:-1] + passed)
        nominal = [place for place, each in enumerate(wanted) if rules.is_nominal(each)]
        if inner and primary.controller:
            self._fill(inner[-1], primary.controller)
        elif inner and nominal and nominal[-1] < len(own):
            own[nominal[-1]] += inner[-1]
        heads = other.heads if rules.passes_head(category) else primary.heads
        controller = other.heads if len(own) in nominal else primary.controller
        return _Phrase(heads, (*own, *passed), controller)


def _changed(node: Derivation, child: _Phrase) -> _Phrase:
    """Returns the phrase that a type-raising or type-changing `node` makes of its child.

    A clause that becomes a noun's modifier keeps its gap, for that noun to fill.
    """
    wanted = arguments(node.category)
    is_relative = len(wanted) == 1 and rules.is_nominal(wanted[0])
    controller = child.heads if is_raised(node.category) else ()
    return _Phrase(child.heads, child.slots[-1:] if is_relative else (), controller)
