import io

import pytest

import drsparse
from drsparse.errors import DrsparseError
from drsparse.formats import Entry, read_file, read_string, write
from drsparse.formats.pmb import sbn, sbn_multiline
from drsparse.formats.pmb.sbn import format_sbn
from drsparse.formats.pmb.sbn_syntax import parse_sbn
from drsparse.logic.checks.checking import failures

ONE, TWO = 'cat.n.01 Name "A % B" NEGATION <1 purr.v.01 Agent -1', "rain.v.01"
MULTILINE = """\
%%% A % B does not purr.
cat.n.01  Name "A % B" % A % B [0-5]
          NEGATION <1  % not [11-14]
purr.v.01 Agent -1     %"""


def converted(entries, notation):
    write(entries, notation, stream := io.StringIO())
    return list(read_string(stream.getvalue(), notation))


def test_indices_count_concepts_and_boxes():
    meaning = parse_sbn("a.n.01 say.v.01 Agent -1 Proposition >1 CONTINUATION <0 b.a.01 Theme -2")
    roles = [str(c) for c in meaning.clauses if c.symbol.istitle()]
    assert roles == ["b1 Agent e1 x1", "b1 Proposition e1 b2", "b2 Theme s1 x1"]


@pytest.mark.parametrize(
    "text",
    [
        f"{ONE}\n{TWO}\n",
        f"%%% on top\n{ONE} % a remark\n{TWO}\n",
        f"It.\t{ONE}\n100% rain.v.01\t{TWO}\n",
        f"p01/d0001\tIt.\t{ONE}\np01/d0002\tRain.\t{TWO}\n",
        f"p01/d0001\nIt.\n{ONE}\n\np01/d0002\n% rain\n{TWO}\n\n",
        f"{MULTILINE}\n\n{TWO}\n",
        f"{MULTILINE}\n%%% Rain.\n{TWO}\n",
        'cat.n.01 Name "A % B"\nNEGATION <1\npurr.v.01 Agent -1\n\nrain.v.01\n',
    ],
)
def test_every_layout_gives_the_same_meanings(text):
    assert [format_sbn(entry.meaning) for entry in sbn.read(text)] == [ONE, TWO]


def test_lines_of_one_concept_each_are_meanings_of_their_own():
    assert [bool(e.fault) for e in sbn.read("a.n.01\n\nb.n.01 Agent +3\n")] == [False, False, True]


def test_a_percent_sign_in_a_text_starts_no_comment():
    [entry] = sbn.read("50 % off\tsale.n.01\n")
    assert (entry.text, format_sbn(entry.meaning)) == ("50 % off", "sale.n.01")


def test_the_multiline_layout_keeps_comments_and_reports_lines():
    [entry] = sbn.read(MULTILINE)
    assert sbn_multiline.format_entry(entry) == MULTILINE
    assert (entry.text, entry.notes[3].spans) == ("A % B does not purr.", ((11, 14),))
    [broken] = sbn.read(MULTILINE.replace("-1 ", "-2 "))
    assert (broken.fault.line, broken.fault.column) == (4, 17)


def test_a_document_of_the_split_layout_that_lacks_a_line_stops_no_other():
    good, bad, last = sbn.read(
        f"p01/d0001\nIt.\n{ONE}\n\np01/d0002\nRain.\n\np01/d0003\nIt.\n{ONE}\n"
    )
    assert "line 5: p01/d0002 must be followed" in str(bad.fault)
    assert (good.fault, last.meaning) == (None, good.meaning)


