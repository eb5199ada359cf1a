"""Declaring referents among a box's conditions loses nothing."""

from hypothesis import given
from hypothesis import strategies as st

from drsparse.formats.term import parse_term
from drsparse.logic.drs_grammar import DRS_GRAMMAR
from drsparse.logic.tokens import to_tokens
from drsparse.logic.wellformed import term_fault
from drsparse.parsers.seq2seq.late_referents import declare_first, declare_late, late_grammar
from tests.strategies import terms


def late(text):
    return " ".join(to_tokens(declare_late(parse_term(text))))


def test_a_referent_is_declared_before_the_first_condition_that_has_it_at_any_depth():
    assert late("drs([x1, e1], [pred(x1, dog, n.01), not(drs([], [eq(e1, x1)]))])") == (
        "drs( [ ] [ new( x1 ) pred( x1 dog n.01 ) new( e1 ) not( drs( [ ] [ eq( e1 x1 ) ] ) ) ] )"
    )


def test_referents_keep_their_order_and_an_unused_one_comes_last():
    assert late("drs([x1, x2, x3], [eq(x2, x2), eq(x1, x1)])") == (
        "drs( [ ] [ new( x1 ) new( x2 ) eq( x2 x2 ) eq( x1 x1 ) new( x3 ) ] )"
    )


@given(terms(st.sampled_from(["dog", "new"]), depth=3))
def test_any_term_stays_in_scope_and_comes_back_exactly(term):
    assert term_fault(moved := declare_late(term), late_grammar(DRS_GRAMMAR)) is None
    assert declare_first(moved) == term


def test_real_terms_come_back_exactly(gmb_terms):
    real = gmb_terms["sentences"][::8]
    assert [declare_first(declare_late(term)) for term in real] == real
