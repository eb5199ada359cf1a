"""The task of picking each word's lexical item, and of scoring the brackets of a derivation."""

import dataclasses
import functools
import itertools
import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import flax.linen as nn
import jax.numpy as jnp
import numpy as np
import optax
from jaxtyping import Array

from drsparse.ccg.derivations import Split, splits
from drsparse.ccg.lexicon import Lexicon
from drsparse.ccg.log_linear import LogLinearTagger
from drsparse.ccg.measures import tagging_scores
from drsparse.ccg.search import ChartSearch
from drsparse.corpora import pipeline, treebank
from drsparse.corpora.corpus import Corpus
from drsparse.errors import DrsparseError
from drsparse.models.attention import MASKED
from drsparse.models.lexical import Batch, LexicalNetwork
from drsparse.models.losses import cross_entropy, sums
from drsparse.parsers.ccg import storage
from drsparse.parsers.ccg.parser import CcgParser
from drsparse.parsers.ccg.tagger import NeuralTagger, as_words, brackets
from drsparse.parsers.lexical.model import segment_starts
from drsparse.settings import Positive, Share
from drsparse.tasks.ccg_log_linear import learn_chart
from drsparse.tasks.corpus_task import CorpusTask, read_examples, write_examples
from drsparse.tasks.evaluation import metrics, predict
from drsparse.tasks.lexical.features import Noise, draw_case, recased, tagger_features
from drsparse.tasks.lexical.initialisers import FromEncoder
from drsparse.text.words import Word
from drsparse.training.task import Measures, first_batch

# A row's arrays: those of the lexical parser's tagger, and the two that `CcgTask.features` adds.
_FEATURES = ("templates", "shown", "vectors", "features", "starts", "ends")
_log = logging.getLogger(__name__)


class _Example(NamedTuple):
    """A training sentence, with each word's lexical item and the splits of its derivation."""

    words: list[Word]
    items: list[int]  # From 1, as the network numbers them.
    splits: list[Split]


class _Prepared(NamedTuple):
    tagger: NeuralTagger
    parts: storage.Parts
    examples: list[_Example]


