"""The task of writing a text's term, token by token."""

import contextlib
import dataclasses
import functools
import logging
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from jaxtyping import Array

from drsparse.corpora import pipeline, treebank
from drsparse.corpora.corpus import Corpus
from drsparse.errors import DrsparseError
from drsparse.formats import Entry
from drsparse.formats.term import written_tokens
from drsparse.logic.clausal.clauses import Dialect
from drsparse.logic.tokens import to_tokens
from drsparse.logic.wellformed import tokens_fault
from drsparse.models.transformer import TransformerConfig
from drsparse.parsers import directory
from drsparse.parsers.seq2seq import dialects, storage
from drsparse.parsers.seq2seq.codec import Codec, CodecConfig
from drsparse.parsers.seq2seq.model import DECODER_FEATURES, ENCODER_FEATURES, Seq2Seq
from drsparse.parsers.seq2seq.parser import Seq2SeqParser
from drsparse.parsers.seq2seq.search import SearchConfig
from drsparse.settings import Magnitude, Positive, Share
from drsparse.tasks.codecs import learn_codec, learn_codec_of_pairs
from drsparse.tasks.constituent_swaps import ConstituentSwapper
from drsparse.tasks.corpus_task import CorpusTask
from drsparse.tasks.evaluation import metrics, predict
from drsparse.tasks.initialisers import Initialiser
from drsparse.tasks.vocabularies import VocabularySource
from drsparse.training.task import Measures

_log = logging.getLogger(__name__)


