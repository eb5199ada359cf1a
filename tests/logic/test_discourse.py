from hypothesis import given
from hypothesis import strategies as st

from drsparse.formats.term import format_term, parse_term
from drsparse.logic.discourse import join_sentences
from drsparse.logic.wellformed import term_fault
from tests.strategies import terms


def test_sentences_share_their_continuation_and_keep_their_referents_apart():
    sentence = parse_term("lam(v1, merge(drs([e1], []), app(v1, e1)))")
    assert format_term(join_sentences([sentence, sentence])) == (
        "lam(v1, sdrs([lab(k1, merge(drs([e1], []), app(v1, e1))), "
        "lab(k2, merge(drs([e2], []), app(v1, e2)))], [rel(k1, k2, continuation)]))"
    )


@given(st.lists(terms(depth=2), min_size=1, max_size=3))
def test_well_formed_sentences_make_a_well_formed_discourse(sentences):
    assert term_fault(join_sentences(sentences)) is None
