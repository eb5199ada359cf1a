"""A grammar as a value, and the table of states that it compiles to.

The typer, the well-formedness check and the decoding constraint all follow that one table.
"""

from __future__ import annotations

import dataclasses
import enum
import functools
from collections.abc import Mapping
from typing import TypeAlias

CLOSE, OPEN_LIST, CLOSE_LIST = ")", "[", "]"


class Type(enum.IntEnum):
    """The non-terminal that covers a token."""

    LF = 0
    TERM = 1
    SDRS = 2
    DRS = 3
    PARTITION = 4
    LITERAL = 5
    REFERENT = 6
    CONDITION = 7
    PREDICATE = 8
    VARIABLE = 9
    CONSTANT = 10

    def __str__(self) -> str:
        return self.name.lower()


@dataclasses.dataclass(frozen=True, slots=True)
class ConstantClass:
    """The slot of a constant.

    Attributes:
        name: What the docs and gin call the class.
        pattern: What a well-formed constant of this class looks like.
        open: Whether new texts bring new members, so that a model has to spell them.
        copied: What a word of the text must look like to fill the slot, if any can.
    """

    name: str
    pattern: str = r"(?s).+"
    open: bool = False
    copied: str | None = None


@dataclasses.dataclass(frozen=True, slots=True)
class Use:
    """The slot of a variable that was declared earlier, of one of `sorts`."""

    sorts: str


@dataclasses.dataclass(frozen=True, slots=True)
class Declare:
    """The slot of a new variable, of one of `sorts`."""

    sorts: str
    type: Type = Type.VARIABLE


@dataclasses.dataclass(frozen=True, slots=True)
class Nested:
    """The slot of a term of a category.

    After a slot that `seals`, nothing that its production has declared so far is accessible.
    """

    category: str
    seals: bool = False


@dataclasses.dataclass(frozen=True, slots=True)
class Repeated:
    """The slot of a list, whose brackets have `type`."""

    item: Declare | Nested
    type: Type
    may_be_empty: bool = True


Leaf: TypeAlias = ConstantClass | Use | Declare
Slot: TypeAlias = Leaf | Nested | Repeated


@dataclasses.dataclass(frozen=True, slots=True)
class Production:
    """A rule of the grammar of terms: one way to write a node, as `operator(slot, ...)`."""

    operator: str
    slots: tuple[Slot, ...]
    type: Type = Type.LITERAL

    @property
    def opener(self) -> str:
        """The token that starts a node of this production, such as `drs(`."""
        return self.operator + "("

    @property
    def used_sorts(self) -> str:
        """The sorts of declared variable that the production's slots can take, a letter each."""
        return "".join(slot.sorts for slot in self.slots if isinstance(slot, Use))


@dataclasses.dataclass(frozen=True, slots=True)
class Category:
    """What may stand in a `Nested` slot: any of `productions`, or a variable of `sorts`."""

    productions: tuple[Production, ...]
    sorts: str = ""


@dataclasses.dataclass(frozen=True, slots=True, eq=False)
class Move:
    """What a token does in a state.

    A move that opens a node has its `production`, and the state to `resume` in once that node
    is closed. The move that closes a node has no `target`.
    """

    type: Type
    target: State | None
    leaf: Leaf | None = None
    production: Production | None = None
    resume: State | None = None


@dataclasses.dataclass(slots=True, eq=False)
class State:
    """A point in a production: the operators and brackets that may come next, and the leaf."""

    index: int
    production: Production | None
    argument: int  # How many of the production's slots are already filled.
    seals: bool = False
    moves: dict[str, Move] = dataclasses.field(default_factory=dict, repr=False)
    leaf_move: Move | None = dataclasses.field(default=None, repr=False)
    forced: str | None = None  # The bracket that must come next, if there is no choice.


@dataclasses.dataclass(frozen=True, eq=False)
class Grammar:
    """A language of typed terms. `states[0]` is the start, and `states[1]` the end."""

    categories: Mapping[str, Category]
    start: str

    @functools.cached_property
    def states(self) -> tuple[State, ...]:
        return _Compiler(self).states()

    @functools.cached_property
    def productions(self) -> tuple[Production, ...]:
        groups = (category.productions for category in self.categories.values())
        return tuple(dict.fromkeys(production for group in groups for production in group))

    @functools.cached_property
    def constant_classes(self) -> tuple[ConstantClass, ...]:
        """The classes of constant that the grammar's slots take."""
        return tuple(leaf for leaf in self._leaves if isinstance(leaf, ConstantClass))

    @functools.cached_property
    def sorts(self) -> str:
        """The sorts of variable that can be declared."""
        declared = "".join(leaf.sorts for leaf in self._leaves if isinstance(leaf, Declare))
        return "".join(dict.fromkeys(declared))

    @functools.cached_property
    def _leaves(self) -> tuple[Leaf | None, ...]:
        return tuple(dict.fromkeys(s.leaf_move.leaf for s in self.states if s.leaf_move))


class _Compiler:
    """Builds the table of states of a grammar."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._states: list[State] = []
        self._entries: dict[Production, State] = {}

    def states(self) -> tuple[State, ...]:
        start, end = self._new(None, 0), self._new(None, 1)
        self._entries = {rule: self._new(rule, 0) for rule in self._grammar.productions}
        self._fill(start, Nested(self._grammar.start), end)
        for production, state in self._entries.items():
            for filled, slot in enumerate(production.slots, 1):
                after = self._new(production, filled)
                self._fill(state, slot, after)
                state = after
            state.moves[CLOSE] = Move(production.type, None)
            state.forced = CLOSE
        return tuple(self._states)

    def _new(self, production: Production | None, argument: int) -> State:
        self._states.append(State(len(self._states), production, argument))
        return self._states[-1]

    def _fill(self, state: State, slot: Slot, after: State) -> None:
        """Adds the moves that lead from `state`, through `slot`, to `after`."""
        match slot:
            case ConstantClass():
                state.leaf_move = Move(Type.CONSTANT, after, slot)
            case Use():
                state.leaf_move = Move(Type.VARIABLE, after, slot)
            case Declare():
                state.leaf_move = Move(slot.type, after, slot)
            case Nested(name, seals):
                category = self._grammar.categories[name]
                after.seals = seals
                for rule in category.productions:
                    kind = Type.PREDICATE if rule.type is Type.LITERAL else rule.type
                    state.moves[rule.opener] = Move(kind, self._entries[rule], None, rule, after)
                if category.sorts:
                    self._fill(state, Use(category.sorts), after)
            case Repeated(item, kind, may_be_empty):
                first = more = self._new(state.production, state.argument)
                self._fill(more, item, more)
                more.moves[CLOSE_LIST] = Move(kind, after)
                if not may_be_empty:
                    first = self._new(state.production, state.argument)
                    self._fill(first, item, more)
                state.moves[OPEN_LIST] = Move(kind, first)
                state.forced = OPEN_LIST
