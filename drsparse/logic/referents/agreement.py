"""Whether a pronoun can stand for a referent, by the words that describe it."""

import enum
from collections.abc import Sequence

from drsparse.logic.terms import Literal
from drsparse.text import wordnet


class Fit(enum.IntEnum):
    """How well a pronoun agrees with a referent."""

    CLASH = 0
    POSSIBLE = 1
    LIKELY = 2


# The GMB's concepts for he, she, it and they.
PRONOUNS = MALE, FEMALE, NEUTER, PLURAL = "male", "female", "neuter", "thing"
_PERSON, _ANIMAL, _OBJECT = "person", "animal", "object"
_FITS = {
    MALE: {_PERSON: Fit.LIKELY, _ANIMAL: Fit.POSSIBLE},
    FEMALE: {_PERSON: Fit.LIKELY, _ANIMAL: Fit.POSSIBLE},
    NEUTER: {_ANIMAL: Fit.LIKELY, _OBJECT: Fit.LIKELY},
}
_NAMES = dict.fromkeys(("per", "ttl"), _PERSON)
_NAMES |= dict.fromkeys(("loc", "geo", "gpe", "org", "tim", "art", "eve", "nat"), _OBJECT)
# WordNet's lexicographer files of people and animals. `person` and `animal` are in another file.
_FILES = {"18": _PERSON, "05": _ANIMAL}
_TOPS = {"person.n.01": _PERSON, "animal.n.01": _ANIMAL}
_COMMON = 0.1  # The share of a noun's uses in SemCor that makes a sense one to reckon with.
_GENDERED = {
    MALE: "boy boyfriend brother dad emperor father gentleman grandfather grandson husband king "
    "man mister monk mr mr. nephew prince sir son uncle widower",
    FEMALE: "actress aunt bride daughter empress girl girlfriend granddaughter grandmother lady "
    "madam miss mother mrs mrs. ms ms. niece nun princess queen sister spokeswoman waitress widow "
    "wife woman",
}
_GENDERS = {word: gender for gender, words in _GENDERED.items() for word in words.split()}
_GENDERS |= {word: word for word in (MALE, FEMALE, NEUTER)}


def fit(pronoun: str, conditions: Sequence[Literal]) -> Fit:
    """Says how well one of `PRONOUNS` suits a referent, given its conditions in their order.

    The last noun or name is the head, as in *car dealer*. Number is known only from a numeral.
    """
    heads = [c for c in conditions if c.predicate == "named" or _is_noun(c)]
    marks = {_word(c) for c in conditions if c.predicate == "pred"} & {MALE, FEMALE, NEUTER}
    if pronoun == PLURAL:
        return Fit.CLASH if marks else Fit.LIKELY
    titles = [c for c in heads if c.predicate == "named" and str(c.arguments[2]) == "ttl"]
    kinds = _kinds(heads[-1]) if heads else set()
    if _PERSON in kinds and not marks:
        marks = {_GENDERS[_word(c)] for c in (*titles, heads[-1]) if _word(c) in _GENDERS}
    if marks:
        return Fit.LIKELY if marks == {pronoun} else Fit.CLASH
    if any(c.predicate == "card" and _word(c) != "1" for c in conditions):
        return Fit.CLASH
    return max((_FITS[pronoun].get(kind, Fit.CLASH) for kind in kinds), default=Fit.POSSIBLE)


def _word(condition: Literal) -> str:
    return str(condition.arguments[1])


def _is_noun(condition: Literal) -> bool:
    return condition.predicate == "pred" and str(condition.arguments[2]).startswith("n.")


def _kinds(head: Literal) -> set[str]:
    """Returns which of person, animal and object a name or noun can denote, if that is known."""
    word, kind = _word(head), str(head.arguments[2])
    if head.predicate == "named":
        return {_NAMES[kind]} if kind in _NAMES else set()
    if stated := wordnet.find_sense(f"{word}.{kind}"):
        return {_kind(stated)}
    senses = wordnet.senses(word, "n")
    uses = sum(sense.frequency for sense in senses)
    return {_kind(s) for s in senses if s is senses[0] or s.frequency >= _COMMON * uses}


def _kind(sense: wordnet.Sense) -> str:
    top = _TOPS.get(wordnet.synset_name(sense.name))
    return top or _FILES.get(wordnet.synset(sense.synset).category, _OBJECT)
