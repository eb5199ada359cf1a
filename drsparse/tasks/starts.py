"""Where a seq2seq model's first weights come from, other than chance."""

import abc
import dataclasses
from collections.abc import Mapping

import numpy as np

from drsparse.errors import DrsparseError
from drsparse.models.pretrained import bert_weights
from drsparse.parsers.seq2seq.model import Seq2Seq
from drsparse.settings import Settings
from drsparse.tasks.vocabularies import BertVocabulary


class Start(abc.ABC):
    @abc.abstractmethod
    def weights(self, model: Seq2Seq) -> Mapping[str, np.ndarray]:
        """Returns values for parameters, by path, or raises if they do not fit the model.

        An array may have fewer rows than its parameter. NaN keeps the random value.
        """


@dataclasses.dataclass(frozen=True)
class PretrainedEncoder(Settings, Start):
    """A BERT, by its name on the hub or its folder, as the encoder and the embedding."""

    model: str

    def weights(self, model: Seq2Seq) -> Mapping[str, np.ndarray]:
        vocabulary, config = model.codec.vocabulary, model.config
        if vocabulary.pieces != BertVocabulary(self.model).build([]).pieces:
            raise DrsparseError(
                "the pretrained encoder needs its own vocabulary; set VOCABULARY = "
                f"@BertVocabulary() and BertVocabulary.model = {self.model!r}"
            )
        if config.embedding_width != config.encoder.width:
            raise DrsparseError(
                f"to fit {self.model}, set TransformerConfig.embedding_width = {config.encoder.width}"
            )
        weights = bert_weights(self.model, config.encoder)
        # The unused slots were never trained, and are too alike to serve as our symbols.
        weights["embedding/embedding"][vocabulary.spare_ids] = np.nan
        return weights
