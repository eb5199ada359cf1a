"""The task of picking each word's template, and linking and filling the nodes."""

import dataclasses
import functools
import itertools
import logging
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from jaxtyping import Array

import drsparse
from drsparse.corpora import pipeline
from drsparse.corpora.corpus import Corpus
from drsparse.errors import DrsparseError
from drsparse.formats import format_meaning
from drsparse.logic.clausal.clauses import Dialect
from drsparse.models.lexical import LexicalConfig
from drsparse.parsers.lexical import storage
from drsparse.parsers.lexical.graph import Graph
from drsparse.parsers.lexical.inventory import Inventory
from drsparse.parsers.lexical.model import Lexical
from drsparse.parsers.lexical.parser import LexicalParser
from drsparse.parsers.lexical.pieces import Pieces
from drsparse.parsers.lexical.search import LinkConfig
from drsparse.settings import Positive, Share
from drsparse.tasks.corpus_task import CorpusTask, read_examples, write_examples
from drsparse.tasks.evaluation import metrics, predict
from drsparse.tasks.lexical import examples, mixture, passage_features
from drsparse.tasks.lexical.features import LENGTHS, Noise, featurise
from drsparse.tasks.lexical.initialisers import LexicalInitialiser
from drsparse.tasks.lexical.loss import loss
from drsparse.tasks.lexical.passages import Passage
from drsparse.tasks.lexical.phrases import PhraseFinder
from drsparse.tasks.lexical.recombination import Recombiner
from drsparse.training.task import Measures

_FEWEST = 256  # Examples in an epoch. Grain takes 65,536 / n rounds to shuffle one of n.
_Parts: TypeAlias = tuple[LexicalConfig, Inventory, Pieces]
_Contents: TypeAlias = Mapping[Corpus, Sequence[Graph] | Sequence[Passage]]
_log = logging.getLogger(__name__)


class _Example(NamedTuple):
    """A window or passage to train on. An epoch takes it with the probability `share`."""

    content: Graph | Passage
    share: float
    recombiner: Recombiner | None = None


class _Prepared(NamedTuple):
    """The parser, and each corpus's aligned windows or passages."""

    parser: LexicalParser
    contents: _Contents


