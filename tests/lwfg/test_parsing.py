import dataclasses

import pytest

from drsparse import DrsparseError, lwfg
from drsparse.errors import LimitError
from drsparse.lwfg.notation import read_meaning
from drsparse.lwfg.rules import apply


def test_molecules_that_differ_in_variable_names_are_equal():
    assert read_meaning("a[x=P, y=Q] : P.r=Q") == read_meaning("a[y=A, x=B] : B.r=A")
    assert read_meaning("a[x=P, y=Q] : P.r=Q") != read_meaning("a[x=P, y=Q] : Q.r=P")


@pytest.mark.parametrize(
    ("equations", "expected"),
    [
        ("0.v = 1.v = 2.v", "c[v=X] : X.isa=p, X.isa=q"),
        ("0.v = 1.v", "c[v=X] : X.isa=p, Y.isa=q"),
        ("0.v = 2.v, 0.v = 1.v", "c[v=X] : X.isa=p, X.isa=q"),
        ("0.v = 1.v = 2.n", "c[v=pl] : pl.isa=p, Y.isa=q"),
        ("0.v = 1.v, 1.v = 2.v, 2.v = k", "c[v=k] : k.isa=p, k.isa=q"),
        ("0.v = _", "c[v=Z] : X.isa=p, Y.isa=q"),
        ("1.n = 2.n", None),
        ("1.v = 1.n, 1.v = 2.n", None),
    ],
)
def test_equations_are_solved_by_unification(equations, expected):
    children = [read_meaning("a[v=X, n=sg] : X.isa=p"), read_meaning("b[v=X, n=pl] : X.isa=q")]
    result = apply(lwfg.read_rule(f"c -> a b : {equations}"), children)
    assert result == (expected and read_meaning(expected))


def test_a_sentence_gets_its_roles_whatever_its_case_and_stop(animals):
    expected = (
        "s[head=E] : X.det=an, X.isa=owl, E.tense=pr, E.isa=nest, E.ag=X, loc.isa=in, E.loc=C"
    )
    expected += ", C.isa=cave, C.nr=pl"
    assert lwfg.parse(animals, " An OWL  nests in caves.").readings == (read_meaning(expected),)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("owls swims", "the rules do not make it a phrase of 's'"),
        ("a mouse nests", "'mouse' cannot be the ag of 'nest'"),
        ("owls eat mice and rivers", "'river' cannot be the th of 'eat'"),
        ("owls live in mice", "'in' cannot join 'live' to 'mouse'"),
        ("very grey owls swim", "'very' cannot modify 'grey'"),
        ("a mouse is a seed", "one thing cannot be both 'mouse' and 'seed'"),
        ("a bat is an otter", "one thing cannot be both 'bat' and 'otter'"),
        ("a bat is a mammal and a bird", "'bat' cannot be both 'mammal' and something else"),
        ("", "there are no words"),
    ],
)
def test_a_failure_names_its_cause(animals, text, fault):
    result = lwfg.parse(animals, text, "s")
    assert (result.fault, result.readings) == (fault, ())


def test_a_clause_on_one_member_does_not_bind_the_others(animals):
    assert lwfg.parse(animals, "owls eat a bird that nests and seeds", "s").readings


def test_with_no_full_parse_the_fewest_chunks_cover_the_text(animals):
    result = lwfg.parse(animals, "the small owl xyzzy hunts mice near a barn owl")
    assert [(chunk.text, bool(chunk.readings)) for chunk in result.chunks] == [
        ("the small owl", True),
        ("xyzzy", False),
        ("hunts mice near a barn owl", True),
    ]


def test_the_first_row_that_fits_is_taken_once_the_head_is_known(write):
    rows = "frame live : th(*)\nframe nest : ag(*)\npreposition in : home(live)(*) site(*)(*)"
    grammar = lwfg.load(ontology=write("o.txt", rows))
    assert ".home=" in str(lwfg.parse(grammar, "lives in caves"))
    assert ".site=" in str(lwfg.parse(grammar, "nests in caves"))
    assert lwfg.parse(grammar, "grey owls").fault == "the ontology has no modifier 'grey'"


def test_with_no_ontology_slots_stay_open(animals):
    [reading] = lwfg.parse(dataclasses.replace(animals, ontology=None), "swift seed").readings
    assert reading.body == read_meaning("A.isa=swift, X.R=A, X.isa=seed").body


def test_a_list_has_one_reading_but_mixed_conjunctions_keep_theirs(animals):
    assert len(lwfg.parse(animals, " and ".join(["mice"] * 14), "np").readings) == 1
    assert len(lwfg.parse(animals, "mice and owls or birds", "np").readings) == 2


def test_a_bracketing_that_matters_is_kept(animals):
    def graph_of(reading):
        return frozenset(t for t in reading.body if t[1] in ("and", "loc"))

    readings = lwfg.parse(animals, "swims and nests and lives in caves", "vp").readings
    assert len({graph_of(reading) for reading in readings}) == len(readings) == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [("owl " * 101, "the limit is 100"), ("mice and owls or " * 20 + "mice", "too ambiguous")],
)
def test_input_past_a_limit_is_refused(animals, text, message):
    with pytest.raises(LimitError, match=message):
        lwfg.parse(animals, text)


def test_an_unknown_category_is_refused(animals):
    with pytest.raises(DrsparseError, match="no category 'nuon'; did you mean 'noun'"):
        lwfg.parse(animals, "owls", "nuon")


@pytest.mark.parametrize(
    ("body", "strings"),
    [
        ("A.isa=grey, X.colour=A, X.isa=owl", ["grey owl"]),
        ("A.isa=grey, X.Slot=A, X.isa=owl", ["grey owl"]),
        ("A.isa=grey, X.size=A, X.isa=owl", []),
        ("A.isa=grey, Y.colour=A, X.isa=owl", []),
        ("X.isa=grey, X.colour=X, X.isa=owl", []),
        (
            "s : X.det=a, X.name=bat, E.tense=pr, E.isa=swim, E.ag=X",
            ["a bat does swim", "a bat swims"],
        ),
    ],
)
def test_generation_gives_exactly_the_strings_with_that_body(animals, body, strings):
    assert lwfg.generate(animals, body) == strings


def test_generation_inverts_parsing(animals):
    for category, line, _ in lwfg.read_phrases(lwfg.example_file("sublanguage")):
        for reading in lwfg.parse(animals, line.text, category).readings:
            strings = lwfg.generate(animals, reading)
            assert line.text in strings
            for string in strings:
                again = lwfg.parse(animals, string, category).readings
                assert reading.body in [one.body for one in again]


def test_generation_stops_at_its_limit(animals):
    [reading] = lwfg.parse(animals, "owls " + " and ".join(["swim"] * 8), "s").readings
    assert len(set(lwfg.generate(animals, reading, limit=50))) == 50


def test_a_tall_ladder_of_unary_rules_parses_and_a_taller_one_is_refused():
    def ladder(height):
        pairs = [(f"{a}{n + 1}", f"{b}{n}") for n in range(height) for a in "ab" for b in "ab"]
        rules = tuple(lwfg.read_rule(f"{left} -> {right}") for left, right in pairs)
        return lwfg.Grammar(rules, tuple(lwfg.read_syntagma(f"x : {c}0 : A.isa=x") for c in "ab"))

    assert [one.category for one in lwfg.parse(ladder(100), "x").readings] == ["a0", "b0"]
    with pytest.raises(LimitError, match="over 100 unary rules"):
        ladder(101)
