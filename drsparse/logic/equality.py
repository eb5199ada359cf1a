"""Whether two meanings are the same, up to the names of their variables and their order."""

import collections
import itertools
from collections.abc import Hashable, Iterator
from typing import TypeAlias

from drsparse.logic.clauses import Clauses, Meaning, is_constant
from drsparse.logic.flattening import to_clauses
from drsparse.logic.terms import Constant, Term, Variable, split
from drsparse.logic.variables import free_variables, renumber

# A label, and the nodes that it holds of. A node is anything that has no name of its own.
_Fact: TypeAlias = tuple[Hashable, tuple[Hashable, ...]]
_Node: TypeAlias = tuple[int, Hashable]  # Which of the two meanings it is in, and its name there.


def equal(first: Meaning, second: Meaning, *, ordered: bool = False) -> bool:
    """Tells whether renaming the bound variables of one meaning can give the other.

    Unless `ordered`, referents, conditions, segments and clauses may come in any order, and a
    repeated clause counts once. A term and clauses are compared as clauses.
    """
    if isinstance(first, Clauses) or isinstance(second, Clauses):
        sides = [list(_clause_facts(to_clauses(meaning))) for meaning in (first, second)]
    else:
        sides = [_term_facts(term) for term in (first, second)]
    if _by_first_occurrence(sides[0]) == _by_first_occurrence(sides[1]):
        return True
    return not ordered and _isomorphic(set(sides[0]), set(sides[1]))


def _clause_facts(meaning: Clauses) -> Iterator[_Fact]:
    for box, symbol, arguments in meaning.clauses:
        label = symbol, tuple(name if is_constant(name) else None for name in arguments)
        yield label, (box, *itertools.filterfalse(is_constant, arguments))


def _term_facts(term: Term) -> list[_Fact]:
    """Each operator is a node. The items of a list all hang from it by the same label."""
    free = free_variables(term)
    facts: list[_Fact] = []
    numbers = itertools.count(1)

    def hang(node: Term, slot: int, parent: int) -> None:
        if isinstance(node, Constant) or node in free:
            facts.append(((slot, node), (parent,)))
        elif isinstance(node, Variable):
            facts.append((slot, (parent, node)))
        else:
            operator, arguments = split(node)
            facts.append(((slot, operator), (parent, number := next(numbers))))
            for place, argument in enumerate(arguments):
                for item in argument if isinstance(argument, tuple) else (argument,):
                    hang(item, place, number)

    hang(renumber(term, keep_free=True), 0, 0)
    return facts


def _by_first_occurrence(facts: list[_Fact]) -> list[_Fact]:
    numbers: dict[Hashable, int] = {}
    return [
        (label, tuple([numbers.setdefault(node, len(numbers)) for node in nodes]))
        for label, nodes in facts
    ]


def _isomorphic(*sides: set[_Fact]) -> bool:
    """Colours nodes by their surroundings, and guesses only between those that look alike."""
    labels: dict[Hashable, int] = {}
    around: dict[_Node, list[tuple[int, int, list[_Node]]]] = collections.defaultdict(list)
    for side, facts in enumerate(sides):
        for label, names in facts:
            nodes: list[_Node] = [(side, name) for name in names]
            for place, node in enumerate(nodes):
                around[node].append((labels.setdefault(label, len(labels)), place, nodes))

    def refined(colours: dict[_Node, int]) -> dict[_Node, int]:
        while True:
            palette: dict[Hashable, int] = {}
            finer = {}
            for node, facts in around.items():
                view = sorted((label, at, *map(colours.get, nodes)) for label, at, nodes in facts)
                finer[node] = palette.setdefault((colours[node], *view), len(palette))
            if len(palette) == len(set(colours.values())):
                return finer
            colours = finer

    def guesses(
        colours: dict[_Node, int], alike: list[list[list[_Node]]]
    ) -> Iterator[dict[_Node, int]]:
        # Interchangeable nodes are the usual case, so first pair them all off at once.
        pairs = (pair for left, right in alike for pair in zip(left, right, strict=True))
        yield colours | {node: -n for n, pair in enumerate(pairs, 1) for node in pair}
        left, right = min(alike, key=lambda group: len(group[0]))
        yield from (colours | {left[0]: -1, other: -1} for other in right)

    pending = [iter([dict.fromkeys(around, 0)])]
    while pending:
        guess = next(pending[-1], None)
        if guess is None:
            pending.pop()
            continue
        colours = refined(guess)
        groups: dict[int, list[list[_Node]]] = collections.defaultdict(lambda: [[], []])
        for node, colour in colours.items():
            groups[colour][node[0]].append(node)
        if all(len(left) == len(right) for left, right in groups.values()):
            if not (alike := [group for group in groups.values() if len(group[0]) > 1]):
                return True
            pending.append(guesses(colours, alike))
    return False
