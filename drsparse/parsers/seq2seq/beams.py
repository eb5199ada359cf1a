"""Beam search with a key-value cache. Greedy search is a beam of one.

The beams of an example are decoded as neighbouring positions of one row, and share one cache
that only ever grows. A mask lets each beam see just its own ancestors in it, so that reordering
the beams copies no keys or values.
"""

import abc
import functools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Float, Int

from drsparse.models.attention import MASKED
from drsparse.models.coverage import CopiedAt
from drsparse.models.layers import KeysValues
from drsparse.models.stack import Cache
from drsparse.models.transformer import Batch, Encoded, Transformer
from drsparse.parsers.devices import OnDevices, map_stacks

_LOGIT_BOUND = 1e6
_CPU_ROWS, ACCELERATOR_ROWS = 16, 128


def batch_shapes(
    sizes: Sequence[int], shortest: int
) -> Iterator[tuple[list[int], tuple[int, int]]]:
    """Groups sources by size, and yields each group's indices with its rows and their length.

    Batches come in few shapes, since each shape is compiled.
    """
    order = sorted(range(len(sizes)), key=sizes.__getitem__)
    rows = _CPU_ROWS if jax.default_backend() == "cpu" else ACCELERATOR_ROWS
    rows = rows if len(sizes) > 4 else 1
    for start in range(0, len(order), rows):
        group = order[start : start + rows]
        yield group, (rows, max(shortest, 1 << (sizes[group[-1]] - 1).bit_length()))


class Found(NamedTuple):
    """Each row's beams, the best first. A beam that was never filled has no probability."""

    classes: Int[np.ndarray, "batch beams length"]  # Padded with 0 after the end.
    log_probability: Float[np.ndarray, "batch beams"]


class _Beams(NamedTuple):
    step: Int[Array, ""]
    classes: Int[Array, "batch beams length"]
    ancestors: Int[Array, "batch beams length"]  # Which beam's cache entry each step left.
    last: Int[Array, "batch beams"]
    log_probability: Float[Array, "batch beams"]
    length: Int[Array, "batch beams"]
    finished: Bool[Array, "batch beams"]
    position: Any
    cache: list[KeysValues]
    copied_at: CopiedAt | None


