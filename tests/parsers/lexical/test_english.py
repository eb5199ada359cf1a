"""The bundled model."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import drsparse
from drsparse.logic.checking import failures
from drsparse.parsers import directory
from drsparse.text.words import is_blank

pytestmark = pytest.mark.xdist_group("english")

CAR = (
    'male.n.02 Name "Tom" NEGATION <1 time.n.08 TPR now buy.v.01 Agent -2 Time -1 Theme +1 car.n.01'
)
AWKWARD = [
    '"',
    "%",
    " % ",
    "a.n.01",
    "NEGATION",
    "<1",
    "Mr. ",
    "Tom ",
    "not ",
    "-3",
    "🐈",
    ". ",
    "\t",
    "~",
    "ﬃ-",
    "\u200b",
]


@pytest.fixture(scope="module")
def parser():
    return drsparse.load()


@pytest.mark.parametrize(
    "text",
    [
        "Tom didn't buy a car.",
        "Tom didn’t buy a car",
        "tom did not buy a car.",
        "Tom didn´t buy a c\u00adar\u200b.",
        "TOM DIDN'T BUY A CAR.",
    ],
)
def test_a_sentence_has_its_meaning_however_it_is_typed(parser, text):
    assert parser.parse(text).to("sbn").lower() == CAR.lower()


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("She flew to New York.", 'city.n.01 Name "New York"'),
        ("He paid two hundred dollars.", "quantity.n.01 EQU 200"),
        ("The shop closes at 6:30 p.m.", "ClockTime 18:30"),
        ("She was born in March.", "MonthOfYear 3"),
        ("She left on March 5, 2020.", "MonthOfYear 3"),
        ("It happened on 5 March 2020.", "MonthOfYear 3"),
        ("I ate a hot dog.", "hot_dog.n."),
        ("I saw a 🐈.", "cat.n.01"),
    ],
)
def test_names_numbers_and_dates_are_normalised(parser, text, part):
    assert part in parser.parse(text).to("sbn")


@pytest.mark.parametrize(
    ("text", "skeleton"),
    [
        ("All dogs bark.", "NEGATION <1 dog NEGATION <1 bark"),
        ("Not every bird flies.", "NEGATION <1 NEGATION <1 bird NEGATION <1 fly"),
        ("Mary loves every cat.", "female NEGATION <1 NEGATION <1 love CONJUNCTION <2 cat"),
        (
            "Every farmer who owns a donkey beats it.",
            "NEGATION <1 person farmer own donkey NEGATION <1 beat entity",
        ),
        (
            "If a farmer owns a donkey, he beats it.",
            "person farmer own donkey CONSEQUENCE <1 male beat entity",
        ),
        ("Tom sings or dances.", "male NEGATION <1 NEGATION <1 sing NEGATION <2 dance"),
        ("Tom or Mary left.", "entity leave NEGATION <1 NEGATION <1 male NEGATION <2 female"),
        (
            "If it rains, Tom sleeps. It rains.",
            "entity rain CONSEQUENCE <1 male sleep CONTINUATION <2 entity rain",
        ),
        ("He always lies.", "NEGATION <1 NEGATION <1 male lie"),
        ("There is no dog in the garden.", "NEGATION <1 entity be dog garden"),
        ("It is not raining.", "NEGATION <1 entity rain"),
    ],
)
def test_quantifiers_and_connectives_have_their_scope(parser, text, skeleton):
    parts = re.findall(r"([A-Z]+ <\d)|(?!time)\b(\w+)\.[nva]\.", parser.parse(text).to("sbn"))
    assert " ".join(map("".join, parts)) == skeleton


@pytest.mark.parametrize("text", ["It opened last November.", "He came on 2020-03-05."])
def test_no_year_is_made_up(parser, text):
    assert all(number in text for number in re.findall(r"\d{4}", parser.parse(text).to("sbn")))


def test_a_document_has_relations_and_anaphora_across_its_sentences(parser):
    text = (
        "Mary Smith opened a small bakery in the old town of Bristol in 1998 with two friends. "
        "But the customers in that part of the city wanted cheap bread and strong coffee. "
        "She sold the shop after three long and difficult years."
    )
    clauses = parser.parse(text).meaning.clauses
    [mary] = [c.arguments[0] for c in clauses if c.arguments[-1] == '"Mary Smith"']
    assert {"CONTRAST", "CONTINUATION"} <= {clause.symbol for clause in clauses}
    assert mary in [clause.arguments[1] for clause in clauses if clause.symbol == "ANA"]


def test_json_gives_each_node_its_span_and_confidence(parser):
    parse = parser.parse(text := "  Émile flew to New York.")
    spelt = {
        clause.symbol: text[slice(*note.spans[0])]
        for clause, note in zip(parse.meaning.clauses, parse.notes, strict=True)
    }
    assert (spelt["fly"], spelt["city"]) == ("flew", "New York")
    assert all(0 < note.confidence <= 1 for note in parse.notes)
    assert json.loads(parse.to("json"))["text"] == text
    assert drsparse.read_one(parse.to("json")).notes == parse.notes


@settings(max_examples=25)
@given(
    st.lists(st.text() | st.lists(st.sampled_from(AWKWARD), max_size=90).map("".join), max_size=20)
)
def test_any_text_gets_a_well_formed_meaning(parser, texts):
    for text, parse in zip(texts, parser.parse(texts), strict=True):
        assert bool(parse.meaning.clauses) != is_blank(text)
        for notation in ("sbn", "clf"):
            assert failures(drsparse.read_one(parse.to(notation), notation).meaning) == []


def test_a_parse_does_not_depend_on_its_batch(parser, corpora):
    texts = [e.text for e in drsparse.read(corpora / "pmb/5.1.0/seq2seq/en/dev/standard.sbn")][::8]
    assert parser.parse(texts) == [parser.parse(text) for text in texts]


@pytest.mark.parametrize(
    ("file", "least"),
    [("5.1.0/seq2seq/en/dev/standard.sbn", 0.93), ("long-dev/long-dev.sbn", 0.605)],
)
def test_it_keeps_its_accuracy(parser, corpora, file, least):
    gold = drsparse.read(corpora / "pmb" / file)
    score = drsparse.score(
        [p.to("sbn") for p in parser.parse(e.text for e in gold)], gold, notation="sbn"
    )
    assert score.official.f1 > least
    assert score.ill_formed == 0


def test_it_stays_under_30_megabytes():
    assert sum(file.stat().st_size for file in directory.BUNDLED.iterdir()) < 30_000_000
