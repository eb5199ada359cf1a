"""The ways in which a row of words can give a row of nodes in order, each word a run of them."""

from collections.abc import Iterator

import numpy as np
from jaxtyping import Float

from drsparse.parsers.lexical.inventory import MAX_ITEMS

# An arc is a word's giving so many nodes from a start. Graphs of one shape are taken together.
Arcs = Float[np.ndarray, "graphs words starts lengths"]


def _forward(arcs: Arcs, add: np.ufunc) -> Float[np.ndarray, "graphs words+1 starts"]:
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
    chances = np.empty_like(arcs)
    for word in reversed(range(words)):
        onward = arcs[:, word] + np.lib.stride_tricks.sliding_window_view(after, lengths, axis=1)
        chances[:, word] = np.exp(before[:, word, :, None] + onward)
        after[:, :starts] = np.logaddexp.reduce(onward, axis=2)
    return chances


def node_shares(posteriors: Arcs) -> Float[np.ndarray, "graphs words nodes"]:
    """Returns the probability that each word gives each node."""
    nodes = posteriors.shape[2] - 1
    shares = np.zeros((*posteriors.shape[:2], nodes))
    for offset in range(min(MAX_ITEMS, nodes)):
        shares[..., offset:] += posteriors[:, :, : nodes - offset, offset + 1 :].sum(axis=3)
    return shares


def best(arcs: Arcs) -> Iterator[list[int] | None]:
    """Yields each graph's likeliest word for each node."""
    for own, table in zip(arcs, _forward(arcs, np.maximum), strict=True):
        end, words = len(table[0]) - 1, []
        for word in reversed(range(len(own))):
            lengths = np.arange(min(end, MAX_ITEMS) + 1)
            length = int((table[word, end - lengths] + own[word, end - lengths, lengths]).argmax())
            words += [word] * length
            end -= length
        yield words[::-1] if np.isfinite(table[-1, -1]) else None
