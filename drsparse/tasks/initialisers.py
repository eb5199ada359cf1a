"""Initialisers, which give a seq2seq model pretrained weights in place of random ones."""

import abc
import dataclasses
from collections.abc import Mapping

import numpy as np

from drsparse.errors import DrsparseError
from drsparse.models.layers import StackConfig
from drsparse.models.pretrained import bert_weights
from drsparse.parsers.seq2seq.model import Seq2Seq
from drsparse.settings import Settings
from drsparse.tasks.vocabularies import BertVocabulary
from drsparse.text.vocabulary import Vocabulary


class Initialiser(abc.ABC):
    @abc.abstractmethod
    def weights(self, model: Seq2Seq) -> Mapping[str, np.ndarray]:
        """Returns values for parameters, by path, or raises if they do not fit the model.

        An array may have fewer rows than its parameter. NaN keeps the random value.
        """


@dataclasses.dataclass(frozen=True)
class PretrainedEncoder(Settings, Initialiser):
    """A BERT, by its name on the hub or its folder, as the encoder and the embedding."""

    model: str

    def weights(self, model: Seq2Seq) -> Mapping[str, np.ndarray]:
        config = model.config
        if config.embedding_width != (width := config.encoder.width):
            raise DrsparseError(
                f"to fit {self.model}, set TransformerConfig.embedding_width = {width}"
            )
        return bert_initial_weights(self.model, config.encoder, model.codec.vocabulary)


def bert_initial_weights(
    model: str, config: StackConfig, vocabulary: Vocabulary, with_head: bool = False
) -> dict[str, np.ndarray]:
    """Returns a BERT's weights, for a network whose symbols are in BERT's unused slots."""
    if vocabulary.pieces != BertVocabulary(model).build([]).pieces:
        raise DrsparseError(
            "the pretrained encoder needs its own vocabulary; set VOCABULARY = "
            f"@BertVocabulary() and BertVocabulary.model = {model!r}"
        )
    weights = bert_weights(model, config, with_head)
    # Those slots were only ever trained to be improbable, and are too alike to tell apart.
    for path in weights.keys() & {"embedding/embedding", "output_bias"}:
        weights[path][vocabulary.spare_ids] = np.nan
    return weights
