"""From any meaning to clauses that SBN can write, with a list of what that loses.

SBN has one concept for each referent, a role only beside its first argument, one relation into
each box, and no cycles. Where a clause does not fit, it is said of a stand-in: a new concept that
is `EQU` to the referent. That keeps the truth conditions, though it changes the graph.
"""

import collections
import functools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from drsparse.errors import DrsparseError
from drsparse.logic.boxes.accommodation import accommodated, declared_once
from drsparse.logic.boxes.conditionals import expand_short_forms
from drsparse.logic.boxes.sbn_reading import Reading, marks_scope
from drsparse.logic.clausal.clauses import (
    Clause,
    Clauses,
    Dialect,
    Meaning,
    fresh_names,
    is_concept,
    is_constant,
    spaced,
)
from drsparse.logic.clausal.signatures import SIGNATURES, detect_dialect
from drsparse.logic.flattening import to_clauses
from drsparse.logic.sbn.sbn_boxes import BoxPlan

_ENTITY = "entity", '"n.01"'
_ANY_ROLE = "Participant"
_RENAMED = {
    "Named": "Name",
    "Card": "Quantity",
    "Timex": "EQU",
    "PRP": "Proposition",
    "Rel_temp_included": "TIN",
    "Rel_temp_before": "TPR",
    "Rel_temp_abut": "TAB",
    "Rel_of": "Of",
}
_CONVERSES = {"TPR": "TSU", "LES": "MOR"} | {name: name for name in ("EQU", "NEQ", "APX", "TAB")}
# Each step before the boxes are planned, with what it loses if it changes anything.
_SCOPE_STEPS = (
    (
        expand_short_forms,
        "the short forms of conditionals and disjunctions, which are written in full",
    ),
    (accommodated, "the boxes of presuppositions, which merge with the boxes around them"),
)
_NAMING_STEPS = ((declared_once, "that two boxes declare the same referent"),)


class Shaped(NamedTuple):
    """Clauses for SBN, what was lost on the way, and the clause that each new one came from."""

    meaning: Clauses
    losses: list[str]
    sources: dict[Clause, Clause]


def to_sbn(meaning: Meaning, own_roles: bool = False) -> Shaped:
    """Returns a meaning in SBN's shape. One that has that shape already keeps its clauses.

    Args:
        own_roles: Whether a role of the user's own, which the meaning's dialect lacks too, keeps
            its name. Otherwise it becomes `Participant`, so that the result is well-formed.
    """
    if isinstance(meaning, Clauses) and meaning.dialect is Dialect.SBN and meaning.boxes:
        return Shaped(meaning, [], {})
    return _shaped(id(meaning), meaning, own_roles)


@functools.lru_cache(maxsize=1)  # A conversion asks twice: for the clauses, then for the losses.
def _shaped(_identity: int, meaning: Meaning, own_roles: bool) -> Shaped:
    """Does the work of `to_sbn`.

    `_identity` is there for the cache's key, since equal `Clauses` may differ in their order.
    """
    if not isinstance(meaning, Clauses):
        from drsparse.logic.classical import reduced_and_resolved  # It is slow to import.

        meaning = reduced_and_resolved(meaning)
    flat = to_clauses(meaning)
    dialect = flat.dialect or detect_dialect([flat.clauses])
    is_exact = dialect in (Dialect.PMB2, Dialect.GMB) or marks_scope(flat)
    lost = []
    for step, loss in _SCOPE_STEPS + _NAMING_STEPS if is_exact else _NAMING_STEPS:
        before, flat = flat, step(flat)
        lost += [loss] * (flat is not before)
    plan = BoxPlan(flat)
    known = SIGNATURES.get(dialect) if own_roles and dialect is not Dialect.GMB else None
    own = {clause.symbol for clause in flat.clauses}.difference(known) if known else set()
    shaper = _Shaper(flat, plan, own)
    if is_exact and len(plan.order) > 1:
        shaper.keep_scope()
    lost = list(dict.fromkeys(lost + plan.losses + shaper.losses))
    clauses = _spaced(shaper.clauses if lost else _once(flat))
    return Shaped(Clauses(clauses, Dialect.SBN, boxes=plan.order), lost, shaper.sources)


def losses(meaning: Meaning) -> list[str]:
    """Returns a description of each thing that is lost when a meaning is written as SBN."""
    return list(to_sbn(meaning).losses)


def _once(meaning: Clauses) -> Iterator[Clause]:
    """Yields the clauses without repeats, except those of roles.

    SBN can repeat a role, but a repeated concept or box relation would make a new node.
    """
    seen = set()
    for clause in meaning.clauses:
        if clause not in seen or (len(clause.arguments) == 2 and not is_concept(clause)):
            seen.add(clause)
            yield clause


def _spaced(clauses: Iterable[Clause]) -> tuple[Clause, ...]:
    """Puts a space for each `~` in a constant, as SBN writes names."""
    return tuple(
        Clause(
            box, symbol, tuple(spaced(name) if is_constant(name) else name for name in arguments)
        )
        for box, symbol, arguments in clauses
    )


