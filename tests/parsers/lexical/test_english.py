"""The bundled model."""

import dataclasses
import json
import re
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import drsparse
from benchmarks.real_text import probes
from drsparse.cli.main import main
from drsparse.logic.checks.checking import failures
from drsparse.logic.sbn.anchors import AnchoredMeaning
from drsparse.parsers import directory
from drsparse.parsers.lexical.graph import ROOT, Graph, Item, Kind, Node
from drsparse.parsers.lexical.nodes import NodeBuilder
from drsparse.text.words import Word, is_blank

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
        "Tom didnt buy a car.",
        "Tom didn 't buy a car.",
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
        ("The show starts at 9 p.m.", "ClockTime 21:00"),
        ("The temperature dropped to -4 degrees.", 'EQU "-4"'),
        ("Between 10 and 15 people came.", "BOT +1 TOP +2 quantity.n.01 EQU 10"),
        ("She wrote her first novel.", "novel.n.01 Creator -1 Order 1"),
        ("They met on 3 May 2021.", "YearOfCentury 2021"),
        ("He left on 25/12/2003.", "DayOfMonth 25 MonthOfYear 12 YearOfCentury 2003"),
        ("Tom smokes. Mary drinks.", 'female.n.02 Name "Mary"'),
        ("I ate a hot dog.", "hot_dog.n."),
        ("I saw a 🐈.", "cat.n.01"),
    ],
)
def test_names_numbers_and_dates_are_normalised(parser, text, part):
    assert part in parser.parse(text).to("sbn")


@pytest.mark.parametrize(
    ("words", "bounds"), [("Exactly", ["BOT", "TOP"]), ("At least", ["BOT"]), ("At most", ["TOP"])]
)
def test_a_number_has_just_the_bounds_that_its_words_give(parser, words, bounds):
    meaning = parser.parse(f"{words} six guests stayed.").to("sbn")
    assert sorted(re.findall(r"(BOT|TOP) \+1", meaning)) == bounds


@pytest.mark.parametrize(
    ("text", "skeleton"),
    [
        ("All dogs bark.", "NEGATION <1 dog NEGATION <1 bark"),
        ("Not every bird flies.", "NEGATION <1 NEGATION <1 bird NEGATION <1 fly"),
        ("Mary loves every cat.", "female NEGATION <1 cat NEGATION <1 love"),
        (
            "Every farmer who owns a donkey beats it.",
            "NEGATION <1 person farmer own donkey NEGATION <1 beat entity",
        ),
        (
            "If a farmer owns a donkey, he beats it.",
            "CONDITION <1 person farmer own donkey CONSEQUENCE <1 male beat entity",
        ),
        ("Tom sings or dances.", "male NEGATION <1 NEGATION <1 sing NEGATION <2 dance"),
        ("Tom or Mary left.", "entity leave NEGATION <1 NEGATION <1 male NEGATION <2 female"),
        (
            "If it rains, Tom sleeps. It rains.",
            "CONDITION <1 entity rain CONSEQUENCE <1 male sleep CONTINUATION <3 entity rain",
        ),
        ("Nobody has ever won.", "NEGATION <1 person win"),
        ("She drinks tea without sugar.", "female drink tea NEGATION <1 sugar"),
        (
            "Tom doesn't smoke. Mary drinks wine.",
            "male NEGATION <1 smoke CONTINUATION <2 female drink wine",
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


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Tom has no car.", "It is a problem."),
        ("Ann does not keep a dog.", "It is too expensive."),
        ("If a dog barks, I leave.", "It is annoying."),
        ("Every farmer who owns a donkey feeds it.", "It is grey."),
        ("The town may build a bridge.", "It is a good idea."),
    ],
)
def test_a_later_pronoun_does_not_move_an_indefinite_out_of_its_scope(parser, first, second):
    alone, continued = (
        {(r["words"], r["scope"]) for r in drsparse.table(parse) if r["start"] < len(first)}
        for parse in parser.parse([first, f"{first} {second}"])
    )
    assert alone == continued


@pytest.mark.parametrize(
    ("text", "antecedent"),
    [
        ("Tom did not buy the red car. It was too old.", "car"),
        ("I did not see Mary. She was ill.", "Mary"),
        ("Tom did not read Ann's letter. It was too long.", "letter"),
        ("Tom did not wait, but he bought a ticket. It was cheap.", "ticket"),
    ],
)
def test_a_later_pronoun_still_finds_what_exists_outside_a_negation(parser, text, antecedent):
    links = [row for row in drsparse.table(parser.parse(text)) if row["role"] == "ANA"]
    assert links[-1]["target_words"] == antecedent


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
    [("5.1.0/seq2seq/en/dev/standard.sbn", 0.935), ("long-dev/long-dev.sbn", 0.61)],
)
def test_it_keeps_its_accuracy(parser, corpora, file, least):
    gold = drsparse.read(corpora / "pmb" / file)
    score = drsparse.score(
        [p.to("sbn") for p in parser.parse(e.text for e in gold)], gold, notation="sbn"
    )
    assert score.official.f1 > least
    assert score.ill_formed == 0


