"""Whether two meanings are the same, up to the names of their variables and their order."""

import itertools
from collections.abc import Hashable, Iterator
from typing import TypeAlias

from drsparse.logic.clausal.clauses import Clauses, Meaning, is_constant
from drsparse.logic.flattening import to_clauses
from drsparse.logic.referents.renaming import find_renaming
from drsparse.logic.referents.variables import free_variables, renumber
from drsparse.logic.terms import Constant, Term, Variable, split

# A label, and the nodes that it holds of. A node is anything that has no name of its own.
_Fact: TypeAlias = tuple[Hashable, tuple[Hashable, ...]]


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
    return not ordered and find_renaming(sides[0], sides[1]) is not None


def _clause_facts(meaning: Clauses) -> Iterator[_Fact]:
    for box, symbol, arguments in meaning.clauses:
        label = symbol, tuple(name if is_constant(name) else None for name in arguments)
        yield label, (box, *itertools.filterfalse(is_constant, arguments))


def _term_facts(term: Term) -> list[_Fact]:
    """Returns a term's tree as facts, each of which ties a node to its parent.

    The items of a list all have the same label, so their order does not count.
    """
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
    """Numbers the nodes in order of first occurrence, so that their names do not count."""
    numbers: dict[Hashable, int] = {}
    return [
        (label, tuple([numbers.setdefault(node, len(numbers)) for node in nodes]))
        for label, nodes in facts
    ]
