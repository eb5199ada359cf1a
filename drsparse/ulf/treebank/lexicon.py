"""The labels and ULFs that a word can have: counted if it is known, and otherwise guessed."""

import collections
import functools
import math
import re
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from drsparse.text import wordnet
from drsparse.text.function_words import FUNCTION_WORDS
from drsparse.ulf.alignment import forms
from drsparse.ulf.grammar import make_atom, stem_words
from drsparse.ulf.treebank.labels import ADVERBIAL, HOST
from drsparse.ulf.treebank.words import BARE_PARTICIPLES, UNCHANGING
from drsparse.ulf.trees import Ulf, atoms, replace

LONGEST_PHRASE = 5
_STEM = "#"
_BACKOFF_WEIGHT = 3.0  # How many observations the estimate from a coarser signature counts for.
_UNSEEN = 0.3  # How often an unseen word counts as seen.
_NEW_USE = 0.02  # The factor for a use of a function word that was never seen.
_PARTICIPLE = 0.2  # The factor for taking a participle as an adjective.
_RARE = 8  # Unknown words are modelled on those that were seen at most this often.
# The endings that a new word can have, with the part of speech that WordNet must allow for each.
_OPEN = {".n": "n", ".v": "v", ".a": "a", ".mod-a": "r"} | {f".adv-{x}": "r" for x in "aesf"}
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
# What is written in a notation of its own, by the domain that `ds` names.
_DOMAINS = {
    "currency": re.compile(r"[$£€¥] \d[\d.,]*(?: (?:thousand|[mb]illion|trillion))?"),
    "percent": re.compile(r"\d[\d.,]* %"),
    "date-time": re.compile(
        rf"(?:{_MONTH} {_DAY}|{_DAY} {_MONTH})(?:(?: ,)? \d{{4}})?"
        r"|\d\d?:\d\d|\d\d?(?::\d\d)? (?i:[ap]\.?m\.?)|\w+ o'clock"
    ),
}
_AMOUNT = -6.0  # The log probability of any one of those.


class Observation(NamedTuple):
    """A word or phrase, the label and ULF that it had, and how often."""

    phrase: str
    label: str
    ulf: Ulf
    times: int


class Reading(NamedTuple):
    """A phrase's ULF under some label, with the log probability of the phrase given that label."""

    score: float
    ulf: Ulf


class _Entry(NamedTuple):
    """A label and a ULF with the stem left open, so that other words can have them too.

    Attributes:
        template: The ULF, with `_STEM` in place of the atom that the word gives.
        lemma: `v` or `n` if that atom has the word's lemma as a verb or noun, and not the word
            itself.
        ending: That atom's ending, such as `.v`. If it is empty, the template is a fixed ULF.
    """

    label: str
    template: Ulf
    lemma: str = ""
    ending: str = ""


class Lexicon:
    """The ULF readings of words and short phrases, as a treebank has them.

    An unknown phrase gets the readings of rare ones with the same shape, ending and parts of
    speech.

    Attributes:
        readings: A cached function from a phrase to its likeliest `Reading` under each label.
    """

    def __init__(self, observations: Iterable[Observation]) -> None:
        self.observations = list(observations)
        self._counts: dict[Hashable, collections.Counter[_Entry]] = {}
        self._labels = collections.Counter[str]()
        entries = [_generalised(observation) for observation in self.observations]
        for (phrase, label, _, times), entry in zip(self.observations, entries, strict=True):
            self._counts.setdefault(phrase, collections.Counter())[entry] += times
            self._labels[label] += times
        for (phrase, *_), entry in zip(self.observations, entries, strict=True):
            if _is_example(phrase, entry) and self._counts[phrase].total() <= _RARE:
                for signature in _signatures(phrase):
                    self._counts.setdefault(signature, collections.Counter())[entry] += 1
        self.readings = functools.lru_cache(maxsize=1 << 15)(self._readings)

    def __reduce__(self) -> tuple[type["Lexicon"], tuple[list[Observation]]]:
        return Lexicon, (self.observations,)  # The cache cannot be pickled.

    def is_common(self, phrase: str) -> bool:
        """Tells whether a sentence's capitalised first phrase is likelier a word than a name."""
        first, *rest = phrase.lower().split(" ")
        if phrase in self._counts or (rest and wordnet.senses("_".join([first, *rest]), "n")):
            return False
        is_plural = _lemma(first, "n") and not wordnet.senses(first, "n")
        return bool(first in self._counts or is_plural or max(_uses(first).values()) > _RARE)

    def knows(self, phrase: str) -> bool:
        """Whether a phrase in lower case was seen, or starts with a word of WordNet."""
        return phrase in self._counts or any(_uses(phrase.split(" ")[0]).values())

    def _readings(self, phrase: str) -> dict[str, Reading]:
        """Returns each label's likeliest ULF for a phrase, with its log probability."""
        words = phrase.split(" ")
        if "T" in self._labels and (amount := _amount(phrase)):
            return {"T": Reading(_AMOUNT, amount)}
        seen = self._counts.get(phrase, collections.Counter())
        if len(words) > 1 and not (seen or _is_name(words) or _is_listed(words)):
            return {}
        odds: dict[_Entry, float] = {}
        levels: list[tuple[Hashable, float]] = [
            (signature, _BACKOFF_WEIGHT) for signature in _signatures(phrase)
        ]
        novelty = _NEW_USE if phrase in FUNCTION_WORDS else 1
        levels.append((phrase, novelty / (1 + seen.total() / _RARE) ** 2))
        for key, weight in levels:
            if counts := self._counts.get(key):
                total = counts.total() + weight * bool(odds)
                odds = {
                    e: (counts[e] + weight * odds.get(e, 0)) / total for e in {**odds, **counts}
                }
        frequency = seen.total() or _UNSEEN * 0.05 ** (len(words) - 1)
        best: dict[str, Reading] = {}
        odds = {e: probability * (e in seen or _fit(e, phrase)) for e, probability in odds.items()}
        for entry, probability in sorted(odds.items(), key=lambda pair: -pair[1]):
            if probability < 1e-4 or entry.label in best:
                continue
            if ulf := _instance(entry, phrase):
                score = math.log(probability * frequency / self._labels[entry.label])
                best[entry.label] = Reading(score, ulf)
        return best