def test_it_passes_the_probes_that_its_card_claims(parser, corpora):
    lines = probes.read_probes((corpora / "probes/probes-dev.tsv").read_text("utf-8"))
    shares = {kind: sum(own) / len(own) for kind, own in probes.passes(parser, lines).items()}
    assert shares["all"] >= 0.97 and min(shares.values()) >= 0.85


def test_a_long_conditional_is_read_whole_and_a_far_longer_sentence_is_reported(parser):
    duties = ", or ".join(f"damages the {part} of the old house" for part in ["roof", "door"] * 5)
    parse = parser.parse(f"If the tenant {duties}, the owner ends the lease.")
    meaning = AnchoredMeaning(parse.meaning, (note.spans for note in parse.notes))
    [ends] = (name for name, concept in meaning.concepts.items() if concept.startswith("end.v"))
    assert meaning.scopes(meaning.homes[ends])
    assert [sentence.is_cut for sentence in parse.sentences] == [False]
    parts = parser.parse("Tom bought " + "a red hat, " * 130 + "and a coat. He left.").sentences
    assert [sentence.is_cut for sentence in parts] == [True, True, False]


def test_a_word_that_gets_no_node_is_listed_and_counted(parser, capsys):
    parse = parser.parse("Tom sleeps.")
    words = [Word("never", 0, 5), Word("the", 6, 9), Word("owl", 10, 13), Word("cat", 14, 17)]
    graph = Graph(words, [ROOT, Node(Item(Kind.REFERENT, "cat.n.01"), 0, 3)], [])
    dropped = tuple(NodeBuilder(parser.model.inventory, True).dropped(graph, graph))
    assert [word.text for word in dropped] == ["never", "owl"]
    lossy = dataclasses.replace(parse, dropped=dropped)
    assert drsparse.read_one(lossy.to("json")).diagnostics == lossy.diagnostics
    with mock.patch.object(type(parser), "_parse", lambda _, texts: [lossy] * len(texts)):
        assert main(["parse", "One.", "Two."]) == 0
    err = capsys.readouterr().err
    assert "no node for 'never', 'owl'" in err and "2 of 2 texts" in err


@pytest.mark.parametrize("modal", ["can't", "cannot", "couldn't"])
def test_a_negated_modal_that_has_its_box_is_not_listed(parser, modal):
    parse = parser.parse(f"Ann {modal} swim.")
    assert ("NEGATION <1 POSSIBILITY <1" in parse.to("sbn"), parse.dropped) == (True, ())


def test_it_stays_under_45_megabytes():
    assert sum(file.stat().st_size for file in directory.BUNDLED.iterdir()) < 45_000_000
