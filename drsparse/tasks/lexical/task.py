"""The task of picking each word's template, and linking and filling the nodes."""

import dataclasses
import functools
import itertools
import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import grain
import jax
import numpy as np
from jaxtyping import Array

import drsparse
from drsparse.corpora import pipeline
from drsparse.corpora.corpus import Corpus
from drsparse.errors import DrsparseError
from drsparse.formats import format_meaning
from drsparse.logic.clauses import Dialect
from drsparse.parsers import directory
from drsparse.parsers.lexical import storage
from drsparse.parsers.lexical.graph import Graph
from drsparse.parsers.lexical.model import Lexical
from drsparse.parsers.lexical.parser import LexicalParser
from drsparse.parsers.lexical.search import LinkConfig
from drsparse.settings import Positive, Share
from drsparse.tasks.corpus_task import CorpusTask
from drsparse.tasks.evaluation import metrics, predict
from drsparse.tasks.lexical import examples
from drsparse.tasks.lexical.features import LENGTHS, Noise, featurise
from drsparse.tasks.lexical.invention import Inventor
from drsparse.tasks.lexical.loss import loss
from drsparse.tasks.lexical.starts import LexicalStart
from drsparse.training.task import Measures

_FEWEST = 256  # Examples in an epoch. Grain takes 65,536 / n rounds to shuffle one of n.
_log = logging.getLogger(__name__)


@dataclasses.dataclass
class _Prepared:
    parser: LexicalParser
    examples: list[tuple[Graph, Inventor]]


@dataclasses.dataclass(frozen=True)
class LexicalTask(CorpusTask):
    """Trains the lexical parser on SBN or on clauses.

    Attributes:
        mixture: More corpora of the same release, each with how often an epoch goes through it.
            The score is the mean over those that have the split.
    """

    start: LexicalStart
    mixture: dict[str, Positive] = dataclasses.field(default_factory=dict)
    noise: Noise = dataclasses.field(default_factory=Noise)
    links: LinkConfig = dataclasses.field(default_factory=LinkConfig, compare=False)
    label_smoothing: Share = 0.05

    @functools.cached_property
    def _corpora(self) -> dict[Corpus, int]:
        names = {self.corpus.name: 1} | self.mixture
        corpora = {Corpus(name, self.corpus.data_dir): repeats for name, repeats in names.items()}
        if len(releases := {corpus.release for corpus in corpora}) > 1:
            raise DrsparseError(
                f"the mixture has the releases {' and '.join(sorted(releases))}, and each one's "
                "training set holds the others' test sentences; keep to one"
            )
        return corpora

    @property
    def _prepared(self) -> _Prepared:
        prepared: _Prepared = self.__dict__["prepared"]
        return prepared

    @property
    def model(self) -> Lexical:
        """The model that `prepare` made."""
        return self._prepared.parser.model

    def fingerprint(self, eval_split: str) -> str:
        others = (corpus.digest("train")[:8] for corpus in self._corpora if corpus != self.corpus)
        return super().fingerprint(eval_split) + "".join(others)

    def prepare(self, folder: Path) -> None:
        if self.corpus.dialect is Dialect.GMB:
            raise DrsparseError("the lexical parser learns from SBN or clauses, not from terms")
        dialect, own_roles = self.start.dialect(self.corpus.dialect), self.corpus.release == "own"
        read = functools.partial(examples.read_graphs, dialect=dialect, own_roles=own_roles)
        groups = [read(corpus.entries("train")) for corpus in self._corpora]
        graphs = list(itertools.chain.from_iterable(groups))
        config, inventory, pieces = self.start.parts(graphs, dialect)
        aligned = iter(examples.aligned_windows(graphs, inventory, pieces.count))
        mixed: list[tuple[Graph, Inventor]] = []
        for group, repeats in zip(groups, self._corpora.values(), strict=True):
            windows = list(itertools.chain.from_iterable(itertools.islice(aligned, len(group))))
            if not self.start.has_counted:
                inventory.learn(windows)
            inventor = Inventor(windows if dialect is Dialect.SBN else [], self.noise)
            mixed += [(window, inventor) for window in windows] * repeats
        if not mixed:
            raise DrsparseError("no example is well-formed; `drsparse check` says why")
        # A run that resumes keeps the inventory that its weights are indexed by.
        resumes = (folder / directory.SETTINGS).exists()
        model = storage.read(folder)[0] if resumes else Lexical(config, inventory, pieces)
        _log.info(
            "training on %d examples, with %d templates", len(mixed), len(inventory.templates)
        )
        storage.write(folder, model, self.links)
        self.__dict__["prepared"] = _Prepared(LexicalParser(model, self.links), mixed)

    def _featurise(
        self, example: tuple[Graph, Inventor], chance: np.random.Generator
    ) -> pipeline.Arrays | None:
        graph, inventor = example
        invented = inventor.instead_of(graph, chance)
        arrays = invented and featurise(self.model, invented, self.noise, chance)
        return arrays or featurise(self.model, graph, self.noise, chance)

    def init(self, key: Array) -> Any:
        method = functools.partial(loss, self.model, 0)
        return self.model.network.init(key, self.first_batch(), method=method)["params"]

    def pretrained(self) -> Mapping[str, np.ndarray]:
        return self.start.weights()

    def batches(self, size: int, seed: int, lane: int, lanes: int) -> grain.IterDataset[Any]:
        records = self._prepared.examples * max(1, _FEWEST // len(self._prepared.examples))
        return pipeline.batches(records, self._featurise, LENGTHS, size, seed, True, lane, lanes)

    def loss(self, params: Any, batch: Mapping[str, Array], key: Array | None) -> Measures:
        method = functools.partial(loss, self.model, self.label_smoothing)
        return dict(self.model.apply(method, params, batch, key))

    def evaluate(self, params: Any, split: str) -> dict[str, float]:
        self._prepared.parser.params = jax.device_put(params)
        scores = {c.name: self._score(c, split) for c in self._corpora if split in c.splits}
        if len(scores) == 1:
            return scores[self.corpus.name]
        each = {name: own["official_f1"] for name, own in scores.items()}
        faults = sum(own["ill_formed"] for own in scores.values())
        return {"official_f1": sum(each.values()) / len(each), **each, "ill_formed": faults}

    def _score(self, corpus: Corpus, split: str) -> dict[str, float]:
        parses, gold = predict(self._prepared.parser, corpus.entries(split))
        if self.model.inventory.dialect is not corpus.dialect:  # SBN, learned from clauses.
            gold = [drsparse.read_one(format_meaning(m, "sbn"), "sbn").meaning for m in gold]
        return metrics(parses, gold)
