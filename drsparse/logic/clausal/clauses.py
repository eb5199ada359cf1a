"""The flat view of a meaning: clauses over boxes and referents."""

import dataclasses
import enum
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from drsparse.logic.drs_grammar import SENSE
from drsparse.logic.terms import Term


class Clause(NamedTuple):
    """`box symbol argument [argument]`. A constant argument keeps its double quotes."""

    box: str
    symbol: str
    arguments: tuple[str, ...]

    def __str__(self) -> str:
        return " ".join((self.box, self.symbol, *self.arguments))

    @property
    def content(self) -> tuple[str, tuple[str, ...]]:
        """The symbol and the arguments, which stay the same when a clause moves to another box."""
        return self.symbol, self.arguments


class Dialect(enum.StrEnum):
    """Whose symbols and rules a set of clauses follows.

    `SBN` is a graph that was read from SBN or Penman, and is scored by Smatch. `PMB5` has the same
    symbols and rules, but is written as clauses, and so is scored by Counter like the rest.
    """

    GMB = "gmb"
    PMB2 = "2.2.0"
    PMB3 = "3.0.0"
    PMB4 = "4.0.0"
    PMB5 = "5.1.0"
    SBN = "sbn"


@dataclasses.dataclass(frozen=True, slots=True, eq=False)
class Clauses:
    """A meaning as clauses. With none, it is the empty meaning of a blank input.

    Two are equal if they hold the same clauses. Their order, which is that of the concepts in
    SBN, and all the other fields take no part in equality.

    Attributes:
        dialect: The dialect of the file that the clauses were read from.
        lines: For each clause, the line that it was read from.
        comments: For each clause, the comment after it, without the `%`.
        remarks: Each comment that has a line to itself, after how many clauses it stands.
        boxes: The boxes in the order in which SBN opened them, the empty ones too.
        official: How the PMB's scorer reads the SBN, where it takes a signed number for an index.
            It has no clauses if that index points at nothing.
    """

    clauses: tuple[Clause, ...] = ()
    dialect: Dialect | None = None
    lines: tuple[int, ...] = dataclasses.field(default=(), repr=False)
    comments: tuple[str, ...] = dataclasses.field(default=(), repr=False)
    remarks: tuple[tuple[int, str], ...] = dataclasses.field(default=(), repr=False)
    boxes: tuple[str, ...] = dataclasses.field(default=(), repr=False)
    official: "Clauses | None" = dataclasses.field(default=None, repr=False)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Clauses) and sorted(self.clauses) == sorted(other.clauses)

    def __hash__(self) -> int:
        return hash(frozenset(self.clauses))


Meaning: TypeAlias = Term | Clauses
Fault: TypeAlias = tuple[Clause, str]  # A clause that breaks a rule, and the reason.


is_sense = re.compile(f'"{SENSE.pattern}"').fullmatch


def is_concept(clause: Clause) -> bool:
    """Tells whether `clause` is of the kind `b1 cat "n.01" x1`."""
    return bool(clause.arguments and is_sense(clause.arguments[0]))


def declared_referents(meaning: Clauses) -> set[str]:
    """Returns the names that the `REF` clauses of a meaning declare."""
    return {clause.arguments[0] for clause in meaning.clauses if clause.symbol == "REF"}


def fresh_names(sort: str, meaning: Clauses) -> Iterator[str]:
    """Yields the names such as `b7`, for the sort `b`, that no box or referent of `meaning` has."""
    taken = {name for box, _, arguments in meaning.clauses for name in (box, *arguments)}
    return (name for number in itertools.count(1) if (name := f"{sort}{number}") not in taken)


def concept_name(lemma: str, sense: str) -> str:
    """Returns `cat.n.01` for the `cat "n.01"` of a clause."""
    return f"{lemma}.{unquoted(sense)}"


def is_constant(argument: str) -> bool:
    """Tells whether a clause's argument is a constant, which starts with a double quote."""
    return argument[:1] == '"'


def quoted(constant: str) -> str:
    return f'"{constant}"'


def unquoted(constant: str) -> str:
    return constant[1:].removesuffix('"')


def is_unclosed(argument: str) -> bool:
    """Tells whether an argument opens a double quote and does not close it."""
    return is_constant(argument) and not argument[1:].endswith('"')


def one_token(words: str) -> str:
    """Joins several words with `~`, since a clause's argument cannot hold a space.

    >>> one_token("new  york")
    'new~york'
    """
    return "~".join(words.split())


def spaced(token: str) -> str:
    """Undoes `one_token`. A `~` that does not stand between two words is itself.

    >>> spaced('"new~york"'), spaced('"~5"')
    ('"new york"', '"~5"')
    """
    return re.sub(r'(?<=[^"~])~(?=[^"~])', " ", token) if "~" in token else token


def spelling_fault(clause: Clause) -> str | None:
    """Returns why a clause could not be written on one line, or `None` if it can.

    Readers that get a clause in parts, as from JSON or XML, may be given a name with a space.
    """
    names = clause.box, clause.symbol, *(a for a in clause.arguments if not is_constant(a))
    spoilt = next((name for name in names if name.split() != [name]), None)
    return spoilt and f"{spoilt!r} holds a space, as only a constant may"
