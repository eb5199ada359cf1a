import csv
import io
import random

import pandas as pd
import pytest

import drsparse
from drsparse.cli.main import main
from drsparse.formats import Entry, Note
from drsparse.formats.records.table import COLUMNS, table
from drsparse.logic.checks.checking import failures
from drsparse.logic.clausal.clauses import is_concept
from drsparse.parsers.parser import Parse
from tests import random_meanings
from tests.gold import PMB_FILES, meaning, pmb_sample


def scopes(text):
    """Returns where each lemma stands, with a minus sign if it is negative."""
    rows = (row for row in table(drsparse.read_one(text)) if row["kind"] == "concept")
    return {
        row["concept"].split(".")[0]: "-" * (row["polarity"] == "negative") + row["scope"]
        for row in rows
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("cat.n.01 NEGATION <1 purr.v.01 Agent -1", {"cat": "asserted", "purr": "-negation"}),
        (  # Every cat purrs.
            "NEGATION <1 cat.n.01 NEGATION <1 purr.v.01 Agent -1",
            {"cat": "antecedent", "purr": "consequent"},
        ),
        (  # Not every cat purrs.
            "NEGATION <1 NEGATION <1 cat.n.01 NEGATION <1 purr.v.01 Agent -1",
            {"cat": "-negation antecedent", "purr": "-negation consequent"},
        ),
        (  # If it rains, it does not snow.
            "rain.v.01 CONSEQUENCE <1 NEGATION <1 snow.v.01",
            {"rain": "antecedent", "snow": "-consequent negation"},
        ),
        (  # It rains or snows.
            "NEGATION <1 NEGATION <1 rain.v.01 NEGATION <2 snow.v.01",
            {"rain": "disjunct", "snow": "disjunct"},
        ),
        (  # It does not rain. It snows.
            "NEGATION <1 rain.v.01 CONTINUATION <1 snow.v.01",
            {"rain": "-negation", "snow": "asserted"},
        ),
        (  # Ann may not sing: a name is true outside the box of its word.
            'POSSIBILITY <1 NEGATION <1 female.n.02 Name "Ann" sing.v.01 Agent -1',
            {"female": "asserted", "sing": "-possibility negation"},
        ),
        (  # She promised to hire a ferry.
            "female.n.02 promise.v.01 Agent -1 Time +1 Topic +2 time.n.08 TPR now "
            "hire.v.01 Agent -3",
            {"female": "asserted", "promise": "asserted", "time": "asserted", "hire": "complement"},
        ),
        (  # Not wanting to be happy.
            "man.n.01 NEGATION <1 want.v.01 Pivot -1 Theme +1 happy.a.01 Experiencer -2",
            {"man": "asserted", "want": "-negation", "happy": "-negation complement"},
        ),
        (  # It rained, which surprises.
            "rain.v.01 Time +1 time.n.08 TPR now surprise.v.01 Stimulus -2",
            {"rain": "asserted", "time": "asserted", "surprise": "asserted"},
        ),
        (  # Leaving after closing.
            "leave.v.01 Time +1 time.n.08 TSU +1 close.v.01",
            {"leave": "asserted", "time": "asserted", "close": "asserted"},
        ),
        (
            "man.n.01 say.v.01 Agent -1 Proposition >1 CONTINUATION <0 rain.v.01",
            {"man": "asserted", "say": "asserted", "rain": "proposition"},
        ),
        (
            "drs([], [not(alfa(def, drs([x1], [pred(x1, king, n.01)]), "
            "drs([], [pred(x1, bald, a.01)])))])",
            {"king": "asserted", "bald": "-negation"},
        ),
        (
            'b1 NEGATION b2\nb3 PRESUPPOSITION b2\nb3 REF x1\nb3 king "n.01" x1\n'
            'b2 REF e1\nb2 sing "v.01" e1\nb2 Agent e1 x1',
            {"king": "asserted", "sing": "-negation"},
        ),
    ],
)
def test_scope_and_polarity_follow_the_truth_conditions(text, expected):
    assert scopes(text) == expected


def expected_scopes(box, themes, outer=()):
    """Yields each concept of a generated meaning, with the operators that it was put under."""
    names = {"not": ["negation"], "imp": ["antecedent", "consequent"], "or": ["disjunct"] * 2}
    names |= {"pos": ["possibility"], "nec": ["necessity"], "prop": ["proposition"]}
    for segment in random_meanings.segments(box):
        for each in segment.referents:
            own = ["complement"] * (each.concept == "purr.v.01" and each.name in themes)
            yield each.concept, " ".join([*outer, *own]) or "asserted"
        for operator, _, *parts in segment.conditions:
            for name, part in zip(names[operator], parts, strict=True):
                yield from expected_scopes(part, themes, (*outer, name))


