"""The shift-reduce machine that reads a term's tokens under a grammar."""

import re
from typing import Self

from drsparse.errors import DrsparseError, LimitError, suggestion
from drsparse.logic.syntax.grammar import (
    CLOSE,
    CLOSE_LIST,
    OPEN_LIST,
    ConstantClass,
    Declare,
    Grammar,
    Move,
    State,
)

MAX_DEPTH = 128  # The deepest term of GMB 1.0.0 has 35 levels.
_OUTER = "_"  # Stands for whatever was declared before a cursor started.

is_variable = re.compile(r"[a-z](0|[1-9][0-9]{0,8})").fullmatch


class Cursor:
    """A position in a term: the grammar's state, and the variables accessible there.

    An operator shifts a frame on to the stack, and its closing bracket reduces it.
    """

    __slots__ = ("_frames", "_grammar", "accessible", "state")

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._frames: list[tuple[State, int]] = []
        self.state = grammar.states[0]
        self.accessible: list[str] = []  # In the order of their declarations.

    @classmethod
    def inside(cls, grammar: Grammar, state: int) -> Self:
        """Returns a cursor that starts within a node, and is done when that node is closed."""
        cursor = cls(grammar)
        cursor.state, cursor.accessible = grammar.states[state], [_OUTER]
        cursor._frames = [(grammar.states[1], 0)]
        return cursor

    @property
    def has_left(self) -> bool:
        """Whether a cursor from `inside` has closed its node, or sealed that node's variables."""
        return self.done or _OUTER not in self.accessible

    @property
    def done(self) -> bool:
        """Whether a whole term has been read."""
        return self.state is self._grammar.states[1]

    def advance(self, token: str) -> Move:
        """Reads one token, and returns the move that it makes. Raises if it does not fit.

        The position decides what a token is, so any text can fill a constant's slot.
        """
        move = self.state.moves.get(token)
        if move is None:
            move = self.state.leaf_move
            if move is None or not (type(move.leaf) is ConstantClass or is_variable(token)):
                raise self.unexpected(token)
            if type(move.leaf) is Declare:
                self.accessible.append(token)
        elif move.resume:
            if len(self._frames) == MAX_DEPTH:
                raise LimitError(f"the term is nested more than {MAX_DEPTH} levels deep")
            self._frames.append((move.resume, len(self.accessible)))
        self.state = state = move.target or self._frames.pop()[0]
        if state.seals:
            del self.accessible[self._frames[-1][1] :]
        return move

    def finish(self) -> None:
        """Raises unless a whole term has been read."""
        if not self.done:
            raise DrsparseError(f"the term is cut off; expected {self._expected()}")

    def unexpected(self, token: str) -> DrsparseError:
        """Returns the error for a token that cannot stand here."""
        operators = [production.operator for production in self._grammar.productions]
        name, production = token.removesuffix("("), self.state.production
        if name and name != token and name not in operators:
            advice = suggestion(name, operators) or f"; expected {self._expected()}"
            return DrsparseError(f"unknown predicate {name!r}{advice}")
        if production and (token == CLOSE) != (CLOSE in self.state.moves):
            count = len(production.slots)
            return DrsparseError(
                f"{production.operator!r} takes {count} argument{'s' * (count > 1)}; "
                f"found {token!r} in place of {self._expected()}"
            )
        return DrsparseError(f"found {token!r}; expected {self._expected()}")

    def _expected(self) -> str:
        moves = self.state.moves
        options = [f"{token!r}" for token in (CLOSE, OPEN_LIST, CLOSE_LIST) if token in moves]
        options += [move.production.operator for move in moves.values() if move.production]
        if self.state.leaf_move:
            leaf = self.state.leaf_move.leaf
            constant = isinstance(leaf, ConstantClass) and leaf.name.replace("_", " ")
            options.append(f"a constant ({constant})" if constant else "a variable such as x1")
        *others, last = options or ["the end of the term"]
        return f"{', '.join(others)} or {last}" if others else last