@dataclasses.dataclass(frozen=True)
class CcgTask(CorpusTask[_Prepared]):
    """Trains the neural supertagger. With a corpus of derivations and terms, that is a CCG parser.

    Attributes:
        start: The pretrained encoder to start from, and the network's shape.
        length: The word pieces in a row. A longer sentence is not trained on.
        log_linear_share: The weight of a quick log-linear supertagger beside the neural one. With 0
            there is none, and the model of derivations comes from counts alone, without training.
    """

    corpus: Corpus
    start: FromEncoder
    noise: Noise = dataclasses.field(default_factory=Noise)
    search: ChartSearch = dataclasses.field(default_factory=ChartSearch, compare=False)
    length: Positive = 80
    label_smoothing: Share = 0.02
    log_linear_share: Share = 0.0

    def prepare(self) -> _Prepared:
        sentences = treebank.sentences(self.corpus, "train")
        return self._indexed(self._learn(sentences), sentences)

    def resume(self, folder: Path) -> _Prepared:
        """Prepares a resumed run with its stored lexicon, which its weights are indexed by."""
        return self._indexed(storage.read(folder), treebank.sentences(self.corpus, "train"))

    def store(self, prepared: _Prepared, folder: Path) -> None:
        storage.write(folder, prepared.parts)
        write_examples(folder, prepared.examples)

    def load(self, folder: Path) -> _Prepared:
        parts = storage.read(folder)
        return _Prepared(_neural(parts), parts, read_examples(folder, list[_Example]))

    def _indexed(self, parts: storage.Parts, sentences: list[treebank.Sentence]) -> _Prepared:
        """Returns the model's parts, with an example for each sentence that fits in a row."""
        parts = parts._replace(chart=dataclasses.replace(parts.chart, search=self.search))
        tagger = _neural(parts)
        examples = [
            _Example(
                as_words(sentence.words),
                [
                    0 if (n := tagger.lexicon.index(leaf)) is None else n + 1
                    for leaf in sentence.leaves
                ],
                splits(sentence.derivation) if sentence.derivation else [],
            )
            for sentence in sentences
            if sum(map(tagger.size, sentence.words)) + 2 <= self.length
        ]
        if not examples:
            raise DrsparseError(f"no sentence fits in CcgTask.length = {self.length} pieces")
        counts = len(examples), len(sentences), len(tagger.lexicon.items)
        _log.info("training on the %d of %d sentences that fit a row, with %d items", *counts)
        return _Prepared(tagger, parts, examples)

    def _learn(self, sentences: list[treebank.Sentence]) -> storage.Parts:
        """Learns everything but the network's weights: lexicon, grammar and log-linear models."""
        leaves, helper = [sentence.leaves for sentence in sentences], None
        if self.log_linear_share:
            _log.info("training the log-linear parts first, which can take some minutes")
            helper = LogLinearTagger.train(leaves, quick=True)
        lexicon = helper.lexicon if helper else Lexicon.learn(itertools.chain(*leaves))
        has_brackets = any(sentence.derivation for sentence in sentences)
        neural = NeuralTagger(self.start.network, lexicon, self.start.pieces(), has_brackets)
        return storage.Parts(learn_chart(sentences, helper), neural, helper, self.log_linear_share)

    def examples(self, prepared: _Prepared) -> list[_Example]:
        return prepared.examples

    def rows(self, prepared: _Prepared) -> pipeline.Rows:
        return pipeline.Rows({f"encoder_{name}": self.length for name in _FEATURES})

    def features(
        self, prepared: _Prepared, example: _Example, rng: np.random.Generator
    ) -> pipeline.Arrays | None:
        """Returns an example's arrays, after random changes to its case and last punctuation mark.

        At the first piece of each right child, `encoder_starts` and `encoder_ends` give the first
        piece of its parent's first and last word.
        """
        tagger, words = prepared.tagger, recased(example.words, draw_case(self.noise, rng))
        if words[1:] and words[-1].text in ".!?" and rng.random() < self.noise.unpunctuated:
            words = words[:-1]
        source, size = tagger.source(words), len(words)
        if len(source.ids) > self.length:
            return None
        starts, ends = np.zeros((2, len(source.ids)), np.int32)
        for start, middle, end in example.splits:
            if middle < size:
                place = source.firsts[middle]
                starts[place], ends[place] = source.firsts[start], source.firsts[min(end, size) - 1]
        items = example.items[:size]
        tagged = tagger_features(source, words, items, tagger.pieces, self.noise, rng)
        return {**tagged, "encoder_starts": starts, "encoder_ends": ends}

    def _loss(self, has_brackets: bool, network: LexicalNetwork, batch: Batch) -> Measures:
        """Returns the summed loss of both tagging passes and the brackets, and the accuracies."""
        states, vectors = network.encode(batch), network.tagger.vectors()
        items, shown = batch["encoder_templates"], batch["encoder_shown"]
        hidden, first = network.tagger.first(states, vectors)
        again = network.tagger.again(batch, hidden, vectors, shown)
        choices = {
            "item": (first, items, items > 0, self.label_smoothing),
            "item_in_context": (again, items, (items > 0) & (shown == 0), self.label_smoothing),
        }
        measures, total = {}, jnp.zeros(())
        if has_brackets:
            spans, starts = brackets(network, batch, states, first.argmax(axis=-1) * (items > 0))
            offsets = segment_starts(batch["encoder_positions"])
            is_split = batch["encoder_starts"] > 0
            start, end = (batch[f"encoder_{name}"] + offsets for name in ("starts", "ends"))
            rows, columns = (nn.one_hot(x, items.shape[1]) for x in (start, end))
            gold = jnp.einsum("bms,bme->bse", rows * is_split[..., None], columns)
            total += optax.sigmoid_binary_cross_entropy(spans, gold).sum(where=spans > MASKED)
            choices["start"] = starts, start, is_split, 0
        for name, (logits, right, counts, smoothing) in choices.items():
            losses, is_right = cross_entropy(logits, right, logits > MASKED, smoothing)
            measures[f"{name}_accuracy"] = is_right, counts
            total += losses.sum(where=counts)
        return {"loss": (total, (items > 0).sum(dtype=jnp.float32)), **sums(measures)}

    def init(self, prepared: _Prepared, key: Array) -> Any:
        tagger, batch = prepared.tagger, first_batch(self.batches(prepared))
        method = functools.partial(self._loss, tagger.has_brackets)
        return tagger.network.init(key, batch, method=method)["params"]

    def pretrained(self, prepared: _Prepared) -> Mapping[str, np.ndarray]:
        return self.start.weights()

    def loss(
        self, prepared: _Prepared, params: Any, batch: Mapping[str, Array], key: Array | None
    ) -> Measures:
        network, rngs = prepared.tagger.network, {} if key is None else {"dropout": key}
        method = functools.partial(self._loss, prepared.tagger.has_brackets)
        measures: Any = network.apply({"params": params}, batch, method=method, rngs=rngs)
        return dict(measures)

    def evaluate(self, prepared: _Prepared, params: Any, split: str) -> dict[str, float]:
        prepared.tagger.params = params
        tagger, chart = prepared.parts.tagger, prepared.parts.chart
        sentences = treebank.sentences(self.corpus, split)
        scores = tagging_scores(tagger, [sentence.leaves for sentence in sentences])
        if not tagger.lexicon.has_terms:
            return scores
        return metrics(*predict(CcgParser(tagger, chart), self.corpus.entries(split))) | scores


def _neural(parts: storage.Parts) -> NeuralTagger:
    if not parts.neural:
        raise DrsparseError("MODEL_DIR holds no neural supertagger to train")
    return parts.neural
