"""SBN in the shape of Kamp and Reyle (1993), with their operators, and with its scope spelt out.

SBN writes *every* and *or* as nested negations, can leave the antecedent of *if* in the main box,
and puts a name wherever its word stands. Here each gets the box that it has in the formula. The
names of referents and boxes stay, and so do the discourse relations.
"""

import collections
from collections.abc import Iterator
from typing import NamedTuple

from drsparse.errors import DrsparseError
from drsparse.logic.boxes.conditionals import is_link
from drsparse.logic.boxes.sbn_reading import is_one_box, joined_boxes, marks_scope
from drsparse.logic.checks.gmb_rules import Scopes, clause_faults
from drsparse.logic.classical import with_explicit_scope
from drsparse.logic.clausal.clauses import (
    Clause,
    Clauses,
    Dialect,
    Meaning,
    fresh_names,
    is_constant,
)
from drsparse.logic.clausal.signatures import UNARY_OPERATORS

_CONNECTIVES = frozenset({"IMP", "DIS", *UNARY_OPERATORS.values()})
_CLAUSE_SORTS = "et"  # A box with an event or a time holds a clause, and not only a noun phrase.


class Textbook(NamedTuple):
    """Clauses with `NOT`, `IMP` and `DIS`, and for each one the clauses of SBN that it shows."""

    meaning: Clauses
    sources: dict[Clause, list[Clause]]


def is_sbn(meaning: Meaning) -> bool:
    """Tells whether a meaning is SBN, as a graph or as clauses."""
    return isinstance(meaning, Clauses) and meaning.dialect in (Dialect.SBN, Dialect.PMB5)


def to_textbook(meaning: Clauses) -> Textbook | None:
    """Returns SBN's clauses in the textbooks' shape, which has the same truth conditions.

    Returns `None` if there is only one box, or if the boxes make no tree.

    >>> from drsparse.formats.pmb.sbn_syntax import parse_sbn
    >>> every_cat_purrs = parse_sbn("NEGATION <1 cat.n.01 NEGATION <1 purr.v.01 Agent -1")
    >>> print(to_textbook(every_cat_purrs).meaning.clauses[-1])
    b1 IMP b2 b3
    """
    if is_one_box(meaning) or marks_scope(meaning):
        return None
    try:
        explicit = with_explicit_scope(meaning)
    except DrsparseError:
        return None
    fresh = fresh_names("b", Clauses((*meaning.clauses, *explicit.clauses)))
    clauses = _lifted(_with_operators(explicit.clauses, fresh), meaning)
    if any(clause_faults(Clauses(tuple(clauses)))):
        return None
    folder = _Folder(clauses, fresh)
    folded = sorted(folder.clauses(), key=lambda clause: clause.symbol in _CONNECTIVES)
    return Textbook(Clauses(tuple(folded)), _sources(folded, meaning, folder.negation_boxes))


def _disjunction(box: str, disjuncts: list[str], fresh: Iterator[str]) -> Iterator[Clause]:
    """Yields the `DIS` clauses that join any number of disjuncts in `box`.

    `DIS` takes two boxes, so all but the first disjunct go into a new box, and so on.
    """
    *firsts, last_but_one, last = disjuncts
    for disjunct in firsts:
        yield Clause(box, "DIS", (disjunct, box := next(fresh)))
    yield Clause(box, "DIS", (last_but_one, last))


def _with_operators(clauses: tuple[Clause, ...], fresh: Iterator[str]) -> list[Clause]:
    """Rewrites SBN's negations, modals and alternations as `NOT`, `POS`, `NEC` and `DIS`."""
    written, alternatives = [], collections.defaultdict(list)
    for clause in clauses:
        if is_link(clause) and clause.symbol == "ALTERNATION":
            alternatives[clause.box].append(clause)
        elif is_link(clause) and clause.symbol in UNARY_OPERATORS:
            written.append(clause._replace(symbol=UNARY_OPERATORS[clause.symbol]))
        else:
            written.append(clause)
    for box, links in alternatives.items():
        disjuncts = [link.arguments[0] for link in links]
        written += _disjunction(box, disjuncts, fresh) if len(links) > 1 else links
    return written