class BeamSearch(abc.ABC):
    """Finds the best classes for sources, one to a row. A subclass says which may be written.

    Args:
        end: The class that ends an output.
        length_penalty: Scores are divided by `((5 + length) / 6) ** length_penalty`.
    """

    FIRST_STAGE = 128  # The cache doubles from this length, so that short outputs stay cheap.
    KEEPS_ONLY_BEST = False  # Whether beams that cannot win may be dropped before they end.

    def __init__(
        self, network: Transformer, end: int, beams: int, max_length: int, length_penalty: float
    ) -> None:
        self._network, self._end, self._width = network, end, beams
        self._max_length, self._length_penalty = max_length, length_penalty
        self._start_compiled = OnDevices(self._start)
        self._run_compiled = OnDevices(self._run, static=["length"])

    @abc.abstractmethod
    def _first_position(self) -> Any:
        """Returns the arrays in which one beam keeps track of what it has written."""

    @abc.abstractmethod
    def _allowed(self, batch: Batch, positions: Any, left: Array, classes: int) -> Array:
        """Returns which classes each beam may write, with `left` steps to go."""

    @abc.abstractmethod
    def _advanced(self, position: Any, chosen: Array, step: Array) -> Any:
        """Returns one beam's position once it has written a class at `step`, counted from 1."""

    def _slots(self, positions: Any) -> Any:
        """Returns the slot that each beam fills next, for a network with type embeddings."""
        return None

    def _normalised(self, logits: Array, allowed: Array) -> Array:
        """Returns log-probabilities that are shared among the allowed classes."""
        return jax.nn.log_softmax(jnp.where(allowed, logits, MASKED))

    def __call__(self, params: Any, batches: Sequence[Batch]) -> list[Found]:
        return map_stacks(self._search, params, batches)

    def _search(self, params: Any, batches: Batch) -> Found:
        """Decodes in stages, each with twice the cache of the last, until all beams end."""
        encoded, beams = self._start_compiled(params, batches)
        length = 0
        while length < self._max_length and not np.asarray(beams.finished).all():
            length = min(2 * length or self.FIRST_STAGE, self._max_length)
            beams = self._run_compiled(params, batches, encoded, beams, length=length)
        return Found(beams.classes, beams.log_probability)

    def _start(self, params: Any, batch: Batch) -> tuple[Encoded, _Beams]:
        """Encodes the sources, and returns one empty beam for each, beside unused ones."""
        encoded: Encoded = self._network.apply({"params": params}, batch, method="encode")  # type: ignore[assignment]
        shape = (len(batch["encoder_input_tokens"]), self._width)
        unused = jnp.broadcast_to(jnp.arange(shape[1]) > 0, shape)
        return encoded, _Beams(
            step=jnp.int32(0),
            classes=jnp.zeros((*shape, 0), jnp.int32),
            ancestors=jnp.zeros((*shape, 0), jnp.int32),
            last=jnp.zeros(shape, jnp.int32),
            log_probability=jnp.where(unused, -jnp.inf, jnp.float32(0)),
            length=jnp.zeros(shape, jnp.int32),
            finished=unused | (batch["encoder_segment_ids"][:, :1] == 0),
            position=jax.tree.map(
                lambda x: jnp.broadcast_to(x, shape + x.shape), self._first_position()
            ),
            cache=jax.tree.map(lambda x: x[:, :, :0], encoded.memory),
            copied_at=(
                jnp.zeros((*shape, batch["encoder_segment_ids"].shape[1]), jnp.int32)
                if self._network.has_coverage
                else None
            ),
        )

    def _run(
        self, params: Any, batch: Batch, encoded: Encoded, beams: _Beams, length: int
    ) -> _Beams:
        """Grows the cache to `length` steps, and decodes until it is full or all beams end."""

        def grow(array: Array, size: int) -> Array:
            padding = [(0, 0)] * array.ndim
            padding[2] = (0, size - array.shape[2])
            return jnp.pad(array, padding)

        beams = beams._replace(
            classes=grow(beams.classes, length),
            ancestors=grow(beams.ancestors, length),
            cache=jax.tree.map(lambda x: grow(x, length * self._width), beams.cache),
        )
        return jax.lax.while_loop(
            lambda beams: (beams.step < length) & ~beams.finished.all(),
            functools.partial(self._step, params, batch, encoded),
            beams,
        )

    def _step(self, params: Any, batch: Batch, encoded: Encoded, beams: _Beams) -> _Beams:
        """Extends every beam by one class, and keeps the best for each source."""
        step, (rows, width, length) = beams.step, beams.classes.shape
        ancestors = beams.ancestors.at[:, :, step].set(jnp.arange(width))
        mask = (ancestors[..., None] == jnp.arange(width)) & (jnp.arange(length) <= step)[:, None]
        cache: Any
        logits, cache = self._network.apply(
            {"params": params},
            encoded,
            beams.last,
            self._slots(beams.position),
            jnp.full((1, 1), step),
            mask.reshape(rows, width, -1),
            batch["encoder_segment_ids"][:, None] > 0,
            Cache(beams.cache, step * width, jnp.arange(length).repeat(width)),
            beams.copied_at,
            method="decode",
        )
        totals = beams.log_probability[..., None] + self._log_probabilities(logits, batch, beams)
        lengths = beams.length + ~beams.finished
        scores = totals / self._penalty(lengths)[..., None]
        _, best = jax.lax.top_k(scores.reshape(rows, -1), width)
        parents, chosen = jnp.divmod(best, totals.shape[-1])
        classes, ancestors, lengths, finished, position, copied_at = jax.tree.map(
            lambda array: array[jnp.arange(rows)[:, None], parents],
            (beams.classes, ancestors, lengths, beams.finished, beams.position, beams.copied_at),
        )
        log_probability = jnp.take_along_axis(totals.reshape(rows, -1), best, axis=1)
        finished |= (chosen == self._end) | jnp.isneginf(log_probability)
        if self.KEEPS_ONLY_BEST:
            is_hopeless = self._hopeless(log_probability, lengths, finished)
            log_probability = jnp.where(is_hopeless, -jnp.inf, log_probability)
            finished |= is_hopeless
        advance = jax.vmap(jax.vmap(lambda p, c: self._advanced(p, c, step + 1)))
        position = advance(position, jnp.where(finished, 0, chosen))
        classes = classes.at[:, :, step].set(chosen)
        if copied_at is not None:
            copies = self._network.copies(chosen, batch["encoder_segment_ids"])
            copied_at = jnp.where(copies, step + 1, copied_at)
        return _Beams(
            step + 1,
            classes,
            ancestors,
            chosen,
            log_probability,
            lengths,
            finished,
            position,
            cache,
            copied_at,
        )

    def _penalty(self, lengths: Array) -> Array:
        return ((5 + lengths) / 6) ** self._length_penalty

    def _hopeless(self, log_probability: Array, lengths: Array, finished: Array) -> Array:
        """Returns the open beams that would trail a finished one even after as many free steps.

        Such a beam has usually fallen into a loop, and would hold up its whole batch.
        """
        scores = jnp.where(finished, log_probability / self._penalty(lengths), -jnp.inf)
        best = scores.max(axis=1, keepdims=True)
        return ~finished & (log_probability / self._penalty(2 * lengths) < best)

    def _log_probabilities(self, logits: Array, batch: Batch, beams: _Beams) -> Array:
        """Returns the log-probability of each next class. A finished beam is padded, at no cost."""
        left = self._max_length - beams.step
        allowed = self._allowed(batch, beams.position, left, logits.shape[-1])
        # Bounded, so that not even broken weights can make a forbidden class the best.
        logits = jnp.clip(jnp.nan_to_num(logits), -_LOGIT_BOUND, _LOGIT_BOUND)
        scores = jnp.where(allowed, self._normalised(logits, allowed), -jnp.inf)
        padding = jnp.where(jnp.arange(logits.shape[-1]) == 0, 0, -jnp.inf)
        return jnp.where(beams.finished[..., None], padding, scores)
