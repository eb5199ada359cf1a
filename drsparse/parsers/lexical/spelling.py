"""Finds the lemmas and constants that a phrase can stand for.

Each comes with a label of how it was found, such as `inflected`, which the model uses as a feature.
"""

import functools
import re
import unicodedata
from collections.abc import Sequence

from drsparse.logic.clausal.clauses import spaced
from drsparse.text import numbers, times, wordnet
from drsparse.text.words import Word, join_words, straighten

_LONGEST_LEMMA = 60  # Characters.
_LONGEST_NUMBER = 7  # Words.
_UNIT = re.compile(r"(?<=\d)(?=(?:[ap]\.?m\.?|[kmb]|[mbt]n)$)")
PARTICLE_REACH = 6  # How many words after a verb its particle may come.


@functools.lru_cache(maxsize=1 << 15)
def lemmas(phrase: str, pos: str, particles: tuple[str, ...] = ()) -> dict[str, str]:
    """Returns WordNet's lemmas for a lower-case phrase, alone or with some later `particles`.

    >>> lemmas("gave", "v", ("up",)), lemmas("high schools", "n")["high_school"]
    ({'give': 'inflected', 'give_up': 'particle'}, 'inflected')
    """
    if pos not in wordnet.PARTS_OF_SPEECH:
        return {}
    joined, *_ = forms = _spellings(phrase, pos)
    found = {
        lemma: "same" if lemma == joined else "inflected"
        for form in forms
        for lemma in wordnet.lemmas(form, pos)
    }
    if not particles:
        return found
    tails = [*particles, "_".join(particles[:2])]
    compounds = (f"{stem}_{tail}" for stem in [*found, joined] for tail in tails)
    return found | {lemma: "particle" for lemma in compounds if wordnet.senses(lemma, pos)}


def _spellings(phrase: str, parts_of_speech: str) -> list[str]:
    """Returns a phrase as WordNet might write it, also with its first word uninflected."""
    joined = straighten(phrase).replace(" ", "_")
    first, gap, rest = joined.partition("_")
    forms = [joined, joined.replace("-", "_"), joined.replace("_", "-"), joined.replace("_", "")]
    for pos in parts_of_speech if gap else ():
        forms += [f"{stem}_{rest}" for stem in wordnet.lemmas(first, pos)]
    return list(dict.fromkeys(forms))


def starts_lemma(phrase: str) -> bool:
    """Tells whether a longer phrase that starts with this lower-case one can have `lemmas`."""
    return any(map(wordnet.is_prefix, _spellings(phrase, wordnet.PARTS_OF_SPEECH)))


def particles(word: str, later: Sequence[str]) -> tuple[str, ...]:
    """Returns those of the `later` words that can carry on a lemma which `word` starts."""
    return tuple(filter(_sequels(word).__contains__, later)) if later else ()


@functools.lru_cache(maxsize=1 << 15)
def _sequels(word: str) -> frozenset[str]:
    """Returns the second words of the lemmas that start with `word`, or with its verb's lemma."""
    return wordnet.sequels(word).union(*map(wordnet.sequels, wordnet.lemmas(word, "v")))


@functools.lru_cache(maxsize=1 << 15)
def coined(phrase: str, pos: str) -> dict[str, str]:
    """Makes up lemmas for a phrase that WordNet lacks, such that every notation can write them.

    >>> coined("florbs", "n"), coined("🐈", "n")
    ({'florbs': 'coined', 'florb': 'coined s'}, {'cat': 'coined'})
    """
    words = re.findall(r"\w+(?:-\w+)*", phrase) or [unicodedata.name(phrase[0], "entity")]
    word = re.sub(r"\s", "_", "_".join(words).lower())[:_LONGEST_LEMMA].strip("_") or "entity"
    stems = wordnet.stems(word, pos) if pos in wordnet.PARTS_OF_SPEECH else [word]
    return {stem: f"coined {word.removeprefix(stem)[-3:]}".strip() for stem in stems}


@functools.lru_cache(maxsize=1 << 15)
def constants(phrase: str) -> dict[str, str]:
    """Returns the constants that a phrase can stand for.

    >>> constants("Swiss")
    {'Swiss': 'text', 'switzerland': 'related'}
    """
    words = number_words(phrase)
    parts = [part for word in words for part in re.split(r"(?<=\w)[-:](?=\w)", word)]
    found = {value: manner for manner, value in reversed(list(times.readings(words)))}
    if parts != words:
        found = {value: f"{manner} apart" for manner, value in times.readings(parts)} | found
    found.setdefault(_writable(phrase), "text")
    if "." in phrase.strip(".") and phrase.replace(".", "").isalpha():
        found.setdefault(phrase.replace(".", ""), "initials")
    for pos in "an":
        for lemma in lemmas(phrase.lower(), pos):
            for sense in wordnet.senses(lemma, pos)[:2]:
                for name in wordnet.synset(sense.synset).names:
                    found.setdefault(name.replace("_", " "), "related")
    return found


def number_words(phrase: str) -> list[str]:
    """Returns a phrase's words in lower case, with a figure apart from a unit such as `pm`."""
    return _UNIT.sub(" ", phrase.lower().replace(" - ", " ")).split()


def amount(phrase: str) -> str | None:
    """Returns the number that a phrase spells, if it spells one."""
    return numbers.amount(re.sub(r"(?<=[a-z])-", " ", " ".join(number_words(phrase))).split())


def is_value(phrase: str) -> bool:
    """Tells whether a phrase spells a number, time, year or score."""
    return bool(amount(phrase)) or not {"text", "related"} >= {*constants(phrase).values()}


def _writable(phrase: str) -> str:
    """Replaces what no notation allows in a constant: double quotes, and a concept's form."""
    return re.sub(r"\.(?=[nvarx]\.[0-9])", "_", phrase.replace('"', "'"))


def comparable(value: str) -> str:
    """Returns a constant in a form that is the same for SBN's spelling and the clauses'."""
    return spaced(value.lower())


def spelt_by(words: Sequence[Word], slot: str, value: str) -> list[int]:
    """Returns, for each word, the length of the phrase from it that spells `value`, or 0."""
    if slot.islower():
        lemma = value.lower().rsplit(".", 2)[0]
        return [concept_length(words[start:], slot, lemma) for start in range(len(words))]
    return [_constant_length(words[start:], comparable(value)) for start in range(len(words))]


def concept_length(words: Sequence[Word], pos: str, lemma: str) -> int:
    """Returns how many of the first words spell a lemma, or 0."""
    parts = lemma.replace("-", "_").split("_")
    for length in range(1, min(len(parts) + lemma.count("-"), len(words)) + 1):
        phrase = join_words(words[:length]).lower()
        if lemma in lemmas(phrase, pos) or lemma in coined(phrase, pos):
            return length
    later = [word.text.lower() for word in words[1 : 1 + PARTICLE_REACH]]
    tail = tuple(part for part in parts[1:] if part in later)
    return int(lemma in lemmas(words[0].text.lower(), pos, tail))


def _constant_length(words: Sequence[Word], constant: str) -> int:
    """Returns how many of the first words spell a constant, or 0."""
    first, reach = words[0].text.lower(), 2
    if constant.startswith(first) or amount(first) or first == "minus":
        reach = max(_LONGEST_NUMBER, 2 * len(constant.split()))
    for length in range(1, min(reach, len(words)) + 1):
        if constant in map(comparable, constants(join_words(words[:length]))):
            return length
    return 0
