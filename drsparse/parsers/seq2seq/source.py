"""A text as the encoder reads it, with the words that the decoder may copy."""

import functools
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from drsparse.logic.syntax.grammar import ConstantClass
from drsparse.text.lemmas import Lemmatiser
from drsparse.text.vocabulary import Vocabulary
from drsparse.text.words import split_words

FORMS = 2  # A word in lower case, and its lemma if that differs.
FORM_BITS = 15  # Each form has a bit for each class of constant that it can be.
SHAPES = 6


class Source(NamedTuple):
    """A text as the encoder reads it: its pieces, and what may be copied from each.

    Attributes:
        shapes: The letter case of the word that starts at each piece.
        copyable: For each piece, the classes that each form of that word can be, as bits.
        forms: What each pointer copies. A pointer is `FORMS * piece + form`.
    """

    ids: list[int]
    shapes: list[int]
    copyable: list[int]
    forms: dict[int, str]

    def can_copy(self, pointer: int, class_index: int) -> bool:
        """Whether the form that a pointer copies can be a constant of a class."""
        piece, form = divmod(pointer, FORMS)
        return bool(self.copyable[piece] >> (form * FORM_BITS + class_index) & 1)


class SourceReader:
    """Splits texts into the encoder's pieces, and finds the forms of each word to copy."""

    def __init__(
        self, vocabulary: Vocabulary, lemmas: Mapping[str, str], classes: Sequence[ConstantClass]
    ) -> None:
        self._vocabulary = vocabulary
        self._lemmatise = Lemmatiser(lemmas, vocabulary.is_word)
        self._classes = classes
        self._forms = functools.lru_cache(maxsize=1 << 16)(self._find_forms)

    def __call__(self, text: str) -> Source:
        ids = list(self._vocabulary.start_ids)
        shapes, copyable = [0] * len(ids), [0] * len(ids)
        pointers: dict[int, str] = {}
        for word in split_words(text):
            first, *rest = self._vocabulary.split_word(word)
            forms, bits = self._forms(word.lower())
            pointers.update(enumerate(forms, FORMS * len(ids)))
            ids += [first, *rest]
            shapes += [_shape(word), *[0] * len(rest)]
            copyable += [bits, *[0] * len(rest)]
        return Source([*ids, self._vocabulary.end_id], [*shapes, 0], [*copyable, 0], pointers)

    def _find_forms(self, word: str) -> tuple[list[str], int]:
        """Returns a word and its lemma, and as bits the classes of constant that each can be."""
        forms = list(dict.fromkeys([word, self._lemmatise(word)]))
        bits = sum(
            1 << (form * FORM_BITS + index)
            for form, text in enumerate(forms)
            for index, kind in enumerate(self._classes)
            if kind.copied and re.fullmatch(kind.copied, text)
        )
        return forms, bits


def _shape(word: str) -> int:
    """Numbers a word's case from 1: digits, lower case, upper case, capitalised, or other."""
    kinds = [word[0].isdigit(), word.islower(), word.isupper(), word[0].isupper(), True]
    return 1 + kinds.index(True)
