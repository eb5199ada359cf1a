"""The tree that the boxes of some clauses make: which box holds which."""

import collections
import enum
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from drsparse.errors import DrsparseError
from drsparse.logic.clausal.clauses import Clause, Clauses, is_constant, is_sense
from drsparse.logic.flattening import BOX_OPERATORS
from drsparse.logic.pmb_grammar import BOX_RELATION, PRESUPPOSITION, PROJECTED

# The box relations that do not assert their second box. The others join two segments.
SCOPE_RELATIONS = frozenset(
    {"NEGATION", "POSSIBILITY", "NECESSITY", "ALTERNATION", "ATTRIBUTION"}
    | {"CONDITION", "CONSEQUENCE", "PRECONDITION"}
)
_ARITIES = dict.fromkeys(BOX_OPERATORS.values(), 1) | dict.fromkeys(["IMP", "DIS", "DUP"], 2)


class Kind(enum.Enum):
    """What a clause does. Each value is an example of its kind."""

    REFERENT = "b1 REF x1"
    CONCEPT = 'b1 cat "n.01" x1'
    BASIC = "b1 Agent e1 x1"
    CONTENT = "b1 PRP p1 b2"
    OPERATOR = "b1 IMP b2 b3"
    SEGMENT = "b1 DRS b2"
    RELATION = "b1 RESULT b2 b3"
    LINK = "b1 NEGATION b2"


def inner_boxes(clause: Clause, kind: Kind) -> tuple[str, ...]:
    """Returns the arguments of a clause that are boxes."""
    if kind in (Kind.REFERENT, Kind.CONCEPT, Kind.BASIC):
        return ()
    return clause.arguments[1:] if kind is Kind.CONTENT else clause.arguments


def final_host(box: str, hosts: Mapping[str, str]) -> str:
    """Returns the box that `box` ends up in, where `hosts` gives the box that each merges into."""
    while box in hosts:
        box = hosts[box]
    return box


def classify(meaning: Clauses) -> list[Kind]:
    """Returns the kind of each clause, and raises on one that has none."""
    boxes = {clause.box for clause in meaning.clauses}
    referents: set[str] = set()
    for _, symbol, arguments in meaning.clauses:
        if symbol == "REF":
            referents.update(arguments)
        elif len(arguments) == 1:
            boxes.update(arguments)
    boxes -= referents
    return [_kind(clause, boxes, referents) for clause in meaning.clauses]


def _kind(clause: Clause, boxes: set[str], referents: set[str]) -> Kind:
    _, symbol, arguments = clause
    variables = not any(map(is_constant, arguments))
    if len(arguments) == 2 and is_sense(arguments[0]):
        return Kind.CONCEPT
    if variables and len(arguments) == _ARITIES.get(symbol):
        return Kind.OPERATOR
    if variables and len(arguments) == 1 and re.fullmatch(BOX_RELATION.pattern, symbol):
        return {"REF": Kind.REFERENT, "DRS": Kind.SEGMENT}.get(symbol, Kind.LINK)
    if len(arguments) != 2:
        raise DrsparseError(f"`{clause}` is not a clause of any kind, so it fits in no box")
    first, second = arguments
    if first in boxes and second in boxes:
        return Kind.RELATION
    unclaimed = not is_constant(second) and second not in referents
    is_content = second in boxes or (unclaimed and symbol in ("PRP", "Proposition"))
    return Kind.CONTENT if is_content else Kind.BASIC


class BoxParts(NamedTuple):
    """The clauses of one box, each by its index in the meaning.

    Attributes:
        discourse: The clauses that name the box's segments, or relate two of them.
    """

    referents: list[int]
    conditions: list[int]
    discourse: list[int]


