"""The task of writing a text's term, token by token."""

import dataclasses
import logging
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import grain
import jax
import numpy as np
from jaxtyping import Array

from drsparse.corpora import pipeline
from drsparse.corpora.corpus import Corpus
from drsparse.errors import DrsparseError
from drsparse.logic.terms import Constant, subterms
from drsparse.logic.tokens import to_tokens
from drsparse.logic.wellformed import term_fault
from drsparse.models.transformer import TransformerConfig
from drsparse.parsers import directory
from drsparse.parsers.seq2seq import storage
from drsparse.parsers.seq2seq.codec import Codec, CodecConfig, fit_codec
from drsparse.parsers.seq2seq.model import DECODER_FEATURES, ENCODER_FEATURES, Seq2Seq
from drsparse.parsers.seq2seq.parser import Seq2SeqParser
from drsparse.parsers.seq2seq.search import SearchConfig
from drsparse.settings import Magnitude, Positive, Settings, Share
from drsparse.tasks.evaluation import gold_term, metrics, predict
from drsparse.tasks.starts import Start
from drsparse.tasks.vocabularies import VocabularySource
from drsparse.text.lemmas import learn_lemmas
from drsparse.text.words import split_words
from drsparse.training.task import Measures, Task

_log = logging.getLogger(__name__)


@dataclasses.dataclass(frozen=True)
class Seq2SeqTask(Settings, Task):
    """Trains the seq2seq parser on a corpus of texts and terms.

    Attributes:
        lengths: The length of a row of `inputs` and of `targets`. Training leaves out longer
            examples, and evaluation does not.
        pack: Whether a row may hold several examples.
        starts: What to start from besides random weights. The later one wins.
    """

    corpus: Corpus
    network: TransformerConfig
    vocabulary: VocabularySource
    lengths: dict[str, Positive]
    codec: CodecConfig = dataclasses.field(default_factory=CodecConfig)
    search: SearchConfig = dataclasses.field(default_factory=SearchConfig, compare=False)
    pack: bool = True
    starts: tuple[Start, ...] = ()
    label_smoothing: Share = 0.0
    z_loss: Magnitude = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.lengths.keys() != {"inputs", "targets"}:
            raise DrsparseError("TASK_FEATURE_LENGTHS must be like {'inputs': 128, 'targets': 512}")

    @property
    def parser(self) -> Seq2SeqParser:
        """The parser that `prepare` made."""
        parser: Seq2SeqParser = self.__dict__["parser"]
        return parser

    def fingerprint(self, eval_split: str) -> str:
        return "".join(self.corpus.digest(split)[:8] for split in ("train", eval_split))

    def prepare(self, folder: Path) -> None:
        known = (folder / directory.SETTINGS).exists()
        model = storage.read(folder)[0] if known else Seq2Seq(self.network, self._fit_codec())
        self.__dict__["parser"] = Seq2SeqParser(model, self.search)
        if not known:
            self._count_examples()
        storage.write(folder, model, self.search)

    def _fit_codec(self) -> Codec:
        records = list(self.corpus.split("train", ("id", "text", "term", "tokens", "lemmas")))
        pairs = (pair for r in records for pair in zip(r["tokens"], r["lemmas"], strict=True))

        def words() -> Iterator[str]:
            for record in records:
                yield from split_words(record["text"])
                yield from (t.text for t in subterms(gold_term(record)) if isinstance(t, Constant))

        examples = ((record["text"], to_tokens(gold_term(record))) for record in records)
        return fit_codec(self.codec, self.vocabulary.build(words()), learn_lemmas(pairs), examples)

    def _count_examples(self) -> None:
        records = self.corpus.split("train", ("id", "text", "term"))
        left_out = [record for record in records if self._featurise(record) is None]
        ill_formed = sum(term_fault(gold_term(record)) is not None for record in left_out)
        _log.info(
            "training on %d of %d examples: %d are over the length limit, and %d ill-formed",
            len(records) - len(left_out),
            len(records),
            len(left_out) - ill_formed,
            ill_formed,
        )
        if len(left_out) == len(records):
            raise DrsparseError("no training example fits; raise TASK_FEATURE_LENGTHS")

    def _featurise(self, record: Mapping[str, str]) -> pipeline.Arrays | None:
        term, model = gold_term(record), self.parser.model
        tokens = to_tokens(term)
        if term_fault(term) or not model.codec.can_name(term):
            return None
        features = model.features(record["text"], tokens)
        fits = all(len(features[name]) <= limit for name, limit in self._lengths().items())
        return features if fits else None

    def _lengths(self) -> dict[str, int]:
        inputs = dict.fromkeys(ENCODER_FEATURES, self.lengths["inputs"])
        return inputs | dict.fromkeys(DECODER_FEATURES, self.lengths["targets"])

    def init(self, key: Array) -> Any:
        return self.parser.model.init(key)

    def pretrained(self) -> Mapping[str, np.ndarray]:
        sources = (start.weights(self.parser.model) for start in self.starts)
        return {path: values for weights in sources for path, values in weights.items()}

    def batches(self, size: int, seed: int, host: int, hosts: int) -> grain.IterDataset[Any]:
        return pipeline.batches(
            self.corpus.split("train", ("id", "text", "term")),
            self._featurise,
            self._lengths(),
            batch_size=size,
            seed=seed,
            pack=self.pack,
            host=host,
            hosts=hosts,
        )

    def loss(self, params: Any, batch: Mapping[str, Array], key: Array | None) -> Measures:
        return self.parser.model.loss(params, batch, key, self.label_smoothing, self.z_loss)

    def evaluate(self, params: Any, split: str) -> dict[str, float]:
        self.parser.params = jax.device_put(params)
        return metrics(*predict(self.parser, self.corpus, split))

    def save(self, folder: Path, params: Any, facts: dict[str, Any]) -> None:
        directory.write_weights(folder, params, {**facts, "corpus": self.corpus.name})

    def saved_facts(self, folder: Path) -> dict[str, Any]:
        return directory.read_facts(folder)
