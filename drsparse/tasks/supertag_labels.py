"""Labels a text's words with their supertags, for an encoder that learns those beside its task."""

import collections
import itertools
from collections.abc import Iterable, Sequence

from drsparse.ccg.categories import Category
from drsparse.ccg.derivations import Derivation
from drsparse.text.words import split_words


class SupertagLabeller:
    """Numbers the most frequent pairs of a CCG category and a part of speech.

    The labels run from 1 to `count`, and the last stands for all the rarer pairs. 0 is no label.
    """

    def __init__(self, leaves: Iterable[Derivation], count: int) -> None:
        frequent = collections.Counter(map(_supertag, leaves)).most_common(count - 1)
        self._labels = {supertag: label for label, (supertag, _) in enumerate(frequent, 1)}
        self._rare = count

    def __call__(self, text: str, leaves: Sequence[Derivation]) -> list[int]:
        """Returns a label for each word of a text: that of the leaf which starts where it does.

        Our tokeniser and the treebank's may split the text differently, so letters are counted.
        """
        words, tokens = split_words(text), [leaf.word for leaf in leaves]
        if "".join(words).lower() != "".join(tokens).lower():
            return [0] * len(words)
        labels = (self._labels.get(_supertag(leaf), self._rare) for leaf in leaves)
        by_start = dict(zip(_starts(tokens), labels, strict=True))
        return [by_start.get(start, 0) for start in _starts(words)]


def _supertag(leaf: Derivation) -> tuple[Category, str]:
    return leaf.category, leaf.tag("pos")


def _starts(words: Sequence[str]) -> list[int]:
    return list(itertools.accumulate(map(len, words), initial=0))[:-1]
