"""The grammar, the scope rule and the length limit, as arrays that mask a jitted search."""

from collections.abc import Container, Iterable
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Int

from drsparse.logic.syntax.grammar import (
    CLOSE,
    CLOSE_LIST,
    OPEN_LIST,
    Declare,
    Move,
    State,
    Type,
    Use,
)
from drsparse.parsers.seq2seq.classes import Classes
from drsparse.parsers.seq2seq.codec import Codec, variable_symbols

MAX_DEPTH = 64
_NEVER = 10**6  # The cost of what cannot be written.
NONE = -1


class Position(NamedTuple):
    """One hypothesis's place in its term: the `Cursor` of the logic core, in arrays.

    Attributes:
        spelling: Whether the last token was a piece, so that a constant may go on.
        frames: For each open node, the state to resume in, the step at which it was opened, and
            how many tokens it takes to end the term once it is closed.
        declared_at: The step at which each accessible variable was declared; 0 for the others.
        declared: How many variables of each sort have been declared.
    """

    state: Int[Array, ""]
    spelling: Bool[Array, ""]
    depth: Int[Array, ""]
    frames: Int[Array, "depth 3"]
    declared_at: Int[Array, "sorts variables"]
    declared: Int[Array, " sorts"]

    @property
    def slot(self) -> Array:
        return 2 * self.state + self.spelling

    @property
    def steps_outside(self) -> Array:
        """How many steps it takes to end the term once the current node is closed."""
        return self.frames[self.depth, 2]

    def has_any(self, sort_bits: Array) -> Array:
        """Whether a variable is accessible of one of the sorts in each set, or the set is empty."""
        has_sort = (self.declared_at > 0).any(axis=1)
        return (sort_bits == 0) | (sort_bits & jnp.sum(has_sort << np.arange(len(has_sort))) != 0)


class _Ending(NamedTuple):
    """The shortest way to close a node: its tokens, and how much deeper it nests."""

    tokens: int
    depth: int


