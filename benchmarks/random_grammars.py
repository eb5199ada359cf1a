"""Draws random well-founded grammars, and derives their strings top-down, without a chart.

Every phrase has a `head`, a `mod` and a number `nr`. In a rule, one child passes these up. Each
other child modifies a random sibling, and may have to agree. So that examples can be
representative at all, each rule has a lexical category of its own or is the only unary rule of its
non-terminal, and each non-terminal has two rules or more. Rules may be recursive, mutually too.
"""

import dataclasses
import itertools
import random
from collections.abc import Iterable, Iterator

from drsparse.lwfg import Rule, Syntagma
from drsparse.lwfg.molecules import Triple, molecule
from drsparse.lwfg.rules import Equation
from drsparse.lwfg.storage import Line, Phrase

NUMBERS = ("sg", "du", "tri", "pl")  # One for each child, so that none need agree by chance.
FORMS = ("fin", "bse")


@dataclasses.dataclass
class Production:
    """One rule of a random grammar. Its children are numbered from 1.

    Attributes:
        head: The child whose attributes the parent takes.
        governors: For each other child, the sibling that it modifies.
        agreeing: The other children that must have the head's number.
        forms: The verb form that each child must have, if its category has forms.
    """

    left: str
    right: list[str]
    head: int
    governors: dict[int, int]
    agreeing: list[int]
    forms: dict[int, str]

    def rule(self) -> Rule:
        """Returns the `Rule` that a learner should recover."""
        heads = {child: [(child, "head")] for child in range(1, len(self.right) + 1)}
        heads[self.head].append((0, "head"))
        for child, governor in self.governors.items():
            heads[governor].append((child, "mod"))
        agreement = [(child, "nr") for child in (0, self.head, *self.agreeing)]
        groups = [*heads.values(), [(0, "mod"), (self.head, "mod")], agreement]
        equations = [Equation(tuple(sorted(places))) for places in groups if len(places) > 1]
        for form in set(self.forms.values()):
            children = sorted(child for child, own in self.forms.items() if own == form)
            equations.append(Equation(tuple((child, "vf") for child in children), form))
        return Rule(self.left, tuple(self.right), tuple(sorted(equations)))


class RandomGrammar:
    """A grammar with `size` non-terminals, and from two to three times as many rules."""

    def __init__(self, seed: int, size: int) -> None:
        self.random = random.Random(seed)
        self.lexical: dict[str, bool] = {}  # Whether each lexical category has verb forms.
        self.productions: list[Production] = []
        symbols = [f"n{index}" for index in range(size)]
        extras = [left for left in symbols for _ in range(self.random.randint(1, 2))]
        defined = []
        while symbols or extras:
            ready = [left for left in extras if left in defined]
            if symbols and (not ready or self.random.random() < 0.5):
                self._add(symbols[0], defined, self.random.choice([1, 1, 2, 3]))
                defined.append(symbols.pop(0))
            else:
                extras.remove(left := self.random.choice(ready))
                self._add(left, defined, self.random.choice([2, 2, 3, 4]))

    def _add(self, left: str, defined: list[str], length: int) -> None:
        own = f"w{len(self.lexical)}"
        self.lexical[own] = self.random.random() < 0.3
        right = [own, *self.random.choices(defined or [own], k=length - 1)]
        if length == 1 and defined and self.random.random() < 0.7:
            right = [self.random.choice(defined)]
        self.random.shuffle(right)
        order = self.random.sample(range(1, length + 1), length)
        governors = {c: self.random.choice(order[:at]) for at, c in enumerate(order) if at}
        agreeing = [child for child in order[1:] if self.random.random() < 0.5]
        forms = {c: self.random.choice(FORMS) for c in order if self.lexical.get(right[c - 1])}
        self.productions.append(Production(left, right, order[0], governors, agreeing, forms))

    def rules(self) -> tuple[Rule, ...]:
        return tuple(production.rule() for production in self.productions)

    def lexicon(self) -> list[Syntagma]:
        entries = []
        for (category, has_forms), number in itertools.product(self.lexical.items(), NUMBERS):
            for form in FORMS if has_forms else [""]:
                word = f"{category}{number}{form}"
                head = {"head": 0, "mod": 1, "nr": number} | ({"vf": form} if form else {})
                entries.append(Syntagma(word, molecule(category, head, _body(word, 0, 1))))
        return entries

    def examples(self) -> list[Syntagma]:
        """Returns each rule's simplest syntagma, in which only the children that must agree do."""
        return [self._syntagma(production) for production in self.productions]

    def characteristic(self) -> list[Syntagma]:
        """Returns a syntagma for each way to put one rule under one child of another."""
        return [
            self._syntagma(production, chosen={child: other})
            for production in self.productions
            for child, category in enumerate(production.right, 1)
            for other in self._of(category)
        ]

    def sample(self, depth: int) -> Syntagma:
        """Returns a syntagma whose rules are random down to `depth`, and the simplest below."""
        return self._syntagma(self.random.choice(self.productions), depth=depth)

    def _of(self, category: str) -> list[Production]:
        return [production for production in self.productions if production.left == category]

    def _syntagma(
        self, production: Production, chosen: dict[int, Production] | None = None, depth: int = 0
    ) -> Syntagma:
        number, fresh = self.random.choice(NUMBERS), itertools.count(2)
        words, body = self._derive(production, 0, 1, number, fresh, chosen or {}, depth)
        head = {"head": 0, "mod": 1, "nr": number}
        return Syntagma(" ".join(words), molecule(production.left, head, body))

    def _derive(
        self,
        production: Production,
        head: int,
        mod: int,
        number: str,
        fresh: Iterator[int],
        chosen: dict[int, Production],
        depth: int,
    ) -> tuple[list[str], list[Triple]]:
        """Returns the words and the body of a phrase. `chosen` fixes the rules of some children."""
        heads = {child: next(fresh) for child in production.governors} | {production.head: head}
        others = self.random.sample([n for n in NUMBERS if n != number], len(NUMBERS) - 1)
        words, body = [], []
        for child, category in enumerate(production.right, 1):
            own = number
            if child not in (production.head, *production.agreeing):
                own = self.random.choice(NUMBERS) if depth else others.pop()
            modified = mod if child == production.head else heads[production.governors[child]]
            if category in self.lexical:
                word = f"{category}{own}{production.forms.get(child, '')}"
                more_words, more_body = [word], _body(word, heads[child], modified)
            else:
                options = self._of(category)
                below = chosen.get(child) or (self.random.choice(options) if depth else options[0])
                more_words, more_body = self._derive(
                    below, heads[child], modified, own, fresh, {}, max(depth - 1, 0)
                )
            words += more_words
            body += more_body
        return words, body


def phrases(syntagmas: Iterable[Syntagma], with_molecules: bool = False) -> list[Phrase]:
    """Returns syntagmas as a sublanguage."""
    return [
        Phrase(one.molecule.category, Line(one.text), one.molecule if with_molecules else None)
        for one in syntagmas
    ]


def _body(word: str, head: int, mod: int) -> list[Triple]:
    return [(head, "isa", word), (mod, "has", head)]
