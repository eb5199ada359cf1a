"""A codec with its network: the arrays of an example, and their loss."""

from collections.abc import Mapping, Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
from jaxtyping import Array

from drsparse.logic.syntax.grammar import Type
from drsparse.models.losses import cross_entropy, sums
from drsparse.models.stack import segment_mask
from drsparse.models.transformer import Batch, Sizes, Transformer, TransformerConfig
from drsparse.parsers.seq2seq.classes import Classes
from drsparse.parsers.seq2seq.codec import Codec
from drsparse.parsers.seq2seq.source import SHAPES, Source

ENCODER_FEATURES = ("encoder_input_tokens", "encoder_shapes", "encoder_copyable")
DECODER_FEATURES = (
    "decoder_target_tokens",
    "decoder_input_tokens",
    "decoder_slots",
    "decoder_types",
)


class Seq2Seq:
    """Everything about a seq2seq parser but its weights."""

    def __init__(self, config: TransformerConfig, codec: Codec) -> None:
        self.config, self.codec = config, codec
        self.classes = classes = Classes(codec)
        parts = classes.fragment_parts() if codec.fragments.runs else None
        sizes = Sizes(codec.size, classes.outputs, classes.forms, SHAPES, len(classes.table), parts)
        self.network = Transformer(config, sizes)

    @property
    def needs_types(self) -> bool:
        """Whether decoding must follow the grammar for the model to make sense."""
        return self.config.type_embeddings or self.codec.config.split_softmax

    def init(self, key: Array) -> Any:
        """Returns random parameters, each boxed with the names of its axes."""
        places = [f"{s}_{n}" for s in ("encoder", "decoder") for n in ("segment_ids", "positions")]
        names = (*ENCODER_FEATURES, *DECODER_FEATURES, *places)
        return self.network.init(key, dict.fromkeys(names, jnp.ones((1, 1), jnp.int32)))["params"]

    def features(self, text: str, tokens: Sequence[str]) -> dict[str, np.ndarray]:
        """Returns the arrays of a training example: a text, and the tokens of its term."""
        source = self.codec.source(text)
        target = self.codec.encode(tokens, source)
        classes = self.classes.of_ids(target.ids)
        columns = (
            *source[:3],
            classes,
            [0, *classes[:-1]],
            self.classes.slots(target),
            target.types,
        )
        names = ENCODER_FEATURES + DECODER_FEATURES
        return {name: np.array(c, np.int32) for name, c in zip(names, columns, strict=True)}

    def is_typed(self, features: Mapping[str, np.ndarray]) -> bool:
        """Whether each token of an example is one that its slot allows.

        That can fail only for a term with a constant that the codec was not fitted to.
        """
        classes, slots = features["decoder_target_tokens"], features["decoder_slots"]
        own = classes < len(self.classes)
        return bool(self.classes.table[slots[own], classes[own]].all())

    def source_batch(self, sources: Sequence[Source], rows: int, length: int) -> dict[str, Any]:
        """Returns the encoder's arrays for decoding: one source to a row, then empty rows."""
        names = (*ENCODER_FEATURES, "encoder_positions", "encoder_segment_ids")
        arrays = np.zeros((len(names), rows, length), np.int32)
        for row, source in enumerate(sources):
            size = len(source.ids)
            arrays[:, row, :size] = [*source[:3], range(size), [1] * size]
        return dict(zip(names, arrays, strict=True))

    def loss(
        self, params: Any, batch: Batch, key: Array | None, smoothing: float, z_loss: float
    ) -> dict[str, tuple[Array, Array]]:
        """Returns the loss and the accuracies of packed rows, each as a sum and its count."""
        own = segment_mask(batch["decoder_segment_ids"], batch["encoder_segment_ids"])
        # A pointer counts from the start of its example, and the network from that of the row.
        offset = self.classes.forms * own.argmax(axis=-1)
        targets, inputs = (
            batch[name] + jnp.where(batch[name] >= len(self.classes), offset, 0)
            for name in DECODER_FEATURES[:2]
        )
        logits: Array = self.network.apply(  # type: ignore[assignment]
            {"params": params},
            {**batch, "decoder_input_tokens": inputs},
            rngs={} if key is None else {"dropout": key},
        )
        copyable = jnp.where(own, batch["encoder_copyable"][:, None], 0)
        if self.codec.config.split_softmax:
            allowed = self.classes.allowed(batch["decoder_slots"], copyable)
        else:
            allowed = self.classes.untyped(copyable)
        real = batch["decoder_segment_ids"] > 0
        loss, right = cross_entropy(logits, targets, allowed, smoothing, z_loss)
        measures = {"loss": (loss, real), "accuracy": (right, real)} | {
            f"accuracy/{kind}": (right, batch["decoder_types"] == kind.value)
            for kind in (Type.PREDICATE, Type.VARIABLE, Type.CONSTANT)
        }
        return sums(measures)