def _lifted(clauses: list[Clause], source: Clauses) -> list[Clause]:
    """Moves what holds outside its own box to the outermost box of its sentence.

    That is what is presupposed, and each referent that is used out of reach of its box.
    """
    scopes = Scopes(Clauses(tuple(clauses)))
    strays = collections.defaultdict(set)
    for _, name in scopes.out_of_reach():
        strays[scopes.host(scopes.homes[name])].add(name)
    hosts = joined_boxes(c for c in source.clauses if c.symbol == "CONJUNCTION" and is_link(c))
    written_in = {clause.content: hosts.get(clause.box, clause.box) for clause in source.clauses}

    def lifted(clause: Clause) -> Clause:
        variables = {name for name in clause.arguments if not is_constant(name)}
        if not variables or not variables <= scopes.homes.keys():
            return clause
        if not scopes.is_asserted(clause.box) and not variables <= strays[scopes.host(clause.box)]:
            return clause
        boxes = (written_in.get(clause.content, clause.box), clause.box)
        outermost = next(filter(None, map(scopes.sentence, boxes)), clause.box)
        return clause._replace(box=outermost)

    return list(map(lifted, clauses))


class _Folder:
    """Rewrites `¬(¬A ¬B)` as `A ∨ B`, and then `¬(A ¬B)` as `A ⇒ B`.

    Attributes:
        negation_boxes: For the first `DIS` of each disjunction, the box that held its negations.
    """

    def __init__(self, clauses: list[Clause], fresh: Iterator[str]) -> None:
        self.negation_boxes: dict[Clause, str] = {}
        self._fresh = fresh
        self._contents: dict[str, list[Clause]] = collections.defaultdict(list)
        for clause in clauses:
            self._contents[clause.box].append(clause)
        for fold in (self._fold_disjunction, self._fold_implication):
            for negation in (clause for clause in clauses if clause.symbol == "NOT"):
                if negation in self._contents[negation.box]:
                    fold(negation, *negation.arguments)

    def clauses(self) -> list[Clause]:
        return [clause for contents in self._contents.values() for clause in contents]

    def _negations(self, box: str) -> list[Clause]:
        return [clause for clause in self._contents[box] if clause.symbol == "NOT"]

    def _sorts(self, box: str) -> set[str]:
        return {names[0][0] for _, symbol, names in self._contents[box] if symbol == "REF"}

    def _replace(self, old: Clause, new: Clause) -> None:
        contents = self._contents[old.box]
        contents[contents.index(old)] = new

    def _fold_disjunction(self, negation: Clause, box: str) -> None:
        """Turns the negation of a box that holds only negations into a disjunction."""
        if len(inner := self._negations(box)) > 1 and inner == self._contents[box]:
            disjuncts = [clause.arguments[0] for clause in inner]
            first, *others = _disjunction(negation.box, disjuncts, self._fresh)
            self._replace(negation, first)
            self._contents |= {box: []} | {clause.box: [clause] for clause in others}
            self.negation_boxes[first] = box

    def _fold_implication(self, negation: Clause, box: str) -> None:
        """Turns the negation of a box with referents and a negation into an implication.

        Of three nested negations, as in *no man loves every woman*, the inner two are the pair.
        """
        if not (self._sorts(box) and (inner := self._negations(box))):
            return
        [consequent] = inner[-1].arguments
        sorts = self._sorts(consequent)
        if not (sorts and sorts.isdisjoint(_CLAUSE_SORTS) and self._negations(consequent)):
            self._contents[box].remove(inner[-1])
            self._replace(negation, Clause(negation.box, "IMP", (box, consequent)))


def _sources(
    clauses: list[Clause], source: Clauses, negation_boxes: dict[Clause, str]
) -> dict[Clause, list[Clause]]:
    """Returns, for each textbook clause, the clauses of the SBN `source` that it stands for.

    A connective stands for the links that open its boxes. Any other clause stands for the one with
    its symbol and arguments.
    """
    unmoved = {clause.content: clause for clause in source.clauses}
    openers = {clause.arguments[0]: clause for clause in source.clauses if is_link(clause)}
    sources = {}
    for clause in clauses:
        if clause.symbol in _CONNECTIVES:
            boxes = (negation_boxes.get(clause), *clause.arguments)
            sources[clause] = [openers[box] for box in boxes if box in openers]
        else:
            sources[clause] = [unmoved[clause.content]] if clause.content in unmoved else []
    return sources
