"""The clock times, years and dates that words and figures stand for."""

import re
from collections.abc import Iterator, Sequence

from drsparse.text import numbers

_CLOCK = re.compile(r"([0-9]{1,2})[:.h]([0-5][0-9])(?::[0-5][0-9])?").fullmatch
_MERIDIEM = re.compile(r"([ap])\.?m\.?").fullmatch
_FIGURE_DATE = re.compile(r"\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(\d\d){1,2}").fullmatch
MONTHS = "january february march april may june july august september october november december"
_NAMED_TIMES = {"noon": 12, "midday": 12, "midnight": 0}
_MINUTES = {"half": 30, "quarter": 15}
_OTHER_WORDS = 2  # That may follow or part a time's numbers, as "minutes past" and "o'clock" do.


def month(word: str) -> str | None:
    """Returns the number of the month that a word names or abbreviates.

    >>> month("Sept."), month("March"), month("ma")
    ('9', '3', None)
    """
    start = word.lower().removesuffix(".")
    found = (number for number, name in enumerate(MONTHS.split(), 1) if name.startswith(start))
    return next(map(str, found), None) if len(start) > 2 else None


def date_parts(word: str) -> dict[str, str]:
    """Returns the parts of a date in figures. If either order is possible, the month is first.

    >>> date_parts("25/12/2003")
    {'DayOfMonth': '25', 'MonthOfYear': '12', 'YearOfCentury': '2003'}
    """
    if not _FIGURE_DATE(word):
        return {}
    from dateutil import parser  # Few texts need it, and it would slow every start.

    try:
        day = parser.parse(word, dayfirst="." in word[:3])
    except ValueError:
        return {}
    return {
        "DayOfMonth": f"{day.day}",
        "MonthOfYear": f"{day.month}",
        "YearOfCentury": f"{day.year}",
    }


def is_meridiem(word: str) -> bool:
    """Tells whether a lower-case word is a spelling of `a.m.` or `p.m.`."""
    return bool(_MERIDIEM(word))


def clock_times(words: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yields each time that lower-case words can stand for, after the name of that reading.

    >>> dict(clock_times(["2:30"])), dict(clock_times(["12:15", "a.m."]))
    ({'clock': '02:30', 'afternoon': '14:30'}, {'clock': '00:15'})
    >>> dict(clock_times("quarter to nine pm".split()))
    {'clock to': '20:45'}
    """
    half = next((found[1] for found in map(_MERIDIEM, words) if found), None)
    words = [word for word in words if not _MERIDIEM(word)]
    if words and (figures := _CLOCK(words[0])):
        yield from _written(int(figures[1]), int(figures[2]), half)
    elif len(words) == 1 and words[0] in _NAMED_TIMES:
        yield "clock", f"{_NAMED_TIMES[words[0]]:02}:00"
    elif values := _whole_numbers(words):
        if len(values) > 1 and (way := {"past", "after", "to"}.intersection(words)):
            minutes = sum(values[:-1])
            manner, minutes = (" to", -minutes) if "to" in way else (" past", minutes)
            yield from _written(values[-1], minutes, half, manner)
        else:
            yield from _written(values[0], sum(values[1:]), half)


def _whole_numbers(words: Sequence[str]) -> list[int]:
    """Returns the whole numbers among the words, or none if too much else is there."""
    known = _NAMED_TIMES | _MINUTES if len(words) > 1 else {}
    values = [n for word in words if (n := known.get(word, numbers.value(word))) is not None]
    is_usable = len(words) - len(values) <= _OTHER_WORDS and not any(n % 1 or n < 0 for n in values)
    return list(map(int, values)) if is_usable else []


def _written(
    hour: int, minutes: int, half: str | None, manner: str = ""
) -> Iterator[tuple[str, str]]:
    """Yields a time as `HH:MM`, after the name of its reading. Negative minutes count back.

    `half` is `a` or `p`. Without it, an hour up to 12 has an afternoon reading too.
    """
    if hour > 24 or abs(minutes) >= 60:
        return
    hours = {"clock": hour} | ({"afternoon": (hour + 12) % 24} if hour <= 12 else {})
    if half and hour <= 12:
        hours = {"clock": hour % 12 + 12 * (half == "p")}
    for name, own in hours.items():
        yield name + manner, f"{own if minutes >= 0 else (own - 1) % 24:02}:{minutes % 60:02}"


def readings(words: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yields each constant that lower-case words can stand for, after the name of that reading.

    >>> dict(readings(["1960s"]))["decade"], dict(readings(["nineteen", "eighty"]))["year"]
    ('196X', '1980')
    """
    if (total := numbers.amount(words)) is not None:
        yield "amount", total
    if values := _whole_numbers(words):
        first, others = values[0], sum(values[1:])
        if len(values) == 1 and first % 10 == 0 and words[0].endswith("s"):
            yield "decade", f"{first // 10 if first > 99 else 190 + first // 10}X"
        if len(values) > 1 and 10 <= first < 22 and others < 100:
            yield "year", str(100 * first + others)
        if len(values) == 2:
            yield "score", f"{first}-{others}"
    yield from clock_times(words)