class _Shaper:
    """Builds SBN's clauses from the conditions of a `BoxPlan`, and lists what that loses."""

    def __init__(self, meaning: Clauses, plan: BoxPlan, own_roles: set[str]) -> None:
        self._own_roles = own_roles
        self.clauses: list[Clause] = []
        self.losses: list[str] = []
        self.sources: dict[Clause, Clause] = {}
        self._homes: dict[str, str] = {}
        self._successors = collections.defaultdict(list)
        for box, _, (inner,) in plan.relations:
            self._successors[box].append(inner)
        self._fresh = fresh_names("x", meaning)

        conditions = [(plan.place(c.box), c) for c in dict.fromkeys(plan.conditions)]
        declared = {c.arguments[0]: box for box, c in reversed(conditions) if c.symbol == "REF"}
        described = [c.arguments[1] for _, c in conditions if is_concept(c)]
        for name in filter(plan.boxes.__contains__, (*declared, *described)):
            raise DrsparseError(f"{name} is both a box and a referent")
        roles = []
        for box, clause in conditions:
            if is_concept(clause):
                self._concept(box, clause, declared.get(clause.arguments[1], box))
            elif clause.symbol != "REF":
                roles.append((box, clause))
        used = {name: box for box, c in reversed(roles) for name in c.arguments} | declared
        for name, box in used.items():
            if name not in self._homes and not is_constant(name) and name not in plan.boxes:
                self.losses.append("referents without a concept, which become entity.n.01")
                self._node(box, *_ENTITY, name)
        # Boxes are pointed at last, the inner ones first, when all that they reach is known.
        ranks = {box: -rank for rank, box in enumerate(plan.order)}
        roles.sort(key=lambda role: ranks.get(role[1].arguments[1], -len(ranks)))
        for box, clause in roles:
            self._role(box, clause)
        self.clauses += plan.relations

    def keep_scope(self) -> None:
        """Rewrites whatever `Reading` would move out of its box, so that it stays there."""
        while (reading := Reading(Clauses(tuple(self.clauses)))).reattached:
            self.losses.append("relations inside a negation or the like, which become CONJUNCTION")
            moved = {link.arguments for link in reading.reattached}
            self.clauses = [
                Clause(c.box, "CONJUNCTION", c.arguments) if c.arguments in moved else c
                for c in self.clauses
            ]
        for name in dict.fromkeys(reading.presupposed.values()):
            self.losses.append(
                "names and pronouns that are not presupposed, which get an equal referent"
            )
            self._edge(name, "EQU", self._node(self._homes[name], *_ENTITY))

    def _node(self, box: str, lemma: str, sense: str, name: str | None = None) -> str:
        name = name or next(self._fresh)
        self._homes[name] = box
        self._successors[box].append(name)
        self.clauses += Clause(box, "REF", (name,)), Clause(box, lemma, (sense, name))
        return name

    def _edge(self, source: str, symbol: str, target: str) -> None:
        self._successors[source].append(target)
        self.clauses.append(Clause(self._homes[source], symbol, (source, target)))

    def _stand_in(self, box: str, name: str, lemma: str, sense: str) -> str:
        """Adds to `box` a new concept that is `EQU` to the referent `name`, and returns it."""
        self.losses.append("clauses that do not fit SBN's graph, which move to an equal referent")
        stand_in = self._node(box, lemma, sense)
        self._edge(stand_in, "EQU", name)
        return stand_in

    def _concept(self, box: str, clause: Clause, home: str) -> None:
        """Adds a concept, on a stand-in if its referent has one or is declared in another box."""
        lemma, (sense, name) = clause.symbol, clause.arguments
        if box == home and name not in self._homes and not is_constant(name):
            self._node(box, lemma, sense, name)
        else:
            if name not in self._homes and not is_constant(name):
                self._node(home, *_ENTITY, name)
            name = self._stand_in(box, name, lemma, sense)
        self.sources[Clause(box, lemma, (sense, name))] = clause

    def _role(self, box: str, clause: Clause) -> None:
        """Adds a role, turned round or from a stand-in if it does not fit as it is."""
        symbol, (source, target) = self._symbol(clause.symbol), clause.arguments
        if not self._fits(box, source, target):
            if symbol in _CONVERSES and self._fits(box, target, source):
                self.losses.append("the direction of comparisons, which are turned round")
                symbol, source, target = _CONVERSES[symbol], target, source
            else:
                source = self._stand_in(box, source, *_ENTITY)
        self._edge(source, symbol, target)

    def _symbol(self, symbol: str) -> str:
        """Returns SBN's name for a role or comparison."""
        if len(SIGNATURES[Dialect.SBN].get(symbol, "")) == 2:
            return symbol
        new = _RENAMED.get(symbol) or _RENAMED.get(symbol.partition("_")[0])
        if not new and symbol in self._own_roles:
            return symbol
        lost = f"symbols that SBN lacks, which become {_ANY_ROLE}"
        self.losses.append("the names of symbols that SBN calls otherwise" if new else lost)
        return new or _ANY_ROLE

    def _fits(self, box: str, source: str, target: str) -> bool:
        """Tells whether an edge would start in its own box and close no cycle."""
        if self._homes.get(source) != box:
            return False
        reached, pending = {target}, [target]
        while pending:
            new = [node for node in self._successors[pending.pop()] if node not in reached]
            reached.update(new)
            pending += new
        return source not in reached
