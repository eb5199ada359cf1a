import pytest
from hypothesis import given

from drsparse.errors import DrsparseError
from drsparse.formats.term import format_term, parse_term
from drsparse.logic.syntax.grammar import Type
from drsparse.logic.tokens import from_tokens, to_tokens
from drsparse.logic.typer import type_tokens
from tests.strategies import terms

BRITAIN = "lam(v1, drs([], [named(v1, britain, geo)]))"


def classes(text):
    tokens = to_tokens(parse_term(text))
    return [
        (t, kind.name) for t, kind in zip(tokens, type_tokens(tokens).classes, strict=True) if kind
    ]


def test_tokens_keep_brackets_and_lose_commas():
    expected = "lam( v1 drs( [ ] [ named( v1 britain geo ) ] ) )"
    assert " ".join(to_tokens(parse_term(BRITAIN))) == expected


def test_each_token_has_the_type_of_its_node():
    types = type_tokens(to_tokens(parse_term(BRITAIN))).types
    assert " ".join(map(str, types)) == (
        "term variable drs referent referent condition predicate variable constant constant "
        "literal condition drs term"
    )


def test_a_segmented_term_shows_all_eleven_types():
    term = parse_term("lam(v1, sdrs([lab(k1, drs([x1], [pred(x1, a, n.01)]))], []))")
    assert set(type_tokens(to_tokens(term)).types) == set(Type)
    assert len(Type) == 11


@pytest.mark.parametrize("word", ["x2", "drs", '"drs("', '")"', '"]"'])
def test_position_makes_a_constant_however_it_is_spelt(word):
    found = classes(f"drs([x1], [pred(x1, {word}, n.01)])")
    assert found == [(word.strip('"'), "free_form"), ("n.01", "sense")]


def test_each_constant_has_the_class_of_its_slot():
    found = classes(
        "sdrs([lab(k1, alfa(dei, drs([t1], [pred(t1, now, a.01), pred(t1, now, a.00)]), drs([x1], "
        "[named(x1, oslo, geo), role(x1, t1, theme), rel(x1, t1, of), card(x1, 2, eq), "
        "timex(t1, date(2014, 08, 29))])))], [rel(k1, k1, continuation)])"
    )
    assert " ".join(kind for _, kind in found) == (
        "alfa_type temporality sense free_form sense free_form entity_class thematic_role "
        "relation number number_type year month day discourse_relation"
    )


@pytest.mark.parametrize(
    ("tokens", "cause"),
    [
        ("drs( [ ] [ nmed( x1", "did you mean 'named'"),
        ("drs( [ ] [ eq( x1 ) ] )", "'eq' takes 2 arguments"),
        ("drs( [ ] [ eq( x1 x1 x1 ) ] )", "'eq' takes 2 arguments"),
        ("drs( [ dog ] [ ] )", "a variable"),
        ("drs( [ ] [ ]", "cut off"),
        ("drs( [ ] [ ] ) x1", "the end of the term"),
        ("lam( v1 " * 200, "nested more than 128"),
    ],
)
def test_tokens_that_do_not_fit_are_refused_with_the_cause(tokens, cause):
    with pytest.raises(DrsparseError, match=cause):
        type_tokens(tokens.split())


@given(terms())
def test_any_term_survives_both_notations(term):
    assert from_tokens(to_tokens(term)) == term == parse_term(format_term(term))


def test_every_gmb_sentence_types_prints_and_parses_back(gmb_terms):
    lengths = []
    for term in gmb_terms["sentences"]:
        tokens = to_tokens(term)
        lengths.append(len(type_tokens(tokens).types))
        assert from_tokens(tokens) == term == parse_term(format_term(term))
    assert (len(lengths), min(lengths), max(lengths)) == (4236, 14, 1042)
