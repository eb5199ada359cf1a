"""Finds the renaming between two sets of facts that differ in nothing else.

This is colour refinement with backtracking, as in tests for graph isomorphism. A variable's colour
stands for the facts around it, and only variables of one colour can be partners. Only what a
change of colour touches is looked at again, so the time is close to linear.
"""

import collections
import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Generic, TypeVar

Name = TypeVar("Name", bound=Hashable)


def find_renaming(
    first: Iterable[tuple[Hashable, Sequence[Name]]],
    second: Iterable[tuple[Hashable, Sequence[Name]]],
    budget: float = math.inf,
) -> dict[Name, Name] | None:
    """Returns a one-to-one map of variables that turns `first` into `second`, if there is one.

    A fact is a label and its variables. The search gives up after `budget` visits to a fact.

    >>> find_renaming([("chases", "ab"), ("cat", "a")], [("cat", "y"), ("chases", "yx")])
    {'a': 'y', 'b': 'x'}
    """
    colouring = _Colouring(first, second)
    if not colouring.start():
        return None
    guesses: list[tuple[int, Iterator[bool]]] = []
    node = 0
    while (node := colouring.next_undecided(node)) < colouring.size:
        guesses.append((node, colouring.guesses(node)))
        while not (fits := next(guesses[-1][1], None)):
            if fits is None:
                guesses.pop()
            if not guesses or colouring.visits > budget:
                return None
        node = guesses[-1][0]
    return colouring.renaming()


class _Colouring(Generic[Name]):
    """A colour for each variable of two sets of facts.

    The variables of both sides are numbered together, and the first `size` are the first side's.
    """

    def __init__(self, *sides: Iterable[tuple[Hashable, Sequence[Name]]]) -> None:
        labels: dict[Hashable, int] = {}
        numbers: dict[tuple[int, Name], int] = {}
        facts = (
            (
                labels.setdefault(label, len(labels)),
                tuple([numbers.setdefault((side, name), len(numbers)) for name in names]),
            )
            for side, members in enumerate(sides)
            for label, names in members
        )
        self._facts = list(dict.fromkeys(facts))
        self._names = [name for _, name in numbers]
        self.size = sum(side == 0 for side, _ in numbers)
        self.visits = 0
        self._around: list[list[int]] = [[] for _ in numbers]
        for number, (_, nodes) in enumerate(self._facts):
            for node in nodes:
                self._around[node].append(number)
        self._colours = [0] * len(numbers)
        # For each colour, the variables of the second side that have it.
        self._classes = [dict.fromkeys(range(self.size, len(numbers)))]
        self._trail: list[tuple[int, int]] = []

    def start(self) -> bool:
        """Makes the first colouring, and tells whether a renaming is still possible."""
        return 2 * self.size == len(self._names) and self._refine(range(len(self._names)))

    def next_undecided(self, node: int) -> int:
        """Returns the first variable from `node` on that has several partners, or else `size`."""
        while node < self.size and len(self._partners(node)) == 1:
            node += 1
        return node

    def renaming(self) -> dict[Name, Name]:
        names = self._names
        return {names[node]: names[next(iter(self._partners(node)))] for node in range(self.size)}

    def guesses(self, node: int) -> Iterator[bool]:
        """Pairs `node` with each possible partner in turn, and yields whether the colours agree."""
        trail, colours = len(self._trail), len(self._classes)

        def partners() -> Iterator[int]:  # The first nearly always fits, so the list can wait.
            yield (first := next(reversed(self._partners(node))))
            yield from [other for other in self._partners(node) if other != first]

        for partner in partners():
            self._split_off([node, partner])
            yield self._refine([node, partner])
            while len(self._trail) > trail:
                self._paint(*self._trail.pop())
            del self._classes[colours:]

    def _partners(self, node: int) -> dict[int, None]:
        return self._classes[self._colours[node]]

    def _paint(self, node: int, colour: int) -> None:
        if node >= self.size:
            del self._partners(node)[node]
            self._classes[colour][node] = None
        self._colours[node] = colour

    def _split_off(self, nodes: list[int]) -> None:
        """Gives `nodes` a new colour, and notes their old ones so that a guess can be undone."""
        self._classes.append({})
        for node in nodes:
            self._trail.append((node, self._colours[node]))
            self._paint(node, len(self._classes) - 1)

    def _refine(self, changed: Iterable[int]) -> bool:
        """Splits colours until none has members that see different things.

        Returns `False` as soon as a colour has more members on one side than on the other.
        """
        while changed:
            splits = self._splits(changed)
            changed = []
            for colour, parts in splits.items():
                if any(2 * sum(node < self.size for node in part) != len(part) for part in parts):
                    return False
                if sum(map(len, parts)) == 2 * len(self._classes[colour]):
                    parts.remove(max(parts, key=len))  # It keeps the old colour.
                for part in parts:
                    self._split_off(part)
                    changed += part
        return True

    def _splits(self, changed: Iterable[int]) -> dict[int, list[list[int]]]:
        """Groups the neighbours of `changed` by their colours, then by how they see those nodes."""
        views = collections.defaultdict(list)
        for number in dict.fromkeys(number for node in changed for number in self._around[node]):
            self.visits += 1
            label, nodes = self._facts[number]
            colours = [self._colours[node] for node in nodes]
            for place, node in enumerate(nodes):
                views[node].append((label, place, *colours))
        alike = collections.defaultdict(list)
        for node, view in views.items():
            alike[self._colours[node], *sorted(view)].append(node)
        splits = collections.defaultdict(list)
        for part in alike.values():
            splits[self._colours[part[0]]].append(part)
        return splits
