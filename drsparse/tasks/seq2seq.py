"""The task of writing a text's term, token by token."""

import dataclasses
import logging
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import grain
import jax
import numpy as np
from jaxtyping import Array

from drsparse.corpora import pipeline
from drsparse.errors import DrsparseError
from drsparse.formats import Entry
from drsparse.formats.term import written_tokens
from drsparse.logic.tokens import to_tokens
from drsparse.logic.wellformed import term_fault
from drsparse.models.transformer import TransformerConfig
from drsparse.parsers import directory
from drsparse.parsers.seq2seq import storage
from drsparse.parsers.seq2seq.codec import Codec, CodecConfig
from drsparse.parsers.seq2seq.model import DECODER_FEATURES, ENCODER_FEATURES, Seq2Seq
from drsparse.parsers.seq2seq.parser import Seq2SeqParser
from drsparse.parsers.seq2seq.search import SearchConfig
from drsparse.settings import Magnitude, Positive, Share
from drsparse.tasks.codecs import learn_codec
from drsparse.tasks.corpus_task import CorpusTask
from drsparse.tasks.evaluation import gold_term, metrics, predict
from drsparse.tasks.starts import Start
from drsparse.tasks.vocabularies import VocabularySource
from drsparse.training.task import Measures

_log = logging.getLogger(__name__)


@dataclasses.dataclass(frozen=True)
class Seq2SeqTask(CorpusTask):
    """Trains the seq2seq parser on a corpus of texts and terms.

    Attributes:
        lengths: The length of a row of `inputs` and of `targets`. Training leaves out longer
            examples, and evaluation does not.
        pack: Whether a row may hold several examples.
        starts: What to start from besides random weights. The later one wins.
    """

    KIND = storage.KIND
    FIELD = "term"  # Where a record has its meaning.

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

    def prepare(self, folder: Path) -> None:
        if (folder / directory.SETTINGS).exists():
            self.load(folder)
        else:
            self._take(Seq2Seq(self.network, self._learn_codec()))
            self._count_examples()
        # Also on resuming, since the search may have changed.
        storage.write(folder, self.parser.model, self.search, self._by_sentence)

    def load(self, folder: Path) -> None:
        self._take(storage.read(folder, self.KIND)[0])

    def _take(self, model: Seq2Seq) -> None:
        self.__dict__["parser"] = Seq2SeqParser(model, self.search, by_sentence=self._by_sentence)

    @property
    def _by_sentence(self) -> bool:
        return not self.corpus.name.lower().endswith("/document")

    def _learn_codec(self) -> Codec:
        return learn_codec(self.corpus, self.vocabulary, self.codec)

    def _is_ill_formed(self, record: Mapping[str, str]) -> bool:
        return term_fault(gold_term(record)) is not None

    def _count_examples(self) -> None:
        records = self.corpus.split("train", ("id", "text", self.FIELD))
        left_out = [record for record in records if self._featurise(record) is None]
        ill_formed = sum(map(self._is_ill_formed, left_out))
        _log.info(
            "training on %d of %d examples: %d are over the length limit, and %d ill-formed",
            len(records) - len(left_out),
            len(records),
            len(left_out) - ill_formed,
            ill_formed,
        )
        if len(left_out) == len(records):
            raise DrsparseError("no training example fits; raise TASK_FEATURE_LENGTHS")

    def _featurise(
        self, record: Mapping[str, str], chance: np.random.Generator | None = None
    ) -> pipeline.Arrays | None:
        return features_within(
            self.parser.model, record["text"], written_tokens(record["term"]), self.lengths
        )

    def init(self, key: Array) -> Any:
        return self.parser.model.init(key)

    def pretrained(self) -> Mapping[str, np.ndarray]:
        sources = (start.weights(self.parser.model) for start in self.starts)
        return {path: values for weights in sources for path, values in weights.items()}

    def batches(self, size: int, seed: int, lane: int, lanes: int) -> grain.IterDataset[Any]:
        records = self.corpus.split("train", ("id", "text", self.FIELD))
        lengths = _row_lengths(self.lengths)
        return pipeline.batches(
            records, self._featurise, lengths, size, seed, self.pack, lane, lanes
        )

    def loss(self, params: Any, batch: Mapping[str, Array], key: Array | None) -> Measures:
        return self.parser.model.loss(params, batch, key, self.label_smoothing, self.z_loss)

    def save(self, folder: Path, params: Any, facts: dict[str, Any]) -> None:
        super().save(folder, params, {**facts, "lengths": self.lengths})

    def evaluate(self, params: Any, split: str) -> dict[str, float]:
        self.parser.params = jax.device_put(params)
        return metrics(*predict(self.parser, self.corpus.entries(split)))


def features_within(
    model: Seq2Seq, text: str, tokens: Sequence[str], lengths: Mapping[str, int]
) -> pipeline.Arrays | None:
    """Returns an example's arrays, unless the model cannot write it within `lengths`."""
    if not model.codec.can_write(tokens):
        return None
    features = model.features(text, tokens)
    fits = all(len(features[name]) <= limit for name, limit in _row_lengths(lengths).items())
    return features if fits else None


def _row_lengths(lengths: Mapping[str, int]) -> dict[str, int]:
    inputs = dict.fromkeys(ENCODER_FEATURES, lengths["inputs"])
    return inputs | dict.fromkeys(DECODER_FEATURES, lengths["targets"])


def fitting(folder: Path) -> Callable[[Entry], bool]:
    """Returns whether an example is within the lengths that a model was trained with."""
    model, lengths = storage.read(folder)[0], directory.read_facts(folder)["lengths"]
    return lambda e: features_within(model, e.text or "", to_tokens(e.meaning), lengths) is not None  # type: ignore[arg-type]
