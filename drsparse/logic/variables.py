"""Which declaration each variable belongs to, and renaming that respects it."""

import collections

from drsparse.logic.cursor import Cursor
from drsparse.logic.grammar import Declare, Use
from drsparse.logic.pmb_grammar import PMB_GRAMMAR
from drsparse.logic.terms import Term, Variable
from drsparse.logic.tokens import assemble, to_tokens


def free_variables(term: Term) -> frozenset[Variable]:
    """Returns the variables that `term` uses where no declaration of them is accessible."""
    cursor = Cursor(PMB_GRAMMAR)
    free = set()
    for token in to_tokens(term):
        bound = token in cursor.accessible
        if isinstance(cursor.advance(token).leaf, Use) and not bound:
            free.add(Variable.named(token))
    return frozenset(free)


def renumber(term: Term, *, keep_free: bool = False) -> Term:
    """Numbers the variables of each sort from 1, in order of first occurrence.

    Each declaration gets a name of its own, of a sort that its slot allows. A variable that is
    used out of reach of its declaration stays tied to it, unless `keep_free` says to treat it
    as free and leave its name alone.
    """
    kept = set(map(str, free_variables(term))) if keep_free else set()
    counts: collections.Counter[str] = collections.Counter()

    def fresh(sort: str) -> str:
        counts[sort] += 1
        name = f"{sort}{counts[sort]}"
        return fresh(sort) if name in kept else name

    cursor = Cursor(PMB_GRAMMAR)
    names: list[str] = []  # The new name of each of `cursor.accessible`.
    latest: dict[str, str] = {}
    declared: set[str] = set()
    moves = []
    for token in to_tokens(term):
        del names[len(cursor.accessible) :]
        bound = _last_index(cursor.accessible, token)
        move, name = cursor.advance(token), token
        if isinstance(move.leaf, Declare):
            if token in declared or token not in latest:
                sorts = move.leaf.sorts
                latest[token] = fresh(token[0] if token[0] in sorts else sorts[0])
            declared.add(token)
            names.append(name := latest[token])
        elif isinstance(move.leaf, Use) and bound is not None:
            name = names[bound]
        elif isinstance(move.leaf, Use) and not keep_free:
            name = latest[token] = latest.get(token) or fresh(token[0])
        moves.append((name, move))
    return assemble(moves)


def _last_index(names: list[str], name: str) -> int | None:
    return len(names) - 1 - names[::-1].index(name) if name in names else None
