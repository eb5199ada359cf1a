"""Finds the best sequence of constituents for a sentence that a chart parser cannot parse whole."""

import operator
from collections.abc import Iterable
from typing import TypeVar

_Piece = TypeVar("_Piece")
_Cost = tuple[float, ...]


def cheapest_cover(pieces: Iterable[tuple[int, int, _Cost, _Piece]]) -> list[_Piece]:
    """Returns the pieces that run from the first word to the last at the least cost.

    Each is given as its start, its end, its cost and itself, and every word must have one of its
    own. Costs add up place by place, and an earlier place counts for more.

    >>> words = [(at, at + 1, (1,), word) for at, word in enumerate("abc")]
    >>> cheapest_cover([*words, (1, 3, (1,), "bc")])
    ['a', 'bc']
    """
    best: dict[int, tuple[_Cost, int, _Piece]] = {}
    for start, end, cost, piece in sorted(pieces, key=operator.itemgetter(0)):
        total = tuple(map(operator.add, best[start][0], cost)) if start else cost
        if end not in best or total < best[end][0]:
            best[end] = total, start, piece
    cover, end = [], max(best, default=0)
    while end:
        _, end, piece = best[end]
        cover.append(piece)
    return cover[::-1]
