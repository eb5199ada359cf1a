import dataclasses
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import drsparse
from drsparse import formats
from drsparse.formats import Entry, Note
from drsparse.formats.conversion import losses
from drsparse.formats.structure import as_clauses, as_term
from drsparse.logic.clausal.clauses import Dialect
from drsparse.logic.equality import equal
from drsparse.logic.nesting import to_term
from tests.gold import meaning, pmb_sample, tangles
from tests.strategies import AWKWARD, terms

OF_TERMS = ["term", "typed", "box", "latex", "json"]
MARKS = [
    *"λα¬⇒=:;@?│┌\\{}$&#^_~`<>|-'\"",
    "--",
    "``a''",
    "東京",
    "e\u0301",
    "15:00",
    "v1.",
    "a.n.01",
]
hostile = st.sampled_from(AWKWARD + MARKS) | st.text(min_size=1, max_size=4)


def through(entries, notation):
    stream = io.StringIO()
    formats.write(entries, notation, stream)
    back = list(formats.read_string(stream.getvalue()))  # The contents must tell the notation.
    assert [str(entry.fault) for entry in back if entry.fault] == []
    return back


@settings(max_examples=60)
@given(terms(hostile))
def test_a_term_comes_back_whatever_its_words(term):
    for notation in OF_TERMS:
        assert through([Entry(term)], notation)[0].meaning == term


@settings(max_examples=40)
@given(terms(st.sampled_from(AWKWARD + MARKS)))
def test_a_term_comes_back_from_both_dialects_of_xml(term):
    for notation in ("xml", "xml-1.0"):
        assert through([Entry(term)], notation)[0].meaning == term


@settings(max_examples=150)
@given(tangles)
def test_clauses_come_back_however_their_boxes_are_tangled(clauses):
    clauses = dataclasses.replace(clauses, dialect=Dialect.PMB4)
    for notation in [*OF_TERMS, "xml"]:
        assert equal(through([Entry(clauses)], notation)[0].meaning, clauses), notation


@pytest.mark.parametrize("notation", [*OF_TERMS, "xml", "xml-1.0"])
def test_the_terms_of_the_gmb_come_back_exactly(gmb_terms, notation):
    sample = gmb_terms["sentences"][::80] + gmb_terms["documents"][::100]
    assert [entry.meaning for entry in through(map(Entry, sample), notation)] == sample


def test_the_clauses_of_the_gmb_come_back_from_a_term(gmb_terms):
    for term in gmb_terms["sentences"][::40] + gmb_terms["documents"][::100]:
        clauses = as_clauses(Entry(term)).meaning
        assert equal(to_term(clauses), clauses)


@pytest.mark.parametrize("notation", [*OF_TERMS, "xml", "clf"])
@pytest.mark.parametrize("release", ["2.2.0", "4.0.0", "5.1.0", "long"])
def test_the_meanings_of_the_pmb_score_1_after_a_round_trip(corpora, release, notation):
    gold = pmb_sample(corpora, release)
    is_drawn = notation in ("box", "latex")  # A term is drawn as it stands, and SBN is not.
    back = through(map(as_term, gold) if is_drawn else gold, notation)
    if gold[0].meaning.dialect is Dialect.SBN:
        back = through(back, "sbn")
    assert drsparse.score(back, gold).f1 == 1
    assert [entry.text for entry in back] == [entry.text for entry in gold]


def test_nltk_keeps_the_clauses_unless_it_says_otherwise(corpora, gmb_terms):
    sample = [*map(Entry, gmb_terms["sentences"][::80]), *pmb_sample(corpora, "2.2.0")]
    changed = [
        entry
        for entry, back in zip(sample, through(sample, "nltk"), strict=True)
        if not equal(as_clauses(back).meaning, entry.meaning)
    ]
    assert 0 < len(changed) < len(sample)
    for entry in changed:
        assert {"discourse segments and their relations", "what is presupposed"} & {
            *losses(entry, "nltk")
        }


@pytest.mark.parametrize("notation", ["json", "xml", "clf"])
def test_spans_follow_their_conditions_from_a_term_to_clauses_and_back(notation):
    term = meaning("drs([x1], [not(drs([e1], [pred(e1, purr, v.01)])), pred(x1, cat, n.01)])")
    spans = [(0, 4), (10, 13), (14, 18), (14, 18), (0, 4)]
    entry = Entry(term, text="Cats do   not purr", id="7", notes=tuple(Note((s,)) for s in spans))
    [back] = through([entry], notation)
    assert (back.text, back.id, as_term(back).notes) == (entry.text, "7", entry.notes)
