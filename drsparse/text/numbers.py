"""The amounts that words and figures stand for, with their signs, scales and fractions."""

import functools
import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from drsparse.text import wordnet

_DIGITS = re.compile(
    r"(-?)([0-9]{1,3}(?:,[0-9]{3}){1,6}|[0-9]{1,20}|(?=\.[0-9]))(?:[.,]([0-9]{1,20}))?"
    r"(?:[^\W\d]{1,2})?"
).fullmatch
_FRACTION = re.compile(r"([0-9]{0,9}?)(?:([0-9]{1,9})/([1-9][0-9]{0,8})|([¼-¾⅐-⅞]))").fullmatch
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9, "tn": 10**12}
_SCALES = ("dozen", "hundred", "thousand", "million", "billion", "trillion")
_WORDS = {"once": 1, "twice": 2, "thrice": 3, "both": 2, "dozens": 12}
_WORDS |= {f"{name}s": 10**power for name, power in zip(_SCALES[1:], (2, 3, 6, 9, 12), strict=True)}
_PARTS = {"half": 2, "halves": 2, "quarter": 4, "quarters": 4}
_SIGNS = ("minus", "negative")
_LINKS = ("a", "an", "and", "of", "-")


class _Term(NamedTuple):
    """The value of a word or fraction, and whether it multiplies others, as `million` does."""

    number: Fraction
    is_scale: bool = False


@functools.lru_cache(maxsize=1 << 14)
def value(word: str) -> Decimal | None:
    """Returns the number that one lower-case word names.

    >>> [str(value(word)) for word in ["1,300", "-2.5", "3rd", "dozen", "billion", "cat"]]
    ['1300', '-2.5', '3', '12', '1000000000', 'None']
    """
    if digits := _DIGITS(word):
        return Decimal(f"{digits[1]}0{digits[2].replace(',', '')}.{digits[3] or ''}")
    if len(word) < 3:  # WordNet has the Roman numerals.
        return None
    by_pos = [wordnet.senses(word, pos) for pos in "an"]
    if not _values([sense for senses in by_pos for sense in senses[:2]]):
        return None
    return min(_values([sense for senses in by_pos for sense in senses]))  # The short scale.


def _values(senses: list[wordnet.Sense]) -> list[Decimal]:
    names = (name for sense in senses for name in wordnet.synset(sense.synset).names)
    return [Decimal(name) for name in names if name.isdigit()]


def is_scale(word: str) -> bool:
    """Tells whether a lower-case word can only multiply a number that stands before it."""
    return word in _SCALES or word in ("bn", "mn")


def amount(words: Sequence[str]) -> str | None:
    """Returns the number that lower-case words make together, if they make one.

    >>> texts = ["two hundred and six", "minus 1.5 million", "two thirds", "one and a half"]
    >>> [amount(text.split()) for text in texts], amount(["1999", "300"])
    (['206', '-1500000', '2/3', '1.5'], None)
    """
    sign = -1 if words and words[0] in _SIGNS else 1
    terms = _terms([word for word in words[sign < 0 :] if word != "-"])
    if not terms or (total := _total(terms)) is None:
        return None
    exact = Decimal(total.numerator) / total.denominator
    is_decimal = 10**20 % total.denominator == 0
    return f"{(sign * exact).normalize():f}" if is_decimal else str(sign * total)


def _terms(words: Sequence[str]) -> list[_Term] | None:
    """Returns the term of each word or fraction, or `None` if some word is no number."""
    terms: list[_Term] = []
    for before, word in zip(["", *words], words, strict=False):
        if word in _LINKS:
            continue
        if figures := _FRACTION(word):
            whole, above, below, sign = figures.groups()
            part = f"{above}/{below}" if above else unicodedata.numeric(sign)
            terms.append(_Term(int(whole or 0) + Fraction(part).limit_denominator(10**9)))
        elif parts := _denominator(before, word):
            counted = terms.pop().number if terms and before not in _LINKS else Fraction(1)
            terms.append(_Term(counted / parts))
        elif terms and word in _SHORT_SCALES:
            terms.append(_Term(Fraction(_SHORT_SCALES[word]), is_scale=True))
        elif (number := _WORDS.get(word, value(word))) is not None:
            terms.append(
                _Term(Fraction(number), word.removesuffix("th").removesuffix("s") in _SCALES)
            )
        else:
            return None
    return terms


def _denominator(before: str, word: str) -> int | None:
    """Returns the denominator that a word names, if it names one.

    An ordinal is one in `two thirds` and `one fifth`, but not in `twenty third`.
    """
    ordinal = word.removesuffix("s")
    if word in _PARTS or not ordinal.isalpha() or not ordinal.endswith(("th", "third")):
        return _PARTS.get(word)
    is_fraction = word != ordinal or (before in ("a", "one") and ordinal[:-2] not in _SCALES)
    return int(value(ordinal) or 0) if is_fraction else None


def _total(terms: Sequence[_Term]) -> Fraction | None:
    """Returns the number that terms make together, or `None` if they make none.

    The largest scale multiplies what comes before it. Otherwise terms add up only as in `twenty
    five` and `two and a half`.
    """
    if scales := [term for term in terms if term.is_scale]:
        at = terms.index(largest := max(scales))
        before, after = _total(terms[:at]) if at else Fraction(1), _total(terms[at + 1 :])
        if before is None or after is None:
            return None
        return (
            (before + after) * largest.number if 0 < after < 1 else before * largest.number + after
        )
    total = Fraction(0)
    for number, _ in terms:
        if total and not (number < 1 or (total % 10 == 0 and total < 100 and number < 10)):
            return None
        total += number
    return total
