"""The typed masked language model: BERT learns to recover the hidden tokens of terms."""

import dataclasses
import functools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array

from drsparse.corpora import pipeline
from drsparse.corpora.corpus import Corpus
from drsparse.errors import DrsparseError
from drsparse.logic.tokens import to_tokens
from drsparse.models.bert import Bert
from drsparse.models.layers import StackConfig
from drsparse.models.losses import cross_entropy, sums
from drsparse.models.stack import segment_mask
from drsparse.parsers import directory
from drsparse.parsers.devices import OnDevices
from drsparse.parsers.seq2seq.codec import Codec, CodecConfig
from drsparse.parsers.seq2seq.storage import StoredCodec
from drsparse.settings import Positive
from drsparse.tasks import masking
from drsparse.tasks.codecs import learn_codec
from drsparse.tasks.corpus_task import CorpusTask
from drsparse.tasks.evaluation import gold_term
from drsparse.tasks.initialisers import bert_initial_weights
from drsparse.tasks.masking import KINDS, Masking
from drsparse.tasks.vocabularies import VocabularySource
from drsparse.training import hosts
from drsparse.training.task import Measures, means

KIND = "mlm"
_EVALUATION_ROWS = 8


class Mlm(NamedTuple):
    """A masked language model without its weights: the network, and the codec of its tokens."""

    bert: Bert
    codec: Codec


@dataclasses.dataclass(frozen=True)
class _Stored(StoredCodec):
    network: StackConfig


def read_mlm(folder: Path) -> Mlm:
    """Returns the network and the codec of an MLM's model directory."""
    stored = directory.read_settings(folder, KIND, _Stored)
    codec = stored.read(folder)
    return Mlm(Bert(stored.network, codec.size + 1), codec)


def term_windows(codec: Codec, record: Mapping[str, str], length: int) -> list[masking.Window]:
    """Returns `masking.windows` of a record's term, or none if the codec cannot write it."""
    return _windows(codec, record["id"], record["term"], length)


@functools.lru_cache(maxsize=1 << 13)  # Only the masks differ from one epoch to the next.
def _windows(codec: Codec, name: str, written: str, length: int) -> list[masking.Window]:
    term = gold_term({"id": name, "term": written})
    return masking.windows(codec, term, length) if codec.can_write(to_tokens(term)) else []


