"""Presupposition as anaphora, after van der Sandt (1992): bind it, or else accommodate it."""

from __future__ import annotations

import collections
import dataclasses
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

from drsparse.logic.clausal.clauses import Meaning
from drsparse.logic.nesting import to_term
from drsparse.logic.pmb_grammar import PRESUPPOSITION, PROJECTED
from drsparse.logic.referents import agreement
from drsparse.logic.referents.variables import renumber
from drsparse.logic.substitution import replace
from drsparse.logic.terms import (
    Drs,
    Lab,
    Lam,
    Literal,
    Sdrs,
    Term,
    Variable,
    children,
    map_children,
    merge_all,
)

MAX_MATCHES = 1000  # How many ways to pair a trigger's referents with antecedents are tried.

_PRONOUN, _REFLEXIVE = "pro", "ref"
_BOX_SLOTS = {"not": [0], "nec": [0], "pos": [0], "link": [0], "prop": [1], "content": [1]} | {
    name: [0, 1] for name in ("imp", "dup", "or")
}


def resolve(meaning: Meaning) -> Term:
    """Returns the preferred reading, which has no `alfa` left."""
    return next(readings(meaning))


def resolve_in_place(term: Term) -> tuple[Term, dict[Variable, Term]]:
    """Returns the preferred reading of a term with unique names, and the antecedents that it chose.

    No variable gets a new name, so each referent and condition can be traced to where it was.
    """
    resolver = _Resolver([])
    return resolver.reading(term) or term, resolver.bound


def readings(meaning: Meaning) -> Iterator[Term]:
    """Yields the readings, the preferred one first. There can be exponentially many.

    Binding comes before accommodation, a near antecedent before a far one, and a high box before
    a low one. No reading takes a variable out of the scope of its declaration.
    """
    term = renumber(to_term(meaning))
    choices: list[int] = []
    while True:
        resolver = _Resolver(choices)
        if (reading := resolver.reading(term)) is not None:
            yield renumber(reading)
            choices += [0] * (resolver.settled - len(choices))
        else:
            del choices[resolver.settled :]
        if not choices:
            return
        choices[-1] += 1


@dataclasses.dataclass(eq=False)
class _Site:
    """A mutable box, into which presuppositions can be accommodated.

    It stands in the term where its box will, until `_frozen` replaces it.
    """

    above: _Site | None
    parameters: Sequence[Variable] = ()  # Those of the λs just around it.
    referents: list[Variable] = dataclasses.field(default_factory=list)
    conditions: list[Literal] = dataclasses.field(default_factory=list)
    rest: list[Term] = dataclasses.field(default_factory=list)  # What cannot merge with a box.

    def path(self) -> list[_Site]:
        """Returns the sites whose referents are accessible here, from the inside out."""
        sites = [self]
        while sites[-1].above:
            sites.append(sites[-1].above)
        return sites


_Binding: TypeAlias = dict[Variable, Term]


