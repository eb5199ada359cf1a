import pytest
from hypothesis import given
from hypothesis import strategies as st

from drsparse.parsers.lexical import documents, spelling
from drsparse.text.words import find_words


@pytest.mark.parametrize(
    ("phrase", "constant"),
    [
        ("twenty-five", "25"),
        ("three hundred and twelve", "312"),
        ("2.5 million", "2500000"),
        ("two dozen", "24"),
        ("1,300,000", "1300000"),
        ("3,5", "3.5"),
        ("twenty - second", "22"),
        ("21st", "21"),
        ("nineteen forty eight", "1948"),
        ("8:05", "08:05"),
        ("8:05", "20:05"),
        ("ten past six", "06:10"),
        ("ten to six", "05:50"),
        ("6:3", "6-3"),
        ("U.S.", "US"),
        ("Canadian", "canada"),
    ],
)
def test_a_phrase_can_stand_for_its_value(phrase, constant):
    assert constant in spelling.constants(phrase)


@pytest.mark.parametrize(("phrase", "total"), [("2020-03-05", "2028"), ("6:3", "9")])
def test_figures_side_by_side_are_not_added_up(phrase, total):
    assert total not in spelling.constants(phrase)


@pytest.mark.parametrize(
    ("text", "slot", "value", "lengths"),
    [
        ("two hot dogs", "n", "hot_dog.n.02", [0, 2, 0]),
        ("she gave it up", "v", "give_up.v.01", [0, 1, 0, 0]),
        ("to New York", "Name", "new~york", [0, 2, 0]),
        ("forty two cats", "EQU", "42", [2, 0, 0]),
    ],
)
def test_the_words_that_spell_a_value_are_found(text, slot, value, lengths):
    assert spelling.spelt_by(documents.read_words(text), slot, value) == lengths


@given(st.text() | st.text("aB .,-'!\n/ﬃ\xad"))
def test_windows_hold_every_character_of_every_word_once(text):
    words = documents.read_words(text)
    runs = list(documents.windows(text, words, lambda word: 6))
    assert [at for run in runs for at in run] == list(range(len(words)))
    assert all(6 * len(run) <= documents.WINDOW - 2 for run in runs)
    spelt = ["".join(text[w.start : w.end] for w in each) for each in (words, find_words(text))]
    assert spelt[0] == spelt[1]
