"""Semantic molecules: a flat head that composition works on, and a body that holds the meaning."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import NamedTuple

Term = int | str  # A variable is a number, and a constant is a string.
Triple = tuple[Term, Term, Term]  # concept.attribute=value; a variable attribute is a slot.
Body = tuple[Triple, ...]


class Molecule(NamedTuple):
    """A phrase's category, with the head and the body of its meaning.

    Build one with `molecule`, so that two which differ only in their variables' names are equal.

    Attributes:
        head: Pairs of an attribute and its value, which the rules' equations refer to.
        body: The meaning, as triples in the order of the words.
    """

    category: str
    head: tuple[tuple[str, Term], ...]
    body: Body

    def __str__(self) -> str:
        head = ", ".join(f"{attribute}={_spelt(value)}" for attribute, value in self.head)
        return f"{self.category}[{head}] : {format_body(self.body)}"


@dataclasses.dataclass(frozen=True, slots=True)
class Syntagma:
    """A string with its molecule: a lexical entry, an example or a reading."""

    text: str
    molecule: Molecule
    path: str | None = dataclasses.field(default=None, compare=False)
    line: int | None = dataclasses.field(default=None, compare=False)

    def __str__(self) -> str:
        return f"{self.text} : {self.molecule}"


def molecule(category: str, head: Mapping[str, Term], body: Iterable[Triple]) -> Molecule:
    """Returns a molecule whose variables are numbered in the order that they appear.

    >>> print(molecule("adj", {"mod": 9, "head": 4}, [(4, "isa", "shy"), (9, 7, 4)]))
    adj[head=A, mod=B] : A.isa=shy, B.C=A
    """
    numbers = _Numbers()
    triples = tuple([(numbers[a], numbers[b], numbers[c]) for a, b, c in body])
    return Molecule(category, tuple([(key, numbers[head[key]]) for key in sorted(head)]), triples)


def renumbered(body: Iterable[Triple]) -> Body:
    """Returns a body with its variables numbered in the order that they appear."""
    return molecule("", {}, body).body


def substitute(subject: Molecule, values: Mapping[Term, Term]) -> Molecule:
    """Returns a molecule with each term that is in `values` replaced."""
    head = {attribute: values.get(value, value) for attribute, value in subject.head}
    body = [(values.get(a, a), values.get(b, b), values.get(c, c)) for a, b, c in subject.body]
    return molecule(subject.category, head, body)


def match(part: Body, whole: Body, start: int) -> dict[Term, Term] | None:
    """Returns the values for the variables of `part` that make it `whole`'s triples from `start`.

    >>> match(((0, 1, 2),), ((5, "isa", "owl"), (5, "size", 6)), 1)
    {0: 5, 1: 'size', 2: 6}
    """
    if start + len(part) > len(whole):
        return None
    values: dict[Term, Term] = {}
    for position, triple in enumerate(part, start):
        for own, other in zip(triple, whole[position], strict=True):
            if other != (values.setdefault(own, other) if isinstance(own, int) else own):
                return None
    return values


def format_body(body: Body) -> str:
    return ", ".join(f"{_spelt(a)}.{_spelt(b)}={_spelt(c)}" for a, b, c in body)


def _spelt(term: Term) -> str:
    if isinstance(term, str):
        return term
    lap, letter = divmod(term, 26)
    return f"{chr(ord('A') + letter)}{lap or ''}"


class _Numbers(dict[Term, Term]):
    """Gives each new variable the next number, and each constant itself."""

    count = 0

    def __missing__(self, term: Term) -> Term:
        if isinstance(term, str):
            self[term] = term
        else:
            self[term] = self.count
            self.count += 1
        return self[term]
