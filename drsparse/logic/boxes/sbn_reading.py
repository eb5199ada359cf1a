"""The scope that SBN leaves implicit: which nodes are presupposed, and where a link attaches.

SBN has no boxes for presuppositions, so a name stands wherever its word does. And the PMB often
ties a clause to the box that was opened last, even where that is the inside of a negation.
"""

import collections
import itertools
from collections.abc import Iterable, Iterator

from drsparse.logic.boxes.conditionals import SHORT_FORMS, is_link, opens_short_form
from drsparse.logic.boxes.outline import SCOPE_RELATIONS, final_host
from drsparse.logic.clausal.clauses import Clause, Clauses, fresh_names, is_concept, is_constant
from drsparse.logic.clausal.signatures import UNARY_OPERATORS
from drsparse.logic.flattening import BOX_OPERATORS

_MARKS_OF_SCOPE = frozenset({"PRESUPPOSITION", "DRS", "PRP", *BOX_OPERATORS.values()})
_OPERATORS = frozenset(UNARY_OPERATORS)
_NEW_CLAUSES = frozenset({"CONTINUATION", "CONTRAST", "EXPLANATION"})
_CONDITIONAL = "CONSEQUENCE", "CONDITION"  # The two steps out of a consequent.
_PRONOUNS = frozenset({("male", '"n.02"'), ("female", '"n.02"')})
_PARTICIPANTS = ('"speaker"', '"hearer"')
_PARTS_OF_A_NAME = ("Title", "Role")


def marks_scope(meaning: Clauses) -> bool:
    """Tells whether clauses have presupposition boxes or nesting operators, which SBN lacks."""
    return any(clause.symbol in _MARKS_OF_SCOPE for clause in meaning.clauses)


def is_one_box(meaning: Clauses) -> bool:
    """Tells whether all the clauses are in one box and none of them opens another."""
    return len({c.box for c in meaning.clauses}) < 2 and not any(map(is_link, meaning.clauses))


def with_inferred_scope(meaning: Clauses) -> Clauses:
    """Returns SBN's clauses with the scope that they leave implicit written out.

    What is presupposed gets a box of its own, as in the PMB's earlier releases, and each link
    starts from the box that it is meant to. Clauses that already mark scope are returned as they
    are.
    """
    if is_one_box(meaning) or marks_scope(meaning):
        return meaning
    reading = Reading(meaning)
    if reading.reattached:
        reading = Reading(Clauses(tuple(reading.reattached.get(c, c) for c in reading.clauses)))
    # A box that nothing opens is asserted, and is no presupposition.
    joins = [
        Clause(one, "CONTINUATION", (other,)) for one, other in itertools.pairwise(reading.roots)
    ]
    if not reading.presupposed:
        return Clauses((*reading.clauses, *joins), meaning.dialect)
    box = next(fresh_names("b", meaning))
    projected = [
        clause._replace(box=box)
        if _subject(clause) in reading.presupposed and not _is_alternative(clause, reading)
        else clause
        for clause in reading.clauses
    ]
    host = reading.homes[next(iter(reading.presupposed))]
    return Clauses((*projected, *joins, Clause(box, "PRESUPPOSITION", (host,))), meaning.dialect)


def _is_alternative(clause: Clause, reading: "Reading") -> bool:
    """Tells whether a clause equates its referent with one of another box, as in a disjunction.

    Such a clause stays in its box: in *Paris or Rome* each name is presupposed, but not that it is
    the verb's argument.
    """
    return (
        clause.symbol == "EQU" and reading.homes.get(clause.arguments[1], clause.box) != clause.box
    )


def _subject(clause: Clause) -> str:
    """Returns the referent that a clause declares or describes."""
    return clause.arguments[-1 if is_concept(clause) else 0]


def joined_boxes(links: Iterable[Clause]) -> dict[str, str]:
    """Returns, for each box that one of `links` opens, the first box of its chain."""
    hosts: dict[str, str] = {}
    for box, _, (inner,) in links:
        if inner not in hosts and (host := final_host(box, hosts)) != inner:
            hosts[inner] = host
    return {box: final_host(box, hosts) for box in hosts}


def _conjoined(clauses: tuple[Clause, ...]) -> tuple[Clause, ...]:
    """Merges each box that `CONJUNCTION` opens with the box that it goes back to."""
    if not (joins := [c for c in clauses if c.symbol == "CONJUNCTION" and is_link(c)]):
        return clauses
    hosts = joined_boxes(joins)

    def host(name: str) -> str:
        return hosts.get(name, name)

    others = (c for c in clauses if c.symbol != "CONJUNCTION" or not is_link(c))
    return tuple(
        Clause(host(box), symbol, tuple(map(host, names))) for box, symbol, names in others
    )


