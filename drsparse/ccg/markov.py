"""A maximum-entropy Markov model: a tag depends on its word's features and the two tags before."""

import collections
import dataclasses
from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
import scipy.sparse
from jaxtyping import Float

Features = Sequence[Sequence[str]]  # Those of each word of a sentence.

_START = -1
_BATCH, _RATE, _DECAY = 256, 0.15, 2e-3
_MIN_WEIGHT = 0.02  # Most are smaller, and are not worth storing.
_MIN_SHARE = 2e-4  # Of the likeliest history's probability, for another to be kept.


def _history(second: int, first: int) -> list[str]:
    """Returns the features of the two previous tags. `first` is the nearer one."""
    return [f"tag {first}", f"tags {second} {first}"]


def _softmax(logits: np.ndarray) -> np.ndarray:
    odds: np.ndarray = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


@dataclasses.dataclass(frozen=True)
class Markov:
    """A maximum-entropy Markov model over numbered tags.

    Attributes:
        features: The row of `weights` for each feature's name.
        weights: A row for each feature, and a last one of zeros for any unknown feature.
    """

    features: Mapping[str, int]
    weights: Float[np.ndarray, "features tags"]

    @classmethod
    def train(
        cls,
        sentences: Sequence[tuple[Features, Sequence[int]]],
        size: int,
        epochs: int,
        history: bool = True,
    ) -> Self:
        """Trains a model of `size` tags by AdaGrad, on the features that occur twice or more.

        Without `history` each word is tagged on its own, which is several times as quick.
        """
        rows, right = [], np.array([tag for _, tags in sentences for tag in tags])
        for features, tags in sentences:
            before = [_START, _START, *tags]
            rows += [
                [*own, *_history(*before[at : at + 2]) * history] for at, own in enumerate(features)
            ]
        counts = collections.Counter(name for row in rows for name in row)
        numbers = {name: n for n, name in enumerate(k for k, count in counts.items() if count > 1)}
        model = cls(numbers, np.zeros((len(numbers) + 1, size), np.float32))
        table, squares = model._table(rows), np.full_like(model.weights, 1e-2)
        rng = np.random.default_rng(0)
        for _ in range(epochs):
            for batch in np.array_split(rng.permutation(len(rows)), 1 + len(rows) // _BATCH):
                inputs = table[batch]
                errors = _softmax(inputs @ model.weights)
                errors[np.arange(len(batch)), right[batch]] -= 1
                seen = np.unique(inputs.indices)
                gradient = inputs[:, seen].T @ errors + _DECAY * model.weights[seen]
                squares[seen] = scales = squares[seen] + gradient**2
                model.weights[seen] -= _RATE * gradient / np.sqrt(scales)
        model.weights[np.abs(model.weights) < _MIN_WEIGHT] = 0
        return model

    def _table(self, rows: Features) -> scipy.sparse.csr_array:
        """Returns a sparse matrix with a row for each word, and a 1 for each of its features."""
        known = [[self.features[name] for name in row if name in self.features] for row in rows]
        columns = np.array([number for row in known for number in row], np.int32)
        parts = np.ones(len(columns), np.float32), columns, np.cumsum([0, *map(len, known)])
        return scipy.sparse.csr_array(parts, (len(rows), len(self.weights)))

    def marginals(
        self, features: Features, allowed: Sequence[Sequence[int] | None], beam: int = 48
    ) -> Float[np.ndarray, "words tags"]:
        """Returns each word's probability for each tag, by forward-backward.

        Only the `beam` likeliest pairs of previous tags are kept at each word.

        Args:
            allowed: For each word the only tags that it may take, or `None` for any.
        """
        size, lattice, scores = self.weights.shape[1], [], self._table(features) @ self.weights
        if _history(_START, _START)[0] not in self.features and not any(allowed):
            return _softmax(scores)
        histories, forward = np.array([[_START, _START]]), np.ones(1)
        for logits, own in zip(scores, allowed, strict=True):
            rows = [[self.features.get(n, -1) for n in _history(*h)] for h in histories.tolist()]
            probabilities = _softmax(logits + self.weights[rows].sum(axis=1)) + 1e-30
            if own is not None:
                probabilities *= np.bincount(own, minlength=size)
            lasts, groups = np.unique(histories[:, 1], return_inverse=True)
            mass = ((groups == np.arange(len(lasts))[:, None]) * forward @ probabilities).ravel()
            kept = np.flatnonzero(mass > _MIN_SHARE * mass.max())
            kept = kept[np.argsort(-mass[kept], kind="stable")[:beam]]
            previous, tags = np.divmod(kept, size)
            forward = mass[kept] / mass[kept].sum()
            lattice.append((forward, tags, probabilities[:, tags] * (groups[:, None] == previous)))
            histories = np.stack([lasts[previous], tags], axis=1)
        backward, found = np.ones(len(forward)), []
        for forward, tags, moves in reversed(lattice):
            found.append(np.bincount(tags, forward * backward, size) / (forward @ backward))
            backward = moves @ backward
            backward /= backward.max()
        return np.array(found[::-1])
