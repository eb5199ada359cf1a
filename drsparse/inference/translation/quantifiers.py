"""Translates numbers, `most`, `few` and `only`.

A plural referent is a group with a `size`, and what holds of a group holds of its members. *At
least three came* says that some group of that size came, and *at most three came* that no larger
group did. That gives each quantifier its monotonicity. *Many* and *most* compare the size with a
number that depends on the noun.
"""

from drsparse.inference.lexicon import ENGLISH
from drsparse.inference.translation.graph import NOT, Box, Fact, Node, remove
from drsparse.inference.translation.phrases import phrase
from drsparse.inference.translation.reading import Text
from drsparse.logic.first_order import number
from drsparse.text.function_words import NEGATORS

_SIGNS = {"MOR": ">", "BOT": "≥", "LES": "<", "TOP": "≤", "APX": "≥≤"}
_OPPOSITES = {"<": "≥", "≤": ">"}


def compare_amounts(text: Text) -> None:
    """Rewrites a comparison of two amounts, as in *more cats than dogs came*.

    It becomes: some group of cats that came exceeds an amount, and no such group of dogs does.
    """
    for link in text.facts("MOR", "LES"):
        amount, standard = link.arguments
        nouns = amount.sources("Quantity") + standard.sources("Quantity")
        if len(nouns) == 2 and amount.roles() == [link] and not standard.roles():
            larger, smaller = nouns[:: 1 if link.label == "MOR" else -1]
            remove([amount, *standard.uses()])
            Box(smaller.box, kind=NOT).take(smaller.box.scope([smaller], {larger}))
            for noun in nouns:
                noun.say("size >", standard)


def count(text: Text) -> None:
    """Replaces each `Quantity` role by bounds on the size of its noun's group.

    The last noun goes first, since its scope is the narrowest.
    """
    while fact := max(text.facts("Quantity"), key=lambda f: f.source.place, default=None):
        noun, amount = fact.arguments
        is_measure = noun.concept.is_in("unit") and not noun.roles("SubOf")
        if bounds := _bounds(text, noun, amount, is_measure=is_measure):
            fact.remove()
            remove(node for node in (*amount.targets(), amount) if node.sources() in ([], [amount]))
        else:  # Such as `fewer`: it is said of exactly this scope.
            fact.label, bounds = "Amount", dict.fromkeys("≥≤", f"{amount.lemma} {_kind(noun)}")
        _bound(noun, bounds, is_measure=is_measure)


def _bound(noun: Node, bounds: dict[str, str], *, is_measure: bool) -> None:
    """Adds bounds to a noun. An upper bound on a count denies that there is a larger group.

    `is_measure` says that the noun is a unit, so that the bounds are on an amount and no count.
    """
    values = {sign: n for sign, limit in bounds.items() if (n := number(f'"{limit}"')) is not None}
    is_share = not is_measure and any(value.denominator > 1 for value in values.values())
    # Two boys who ate five pies may have eaten five in all.
    actors = (actor for verb in noun.sources() for actor in verb.targets("Actor"))
    is_total = values and not is_measure and any(a.has("Quantity") and a.is_plural for a in actors)
    scale = "share" if is_share else "total" if is_total else "size"
    is_whole = values and not (is_measure or is_share or noun.lemma == "percent")
    denied = [sign for sign in bounds if sign in _OPPOSITES and not (is_measure or noun.constant)]
    scope = noun.box.scope([noun])
    for sign, limit in bounds.items():
        group = Box(noun.box, kind=NOT).copy(scope, {})[noun] if sign in denied else noun
        own = _OPPOSITES[sign] if sign in denied else sign
        own, limit = ("≥", str(values[sign] + 1)) if is_whole and own == ">" else (own, limit)
        if not (is_whole and (own, limit) == ("≥", "1")):
            group.say(f"{scale} {own}", Node(constant=f'"{limit}"'))
    remove(scope if len(denied) == len(bounds) else ())


def _kind(noun: Node) -> str:
    """Returns the words for what a noun's phrase counts, which name its threshold for *many*."""
    return " ".join(w for w in noun.description or [noun.lemma] if w not in ENGLISH["uncounted"])


