import pytest
from hypothesis import given

from drsparse.errors import DrsparseError
from drsparse.formats.term import format_term, parse_term
from drsparse.logic.drs_grammar import FREE_FORM
from drsparse.logic.templates import mask, templatise
from tests.strategies import terms

TERM = parse_term("drs([x1], [named(x1, oslo, geo), pred(x1, city, n.01)])")


def test_a_full_template_has_a_slot_for_every_constant():
    template, constants = templatise(TERM)
    assert format_term(template.numbered()) == "drs([x1], [named(x1, $1, $2), pred(x1, $3, $4)])"
    assert constants == ("oslo", "geo", "city", "n.01")


def test_a_partial_template_is_shared_by_terms_that_differ_in_its_slots():
    other = parse_term("drs([x1], [named(x1, nile, geo), pred(x1, river, n.01)])")
    assert templatise(TERM, [FREE_FORM]) == (templatise(other, [FREE_FORM])[0], ("oslo", "city"))
    assert templatise(TERM, only=["oslo"])[1] == ("oslo",)


def test_masking_puts_one_blank_in_every_slot():
    masked, constants = mask(TERM, [FREE_FORM])
    assert masked == parse_term('drs([x1], [named(x1, "[MASK]", geo), pred(x1, "[MASK]", n.01)])')
    assert constants == ("oslo", "city")


def test_a_template_refuses_the_wrong_number_of_constants():
    with pytest.raises(DrsparseError, match="takes 4 constants, not 1"):
        templatise(TERM)[0].fill(["oslo"])


@given(terms())
def test_refilling_a_partial_template_gives_the_term_back(term):
    template, constants = templatise(term, [FREE_FORM])
    assert template.fill(constants) == term


def test_refilling_gives_every_gmb_sentence_back(gmb_terms):
    for term in gmb_terms["sentences"]:
        template, constants = templatise(term)
        assert template.fill(constants) == term
