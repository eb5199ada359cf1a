import itertools

import pytest
from hypothesis import given, settings

from drsparse.formats.term import format_term
from drsparse.logic.equality import equal
from drsparse.logic.presupposition import readings, resolve
from drsparse.logic.wellformed import term_fault
from tests.gold import meaning
from tests.strategies import terms


def box(referent, word, *others):
    return f"drs([{referent}], [{', '.join([f'pred({referent}, {word}, n.01)', *others])}])"


def assert_readings(term, *expected):
    found = list(readings(meaning(term)))
    assert len(found) == len(expected), list(map(format_term, found))
    for reading, text in zip(found, expected, strict=True):
        assert equal(reading, meaning(text)), format_term(reading)


KING, BALD = "pred(x1, king, n.01)", "pred(x1, bald, a.01)"


def test_the_king_is_accommodated_globally_before_locally():
    assert_readings(
        f"drs([], [not(alfa(def, drs([x1], [{KING}]), drs([], [{BALD}])))])",
        f"drs([x1], [{KING}, not(drs([], [{BALD}]))])",
        f"drs([], [not(drs([x1], [{KING}, {BALD}]))])",
    )


def test_if_there_is_a_king_the_king_is_bound_and_nothing_projects():
    the_king = f"alfa(def, {box('x2', 'king')}, drs([], [pred(x2, bald, a.01)]))"
    term = meaning(f"drs([], [imp(drs([x1], [{KING}]), {the_king})])")
    assert resolve(term) == meaning(f"drs([], [imp(drs([x1], [{KING}]), drs([], [{BALD}]))])")
    assert len(list(readings(term))) == 4  # Bound; or global, intermediate or local.


def test_his_mother_cannot_leave_the_scope_of_every_man():
    man, mother = "pred(x1, man, n.01)", "pred(x2, mother, n.01), rel(x2, x1, of)"
    loves = "rel(x1, x2, love)"
    assert_readings(
        f"drs([], [imp(drs([x1], [{man}]), alfa(def, drs([x2], [{mother}]), drs([], [{loves}])))])",
        f"drs([], [imp(drs([x1, x2], [{man}, {mother}]), drs([], [{loves}]))])",
        f"drs([], [imp(drs([x1], [{man}]), drs([x2], [{mother}, {loves}]))])",
    )


def test_an_antecedent_under_negation_is_out_of_reach():
    the_king = f"alfa(def, {box('x2', 'king')}, drs([], []))"
    assert_readings(
        f"merge(drs([], [not(drs([x1], [{KING}]))]), {the_king})",
        f"drs([x2], [not(drs([x1], [{KING}])), pred(x2, king, n.01)])",
    )


def test_another_king_is_not_bound_to_the_king_he_is_other_than():
    other = "not(drs([], [eq(x1, x2)]))"
    assert_readings(
        f"merge(drs([x1], [{KING}]), alfa(def, {box('x2', 'king')}, drs([], [{other}])))",
        f"drs([x1, x2], [{KING}, pred(x2, king, n.01), {other}])",
    )


def patient_of(kind, pronoun, context):
    beats = "drs([e1], [role(e1, x2, agent), role(e1, x9, patient)])"
    term = resolve(meaning(f"merge({context}, alfa({kind}, {box('x9', pronoun)}, {beats}))"))
    return next(str(c.arguments[1]) for c in term.conditions if str(c.arguments[-1]) == "patient")


def test_a_pronoun_takes_the_nearest_antecedent_that_gender_and_binding_allow():
    context = "drs([x1, x2, x3], [named(x3, oslo, loc), named(x1, tom, per), named(x2, al, per)])"
    assert patient_of("pro", "neuter", context) == "x3"
    assert patient_of("pro", "male", context) == "x1"
    assert patient_of("ref", "male", context) == "x2"


def test_the_pmbs_presuppositions_are_never_bound():
    two = meaning('b1 REF x1 | b1 cat "n.01" x1 | b2 REF x2 | b2 cat "n.01" x2 | b3 NEQ x1 x2')
    assert len(resolve(two).referents) == 2


@settings(max_examples=60)
@given(terms())
def test_each_reading_is_well_formed_and_has_no_alfa(term):
    for reading in itertools.islice(readings(term), 5):
        assert term_fault(reading) is None
        assert "alfa(" not in format_term(reading)


def test_real_sentences_resolve_to_well_formed_terms(gmb_terms):
    assert {term_fault(resolve(term)) for term in gmb_terms["sentences"][::20]} == {None}


def noun(name, *words):
    return ", ".join(f"pred({name}, {word}, n.00)" for word in words)


@pytest.mark.parametrize(
    ("pronoun", "far", "near", "expected"),
    [
        ("male", noun("x1", "man"), noun("x3", "car"), "x1"),
        ("male", noun("x1", "man"), noun("x3", "car", "dealer"), "x3"),
        ("male", noun("x1", "man"), noun("x3", "woman"), "x1"),
        ("male", noun("x1", "man"), noun("x3", "soldier") + ", card(x3, 5, eq)", "x1"),
        ("male", noun("x1", "man"), "named(x3, mrs., ttl), named(x3, lee, per)", "x1"),
        ("male", noun("x1", "man"), "named(x3, u.s., loc), " + noun("x3", "official"), "x3"),
        ("male", noun("x1", "man"), "named(x3, bush, per), " + noun("x3", "government"), "x1"),
        ("male", noun("x1", "farmer"), noun("x3", "donkey"), "x1"),
        ("male", noun("x1", "donkey"), noun("x3", "car"), "x1"),
        ("male", noun("x1", "florbnik"), noun("x3", "car"), "x1"),
        ("female", noun("x1", "person"), noun("x3", "king"), "x1"),
        ("neuter", noun("x1", "donkey"), noun("x3", "farmer"), "x1"),
        ("neuter", "pred(x1, star, n.01)", "pred(x3, star, n.04)", "x1"),
        ("female", noun("x1", "idea"), noun("x3", "car"), "x4"),
        # No list of ours has these words, so only WordNet can tell.
        ("female", noun("x1", "surgeon"), noun("x3", "kettle"), "x1"),
        ("male", noun("x1", "pianist"), noun("x3", "tax", "inspector"), "x3"),
        ("neuter", noun("x1", "heron"), noun("x3", "librarian"), "x1"),
        ("neuter", noun("x1", "harbour"), noun("x3", "teacher", "union"), "x3"),
    ],
)
def test_a_pronoun_agrees_with_the_head_of_its_antecedent(pronoun, far, near, expected):
    assert patient_of("pro", pronoun, f"drs([x1, x2, x3], [{far}, {near}])") == expected
