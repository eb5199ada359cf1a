import itertools
import json
import tarfile

import pytest
from lxml import etree

import drsparse
from drsparse import DrsparseError, formats
from drsparse.formats import Entry
from drsparse.formats.boxer.gmb_xml import read_term
from drsparse.formats.structure import as_clauses
from drsparse.logic.equality import equal
from drsparse.logic.flattening import item_clauses, to_clauses
from drsparse.logic.projection import project
from drsparse.logic.terms import Lam, Sdrs, subterms
from drsparse.logic.wellformed import term_fault
from tests.gold import meaning

FRAGMENTS = "gmb/gmb-2.2.0-fragments"


def test_the_pmbs_xml_says_what_its_clauses_say(corpora):
    folders = sorted(corpora.glob("pmb/4.0.0-samples/*/*"))
    assert len(folders) == 7
    for folder in folders:
        [xml], [clf] = (drsparse.read(folder / f"en.drs.{kind}") for kind in ("xml", "clf"))
        assert equal(xml.meaning, clf.meaning), folder
        assert xml.text == (folder / "en.raw").read_text(encoding="utf-8").strip()


def test_the_gmbs_files_give_each_name_the_span_of_its_word(corpora):
    with tarfile.open(corpora / "gmb/gmb-1.0.0.tar.xz", "r|xz") as archive:
        members = (member for member in archive if member.name.endswith("en.der.xml"))
        texts = [archive.extractfile(m).read().decode() for m in itertools.islice(members, 3)]
    entries = [as_clauses(entry) for text in texts for entry in formats.read_string(text)]
    names = [
        (clause.arguments[1], f'"{entry.text[slice(*note.spans[0])].lower()}"')
        for entry in entries
        for clause, note in zip(entry.meaning.clauses, entry.notes, strict=True)
        if clause.symbol.startswith("Named")
    ]
    assert len(names) > 10
    assert [name for name, word in names if name != word] == ['"mister"']  # Mr.


def test_the_sentences_of_gmb_2_load_with_their_pointers(corpora):
    entries = drsparse.read(corpora / FRAGMENTS / "p00-d0018.sentences.xml")
    assert [term_fault(entry.meaning) for entry in entries] == [None] * 5
    first = entries[0]
    pointed = [
        c for c, n in zip(item_clauses(first.meaning), first.notes, strict=True) if n.pointer
    ]
    assert ("Named_geo", '"london"') in [(c.symbol, c.arguments[-1]) for c in pointed]
    projected = project(first.meaning, [note.pointer for note in first.notes])
    assert ("Named_geo", '"iraq"') in [
        (c.symbol, c.arguments[-1]) for c in to_clauses(projected).clauses if c.box == "b1"
    ]
    for entry in entries:
        back = drsparse.read_one(formats.NOTATIONS["xml"].module.format_entry(entry))
        assert back.meaning == entry.meaning
        assert [n.pointer for n in back.notes] == [n.pointer for n in entry.notes]


def element(node):
    built = etree.Element(node["type"], node["attrib"])
    built.text = node["text"]
    built.extend(map(element, node["expression"]))
    return built


def test_the_derivation_terms_of_gmb_2_load(corpora):
    lines = (corpora / FRAGMENTS / "derivation-terms.txt").read_text(encoding="utf-8").split("\n")
    terms = [read_term(element(json.loads(line))) for line in lines if line.startswith("{")]
    assert len(terms) == 28
    for term in terms:
        assert isinstance(term, Lam)
        assert any(isinstance(node, Sdrs) for node in subterms(term))
        assert drsparse.read_one(Entry(term).to("xml")).meaning == term


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<drs><dom/><con>\n<new/></con></drs>", "line 2: <new> is not an element of a GMB term"),
        ("<drs><dom><dr/></dom><con/></drs>", "<dr> lacks its 'name' attribute"),
        ("<drs><dom/><con>", "broken XML"),
        ("<drs><con/><dom/></drs>", "<con> stands where <dom> or <domain> belongs"),
        ('<drs><dom><ref name="x1"/></dom><con/></drs>', "<ref> stands where <dr> belongs"),
        ('<drs><dom/><con><eq arg1="x1" arg2="x1"><new/></eq></con></drs>', "<new> does not"),
        ("<der><lex><token>Hi</token></lex></der>", "<der> has no <sem>"),
        ("<var>12</var>", "where a variable such as x1 belongs"),
        ('<xdrs><dr label="b 1" name="x1" from="0"/></xdrs>', "'b 1' holds a space"),
        ("<html><body/></html>", "<body> is not a meaning"),
        ('<!DOCTYPE a [<!ENTITY e "x1">]>\n<var>&e;</var>', "the entity &e; is not read"),
        ('<xdrs><drs label="b1"><cond label="b1"><comp/></cond></drs></xdrs>', "<comp> lacks"),
        ('<xdrs><dr label="b1" name="" from="0"/></xdrs>', "<dr> has an empty attribute"),
        ('<xdrs dialect="4.0.0"><drs label="b1"><new/></drs></xdrs>', "<new> is not"),
    ],
)
def test_bad_xml_is_refused(text, message):
    with pytest.raises(DrsparseError, match=message):
        drsparse.read_one(text, "xml")


def test_a_control_character_is_refused_rather_than_dropped():
    with pytest.raises(DrsparseError, match="XML cannot hold"):
        Entry(meaning(r'drs([x1], [pred(x1, "a\u0001", n.01)])')).to("xml")


def test_a_word_that_is_longer_than_its_span_does_not_run_into_the_next():
    written = drsparse.convert("7E7 cats\tcat.n.01", "xml").replace("7E7", "70000000.0")
    assert drsparse.read_one(written).text == "70000000.0 cats"
