import re
import xml.etree.ElementTree as ET

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import drsparse
from drsparse.ccg.formats import read_string
from drsparse.errors import DrsparseError
from drsparse.formats import Entry
from drsparse.formats.pictures import boxes, graph, sheet, tree
from drsparse.formats.pictures.figure import document, text
from drsparse.logic.clausal.clauses import Clause
from drsparse.logic.flattening import to_clauses
from drsparse.logic.terms import subterms
from tests.strategies import terms

SVG = "{http://www.w3.org/2000/svg}"


def labels(figure):
    """Returns each text with its left, top and right, after checking that it is in the picture."""

    def walk(element, x, y):
        dx, dy = map(float, re.findall(r"-?[\d.]+", element.get("transform", "0 0")))
        if element.tag == f"{SVG}text":
            size, foot = float(element.get("font-size", 16)), y + float(element.get("y"))
            right = x + float(element.get("textLength"))
            assert -1 <= x <= right <= width + 1
            assert 0 <= foot - 0.7 * size < foot <= height
            yield "".join(element.itertext()), (x, foot - 0.7 * size, right, foot)
        for child in element:
            yield from walk(child, x + dx, y + dy)

    root = ET.fromstring(document(figure))
    width, height = float(root.get("width")), float(root.get("height"))
    found = list(walk(root, 0, 0))
    for number, (_, (left, top, right, foot)) in enumerate(found):
        for _, (x1, y1, x2, y2) in found[:number]:
            assert right <= x1 + 1 or x2 <= left + 1 or foot <= y1 or y2 <= top
    return [words for words, _ in found]


@settings(max_examples=40)
@given(terms())
def test_no_two_labels_overlap_and_a_tree_has_every_node(term):
    labels(boxes.draw(Entry(term)))
    assert len(labels(tree.draw(Entry(term)))) == 2 * len(list(subterms(term)))


@given(st.text(st.characters(), min_size=1))
def test_any_text_stays_text(words):
    [shown] = labels(text(words))
    assert shown == words or not words.isprintable()


def test_only_a_variable_gets_a_subscript():
    entry = drsparse.read_one('drs([x1], [named(x1, b52, org), pred(x1, "x1", n.01)])')
    assert re.findall(r'italic">(\w)', boxes.draw(entry).body) == ["x"] * 3


def test_a_mark_falls_on_its_own_clause():
    entry = drsparse.read_one("cat.n.01 NEGATION <1 purr.v.01 Agent -1")
    [agent] = [clause for clause in entry.meaning.clauses if clause.symbol == "Agent"]
    for draw, words in [(boxes.draw, "Agent(e1, x1)"), (graph.draw, "Agent")]:
        root = ET.fromstring(document(draw(entry, {agent: "it", Clause("b", "c", ()): "other"})))
        assert ["".join(g.itertext()) for g in root.iterfind(".//*[@class]")] == [words]


def test_real_graphs_show_every_concept_and_role(corpora):
    for entry in drsparse.read(corpora / "pmb/5.1.0/seq2seq/en/dev/standard.sbn")[::10]:
        wanted = {c.symbol for c in to_clauses(entry.meaning).clauses} - {"REF"}
        shown = " ".join(labels(graph.draw(entry)))
        assert [symbol for symbol in wanted if symbol not in shown] == []


def test_a_sheet_refuses_more_than_anyone_could_open():
    with pytest.raises(DrsparseError, match="use `drsparse view`"):
        sheet.sheet([Entry()] * (sheet.MOST_PICTURES + 1), boxes.draw)


@pytest.mark.parametrize("notation", ["svg", "svg-graph", "svg-tree"])
def test_a_file_of_meanings_becomes_one_picture(notation):
    drawn = drsparse.convert("A <cat>.\tcat.n.01\n\nA dog.\tdog.n.01\n", notation)
    assert re.search(r"<cat>\..*cat.*dog", " ".join(ET.fromstring(drawn).itertext()))


def test_a_notebook_shows_entries_and_derivations():
    assert "cat.n.01" in drsparse.read_one("cat.n.01")._repr_svg_()
    [(_, derivation)] = read_string('ba S\n├─ "Cats" NP\n└─ "purr" S\\NP\n')
    shown = list(ET.fromstring(derivation._repr_svg_()).itertext())
    assert shown == ["Cats", "NP", "purr", "S\\NP", "<", "S"]
