import pytest
from hypothesis import given

from drsparse.formats.term import format_term, parse_term
from drsparse.logic.referents.variables import free_variables, renumber
from tests.strategies import terms


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("lam(v0, drs([x7, e3, x2], [eq(x2, x7)]))", "lam(v1, drs([x1, e1, x2], [eq(x2, x1)]))"),
        # The clash in the GMB's lexical terms: inside the box, v0 is the referent.
        (
            "lam(v0, app(v0, drs([v0], [eq(v0, v0)])))",
            "lam(v1, app(v1, drs([x1], [eq(x1, x1)])))",
        ),
        (
            "drs([x5], [not(drs([x5], [eq(x5, x5)])), eq(x5, x5)])",
            "drs([x1], [not(drs([x2], [eq(x2, x2)])), eq(x1, x1)])",
        ),
        (
            "merge(drs([], [eq(x9, x9)]), drs([x9], []))",
            "merge(drs([], [eq(x1, x1)]), drs([x1], []))",
        ),
    ],
)
def test_renumbering_keeps_each_use_with_its_declaration(before, after):
    assert format_term(renumber(parse_term(before))) == after


def test_a_referent_is_free_outside_its_negation():
    term = parse_term("drs([x1], [not(drs([x2], [])), eq(x1, x2)])")
    assert list(map(str, free_variables(term))) == ["x2"]


@given(terms())
def test_a_term_in_order_is_left_as_it_is(term):
    assert renumber(term) == term
    assert not free_variables(term)
