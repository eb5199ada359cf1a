"""Beam search for terms, under the grammar and the scope rule."""

import dataclasses
from typing import Any

import jax
from jaxtyping import Array

from drsparse.errors import DrsparseError
from drsparse.models.transformer import Batch
from drsparse.parsers.seq2seq.beams import BeamSearch
from drsparse.parsers.seq2seq.fragment_constraint import constraint_for
from drsparse.parsers.seq2seq.model import Seq2Seq
from drsparse.settings import Magnitude, Positive, Settings


@dataclasses.dataclass(frozen=True)
class SearchConfig(Settings):
    """The settings of the seq2seq parser's beam search.

    Attributes:
        length_penalty: Scores are divided by `((5 + length) / 6) ** length_penalty`.
        max_length: The most tokens that a term may take.
        typed: Whether the grammar and scope mask each step, so that every term is well-formed.
    """

    beams: Positive = 4
    length_penalty: Magnitude = 0.6
    max_length: Positive = 1024
    typed: bool = True


class Search(BeamSearch):
    """The beam search of the seq2seq parser."""

    KEEPS_ONLY_BEST = True

    def __init__(self, model: Seq2Seq, config: SearchConfig) -> None:
        self._classes, self._typed = model.classes, config.typed
        self._constraint = constraint_for(model.codec, model.classes)
        if not config.typed and model.needs_types:
            raise DrsparseError(
                "this model reads the grammar's state as it decodes; set SearchConfig.typed = True"
            )
        if config.max_length < self._constraint.shortest:
            raise DrsparseError(
                f"SearchConfig.max_length must be {self._constraint.shortest} or more"
            )
        super().__init__(
            model.network, model.classes.end, config.beams, config.max_length, config.length_penalty
        )

    def _first_position(self) -> Any:
        return self._constraint.start()

    def _slots(self, positions: Any) -> Array:
        return positions.slot

    def _allowed(self, batch: Batch, positions: Any, left: Array, classes: int) -> Array:
        copyable, pointers = batch["encoder_copyable"][:, None], classes - len(self._classes)
        if not self._typed:
            return self._classes.untyped(copyable)
        in_scope = jax.vmap(jax.vmap(lambda p: self._constraint.allowed(p, left, pointers)))
        return self._classes.allowed(positions.slot, copyable) & in_scope(positions)

    def _advanced(self, position: Any, chosen: Array, step: Array) -> Any:
        return self._constraint.advance(position, chosen, step) if self._typed else position
