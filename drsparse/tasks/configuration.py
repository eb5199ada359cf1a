"""The classes that gin configs can name, and the trainer that a config builds."""

from collections.abc import Sequence

import gin

from drsparse.corpora.corpus import Corpus
from drsparse.models.layers import StackConfig
from drsparse.models.transformer import TransformerConfig
from drsparse.parsers.seq2seq.codec import CodecConfig
from drsparse.parsers.seq2seq.search import SearchConfig
from drsparse.tasks.seq2seq import Seq2SeqTask
from drsparse.tasks.starts import PretrainedEncoder
from drsparse.tasks.vocabularies import BertVocabulary, TrainedVocabulary
from drsparse.training.config import Config
from drsparse.training.optimizer import Optimizer
from drsparse.training.partitioning import Partitioning
from drsparse.training.trainer import Trainer

CLASSES = (
    BertVocabulary,
    CodecConfig,
    Corpus,
    Optimizer,
    Partitioning,
    PretrainedEncoder,
    SearchConfig,
    Seq2SeqTask,
    StackConfig,
    TrainedVocabulary,
    Trainer,
    TransformerConfig,
)
for _class in CLASSES:
    gin.register(_class)


def configure(
    files: Sequence[str],
    bindings: Sequence[str] = (),
    *,
    search_paths: Sequence[str] = (),
    data_dir: str | None = None,
) -> Trainer:
    """Returns the trainer that gin files and bindings such as `TRAIN_STEPS=10` describe."""
    last = [f"Corpus.data_dir = {data_dir!r}"] if data_dir else []
    trainer: Trainer = Config(files, [*bindings, *last], search_paths).build(Trainer, CLASSES)
    return trainer
