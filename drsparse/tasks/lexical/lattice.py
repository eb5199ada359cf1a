"""Dynamic programming over monotone alignments, in which each word gives a run of the nodes."""

from collections.abc import Iterator

import numpy as np
from jaxtyping import Float

from drsparse.parsers.lexical.inventory import MAX_ITEMS

# An arc says that a word gives `length` nodes, from the node `start` on. Graphs that have the same
# numbers of words and of nodes share an array.
Arcs = Float[np.ndarray, "graphs words starts lengths"]


def _forward(arcs: Arcs, add: np.ufunc) -> Float[np.ndarray, "graphs words+1 starts"]:
    """Returns the log weight of the first words' giving the first nodes, for each count of both.

    `add` combines the paths: `logaddexp` sums them, and `maximum` takes the best.
    """
    count, words, starts, lengths = arcs.shape
    table = np.full((count, words + 1, starts + lengths), -np.inf)
    table[:, 0, 0] = 0
    for word in range(words):
        for length in range(lengths):
            target = table[:, word + 1, length : length + starts]
            add(target, table[:, word, :starts] + arcs[:, word, :, length], out=target)
    return table[..., :starts]


def posteriors(arcs: Arcs) -> Arcs:
    """Returns the probability of each arc, given the logarithms of their weights."""
    count, words, starts, lengths = arcs.shape
    before = _forward(arcs, np.logaddexp)
    after = np.full((count, starts + lengths - 1), -np.inf)
    after[:, starts - 1] = -np.nan_to_num(before[:, -1, -1], neginf=0)
    probabilities = np.empty_like(arcs)
    for word in reversed(range(words)):
        onward = arcs[:, word] + np.lib.stride_tricks.sliding_window_view(after, lengths, axis=1)
        probabilities[:, word] = np.exp(before[:, word, :, None] + onward)
        after[:, :starts] = np.logaddexp.reduce(onward, axis=2)
    return probabilities


def node_shares(posteriors: Arcs) -> Float[np.ndarray, "graphs words nodes"]:
    """Returns the probability that each word gives each node."""
    nodes = posteriors.shape[2] - 1
    shares = np.zeros((*posteriors.shape[:2], nodes))
    for offset in range(min(MAX_ITEMS, nodes)):
        shares[..., offset:] += posteriors[:, :, : nodes - offset, offset + 1 :].sum(axis=3)
    return shares


def best(arcs: Arcs) -> Iterator[list[int] | None]:
    """Yields the word of each node in each graph's likeliest alignment, if it has one."""
    for own, table in zip(arcs, _forward(arcs, np.maximum), strict=True):
        end, words = len(table[0]) - 1, []
        for word in reversed(range(len(own))):
            lengths = np.arange(min(end, MAX_ITEMS) + 1)
            length = int((table[word, end - lengths] + own[word, end - lengths, lengths]).argmax())
            words += [word] * length
            end -= length
        yield words[::-1] if np.isfinite(table[-1, -1]) else None
