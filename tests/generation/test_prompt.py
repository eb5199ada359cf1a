"""Prompts, mentions and their pieces. Nothing here runs a network."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import drsparse
from drsparse.errors import DrsparseError
from drsparse.formats.pmb.sbn_syntax import parse_sbn
from drsparse.generation.codec import Codec
from drsparse.generation.mentions import Mention, missing, value_mention
from drsparse.generation.prompt import SYMBOLS, Item, prompt
from drsparse.logic.sbn.sbn_shaping import to_sbn
from drsparse.tasks.vocabularies import T5Vocabulary
from tests import small

TOM = (
    'male.n.02 Name "Tom" NEGATION <1 time.n.08 TPR now buy.v.01 Agent -2 Time -1 Theme +2 '
    "quantity.n.01 EQU 2500 ice_cream.n.01 Quantity -1"
)


@pytest.fixture(scope="module")
def codec():
    vocabulary = T5Vocabulary(small.cached("google-t5/t5-small", "spiece.model")).build([])
    return Codec(vocabulary.content, list(SYMBOLS))


def shown(meaning):
    contents = (item.content for item in prompt(meaning))
    return " ".join(c if isinstance(c, str) else c[0] for c in contents)


@pytest.mark.parametrize(
    ("sbn", "words"),
    [
        (TOM, "Agent Tom NEGATION past buy Quantity 2,500 Theme ice cream"),
        ("person.n.01 Sub speaker leave.v.01 Theme -1", "Theme we leave"),
        ('country.n.02 Name "poland" cheese.n.01 Source -1', "Source country poland cheese"),
        ('go.v.01 Destination +1 country.n.02 Name "poland"', "go Destination country Poland"),
        ('male.n.02 Name "o\'neil-smith"', "O'neil-Smith"),
        ("say.v.01 Topic >1 CONTINUATION <0 rain.v.01", "say Topic CONTINUATION rain"),
        ("time.n.08 DayOfWeek monday ClockTime 00:05", "DayOfWeek Monday ClockTime 12:05 a.m."),
    ],
)  # fmt: skip
def test_a_prompt_is_near_to_english(sbn, words):
    assert shown(parse_sbn(sbn)) == words


def test_a_prompt_tells_which_concept_a_role_belongs_to():
    one, other = (
        f"cat.n.01 see.v.01 {a} purr.v.01 {b}" for a, b in [("Agent -1", ""), ("", "Agent -2")]
    )
    assert prompt(parse_sbn(one)) != prompt(parse_sbn(other))


@pytest.mark.parametrize("notation", ["clf", "penman", "json", "sbn-multiline"])
def test_each_notation_gives_the_same_prompt(notation):
    read = drsparse.read_one(drsparse.read_one(TOM).to(notation), notation)
    assert prompt(to_sbn(read.meaning).meaning) == prompt(parse_sbn(TOM))


@pytest.mark.parametrize(
    ("role", "value", "right", "wrong"),
    [
        ("EQU", "2", "I ate both of them.", "I ate twenty-two."),
        ("EQU", "21", "Twenty-one cats", "Twenty cats"),
        ("EQU", "1", "It weighs a kilo.", "It weighs 1.5 kilos."),
        ("EQU", "250", "It costs $250.", "It costs $250,000."),
        ("EQU", "5", "Take 5.", "Take 0.5."),
        ("Order", "3", "the third day", "the 13th day"),
        ("ClockTime", "05:00", "at five o'clock", "at 5:30"),
        ("ClockTime", "17:00", "at 5 p.m.", "at five"),
    ],
)
def test_a_number_is_found_in_words_or_figures_but_not_inside_another(role, value, right, wrong):
    mentions = [value_mention(role, value)]
    assert (missing(mentions, right), missing(mentions, wrong)) == ([], mentions)


@given(
    st.lists(st.from_regex(r"\w(\w|[-.'] ?\w| \w){0,8}", fullmatch=True), min_size=2, max_size=2)
)
def test_any_name_takes_one_piece_and_comes_back_exactly(codec, names):
    source = codec.source([Item(Mention(name, "person"), 0) for name in names], lambda _: True)
    first, second, _ = source.ids
    ids = [first, *codec.split("met ("), second, *codec.split("the).")[1:], codec.end]
    assert codec.text(ids, source) == f"{names[0]} met ({names[1]})."


def test_more_names_than_stand_ins_are_refused(codec):
    items = [Item(Mention(f"Ada {n}", "person"), 0) for n in range(60)]
    with pytest.raises(DrsparseError, match="too many names"):
        codec.source(items, lambda _: True)


def test_the_pmbs_texts_come_back_from_their_pieces(codec, corpora):
    entries, kept = drsparse.read(corpora / "pmb/5.1.0/seq2seq/en/dev/standard.sbn"), 0
    for entry in entries:
        source = codec.source(prompt(entry.meaning), lambda m, e=entry: m.pattern.search(e.text))
        target = codec.target(entry.text, source)
        kept += bool(target) and codec.text(target, source) == " ".join(entry.text.split())
    assert kept > 0.995 * len(entries)