class Constraint:
    """Allows a token only if a well-formed term can still be finished in time after it.

    The tables have a row for each state, and a column for each operator and bracket, then one
    for a leaf, and one for what leaves the state as it is: a further piece, or the end token.
    """

    def __init__(self, codec: Codec, classes: Classes) -> None:
        self._codec, self._classes = codec, classes
        grammar, symbols = codec.grammar, codec.inventory.symbols
        tokens = [CLOSE, OPEN_LIST, CLOSE_LIST, *{r.opener: None for r in grammar.productions}]
        self._leaf, self._stay = len(tokens), len(tokens) + 1
        self._column = np.where(classes.continuations, self._stay, self._leaf)
        self._column[[0, classes.end]] = self._stay
        self._column[classes.of_ids([symbols[token] for token in tokens])] = range(len(tokens))
        self._sort, self._number = np.full((2, len(classes)), NONE)
        for index, sort in enumerate(grammar.sorts):
            for number, name in enumerate(variable_symbols(sort, codec.config)):
                if name in symbols:
                    place = classes.of_ids([symbols[name]])
                    self._sort[place], self._number[place] = index, number

        self._endings = self._shortest_endings()
        moves = [
            [*map(state.moves.get, tokens), state.leaf_move, Move(Type.LF, state)]
            for state in grammar.states
        ]
        self._moves = np.array([[self._row(move) for move in row] for row in moves], np.int32)
        self._forced = np.array(
            [
                tokens.index(s.forced) if s.forced and self._skips(s) else NONE
                for s in grammar.states
            ]
        )
        self._seals = np.array([state.seals for state in grammar.states])
        self._declares = np.array([_has_leaf(state, Declare) for state in grammar.states])

    @property
    def shortest(self) -> int:
        """How many tokens the shortest term takes, with its end token."""
        return self._endings[0].tokens

    def sort_bits(self, sorts: Container[str]) -> int:
        """Returns a set of sorts as an integer, with a bit for each of the grammar's."""
        return sum(1 << i for i, sort in enumerate(self._codec.grammar.sorts) if sort in sorts)

    def ending_after(self, moves: Iterable[Move]) -> _Ending:
        """Returns the shortest way to close a node after moves in it, and how deep it all gets."""
        resumes: list[int] = []  # For each node that is open, the tokens that must follow it.
        tokens = depth = 0
        for move in moves:
            ending = _after(move, self._endings)
            tokens, depth = ending.tokens + sum(resumes), max(depth, ending.depth + len(resumes))
            if move.resume:
                resumes.append(self._endings[move.resume.index].tokens)
            elif not move.target:
                del resumes[-1:]
        return _Ending(tokens, depth)

    def start(self) -> Position:
        """Returns the position before the first token of a term."""
        # A grammar without variables still gets a row, since an empty array cannot be indexed.
        sorts, zero = len(self._codec.grammar.sorts) or 1, jnp.int32(0)
        return Position(
            state=zero,
            spelling=jnp.bool_(False),
            depth=zero,
            frames=jnp.zeros((MAX_DEPTH + 1, 3), jnp.int32),
            declared_at=jnp.zeros((sorts, self._codec.config.max_variables), jnp.int32),
            declared=jnp.zeros(sorts, jnp.int32),
        )

    def allowed(
        self, position: Position, left: Int[Array, ""], pointers: int
    ) -> Bool[Array, " classes"]:
        """Returns the classes that keep to scope and leave time to finish in `left` tokens.

        Their type is for `Classes.allowed` to check.
        """
        _, _, tokens, _, depth, needs = jnp.asarray(self._moves)[position.state].T
        accessible = position.declared_at > 0
        columns = (
            (tokens + position.steps_outside < left)
            & (position.depth + depth <= MAX_DEPTH)
            & position.has_any(needs)
        )
        limit = self._codec.config.max_variables
        new = jnp.minimum(position.declared + 1, limit)[self._sort] == self._number
        variables = jnp.where(
            jnp.asarray(self._declares)[position.state],
            new | (self._number == 0),
            accessible[self._sort, self._number - 1],
        )
        own = columns[self._column] & (variables | (self._sort == NONE))
        own = own.at[self._classes.end].set(True)  # Time for it has been kept all along.
        return jnp.concatenate([own, jnp.full(pointers, columns[self._leaf])])

    def advance(self, position: Position, chosen: Int[Array, ""], step: Int[Array, ""]) -> Position:
        """Returns the position after the class `chosen`, written at `step`, counted from 1."""

        def lookup(table: np.ndarray, for_pointers: int | bool) -> Array:
            return jnp.asarray(table).at[chosen].get(mode="fill", fill_value=for_pointers)

        position = self._declare(position, lookup(self._sort, NONE), step)
        forced = jnp.asarray(self._forced)
        moved = self._move(position, step + 1, lookup(self._column, self._leaf), step)
        position, sealed = jax.lax.while_loop(
            lambda moved: forced[moved[0].state] != NONE,
            lambda moved: self._move(*moved, forced[moved[0].state], step),
            moved,
        )
        return position._replace(
            spelling=lookup(self._classes.pieces, False),
            declared_at=jnp.where(position.declared_at < sealed, position.declared_at, 0),
        )

    def _declare(self, position: Position, sort: Array, step: Array) -> Position:
        """Makes a new variable of a sort accessible, if the position's slot declares one."""
        declares = jnp.asarray(self._declares)[position.state]
        own = (np.arange(len(position.declared)) == sort) & declares
        # A relative name counts accessible variables, so those fill the row from its start.
        relative = self._codec.config.relative_variables
        place = (position.declared_at > 0).sum(axis=1) if relative else position.declared
        new = own[:, None] & (np.arange(position.declared_at.shape[1]) == place[:, None])
        return position._replace(
            declared_at=jnp.where(new, step, position.declared_at),
            declared=position.declared + own,
        )

    def _move(
        self, position: Position, sealed: Array, column: Array, step: Array
    ) -> tuple[Position, Array]:
        """Makes one move. Variables declared from the step `sealed` on are out of reach."""
        target, resume, _, after, _, _ = jnp.asarray(self._moves)[position.state, column]
        top = position.frames[position.depth]
        opens, closes = resume != NONE, target == NONE
        frame = jnp.stack([resume, step, top[2] + after])
        frames = position.frames.at[position.depth + 1].set(frame, mode="drop")
        state = jnp.where(closes, top[0], target)
        depth = position.depth + opens - closes
        seals = jnp.asarray(self._seals)[state]
        sealed = jnp.where(seals, jnp.minimum(sealed, frames[depth, 1]), sealed)
        return position._replace(state=state, depth=depth, frames=frames), sealed

    def _skips(self, state: State) -> bool:
        """Whether a state's next bracket is filled in without a step of the decoder."""
        return self._codec.config.skip_forced and state.forced is not None

    def _row(self, move: Move | None) -> tuple[int, ...]:
        """Returns a move's target and resuming state, its costs, and the sorts that it needs."""
        if move is None:
            return 1, NONE, _NEVER, 0, 0, 0
        ending = _after(move, self._endings)
        return (
            move.target.index if move.target else NONE,
            move.resume.index if move.resume else NONE,
            ending.tokens,
            self._endings[move.resume.index].tokens if move.resume else 0,
            ending.depth,
            self.sort_bits(move.production.used_sorts if move.production else ""),
        )

    def _shortest_endings(self) -> list[_Ending]:
        """Finds each state's shortest ending, among those that no scope can rule out."""
        states = self._codec.grammar.states
        endings = [_Ending(_NEVER, 0)] * len(states)
        endings[1] = _Ending(1, 0)
        options = [list(state.moves.values()) for state in states]
        for state, moves in zip(states, options, strict=True):
            # A variable can be counted on only where the node was opened knowing of one.
            optional = bool(moves) and _has_leaf(state, Use)
            if state.leaf_move and not optional and self._classes.table[2 * state.index].any():
                moves.append(state.leaf_move)
        while True:
            before = list(endings)
            for state, moves in zip(states, options, strict=True):
                for move in moves:
                    tokens, depth = _after(move, endings)
                    ending = _Ending(tokens + (not self._skips(state)), depth)
                    endings[state.index] = min(endings[state.index], ending)
            if endings == before:
                return endings


def _after(move: Move, endings: list[_Ending]) -> _Ending:
    """Returns the shortest way to close the current node after `move`."""
    if move.target is None:
        return _Ending(0, 0)
    inner = endings[move.target.index]
    if move.resume is None:
        return inner
    outer = endings[move.resume.index]
    return _Ending(inner.tokens + outer.tokens, max(inner.depth + 1, outer.depth))


def _has_leaf(state: State, kind: type) -> bool:
    return state.leaf_move is not None and isinstance(state.leaf_move.leaf, kind)
