"""Grammar rules, and their composition constraints: equations between attributes of heads."""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

from drsparse.lwfg.molecules import Molecule, Term, Triple, molecule

Place = tuple[int, str]  # An attribute of the parent (0) or of a child (from 1).
_APART = 1 << 20  # Each child's variables are shifted by a multiple of this, so that none clash.


class Equation(NamedTuple):
    """Says that some places have the same value, which is `constant` if one is given.

    An equation of one place and no constant gives the parent an attribute with any value.
    """

    places: tuple[Place, ...]
    constant: str | None = None

    def __str__(self) -> str:
        sides = [f"{index}.{attribute}" for index, attribute in self.places]
        if self.constant or len(sides) == 1:
            sides.append(self.constant or "_")
        return " = ".join(sides)


@dataclasses.dataclass(frozen=True, slots=True)
class Rule:
    """`left -> right : equations`. A learned rule's `comment` is the example that it came from."""

    left: str
    right: tuple[str, ...]
    equations: tuple[Equation, ...]
    comment: str = dataclasses.field(default="", compare=False)
    path: str | None = dataclasses.field(default=None, compare=False)
    line: int | None = dataclasses.field(default=None, compare=False)

    @property
    def production(self) -> str:
        return f"{self.left} -> {' '.join(self.right)}"

    def attributes(self, index: int) -> set[str]:
        """Returns the attributes that the equations name in the parent (0) or in a child."""
        return {name for places, _ in self.equations for i, name in places if i == index}

    def __str__(self) -> str:
        return f"{self.production} : {', '.join(map(str, self.equations))}".removesuffix(" : ")


def apply(rule: Rule, children: Sequence[Molecule]) -> Molecule | None:
    """Returns the molecule that a rule builds from its children, or `None` if an equation fails."""
    heads = [dict(child.head) for child in children]
    bound: dict[Term, Term] = {}

    def value(term: Term, index: int = 0) -> Term:
        if isinstance(term, int):
            term += index * _APART
        while term in bound:
            term = bound[term]
        return term

    parent: dict[str, Term] = {}
    for fresh, (places, constant) in enumerate(rule.equations):
        shared: Term = constant or fresh
        for index, attribute in places:
            own = value(heads[index - 1][attribute], index) if index else parent.get(attribute)
            own = shared if own is None else value(own)
            if own != shared:
                if isinstance(own, int):
                    bound[own] = shared
                elif isinstance(shared, int):
                    bound[shared], shared = own, own
                else:
                    return None
            if not index:
                parent[attribute] = shared
    body: list[Triple] = [
        (value(a, index), value(b, index), value(c, index))
        for index, child in enumerate(children, 1)
        for a, b, c in child.body
    ]
    return molecule(rule.left, {name: value(term) for name, term in parent.items()}, body)
