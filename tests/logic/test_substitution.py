import pytest
from nltk.sem.drt import DrtExpression

from drsparse.formats.reasoners.nltk_drt import parse_nltk
from drsparse.logic.equality import equal
from drsparse.logic.reduction import reduce
from drsparse.logic.substitution import merge_drss, substitute
from drsparse.logic.terms import Variable, app
from tests.gold import meaning

X1, V1 = Variable("x", 1), Variable("v", 1)


@pytest.mark.parametrize(
    ("left", "right", "merged"),
    [
        ("drs([x1], [])", "drs([], [eq(x1, x1)])", "drs([x1], [eq(x1, x1)])"),
        ("drs([x1], [])", "drs([x1], [eq(x1, x1)])", "drs([x1, x2], [eq(x2, x2)])"),
        ("drs([], [eq(x1, x1)])", "drs([x1, x7], [])", "drs([x2, x7], [eq(x1, x1)])"),
    ],
    ids=["anaphora", "declared in both", "free on the left"],
)
def test_merge_binds_rightwards_only(left, right, merged):
    assert merge_drss(meaning(left), meaning(right)) == meaning(merged)


def test_merge_agrees_with_nltk():
    left, right = "([x,y],[own(x,y)])", "([x],[-([y],[see(x,y)])])"
    theirs = DrtExpression.fromstring(f"{left} + {right}").simplify()
    assert equal(merge_drss(parse_nltk(left), parse_nltk(right)), parse_nltk(str(theirs)))


def test_a_box_does_not_capture_the_variable_put_into_it():
    term = meaning("drs([x2], [eq(x1, x2), not(drs([x1], [eq(x1, x1)]))])")
    expected = meaning("drs([x8], [eq(x2, x8), not(drs([x9], [eq(x9, x9)]))])")
    assert equal(substitute(term, X1, Variable("x", 2)), expected, ordered=True)


def test_the_box_put_in_captures_nothing_and_each_copy_has_its_own_referents():
    term = meaning("merge(v1, merge(v1, drs([], [eq(x1, x1)])))")
    expected = meaning("merge(drs([x2], []), merge(drs([x3], []), drs([], [eq(x1, x1)])))")
    assert substitute(term, V1, meaning("drs([x1], [])")) == expected


def test_substitution_agrees_with_beta_reduction(gmb_terms):
    value = meaning("lam(v1, drs([x1], [eq(x1, v1), eq(x1, x2)]))")
    for term in gmb_terms["sentences"][::150]:
        filled = substitute(term.body, term.variable, value)
        assert equal(reduce(filled), reduce(app(term, value)), ordered=True)
