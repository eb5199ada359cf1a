"""The flat view of a meaning: clauses over boxes and referents."""

import dataclasses
from typing import NamedTuple, TypeAlias

from drsparse.logic.terms import Term


class Clause(NamedTuple):
    """`box symbol argument [argument]`. A constant argument keeps its double quotes."""

    box: str
    symbol: str
    arguments: tuple[str, ...]

    def __str__(self) -> str:
        return " ".join((self.box, self.symbol, *self.arguments))


@dataclasses.dataclass(frozen=True, slots=True)
class Clauses:
    """A meaning as clauses, in order. With none, it is the empty meaning of a blank input."""

    clauses: tuple[Clause, ...] = ()


Meaning: TypeAlias = Term | Clauses


def quoted(constant: str) -> str:
    return f'"{constant}"'


def is_constant(argument: str) -> bool:
    return argument.startswith('"')