class Reading:
    """Works out which referents of SBN are presupposed, and which links start further out.

    Attributes:
        clauses: The clauses, with no `CONJUNCTION` left.
        homes: The box of each referent.
        roots: The boxes that nothing opens.
        presupposed: The referents that leave their boxes. Each maps to itself or, if it is a title
            or role in a name, to the bearer of that name.
        reattached: Each link that is meant to start further out, with the link that does.
    """

    def __init__(self, meaning: Clauses) -> None:
        self.clauses = _conjoined(meaning.clauses)
        self.homes = {c.arguments[0]: c.box for c in self.clauses if c.symbol == "REF"}
        self._pronouns = set()
        self._roles: dict[str, list[Clause]] = collections.defaultdict(list)
        self._members: dict[str, list[str]] = collections.defaultdict(list)
        self._openers: dict[str, Clause] = {}
        self._inner: dict[str, list[Clause]] = collections.defaultdict(list)
        boxes = dict.fromkeys(clause.box for clause in self.clauses)
        for clause in self.clauses:
            box, symbol, arguments = clause
            if symbol == "REF":
                self._members[box].append(arguments[0])
            elif (symbol, arguments[0]) in _PRONOUNS:
                self._pronouns.add(arguments[-1])
            elif len(arguments) == 2 and not is_constant(arguments[0]):
                self._roles[arguments[0]].append(clause)
            if (is_link(clause) or arguments[-1] in boxes) and arguments[-1] not in self._openers:
                self._openers[arguments[-1]] = clause
                self._inner[box].append(clause)
        self.roots = [box for box in boxes if box not in self._openers]
        self.presupposed = self._presupposed(set(self._asserted()))
        self.reattached: dict[Clause, Clause] = {}
        # From the top down, so that a link sees where those above it have gone.
        for box in (pending := list(self.roots)):
            for link in self._inner[box]:
                pending.append(inner := link.arguments[-1])
                if is_link(link) and (outer := self._attachment(link)):
                    self.reattached[link] = self._openers[inner] = link._replace(box=outer)

    def _is_short_form(self, box: str) -> bool:
        return opens_short_form(link.symbol for link in self._inner[box])

    def _is_restrictor(self, box: str) -> bool:
        """Tells whether `box` is the outer of two nested negations, as in SBN's *every*."""
        inside = (link.symbol for link in self._inner[box])
        return self._opened_by(box) == "NEGATION" and "NEGATION" in inside

    def _opened_by(self, box: str) -> str:
        """Returns the symbol of the clause that opens `box`, or an empty string for a root."""
        return self._openers[box].symbol if box in self._openers else ""

    def _asserted(self) -> Iterator[str]:
        """Yields the boxes whose contents are asserted: the roots, and what continues them."""
        pending = list(self.roots)
        while pending:
            if not self._is_short_form(box := pending.pop()):
                yield box
            links = filter(is_link, self._inner[box])
            pending += [link.arguments[0] for link in links if link.symbol not in SCOPE_RELATIONS]

    def _is_trigger(self, name: str) -> bool:
        """Tells whether a node is a name, the speaker or hearer, an anaphor, or *he* or *she*."""
        roles = [(symbol, target) for _, symbol, (_, target) in self._roles[name]]
        if not roles:  # Alone in a restrictor, it is the noun of *every male*.
            box = self.homes[name]
            is_quantified = self._members[box] == [name] and self._is_restrictor(box)
            return name in self._pronouns and not is_quantified
        return all(target != '"?"' for _, target in roles) and any(
            symbol == "ANA"
            or (symbol == "Name" and is_constant(target))
            or (symbol in ("EQU", "Sub") and target in _PARTICIPANTS)
            for symbol, target in roles
        )

    def _presupposed(self, asserted: set[str]) -> dict[str, str]:
        """Returns the triggers that depend on no local referent, with the parts of their names."""
        local = {name: box for name, box in self.homes.items() if box not in asserted}
        heads = {name: name for name in local if self._is_trigger(name)}
        for name in list(heads):
            for _, symbol, (_, part) in self._roles[name]:
                if symbol in _PARTS_OF_A_NAME and local.get(part) == local[name]:
                    heads.setdefault(part, name)
        dependants = collections.defaultdict(list)
        for name, head in heads.items():
            dependants[head].append(name)
            for role in self._roles[name]:
                dependants[role.arguments[1]].append(name)
        staying = [n for n in dependants if n not in heads and (n in local or n in self._openers)]
        for name in staying:
            staying += [each for each in dependants[name] if heads.pop(each, None)]
        return heads

    def _attachment(self, link: Clause) -> str | None:
        """Returns the box outside its own that a link is meant to start from, if there is one."""
        if link.symbol in _NEW_CLAUSES:
            passable = _OPERATORS | SHORT_FORMS
        elif link.symbol in ("CONSEQUENCE", "PRECONDITION"):
            passable = _OPERATORS
        else:
            return None
        box, left, step = link.box, [], ""
        while self._opened_by(box) in passable or (step, self._opened_by(box)) == _CONDITIONAL:
            left.append(box)
            box, step = self._openers[box].box, self._openers[box].symbol
        if not left or (
            link.symbol in _NEW_CLAUSES and step in _OPERATORS and self._is_short_form(box)
        ):
            return None
        left += [box] * (step in SHORT_FORMS and self._is_short_form(box))
        return None if self._is_held(link, set(left)) else box

    def _is_held(self, link: Clause, left: set[str]) -> bool:
        """Tells whether what `link` opens shares a referent with the boxes in `left`.

        If so, the link cannot be moved out of those boxes.
        """
        own = [link.arguments[0]]
        for box in own:
            own += [c.arguments[-1] for c in self._inner[box] if c.symbol not in _NEW_CLAUSES]
        inside = set(own)
        for box in inside | left:
            for _, symbol, (_, target) in (r for n in self._members[box] for r in self._roles[n]):
                home = self.homes.get(target)
                if home is None or (home in inside) == (box in inside):
                    continue
                if symbol != "ANA" and link.symbol == "CONTINUATION":
                    return True  # Sentences share no node, so this is the same sentence.
                is_tied = target not in self.presupposed and (home in left or home in inside)
                if is_tied and (symbol != "ANA" or self._quantifies(home)):
                    return True
        return False

    def _quantifies(self, box: str) -> bool:
        """Tells whether a box's referents are bound as by *every*, so that no anaphor may leave."""
        is_antecedent = any(link.symbol == "CONSEQUENCE" for link in self._inner[box])
        return is_antecedent or self._opened_by(box) == "PRECONDITION" or self._is_restrictor(box)
