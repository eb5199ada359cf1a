"""Turns windows of words into the encoder's input, and runs a network on them."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from drsparse.parsers.lexical.packing import run_packed
from drsparse.parsers.lexical.pieces import Pieces
from drsparse.parsers.lexical.word_features import WORD_FEATURES, word_features
from drsparse.text.words import Word

_NO_FEATURES = [0] * WORD_FEATURES


class Source(NamedTuple):
    """The encoder's input for one window: the id and the feature ids of each piece.

    `firsts` holds the place of each word's first piece, which alone has the word's features.
    """

    ids: list[int]
    features: list[list[int]]
    firsts: list[int]


def read_source(words: Sequence[Word], pieces: Pieces, feature_rows: int) -> Source:
    """Splits words into pieces, between the start and end pieces, and adds their features."""
    ids, features, firsts = [pieces.start], [_NO_FEATURES], []
    for word, own in zip(words, word_features(words, feature_rows), strict=True):
        parts = pieces.split(word.text)
        firsts.append(len(ids))
        ids += parts
        features += [own] + [_NO_FEATURES] * (len(parts) - 1)
    return Source([*ids, pieces.end], [*features, _NO_FEATURES], firsts)


def encode(
    function: Callable[[list[Any]], list[Any]], sources: Sequence[Source], pieces: Pieces
) -> tuple[Any, list[list[int]], list[int]]:
    """Runs `function` on packed windows, and returns its outputs for all pieces in one run.

    With them come, for each window, the places in that run of its words and of its start.
    """
    sizes = [len(source.ids) for source in sources]
    *starts, total = itertools.accumulate(sizes, initial=0)
    firsts = [[start + at for at in s.firsts] for s, start in zip(sources, starts, strict=True)]
    is_word = np.zeros(total, np.int32)
    is_word[list(itertools.chain.from_iterable(firsts))] = 1
    arrays = {
        "vectors": pieces.vectors([piece for s in sources for piece in s.ids]),
        "features": np.array([features for s in sources for features in s.features], np.int32),
        "is_word": is_word,
    }
    return run_packed(function, "encoder", sizes, arrays), firsts, starts