@dataclasses.dataclass(frozen=True)
class MlmTask(CorpusTask[Mlm]):
    """Trains BERT on terms.

    Attributes:
        terms: `whole` for the corpus's own, of sentences or documents; `words` for lexical ones.
        length: The length of a row. Each epoch takes one random window of a longer term.
        pretrained_model: A BERT to start from, by its name on the hub or its folder.
    """

    corpus: Corpus
    network: StackConfig
    vocabulary: VocabularySource
    codec: CodecConfig
    masking: Masking = dataclasses.field(default_factory=Masking)
    terms: Literal["whole", "words"] = "whole"
    length: Positive = 512
    pack: bool = True
    pretrained_model: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.codec.copy:
            raise DrsparseError("the MLM has no text to copy from; set CodecConfig.copy = False")
        if not 2 < self.length <= self.network.max_positions:
            raise DrsparseError(f"MlmTask.length must be from 3 to {self.network.max_positions}")

    def prepare(self) -> Mlm:
        codec = learn_codec(self.corpus, self.vocabulary, self.codec)
        return Mlm(Bert(self.network, codec.size + 1), codec)

    def store(self, prepared: Mlm, folder: Path) -> None:
        stored = _Stored(*_Stored.write(folder, prepared.codec), prepared.bert.config)
        directory.write_settings(folder, KIND, stored)

    def load(self, folder: Path) -> Mlm:
        return read_mlm(folder)

    def records(self, split: str) -> Any:
        """Returns the `id` and the `term` of each example of a split."""
        if self.terms == "whole":
            return self.corpus.split(split, ("id", "term"))
        records = self.corpus.split(split, ("id", "derivation/term"))
        return [{"id": r["id"], "term": t} for r in records for t in r["derivation/term"] if t]

    def _masked(
        self, codec: Codec, record: Mapping[str, str], rng: np.random.Generator
    ) -> list[pipeline.Arrays]:
        """Returns a masked example for each window of a record's term that has tokens to mask."""
        windows = term_windows(codec, record, self.length)
        return list(filter(None, (self.masking.apply(codec, window, rng) for window in windows)))

    def examples(self, prepared: Mlm) -> Any:
        return self.records("train")

    def features(
        self, prepared: Mlm, example: Any, rng: np.random.Generator
    ) -> pipeline.Arrays | None:
        masked = self._masked(prepared.codec, example, rng)
        return masked[rng.integers(len(masked))] if masked else None

    def rows(self, prepared: Mlm) -> pipeline.Rows:
        masked = max(self.masking.most, self.length // 8 * self.pack)
        names = ("masked_places", "masked_tokens", "masked_kinds")
        lengths = {"encoder_tokens": self.length} | dict.fromkeys(names, masked)
        return pipeline.Rows(lengths, self.pack)

    def init(self, prepared: Mlm, key: Array) -> Any:
        one = jnp.ones((1, 1), jnp.int32)
        batch = dict.fromkeys(("encoder_tokens", "encoder_segment_ids", "encoder_positions"), one)
        return prepared.bert.init(key, batch, one)["params"]

    def pretrained(self, prepared: Mlm) -> Mapping[str, np.ndarray]:
        if not self.pretrained_model:
            return {}
        vocabulary = prepared.codec.vocabulary
        return bert_initial_weights(self.pretrained_model, self.network, vocabulary, with_head=True)

    def loss(
        self, prepared: Mlm, params: Any, batch: Mapping[str, Array], key: Array | None
    ) -> Measures:
        return _loss(prepared.bert, params, batch, key)

    def check(self, prepared: Mlm, split: str) -> None:
        rng = np.random.default_rng(0)
        for name, said in (("train", "training"), (split, split)):
            if not any(self._masked(prepared.codec, r, rng) for r in self.records(name)):
                raise DrsparseError(f"no {said} term has a token of {self.masking.kinds} to mask")

    def evaluate(self, prepared: Mlm, params: Any, split: str) -> dict[str, float]:
        rng, lengths = np.random.default_rng(0), self.rows(prepared).lengths
        masked = [x for r in self.records(split) for x in self._masked(prepared.codec, r, rng)]
        batches = list(pipeline.each_once(masked, lengths, _EVALUATION_ROWS))

        def measure(own: Sequence[pipeline.Arrays]) -> list[Measures]:
            return list(jax.tree.map(float, _compiled_loss(prepared.bert).map(params, own)))

        return means(hosts.shared_out(batches, measure))


@functools.lru_cache(maxsize=1)
def _compiled_loss(bert: Bert) -> OnDevices:
    return OnDevices(lambda params, batch: _loss(bert, params, batch, None))


def _loss(bert: Bert, params: Any, batch: Mapping[str, Array], key: Array | None) -> Measures:
    """Returns the cross-entropy and the accuracy of the masked tokens, in all and by kind."""
    segments, kinds = batch["masked_segment_ids"], batch["masked_kinds"]
    # A masked token's place counts from the start of its example, which packing has moved.
    starts = segment_mask(segments, batch["encoder_segment_ids"]).argmax(axis=-1)
    logits: Array = bert.apply(  # type: ignore[assignment]
        {"params": params},
        batch,
        starts + batch["masked_places"],
        rngs={} if key is None else {"dropout": key},
    )
    loss, right = cross_entropy(logits, batch["masked_tokens"], jnp.bool_(True))
    real = segments > 0
    by_kind = {f"accuracy/{name}": (right, real & (kinds == i)) for i, name in enumerate(KINDS)}
    return sums({"accuracy": (right, real), "loss": (loss, real), **by_kind})