@pytest.mark.parametrize("dialect", ["early_clauses", "late_clauses", "term", "sbn"])
def test_a_generated_meaning_has_the_scopes_that_it_was_built_with(dialect):
    tried = 0
    for rng in map(random.Random, range(40)):
        boxes = random_meanings.random_meaning(rng)
        entry = drsparse.read_one(getattr(random_meanings, dialect)(boxes, rng))
        if failures(entry.meaning):
            continue
        found = [(row["concept"], row["scope"]) for row in table(entry) if row["kind"] == "concept"]
        referents = (each for box in random_meanings.boxes(boxes) for each in box.referents)
        themes = {target for each in referents for role, target in each.roles if role == "Theme"}
        expected = list(expected_scopes(boxes, themes))
        if dialect in ("late_clauses", "sbn"):  # There, two negations may count as a conditional.
            found, expected = ([(c, s == "asserted") for c, s in x] for x in (found, expected))
        assert sorted(found) == sorted(expected)
        tried += 1
    assert tried > 20


def noted(text, *notes):
    clauses = meaning(
        'b1 REF x1 | b1 cat "n.01" x1 | b1 REF e1 | b1 purr "v.01" e1 | b1 Agent e1 x1'
    )
    cat, purr = (Note((span,), 0.5) for span in notes)
    return Parse(text, clauses, notes=(cat, cat, purr, purr, purr._replace(confidence=0.25)))


def test_a_role_says_who_did_what_and_pandas_takes_it():
    frame = pd.DataFrame(table([Parse(""), noted("A cat purred.", (2, 5), (6, 12))]))
    assert tuple(frame.columns) == COLUMNS
    assert frame.kind.tolist() == ["empty", "concept", "concept", "role"]
    assert frame.iloc[-1].tolist() == [
        *(2, "role", "e1", "purr.v.01", "purred", "Agent", "x1", "cat.n.01", "cat"),
        *("positive", "asserted", "b1", 6, 12, 0.25),
    ]


def test_the_csv_is_the_same_table(tmp_path):
    parses = [noted('"Ça",\r va;\n', (0, 7), (7, 11)), Parse("")]
    with pytest.warns(UserWarning, match="csv cannot keep the text"):
        drsparse.write(parses, tmp_path / "facts.csv")
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "facts.csv"), pd.DataFrame(table(parses)))


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=A1", "\r=A1"])
def test_a_users_text_is_no_formula(text):
    parse = noted(text, (0, len(text)), (0, len(text)))
    entry = Entry(parse.meaning, text=text, id=text, notes=parse.notes)
    drsparse.formats.write([entry], "csv", stream := io.StringIO(newline=""))
    *_, role = csv.DictReader(io.StringIO(stream.getvalue(), newline=""))
    assert role["document"] == role["words"] == role["target_words"] == f"'{text}"
    assert table(entry)[-1]["words"] == text


def test_a_constant_has_no_quotes_and_a_negative_number_stays_one():
    written = drsparse.read_one('measure.n.02 EQU "-5" Name "New York"').to("csv")
    assert [row["target"] for row in csv.DictReader(io.StringIO(written))] == ["", "-5", "New York"]


def test_a_table_is_not_read_but_sbn_in_a_csv_file_still_is(tmp_path, capsys):
    (listed := tmp_path / "listed.csv").write_text("p00/d0001,cat.n.01\n")
    assert main(["convert", str(listed), "-o", str(tmp_path / "facts.csv")]) == 0
    assert "\np00/d0001,concept,x1,cat.n.01," in (tmp_path / "facts.csv").read_text()
    assert main(["convert", str(tmp_path / "facts.csv"), "--to", "sbn"]) == 2
    assert "csv can be written but not read" in capsys.readouterr().err


@pytest.mark.parametrize("name", PMB_FILES)
def test_every_gold_concept_has_one_row(corpora, name):
    for entry in pmb_sample(corpora, name):
        gold = [
            f"{c.symbol}.{c.arguments[0][1:-1]}" for c in entry.meaning.clauses if is_concept(c)
        ]
        found = [row["concept"] for row in table(entry) if row["kind"] == "concept"]
        assert sorted(found) == sorted(gold), entry.text
