import pytest
from hypothesis import given
from hypothesis import strategies as st

from drsparse.text.lemmas import Lemmatiser, learn_lemmas
from drsparse.text.words import split_sentences, split_words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Tom didn’t see Ann's dog.", "Tom did n’t see Ann 's dog ."),
        ("An anti-U.S. mood.", "An anti-U.S. mood ."),
        ("TOM DIDN'T GO", "TOM DID N'T GO"),
        ('He said, "No."', 'He said , " No . "'),
        ("George W. Bush left at 8:20 a.m.", "George W. Bush left at 8:20 a.m."),
        ("A 3.5-percent rise (1,300)", "A 3.5-percent rise ( 1,300 )"),
    ],
)
def test_words_are_split_as_in_the_gmb(text, words):
    assert split_words(text) == words.split()


@given(st.text())
def test_splitting_loses_nothing_but_white_space(text):
    assert "".join(split_words(text)) == "".join(text.split())


@given(st.text('ab A.!?" \n'))
def test_splitting_into_sentences_loses_no_word(text):
    assert [word for part in split_sentences(text) for word in part.split()] == text.split()


def test_a_word_that_is_ever_inflected_keeps_that_lemma():
    pairs = [("Left", "left"), ("left", "left"), ("left", "leave"), ("sea", "sea")]
    assert learn_lemmas(pairs) == {"left": "leave", "sea": "sea"}


def test_a_guess_prefers_a_word_of_the_vocabulary():
    lemmas = {"killed": "kill", "filled": "fill", "fired": "fire"}
    assert Lemmatiser(lemmas, {"bake"}.__contains__)("baked") == "bake"
    assert Lemmatiser(lemmas, {"walk"}.__contains__)("walked") == "walk"
