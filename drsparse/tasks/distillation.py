"""Distils a BERT's contextual states into one vector for each token of the vocabulary."""

import dataclasses
import functools
import logging
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

import jax
import jax.numpy as jnp
import numpy as np
import tqdm
from flax import traverse_util
from jaxtyping import Array, Float

from drsparse import buckets
from drsparse.corpora import pipeline
from drsparse.corpora.corpus import Corpus
from drsparse.errors import DrsparseError
from drsparse.models.bert import Bert, layer_states
from drsparse.models.pretrained import bert_config, bert_weights
from drsparse.parsers import directory
from drsparse.parsers.seq2seq.codec import Codec, CodecConfig, fit_codec
from drsparse.parsers.seq2seq.model import Seq2Seq
from drsparse.settings import Magnitude, Positive, Settings
from drsparse.tasks.initialisers import Initialiser
from drsparse.tasks.mlm import read_mlm, term_windows
from drsparse.tasks.vocabularies import BertVocabulary
from drsparse.training import run_directory

Pooling = Literal["first", "penultimate", "last", "sum_last_4", "sum_all"]
POOLINGS: dict[Pooling, slice] = {
    "first": slice(0, 1),
    "penultimate": slice(-2, -1),
    "last": slice(-1, None),
    "sum_last_4": slice(-4, None),
    "sum_all": slice(None),
}
KIND = "embeddings"
_log = logging.getLogger(__name__)


@dataclasses.dataclass(frozen=True)
class _Stored:
    tokens: list[str]  # As `Codec.name` gives them, since ids differ from one codec to another.


