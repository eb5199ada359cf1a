import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drsparse.text.lemmas import Lemmatiser, learn_lemmas
from drsparse.text.words import find_words, is_blank, split_sentences, split_words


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


@pytest.mark.parametrize(
    ("copied", "typed"),
    [
        ("The ﬁsh is oﬀ.", "The fish is off."),
        ("A don\u00adkey.", "A donkey."),
        ("\u200eThe cat\u200b sleeps.\x00", "The cat sleeps."),
        ("A cafe\u0301.", "A café."),
        ("A well\u2010known cat", "A well-known cat"),
        ("Tom didnʼt, didn´t, didn`t.", "Tom didn't, didn't, didn't."),
        ("Ｔｏｍ is ２５．", "Tom is 25."),
    ],
)
def test_copied_text_has_the_words_of_typed_text(copied, typed):
    assert split_words(copied) == split_words(typed)


@given(st.text())
def test_every_visible_character_is_in_a_word(text):
    words = find_words(text)
    covered = {at for word in words for at in range(word.start, word.end)}
    left = (character for at, character in enumerate(text) if at not in covered)
    assert all(c.isspace() or unicodedata.category(c) in ("Cc", "Cf", "Cn", "Mn") for c in left)
    assert all(word.text for word in words)
    assert is_blank(text) == (not words)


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
