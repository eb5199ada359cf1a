"""Recasts the boxes of clauses as SBN has them: in a row, each opened by at most one relation."""

from drsparse.errors import DrsparseError
from drsparse.logic.boxes.outline import SCOPE_RELATIONS, final_host
from drsparse.logic.clausal.clauses import (
    Clause,
    Clauses,
    declared_referents,
    fresh_names,
    is_concept,
    is_constant,
)
from drsparse.logic.clausal.signatures import SBN_BOX_RELATIONS, UNARY_OPERATORS

_RENAMED = {operator: relation for relation, operator in UNARY_OPERATORS.items()}
_ANY_RELATION = "CONTINUATION"
_POINTERS = ("PRP", "Proposition")


class BoxPlan:
    """Sorts clauses into relations between boxes and the conditions inside them.

    The presuppositions of the clauses must have been accommodated.

    Attributes:
        boxes: Every box of the clauses.
        order: Those that remain, and the new ones, in the order in which SBN opens them.
        relations: The clauses that open boxes.
        conditions: The other clauses, unchanged. `place` gives the box that each moves to.
        losses: What could not be kept.
    """

    def __init__(self, meaning: Clauses) -> None:
        self.boxes = dict.fromkeys(clause.box for clause in meaning.clauses)
        self.conditions: list[Clause] = []
        self.losses: list[str] = []
        self._openers: dict[str, Clause] = {}
        self._hosts: dict[str, str] = {}
        self._segments: dict[str, str] = {}
        self._holders: dict[str, str] = {}
        self._bearers: set[str] = set()  # The boxes that others hang from.
        self._referents = declared_referents(meaning)
        for clause in meaning.clauses:
            if clause.symbol == "DRS" and len(clause.arguments) == 1:
                self._segments[clause.arguments[0]] = clause.box
        self._fresh = fresh_names("b", meaning)
        for clause in meaning.clauses:
            self.boxes.update(dict.fromkeys(self._named_boxes(clause)))
        for clause in dict.fromkeys(meaning.clauses):
            self._add(clause)
        self._join_segments()
        self.relations = [c._replace(box=self.place(c.box)) for c in self._openers.values()]
        self.order = self._ordered()

    def place(self, box: str) -> str:
        """Returns the box that takes the conditions of `box`."""
        return final_host(box, self._hosts)

    def _named_boxes(self, clause: Clause) -> tuple[str, ...]:
        """Returns the arguments of a clause that are boxes."""
        _, symbol, arguments = clause
        if is_concept(clause) or symbol == "REF" or any(map(is_constant, arguments[-1:])):
            return ()
        if symbol in _POINTERS:
            return () if arguments[-1] in self._referents else arguments[1:]
        relates = symbol in ("IMP", "DIS", "DUP") or arguments[0] in self._segments
        return arguments if relates or len(arguments) == 1 else ()

    def _add(self, clause: Clause) -> None:
        """Files a clause as a condition, or as the relations of SBN that stand for it."""
        box, symbol, arguments = clause
        named = self._named_boxes(clause)
        if not named or symbol in _POINTERS:
            if len(arguments) != (1 if symbol == "REF" and not is_concept(clause) else 2):
                raise DrsparseError(f"`{clause}` is ill-formed, and SBN has no way to write it")
            self.conditions.append(clause)
            if arguments[-1] in self.boxes:
                self._holders.setdefault(arguments[-1], box)
                self._bearers.add(box)
        elif len(named) == 1:
            if symbol != "DRS":
                self._open(box, symbol, named[0])
        elif symbol == "DUP":
            self.losses.append("DUP, whose boxes merge with the box around them")
            self._hosts |= {inner: box for inner in named if inner not in self._around(box)}
        elif symbol == "IMP":
            self.losses.append("IMP, which becomes CONDITION and CONSEQUENCE")
            self._open(box, "CONDITION", named[0])
            self._open(named[0], "CONSEQUENCE", named[1])
        elif symbol == "DIS":
            self.losses.append("DIS, which becomes three negations")
            self.boxes[neither := next(self._fresh)] = None
            for outer, inner in ((box, neither), (neither, named[0]), (neither, named[1])):
                self._open(outer, "NEGATION", inner)
        else:  # Both segments are asserted, whatever their relation is called.
            self._open(named[0], "" if symbol in SCOPE_RELATIONS else symbol, named[1])

    def _open(self, outer: str, symbol: str, inner: str) -> None:
        """Records that `outer` opens `inner`, unless that is open already or would close a loop."""
        if symbol in _RENAMED:
            self.losses.append("the names of symbols that SBN calls otherwise")
            symbol = _RENAMED[symbol]
        elif symbol not in SBN_BOX_RELATIONS:
            self.losses.append(f"relations that SBN lacks, which become {_ANY_RELATION}")
            symbol = _ANY_RELATION
        self._bearers.add(outer)
        if inner in self._openers or (inner in self._bearers and inner in self._around(outer)):
            self.losses.append("every relation into a box but the first")
        else:
            self._openers[inner] = Clause(outer, symbol, (inner,))

    def _parent(self, box: str) -> str | None:
        if box in self._openers:
            return self._openers[box].box
        return self._hosts.get(box) or self._holders.get(box)

    def _around(self, box: str) -> list[str]:
        """Returns `box` and the boxes that it hangs from, from the inside out."""
        chain = {box: None}
        while (box := self._parent(box) or box) not in chain:
            chain[box] = None
        return list(chain)

    def _join_segments(self) -> None:
        """Merges each segment that no relation opens into the box around its discourse."""
        for segment, box in self._segments.items():
            self.losses.append("the boxes around discourses, which merge with their first segment")
            if segment not in self._openers and segment not in self._around(box):
                self._hosts[segment] = box

    def _ordered(self) -> tuple[str, ...]:
        """Returns the boxes in the clauses' order, but each after the box that it hangs from."""
        order: dict[str, None] = {}
        for box in self.boxes:
            waiting: dict[str, None] = {}
            while box not in order and box not in waiting:
                waiting[box] = None
                box = self._parent(box) or box
            order.update(dict.fromkeys(reversed(waiting)))
        return tuple(box for box in order if box not in self._hosts)
