"""Initialisers of a lexical model: from a pretrained encoder, or from a trained lexical model."""

import abc
import dataclasses
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from flax import traverse_util

from drsparse.errors import DrsparseError
from drsparse.logic.clausal.clauses import Dialect
from drsparse.models.hub import pretrained_file
from drsparse.models.lexical import LexicalConfig
from drsparse.models.pretrained import bert_weights
from drsparse.parsers import directory
from drsparse.parsers.lexical import storage
from drsparse.parsers.lexical.confidence import Calibration
from drsparse.parsers.lexical.graph import Graph
from drsparse.parsers.lexical.inventory import Inventory
from drsparse.parsers.lexical.pieces import TOKENIZER, Pieces
from drsparse.settings import Settings
from drsparse.tasks.lexical.examples import find_literals
from drsparse.tasks.lexical.mixture import LITERALS

_TABLE = "embedding/embedding"


class LexicalInitialiser(abc.ABC):
    """Gives a run the config, inventory, tokeniser and weights that it starts with."""

    has_counted = False  # Whether the inventory's counts are of the examples to train on already.

    @property
    @abc.abstractmethod
    def has_word_heads(self) -> bool: ...

    def calibration(self) -> Calibration:
        return Calibration()

    @abc.abstractmethod
    def dialect(self, theirs: Dialect) -> Dialect:
        """Returns the dialect to learn in, given that of the corpus."""

    @abc.abstractmethod
    def parts(
        self, graphs: Sequence[Graph], dialect: Dialect
    ) -> tuple[LexicalConfig, Inventory, Pieces]:
        """Returns a model's parts, with an inventory that has not counted `graphs` yet."""

    @abc.abstractmethod
    def weights(self) -> Mapping[str, np.ndarray]: ...


@dataclasses.dataclass(frozen=True)
class FromEncoder(Settings, LexicalInitialiser):
    """Starts from a BERT, RoBERTa or XLM-R, given by its name on the hub or its folder."""

    model: str
    network: LexicalConfig

    @property
    def has_word_heads(self) -> bool:
        return self.network.word_heads is not None

    def dialect(self, theirs: Dialect) -> Dialect:
        return theirs

    def parts(
        self, graphs: Sequence[Graph], dialect: Dialect
    ) -> tuple[LexicalConfig, Inventory, Pieces]:
        literals = LITERALS if self.has_word_heads else find_literals(graphs)
        return self.network, Inventory(dialect, literals), self.pieces()

    def pieces(self) -> Pieces:
        table = bert_weights(self.model, self.network.encoder)[_TABLE]
        return Pieces.from_vectors(pretrained_file(self.model, TOKENIZER).read_bytes(), table)

    def weights(self) -> Mapping[str, np.ndarray]:
        weights = bert_weights(self.model, self.network.encoder)
        del weights[_TABLE]
        return weights


@dataclasses.dataclass(frozen=True)
class FromModel(Settings, LexicalInitialiser):
    """Starts from a lexical model's folder, or by default from the bundled model.

    Its inventory grows as needed. Set `has_counted` if the model was trained on these same
    examples, so that they are not counted twice.
    """

    model_dir: str | None = None
    has_counted: bool = False

    @property
    def _folder(self) -> Path:
        return directory.find(self.model_dir or directory.BUNDLED)

    @property
    def has_word_heads(self) -> bool:
        return storage.read_settings(self._folder).network.word_heads is not None

    def calibration(self) -> Calibration:
        return storage.read_settings(self._folder).calibration

    def dialect(self, theirs: Dialect) -> Dialect:
        ours = storage.read_settings(self._folder).inventory.dialect
        if ours not in (Dialect.SBN, theirs):
            raise DrsparseError(
                f"writes the clauses of PMB {ours}, and the examples are in {theirs}; "
                "start from a model of their kind, or from one that writes SBN",
                path=self._folder,
            )
        return ours

    def parts(
        self, graphs: Sequence[Graph], dialect: Dialect
    ) -> tuple[LexicalConfig, Inventory, Pieces]:
        model = storage.read(self._folder)[0]
        return model.config, model.inventory, model.pieces

    def weights(self) -> Mapping[str, np.ndarray]:
        return dict(traverse_util.flatten_dict(directory.read_weights(self._folder), sep="/"))
