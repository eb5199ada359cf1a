"""The constant that a word puts in each kind of slot: its lemma, its form, a number or a date."""

import functools
import re
from collections.abc import Collection, Mapping

from drsparse.logic import drs_grammar
from drsparse.logic.syntax.grammar import ConstantClass
from drsparse.text import times, wordnet
from drsparse.text.lemmas import Lemmatiser

_FORM, _UNIT = "form", "unit"
_DATES = {kind.name: kind for kind in (drs_grammar.YEAR, drs_grammar.MONTH, drs_grammar.DAY)}
_DIGITS = {"year": 4, "month": 2, "day": 2}
_NUMERAL = re.compile(r"[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?")


def slot_kind(
    kind: ConstantClass, constant: str, following: str, forms: Collection[str]
) -> str | None:
    """Returns the kind of slot that a constant of a word's term becomes in its template.

    It returns `None` if the constant does not come from the word's spelling, and so stays in the
    template. `forms` are the word and its lemma. If the `following` token is a sense, the kind is
    its part of speech.
    """
    if kind is drs_grammar.NUMBER or (kind.name in _DATES and constant.strip("X")):
        return kind.name
    if kind is drs_grammar.FREE_FORM and any(form.endswith(f"-{constant}") for form in forms):
        return _UNIT  # The "year" of "ten-year".
    if constant not in forms or not kind.copied:
        return None
    return following[0] if re.fullmatch(drs_grammar.SENSE.pattern, following) else _FORM


class Speller:
    """Gives the constant that a lower-cased word puts in a kind of slot.

    It looks up the words that the corpus had, and works out the constants of other words.
    """

    def __init__(self, known: Mapping[str, Mapping[str, str]]) -> None:
        self._known = known
        self._lemmatisers = {
            pos: Lemmatiser(known.get(pos, {}), functools.partial(_is_lemma, pos))
            for pos in wordnet.PARTS_OF_SPEECH
        }

    def __call__(self, kind: str, word: str) -> str:
        if known := self._known.get(kind, {}).get(word):
            return known
        if kind in self._lemmatisers:
            return self._lemma(kind, word)
        if kind == drs_grammar.NUMBER.name:
            return _number(word) or word
        if kind in _DATES:
            digits = (kind == "month" and times.month(word)) or _number(word) or "?"
            field = digits.zfill(_DIGITS[kind])
            return field if re.fullmatch(_DATES[kind].pattern, field) else "X" * _DIGITS[kind]
        return word.rstrip("-").rpartition("-")[2] or word if kind == _UNIT else word

    def _lemma(self, pos: str, word: str) -> str:
        guess, lemmas = self._lemmatisers[pos](word), wordnet.lemmas(word, pos)
        # The GMB leaves an adjective as it is, unless it is compared.
        return lemmas[0] if lemmas and guess not in lemmas and pos != "a" else guess or word


def _is_lemma(pos: str, word: str) -> bool:
    return bool(wordnet.senses(word, pos))


def _number(word: str) -> str | None:
    if numeral := _NUMERAL.search(word):
        return numeral[0].replace(",", "")
    parts = [reading for name, reading in times.readings(word.split("-")) if name == "amount"]
    return parts[0] if parts else None
