"""The log-linear supertagger of Clark and Curran: word classes first, then lexical items."""

import collections
import dataclasses
import functools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

from drsparse.ccg.derivations import Derivation
from drsparse.ccg.lexicon import Lexicon
from drsparse.ccg.markov import Features, Markov
from drsparse.ccg.tagging import Supertagger, Tagging
from drsparse.text import wordnet

FREQUENT = 20  # A word seen this often may take only the items that it was seen with.
_WINDOW = (-2, -1, 0, 1, 2)
_FOLDS = 3
_CLASS_BEAM = 4


class _Spelling(NamedTuple):
    """The features of one word's spelling.

    Attributes:
        summary: Its parts of speech in WordNet, its last letter and the case of its first. This
            is a feature of its neighbours too.
        details: Its shape, prefix and suffixes.
    """

    summary: str
    details: list[str]


@functools.lru_cache(maxsize=1 << 15)
def _spelling(word: str) -> _Spelling:
    lower = word.lower()
    shape = re.sub(r"[a-z]+|([A-Z]+)|([0-9]+)", lambda m: "xX9"[m.lastindex or 0], word)[:5]
    parts = "".join(pos for pos in wordnet.PARTS_OF_SPEECH if wordnet.lemmas(lower, pos))
    ends = [f"end {lower[-size:]}" for size in (1, 2, 3, 4)]
    summary = f"parts {parts} {lower[-1:]} {shape[:1]}"
    return _Spelling(summary, [f"shape {shape}", f"start {lower[:3]}", *ends])


def _features(words: Sequence[str], classes: Sequence[object] | None = None) -> Features:
    """Returns each word's features: the words around it, its spelling, and any word `classes`."""
    lower, rows = ["", "", *(word.lower() for word in words), "", ""], []
    parts = ["", *(_spelling(word).summary for word in words), ""]
    for at, word in enumerate(words):
        near = lower[at : at + 5]
        row = [f"word{step} {text}" for step, text in zip(_WINDOW, near, strict=True)]
        row += [f"before {near[1]} {near[2]}", f"after {near[2]} {near[3]}"]
        row += [_spelling(word).summary, *_spelling(word).details]
        rows.append([*row, "bias", f"last {parts[at]}", f"next {parts[at + 2]}"])
    if classes is not None:
        kinds = ["", "", *map(str, classes), "", "", ""]
        for at, row in enumerate(rows):
            a, b, c, d, e, f = kinds[at : at + 6]
            row += [f"class{step} {kinds[at + 2 + step]}" for step in _WINDOW]
            row += [f"ab {a} {b}", f"bc {b} {c}", f"cd {c} {d}", f"de {d} {e}", f"bd {b} {d}"]
            row += [f"bcd {b} {c} {d}", f"cde {c} {d} {e}", f"cdef {c} {d} {e} {f}"]
            row += [f"bw {b} {lower[at + 2]}", f"wd {lower[at + 2]} {d}", f"cw {c} {lower[at + 3]}"]
            row += [f"later {c} {kind}" for kind in dict.fromkeys(kinds[at + 4 : at + 9])]
    return rows


def _classes(model: Markov, words: Sequence[str]) -> list[int]:
    """Returns the likeliest word class of each word."""
    probabilities = model.marginals(_features(words), [None] * len(words), _CLASS_BEAM)
    return list(probabilities.argmax(axis=1).tolist())


@dataclasses.dataclass(frozen=True)
class LogLinearTagger(Supertagger):
    """A supertagger of two maximum-entropy Markov models, which needs no neural network.

    Attributes:
        classes: The first stage, which predicts word classes: parts of speech or semantic tags.
        items: The second stage, which predicts lexical items with those classes as features.
        dictionary: The only items that each frequent word may take.
    """

    lexicon: Lexicon
    classes: Markov
    items: Markov
    dictionary: dict[str, list[int]]

    @classmethod
    def train(
        cls, sentences: Sequence[Sequence[Derivation]], epochs: int = 5, quick: bool = False
    ) -> Self:
        """Trains a tagger on the leaves of some sentences. A leaf's `pos` tag is its word class.

        A `quick` tagger does not condition on earlier tags, and has no tag dictionary.
        """
        fit = functools.partial(Markov.train, epochs=epochs, history=not quick)
        lexicon = Lexicon.learn(leaf for leaves in sentences for leaf in leaves)
        texts = [[leaf.word for leaf in leaves] for leaves in sentences]
        names: dict[str, int] = {}
        first = [
            (_features(words), [names.setdefault(leaf.tag("pos"), len(names)) for leaf in leaves])
            for words, leaves in zip(texts, sentences, strict=True)
        ]
        # Jackknifing: the second stage learns from classes that were predicted for unseen text.
        folds = [
            fit([s for n, s in enumerate(first) if n % _FOLDS != fold] or first, len(names))
            for fold in range(_FOLDS)
        ]
        second, seen = [], collections.defaultdict(list)
        for number, (words, leaves) in enumerate(zip(texts, sentences, strict=True)):
            items = [lexicon.index(leaf) or 0 for leaf in leaves]
            second.append((_features(words, _classes(folds[number % _FOLDS], words)), items))
            for word, item in zip(words, items, strict=True):
                seen[word].append(item)
        return cls(
            lexicon,
            fit(first, len(names)),
            fit(second, len(lexicon.items)),
            {
                word: sorted(set(items))
                for word, items in seen.items()
                if len(items) >= FREQUENT and not quick
            },
        )

    def tag(self, sentences: Sequence[Sequence[str]]) -> Iterator[Tagging]:
        for words in sentences:
            features = _features(words, _classes(self.classes, words))
            allowed = list(map(self.dictionary.get, words))
            yield Tagging(words, self.lexicon, self.items.marginals(features, allowed))
