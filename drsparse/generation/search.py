"""Beam search for a text that contains each of its source's names and numbers."""

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array

from drsparse.generation.model import Model
from drsparse.models.transformer import Batch
from drsparse.parsers.seq2seq.beams import BeamSearch

_GRACE = 8  # How many pieces longer than its source a text may grow while it lacks a copied one.


class TextSearch(BeamSearch):
    """A beam search that is constrained to write each piece of `Source.copied`.

    A text cannot end while it lacks such a piece, nor continue one into a longer word or number. A
    beam's position is the pieces that it has written, the latest first.
    """

    FIRST_STAGE = 32

    def __init__(self, model: Model) -> None:
        codec, config = model.codec, model.search
        super().__init__(model.network, codec.end, config.beams, config.max_length, 0.6)
        self._is_text = ~np.isin(np.arange(len(codec.pieces)), (0, codec.unknown))
        self._starts = np.array([piece.startswith("▁") for piece in codec.pieces])
        is_mark = [not any(map(str.isalnum, piece)) for piece in codec.pieces]
        self._is_mark, self._ends_word = np.array(is_mark), self._starts | is_mark
        self._ends_word[codec.end] = True
        self._has_digit = np.array([any(map(str.isdigit, piece)) for piece in codec.pieces])

    def _first_position(self) -> Array:
        return jnp.zeros(self._max_length, jnp.int32)

    def _advanced(self, position: Array, chosen: Array, step: Array) -> Array:
        return jnp.roll(position, 1).at[0].set(chosen)

    def _normalised(self, logits: Array, allowed: Array) -> Array:
        """Returns log-probabilities over all the pieces, and not only the allowed ones.

        So a beam that wants to end but may not pays for each further piece, and does not ramble.
        """
        return jax.nn.log_softmax(logits)

    def _allowed(self, batch: Batch, positions: Array, left: Array, classes: int) -> Array:
        """Returns the pieces that each beam may write next.

        When a beam runs out of steps, or grows much longer than its source, it may write only the
        pieces that it lacks, and then the end.
        """

        def of_beam(source: Array, must_copy: Array, written: Array) -> Array:
            matches = (source[:, None] == written) & must_copy[:, None]
            lacks = must_copy & ~matches.any(axis=1)
            is_end = jnp.arange(classes) == self._end
            free = self._is_text & ~(is_end & (lacks.any() | (written[0] == 0)))
            free &= self._ends_word | ~matches[:, 0].any()
            # Nor may `250` go on to `250,000`.
            is_open = matches[:, 1].any() & jnp.asarray(self._is_mark)[written[0]]
            free &= self._starts | ~self._has_digit | ~is_open
            needed = jnp.zeros(classes, bool).at[source].max(lacks, mode="drop")
            is_overdue = jnp.count_nonzero(written) >= jnp.count_nonzero(source) + _GRACE
            is_free = (left > lacks.sum() + 1) & ~(is_overdue & lacks.any())
            return jnp.where(is_free, free, jnp.where(lacks.any(), needed, is_end))

        of_row = jax.vmap(of_beam, (None, None, 0))
        return jax.vmap(of_row)(
            batch["encoder_input_tokens"], batch["encoder_must_copy"] > 0, positions
        )