@dataclasses.dataclass(frozen=True)
class Seq2SeqTask(CorpusTask[Seq2SeqParser]):
    """Trains the seq2seq parser on texts and their meanings: terms, clauses or SBN.

    Attributes:
        lengths: The length of a row of `inputs` and of `targets`. Training leaves out longer
            examples, and evaluation does not.
        pack: Whether a row may hold several examples.
        starts: Initialisers, such as a pretrained encoder. Where two set a weight, the later wins.
        recombined: The share of examples in which constituents are swapped for others of their
            category, if the corpus has derivations.
    """

    KIND = storage.KIND

    network: TransformerConfig
    vocabulary: VocabularySource
    lengths: dict[str, Positive]
    codec: CodecConfig = dataclasses.field(default_factory=CodecConfig)
    search: SearchConfig = dataclasses.field(default_factory=SearchConfig, compare=False)
    pack: bool = True
    starts: tuple[Initialiser, ...] = ()
    label_smoothing: Share = 0.0
    z_loss: Magnitude = 0.0
    recombined: Share = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        _rows(self.lengths)  # Which checks them.

    def prepare(self) -> Seq2SeqParser:
        records = self._records()
        model = Seq2Seq(self.network, self._learn_codec(records))
        by_sentence = not self.corpus.name.lower().endswith("/document")
        parser = Seq2SeqParser(storage.Parts(model, self.search, by_sentence, self.corpus.dialect))
        left_out = [record for record in records if self.features(parser, record) is None]
        ill_formed = sum(
            tokens_fault(self._tokens(record), model.codec.term_grammar) is not None
            for record in left_out
        )
        _log.info(
            "training on %d of %d examples: %d are over the length limit, and %d ill-formed%s",
            len(records) - len(left_out),
            len(records),
            len(left_out) - ill_formed,
            ill_formed,
            "" if self.corpus.has("term") else " or outside the decoder's grammar",
        )
        if len(left_out) == len(records):
            raise DrsparseError("no training example fits; raise TASK_FEATURE_LENGTHS")
        return parser

    def store(self, prepared: Seq2SeqParser, folder: Path) -> None:
        storage.write(folder, prepared.parts)

    def load(self, folder: Path) -> Seq2SeqParser:
        return Seq2SeqParser(storage.read(folder, self.KIND)._replace(search=self.search))

    def _records(self) -> Any:
        """Returns the training examples, each with its `text` and what `_tokens` reads."""
        if isinstance(self.corpus, Corpus) and self.corpus.has("term"):
            return self.corpus.split("train", ("text", "term"))
        return [
            {"text": entry.text or "", "tokens": _entry_tokens(entry, self.corpus.dialect)}
            for entry in self.corpus.entries("train")
        ]

    def _tokens(self, record: Mapping[str, Any]) -> Sequence[str]:
        """Returns the tokens of a record's term, or none if it has no term."""
        return written_tokens(record["term"]) if "term" in record else record["tokens"]

    def _learn_codec(self, records: Any) -> Codec:
        if isinstance(self.corpus, Corpus) and self.corpus.has("term"):
            return learn_codec(self.corpus, self.vocabulary, self.codec)
        if not (pairs := [(r["text"], r["tokens"]) for r in records if r["tokens"]]):
            raise DrsparseError("no training example is well-formed; `drsparse check` says why")
        grammar = dialects.grammar_of(self.corpus.dialect)
        return learn_codec_of_pairs(pairs, grammar, self.vocabulary, self.codec)

    def examples(self, prepared: Seq2SeqParser) -> Any:
        corpus = self.corpus
        if not (self.recombined and isinstance(corpus, Corpus) and corpus.has("derivation")):
            return self._records()
        sentences = treebank.sentences(corpus, "train")
        swapper = ConstituentSwapper([s.derivation for s in sentences if s.derivation])
        records = sorted(corpus.split("train", ("id", "text", "term")), key=lambda r: r["id"])
        return [r | {"swap": functools.partial(swapper.swap, n)} for n, r in enumerate(records)]

    def features(
        self, prepared: Seq2SeqParser, example: Any, rng: np.random.Generator | None = None
    ) -> pipeline.Arrays | None:
        if rng is not None and "swap" in example and rng.random() < self.recombined:
            with contextlib.suppress(DrsparseError):  # The new term is nested too deeply.
                if swapped := self._augmented(prepared.model, *example["swap"](rng)):
                    return swapped
        return features_within(prepared.model, example["text"], self._tokens(example), self.lengths)

    def _augmented(
        self, model: Seq2Seq, text: str, tokens: Sequence[str]
    ) -> pipeline.Arrays | None:
        """Returns the arrays of a made-up example, unless the model cannot write it."""
        features = features_within(model, text, tokens, self.lengths)
        return features if features and model.is_typed(features) else None

    def rows(self, prepared: Seq2SeqParser) -> pipeline.Rows:
        return _rows(self.lengths, self.pack)

    def check(self, prepared: Seq2SeqParser, split: str) -> None:
        """Does nothing, since `prepare` has already refused a corpus with no usable example."""

    def init(self, prepared: Seq2SeqParser, key: Array) -> Any:
        return prepared.model.init(key)

    def pretrained(self, prepared: Seq2SeqParser) -> Mapping[str, np.ndarray]:
        sources = (start.weights(prepared.model) for start in self.starts)
        return {path: values for weights in sources for path, values in weights.items()}

    def loss(
        self, prepared: Seq2SeqParser, params: Any, batch: Mapping[str, Array], key: Array | None
    ) -> Measures:
        return prepared.model.loss(params, batch, key, self.label_smoothing, self.z_loss)

    def save(self, folder: Path, params: Any, facts: dict[str, Any]) -> None:
        super().save(folder, params, {**facts, "lengths": self.lengths})

    def evaluate(self, prepared: Seq2SeqParser, params: Any, split: str) -> dict[str, float]:
        prepared.params = params
        return metrics(*predict(prepared, self.corpus.entries(split)))


def _entry_tokens(entry: Entry, dialect: Dialect) -> list[str]:
    term = dialects.to_term(entry.meaning, dialect)
    return to_tokens(term) if term else []


def features_within(
    model: Seq2Seq, text: str, tokens: Sequence[str], lengths: Mapping[str, int]
) -> pipeline.Arrays | None:
    """Returns an example's arrays, unless the model cannot write it within `lengths`."""
    if not model.codec.can_write(tokens):
        return None
    features = model.features(text, tokens)
    return features if _rows(lengths).fits(features) else None


def _rows(lengths: Mapping[str, int], pack: bool = True) -> pipeline.Rows:
    return pipeline.Rows.of_sides(lengths, ENCODER_FEATURES, DECODER_FEATURES, pack)


def fitting(folder: Path) -> Callable[[Entry], bool]:
    """Returns whether an example is within the lengths that a model was trained with."""
    parts, lengths = storage.read(folder), directory.read_facts(folder)["lengths"]

    def fits(entry: Entry) -> bool:
        tokens = _entry_tokens(entry, parts.dialect)
        return features_within(parts.model, entry.text or "", tokens, lengths) is not None

    return fits
