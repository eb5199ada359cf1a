import pytest
from nltk.sem import drt, logic

from drsparse import DrsparseError, read_one
from drsparse.formats import Entry
from drsparse.formats.notations import GRAPH_NOTATIONS, READABLE
from drsparse.formats.reasoners.nltk_drt import format_nltk, losses, parse_nltk
from drsparse.logic.checks.checking import failures
from drsparse.logic.equality import equal
from drsparse.logic.flattening import to_clauses
from drsparse.logic.reduction import reduce
from tests.gold import meaning, pmb_sample
from tests.strategies import AWKWARD

TRAPS = ["e", "x", "P", "e1", "all", "or", "DRS", "prop", "-", "a.b", "a+b", "->", "%41", *AWKWARD]


@pytest.mark.parametrize("word", TRAPS)
def test_a_word_is_never_taken_for_a_variable_or_an_operator(word):
    word = '"' + word.replace('"', '\\"') + '"'
    term = meaning(
        f"drs([x1], [named(x1, {word}, per), pred(x1, {word}, x.00), rel(x1, x1, {word})])"
    )
    name, *others = drt.DrtExpression.fromstring(format_nltk(term)).conds
    assert isinstance(name.args[1], logic.ConstantExpression)
    assert all(isinstance(each.pred, logic.ConstantExpression) for each in others)
    assert equal(to_clauses(parse_nltk(format_nltk(term))), term)


def test_what_nltk_prints_reads_as_what_it_was_given(gmb_terms):
    for term in gmb_terms["sentences"][::200]:
        ours = format_nltk(term)
        theirs = str(drt.DrtExpression.fromstring(ours))  # It has no brackets between merges.
        assert equal(reduce(parse_nltk(theirs)), reduce(parse_nltk(ours)))


def test_nltk_reads_real_meanings_with_every_variable_bound(corpora, gmb_terms):
    sample = [entry.meaning for name in ("2.2.0", "5.1.0") for entry in pmb_sample(corpora, name)]
    for each in sample[::3]:
        assert drt.DrtExpression.fromstring(format_nltk(each)).free() == set()
    for term in gmb_terms["sentences"][::400]:
        assert isinstance(drt.DrtExpression.fromstring(format_nltk(term)), drt.DrtLambdaExpression)


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("DRS([x y], [own(x,y)])", "drs([x1, x2], [rel(x1, x2, own)])"),
        ("([x],[-walk(x)])", "drs([x1], [not(drs([], [pred(x1, walk, x.00)]))])"),
        ("([x],[x = john])", "drs([x1], [eq(x1, const(john))])"),
        ("([x],[]) -> ([e],[])", "drs([], [imp(drs([x1], []), drs([e1], []))])"),
        (
            r"\P Q.(([x],[P(x)]) + Q(x))",
            "lam(v1, lam(v2, merge(merge(drs([x1], []), app(v1, x1)), app(v2, x1))))",
        ),
        (r"\x.([],[dog(x)])", "lam(v1, drs([], [pred(v1, dog, x.00)]))"),
    ],
)
def test_drss_written_for_nltk_are_read(text, term):
    assert parse_nltk(text) == meaning(term)


def test_a_referent_that_is_declared_twice_is_said_to_become_two():
    twice = meaning("b1 REF t1 | b1 NOT b2 | b2 REF t1")
    assert format_nltk(twice) == "([t1],[-([t2],[])])"
    assert list(losses(twice)) == ["that two boxes declare the same referent"]


def test_a_predicate_of_three_is_refused():
    with pytest.raises(DrsparseError, match="column 7: give has 3 arguments"):
        parse_nltk("([x],[give(x,x,x)])")


@pytest.mark.parametrize(
    "text",
    [
        r"\x.([],[sings(x)])(ida)",
        r"(\x y.([],[sees(x,y)]))(ida)(bo)",
        r"\x y.([],[sees(y,x), -([],[(x = y)])])(ida, bo)",
        r"\P.(([x],[owl(x)]) + P(x))(\y.([],[hoots(y)]))",
        r"\P.([x],[owl(x), P(x)])(hoots)",
        r"\P.([x],[P(x,ida)])(sees)",
        r"(\P.P(ida))(\x.([y],[owl(y), sees(x,y)]))",
        r"\P Q.([],[((([x],[]) + P(x)) -> Q(x))])(\x.([],[owl(x)]))(\x.([y],[sees(x,y)]))",
        r"([x],[\y.owl(y)(x)])",
    ],
)
def test_an_applied_lambda_means_what_nltk_reduces_it_to(text):
    reduced = parse_nltk(str(drt.DrtExpression.fromstring(text).simplify()))
    assert equal(parse_nltk(text), reduced)
    assert failures(parse_nltk(text)) == []


def test_nltk_keeps_both_arguments_inside_a_lambda():
    term = meaning("lam(v1, lam(v2, app(app(v1, v2), v2)))")
    theirs = drt.DrtExpression.fromstring(format_nltk(term))
    assert isinstance(theirs, drt.DrtLambdaExpression)
    assert parse_nltk(str(theirs)) == term


def test_a_variable_that_is_applied_to_a_name_gets_a_referent():
    expected = "lam(v1, merge(drs([x1], [eq(x1, const(ida))]), app(v1, x1)))"
    assert parse_nltk(r"\P.P(ida)") == meaning(expected)


def test_a_pronoun_with_two_antecedents_is_either():
    resolved = drt.resolve_anaphora(drt.DrtExpression.fromstring("([x,y,z],[PRO(z)])"))
    expected = "drs([x1, x2, x3], [or(drs([], [eq(x3, x1)]), drs([], [eq(x3, x2)]))])"
    assert parse_nltk(str(resolved)) == meaning(expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("([e],[owl(e)])", "([x1],[owl(x1)])"),
        ("([e,y],[owl(e), sees(e,y)])", "([x2,x1],[owl(x2), sees(x2,x1)])"),
        ("([e,y],[hoot(e), agent(e,y)])", "([e1,x1],[hoot(e1), agent(e1,x1)])"),
        ('b1 REF e1 | b1 owl "n.01" e1 | b1 Owner e1 e1', "([x1],[owl_n_01(x1), Owner(x1,x1)])"),
        ('b1 REF x1 | b1 hoot "v.01" x1', "([e1],[hoot_v_01(e1)])"),
    ],
)
def test_only_an_event_is_called_e(text, expected):
    assert format_nltk(meaning(text)) == expected


@pytest.mark.parametrize("notation", sorted(set(READABLE) - {*GRAPH_NOTATIONS, "xml-1.0"}))
def test_a_relation_is_the_same_one_of_a_name_and_of_a_referent(notation):
    written = Entry(parse_nltk("([x],[sees(x,x), sees(ida,x)])")).to(notation)
    assert read_one(written).to("fol") == '∃x1 (Rel_sees(x1, x1) ∧ Rel_sees("ida", x1))'
