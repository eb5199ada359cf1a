"""Tense becomes a predicate of its event, and dates become bounds on a number."""

import re

from drsparse.inference.translation.graph import NOT, Box, Fact, Node, remove
from drsparse.inference.translation.reading import Text

_TENSES = {"TPR": "past", "EQU": "present", "TSU": "future"}
_PARTS = ("YearOfCentury", "MonthOfYear", "DayOfMonth", "DayOfWeek", "ClockTime")


def take_tenses(text: Text) -> None:
    """Replaces each time that is only related to `now` by a tense, such as `past`, on its event."""
    for fact in text.facts(*_TENSES):
        if fact.target.constant == '"now"' and len((time := fact.source).roles()) == 1:
            tense = "conditional" if time.word == "would" else _TENSES[str(fact.label)]
            for use in time.uses():
                use.change(tense, use.source)
            time.remove()


def add_aspects(text: Text) -> None:
    """Marks the aspect of each verb. A participle first gets the tense of the nearest clause."""
    finite = [node for node in text.nodes("va") if node.tense]
    for verb in text.nodes("v"):
        is_gerund = verb.is_participle and verb.word.endswith("ing")
        is_ongoing = is_gerund or text.at(verb.place - 1) == "being"
        is_plain = all(box.kind in ("", NOT) for box in verb.around()) and not verb.uses()
        near = (node for node in finite if node.sentence == verb.sentence)
        main = min(near, key=lambda node: abs(node.place - verb.place), default=verb).tense
        is_open = is_plain and verb.is_participle and not verb.tense
        if is_open and main and (is_ongoing or main == "past"):
            verb.say(main)
        add_aspect(verb, is_ongoing=is_ongoing)


def add_aspect(verb: Node, *, is_ongoing: bool) -> None:
    """Marks a verb as `completed` or `ongoing`, if it is either.

    Someone who was building a hut, or built it for two days, need not have completed it.
    """
    spans = [node for node in verb.targets("for", "Duration") if node.concept.is_in("unit")]
    is_open = is_ongoing or ((spans or verb.has("until")) and not verb.concept.is_in("stative"))
    is_done = verb.tense == "past" and verb.has("Undergoer") and not is_open
    if verb.lemma != "be" and (is_done or (verb.tense == "present" and is_ongoing)):
        verb.say("completed" if is_done else "ongoing")


def order_times(text: Text) -> None:
    """Turns dates, clock times, *before* and *after* into comparisons of numbers.

    An event gets bounds on its `date`, such as 19800504, or its `clock`, such as 1730.
    """
    for fact in text.facts("EQU"):  # The parts of one date.
        if fact.source is not fact.target and all(end.roles(*_PARTS) for end in fact.arguments):
            fact.remove()
            fact.source.merge(fact.target)
    for fact in text.facts("TPR", "TSU"):
        if (event := _event(fact.source)) and len(fact.source.roles()) == 1 and fact.target.box:
            fact.source.remove()
            _order(event, fact.target, "<" if fact.label == "TPR" else ">")
    for time in dict.fromkeys(fact.source for fact in text.facts(*_PARTS)):
        for label, limit in (bounds := _bounds(time)).items():
            remove(time.roles("YearOfCentury", "ClockTime"))
            time.say(label, limit)
        if (event := _event(time)) and not event.has(*(bounds or _PARTS)):
            remove(time.uses())
            time.merge(event)


def _event(time: Node) -> Node | None:
    """Returns the one thing that happens at a time, unless that is `every Monday` or the like."""
    is_own = [(use.label, use.box) for use in time.uses()] == [("Time", time.box)]
    return time.sources()[0] if is_own else None


def _order(event: Node, other: Node, sign: str) -> None:
    """Says that an event is before (`<`) or after (`>`) another event or a date."""
    if (bounds := list(_bounds(other).items())) and not other.uses():
        label, limit = bounds[0 if sign == "<" else 1]
        other.remove()
        event.say(label[:-1] + sign, limit)
    elif sign == "<" and other.pos in ("v", "a") and other.box is event.box:
        # What he left before need not have happened. If it ever did, he had left (Anscombe, 1964).
        clause = event.box.scope([other], {event})
        Fact(Box(event.box, kind=NOT).take(clause), "date ≥", (event, other))
        event.say("beforehand")
    else:
        event.say(f"date {sign}", other)


def _bounds(time: Node) -> dict[str, Node]:
    """Returns the first and last point of a date or a time of day, each with its comparison."""
    parts = {role.label: role.target.constant.strip('"') for role in time.roles(*_PARTS)}
    year, month, day, _, clock = (parts.get(label, "") for label in _PARTS)
    date = year + (month.zfill(2) + (day.zfill(2) if day else "XX") if month else "XXXX")
    scale, digits = ("clock", clock.replace(":", "")) if clock else ("date", date)
    if bool(year) == bool(clock) or not re.fullmatch("(?!(0+|2400)$)[0-9]{1,20}X*", digits):
        return {}  # Midnight is both the start and the end of a day.
    limits = (f'"{int(digits.replace("X", digit))}"' for digit in "09")
    return {f"{scale} {sign}": Node(constant=n) for sign, n in zip("≥≤", limits, strict=True)}
