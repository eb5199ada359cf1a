import pytest

from drsparse import DrsparseError
from drsparse.errors import LimitError
from drsparse.formats.structure import term_losses
from drsparse.formats.term import format_term
from drsparse.logic.clausal.clauses import Clause, Clauses
from drsparse.logic.equality import equal
from drsparse.logic.nesting import to_term
from drsparse.logic.referents.variables import free_variables
from tests.gold import meaning, pmb_sample


@pytest.mark.parametrize(
    ("clauses", "term"),
    [
        ('b1 REF t1 | b1 TPR t1 "now"', "drs([t1], [comp(t1, const(now), TPR)])"),
        ('b1 REF foo | b1 Name foo "tom"', "drs([x1], [role(x1, const(tom), Name)])"),
        ("b1 REF x1 | b1 NEGATION b2", "drs([x1], [link(drs([], []), NEGATION)])"),
        ("b2 EQU x1 x1 | b1 REF x1", "alfa(projected, drs([x1], []), drs([], [eq(x1, x1)]))"),
        ("b1 REF x1 | b1 PRESUPPOSITION b2", "alfa(presupposition, drs([x1], []), drs([], []))"),
        (
            "b1 REF x1 | b1 RESULT b2",
            "sdrs([lab(k1, drs([x1], [])), lab(k2, drs([], []))], [drel(k1, k2, RESULT)])",
        ),
        (
            "b1 DRS b2 | b1 DRS b3 | b1 REL_NOT b2 b3",
            "sdrs([lab(k2, drs([], [])), lab(k3, drs([], []))], [rel(k2, k3, not)])",
        ),
        (
            'b1 Timex v1 "-0044XXXX" | b1 Card v1 "2"',
            "lam(v1, drs([], [timex(v1, date(-0044, XX, XX)), card(v1, 2, eq)]))",
        ),
    ],
)
def test_clauses_become_the_term_that_flattens_to_them(clauses, term):
    assert format_term(to_term(meaning(clauses))) == term
    assert equal(meaning(term), meaning(clauses))


def test_a_loose_box_that_needs_a_local_referent_stays_within_its_reach():
    his_mother = meaning("b1 IMP b2 b3 | b2 REF x1 | b4 REF x2 | b4 Of x2 x1 | b3 Theme x1 x2")
    assert format_term(to_term(his_mother)) == (
        "drs([], [imp(drs([x1], []), "
        "alfa(projected, drs([x2], [role(x2, x1, Of)]), drs([], [role(x1, x2, Theme)])))])"
    )


def test_gold_clauses_give_terms_with_no_free_variable(corpora):
    entries = pmb_sample(corpora, "2.2.0") + pmb_sample(corpora, "4.0.0")
    assert {name for entry in entries for name in free_variables(to_term(entry.meaning))} == set()


def test_conditions_beside_segments_are_said_to_move():
    assert list(term_losses(meaning("b1 DRS b2 | b1 REF x1"))) == [
        "the place of conditions that stand beside segments"
    ]


def test_a_role_in_lower_case_is_said_to_change():
    assert list(term_losses(meaning("b1 REF x1 | b1 agent x1 x1"))) == [
        "clauses that fit no term as they stand"
    ]


def chain(relation):
    return Clauses(tuple(Clause(f"b{n}", relation, (f"b{n + 1}",)) for n in range(2000)))


def test_a_long_discourse_is_not_a_deep_one():
    assert len(to_term(chain("CONTINUATION")).segments) == 2001
    with pytest.raises(LimitError, match="more than 128 levels"):
        to_term(chain("NEGATION"))


def test_a_clause_of_no_kind_is_named():
    with pytest.raises(DrsparseError, match='`b1 NOT "x"` is not a clause of any kind'):
        to_term(meaning('b1 REF x1 | b1 NOT "x"'))
