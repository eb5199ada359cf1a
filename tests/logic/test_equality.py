import itertools
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drsparse.logic.clausal.clauses import Clause, Clauses
from drsparse.logic.equality import equal
from drsparse.logic.substitution import replace, variables_of
from drsparse.logic.terms import Drs, Variable, map_children
from tests.gold import meaning
from tests.strategies import terms


def graph(edges):
    return Clauses(tuple(Clause("b", "Of", (f"x{one}", f"x{other}")) for one, other in edges))


def test_equality_of_clauses_agrees_with_trying_every_renaming():
    generator, verdicts = random.Random(0), set()
    for _ in range(300):
        # Each node has one edge in and one out, so no node can be told from another by looking.
        first, second = (set(enumerate(generator.sample(range(5), 5))) for _ in range(2))
        renamings = itertools.permutations(range(5))
        expected = any({(new[a], new[b]) for a, b in first} == second for new in renamings)
        assert equal(graph(first), graph(second)) == expected
        verdicts.add(expected)
    assert verdicts == {True, False}


@given(terms(depth=2), st.randoms(use_true_random=False))
def test_a_term_equals_itself_renamed_and_shuffled(term, generator):
    def shuffled(node):
        node = map_children(shuffled, node)
        if isinstance(node, Drs):
            lists = node.referents, node.conditions
            return Drs(*(tuple(generator.sample(items, len(items))) for items in lists))
        return node

    renamed = replace(term, {v: Variable(v.sort, 99 - v.index) for v in variables_of(term)})
    assert equal(term, renamed, ordered=True)
    assert equal(term, shuffled(renamed))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("drs([x1, x2], [eq(x1, x2)])", "drs([x1, x2], [eq(x1, x1)])"),
        ("drs([], [eq(x1, x1)])", "drs([], [eq(x2, x2)])"),
        ("drs([x1], [not(drs([], []))])", "drs([], [not(drs([x1], []))])"),
        ("lam(v1, lam(v2, app(v1, v2)))", "lam(v1, lam(v2, app(v2, v1)))"),
        ("drs([x1], [pred(x1, x1, n.01)])", "drs([x2], [pred(x2, x2, n.01)])"),
    ],
)
def test_different_terms_are_unequal(first, second):
    assert not equal(meaning(first), meaning(second))


def test_order_counts_only_when_asked_for():
    first, second = (meaning(f"drs([x1, x2], [eq({pair})])") for pair in ("x1, x2", "x2, x1"))
    assert (equal(first, second), equal(first, second, ordered=True)) == (True, False)


def test_a_thousand_interchangeable_referents_take_no_search():
    pairs = [(2 * n, 2 * n + 1) for n in range(500)]
    assert equal(graph([*pairs, (-1, -1)]), graph([(-1, -1), *pairs]))
