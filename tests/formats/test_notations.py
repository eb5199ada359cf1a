import io

import pytest

import drsparse
from drsparse import DrsparseError, formats
from drsparse.errors import LimitError
from drsparse.formats import NOTATIONS, Entry, Note
from drsparse.formats.conversion import LossWarning, losses
from drsparse.formats.notations import READABLE
from drsparse.logic.clausal.clauses import Clauses
from drsparse.logic.flattening import to_clauses
from drsparse.logic.syntax.cursor import MAX_DEPTH
from drsparse.parsers.parser import Parse
from tests.gold import meaning

RAIN = meaning("drs([e1], [pred(e1, rain, v.01)])")
SNOW = meaning("drs([e1], [pred(e1, snow, v.01)])")


def written(notation, *meanings):
    stream = io.StringIO()
    formats.write(map(Entry, meanings), notation, stream)
    return stream.getvalue()


def concepts(text, notation=None):
    entries = formats.read_string(text, notation)
    clauses = (None if entry.fault else to_clauses(entry.meaning).clauses for entry in entries)
    return [
        each if each is None else [c.symbol for c in each if c.symbol != "REF"] for each in clauses
    ]


@pytest.mark.parametrize("notation", READABLE)
def test_a_blank_input_keeps_its_place(notation):
    text = written(notation, Clauses(), RAIN, Clauses(), SNOW, Clauses())
    assert concepts(text, notation) == [[], ["rain"], [], ["snow"], []]


@pytest.mark.parametrize("notation", READABLE)
@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "  \n"),
        lambda text: text.replace("\n", "\t\n"),
        lambda text: text.rstrip("\n"),
        lambda text: text if text.startswith("<") else "% Two forecasts\n# of today\n\n" + text,
    ],
    ids=["bom", "crlf", "spaces", "tabs", "no last line end", "comments"],
)
def test_a_file_reads_the_same_however_it_was_saved(notation, spoil):
    assert concepts(spoil(written(notation, RAIN, SNOW)), notation) == [["rain"], ["snow"]]


@pytest.mark.parametrize("actual", ["term", "typed", "box", "latex", "nltk", "json", "xml", "sbn"])
def test_a_swapped_format_is_named_with_its_file_and_line(tmp_path, actual):
    path = tmp_path / "dev.clf"
    path.write_text(written(actual, RAIN), encoding="utf-8")
    with pytest.raises(DrsparseError, match=rf"dev.clf:\d: expected clf, .* looks like {actual};"):
        drsparse.read(path)


@pytest.mark.parametrize("notation", ["term", "typed", "box", "latex", "nltk", "json"])
def test_a_meaning_that_is_cut_off_has_a_fault_and_shifts_nothing(notation):
    snow = written(notation, SNOW)
    cut = snow[: snow.index("snow") + 2] + "\n" + NOTATIONS[notation].between
    assert concepts(cut + written(notation, RAIN), notation) == [None, ["rain"]]


def nested(levels):
    return "drs([], [not(" * levels + "drs([], [])" + ")])" * levels


