"""The values that words and digits can stand for: amounts, clock times, years and scores."""

import functools
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from drsparse.text import wordnet

_DIGITS = re.compile(
    r"([0-9]{1,3}(?:,[0-9]{3}){1,6}|[0-9]{1,20})(?:[.,]([0-9]{1,20}))?(?:[^\W\d]{1,2})?"
).fullmatch
_CLOCK = re.compile(r"([0-9]{1,2})[:.h]([0-5][0-9])(?:[ap]\.?m\.?)?").fullmatch
_MONTHS = "january february march april may june july august september october november december"
_FILLERS = 2  # How many other words may follow or part a number's, as "and" and "o'clock" do.


@functools.lru_cache(maxsize=1 << 14)
def value(word: str) -> Decimal | None:
    """Returns the number that one lower-case word names.

    >>> [str(value(word)) for word in ["1,300", "2.5", "3rd", "dozen", "billion", "cat"]]
    ['1300', '2.5', '3', '12', '1000000000', 'None']
    """
    if digits := _DIGITS(word):
        return Decimal(f"{digits[1].replace(',', '')}.{digits[2] or ''}")
    if len(word) < 3:  # WordNet has the Roman numerals.
        return None
    by_pos = [wordnet.senses(word, pos) for pos in "an"]
    if not _values([sense for senses in by_pos for sense in senses[:2]]):
        return None
    return min(_values([sense for senses in by_pos for sense in senses]))  # The short scale.


def _values(senses: list[wordnet.Sense]) -> list[Decimal]:
    names = (name for sense in senses for name in wordnet.synset(sense.synset).names)
    return [Decimal(name) for name in names if name.isdigit()]


def month(word: str) -> str | None:
    """Returns the number of the month that a word names or abbreviates.

    >>> month("Sept."), month("March"), month("ma")
    ('9', '3', None)
    """
    start = word.lower().removesuffix(".")
    numbers = (number for number, name in enumerate(_MONTHS.split(), 1) if name.startswith(start))
    return next(map(str, numbers), None) if len(start) > 2 else None


def readings(words: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yields each constant that lower-case words can stand for, after the name of that reading.

    >>> dict(readings(["two", "hundred", "and", "six"]))["amount"]
    '206'
    >>> dict(readings(["2:30"]))["afternoon"], dict(readings(["1960s"]))["decade"]
    ('14:30', '196X')
    """
    if len(words) == 1 and (clock := _CLOCK(words[0])):
        yield from _times(int(clock[1]), int(clock[2]))
    values = [number for word in words if (number := value(word)) is not None]
    if not values or len(words) - len(values) > _FILLERS:
        return
    if sum(word.isdigit() for word in words) < 2:  # Figures side by side are not added up.
        yield "amount", _written(_amount(values))
    if any(number % 1 for number in values):
        return
    first, *rest = map(int, values)
    others = int(_amount(values[1:]))
    if not rest and first % 10 == 0 and words[0].endswith("s"):
        yield "decade", f"{first // 10 if first > 99 else 190 + first // 10}X"
    if rest and 10 <= first < 22 and others < 100:
        yield "year", str(100 * first + others)
    if len(rest) == 1:
        yield "score", f"{first}-{others}"
    yield from _times(first, others)
    if len(rest) == 1 and len(words) > 2:
        yield from _times(others, first, " past")
        yield from _times((others - 1) % 24, 60 - first, " to")


def _times(hour: int, minute: int, manner: str = "") -> Iterator[tuple[str, str]]:
    if hour <= 24 and 0 <= minute < 60:
        yield "clock" + manner, f"{hour:02}:{minute:02}"
        if hour <= 12:
            yield "afternoon" + manner, f"{(hour + 12) % 24:02}:{minute:02}"


def _amount(values: Sequence[Decimal]) -> Decimal:
    """The largest power of ten multiplies what comes before it, and the rest is added."""
    if len(values) < 2:
        return sum(values, Decimal(0))
    at = values.index(scale := max(values))
    if at and (scale == 12 or scale >= 100):
        return _amount(values[:at]) * scale + _amount(values[at + 1 :])
    return sum(values, Decimal(0))


def _written(number: Decimal) -> str:
    return f"{number.normalize():f}"
