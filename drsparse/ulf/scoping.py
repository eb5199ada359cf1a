"""The scoped readings of a ULF."""

import itertools
import math
import re
from collections.abc import Iterator

from drsparse.errors import LimitError
from drsparse.ulf.checking import class_of, restore_shifters
from drsparse.ulf.composition import OPERATORS, atom_class
from drsparse.ulf.macros import LAMBDA, SENTENCES, expand, uninvert, variables
from drsparse.ulf.trees import (
    TENSES,
    Path,
    Ulf,
    at,
    atoms,
    put,
    replace,
    rewrite,
    suffix,
    walk,
    without,
)

MAX_FLOATERS, MAX_COPIES = 60, 2048
STRONG = ("every.d", "each.d", "all.d", "most.d", "no.d", "few.d", "both.d", "neither.d")
_MOODS = ("?", "!", ".?")
_is_variable = re.compile(r"[xyz]\d*").fullmatch


def readings(ulf: Ulf) -> Iterator[Ulf]:
    """Yields each scoped reading of a ULF.

    Determiner phrases, tense, coordinators and one-word sentence operators float to the front of
    their clause, in every order. Only a determiner phrase that is not `STRONG` can leave its
    clause. In the first reading, tense has the widest scope, and the rest follow the order of the
    words.

    >>> next(readings((("the.d", "boy.n"), ("past", "go.v"))))
    ('past', ('the.d', 'x', ('x', 'boy.n'), ('x', 'go.v')))
    """
    seen, ulf = set(), expand(uninvert(restore_shifters(ulf)))
    lists = [node for _, node in walk(ulf) if isinstance(node, tuple)]
    copies = math.prod(
        len(n) // 2 + 1 for n in lists if _is_coordination(n) and not any(_clauses(n))
    )
    if copies > MAX_COPIES or len(list(_floaters(ulf, (), frozenset(), True))) > MAX_FLOATERS:
        raise LimitError(
            f"too large to scope: the limits are {MAX_FLOATERS} scoping items, and "
            f"{MAX_COPIES} combinations of conjuncts"
        )
    for reading in _scoped(ulf, frozenset()):
        if reading not in seen:
            seen.add(reading)
            yield reading


def _scoped(clause: Ulf, bound: frozenset[str]) -> Iterator[Ulf]:
    """Yields the readings of a clause, giving each scoping item the widest scope in turn.

    `bound` has the variables that are bound further out.
    """
    if isinstance(clause, str):
        yield clause
        return
    if moods := [index for index, item in enumerate(clause) if item in _MOODS and len(clause) > 1]:
        yield from _floated(clause, (moods[0],), bound)
        return
    found = list(_floaters(clause, (), bound, own=True))
    own = sorted((p for p, own in found if own), key=lambda p: not _is_tensed(at(clause, p)))
    if not own:
        yield from _inside(clause, bound)
    for path in own + [path for path, own in found if not own]:
        yield from _floated(clause, path, bound)


def _floated(clause: Ulf, path: Path, bound: frozenset[str]) -> Iterator[Ulf]:
    """Yields the readings of a clause in which the item at `path` has the widest scope."""
    node = at(clause, path)
    if isinstance(node, str):
        yield from ((node, body) for body in _scoped(without(clause, path), bound))
    elif _is_tensed(node):
        yield from ((node[0], body) for body in _scoped(put(clause, path, node[1]), bound))
    elif _is_coordination(node):
        copies = [item if suffix(item) == "cc" else put(clause, path, item) for item in node]
        yield from _each(copies, [True] * len(copies), bound)
    else:
        determiner, noun = node
        name = next(variables((clause, *bound)))
        restrictor = replace(noun[2], noun[1], name) if noun[0] == LAMBDA else (name, noun)
        for pair in _each([restrictor, put(clause, path, name)], [True, True], bound | {name}):
            yield determiner, name, *pair


def _floaters(
    node: Ulf, path: Path, bound: frozenset[str], own: bool
) -> Iterator[tuple[Path, bool]]:
    """Yields the path of each item that may float out of a subtree, and whether it is `own`.

    An own item belongs to the clause that is being scoped, and not to a subordinate one.
    """
    if isinstance(node, str):
        if own and atom_class(node) == "F":
            yield path, True
        return
    if _is_determiner_phrase(node):
        is_closed = all(name in bound for name in _free(node))
        if own or (node[0] not in STRONG and is_closed):
            yield path, own
        own = False
    elif own and _is_tensed(node):
        yield path, True
    elif _is_coordination(node):
        if own and not any(_clauses(node)):
            yield path, True
        own = False
    if node[0] != '|"|':
        for index, (child, is_clause) in enumerate(zip(node, _clauses(node), strict=True)):
            if len(node) > 1 or isinstance(child, tuple):
                yield from _floaters(child, (*path, index), bound, own and not is_clause)


def _inside(node: Ulf, bound: frozenset[str]) -> Iterator[Ulf]:
    """Yields each way to scope the subordinate clauses of a subtree."""
    if isinstance(node, str) or node[0] == '|"|':
        return iter([node])
    return _each(list(node), _clauses(node), bound | {str(node[1])} if node[0] == LAMBDA else bound)


def _each(
    items: list[Ulf], clauses: list[bool], bound: frozenset[str]
) -> Iterator[tuple[Ulf, ...]]:
    """Yields each combination of the items' readings. `clauses` says which items are clauses.

    Unlike `itertools.product`, it does not list every item's readings first, as there may be too
    many.
    """
    if len(items) == 1:
        return ((one,) for one in (_scoped if clauses[0] else _inside)(items[0], bound))
    half = len(items) // 2
    return (
        (*first, *second)
        for first in _each(items[:half], clauses[:half], bound)
        for second in _each(items[half:], clauses[half:], bound)
    )


def _clauses(node: tuple[Ulf, ...]) -> list[bool]:
    """Returns which children are clauses of their own."""
    head = node[0]
    if head == LAMBDA or suffix(head) == "ps" or OPERATORS.get(str(head)) in ("THAT", "KE", "PU"):
        return [False, *[True] * (len(node) - 1)]
    sentences = [_is_sentence(child) for child in node]
    return sentences if sum(sentences) > 1 or _is_coordination(node) else [False] * len(node)


def _is_sentence(node: Ulf) -> bool:
    def plain(part: Ulf) -> Ulf:
        if isinstance(part, str):
            return "it.pro" if _is_variable(part) else "mod-n" if part == "poss-by" else part
        return "thing.n" if part[0] == LAMBDA else part

    if isinstance(node, str):
        return False
    return bool(_is_variable(str(node[0]))) or class_of(rewrite(node, plain)) in SENTENCES


def _free(node: Ulf) -> set[str]:
    """Returns the variables of a subtree that no λ in it binds."""
    if isinstance(node, str):
        return {node} if _is_variable(node) else set()
    names = set(itertools.chain.from_iterable(map(_free, node)))
    return names - set(atoms(node[1])) if node[0] == LAMBDA else names


def _is_tensed(node: Ulf) -> bool:
    return isinstance(node, tuple) and len(node) == 2 and node[0] in TENSES


def _is_coordination(node: tuple[Ulf, ...]) -> bool:
    return len(node) > 2 and any(suffix(item) == "cc" for item in node)


def _is_determiner_phrase(node: tuple[Ulf, ...]) -> bool:
    return len(node) == 2 and (suffix(node[0]) == "d" or node[0][0] in ("nquan", "fquan"))