@dataclasses.dataclass(frozen=True)
class Distiller(Settings):
    """Averages an encoder's states for each token of a training split, in all five poolings.

    Attributes:
        encoder: A BERT's name on the hub or its folder, or the MODEL_DIR of a typed MLM.
        targets: Whether to read the terms as well as the texts. Only a typed MLM can.
    """

    model_dir: str
    corpus: Corpus
    encoder: str
    targets: bool = False
    batch_size: Positive = 8

    def distil(self, records: Mapping[str, str] | None = None) -> dict[str, Any]:
        """Writes the vectors to `model_dir`, unless they are there, and returns their counts."""
        run_directory.check_location(self.model_dir)
        bert, codec, params, origin = self._load()
        identity = {
            "encoder": origin,
            "targets": str(self.targets),
            "data": self.corpus.digest("train"),
        }
        with run_directory.claim(self.model_dir, identity, records) as run:
            target = run.model
            if not directory.read_facts(target):
                totals, counts = self._add_up(bert, params, list(self._sequences(bert, codec)))
                seen = np.flatnonzero(counts)
                vectors = dict(zip(POOLINGS, totals[:, seen] / counts[seen, None], strict=True))
                directory.write_settings(
                    target, KIND, _Stored(list(map(codec.name, seen.tolist())))
                )
                directory.write_weights(
                    target, vectors, {"tokens": int(counts.sum()), "seen": len(seen)}
                )
            return directory.read_facts(target)

    def _load(self) -> tuple[Bert, Codec, Any, str]:
        """Returns the encoder's network, codec and weights, and a text that identifies them."""
        if any(Path(name).name == directory.SETTINGS for name in buckets.files(self.encoder)):
            folder = directory.find(self.encoder)
            origin = f"{self.encoder} at step {directory.read_facts(folder)['step']}"
            return *read_mlm(folder), directory.read_weights(folder), origin
        if self.targets:
            raise DrsparseError(
                f"{self.encoder} is not the MODEL_DIR of a typed MLM, so it cannot read terms; "
                "pre-train one, or set Distiller.targets = False"
            )
        config, vocabulary = bert_config(self.encoder), BertVocabulary(self.encoder).build([])
        weights = bert_weights(self.encoder, config)
        bert = Bert(config, len(vocabulary.pieces))
        padding = bert.rows - len(vocabulary.pieces)
        weights["embedding/embedding"] = np.pad(
            weights["embedding/embedding"], ((0, padding), (0, 0))
        )
        params = traverse_util.unflatten_dict(weights, sep="/")
        return bert, fit_codec(CodecConfig(), vocabulary, {}, []), params, self.encoder

    def _sequences(self, bert: Bert, codec: Codec) -> Iterator[pipeline.Arrays]:
        length = bert.config.max_positions
        for record in self.corpus.split("train", ("id", "text", "term")):
            text = np.array(codec.source(record["text"]).ids, np.int32)
            terms = term_windows(codec, record, length) if self.targets else []
            for ids in [*np.array_split(text, -(-len(text) // length)), *(w.ids for w in terms)]:
                yield {"encoder_tokens": ids}

    def _add_up(
        self, bert: Bert, params: Any, sequences: list[Any]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Returns each token's summed states in every pooling, and how often it occurs."""

        @functools.partial(jax.jit, donate_argnums=1)
        def add(params: Any, totals: Array, batch: Mapping[str, Array]) -> Array:
            states = layer_states(bert, params, batch).astype(jnp.float32)
            pooled = jnp.stack([states[layers].sum(axis=0) for layers in POOLINGS.values()])
            return totals.at[:, batch["encoder_tokens"]].add(pooled)

        if bert.config.layers < 2:
            raise DrsparseError("the encoder needs two layers or more to have a penultimate one")
        tokens = [sequence["encoder_tokens"] for sequence in sequences]
        lengths = {"encoder_tokens": max(map(len, tokens))}
        params = jax.device_put(params)
        # Padding adds to the row of its own id, which has no count.
        totals = jnp.zeros((len(POOLINGS), bert.vocabulary, bert.config.width))
        batches = list(pipeline.each_once(sequences, lengths, self.batch_size))
        for batch in tqdm.tqdm(batches, unit="batch", mininterval=1, disable=None):
            totals = add(params, totals, batch).block_until_ready()
        return np.asarray(totals), np.bincount(np.concatenate(tokens)).astype(np.float32)


def min_max(vectors: Float[np.ndarray, "tokens width"], bound: float) -> np.ndarray:
    """Stretches each vector so that its least element is `-bound` and its greatest `bound`."""
    low, span = vectors.min(axis=1, keepdims=True), np.ptp(vectors, axis=1, keepdims=True)
    return np.asarray(bound * (2 * (vectors - low) / span - 1))


@dataclasses.dataclass(frozen=True)
class DistilledEmbedding(Settings, Initialiser):
    """Initialises the embedding with distilled vectors. A token without one stays random.

    Attributes:
        model_dir: The MODEL_DIR of `drsparse distil`.
        bound: Each vector is scaled to run from `-bound` to `bound`. By default, 1 / √width, which
            is the standard deviation of the random ones.
    """

    model_dir: str
    pooling: Pooling = "last"
    bound: Magnitude | None = None

    def weights(self, model: Seq2Seq) -> Mapping[str, np.ndarray]:
        folder, codec = directory.find(self.model_dir), model.codec
        rows = {
            name: row
            for row, name in enumerate(directory.read_settings(folder, KIND, _Stored).tokens)
        }
        vectors = directory.read_weights(folder)[self.pooling]
        width = vectors.shape[1]
        if model.config.embedding_width != width:
            raise DrsparseError(
                f"to fit {self.model_dir}, set TransformerConfig.embedding_width = {width}"
            )
        seen = {
            index: rows[name] for index in range(codec.size) if (name := codec.name(index)) in rows
        }
        _log.info("%d of %d tokens start from distilled vectors", len(seen), codec.size)
        table = np.full((codec.size, width), np.nan, np.float32)
        table[list(seen)] = min_max(vectors[list(seen.values())], self.bound or width**-0.5)
        return {"embedding/embedding": table}
