"""Finds a good mapping greedily, in time that grows with the number of facts, not its square."""

# ruff: noqa: B905
# The facts of a group have one length, and a keyword doubles the cost of a short `zip`.

import collections
import heapq
import itertools
from collections.abc import Iterable, Sequence

from drsparse.scoring.matching.problem import Group, Mapping, Variables

_FEW = 12  # Gold facts of one label that are quicker to look through than to index.
_MOST_OPTIONS = 32


def greedy(groups: Sequence[Group], start: Mapping) -> tuple[Mapping, int]:
    """Extends `start` fact by fact. Returns it, and the number of facts that it matches.

    The fact with the fewest possible partners goes first, so each guess is followed by all that
    it implies.
    """
    mapping, taken = dict(start), set(start.values())
    facts = [
        (fact, partners)
        for ours, theirs in groups
        for partners in [theirs if len(theirs) <= _FEW else _Index(theirs)]
        for fact in ours
    ]
    ready = list(range(len(facts) - 1, -1, -1))
    undecided: list[tuple[int, int]] = []
    watchers: dict[str, list[int]] = {}
    settled = [False] * len(facts)
    matched = 0
    partner_of = mapping.get
    while ready or undecided:
        must_guess = not ready
        number = heapq.heappop(undecided)[1] if must_guess else ready.pop()
        if settled[number]:
            continue
        fact, partners = facts[number]
        image = (*map(partner_of, fact),)
        if None not in image:
            settled[number] = True
            matched += image in partners
            continue
        near = partners.near(image, taken) if isinstance(partners, _Index) else partners
        options = _options(image, near, taken)
        if len(options) > 1 and not must_guess:
            heapq.heappush(undecided, (len(options), number))
            for variable in fact:
                watchers.setdefault(variable, []).append(number)
            continue
        settled[number] = True
        if options:
            matched += 1
            for variable, partner in zip(fact, options[0]):
                if partner not in taken:
                    mapping[variable] = partner
                    taken.add(partner)
                    ready += watchers.pop(variable, ())
    return mapping, matched


def _options(
    image: tuple[str | None, ...], partners: Iterable[Variables], taken: set[str]
) -> list[Variables]:
    """Returns the gold facts that a fact with this partial image can still match."""
    options = []
    for option in partners:
        for known, variable in zip(image, option):
            if known != variable and (known is not None or variable in taken):
                break
        else:
            options.append(option)
    return options


class _Index:
    """Finds, among many gold facts of one label, those that agree with a partial mapping."""

    def __init__(self, facts: list[Variables]) -> None:
        self._facts = facts
        self._members = set(facts)
        self._tables: dict[tuple[bool, ...], dict[Variables, collections.deque[Variables]]] = {}

    def __contains__(self, fact: object) -> bool:
        return fact in self._members

    def near(self, image: tuple[str | None, ...], taken: set[str]) -> Iterable[Variables]:
        """Returns the first few facts that agree with `image` wherever that is not `None`.

        Facts at the front that can no longer be matched are dropped, so the first one returned can.
        """
        known = tuple(variable is not None for variable in image)
        if known not in self._tables:
            self._tables[known] = collections.defaultdict(collections.deque)
            for fact in self._facts:
                self._tables[known][tuple(itertools.compress(fact, known))].append(fact)
        queue = self._tables[known][tuple(filter(None, image))]
        while queue and not _options(image, [queue[0]], taken):
            queue.popleft()
        return itertools.islice(queue, _MOST_OPTIONS)
