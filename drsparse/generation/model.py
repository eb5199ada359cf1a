"""The generator's network with its codec: the arrays of an example, their loss, and their files."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import jax.numpy as jnp
import numpy as np
from jaxtyping import Array

from drsparse.errors import DrsparseError
from drsparse.files import replacing
from drsparse.generation.codec import Codec, Source
from drsparse.generation.prompt import HINTS
from drsparse.models.losses import cross_entropy, sums
from drsparse.models.transformer import Batch, Sizes, Transformer, TransformerConfig
from drsparse.parsers import directory
from drsparse.settings import Magnitude, Positive, Settings
from drsparse.text.vocabulary import T5Pieces

KIND = "generator"
ENCODER_FEATURES = ("encoder_input_tokens", "encoder_shapes")
DECODER_FEATURES = ("decoder_target_tokens", "decoder_input_tokens")


@dataclasses.dataclass(frozen=True)
class GenerationConfig(Settings):
    """How to search, and to choose among the beams.

    Attributes:
        max_length: The most pieces in a prompt, and in a text.
        read_back_weight: A beam's score is its log-probability, plus this times the F1, from 0 to
            1, of the meaning that the parser reads in it.
    """

    beams: Positive = 8
    max_length: Positive = 128
    read_back_weight: Magnitude = 20.0


@dataclasses.dataclass(frozen=True)
class _Stored:
    network: TransformerConfig
    search: GenerationConfig
    symbols: list[str]


class Model:
    """A generator's network, codec and search settings: everything but its weights."""

    def __init__(self, config: TransformerConfig, search: GenerationConfig, codec: Codec) -> None:
        self.config, self.search, self.codec = config, search, codec
        pieces = len(codec.pieces)
        sizes = Sizes(pieces + len(codec.symbols), np.arange(pieces), 0, HINTS, slots=1)
        self.network = Transformer(dataclasses.replace(config, type_embeddings=False), sizes)

    def write(self, folder: Path) -> None:
        """Writes the settings and the SentencePiece model to a model directory."""
        with replacing(folder / T5Pieces.file_name) as partial:
            partial.write_bytes(self.codec.content)
        stored = _Stored(self.config, self.search, self.codec.symbols)
        directory.write_settings(folder, KIND, stored)

    @classmethod
    def read(cls, folder: Path) -> Self:
        stored, file = directory.read_settings(folder, KIND, _Stored), folder / T5Pieces.file_name
        try:
            codec = Codec(file.read_bytes(), stored.symbols)
        except (RuntimeError, ValueError):
            raise DrsparseError("is damaged", path=file) from None
        return cls(stored.network, stored.search, codec)

    def init(self, key: Array) -> Any:
        """Returns randomly initialised weights."""
        places = [f"{s}_{n}" for s in ("encoder", "decoder") for n in ("segment_ids", "positions")]
        names = (*ENCODER_FEATURES, *DECODER_FEATURES, *places, "decoder_slots")
        return self.network.init(key, dict.fromkeys(names, jnp.ones((1, 1), jnp.int32)))["params"]

    def features(self, source: Source, target: Sequence[int]) -> dict[str, np.ndarray]:
        """Returns the arrays of one training example. The hints go in as word shapes."""
        columns = {
            "encoder_input_tokens": source.ids,
            "encoder_shapes": source.hints,
            "decoder_target_tokens": target,
            "decoder_input_tokens": [0, *target[:-1]],
        }
        return {name: np.array(column, np.int32) for name, column in columns.items()}

    def source_batch(self, sources: Sequence[Source], rows: int, length: int) -> dict[str, Any]:
        """Returns the encoder's arrays for decoding: one source to a row, then empty rows."""
        names = (*ENCODER_FEATURES, "encoder_must_copy", "encoder_positions", "encoder_segment_ids")
        batch = {name: np.zeros((rows, length), np.int32) for name in names}
        for row, (ids, hints, copied) in enumerate(sources):
            used = row, slice(len(ids))
            batch["encoder_input_tokens"][used] = ids
            batch["encoder_shapes"][used] = hints
            batch["encoder_must_copy"][used] = [
                index in copied and index not in ids[:at] for at, index in enumerate(ids)
            ]
            batch["encoder_positions"][used] = np.arange(len(ids))
            batch["encoder_segment_ids"][used] = 1
        return batch

    def loss(self, params: Any, batch: Batch, key: Array | None) -> dict[str, tuple[Array, Array]]:
        """Returns the sum and count of a batch's loss and accuracy. With a `key`, dropout is on."""
        logits: Array = self.network.apply(  # type: ignore[assignment]
            {"params": params},
            {**batch, "decoder_slots": None},
            rngs={} if key is None else {"dropout": key},
        )
        loss, right = cross_entropy(logits, batch["decoder_target_tokens"], jnp.bool_(True))
        real = batch["decoder_segment_ids"] > 0
        return sums({"loss": (loss, real), "accuracy": (right, real)})
