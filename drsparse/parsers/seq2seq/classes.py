"""The decoder's output classes, and which of them have the type that each slot asks for."""

from collections.abc import Sequence

import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Int

from drsparse.logic.syntax.grammar import ConstantClass, Declare, State
from drsparse.parsers.seq2seq.codec import Codec, Target, variable_symbols
from drsparse.parsers.seq2seq.fragments import HOLE, MAX_TOKENS
from drsparse.parsers.seq2seq.source import FORM_BITS, FORMS
from drsparse.text.vocabulary import PAD_ID


class Classes:
    """Numbers the tokens that the decoder can write, as the classes of its softmax.

    The classes after those are pointers to the source's words. A *slot* is a place in a term: twice
    the number of the grammar's state, plus one if a constant spelt in pieces may still go on.

    Attributes:
        outputs: The token id of each class. With a split softmax, only those that some slot allows.
        pieces: Whether each class is a piece of a spelt constant.
        continuations: Whether each class is a piece that carries one on.
    """

    def __init__(self, codec: Codec) -> None:
        self._codec = codec
        inventory, states = codec.inventory, codec.grammar.states
        members = {index for ids in inventory.members.values() for index in ids}
        used = {PAD_ID, codec.vocabulary.end_id, *inventory.symbols.values(), *members}
        used |= codec.fragments.runs.keys()
        self.outputs = np.array(sorted(used) if codec.config.split_softmax else range(codec.size))
        self.forms = FORMS if codec.config.copy else 0
        self.end = int(self.of_ids([codec.vocabulary.end_id])[0])
        pieces = list(filter(codec.is_piece, members))
        self.pieces = np.isin(self.outputs, pieces)
        self.continuations = np.isin(self.outputs, list(filter(codec.vocabulary.continues, pieces)))
        starts = [np.isin(self.outputs, self._ids(state)) & ~self.continuations for state in states]
        self.table = np.array(
            [row | self.continuations * go for row in starts for go in (False, True)]
        )
        self._copy_bits = np.repeat([self._copy_bit(state) for state in states], 2)

    def __len__(self) -> int:
        return len(self.outputs)

    def of_ids(self, ids: Sequence[int]) -> np.ndarray:
        """Returns the class of each token id or pointer, which must have one."""
        return np.searchsorted(self.outputs, ids) + np.maximum(np.array(ids) - self._codec.size, 0)

    def to_ids(self, classes: np.ndarray) -> list[int]:
        """Returns the token id or pointer of each output class."""
        pointers = classes - len(self) + self._codec.size
        ids = np.where(classes < len(self), self.outputs.take(classes, mode="clip"), pointers)
        return list(ids.tolist())

    def fragment_parts(self) -> Int[np.ndarray, "fragments tokens"]:
        """Returns the classes in each fragment, padded with 0. Fragments are the last classes."""
        parts = np.zeros((len(self._codec.fragments.runs), MAX_TOKENS), np.int32)
        for row, (_, run) in zip(parts, sorted(self._codec.fragments.runs.items()), strict=True):
            own = self.of_ids([index for index in run if index != HOLE])
            row[: len(own)] = own
        return parts

    def slots(self, target: Target) -> np.ndarray:
        """Returns the slot that each id of an encoded term fills."""
        spelling = [False, *map(self._codec.is_piece, target.ids[:-1])]
        return 2 * np.array(target.states) + spelling

    def allowed(
        self, slots: Int[Array, "batch length"], copyable: Int[Array, "batch #length source"]
    ) -> Bool[Array, "batch length classes"]:
        """Returns the classes of the right type for each slot, scope aside."""
        copies = self.copies(jnp.asarray(self._copy_bits)[slots], copyable)
        return jnp.concatenate([jnp.asarray(self.table)[slots], copies], axis=-1)

    def untyped(
        self, copyable: Int[Array, "batch length source"]
    ) -> Bool[Array, "batch length classes"]:
        """Returns every class but the pointers to no word."""
        copies = self.copies(jnp.full(copyable.shape[:2], 2**FORM_BITS - 1), copyable)
        return jnp.concatenate([jnp.ones((*copies.shape[:2], len(self)), bool), copies], axis=-1)

    def copies(self, bits: Array, copyable: Array) -> Bool[Array, "batch length pointers"]:
        """Returns the pointers to words that can be of one of the classes in `bits`."""
        forms = copyable[..., None] >> (FORM_BITS * np.arange(self.forms))
        return (forms & bits[..., None, None] != 0).reshape(*bits.shape, -1)

    def _ids(self, state: State) -> list[int]:
        """Returns the ids of the tokens and fragments that may come next in a state."""
        codec = self._codec
        if state is codec.grammar.states[1]:
            return [codec.vocabulary.end_id]
        leaf = state.leaf_move.leaf if state.leaf_move else None
        if isinstance(leaf, ConstantClass):
            return codec.inventory.members[leaf.name]
        names = list(state.moves)
        # A slot may take a sort, such as that of λ's variables, that this grammar never declares.
        for sort in filter(codec.grammar.sorts.__contains__, leaf.sorts if leaf else ""):
            new, *numbered = variable_symbols(sort, codec.config)
            declares = codec.config.relative_variables and isinstance(leaf, Declare)
            names += [new] if declares else numbered
        fragments = codec.fragments
        fitting = [
            index for index, run in fragments.runs.items() if fragments.trace(state.index, run)
        ]
        return [codec.inventory.symbols[name] for name in names] + fitting

    def _copy_bit(self, state: State) -> int:
        """Returns the bit of `Source.copyable` that a word needs to fill a state's slot, or 0."""
        classes = self._codec.grammar.constant_classes
        leaf = state.leaf_move.leaf if state.leaf_move else None
        return 1 << classes.index(leaf) if leaf in classes else 0
