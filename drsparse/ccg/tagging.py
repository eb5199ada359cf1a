"""What every supertagger offers: for each word, a probability for each lexical item."""

import abc
import dataclasses
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from jaxtyping import Float

from drsparse.ccg.categories import Category
from drsparse.ccg.derivations import Derivation
from drsparse.ccg.lexicon import Lexicon

Choices = Sequence[Sequence[tuple[Category, float]]]  # Each word's, with their log-probabilities.
_SMOOTHING = 1e-4  # So that the second tagger of a product cannot rule an item out alone.


@dataclasses.dataclass(frozen=True)
class Tagging:
    """A supertagger's predictions for one sentence.

    Attributes:
        items: Each word's probability for each item of the lexicon.
        spans: At `[i, j]`, the log-odds that words i to j, both included, are a constituent. It is
            `None` if the tagger does not score brackets.
        parent_starts: At `[i, j]`, the log-probability that the right child which starts at word i
            has a parent that starts at word j. It is `None` if `spans` is.
    """

    words: Sequence[str]
    lexicon: Lexicon
    items: Float[np.ndarray, "words items"]
    spans: Float[np.ndarray, "words words"] | None = None
    parent_starts: Float[np.ndarray, "words words"] | None = None

    def choices(self, beta: float) -> Choices:
        """Returns the categories that are at least `beta` times as likely as their word's best."""
        probabilities = self.lexicon.by_category(self.items)
        words, kept = np.nonzero(probabilities >= beta * probabilities.max(axis=1, keepdims=True))
        scores = np.log(np.maximum(probabilities[words, kept], 1e-30))
        choices: list[list[tuple[Category, float]]] = [[] for _ in self.words]
        for word, number, score in zip(words.tolist(), kept.tolist(), scores.tolist(), strict=True):
            choices[word].append((self.lexicon.categories[number], score))
        return choices

    def best(self) -> list[Category]:
        """Returns each word's likeliest category."""
        return [choices[0][0] for choices in self.choices(1)]

    def leaves(self, categories: Iterable[Category]) -> Iterator[Derivation]:
        """Yields a leaf for each word, from its likeliest item of the category given for it."""
        for word, probabilities, category in zip(self.words, self.items, categories, strict=True):
            own = self.lexicon.indices[category]
            yield self.lexicon.leaf(own[int(probabilities[own.start : own.stop].argmax())], word)


class Supertagger(abc.ABC):
    """Predicts a lexical item for each word of a sentence.

    Attributes:
        max_size: The most that the `size`s of one sentence's words may add up to.
    """

    lexicon: Lexicon
    max_size: int = 126

    def size(self, word: str) -> int:
        """Returns how much of `max_size` a word takes, such as its number of word pieces."""
        return 1

    @abc.abstractmethod
    def tag(self, sentences: Sequence[Sequence[str]]) -> Iterator[Tagging]:
        """Yields the tagging of each sentence. Each must have at least one word."""


class Product(Supertagger):
    """An ensemble of two supertaggers that share a lexicon. Bracket scores come from the first.

    Attributes:
        share: The second one's weight in the geometric mean of their probabilities.
    """

    def __init__(self, first: Supertagger, second: Supertagger, share: float) -> None:
        self.first, self.second, self.share = first, second, share
        self.lexicon = first.lexicon

    def size(self, word: str) -> int:
        return self.first.size(word)

    def tag(self, sentences: Sequence[Sequence[str]]) -> Iterator[Tagging]:
        for one, other in zip(self.first.tag(sentences), self.second.tag(sentences), strict=True):
            odds = one.items ** (1 - self.share) * (other.items + _SMOOTHING) ** self.share
            yield dataclasses.replace(one, items=odds / odds.sum(axis=1, keepdims=True))
