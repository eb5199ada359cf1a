"""The well-formedness rules for the clauses that the GMB's terms flatten to.

They are DRT's own rules, so they also judge classical DRSs and textbook boxes that are made of SBN.
"""

import re
from collections.abc import Iterator

from drsparse.logic.boxes.conditionals import is_link
from drsparse.logic.boxes.outline import SCOPE_RELATIONS
from drsparse.logic.boxes.sbn_reading import joined_boxes
from drsparse.logic.clausal.clauses import Clause, Clauses, Fault, is_constant, is_sense
from drsparse.logic.clausal.signatures import SBN_BOX_RELATIONS
from drsparse.logic.drs_grammar import LAMBDA_SORT

_JOINS = SBN_BOX_RELATIONS - SCOPE_RELATIONS

# What the arguments are: `b` a box, `x` a referent, `c` a constant, `t` either of those.
_SIGNATURE = {
    **dict.fromkeys(["NOT", "NEC", "POS", "DRS", "ATTRIBUTION"], "b"),
    **dict.fromkeys(["IMP", "DIS", "DUP"], "bb"),
    "REF": "x",
    "PRP": "xb",
    "EQU": "tt",
}
_is_parameter = re.compile(f"{LAMBDA_SORT}[0-9]+").fullmatch


def clause_faults(meaning: Clauses) -> Iterator[Fault]:
    """Yields each clause that breaks the rules of the GMB's clauses, with the reason.

    The PMB's checker does not know the GMB's symbols, so this one asks what `term_fault` asks.
    A λ leaves no clause, so its variables (`v1`) need no declaration. A constant may stand for
    a referent, as in a DRS of NLTK's.
    """
    scopes = Scopes(meaning)
    yield from scopes.faults
    for clause, referent in scopes.uses:
        if referent not in scopes.homes and not _is_parameter(referent):
            yield clause, f"{referent} is used undeclared"
    for clause, referent in scopes.out_of_reach():
        yield clause, f"{referent} is used where its declaration is not accessible"


def _argument_kinds(clause: Clause, segments: set[str], boxes: set[str]) -> str:
    """Returns a letter for each argument that a clause must have: see `_SIGNATURE`.

    The letter `s` stands for a segment.
    """
    if clause.arguments and is_sense(clause.arguments[0]):
        return "ct"
    if clause.symbol in _SIGNATURE:
        return _SIGNATURE[clause.symbol]
    if clause.symbol.partition("_")[0] in ("Named", "Card", "Timex"):
        return "xc"
    if segments.intersection(clause.arguments):
        return "ss"
    return "tb" if len(clause.arguments) == 2 and clause.arguments[1] in boxes else "tt"