@pytest.mark.parametrize(
    ("text", "column", "cause"),
    [
        ("Agent -1", 1, "before any concept"),
        ("a.n.01 Agent b.n.01", 8, "Agent has no target"),
        ("a.n.01 Agent +1", 14, "past the last concept"),
        ("a.n.01 Proposition <1", 20, "before the first box"),
        ('a.n.01 Name "New York', 18, "no closing quote"),
        ("a.n.01 NEGATION", 8, "needs the index of a box"),
        ("a.n.01 cat", 8, "no concept, role or box relation"),
        ("a.n.01 Agent +" + "9" * 5000, 14, "past the last concept"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_error_points_at_its_token(text, column, cause):
    with pytest.raises(DrsparseError, match=cause) as caught:
        parse_sbn(text)
    assert caught.value.column == column


@pytest.mark.parametrize("notation", ["sbn", "sbn-multiline", "penman"])
@pytest.mark.parametrize(
    "text",
    [
        r'a.n.01 Name "a\b" Name "12"mix" Name "(x)" Name ? EQU "-5" EQU "%"',
        "a.n.01 YearOfCentury '199X' Value + ClockTime 15:00 PartOf speaker MadeOf +1 b.n.01",
        "a.n.01 NEGATION <1 NEGATION <2 CONTINUATION <0 b.n.01 CONTINUATION <0",
        "a.n.01 Agent +1 Agent +1 member.n.01 box.n.01 cat.n.01x",
        "a.n.01 Owner +1 b.n.01 Sleeper -1",
    ],
)
def test_odd_graphs_and_empty_ones_survive(notation, text):
    entries = [Entry(), Entry(parse_sbn(text), text="It\tis."), Entry()]
    assert [sbn.format_entry(e) for e in converted(entries, notation)] == [
        "",
        f"It is.\t{text}",
        "",
    ]


@pytest.mark.parametrize("notation", ["sbn", "sbn-multiline", "penman", "clf"])
@pytest.mark.parametrize("name", ["5.1.0/split/en/dev/standard.sbn", "long-dev/as-published.sbn"])
def test_gold_scores_1_after_a_round_trip(corpora, name, notation):
    gold = list(read_file(corpora / "pmb" / name))
    there = converted(gold, notation)
    assert not any(entry.fault or failures(entry.meaning) for entry in there)
    assert [entry.text for entry in there] == [entry.text for entry in gold]
    score = drsparse.score(converted(there, "sbn"), gold)
    assert score.f1 == score.official.f1 == 1


def test_the_pmbs_own_layouts_agree(corpora):
    layouts = (corpora / f"pmb/5.1.0/{name}/nl/dev/standard.sbn" for name in ("seq2seq", "split"))
    one_line, split = ([entry.meaning for entry in read_file(path)] for path in layouts)
    assert one_line == split and len(split) == 447
    samples = sorted(corpora.glob("pmb/4.0.0-samples/*/*/en.drs.sbn"))
    entries = list(sbn.read("".join(path.read_text() for path in samples)))
    assert [entry.id for entry in entries] == ["/".join(path.parts[-3:-1]) for path in samples]
    assert not any(entry.fault or failures(entry.meaning) for entry in entries)


@pytest.mark.parametrize("mark", [",", ", ", ";"])
def test_an_id_before_a_comma_is_an_id(mark):
    lines = ["NEGATION -1 rain.v.01", "", '"cat.n.01 Name ""Tom, Jr"""', "2,4-d.n.01"]
    text = "\n".join(f"p07/d000{number}{mark}{line}" for number, line in enumerate(lines))
    assert [(entry.id, entry.to("sbn")) for entry in read_string(text)] == [
        ("p07/d0000", "NEGATION <1 rain.v.01"),
        ("p07/d0001", ""),
        ("p07/d0002", 'cat.n.01 Name "Tom, Jr"'),
        ("p07/d0003", "2,4-d.n.01"),
    ]


def test_a_spreadsheets_table_of_ids_is_read_and_a_wider_one_refused():
    rows = ["ID,SBN", '"d1","cat.n.01 Name ""A, B""",', ",", "d2,cat.n.01 EQU 1,000,"]
    rows += ["d3,cat.n.01 EQU now,good", 'd4,"cat.n.01",good', "cat.n.01,p07/d0005"]
    first, second, *others = read_string("\n".join(rows))
    assert (first.id, first.to("sbn")) == ("d1", 'cat.n.01 Name "A, B"')
    assert (second.id, second.to("sbn")) == ("d2", "cat.n.01 EQU 1,000")
    assert [entry.fault.line for entry in others] == [5, 6, 7]


@pytest.mark.parametrize(
    ("line", "identifier", "text", "meaning"),
    [
        ("17,cat.n.01", "17", None, "cat.n.01"),
        ("p07/d0001\tcat.n.01", "p07/d0001", None, "cat.n.01"),
        ("1,000.n.01", None, None, "1,000.n.01"),
        ("B52,a plane\tplane.n.01", None, "B52,a plane", "plane.n.01"),
    ],
)
def test_an_id_is_told_from_a_lemma_and_from_a_text(line, identifier, text, meaning):
    [entry] = read_string(line)
    assert (entry.id, entry.text, entry.to("sbn")) == (identifier, text, meaning)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a.n.01 b.n.01 EQU -40", ['a.n.01 b.n.01 EQU "-40"']),
        ("a.n.01 b.n.01 EQU -1", ["a.n.01 b.n.01 EQU -1"]),
        ("a.n.01 b.n.01 EQU -1.5 Quantity +3", ['a.n.01 b.n.01 EQU "-1.5" Quantity "+3"']),
        ("a.n.01\nb.n.01 Theme -1 EQU -40", ['a.n.01 b.n.01 Theme -1 EQU "-40"']),
        ("a.n.01\nb.n.01 EQU -1", ["a.n.01 b.n.01 EQU -1"]),
        ("a.n.01 EQU -4\nb.n.01 EQU -7", ['a.n.01 EQU "-4"', 'b.n.01 EQU "-7"']),
    ],
)
def test_a_signed_number_is_a_number_where_it_cannot_be_an_index(text, expected):
    assert [entry.to("sbn") for entry in read_string(text)] == expected


def test_the_official_score_still_takes_a_signed_number_for_an_index():
    def f1(predicted, gold):
        score = drsparse.score([f"a.n.01 b.n.01 EQU {predicted}"], [f"a.n.01 b.n.01 EQU {gold}"])
        return score.f1 == 1, score.official.f1

    assert f1("-40", '"-40"') == f1('"-40"', "-40") == (True, 0)
    assert f1("-1.5", "-1") == (False, 1)
