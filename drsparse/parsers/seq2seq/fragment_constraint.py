"""The decoding constraint of a model that writes fragments."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Int

from drsparse.parsers.seq2seq.classes import Classes
from drsparse.parsers.seq2seq.codec import Codec
from drsparse.parsers.seq2seq.constraint import MAX_DEPTH, NONE, Constraint, Position
from drsparse.parsers.seq2seq.fragments import HOLE, MAX_TOKENS


class Progress(NamedTuple):
    """A hypothesis's place in its term, which is already at the end of its last fragment.

    Attributes:
        holes: The grammar's state at each hole that is still to fill, in order, and then `NONE`.
    """

    term: Position
    holes: Int[Array, " holes"]

    @property
    def slot(self) -> Array:
        hole = self.holes[..., 0]
        return self.term._replace(state=jnp.where(hole == NONE, self.term.state, hole)).slot


class FragmentConstraint:
    """Allows a fragment only where `Constraint` would allow each of its tokens in turn.

    What a fragment needs is worked out beforehand, in tables with a row for each state.
    """

    def __init__(self, codec: Codec, classes: Classes) -> None:
        self._tokens, self._classes = Constraint(codec, classes), classes
        self.shortest = self._tokens.shortest
        grammar, fragments = codec.grammar, codec.fragments
        self._places = classes.of_ids(list(fragments.runs))
        shape = (len(grammar.states), len(fragments.runs))
        self._steps, self._depths, self._any_of = np.zeros((3, *shape), np.int32)
        self._variables = np.zeros((*shape, len(grammar.sorts) or 1), np.int8)
        # The classes that each class stands for. The first pointer stands for any constant.
        self._runs = np.full((len(classes), MAX_TOKENS + 1), NONE, np.int32)
        self._runs[:, 0] = range(len(classes))
        for column, run in enumerate(fragments.runs.values()):
            ids = [codec.size if index == HOLE else index for index in run]
            self._runs[self._places[column], : len(run)] = classes.of_ids(ids)
            for state in range(len(grammar.states)):
                if trace := fragments.trace(state, run):
                    steps, self._depths[state, column] = self._tokens.ending_after(trace.moves)
                    self._steps[state, column] = steps + run.count(HOLE)
                    self._any_of[state, column] = self._tokens.sort_bits(trace.any_of or "")
                    for sort, count in trace.variables.items():
                        self._variables[state, column, grammar.sorts.index(sort)] = count
        self._most_holes = 1 + max(run.count(HOLE) for run in fragments.runs.values())

    def start(self) -> Progress:
        return Progress(self._tokens.start(), jnp.full(self._most_holes, NONE, jnp.int32))

    def allowed(
        self, position: Progress, left: Int[Array, ""], pointers: int
    ) -> Bool[Array, " classes"]:
        """Returns the classes that keep to scope and leave time to finish in `left` steps."""
        term, holes = position.term, (position.holes != NONE).sum()
        tables = (self._steps, self._depths, self._any_of, self._variables)
        steps, depths, any_of, variables = (jnp.asarray(table)[term.state] for table in tables)
        fits = (
            (steps + term.steps_outside < left)
            & (term.depth + depths <= MAX_DEPTH)
            & term.has_any(any_of)
            & (variables <= (term.declared_at > 0).sum(axis=1)).all(axis=1)
        )
        allowed = self._tokens.allowed(term, left - holes, pointers).at[self._places].set(fits)
        # A step was kept for each hole when its fragment was chosen.
        return allowed | ((holes > 0) & ~np.pad(self._classes.continuations, (0, pointers)))

    def advance(self, position: Progress, chosen: Int[Array, ""], step: Int[Array, ""]) -> Progress:
        """Returns the position after the class `chosen`, written at `step`, counted from 1."""

        def lookup(table: np.ndarray, for_pointers: int | bool) -> Array:
            return jnp.asarray(table).at[chosen].get(mode="fill", fill_value=for_pointers)

        run = lookup(self._runs, NONE)
        run = run.at[0].set(jnp.where(run[0] == NONE, chosen, run[0]))
        fills = (position.holes[0] != NONE) & ~lookup(self._classes.continuations, False)
        holes = jnp.where(fills, jnp.append(position.holes[1:], NONE), position.holes)

        def write(loop: tuple[Array, Progress]) -> tuple[Array, Progress]:
            at, (term, holes) = loop
            is_hole = (at > 0) & (run[at] == len(self._classes))
            is_next = np.arange(len(holes)) == (holes != NONE).sum()
            holes = jnp.where(is_hole & is_next, term.state, holes)
            return at + 1, Progress(
                self._tokens.advance(term, run[at], step * MAX_TOKENS + at), holes
            )

        _, (term, holes) = jax.lax.while_loop(
            lambda loop: ~fills & (run[loop[0]] != NONE),
            write,
            (jnp.int32(0), Progress(position.term, holes)),
        )
        return Progress(term._replace(spelling=lookup(self._classes.pieces, False)), holes)


def constraint_for(codec: Codec, classes: Classes) -> Constraint | FragmentConstraint:
    """Returns the decoding constraint that suits a codec, with or without fragments."""
    return (FragmentConstraint if codec.fragments.runs else Constraint)(codec, classes)
