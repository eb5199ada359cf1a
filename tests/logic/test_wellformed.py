import pytest
from hypothesis import given

from drsparse.formats.term import parse_term
from drsparse.logic.checks.gmb_rules import clause_faults
from drsparse.logic.flattening import to_clauses
from drsparse.logic.terms import Drs, Literal, Variable
from drsparse.logic.wellformed import term_fault
from tests.strategies import terms

DECLARES, USES = "drs([x1], [])", "drs([], [eq(x1, x1)])"


@pytest.mark.parametrize(
    "text",
    [
        f"merge({DECLARES}, {USES})",
        f"alfa(def, {DECLARES}, {USES})",
        f"drs([], [imp({DECLARES}, {USES})])",
        f"drs([x1], [not({USES})])",
        f"sdrs([lab(k1, {DECLARES}), lab(k2, {USES})], [rel(k1, k2, result)])",
    ],
)
def test_an_accessible_referent_may_be_used(text):
    assert term_fault(parse_term(text)) is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (USES, "x1 is used undeclared"),
        (f"drs([], [or({DECLARES}, {USES})])", "not accessible"),
        (f"drs([], [not({DECLARES}), eq(x1, x1)])", "not accessible"),
        (f"drs([], [imp({DECLARES}, {USES}), eq(x1, x1)])", "not accessible"),
        (f"drs([x1], [not({DECLARES})])", "x1 is declared twice"),
    ],
)
def test_a_scope_fault_shows_in_the_term_and_in_its_clauses(text, cause):
    term = parse_term(text)
    assert cause in term_fault(term)
    assert any(cause in reason for _, reason in clause_faults(to_clauses(term)))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"merge({USES}, {DECLARES})", "undeclared"),
        ("drs([k1], [])", "sort"),
        ("drs([x1], [pred(x1, dog, noun)])", "'noun' is not a valid sense"),
    ],
)
def test_order_sorts_and_the_shapes_of_constants_matter(text, cause):
    assert cause in term_fault(parse_term(text))


def test_a_tree_built_by_hand_is_checked_against_the_grammar():
    x1 = Variable("x", 1)
    assert "'eq' takes 2 arguments" in term_fault(Drs((x1,), (Literal("eq", (x1,)),)))


@given(terms())
def test_a_well_formed_term_has_well_formed_clauses(term):
    assert term_fault(term) is None
    assert not list(clause_faults(to_clauses(term)))


def test_every_gmb_term_is_well_formed_and_so_are_its_clauses(gmb_terms):
    for term in gmb_terms["sentences"] + gmb_terms["documents"]:
        assert term_fault(term) is None
        assert not list(clause_faults(to_clauses(term)))