class _Resolver:
    """Makes one reading, taking at each trigger the option that `choices` gives, or the first."""

    def __init__(self, choices: Sequence[int]) -> None:
        self.settled = 0
        self._choices = choices
        self._triggers: list[tuple[str, _Site, _Site]] = []
        self._order: dict[Variable, int] = {}
        self._events: dict[Term, set[Term]] = {}  # Those in which each referent has a role.
        self._others: dict[Term, set[Any]] = {}  # Those that each referent is said not to be.
        self.bound: _Binding = {}

    def reading(self, term: Term) -> Term | None:
        """Returns `term` with each presupposition resolved by the option that was chosen for it.

        It returns `None` if a trigger has too few options.
        """
        tree = self._slot(term, None)
        for kind, presupposed, host in self._triggers:
            choice = self._choices[self.settled] if self.settled < len(self._choices) else 0
            options = self._options(kind, presupposed, host)
            if not (option := next(itertools.islice(options, choice, None), None)):
                return None
            self._settle(presupposed, *option)
            self.settled += 1
        return replace(_frozen(tree), self.bound)

    def _slot(self, term: Term, above: _Site | None, parameters: Sequence[Variable] = ()) -> Any:
        """Returns a new site below `above` that holds `term`, inside the term's leading λs."""
        if isinstance(term, Lam):
            return Lam(term.variable, self._slot(term.body, above, [*parameters, term.variable]))
        self._fill(term, site := _Site(above, parameters))
        return site

    def _fill(self, term: Term, site: _Site) -> _Site:
        """Adds `term` to `site`, and returns the site for whatever follows it.

        That is `site` itself, or after a discourse the site of its last segment.
        """
        match term:
            case Drs(referents, conditions):
                site.referents += referents
                self._order |= {name: len(self._order) + n for n, name in enumerate(referents)}
                site.conditions += [self._condition(condition, site) for condition in conditions]
            case Literal("merge", (left, right)):
                return self._fill(right, self._fill(left, site))
            case Literal("alfa", (kind, presupposed, rest)):
                self._triggers.append((str(kind), self._slot(presupposed, site), site))
                return self._fill(rest, site)
            case Sdrs() | Lab():
                ends = [site]
                site.rest.append(self._segments(term, ends))
                return ends[-1]
            case _:
                site.rest.append(map_children(lambda child: self._operand(child, site), term))
        return site

    def _operand(self, term: Term, site: _Site) -> Term:
        return term if isinstance(term, Variable) else self._slot(term, site)

    def _segments(self, term: Any, ends: list[_Site]) -> Term:
        """Gives each segment a site below the last of `ends`, and adds where it ends to `ends`."""
        if not isinstance(term, Lab):
            return map_children(lambda child: self._segments(child, ends), term)
        site: Any = _Site(ends[-1])
        ends.append(self._fill(term.body, site))
        return Lab(term.label, site)

    def _condition(self, condition: Literal, site: _Site) -> Literal:
        arguments: list[Any] = list(condition.arguments)
        match condition:
            case Literal("role", (event, participant, _)):
                self._events.setdefault(participant, set()).add(event)
            case Literal("not", (Drs((), (Literal("eq", (one, other)),)),)):
                self._others.setdefault(one, set()).add(other)
                self._others.setdefault(other, set()).add(one)
        for place in _BOX_SLOTS.get(condition.predicate, ()):
            end = self._fill(arguments[place], inner := _Site(site))
            arguments[place] = inner
            site = site if condition.predicate == "or" else end
        return Literal(condition.predicate, tuple(arguments))

    def _options(self, kind: str, box: _Site, host: _Site) -> Iterator[tuple[_Binding, _Site]]:
        """Yields each way to resolve the presupposition `box`, the preferred one first.

        A way is a binding of its referents, which is empty for accommodation, and the site that
        takes its conditions.
        """
        path = host.path()
        box.conditions = [self._current(condition) for condition in box.conditions]
        # The PMB has already settled what its presuppositions refer to.
        if kind not in (PRESUPPOSITION, PROJECTED) and box.referents and not box.rest:
            yield from self._bindings(kind, box, path)
        used = {self.bound.get(name, name) for name in _variables(box)}
        traps = (
            n for n, s in enumerate(path) if not used.isdisjoint((*s.referents, *s.parameters))
        )
        for site in reversed(path[: next(traps, len(path)) + 1]):
            yield {}, site

    def _bindings(
        self, kind: str, box: _Site, path: list[_Site]
    ) -> Iterator[tuple[_Binding, _Site]]:
        """Yields each binding of the referents of `box` to earlier ones, the nearest first."""
        start = min(map(self._order.__getitem__, box.referents))
        homes = {name: s for s in path for name in s.referents if self._order[name] < start}
        barred = {
            self.bound.get(o, o) for name in box.referents for o in self._others.get(name, ())
        }
        nearest = sorted(homes.keys() - barred, key=self._order.__getitem__, reverse=True)
        facts = dict.fromkeys(self._current(c) for site in path[::-1] for c in site.conditions)
        words = [str(c.arguments[1]) for c in box.conditions if c.predicate == "pred"]
        is_plain = len(box.referents) == len(box.conditions) == len(words) == 1
        if kind in (_PRONOUN, _REFLEXIVE) and is_plain and words[0] in agreement.PRONOUNS:
            [pronoun] = box.referents
            near = [name for name in nearest if self._can_bind(name, pronoun, kind)]
            for name in _agreeing(words[0], near, facts):
                yield {pronoun: name}, homes[name]
            return

        def holds(binding: _Binding, conditions: list[Literal]) -> bool:
            return all(not _has_box(c) and replace(c, binding) in facts for c in conditions)

        candidates = []
        for referent in box.referents:
            others = set(box.referents) - {referent}
            own = [c for c in box.conditions if others.isdisjoint(c.arguments)]
            candidates.append([name for name in nearest if holds({referent: name}, own)])
        for names in itertools.islice(itertools.product(*candidates), MAX_MATCHES):
            binding: _Binding = dict(zip(box.referents, names, strict=True))
            if box.conditions and len(set(names)) == len(names) and holds(binding, box.conditions):
                yield binding, path[-1]

    def _can_bind(self, name: Variable, pronoun: Variable, kind: str) -> bool:
        """Tells whether the referent `name` can be the antecedent of `pronoun`.

        They must be of one sort. A reflexive shares an event with its antecedent, and no other
        pronoun does.
        """
        shares = bool(self._events.get(name, set()) & self._events.get(pronoun, set()))
        return name.sort == pronoun.sort and shares == (kind == _REFLEXIVE)

    def _current(self, condition: Literal) -> Literal:
        """Returns a condition with each referent that has been bound replaced by its antecedent."""
        if self.bound.keys().isdisjoint(condition.arguments):
            return condition
        names: Any = condition.arguments
        return Literal(condition.predicate, tuple(self.bound.get(name, name) for name in names))

    def _settle(self, box: _Site, binding: _Binding, site: _Site) -> None:
        """Carries out one of `_options`: binds the presupposition `box`, or accommodates it."""
        self.bound |= binding
        if binding:
            for old, new in binding.items():
                self._events.setdefault(new, set()).update(self._events.get(old, ()))
            known = {self._current(c) for s in box.path()[1:] for c in s.conditions}
            site.conditions += [c for c in map(self._current, box.conditions) if c not in known]
        else:
            site.referents += box.referents
            site.conditions += box.conditions
            site.rest[:0] = box.rest


def _agreeing(word: str, names: list[Variable], facts: Iterable[Literal]) -> list[Variable]:
    """Returns the referents that a pronoun is likely to stand for, and then those that it may."""
    said = collections.defaultdict(list)
    for fact in facts:
        if fact.predicate in ("pred", "named", "card"):
            said[fact.arguments[0]].append(fact)
    fits = {name: agreement.fit(word, said[name]) for name in names}
    return sorted(filter(fits.get, names), key=lambda name: -fits[name])


def _has_box(condition: Literal) -> bool:
    return condition.predicate in _BOX_SLOTS


def _variables(node: Term | _Site) -> Iterator[Variable]:
    if isinstance(node, Variable):
        yield node
    else:
        for child in [*node.conditions, *node.rest] if isinstance(node, _Site) else children(node):
            yield from _variables(child)


def _frozen(node: Term | _Site) -> Term:
    """Returns a term in which each `_Site` has become a plain box."""
    if not isinstance(node, _Site):
        return map_children(_frozen, node)
    conditions: Any = tuple(map(_frozen, node.conditions))
    box = [Drs(tuple(node.referents), conditions)] if node.referents or conditions else []
    return merge_all([*box, *map(_frozen, node.rest)])
