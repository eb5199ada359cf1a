"""A lemmatiser that learns from a corpus's own lemmas, for any suffixing language."""

import collections
import functools
import os
import re
from collections.abc import Callable, Iterable, Mapping

_LONGEST_ENDING = 5
_KNOWN_WORD_ODDS = 20  # How much likelier a guess is for being a word of the vocabulary.
_GROUPED_NUMBER = re.compile(r"[0-9]{1,3}(,[0-9]{3})+(\.[0-9]+)?")

Edit = tuple[str, str]  # The ending to take off, and the one to put on.


def learn_lemmas(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Returns each lower-cased word's commonest lemma, preferring one that is not the word."""
    lemmas: dict[str, str] = {}
    counts = collections.Counter((word.lower(), lemma.lower()) for word, lemma in pairs)
    for (word, lemma), _ in counts.most_common():
        if lemma and lemmas.get(word, word) == word:
            lemmas[word] = lemma
    return lemmas


class Lemmatiser:
    """Recalls the lemmas of known words, and treats other words like those that end alike.

    >>> known = {"cities": "city", "cats": "cat", "hats": "hat", "bus": "bus"}
    >>> lemmatise = Lemmatiser(known, lambda word: False)
    >>> [lemmatise(word) for word in ["ponies", "dogs", "virus", "1,300"]]
    ['pony', 'dog', 'virus', '1300']
    """

    def __init__(self, lemmas: Mapping[str, str], is_word: Callable[[str], bool]) -> None:
        self._lemmas = lemmas
        self._is_word = is_word

    def __call__(self, word: str) -> str:
        if _GROUPED_NUMBER.fullmatch(word):
            return word.replace(",", "")
        return self._lemmas.get(word) or self._guess(word)

    def _guess(self, word: str) -> str:
        odds: dict[str, float] = {word: 1e-9}
        for size in range(1, min(len(word) - 1, _LONGEST_ENDING) + 1):
            edits = self._edits.get(word[-size:], collections.Counter())
            for (old, new), count in edits.items():
                lemma = word.removesuffix(old) + new
                # A longer ending says more, once a few words have shown it.
                odds[lemma] = odds.get(lemma, 0) + 3**size * count / (edits.total() + 1)
        return max(odds, key=lambda lemma: odds[lemma] * _KNOWN_WORD_ODDS ** self._is_word(lemma))

    @functools.cached_property
    def _edits(self) -> dict[str, collections.Counter[Edit]]:
        """For each ending, how often each edit turned a known word with it into its lemma."""
        edits: dict[str, collections.Counter[Edit]] = collections.defaultdict(collections.Counter)
        for word, lemma in self._lemmas.items():
            stem = len(os.path.commonprefix([word, lemma]))  # noqa: RUF071
            for size in range(max(1, len(word) - stem), min(len(word) - 1, _LONGEST_ENDING) + 1):
                edits[word[-size:]][word[stem:], lemma[stem:]] += 1
        return dict(edits)
