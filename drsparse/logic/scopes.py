"""What each box of a meaning lies inside of: negations, conditionals, modals and propositions."""

import collections
import enum
from collections.abc import Iterator

from drsparse.logic.boxes.outline import Kind, Outline, inner_boxes
from drsparse.logic.classical import with_explicit_scope
from drsparse.logic.clausal.clauses import Clause, Clauses
from drsparse.logic.textbook import to_textbook


class Scope(enum.StrEnum):
    """A way for a box to lie in another without being asserted there."""

    NEGATION = enum.auto()
    ANTECEDENT = enum.auto()
    CONSEQUENT = enum.auto()
    DISJUNCT = enum.auto()
    POSSIBILITY = enum.auto()
    NECESSITY = enum.auto()
    PROPOSITION = enum.auto()
    QUESTION = enum.auto()


# For each symbol, the scope of each of its boxes. Any other relation asserts its boxes.
_OPENED = {
    symbol: scopes
    for symbols, scopes in {
        "NEGATION NOT": [Scope.NEGATION],
        "POSSIBILITY POS": [Scope.POSSIBILITY],
        "NECESSITY NEC": [Scope.NECESSITY],
        "ATTRIBUTION": [Scope.PROPOSITION],
        "CONDITION IMP": [Scope.ANTECEDENT, Scope.CONSEQUENT],
        "ALTERNATION DIS": [Scope.DISJUNCT, Scope.DISJUNCT],
        "DUP": [Scope.QUESTION, Scope.QUESTION],
    }.items()
    for symbol in symbols.split()
}


def with_scopes(meaning: Clauses) -> tuple[Clauses, dict[str, tuple[Scope, ...]]]:
    """Returns the clauses with each in the box where it is true, and the scopes around each box.

    The scopes come outermost first. SBN is read in the textbooks' shape, so *every* is a
    conditional and not two negations.
    """
    if not meaning.clauses:
        return meaning, {}
    textbook = to_textbook(meaning)
    meaning = textbook.meaning if textbook else with_explicit_scope(meaning)
    outline = Outline(meaning)
    inner: dict[str, list[tuple[str, Scope | None]]] = collections.defaultdict(list)
    for place, (clause, kind) in enumerate(zip(meaning.clauses, outline.kinds, strict=True)):
        owned = (pair for pair in _opened(clause, kind) if outline.owns(pair[0], place))
        inner[clause.box].extend(owned)
    for box, presupposed in outline.presupposed.items():
        inner[box] += [(other, None) for other, _ in presupposed]
    scopes: dict[str, tuple[Scope, ...]] = {outline.main: ()}
    for box in (boxes := [outline.main]):
        for other, scope in inner[box]:
            scopes[other] = (*scopes[box], scope) if scope else scopes[box]
            boxes.append(other)
    return meaning, scopes


def _opened(clause: Clause, kind: Kind) -> Iterator[tuple[str, Scope | None]]:
    """Yields each box that a clause points at, with its scope unless it is asserted."""
    scopes = [Scope.PROPOSITION] if kind is Kind.CONTENT else _OPENED.get(clause.symbol)
    for number, box in enumerate(inner_boxes(clause, kind)):
        yield box, scopes[min(number, len(scopes) - 1)] if scopes else None
