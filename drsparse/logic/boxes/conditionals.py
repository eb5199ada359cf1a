"""The PMB's short ways to write a conditional or a disjunction, spelt out in full.

In the short forms a box is one side of the construction, and also stands for all of it:

| Short | Full |
|---|---|
| `a CONSEQUENCE b`; `b PRECONDITION a` | `CONDITION a`, with `a CONSEQUENCE b` |
| `a ALTERNATION b`, where `a` has no other | `ALTERNATION a` and `ALTERNATION b` |

In the full forms every box asserts what is in it, so a presupposition can be added to any.
"""

import collections
from collections.abc import Iterable

from drsparse.logic.boxes.outline import SCOPE_RELATIONS
from drsparse.logic.clausal.clauses import Clause, Clauses, fresh_names, is_constant

SHORT_FORMS = frozenset({"CONSEQUENCE", "PRECONDITION", "ALTERNATION"})


def is_link(clause: Clause) -> bool:
    """Tells whether `clause` relates its box to one other, as `b1 NEGATION b2` does."""
    _, symbol, arguments = clause
    return len(arguments) == 1 and symbol != "REF" and not is_constant(arguments[0])


def opens_short_form(symbols: Iterable[str]) -> bool:
    """Tells whether a box with links of these symbols is one side of a short form.

    Such a box is an antecedent, a consequent or a disjunct, so its contents are not asserted.
    """
    found = [symbol for symbol in symbols if symbol in SHORT_FORMS]
    return found == ["ALTERNATION"] or any(symbol != "ALTERNATION" for symbol in found)


def expand_short_forms(meaning: Clauses) -> Clauses:
    """Rewrites each short conditional or disjunction in its full form.

    Clauses that have no short form are returned as they are.

    >>> short = Clauses((Clause("b1", "REF", ("x1",)), Clause("b1", "CONSEQUENCE", ("b2",))))
    >>> print(*expand_short_forms(short).clauses, sep="; ")
    b3 REF x1; b3 CONSEQUENCE b2; b1 CONDITION b3
    """
    if not any(clause.symbol in SHORT_FORMS for clause in meaning.clauses):
        return meaning
    expander = _Expander(meaning)
    for step in (expander.consequences, expander.preconditions, expander.alternation):
        for box in list(expander.places):
            step(box)
    clauses = tuple(expander.clauses)
    return meaning if clauses == meaning.clauses else Clauses(clauses, meaning.dialect)


class _Expander:
    """Rewrites short forms in a list of clauses, with one method for each kind.

    Each moves the contents of a box into a new box, so the clauses that point at the old box need
    no change. `places` has the indices of each box's clauses.
    """

    def __init__(self, meaning: Clauses) -> None:
        self.clauses = list(meaning.clauses)
        self.places: dict[str, list[int]] = collections.defaultdict(list)
        for place, clause in enumerate(self.clauses):
            self.places[clause.box].append(place)
        links = (c for c in reversed(self.clauses) if is_link(c) and c.symbol != "PRESUPPOSITION")
        self._openers = {link.arguments[0]: link for link in links}
        self._fresh = fresh_names("b", meaning)

    def _links(self, box: str, symbol: str) -> list[int]:
        own = (place for place in self.places[box] if self.clauses[place].symbol == symbol)
        return [place for place in own if is_link(self.clauses[place])]

    def _add(self, box: str, symbol: str, inner: str) -> None:
        self.places[box].append(len(self.clauses))
        self.clauses.append(Clause(box, symbol, (inner,)))

    def _move(self, places: list[int], old: str, new: str) -> None:
        for place in places:
            self.clauses[place] = self.clauses[place]._replace(box=new)
        leaving = set(places)
        self.places[old] = [place for place in self.places[old] if place not in leaving]
        self.places[new] += places

    def _contents(self, box: str, *but: str) -> list[int]:
        """Returns the indices of what `box` asserts, without the links whose symbol is in `but`.

        A link to another segment, or from a presupposition, is not part of what a box asserts.
        """
        return [
            place
            for place in self.places[box]
            if not is_link(clause := self.clauses[place])
            or (clause.symbol in SCOPE_RELATIONS and clause.symbol not in but)
        ]

    def consequences(self, box: str) -> None:
        """Expands `box CONSEQUENCE b`, unless a `CONDITION` opens `box` already."""
        links = self._links(box, "CONSEQUENCE")
        if not links or (box in self._openers and self._openers[box].symbol == "CONDITION"):
            return
        if condition := self._open_condition(box):
            self._move(links, box, condition)
        else:
            self._move(self._contents(box), box, antecedent := next(self._fresh))
            self._add(box, "CONDITION", antecedent)

    def _open_condition(self, box: str) -> str | None:
        """Returns a `CONDITION` with no consequence yet: one in `box`, or one that it continues."""
        conditions = [self.clauses[place].arguments[0] for place in self._links(box, "CONDITION")]
        passed = set()
        while (opener := self._openers.get(box)) and box not in passed:
            if opener.symbol in SCOPE_RELATIONS:
                conditions += [box] * (opener.symbol == "CONDITION")
                break
            passed.add(box)
            box = opener.box
        return next((each for each in conditions if not self._links(each, "CONSEQUENCE")), None)

    def preconditions(self, box: str) -> None:
        """Expands each `box PRECONDITION a`, in which `box` is the consequent."""
        while links := self._links(box, "PRECONDITION"):
            link, consequent = self.clauses[links[-1]], next(self._fresh)
            contents = self._contents(box, "CONSEQUENCE")
            self._move([place for place in contents if place != links[-1]], box, consequent)
            self.clauses[links[-1]] = link._replace(symbol="CONDITION")
            self._add(link.arguments[0], "CONSEQUENCE", consequent)
            box = consequent

    def alternation(self, box: str) -> None:
        """Expands a lone `box ALTERNATION b`, in which `box` is the first disjunct."""
        contents = self._contents(box, "CONSEQUENCE", "ALTERNATION")
        if contents and len(links := self._links(box, "ALTERNATION")) == 1:
            self._move(contents, box, first := next(self._fresh))
            second = self.clauses[links[0]]
            self.clauses[links[0]] = second._replace(arguments=(first,))
            self._add(box, "ALTERNATION", second.arguments[0])


def with_implications(meaning: Clauses) -> Clauses:
    """Writes each full conditional as the `IMP` of earlier releases."""
    consequents = collections.defaultdict(list)
    for clause in meaning.clauses:
        if clause.symbol == "CONSEQUENCE" and is_link(clause):
            consequents[clause.box].append(clause.arguments[0])
    if not consequents:
        return meaning
    clauses = []
    for clause in meaning.clauses:
        box, symbol, arguments = clause
        if symbol == "CONDITION" and is_link(clause) and arguments[0] in consequents:
            first, *others = consequents[arguments[0]]
            clauses.append(Clause(box, "IMP", (arguments[0], first)))
            clauses += [Clause(first, "CONJUNCTION", (other,)) for other in others]
        elif symbol != "CONSEQUENCE" or not is_link(clause):
            clauses.append(clause)
    return Clauses(tuple(clauses), meaning.dialect)
