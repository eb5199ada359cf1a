import penman
import pytest

import drsparse
from drsparse.formats import format_meaning, read_string
from drsparse.formats.pmb.sbn import format_sbn
from drsparse.formats.pmb.sbn_syntax import parse_sbn

SBN = 'tail.n.01 PartOf +1 cat.n.01 Name "Miep" NEGATION <1 wag.v.01 Theme -2'
DEPTH_FIRST = """\
# ::id 7 ::snt Miep's tail is not wagging.
(b0 / "box"
\t:member (s0 / "tail.n.01"
\t\t:Part-of (s1 / "cat.n.01"
\t\t\t:Name "Miep"))
\t:member s1
\t:NEGATION (b1 / "box"
\t\t:member (s2 / "wag.v.01"
\t\t\t:Theme s0)))
"""


@pytest.mark.parametrize(
    "text",
    [
        DEPTH_FIRST,
        DEPTH_FIRST.replace('"Miep"', '(c0 / "Miep")'),
        DEPTH_FIRST.replace('"', "").replace(":Theme", ":theme"),
    ],
)
def test_the_official_scorers_graphs_are_read(text):
    [entry] = read_string(text, "penman")
    assert (format_sbn(entry.meaning), entry.id) == (SBN, "7")
    assert entry.text == "Miep's tail is not wagging."


def test_the_penman_library_finds_the_triples_that_we_count():
    graph = penman.decode(format_meaning(parse_sbn(SBN), "penman"))
    assert ("x2", ":Part", "x1") in graph.triples
    assert len(graph.triples) == drsparse.score([SBN], [SBN]).gold


@pytest.mark.parametrize("top", ["b2", "x1", "x2", "e1"])
def test_a_graph_means_the_same_from_any_top(top):
    meaning = parse_sbn(SBN)
    text = penman.encode(penman.decode(format_meaning(meaning, "penman")), top=top)
    assert drsparse.score([text], meaning).f1 == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('(b / "box" :member (c / "cat.n.01")', "not a Penman graph"),
        ('(b / "box") (c / "box")', "not a Penman graph"),
        ("(w / want-01 :ARG0 (b / boy))", "'want-01' is neither a box nor a concept"),
        ('(c / "cat.n.01")', "cat.n.01 is in no box"),
        ('(b / "box" :member (b / "cat.n.01"))', "defined twice"),
        ('(b / "box" :member "cat")', "must be a concept"),
        ('(b / "box" :member)', "has no target"),
    ],
)
def test_an_unreadable_graph_keeps_its_place(text, cause):
    _, bad, good = read_string(f"{DEPTH_FIRST}\n{text}\n\n{DEPTH_FIRST}", "penman")
    assert cause in bad.fault.cause and bad.fault.line == 11
    assert format_sbn(good.meaning) == SBN


def test_alignments_are_no_part_of_a_label():
    aligned = '(b / box :member~e.1 (x / "cat.n.01"~e.2 :Name "Tom"~e.0,1))'
    assert drsparse.read_one(aligned).to("sbn") == 'cat.n.01 Name "Tom"'


def test_a_discourse_of_any_length_is_written_and_read():
    text = " CONTINUATION <1 ".join(["rain.v.01"] * 300)
    assert drsparse.read_one(drsparse.read_one(text).to("penman")).to("sbn") == text


@pytest.mark.parametrize(
    ("node", "concept"),
    [
        ('"sense" :lemma "cat" :pos "n" :sense "01"', "cat.n.01"),
        ('"synset" :lemma "st._cat" :pos "n" :sense "01"', "st._cat.n.01"),
        ('"synset" :lemma "cat" :pos "n"', "cat.n.00"),
    ],
)
def test_ud_boxers_concepts_are_put_together(node, concept):
    text = f'(b0 / "box" :member (s0 / {node} :Name (c0 / "Box") :Title (c1 / "sense")))'
    assert drsparse.read_one(text).to("sbn") == f'{concept} Name "Box" Title "sense"'


@pytest.mark.parametrize("text", ["Type a::b ::id c.", "::snt is a field", "# ::id 9"])
def test_a_text_may_hold_what_looks_like_a_field(text):
    [entry] = read_string(drsparse.convert(f"{text}\tcat.n.01", "penman"))
    assert (entry.text, entry.id) == (text, None)
