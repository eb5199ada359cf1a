"""How a text must write the names, numbers, dates and times of a meaning."""

import collections
import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from drsparse.text import numbers
from drsparse.text.times import MONTHS

Kind = Literal["person", "name", "number", "year", "clock"]

_LONGEST_NUMBER = 6  # In words.
_SAID_AS = {"noon": "12", "midday": "12"} | dict.fromkeys(("a", "an", "per", "each", "every"), "1")
_ROUND = re.compile(r"[1-9]0{2,5}|1000000|1000000000")


class Mention(NamedTuple):
    """A name, number, date or time that a generated text must contain.

    Attributes:
        text: Its spelling, which the text must have letter for letter.
        amount: For a small or round number, its value, which words such as `two` may say instead.
    """

    text: str
    kind: Kind
    amount: str | None = None

    @property
    def pattern(self) -> re.Pattern[str]:
        """Matches the text, unless it is part of a longer word or figure."""
        return re.compile(rf"(?<!\w)(?<!\d[.,:]){re.escape(self.text)}(?!\w|[.,:]\d)")


def name_mention(name: str, is_person: bool) -> Mention:
    """Returns the mention of a name. One in lower case, as clauses have it, gets capitals."""
    if name.islower():
        name = re.sub(r"(?<![\w'’])\w", lambda letter: letter[0].upper(), name)
    return Mention(name, "person" if is_person else "name")


def value_mention(role: str, value: str) -> Mention | None:
    """Returns the mention of a role's constant, or `None` if that is an ordinary word.

    >>> values = [("MonthOfYear", "3"), ("ClockTime", "16:30"), ("YearOfCentury", "196X")]
    >>> values += [("EQU", "90000"), ("EQU", "6500000"), ("EQU", "-0.25")]
    >>> [value_mention(*pair).text for pair in values]
    ['March', '4:30 p.m.', '1960s', '90,000', '6.5 million', '-0.25']
    """
    if role == "MonthOfYear" and re.fullmatch(r"0?[1-9]|1[0-2]", value):
        return name_mention(MONTHS.split()[int(value) - 1], is_person=False)
    if role == "ClockTime" and (clock := re.fullmatch(r"([01]?\d|2[0-4]):([0-5]\d)", value)):
        return _clock(int(clock[1]) % 24, clock[2])
    if role in ("YearOfCentury", "Decade") and re.fullmatch(r"[0-9]+X*", value):
        return Mention(value.replace("X", "0") + "s" * value.endswith("X"), "year")
    if role == "DayOfMonth":
        value = value.lstrip("0") or value
    if re.fullmatch(r"0|[1-9][0-9]{0,17}", value):
        return _whole_number(value)
    if re.search(r"\d", value):
        return Mention(value, "number")
    is_name = (role == "DayOfWeek" and value.isalpha()) or value != value.lower()
    return name_mention(value, is_person=False) if is_name else None


def _clock(hour: int, minutes: str) -> Mention:
    if minutes == "00" and hour == 0:
        return Mention("midnight", "clock")
    if minutes == "00" and hour <= 12:
        return Mention(f"{hour}:00", "clock", str(hour))
    half = " p.m." if hour > 12 else " a.m." if hour == 0 else ""
    return Mention(f"{hour % 12 or 12}{f':{minutes}' * (minutes != '00')}{half}", "clock")


def _whole_number(value: str) -> Mention:
    number, text = int(value), f"{int(value):,}"
    for scale, word in ((10**6, "million"), (10**9, "billion")):
        if scale <= number < 1000 * scale and number % (scale // 10) == 0:
            text = f"{number / scale:g} {word}"
    return Mention(text, "number", value if number <= 100 or _ROUND.fullmatch(value) else None)


def missing(mentions: Iterable[Mention], text: str) -> list[Mention]:
    """Returns the mentions that a text lacks.

    >>> [m.text for m in missing([_whole_number("20"), _whole_number("21")], "Twenty-one cats.")]
    ['20']
    >>> [m.text for m in missing([_whole_number("10000"), _whole_number("500")], "10 thousand yen")]
    ['500']
    """
    said = set(_amounts(text))
    return [m for m in mentions if m.amount not in said and not m.pattern.search(text)]


def _amounts(text: str) -> Iterator[str]:
    """Yields the value of each longest run of words that makes a number."""
    words = collections.deque(re.findall(r"\d[\d,.:/]*\d\w*|\w+", text.lower()))
    while words:
        runs = (list(words)[:size] for size in range(min(_LONGEST_NUMBER, len(words)), 0, -1))
        run = next((run for run in runs if numbers.amount(run)), [words[0]])
        if amount := numbers.amount(run) or _SAID_AS.get(run[0]):
            yield amount
        for _ in run:
            words.popleft()
