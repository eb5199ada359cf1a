"""The encoder-decoder, with one embedding matrix for both sides and for its output."""

import dataclasses
from collections.abc import Mapping
from typing import Literal, NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Float, Int

from drsparse.errors import DrsparseError
from drsparse.models import coverage, layers
from drsparse.models.attention import Mask
from drsparse.models.layers import KeysValues, Positions, StackConfig, States
from drsparse.models.products import product
from drsparse.models.stack import Cache, Memory, Stack, segment_mask
from drsparse.settings import Count, Magnitude, Positive, Settings

Batch = Mapping[str, Array]
Logits = Float[Array, "batch length classes"]


_POINTER_WIDTH = 128
_ALIGNMENT = 32  # A GPU has no fast product for an odd size.


@dataclasses.dataclass(frozen=True)
class TransformerConfig(Settings):
    """The architecture of the encoder-decoder Transformer.

    Attributes:
        embedding_width: Where it differs from a stack's width, a dense layer projects.
        tying: `three_way` has one matrix; `two_way` gives the encoder its own, and `inputs` the
            output; `none` has three. `decoder` is like `two_way`, but the decoder's matrix has
            the decoder's own width, and only the rows that it can write.
        type_embeddings: Whether the decoder is told which slot of the grammar it is to fill.
        word_shapes: Whether the encoder is told each word's letter case.
        dtype: What to compute in; `auto` is bfloat16 on an accelerator and float32 on a CPU.
        scale_embeddings: Whether embeddings are multiplied by the root of their width.
        scale_logits: Whether the logits of tokens are divided by that root, as in T5 1.0.
        embed_copies: Whether a copied word comes back as its first piece, besides its context.
        hint_gain: A factor on the shapes, types and contexts that are added to embeddings. Adam
            takes steps of one size, so beside T5's large embeddings they need a large one.
        coverage: Whether a decoder that copies is told which words it has copied, and which last.
        shapes_layer: The encoder's layer, from 0, that word shapes enter. Frozen layers below it
            need no backward pass.
    """

    encoder: StackConfig
    decoder: StackConfig
    embedding_width: Positive
    tying: Literal["three_way", "two_way", "none", "inputs", "decoder"] = "three_way"
    type_embeddings: bool = True
    word_shapes: bool = True
    dtype: Literal["auto", "float32", "bfloat16"] = "auto"
    scale_embeddings: bool = True
    scale_logits: bool = False
    embed_copies: bool = False
    hint_gain: Magnitude = 1.0
    coverage: bool = False
    shapes_layer: Count = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.word_shapes and self.shapes_layer >= self.encoder.layers:
            raise DrsparseError(
                f"TransformerConfig.shapes_layer must be under the encoder's {self.encoder.layers} "
                "layers"
            )


@dataclasses.dataclass(frozen=True, eq=False)
class Sizes:
    """The sizes of the model's inputs and outputs.

    The decoder reads and writes classes. Class `i` is the token `outputs[i]`. After those come
    `forms` classes for each source position, which copy a form of the word that starts there.

    Attributes:
        parts: For each of the last outputs, the other outputs that it is made of, padded with 0.
    """

    vocabulary: int
    outputs: np.ndarray
    forms: int
    shapes: int
    slots: int
    parts: np.ndarray | None = None


class Encoded(NamedTuple):
    """All that the decoder needs of a source, computed once."""

    memory: list[KeysValues]
    table: Float[Array, "outputs embedding"]
    output_table: Float[Array, "outputs embedding"]
    pointer_keys: Float[Array, "batch source pointer"] | None
    pointer_inputs: Float[Array, "batch source embed"] | None
    words: Int[Array, "batch source"] | None  # The number of the word that each piece is in.