class Outline:
    """The boxes of a meaning as a tree.

    Attributes:
        kinds: The kind of each clause.
        contents: For each box, the places of its clauses. A place is an index into the clauses.
        owners: For each box, the place of the clause that brings it into the tree. The main box
            has none. Nor has a loose box, which no clause points at: it is taken as presupposed.
        presupposed: For each box, the boxes that it presupposes, each with its type of `alfa`.
        above: For each box but the main one, the nearest box whose referents it can use.
        shared: The boxes that a clause other than their owner points at.
        main: The box at the root.
    """

    def __init__(self, meaning: Clauses) -> None:
        self._clauses = meaning.clauses
        self.kinds = classify(meaning)
        self.contents: dict[str, list[int]] = collections.defaultdict(list)
        self.owners: dict[str, int] = {}
        self.presupposed: dict[str, list[tuple[str, str]]] = collections.defaultdict(list)
        self.shared: set[str] = set()
        self.above: dict[str, str] = {}
        self._roots: dict[str, str] = {}  # A box nearer to the root of each box's tree.
        for place, clause in enumerate(self._clauses):
            self.contents[clause.box].append(place)
        self._attach_all()
        self.main = self._place_loose_boxes()

    def owns(self, box: str, place: int) -> bool:
        """Tells whether the clause at `place` is the one that brings `box` into the tree."""
        return self.owners.get(box) == place

    def parts(self, box: str) -> BoxParts:
        """Sorts the clauses of a box into its referents, its conditions and its discourse."""
        referents, conditions, discourse = [], [], []
        for place in self.contents[box]:
            if self.kinds[place] is Kind.REFERENT:
                referents.append(place)
            elif self.kinds[place] in (Kind.SEGMENT, Kind.RELATION):
                discourse.append(place)
            elif not self._continues(place) and not self.owns(box, place):
                conditions.append(place)
        return BoxParts(referents, conditions, discourse)

    def continuations(self, box: str) -> list[int]:
        """Returns the places of the links that carry the discourse on from `box`, to its end."""
        links, pending = [], [box]
        while pending:
            following = list(filter(self._continues, self.contents[pending.pop()]))
            links += following
            pending += [self._clauses[place].arguments[0] for place in reversed(following)]
        return links

    def _continues(self, place: int) -> bool:
        """Tells whether the clause at `place` opens the next segment of a discourse."""
        _, symbol, arguments = self._clauses[place]
        joins = self.kinds[place] is Kind.LINK and symbol not in SCOPE_RELATIONS
        return joins and self.owns(arguments[0], place)

    def _root(self, box: str) -> str:
        """Returns the root of the tree that `box` is in so far."""
        path = []
        while box in self._roots:
            path.append(box)
            box = self._roots[box]
        self._roots.update(dict.fromkeys(path, box))
        return box

    def _attach(self, box: str, above: str, place: int) -> bool:
        """Hangs `box` under `above`, unless it hangs elsewhere or that would close a loop."""
        if box in self.owners or self._root(above) == box:
            return False
        self.owners[box], self.above[box], self._roots[box] = place, above, above
        return True

    def _attach_all(self) -> None:
        """Hangs each box under the first clause that points at it.

        Relations between segments and presuppositions go last, so that they yield to operators.
        """

        def precedence(place: int) -> tuple[bool, bool]:
            presupposes = self._clauses[place].symbol == "PRESUPPOSITION"
            return presupposes, self.kinds[place] is Kind.RELATION

        last_segments: dict[str, str] = {}
        for place in sorted(range(len(self._clauses)), key=precedence):
            clause, kind = self._clauses[place], self.kinds[place]
            above = clause.box
            for box in inner_boxes(clause, kind):
                if kind is Kind.LINK and clause.symbol == "PRESUPPOSITION":
                    if self._attach(clause.box, box, place):
                        self.presupposed[box].append((clause.box, PRESUPPOSITION))
                    else:
                        self.shared.add(box)
                elif kind in (Kind.SEGMENT, Kind.RELATION):
                    if self._attach(box, last_segments.get(above, above), place):
                        last_segments[above] = box
                    self.shared.add(box)
                elif not self._attach(box, above, place):
                    self.shared.add(box)
                elif clause.symbol in ("IMP", "DUP"):
                    above = box

    def _uses(self) -> Iterator[tuple[str, str]]:
        """Yields each box that uses another's referent, with a box that declares it."""
        homes = collections.defaultdict(list)
        for clause, kind in zip(self._clauses, self.kinds, strict=True):
            if kind is Kind.REFERENT:
                homes[clause.arguments[0]].append(clause.box)
        for clause in self._clauses:
            for argument in clause.arguments:
                if clause.box not in homes.get(argument, ()):
                    yield from ((clause.box, home) for home in homes.get(argument, ()))

    def _place_loose_boxes(self) -> str:
        """Makes presuppositions of the boxes that nothing holds, and returns the main box.

        One that needs only other such boxes goes around the main box. One that needs a
        referent from inside a box goes around the lowest box that covers all of its users.
        """
        roots = [box for box in self.contents | self.presupposed if box not in self.owners]
        needs: dict[str, dict[str, None]] = {root: {} for root in roots}
        users = collections.defaultdict(list)
        for user, home in self._uses() if len(roots) > 1 else ():
            if self._root(user) != self._root(home):
                needs[self._root(user)][home] = None
                users[self._root(home)].append(user)
        *loose, main = order = self._in_order(needs)
        local = set()
        for root in order:
            if any(home in local or home in self.owners or home == main for home in needs[root]):
                local.add(root)
        for root in reversed(loose):
            placed = [user for user in users[root] if self._root(user) == main]
            target = self._lowest_above(placed) if root in local and placed else main
            self.presupposed[target].insert(0, (root, PROJECTED))
            self.above[root] = self._roots[root] = target
        return main

    def _in_order(self, needs: dict[str, dict[str, None]]) -> list[str]:
        """Orders the roots so that each follows those it needs, and the main box comes last."""
        sizes = collections.Counter(self._root(clause.box) for clause in self._clauses)
        needed = {self._root(home) for homes in needs.values() for home in homes}
        nested = {box for box, place in self.owners.items() if self.kinds[place] is Kind.OPERATOR}
        main = max(needs, key=lambda r: (nested.isdisjoint(needs[r]), r not in needed, sizes[r]))
        order: dict[str, None] = {}
        seen = {main}
        for start in needs:
            pending = [(start, False)]
            while pending:
                root, ready = pending.pop()
                if ready:
                    order[root] = None
                elif root not in seen:
                    seen.add(root)
                    pending += [(root, True), *((self._root(h), False) for h in needs[root])]
        return [*order, main]

    def _lowest_above(self, boxes: list[str]) -> str:
        """Returns the lowest box that is, or is above, each of `boxes`."""

        def chain(box: str) -> Iterator[str]:
            yield box
            while box in self.above:
                yield (box := self.above[box])

        common = set.intersection(*(set(chain(box)) for box in boxes))
        return next(box for box in chain(boxes[0]) if box in common)
