"""A formula in pieces, each with the CSS classes of the clause that it comes from."""

import collections
from collections.abc import Mapping

from drsparse.formats.drawings.drawing import drawing
from drsparse.formats.reasoners.fol import pieces
from drsparse.logic.boxes.outline import Kind, classify
from drsparse.logic.clausal.clauses import Clause, Clauses, Meaning, is_constant
from drsparse.logic.first_order import (
    ACCESSIBLE,
    Atom,
    Connective,
    Formula,
    Quantifier,
    atoms,
    to_first_order,
)

_CONNECTIVES = {"NOT": "not", "DIS": "or", "IMP": "implies", "POS": ACCESSIBLE, "NEC": ACCESSIBLE}


def marked_formula(meaning: Meaning, marks: Mapping[Clause, str]) -> list[tuple[str, str]]:
    """Returns the pieces of a meaning's formula, each with the CSS classes of its clause.

    A referent that another sentence declares is left free, and gets no quantifier.
    """
    formula, marker = to_first_order(meaning), _Marker(drawing(meaning).items, marks)
    if isinstance(formula, Quantifier) and marker.are_free(formula.variables):
        formula = formula.body
    return [(text, marker.mark(part) if part else "") for text, part in pieces(formula)]


class _Marker:
    """Finds the CSS classes of each part of a formula.

    A variable or an atom is found by its content, and a connective by its place in the order.
    """

    def __init__(self, clauses: list[Clause], marks: Mapping[Clause, str]) -> None:
        self._marks: dict[str | tuple[str, ...], str] = {}
        self._queues: dict[str, collections.deque[str]] = collections.defaultdict(collections.deque)
        self._inequalities: set[Formula] = set()
        self._used = {name for c in clauses for name in c.arguments if not is_constant(name)}
        for clause, kind in zip(clauses, classify(Clauses(tuple(clauses))), strict=True):
            mark = marks.get(clause, "")
            if kind is Kind.REFERENT:
                self._marks[clause.arguments[0]] = mark
            elif kind is Kind.CONTENT:
                self._marks[clause.symbol, clause.arguments[0]] = mark
            elif kind is Kind.OPERATOR and clause.symbol in _CONNECTIVES:
                self._queues[_CONNECTIVES[clause.symbol]].append(mark)
            elif kind in (Kind.CONCEPT, Kind.BASIC) and mark:
                atom = next(atoms(to_first_order(Clauses((clause,)))))
                self._marks[atom.predicate, *atom.arguments] = mark
                if clause.symbol == "NEQ":
                    self._inequalities.add(atom)

    def are_free(self, names: tuple[str, ...]) -> bool:
        """Tells whether the clauses use all of these referents and declare none."""
        return self._used.issuperset(names) and self._marks.keys().isdisjoint(names)

    def _next(self, name: str) -> str:
        return self._queues[name].popleft() if self._queues[name] else ""

    def mark(self, part: Formula | str) -> str:
        match part:
            case str():
                return self._marks.get(part, "")
            case Atom(predicate, (first, *others)) if predicate != ACCESSIBLE:
                whole = self._marks.get((predicate, first, *others))
                return whole or self._marks.get((predicate, first), "")
            case Atom():
                return self._next(ACCESSIBLE)
            case Connective("not", (Atom() as atom,)) if atom in self._inequalities:
                return self.mark(atom)
            case Connective("implies", (Atom(predicate), _)) if predicate == ACCESSIBLE:
                return ""
        return self._next(part.name)
