"""What a CCG model keeps in its directory: a neural supertagger, a log-linear one, or both."""

import dataclasses
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors
import safetensors.numpy

from drsparse.ccg.lexicon import Lexicon
from drsparse.ccg.log_linear import LogLinearTagger
from drsparse.ccg.markov import Markov
from drsparse.ccg.search import ChartParser
from drsparse.ccg.tagging import Product, Supertagger
from drsparse.errors import DrsparseError
from drsparse.files import replacing
from drsparse.models.lexical import LexicalConfig
from drsparse.parsers import directory
from drsparse.parsers.ccg.tagger import NeuralTagger
from drsparse.parsers.lexical.pieces import Pieces

KIND = "ccg"
LOG_LINEAR = "log_linear.safetensors"  # The places and values of the weights that are not 0.
_ROUNDING_STEP = 1 / 16


class Parts(NamedTuple):
    """The parts of a CCG model. It has a neural supertagger, a log-linear one, or both.

    Attributes:
        share: If there are both, the log-linear tagger's weight in their `Product`.
    """

    chart: ChartParser
    neural: NeuralTagger | None = None
    log_linear: LogLinearTagger | None = None
    share: float = 0.0

    @property
    def tagger(self) -> Supertagger:
        """The model's supertagger, or the product of its two."""
        if self.neural and self.log_linear:
            return Product(self.neural, self.log_linear, self.share)
        if tagger := self.neural or self.log_linear:
            return tagger
        raise DrsparseError("the model has no supertagger")


@dataclasses.dataclass(frozen=True)
class _Stage:
    """The shape of one of the log-linear tagger's two Markov models."""

    features: list[str]
    tags: int


@dataclasses.dataclass(frozen=True)
class _Stored:
    lexicon: Lexicon
    chart: ChartParser
    network: LexicalConfig | None = None
    has_brackets: bool = False
    stages: tuple[_Stage, _Stage] | None = None
    dictionary: dict[str, list[int]] = dataclasses.field(default_factory=dict)
    share: float = 0.0


def write(folder: Path, parts: Parts) -> None:
    """Writes a model to a directory, except for the neural network's weights."""
    folder.mkdir(parents=True, exist_ok=True)
    fields: dict[str, Any] = {"share": parts.share}
    if neural := parts.neural:
        neural.pieces.write(folder)
        fields |= {"network": neural.config, "has_brackets": neural.has_brackets}
    if tagger := parts.log_linear:
        arrays, models = {}, (tagger.classes, tagger.items)
        for number, model in enumerate(models):
            arrays[f"places{number}"] = places = np.flatnonzero(model.weights).astype(np.uint32)
            arrays[f"values{number}"] = model.weights.ravel()[places]
        with replacing(folder / LOG_LINEAR) as partial:
            partial.write_bytes(safetensors.numpy.save(arrays))
        stages = tuple(_Stage([*model.features], model.weights.shape[1]) for model in models)
        fields |= {"stages": stages, "dictionary": tagger.dictionary}
    stored = _Stored(parts.tagger.lexicon, parts.chart, **fields)
    directory.write_settings(folder, KIND, stored, indent=-1)


def read(folder: Path) -> Parts:
    """Reads a model from a directory, except for the neural network's weights."""
    stored = directory.read_settings(folder, KIND, _Stored)
    parts = Parts(stored.chart, share=stored.share)
    if stored.network:
        pieces = Pieces.read(folder)
        neural = NeuralTagger(stored.network, stored.lexicon, pieces, stored.has_brackets)
        parts = parts._replace(neural=neural)
    if stored.stages:
        classes, items = _read_stages(folder / LOG_LINEAR, stored.stages)
        tagger = LogLinearTagger(stored.lexicon, classes, items, stored.dictionary)
        parts = parts._replace(log_linear=tagger)
    return parts


def _read_stages(path: Path, stages: tuple[_Stage, ...]) -> list[Markov]:
    try:
        arrays, models = safetensors.numpy.load(path.read_bytes()), []
        for number, stage in enumerate(stages):
            weights = np.zeros((len(stage.features) + 1, stage.tags), np.float32)
            weights.ravel()[arrays[f"places{number}"]] = arrays[f"values{number}"]
            models.append(Markov({name: row for row, name in enumerate(stage.features)}, weights))
    except (safetensors.SafetensorError, LookupError):
        raise DrsparseError("is damaged, or of another model", path=path) from None
    return models


def coarsen(folder: Path) -> None:
    """Rounds the log-linear weights, if there are any, so that they take half the room."""
    if not (path := folder / LOG_LINEAR).exists():
        return
    arrays = safetensors.numpy.load_file(path)
    for number in range(len(arrays) // 2):
        rounded = (np.round(arrays[f"values{number}"] / _ROUNDING_STEP) * _ROUNDING_STEP).astype(
            np.float16
        )
        arrays[f"places{number}"] = arrays[f"places{number}"][rounded != 0]
        arrays[f"values{number}"] = rounded[rounded != 0]
    path.write_bytes(safetensors.numpy.save(arrays))


def load(folder: Path) -> Parts:
    """Reads a model from a directory, with the neural network's weights."""
    parts = read(folder)
    if parts.neural:
        parts.neural.params = directory.read_weights(folder)
    return parts