@pytest.mark.parametrize("notation", NOTATIONS)
def test_the_deepest_term_allowed_can_be_written_and_read(notation):
    term = meaning(nested(MAX_DEPTH // 2 - 1))
    text = formats.format_meaning(term, notation)
    assert len(text) >= MAX_DEPTH / 2
    if notation in ("term", "typed", "box", "latex", "nltk", "json", "xml"):
        assert drsparse.read_one(text, notation).meaning == term


@pytest.mark.parametrize(
    "text",
    [
        nested(5000),
        "drs:drs not:predicate " * 5000,
        "([],[-" * 5000,
        '{"version": 1, "term": ' + '{"type": "lam", "variable": "v1", "body": ' * 5000,
        r"\begin{array}{|l|} \hline \hline \neg " * 5000,
        "<drs><dom/><con><not>" * 100 + "<var>v1</var>" + "</not></con></drs>" * 100,
    ],
    ids=["term", "typed", "nltk", "json", "latex", "xml"],
)
def test_nesting_past_the_limit_is_refused(text):
    with pytest.raises(LimitError, match=f"more than {MAX_DEPTH} levels"):
        drsparse.read_one(text)


def test_blank_lines_alone_need_no_format():
    assert concepts("\n\n") == [[], []]


def test_the_text_of_a_block_survives_other_spaces():
    [entry] = formats.read_string("%%%\xa0It rains.  \n" + written("box", RAIN))
    assert entry.text == "It rains."


def test_a_text_that_starts_like_a_comment_is_kept():
    [entry] = formats.read_string("#1 is 100% rain\tdrs([], [])\n", "term")
    assert entry.text == "#1 is 100% rain"


def test_a_fault_points_at_its_line_and_column():
    _, entry = formats.read_string("drs([], [])\nIt rains.\tdrs([], [nmed()])\n", path="a.terms")
    assert str(entry.fault).startswith("a.terms:2:20: unknown predicate 'nmed'")


def test_a_name_for_a_format_that_is_unknown_gets_the_nearest():
    with pytest.raises(DrsparseError, match="unknown format 'boxes'; did you mean 'box'"):
        formats.format_meaning(RAIN, "boxes")


def test_what_is_lost_is_named():
    term = meaning("lam(v1, alfa(def, drs([x1], []), app(v1, x1)))")
    entry = Entry(term, id="d1", notes=(Note(confidence=0.5),))
    assert losses(entry, "json") == []
    assert losses(entry, "term") == ["the document's id", "confidences"]
    assert losses(entry, "clf") == ["confidences", "λ and application", "what is presupposed"]


def test_python_warns_of_a_loss_and_takes_the_format_from_the_extension(tmp_path):
    with pytest.warns(LossWarning, match=r"term cannot keep the document's id \(1 of 2 meanings"):
        drsparse.write([Entry(RAIN, id="d1"), SNOW], tmp_path / "weather.TERMS")
    assert [entry.meaning for entry in drsparse.read(tmp_path / "weather.TERMS")] == [RAIN, SNOW]


@pytest.mark.parametrize("notation", ["sbn", "sbn-multiline"])
@pytest.mark.parametrize("lemma", ["%", "%%%", "#metoo"])
def test_a_concept_that_starts_like_a_comment_is_kept(notation, lemma):
    graph = meaning(f"cat.n.01 {lemma}.n.01 Unit % dog.n.01")
    text = written(notation, graph, drsparse.read_one(f"{lemma}.n.01", "sbn").meaning)
    assert concepts(text, notation) == [["cat", lemma, "Unit", "dog"], [lemma]]


def test_a_file_that_a_spreadsheet_saved_loses_its_cells_quotes():
    [entry] = formats.read_string('"Tom, a cat."\t"cat.n.01 Name ""Tom"""\n')
    assert (entry.text, entry.to("sbn")) == ("Tom, a cat.", 'cat.n.01 Name "Tom"')


def test_files_that_were_joined_have_no_marks_inside():
    assert concepts("\ufeffrain.v.01\n\ufeffsnow.v.01\n") == [["rain"], ["snow"]]


def test_each_broken_line_of_json_is_named_and_the_others_are_read():
    good = drsparse.read_one("cat.n.01").to("json")
    text = "\n".join([good, '{"a": }', good, "", good[:-1], good])
    entries = list(formats.read_string(text, "json"))
    assert [entry.line for entry in entries] == [1, 2, 3, 5, 6]
    assert [entry.fault and entry.fault.line for entry in entries] == [None, 2, None, 5, None]


def test_broken_json_is_shown_where_it_breaks():
    with pytest.raises(DrsparseError, match=r"line 1:1: broken JSON: .*\n    ```json"):
        drsparse.read_one(f"```json\n{written('json', RAIN)}```")


@pytest.mark.parametrize("notation", ["sbn", "penman", "svg-graph"])
def test_a_name_that_is_box_and_referent_has_no_graph(notation):
    with pytest.raises(DrsparseError, match="b1 is both a box and a referent"):
        written(notation, meaning('b1 REF x1 | b1 cat "n.01" b1'))


@pytest.mark.parametrize("notation", ["term", "xml", "sbn", "penman"])
def test_a_repeated_clause_or_an_odd_name_makes_no_new_referent(notation):
    text = 'b:1 REF x/1\nb:1 REF x/1\nb:1 cat "n.01" x/1\nb:1 cat "n.01" x/1'
    back = drsparse.read_one(drsparse.read_one(text, "clf").to(notation), notation)
    assert sorted(c.symbol for c in set(to_clauses(back.meaning).clauses)) == ["REF", "cat"]


def test_what_a_parser_returns_is_written_with_its_text(tmp_path):
    drsparse.write([Parse("It rains.", RAIN)], tmp_path / "a.terms")
    assert drsparse.read(tmp_path / "a.terms") == [Entry(RAIN, 1, "It rains.")]
    with pytest.raises(DrsparseError, match="must be meanings, but one is of type str"):
        drsparse.write(["rain.v.01"], tmp_path / "a.terms")


def test_a_stand_in_takes_no_name_that_a_box_has():
    graph = written("penman", meaning('b1 REF x1 | b1 cat "n.01" x1 | x2 Bearer x1 "speaker"'))
    assert concepts(graph) == [["cat", "entity", "EQU", "Bearer"]]


def test_a_sense_in_place_of_a_referent_is_refused():
    with pytest.raises(DrsparseError, match="SBN has no way to write it"):
        written("sbn", meaning('b1 REF x1 | b1 REF "n.01"'))