@dataclasses.dataclass(frozen=True)
class LexicalTask(CorpusTask[_Prepared]):
    """Trains the lexical parser on SBN or on clauses.

    Attributes:
        mixture: More corpora, each with how often an epoch goes through it, such as 2 or 0.5. The
            first corpus may be among them. The score is the mean over those with meanings that
            have the split.
        replayed: Corpora of the mixture that the starting model has learned from. They keep it
            from forgetting, and are neither counted again nor scored.
        rarest_template: How often the examples must have a new template for the model to get it.
    """

    corpus: Corpus
    start: LexicalInitialiser
    mixture: dict[str, float | int] = dataclasses.field(default_factory=dict)
    noise: Noise = dataclasses.field(default_factory=Noise)
    links: LinkConfig = dataclasses.field(default_factory=LinkConfig, compare=False)
    label_smoothing: Share = 0.05
    replayed: tuple[str, ...] = ()
    rarest_template: Positive = 1

    @functools.cached_property
    def _corpora(self) -> dict[Corpus, float]:
        """Each corpus to train on, with how often an epoch goes through it."""
        names = {self.corpus.name: 1} | self.mixture
        corpora = {Corpus(name, self.corpus.data_dir): repeats for name, repeats in names.items()}
        if min(corpora.values()) <= 0:
            raise DrsparseError("each corpus of the mixture needs a number above 0")
        if len(releases := {corpus.release for corpus in corpora if corpus.is_pmb}) > 1:
            raise DrsparseError(
                f"the mixture has the releases {' and '.join(sorted(releases))}, and each one's "
                "training set holds the others' test sentences; keep to one"
            )
        return corpora

    def fingerprint(self, eval_split: str) -> str:
        others = (corpus.digest("train")[:8] for corpus in self._corpora if corpus != self.corpus)
        return super().fingerprint(eval_split) + "".join(others)

    def prepare(self) -> _Prepared:
        if self.corpus.dialect is Dialect.GMB:
            raise DrsparseError("the lexical parser learns from SBN or clauses, not from terms")
        dialect = self.start.dialect(self.corpus.dialect)
        read = self._passages if self.start.has_word_heads else self._windows
        (config, inventory, pieces), groups = read(dialect)
        graphs = [
            graph
            for corpus, group in groups.items()
            if corpus.name not in self.replayed
            for content in group
            for graph in _graphs(content)
        ]
        if not graphs:
            raise DrsparseError("no example is well-formed; `drsparse check` says why")
        if self.start.has_counted:
            inventory.forget_counts()
        inventory.learn(graphs, self.rarest_template)
        size = round(sum(len(groups[corpus]) * times for corpus, times in self._corpora.items()))
        _log.info("training on %d examples, with %d templates", size, len(inventory.templates))
        model = Lexical(config, inventory, pieces)
        return _Prepared(LexicalParser(model, self.links, self.start.calibration()), groups)

    def resume(self, folder: Path) -> _Prepared:
        """Prepares the examples again, but keeps the inventory that indexes the weights."""
        model, _, calibration = storage.read(folder)
        return self.prepare()._replace(parser=LexicalParser(model, self.links, calibration))

    def store(self, prepared: _Prepared, folder: Path) -> None:
        storage.write(folder, prepared.parser.model, self.links, prepared.parser.calibration)
        write_examples(folder, [prepared.contents[corpus] for corpus in self._corpora])

    def load(self, folder: Path) -> _Prepared:
        parser = LexicalParser(*storage.read(folder))
        kind: Any = list[list[Passage]] if parser.model.config.word_heads else list[list[Graph]]
        return _Prepared(parser, dict(zip(self._corpora, read_examples(folder, kind), strict=True)))

    def _passages(self, dialect: Dialect) -> tuple[_Parts, _Contents]:
        """Returns the parts of a model with word heads, and each corpus's passages."""
        if dialect is not Dialect.SBN:
            raise DrsparseError("word heads are for SBN; set LexicalConfig.word_heads = None")
        _, inventory, pieces = parts = self.start.parts([], dialect)
        return parts, mixture.read_mixture(list(self._corpora), inventory, pieces.count)

    def _windows(self, dialect: Dialect) -> tuple[_Parts, _Contents]:
        """Returns the parts of a model without word heads, and each corpus's aligned windows."""
        graphs = {}
        for corpus in self._corpora:
            if corpus.has("document"):
                raise DrsparseError(
                    f"{corpus.name} has no meanings, so it needs a model with word heads"
                )
            pairs = examples.read_pairs(corpus.entries("train"), dialect, corpus.release == "own")
            graphs[corpus] = [graph for _, graph in pairs]
        every = list(itertools.chain.from_iterable(graphs.values()))
        _, inventory, pieces = parts = self.start.parts(every, dialect)
        aligned = iter(examples.aligned_windows(every, inventory, pieces.count))
        return parts, {
            corpus: list(itertools.chain.from_iterable(itertools.islice(aligned, len(own))))
            for corpus, own in graphs.items()
        }

    def examples(self, prepared: _Prepared) -> list[_Example]:
        is_sbn, mixed = prepared.parser.model.inventory.dialect is Dialect.SBN, []
        for corpus, repeats in self._corpora.items():
            contents, copies = prepared.contents[corpus], math.ceil(repeats)
            windows = [content for content in contents if isinstance(content, Graph)]
            recombines = windows and self.noise.recombined and is_sbn
            recombiner = Recombiner(windows, PhraseFinder(windows)) if recombines else None
            mixed += [_Example(own, repeats / copies, recombiner) for own in contents] * copies
        return mixed * max(1, _FEWEST // len(mixed))

    def features(
        self, prepared: _Prepared, example: _Example, rng: np.random.Generator
    ) -> pipeline.Arrays | None:
        (content, share, recombiner), model = example, prepared.parser.model
        if share < 1 and rng.random() >= share:
            return None
        if not isinstance(content, Graph):
            return passage_features.featurise(model, content, self.noise, rng)
        is_grown = recombiner and rng.random() < self.noise.recombined
        grown = recombiner.grow(content, rng) if recombiner and is_grown else None
        arrays = grown and featurise(model, grown, self.noise, rng)
        return arrays or featurise(model, content, self.noise, rng)

    def rows(self, prepared: _Prepared) -> pipeline.Rows:
        has_passages = prepared.parser.model.config.word_heads
        return pipeline.Rows(passage_features.LENGTHS if has_passages else LENGTHS)

    def init(self, prepared: _Prepared, key: Array) -> Any:
        """Traces the loss on a row with one example, since packing a real batch is slow."""
        model, rng = prepared.parser.model, np.random.default_rng(0)
        arrays = next(
            filter(None, (self.features(prepared, e, rng) for e in self.examples(prepared)))
        )
        rows = pipeline.pack_rows(
            pipeline.in_order([arrays]), self.rows(prepared).lengths, pack=True, bins=1
        )
        [batch] = rows.batch(1)
        return model.network.init(key, batch, method=functools.partial(loss, model, 0))["params"]

    def pretrained(self, prepared: _Prepared) -> Mapping[str, np.ndarray]:
        return self.start.weights()

    def loss(
        self, prepared: _Prepared, params: Any, batch: Mapping[str, Array], key: Array | None
    ) -> Measures:
        model = prepared.parser.model
        method = functools.partial(loss, model, self.label_smoothing)
        return dict(model.apply(method, params, batch, key))

    def evaluate(self, prepared: _Prepared, params: Any, split: str) -> dict[str, float]:
        (parser := prepared.parser).params = params
        scored = (c for c in self._corpora if not c.has("document") and c.name not in self.replayed)
        scores = {c.name: _score(parser, c, split) for c in scored if split in c.splits}
        if len(scores) == 1:
            return scores[self.corpus.name]
        each = {name: next(iter(own.values())) for name, own in scores.items()}
        faults = sum(own["ill_formed"] for own in scores.values())
        return {"official_f1": sum(each.values()) / len(each), **each, "ill_formed": faults}


def _score(parser: LexicalParser, corpus: Corpus, split: str) -> dict[str, float]:
    parses, gold = predict(parser, corpus.entries(split))
    if parser.model.inventory.dialect is not corpus.dialect:  # SBN, learned from clauses.
        gold = [drsparse.read_one(format_meaning(m, "sbn"), "sbn").meaning for m in gold]
    return metrics(parses, gold)


def _graphs(content: Graph | Passage) -> list[Graph]:
    if isinstance(content, Graph):
        return [content]
    return [sentence.graph for sentence in content if sentence.graph.nodes]
