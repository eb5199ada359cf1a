"""Accommodation for clauses: merges each presupposition box into the box where it holds."""

import collections

from drsparse.logic.boxes.conditionals import is_link
from drsparse.logic.boxes.outline import Outline, final_host
from drsparse.logic.clausal.clauses import Clause, Clauses, fresh_names


def accommodated(meaning: Clauses) -> Clauses:
    """Moves each presupposition as far out as the referents that it uses allow.

    A box that no clause points at is a presupposition too. Conditionals must have been through
    `expand_short_forms`. Clauses with nothing to move are returned as they are.
    """
    named = {name for clause in meaning.clauses for name in clause.arguments}
    tops = {clause.box for clause in meaning.clauses} - named
    if len(tops) < 2 and not any(map(_presupposes, meaning.clauses)):
        return meaning
    hosts = _Accommodation(meaning).hosts
    clauses = (
        Clause(final_host(c.box, hosts), *c.content) for c in meaning.clauses if not _presupposes(c)
    )
    return Clauses(tuple(dict.fromkeys(clauses)), meaning.dialect)


def _presupposes(clause: Clause) -> bool:
    return clause.symbol == "PRESUPPOSITION" and is_link(clause)


class _Accommodation:
    """Finds `hosts`: for each presupposition, the box that takes it in."""

    def __init__(self, meaning: Clauses) -> None:
        outline = Outline(meaning)
        self.hosts = {box: host for host, boxes in outline.presupposed.items() for box, _ in boxes}
        self._depths = {outline.main: 0}
        self._roots = {outline.main: outline.main}  # The presupposition that each box is part of.
        below = collections.defaultdict(list)
        for box, above in outline.above.items():
            below[above].append(box)
        for above in (boxes := [outline.main]):
            for box in below[above]:
                self._depths[box] = self._depths[above] + 1
                self._roots[box] = box if box in self.hosts else self._roots[above]
                boxes.append(box)
        self._needs = self._homes_used(meaning)
        for box in self.hosts:
            homes = (home for home in self._needed(box) if not self._is_within(home, box))
            self.hosts[box] = max(homes, key=self._depths.__getitem__, default=outline.main)

    def _homes_used(self, meaning: Clauses) -> dict[str, dict[str, None]]:
        """Returns, for each presupposition, the boxes outside it whose referents it uses."""
        declared = [(c.arguments[0], c.box) for c in meaning.clauses if c.symbol == "REF"]
        homes = dict(reversed(declared))
        own = {(name, self._roots[box]) for name, box in declared}
        needs: dict[str, dict[str, None]] = collections.defaultdict(dict)
        for box, _, arguments in meaning.clauses:
            if (root := self._roots[box]) in self.hosts:
                outer = (name for name in arguments if name in homes and (name, root) not in own)
                needs[root].update(dict.fromkeys(map(homes.__getitem__, outer)))
        return needs

    def _needed(self, box: str) -> list[str]:
        """Returns the boxes whose referents the presupposition `box` needs.

        It needs those that it uses, and those that any presupposition it depends on uses.
        """
        homes, reached = [], {box}
        for root in (roots := [box]):
            for home in self._needs[root]:
                homes += [home] * (home not in self.hosts)
                if (other := self._roots[home]) in self.hosts and other not in reached:
                    reached.add(other)
                    roots.append(other)
        return homes

    def _is_within(self, box: str, presupposition: str) -> bool:
        """Tells whether `box` is part of `presupposition`, or is accommodated inside it."""
        while (root := self._roots[box]) in self.hosts and root != presupposition:
            box = self.hosts[root]
        return root == presupposition


def declared_once(meaning: Clauses) -> Clauses:
    """Gives each box its own name for a referent that several boxes declare.

    Each use of the referent takes the name from the nearest declaring box above it.
    """
    homes: dict[str, dict[str, str]] = collections.defaultdict(dict)
    for box, symbol, arguments in meaning.clauses:
        if symbol == "REF" and len(arguments) == 1:
            homes[arguments[0]][box] = arguments[0]
    repeated = {name: boxes for name, boxes in homes.items() if len(boxes) > 1}
    if not repeated:
        return meaning
    above = Outline(meaning).above
    fresh = {sort: fresh_names(sort, meaning) for sort in {name[0] for name in repeated}}
    for name, boxes in repeated.items():
        boxes.update({box: next(fresh[name[0]]) for box in list(boxes)[1:]})

    def bound(name: str, box: str) -> str:
        while name in repeated and box not in repeated[name] and box in above:
            box = above[box]
        return repeated.get(name, {}).get(box, name)

    clauses = (
        Clause(box, symbol, tuple([bound(name, box) for name in arguments]))
        for box, symbol, arguments in meaning.clauses
    )
    return Clauses(tuple(clauses), meaning.dialect)
