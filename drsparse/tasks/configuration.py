"""The classes that gin configs can name, and the trainer that a config builds."""

import functools
import inspect
from collections.abc import Sequence
from typing import TypeVar

import gin
import optax

from drsparse.ccg.search import ChartSearch
from drsparse.corpora.corpus import Corpus
from drsparse.generation.model import GenerationConfig
from drsparse.models.layers import StackConfig
from drsparse.models.lexical import LexicalConfig
from drsparse.models.transformer import TransformerConfig
from drsparse.models.word_heads import WordHeadsConfig
from drsparse.parsers.lexical.search import LinkConfig
from drsparse.parsers.seq2seq.codec import CodecConfig
from drsparse.parsers.seq2seq.search import SearchConfig
from drsparse.tasks.ccg import CcgTask
from drsparse.tasks.distillation import DistilledEmbedding, Distiller
from drsparse.tasks.generation import GenerationTask
from drsparse.tasks.initialisers import PretrainedEncoder
from drsparse.tasks.lexical.features import Noise
from drsparse.tasks.lexical.initialisers import FromEncoder, FromModel
from drsparse.tasks.lexical.task import LexicalTask
from drsparse.tasks.masking import Masking
from drsparse.tasks.mlm import MlmTask
from drsparse.tasks.seq2seq import Seq2SeqTask
from drsparse.tasks.t5 import PretrainedT5
from drsparse.tasks.ulf import UlfTask
from drsparse.tasks.vocabularies import BertVocabulary, T5Vocabulary, TrainedVocabulary
from drsparse.training.config import Config
from drsparse.training.optimizer import Optimizer
from drsparse.training.partitioning import Partitioning
from drsparse.training.trainer import Trainer

_Root = TypeVar("_Root")

CLASSES = (
    BertVocabulary,
    CcgTask,
    ChartSearch,
    CodecConfig,
    Corpus,
    DistilledEmbedding,
    Distiller,
    FromEncoder,
    FromModel,
    GenerationConfig,
    GenerationTask,
    LexicalConfig,
    LexicalTask,
    LinkConfig,
    Masking,
    MlmTask,
    Noise,
    Optimizer,
    Partitioning,
    PretrainedEncoder,
    PretrainedT5,
    SearchConfig,
    Seq2SeqTask,
    StackConfig,
    T5Vocabulary,
    TrainedVocabulary,
    Trainer,
    TransformerConfig,
    UlfTask,
    WordHeadsConfig,
)
for _class in CLASSES:
    gin.register(_class)
# Optax's optimisers and schedules, by the names that its manual gives them.
for _module in (optax, optax.contrib, optax.schedules):
    for _name, _function in inspect.getmembers(_module, inspect.isfunction):
        _first = next(iter(inspect.signature(_function).parameters), "")
        if _module is optax.schedules or _first.endswith("learning_rate"):
            _home = "optax.contrib" if _module is optax.contrib else "optax"
            gin.register(_name, module=_home)(_function)


def _build(
    root: type[_Root],
    files: Sequence[str],
    bindings: Sequence[str] = (),
    *,
    search_paths: Sequence[str] = (),
    data_dir: str | None = None,
) -> _Root:
    last = [f"Corpus.data_dir = {data_dir!r}"] if data_dir else []
    built: _Root = Config(files, [*bindings, *last], search_paths).build(root)
    return built


# Each takes gin files, and bindings such as `TRAIN_STEPS=10`.
configure = functools.partial(_build, Trainer)
configure_distiller = functools.partial(_build, Distiller)
