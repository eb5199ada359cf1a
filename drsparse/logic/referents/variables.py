"""Which declaration each variable belongs to, and renaming that respects it."""

import collections
from collections.abc import Callable, Iterator

from drsparse.logic.pmb_grammar import PMB_GRAMMAR
from drsparse.logic.syntax.cursor import Cursor
from drsparse.logic.syntax.grammar import Declare, Move, Use
from drsparse.logic.terms import Term, Variable, subterms
from drsparse.logic.tokens import assemble, to_tokens


def free_variables(term: Term) -> frozenset[Variable]:
    """Returns the variables that `term` uses where no declaration of them is accessible."""
    return frozenset(
        Variable.named(token)
        for token, move, binder in _bindings(term)
        if isinstance(move.leaf, Use) and binder is None
    )


def renumber(term: Term, *, keep_free: bool = False) -> Term:
    """Numbers the variables of each sort from 1, in order of first occurrence.

    Each declaration gets a name of its own, of a sort that its slot allows. A variable that is
    used out of reach of its declaration stays tied to it, unless `keep_free` says to treat it
    as free and leave its name alone.
    """
    names = _Names(set(map(str, free_variables(term))) if keep_free else set())
    return _renamed(term, lambda _, sort: names.fresh(sort), keep_free)


def uniquely_named(term: Term) -> Term:
    """Gives each declaration a name of its own. The first declaration of a name keeps it."""
    untaken = {str(node) for node in subterms(term) if type(node) is Variable}
    names = _Names(set(untaken))

    def name(old: str, sort: str) -> str:
        if old in untaken and old[0] == sort:
            untaken.remove(old)
            return old
        return names.fresh(sort)

    return _renamed(term, name, keep_free=False)


def fresh_variables(sort: str, term: Term) -> Iterator[Variable]:
    """Yields the variables of a sort that `term` does not have, the lowest first."""
    names = _Names({str(node) for node in subterms(term) if type(node) is Variable})
    while True:
        yield Variable.named(names.fresh(sort))


class _Names:
    def __init__(self, reserved: set[str]) -> None:
        self._reserved = reserved
        self._counts: collections.Counter[str] = collections.Counter()

    def fresh(self, sort: str) -> str:
        self._counts[sort] += 1
        while (name := f"{sort}{self._counts[sort]}") in self._reserved:
            self._counts[sort] += 1
        return name


def _renamed(term: Term, rename: Callable[[str, str], str], keep_free: bool) -> Term:
    """Renames each variable of a term together with its uses.

    `rename` gives the new name, from the old one and the sort that it must have. With `keep_free`,
    free variables keep their names.
    """
    latest: dict[str, str] = {}
    declared: set[str] = set()
    moves: list[tuple[str, Move]] = []
    for token, move, binder in _bindings(term):
        name = token
        if isinstance(move.leaf, Declare):
            if token in declared or token not in latest:
                sorts = move.leaf.sorts
                latest[token] = rename(token, token[0] if token[0] in sorts else sorts[0])
            declared.add(token)
            name = latest[token]
        elif isinstance(move.leaf, Use) and binder is not None:
            name = moves[binder][0]
        elif isinstance(move.leaf, Use) and not keep_free:
            name = latest[token] = latest.get(token) or rename(token, token[0])
        moves.append((name, move))
    return assemble(moves)


def _bindings(term: Term) -> Iterator[tuple[str, Move, int | None]]:
    """Yields each token with its move, and the place of the declaration that binds it, if any."""
    cursor = Cursor(PMB_GRAMMAR)
    places: dict[str, list[int]] = {}  # Of each name's accessible declarations, innermost last.
    in_order: list[list[int]] = []  # The list that each of `cursor.accessible` is in.
    for place, token in enumerate(to_tokens(term)):
        while len(in_order) > len(cursor.accessible):
            in_order.pop().pop()
        binders = places.get(token)
        move = cursor.advance(token)
        yield token, move, binders[-1] if binders else None
        if type(move.leaf) is Declare:
            in_order.append(places.setdefault(token, []))
            in_order[-1].append(place)
