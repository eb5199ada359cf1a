"""The task of writing English for a meaning. It uses nothing that a task of your own could not."""

import dataclasses
import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import flax.linen as nn
import jax
import numpy as np
import sacrebleu
from flax import traverse_util
from jaxtyping import Array

import drsparse
from drsparse.corpora import pipeline
from drsparse.corpora.corpus import BaseCorpus
from drsparse.errors import DrsparseError
from drsparse.formats import Entry
from drsparse.generation.codec import Codec
from drsparse.generation.generator import Generator
from drsparse.generation.model import DECODER_FEATURES, ENCODER_FEATURES, GenerationConfig, Model
from drsparse.generation.prompt import HINTS, SYMBOLS, prompt
from drsparse.logic.sbn.sbn_shaping import to_sbn
from drsparse.models.t5 import EMBEDDING, OUTPUT_EMBEDDING, t5_weights
from drsparse.models.transformer import TransformerConfig
from drsparse.settings import Positive
from drsparse.tasks.corpus_task import CorpusTask
from drsparse.tasks.vocabularies import T5Vocabulary
from drsparse.training import hosts
from drsparse.training.task import Measures

_log = logging.getLogger(__name__)


@dataclasses.dataclass(frozen=True)
class GenerationTask(CorpusTask[Model]):
    """Fine-tunes a T5 to write the texts of `corpus` from their meanings.

    Attributes:
        t5: A name on the hub, a Hugging Face folder or a t5x checkpoint. With none, the weights
            start at random.
        lengths: The length of a row of `inputs` and of `targets`. Training leaves out longer
            examples, and evaluation does not.
        extra_corpora: More to train on, such as the meaning bank.
        repeats: How often `corpus` is seen for each pass over `extra_corpora`.
    """

    network: TransformerConfig
    vocabulary: T5Vocabulary
    t5: str | None
    lengths: dict[str, Positive]
    extra_corpora: tuple[BaseCorpus, ...] = ()
    repeats: Positive = 1
    search: GenerationConfig = dataclasses.field(default_factory=GenerationConfig, compare=False)

    def fingerprint(self, eval_split: str) -> str:
        extra = "".join(corpus.digest("train")[:8] for corpus in self.extra_corpora)
        return super().fingerprint(eval_split) + extra

    def prepare(self) -> Model:
        codec = Codec(self.vocabulary.build([]).content, list(SYMBOLS))
        model = Model(self.network, self.search, codec)
        for corpus in (self.corpus, *self.extra_corpora):
            entries = corpus.entries("train")
            kept = sum(self.features(model, entry) is not None for entry in entries)
            _log.info("training on %d of the %d examples of %s", kept, len(entries), corpus.name)
        return model

    def store(self, prepared: Model, folder: Path) -> None:
        prepared.write(folder)

    def load(self, folder: Path) -> Model:
        stored = Model.read(folder)
        return Model(stored.config, self.search, stored.codec)

    def examples(self, prepared: Model) -> list[Entry]:
        extra = [entry for corpus in self.extra_corpora for entry in corpus.entries("train")]
        return self.corpus.entries("train") * self.repeats + extra

    def rows(self, prepared: Model) -> pipeline.Rows:
        return pipeline.Rows.of_sides(self.lengths, ENCODER_FEATURES, DECODER_FEATURES)

    def features(
        self, prepared: Model, example: Entry, rng: np.random.Generator | None = None
    ) -> pipeline.Arrays | None:
        """Returns an example's arrays, or `None` if it cannot be encoded or does not fit a row.

        A name or a number that the text words differently is spelt out in the prompt, and not
        copied.
        """
        codec, text = prepared.codec, example.text or ""
        try:
            items = prompt(to_sbn(example.meaning).meaning)
            source = codec.source(items, lambda m: not m.amount and bool(m.pattern.search(text)))
        except DrsparseError:
            return None
        if not (items and text.strip() and (target := codec.target(text, source))):
            return None
        features = prepared.features(source, target)
        return features if self.rows(prepared).fits(features) else None

    def init(self, prepared: Model, key: Array) -> Any:
        return prepared.init(key)

    def pretrained(self, prepared: Model) -> Mapping[str, np.ndarray]:
        """Returns T5's weights, with embeddings added for the symbols and the hints.

        A symbol's embedding starts as the mean of its words' pieces, and a hint's as zero.
        """
        if not self.t5:
            return {}
        params, codec = nn.unbox(jax.eval_shape(prepared.init, jax.random.key(0))), prepared.codec
        shapes = {path: x.shape for path, x in traverse_util.flatten_dict(params, sep="/").items()}
        weights = t5_weights(self.t5, prepared.config, shapes)
        if len(weights[EMBEDDING]) < len(codec.pieces):
            raise DrsparseError(f"{self.t5} needs its own vocabulary; set T5Vocabulary.model")
        for path in weights.keys() & {EMBEDDING, OUTPUT_EMBEDDING}:
            table = weights[path][: len(codec.pieces)]
            symbols = [table[codec.split(SYMBOLS[name])].mean(axis=0) for name in codec.symbols]
            weights[path] = np.concatenate([table, symbols])
        hints = np.zeros((HINTS, prepared.config.encoder.width), np.float32)
        return weights | ({"shape_embedding/embedding": hints} if self.network.word_shapes else {})

    def loss(
        self, prepared: Model, params: Any, batch: Mapping[str, Array], key: Array | None
    ) -> Measures:
        return prepared.loss(params, batch, key)

    def evaluate(self, prepared: Model, params: Any, split: str) -> dict[str, float]:
        """Returns BLEU, and how well the parser reads the meanings back. Each is from 0 to 1."""
        entries, generator = self.corpus.entries(split), Generator(prepared, params)

        def of_own(own: Any) -> list[dict[str, Any]]:
            meanings = [to_sbn(entry.meaning).meaning for entry in own]
            written = list(generator.stream(meanings))
            tallies = drsparse.score([g.read_back for g in written], meanings).official_tallies
            return [
                {
                    "text": g.text,
                    "read_back_f1": tally.f1,
                    "negations_kept": not g.added_negations,
                    "tenses_kept": not g.changes_tense,
                    "names_and_numbers_kept": not g.missing,
                }
                for g, tally in zip(written, tallies, strict=True)
            ]

        results = hosts.shared_out(entries, of_own)
        texts = [result.pop("text") for result in results]
        bleu = sacrebleu.corpus_bleu(texts, [[entry.text or "" for entry in entries]])
        means = {name: float(np.mean([result[name] for result in results])) for name in results[0]}
        return {"bleu": bleu.score / 100, **means, "documents": len(entries)}