def _bounds(text: Text, noun: Node, amount: Node, *, is_measure: bool) -> dict[str, str]:
    """Returns the limit that an amount sets for each sign, such as `≥`. It may set none.

    `is_measure` says that the noun is a unit, and then a plain numeral is exact.
    """
    words = {*noun.opening, noun.word}
    many = f"many {_kind(noun)}" if noun.is_plural or noun.roles("SubOf") else "much"
    if amount.constant == '"+"':
        return {"≥": "several" if "several" in words else many}
    is_small = any(node.constant == '"-"' for node in (amount, *amount.targets("BOT")))
    if amount.lemma in ("few", "little") or is_small:
        is_some = "a" in words or (is_small and words.isdisjoint(("few", "little")))
        return {"≥": "a few"} if is_some else {"<": many}
    worded = {"most": {">": f"half of {_kind(noun)}"}, "enough": {"≥": f"enough {noun.lemma}"}}
    if amount.lemma in worded and not amount.roles():
        return worded[amount.lemma]
    if numeral := _numeral(amount):
        is_exact = is_measure or ENGLISH["bound"].get(text.at(amount.place - 1)) == "≥≤"
        return dict.fromkeys("≤" if numeral == "0" else "≥≤" if is_exact else "≥", numeral)
    limits = {_SIGNS.get(str(role.label), ""): _numeral(role.target) for role in amount.roles()}
    if not limits or "" in (*limits, *limits.values()):
        return {}
    first, is_almost = next(iter(limits.values())), amount.word in ("almost", "nearly")
    if is_almost or "≥≤" in limits:
        return dict.fromkeys("≥≤", f"{'almost' if is_almost else 'about'} {first}")
    is_worded = {*limits.values()} == {first} and amount.word in ENGLISH["bound"]
    return dict.fromkeys(ENGLISH["bound"][amount.word], first) if is_worded else limits


def _numeral(amount: Node) -> str:
    value = number([*amount.targets("EQU"), amount][0].constant)
    return "" if value is None else str(value)


def mark_plurals(text: Text) -> None:
    """Marks plural nouns as `plural`, and gives a generic one a lower bound on its size.

    To have dogs is more than to have a dog, but to have no dogs is to have no dog, so a noun under
    a negation is not marked. *Birds fly* is about enough birds, so it does not follow from *some
    birds fly*.
    """
    for noun in text.nodes("n"):
        before = (text.at(at) for at in range(noun.place) if text.sentences[at] == noun.sentence)
        if noun.is_downward() or noun.uses("Compound") or (noun.box.box and NEGATORS & {*before}):
            continue
        verbs = noun.sources("Actor", "AttributeOf")
        others = [source for source in noun.sources() if source not in verbs]
        if noun.is_plural and not any(v.lemma == "be" and v.has("Actor") for v in others):
            noun.say("plural")
        is_first = noun.is_plural and text.at(noun.start - 1) in ("", ".")
        is_habit = is_first and any(v.has("present") and not v.has("ongoing") for v in verbs)
        is_generic = is_habit or any(other.lemma in ENGLISH["about_kinds"] for other in others)
        is_counted = any(" " in str(role.label) for role in noun.roles())
        if is_generic and not (is_counted or noun.constant or noun.opens_with("determiner")):
            noun.say("size ≥", Node(constant=f'"enough {_kind(noun)}"'))


def exclude(text: Text) -> None:
    """Spells out *only*: *only Ann came* says that she came, and that whoever came is Ann."""
    for only in (adverb for adverb in text.nodes("r") if adverb.lemma == "only"):
        box, focus = only.box, [*only.targets(), *only.sources(), only][0]
        if focus.pos != "n" or focus.has("Sub") or not only.roles():
            focus.qualify("only")
            continue
        only.remove()
        own = phrase(text, focus)
        scope = box.scope([node for node in focus.sources() if node not in own], own)
        other = Node(exception := Box(box, kind=NOT))
        exception.copy(scope, {focus: other})
        allowed = Box(exception, kind=NOT)
        if focus.constant or focus.box is not box:
            Fact(allowed, "EQU", (other, focus))
        else:
            Fact(allowed, focus.concept, (other,))
            allowed.copy([item for item in box.part(own) if item not in scope], {focus: other})
