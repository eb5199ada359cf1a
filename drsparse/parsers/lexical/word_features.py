"""Hashed features of a word's spelling and WordNet entries, which are added to its embedding.

Trained weights are indexed by these hashes, so the wording of each feature is part of a model's
format.
"""

import functools
import re
import zlib
from collections.abc import Iterable, Sequence

from drsparse.parsers.lexical import spelling
from drsparse.text import numbers, wordnet
from drsparse.text.words import Word, join_words

WORD_FEATURES = 11
_LONGEST_COMPOUND = 4


def hashed(features: Iterable[str], count: int, rows: int) -> list[int]:
    """Hashes features to `count` ids below `rows`. Id 0 pads the list."""
    ids = [1 + zlib.crc32(feature.encode(errors="replace")) % (rows - 1) for feature in features][
        :count
    ]
    return ids + [0] * (count - len(ids))


def word_features(words: Sequence[Word], rows: int) -> list[list[int]]:
    """Returns the feature ids of each word of a sentence."""
    marks = _compounds(words)
    return [_features(word.text, mark, rows) for word, mark in zip(words, marks, strict=True)]


@functools.lru_cache(maxsize=1 << 15)
def _features(word: str, compound: str, rows: int) -> list[int]:
    shape = re.sub(r"(.)\1+", r"\1", "".join(map(_shape, word[:40])))[:4]
    lower = word.lower()
    features = [f"shape {shape}{numbers.value(lower) is not None}", f"compound {compound}"]
    firsts, evidence = {}, []
    for pos in wordnet.PARTS_OF_SPEECH:
        senses = [wordnet.senses(lemma, pos)[0] for lemma in wordnet.lemmas(lower, pos)]
        if senses:
            firsts[pos] = max(senses, key=lambda sense: sense.frequency)
            evidence.append(pos + "+" * (not senses[0].name.startswith(f"{lower}.")))
    likeliest = max(firsts, key=lambda pos: firsts[pos].frequency, default="")
    features += [f"parts {evidence}", f"ending {lower[-2:]} {likeliest}"]
    if "v" in firsts:
        verb = wordnet.synset(firsts["v"].synset)
        features += [f"verb {verb.category}", firsts["v"].name, *verb.ancestors[:1]]
    if "n" in firsts:
        noun = wordnet.synset(firsts["n"].synset)
        features += [f"noun {noun.category} {bool(noun.kinds)}", *noun.ancestors]
    return hashed(features, WORD_FEATURES, rows)


def _shape(character: str) -> str:
    if character.isalpha():
        return "X" if character.isupper() else "x"
    return "9" if character.isdigit() else "."


def _compounds(sentence: Sequence[Word]) -> list[str]:
    """Marks the words that may be part of one of WordNet's lemmas of several words."""
    words, marks = [word.text.lower() for word in sentence], [""] * len(sentence)
    for start, word in enumerate(words):
        later = words[start + 1 : start + 1 + spelling.PARTICLE_REACH]
        for particle in spelling.particles(word, later):
            at = start + 1 + later.index(particle)
            if at > start + 1 and "particle" in spelling.lemmas(word, "v", (particle,)).values():
                marks[start], marks[at] = marks[start] or "verb", marks[at] or "particle"
        if later and _may_continue(word, later[0]):
            for end in range(start + 2, min(start + _LONGEST_COMPOUND, len(words)) + 1):
                phrase = join_words(sentence[start:end]).lower()
                if pos := _part_of_speech(phrase):
                    marks[start:end] = [f"first {pos}", *[f"later {pos}"] * (end - start - 1)]
                if not spelling.starts_lemma(phrase):
                    break
    return marks


def _part_of_speech(phrase: str) -> str | None:
    return next((pos for pos in wordnet.PARTS_OF_SPEECH if spelling.lemmas(phrase, pos)), None)


def _may_continue(word: str, following: str) -> bool:
    """Tells whether a lemma of WordNet's may start with these two words."""
    forms = [following, *wordnet.lemmas(following, "n")]
    return bool(
        spelling.particles(word, forms) or (following[0] in "'’" and wordnet.sequels(word + "'s"))
    )