class Transformer(nn.Module):
    """An encoder-decoder that writes tokens, and may copy words of its source."""

    config: TransformerConfig
    sizes: Sizes

    def setup(self) -> None:
        config, sizes, dtype = self.config, self.sizes, self.dtype
        width, encoder, decoder = config.embedding_width, config.encoder, config.decoder
        rows = layers.padded_rows(sizes.vocabulary)
        std = width**-0.5 if config.scale_embeddings else 1.0
        # Flax makes the parameters of only those modules that the config puts to use.
        self.embedding = layers.embedding(rows, width, "vocab", std)
        self.decoder_embedding = layers.embedding(rows, width, "vocab", std)
        self.output_embedding = layers.embedding(rows, width, "vocab", width**-0.5)
        self.class_embedding = layers.embedding(
            len(sizes.outputs), decoder.width, None, decoder.width**-0.5
        )
        self.coverage = coverage.Coverage(decoder)
        self.shape_embedding = layers.embedding(sizes.shapes, encoder.width, None, 0.002)
        self.type_embedding = layers.embedding(sizes.slots, decoder.width, None, 0.5)
        self.encoder_projection = layers.dense(encoder.width, (None, "embed"), dtype)
        self.decoder_projection = layers.dense(decoder.width, (None, "embed"), dtype)
        self.output_projection = layers.dense(width, ("embed", None), dtype)
        self.pointer_query = layers.dense(sizes.forms * _POINTER_WIDTH, ("embed", None), dtype)
        self.pointer_key = layers.dense(_POINTER_WIDTH, ("embed", None), dtype)
        self.pointer_input = layers.dense(decoder.width, (None, "embed"), dtype)
        self.encoder = Stack(encoder, dtype)
        self.decoder = Stack(decoder, dtype)

    @property
    def dtype(self) -> jax.typing.DTypeLike:
        return layers.compute_dtype(self.config.dtype)

    def __call__(self, batch: Batch) -> Logits:
        """Scores the next class at each position of packed rows, given the true ones before it."""
        segments, copied_at = batch["decoder_segment_ids"], None
        if self.has_coverage:
            copies = self.copies(batch["decoder_input_tokens"], batch["encoder_segment_ids"])
            copied_at = jax.lax.cummax(copies * batch["decoder_positions"][..., None], axis=1)
        logits, _ = self.decode(
            self.encode(batch),
            batch["decoder_input_tokens"],
            batch["decoder_slots"],
            batch["decoder_positions"],
            jnp.tril(segment_mask(segments, segments)),
            segment_mask(segments, batch["encoder_segment_ids"]),
            copied_at=copied_at,
        )
        return logits

    @property
    def has_coverage(self) -> bool:
        return self.config.coverage and self.sizes.forms > 0

    @nn.nowrap
    def copies(
        self, classes: Int[Array, "batch length"], source: Int[Array, "batch source"]
    ) -> Bool[Array, "batch length source"]:
        """Returns which source position each class copies, if any."""
        return self._copied_place(classes)[..., None] == jnp.arange(source.shape[1])

    @nn.nowrap
    def _copied_place(self, classes: Int[Array, "batch length"]) -> Int[Array, "batch length"]:
        """Returns the source position that each class copies, or a negative one for a token."""
        return (classes - len(self.sizes.outputs)) // self.sizes.forms

    def encode(self, batch: Batch) -> Encoded:
        """Runs the encoder, and prepares what each step of the decoder reads."""
        config, segments = self.config, batch["encoder_segment_ids"]
        tokens, outputs = batch["encoder_input_tokens"], self.sizes.outputs
        states = self._embed(self.embedding(tokens), config.encoder, self.encoder_projection)
        additions = {}
        if config.word_shapes:
            shapes = config.hint_gain * self.shape_embedding(batch["encoder_shapes"])
            if config.shapes_layer:
                additions[config.shapes_layer] = shapes
            else:
                states += shapes
        mask = segment_mask(segments, segments)
        states, _ = self.encoder(states, batch["encoder_positions"], mask, additions=additions)
        inputs = self.decoder_embedding if config.tying in ("two_way", "none") else self.embedding
        is_own = config.tying == "decoder"
        table = self._with_parts(
            self.class_embedding(np.arange(len(outputs))) if is_own else inputs(outputs)
        )
        starts_word = (batch["encoder_shapes"] > 0) | (batch["encoder_positions"] == 0)
        is_untied = config.tying in ("none", "inputs")
        copies = self.sizes.forms > 0
        return Encoded(
            self.decoder.read(states),
            table,
            self._with_parts(self.output_embedding(outputs)) if is_untied else table,
            self.pointer_key(states) if copies else None,
            self._copied(states, inputs, tokens) if copies else None,
            starts_word.cumsum(axis=1) if self.has_coverage else None,
        )

    def _with_parts(self, table: Float[Array, "outputs embedding"]) -> Array:
        """Adds its parts' vectors to that of each compound output, so a rare one starts well."""
        if (parts := self.sizes.parts) is None:
            return table
        counts = np.zeros((len(parts), len(table)), np.float32)
        np.add.at(counts, (np.arange(len(parts))[:, None], parts), parts > 0)
        used = np.flatnonzero(counts.any(axis=0))
        weights = counts[:, used] / np.linalg.norm(counts, axis=1, keepdims=True)
        return table.at[-len(parts) :].add(weights @ table[used])

    def _copied(self, states: States, table: nn.Embed, tokens: Array) -> States:
        """Returns what the decoder reads once it has copied the word at each source position."""
        context = self.config.hint_gain * self.pointer_input(states)
        if not self.config.embed_copies:
            return context
        return context + self._embed(table(tokens), self.config.decoder, self.decoder_projection)

    def decode(
        self,
        encoded: Encoded,
        classes: Int[Array, "batch length"],
        slots: Int[Array, "batch length"],
        positions: Positions,
        mask: Mask,
        source_mask: Mask,
        cache: Cache | None = None,
        copied_at: coverage.CopiedAt | None = None,
    ) -> tuple[Logits, list[KeysValues]]:
        """Returns the logits that follow `classes`, and the decoder's keys and values."""
        config = self.config
        vectors = jnp.take(encoded.table, classes, axis=0, mode="clip")
        states = self._embed(vectors, config.decoder, self.decoder_projection)
        if encoded.pointer_inputs is not None:
            # A copied word comes back in its context, which tells the decoder how far it has got.
            places = self._copied_place(classes)
            source = jnp.maximum(places, 0)
            copied = jax.vmap(lambda rows, index: rows[index])(encoded.pointer_inputs, source)
            states = jnp.where((places >= 0)[..., None], copied, states)
        if config.type_embeddings:
            states += config.hint_gain * self.type_embedding(slots)
        memory, buckets = Memory(encoded.memory, source_mask), None
        if copied_at is not None and encoded.words is not None:
            buckets = coverage.buckets(copied_at, encoded.words, source_mask)
            memory = memory._replace(biases=self.coverage.attention(buckets))
        states, seen = self.decoder(states, positions, mask, memory, cache)
        return self._logits(states, encoded, buckets), seen

    def _embed(self, vectors: Array, stack: StackConfig, projection: nn.Dense) -> States:
        """Scales embeddings, and projects them to a stack's width."""
        # Learned positions are followed by a layer norm instead.
        if self.config.scale_embeddings and stack.positions != "learned":
            vectors *= vectors.shape[-1] ** 0.5
        return vectors if vectors.shape[-1] == stack.width else projection(vectors)

    def _logits(self, states: States, encoded: Encoded, buckets: coverage.Buckets | None) -> Logits:
        logits = self._token_logits(states, encoded.output_table.astype(self.dtype))
        if encoded.pointer_keys is None:
            return logits
        queries = self.pointer_query(states).reshape(*states.shape[:2], self.sizes.forms, -1)
        copies = product(
            "btfp,bsp->btsf", queries * _POINTER_WIDTH**-0.5, encoded.pointer_keys, wide=True
        )
        if buckets is not None:
            copies += self.coverage.copying(buckets, states)[..., None]
        return jnp.concatenate([logits, copies.reshape(*states.shape[:2], -1)], axis=-1)

    def _token_logits(self, states: States, table: Float[Array, "outputs embedding"]) -> Logits:
        """Scores each output token against its row of the embedding."""
        (classes, outer), inner = table.shape, states.shape[-1]
        places, bias = states.size // inner, None
        table = jnp.pad(table, ((0, -classes % _ALIGNMENT), (0, 0)))
        scale = outer**-0.5 if self.config.scale_logits else 1
        if (
            classes * inner * (outer + places) < places * outer * (inner + classes)
            and inner != outer
        ):
            # With so many places, it takes fewer products to project the table than the states.
            weights = nn.unbox(self.output_projection.variables["params"])
            bias = product("ce,e->c", table, scale * weights["bias"].astype(self.dtype))
            table = product("ce,de->cd", table, weights["kernel"].astype(self.dtype))
        elif inner != outer:
            states = self.output_projection(states)
        logits = product("bte,ce->btc", states * scale, table, wide=True)
        return (logits if bias is None else logits + bias)[..., :classes]