def _amount(phrase: str) -> Ulf | None:
    """Returns the ULF of a sum of money, a percentage, a date or a time."""
    for domain, pattern in _DOMAINS.items():
        if pattern.fullmatch(phrase):
            return "ds", domain, '"' + re.sub(r"(?<=[$£€¥]) | (?=[%,])", "", phrase.lower()) + '"'
    return None


def _is_example(phrase: str, entry: _Entry) -> bool:
    """Tells whether unknown words may have an entry that this known word has."""
    if ADVERBIAL in entry.label or HOST in entry.label or not entry.ending:
        return False
    if " " in phrase:
        return entry.ending == ".v" or entry.ending[0] == "|"
    return entry.ending in _OPEN or entry.ending[0] == "|" or phrase in FUNCTION_WORDS


def _fit(entry: _Entry, phrase: str) -> float:
    """Returns how well a guess suits a word's ending and its parts of speech, from 0 to 1."""
    word, pos = phrase.lower(), _OPEN.get(entry.ending)
    if entry.lemma == "v" and word.isalpha():
        is_present = entry.template[0] == "pres"
        if word.endswith("s") != is_present or word.endswith("ing") != ("-ing" in entry.label):
            return 0
    if pos == "v" and not entry.lemma:
        is_past, is_participle = entry.template[0] in ("past", "cf"), "-ed" in entry.label
        if is_past or is_participle:
            return word.split(" ")[0] in (UNCHANGING if is_past else BARE_PARTICIPLES)
    if not pos or entry.lemma or " " in word or not any(_uses(word).values()):
        return 1
    if wordnet.senses(word, pos) or (pos in "ar" and _uses(word)[pos]):
        return 1
    return _PARTICIPLE if pos == "a" and not word.endswith("s") and _lemma(word, "v") else 0


def _is_name(words: list[str]) -> bool:
    return all(word[0].isupper() and word != "I" for word in words)


def _is_listed(words: list[str]) -> bool:
    """Whether WordNet has a phrase as a verb, as it has *give up*."""
    return bool(wordnet.senses("_".join([_lemma(words[0], "v") or words[0], *words[1:]]), "v"))


def _lemma(word: str, pos: str) -> str | None:
    """Returns what a word is an inflection of. One that WordNet lacks is taken to be regular."""
    word = word.lower()
    if any(_uses(word).values()) or word in FUNCTION_WORDS or not word.isalpha():
        return next((lemma for lemma in forms(word)[1:] if wordnet.senses(lemma, pos)), None)
    stems = [] if word.endswith(("ss", "us", "is")) else wordnet.stems(word, pos)[1:]
    known = [stem for stem in stems if any(_uses(stem).values())]
    return next(iter(known or (stems if word.endswith("s") else stems[::-1])), None)


@functools.lru_cache(maxsize=1 << 15)
def _uses(word: str) -> dict[str, int]:
    """Returns how common a word is as each part of speech, by WordNet's counts."""
    return {
        pos: sum(
            s.frequency + 1
            for lemma in wordnet.lemmas(word, pos)
            for s in wordnet.senses(lemma, pos)
        )
        for pos in wordnet.PARTS_OF_SPEECH
    }


def _stem(phrase: str, lemma: str) -> list[str] | None:
    """Returns a phrase's words, with its head lemmatised as `_Entry.lemma` says, if it can be."""
    words = phrase.lower().split(" ")
    if not lemma:
        return words
    place = 0 if lemma == "v" else -1
    words[place] = _lemma(words[place], lemma) or ""
    return words if words[place] else None


def _generalised(observation: Observation) -> _Entry:
    """Returns the entry of an observation, with its stem left open if the phrase spells that."""
    atom = atoms(observation.ulf)[-1]
    words, ending = stem_words(atom)
    for lemma in ("", "v" if ending == ".v" else "n"):
        if words == _stem(observation.phrase, lemma):
            return _Entry(observation.label, replace(observation.ulf, atom, _STEM), lemma, ending)
    return _Entry(observation.label, observation.ulf)


def _instance(entry: _Entry, phrase: str) -> Ulf | None:
    """Returns the ULF that an entry gives a phrase, unless the phrase lacks the needed lemma."""
    if not entry.ending:
        return entry.template
    words = _stem(phrase, entry.lemma)
    if words is None:
        return None
    return replace(entry.template, _STEM, make_atom(words, entry.ending, phrase))


def _signatures(phrase: str) -> list[Hashable]:
    """Returns the unknown-word classes of a phrase, from the coarsest to the finest.

    They describe its shape, its ending, and its parts of speech in WordNet.
    """
    word = phrase.split(" ")[0].lower()
    shape = (phrase[0].isupper(), phrase[0].isalpha(), " " in phrase, phrase in FUNCTION_WORDS)
    uses = _uses(word)
    ranked = sorted((pos for pos in uses if uses[pos]), key=lambda pos: -uses[pos])
    ending = next((end for end in ("ing", "ed", "ly", "s") if word.endswith(end)), "")
    inflected = bool(_lemma(word, "v")), bool(_lemma(word, "n"))
    coarse = (shape, inflected, ending)
    return [(shape,), coarse, (*coarse, *ranked[:1]), (*coarse, tuple(ranked))]
