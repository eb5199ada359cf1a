"""A cache for a function of one clause, for the loops that visit every clause of a corpus."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from drsparse.logic.clausal.clauses import Clause

_MOST_CLAUSES = 1 << 14
_Value = TypeVar("_Value")


class ClauseCache(dict[Clause, _Value]):
    """The results of a function, by clause. It empties itself when it is full.

    Boxes and referents are numbered in order, so most clauses of a corpus recur. A look-up here
    takes a third less time than one through `functools.lru_cache`.
    """

    def __init__(self, function: Callable[[Clause], _Value]) -> None:
        self._function = function

    def __missing__(self, clause: Clause) -> _Value:
        if len(self) >= _MOST_CLAUSES:
            self.clear()
        self[clause] = value = self._function(clause)
        return value

    def map(self, clauses: Iterable[Clause]) -> Iterator[_Value]:
        """Yields the function's result for each clause."""
        return map(self.__getitem__, clauses)