class Scopes:
    """How the boxes of a meaning nest, and where its referents are declared and used.

    Boxes that SBN's discourse relations join have one scope: that of the first, their `host`.

    Attributes:
        faults: The clauses that do not fit their symbols, or keep the boxes from making a tree.
        homes: The box that declares each referent.
        uses: Each clause that has a referent for an argument, with that referent.
    """

    def __init__(self, meaning: Clauses) -> None:
        clauses = list(dict.fromkeys(meaning.clauses))
        self.faults: list[Fault] = []
        self.homes: dict[str, str] = {}
        self.uses: list[tuple[Clause, str]] = []
        self._parents: dict[str, str] = {}
        self._antecedents: dict[str, str] = {}
        self._segments = {
            c.arguments[0] for c in clauses if c.symbol == "DRS" and len(c.arguments) == 1
        }
        joins = dict.fromkeys(c for c in clauses if c.symbol in _JOINS and is_link(c))
        self._hosts = joined_boxes(joins)
        self._boxes = {clause.box for clause in clauses}
        self._boxes -= {name for c in clauses if c.symbol == "REF" for name in c.arguments}
        continued: dict[str, str] = {}
        for clause in clauses:
            if clause not in joins:
                self._add(clause)
            elif continued.setdefault(clause.arguments[0], clause.box) != clause.box:
                self.faults.append((clause, f"{clause.arguments[0]} continues two boxes"))
        first_clauses = {self.host(clause.box): clause for clause in reversed(clauses)}
        boxes = first_clauses.keys() | self._parents.keys() | self._hosts.keys()
        self.faults += [
            (clause, f"{name} continues one box and is inside another")
            for clause in joins
            if (name := clause.arguments[0]) in self._parents or name not in self._hosts
        ]
        self.faults += [
            (clause, f"{name} is both a box and a referent")
            for clause, name in self.uses
            if name in boxes
        ]
        roots = [box for box in reversed(first_clauses) if box not in self._parents]
        for box in reversed(first_clauses):
            if self._chain(box)[-1] not in roots[:1]:
                self.faults.append((first_clauses[box], f"{box} is not inside the main box"))
        self._main = roots[0] if roots else None

    def host(self, box: str) -> str:
        """Returns the first of the boxes that discourse relations join `box` to, or `box`."""
        return self._hosts.get(box, box)

    def is_asserted(self, box: str) -> bool:
        """Tells whether `box` is the main box, or continues it."""
        return self.host(box) == self._main

    def sentence(self, box: str) -> str | None:
        """Returns the asserted box that `box` is or lies in, or `None` if there is none."""
        for _ in range(len(self._parents) + 1):
            if self.is_asserted(box):
                return box
            box = self._parents.get(self.host(box), box)
        return None

    def out_of_reach(self) -> Iterator[tuple[Clause, str]]:
        """Yields each use of a referent whose declaration is not accessible there."""
        for clause, referent in self.uses:
            if referent in self.homes and not self._sees(clause.box, self.homes[referent]):
                yield clause, referent

    def _add(self, clause: Clause) -> None:
        """Records what a clause declares, uses and nests, and its faults."""
        kinds = _argument_kinds(clause, self._segments, self._boxes)
        pairs = list(zip(kinds, clause.arguments, strict=False))
        misfits = (kind != "t" and (kind == "c") != is_constant(name) for kind, name in pairs)
        if len(kinds) != len(clause.arguments) or any(misfits):
            words = {"b": "a box", "s": "a segment", "c": "a constant"}
            words |= dict.fromkeys("xt", "a referent")
            expected = " and ".join(words[kind] for kind in kinds)
            self.faults.append((clause, f"{clause.symbol} takes {expected}"))
            return
        if kinds in ("tt", "tb") and not clause.symbol[0].isupper():
            self.faults.append((clause, f"{clause.symbol} is no role, which starts with a capital"))
        for kind, name in pairs:
            if kind == "s" and name not in self._segments:
                self.faults.append((clause, f"{name} is not a segment"))
            elif kind == "b" and self._parents.setdefault(name, clause.box) != clause.box:
                self.faults.append((clause, f"{name} is inside two boxes"))
            elif kind in "xt" and not is_constant(name):
                self.uses.append((clause, name))
                if kinds == "x" and self.homes.setdefault(name, clause.box) != clause.box:
                    self.faults.append((clause, f"{name} is declared twice"))
        if kinds == "bb" and clause.symbol != "DIS":
            self._antecedents[clause.arguments[1]] = clause.arguments[0]

    def _chain(self, box: str) -> list[str]:
        """Returns the hosts of `box` and of the boxes around it, from the inside out."""
        chain = {(box := self.host(box)): None}
        while box in self._parents and (box := self.host(self._parents[box])) not in chain:
            chain[box] = None
        return list(chain)

    def _sees(self, box: str, home: str) -> bool:
        """Tells whether the referents of the box `home` are accessible from `box`.

        Clauses have no order, so the segments of a discourse all see one another.
        """
        if box == home:
            return True
        owner = next((outer for outer in self._chain(home) if outer not in self._segments), home)
        return any(owner in (outer, self._antecedents.get(outer)) for outer in self._chain(box))
