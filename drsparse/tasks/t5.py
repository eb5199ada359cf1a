"""A pretrained T5 as the initialiser of a seq2seq parser."""

import dataclasses
from collections.abc import Mapping

import flax.linen as nn
import jax
import numpy as np
from flax import traverse_util

from drsparse.errors import DrsparseError
from drsparse.models.hub import has_file
from drsparse.models.t5 import EMBEDDING, OUTPUT_EMBEDDING, is_t5x, t5_weights
from drsparse.parsers.seq2seq.codec import Codec
from drsparse.parsers.seq2seq.model import Seq2Seq
from drsparse.settings import Settings
from drsparse.tasks.initialisers import Initialiser
from drsparse.tasks.vocabularies import T5Vocabulary
from drsparse.text.vocabulary import T5Pieces

# What the typed switches add to T5's inputs and logits. From zero, they change neither.
_SILENT = ("shape_embedding", "type_embedding", "pointer_input", "pointer_query")


@dataclasses.dataclass(frozen=True)
class PretrainedT5(Settings, Initialiser):
    """A T5 as the whole network: a name on the hub, a Hugging Face folder or a t5x checkpoint."""

    model: str

    def weights(self, model: Seq2Seq) -> Mapping[str, np.ndarray]:
        params = nn.unbox(jax.eval_shape(model.init, jax.random.key(0)))
        shapes = {path: x.shape for path, x in traverse_util.flatten_dict(params, sep="/").items()}
        weights = t5_weights(self.model, model.config, shapes)
        self._check_vocabulary(model.codec, len(weights[EMBEDDING]))
        for path in weights.keys() & {EMBEDDING, OUTPUT_EMBEDDING}:
            weights[path] = _with_symbols(weights[path], model.codec)
        return weights | {
            path: np.zeros(shape, np.float32)
            for path, shape in shapes.items()
            if path.startswith(_SILENT)
        }

    def _check_vocabulary(self, codec: Codec, rows: int) -> None:
        ours = codec.vocabulary
        fits = isinstance(ours, T5Pieces) and len(ours.pieces) <= rows
        if is_t5x(self.model) or not has_file(self.model, T5Pieces.file_name):
            source = "its SentencePiece file"
        else:
            source = repr(self.model)
            fits = fits and ours.pieces == T5Vocabulary(self.model).build([]).pieces
        if not fits:
            raise DrsparseError(
                f"{self.model} needs its own vocabulary; set VOCABULARY = @T5Vocabulary() "
                f"and T5Vocabulary.model to {source}"
            )


def _with_symbols(pretrained: np.ndarray, codec: Codec) -> np.ndarray:
    """Returns a row for each of the codec's ids. A symbol starts as the mean of its name's pieces.

    T5's own rows past its pieces are sentinels and padding, too alike to serve as symbols.
    """
    vocabulary, inventory = codec.vocabulary, codec.inventory
    table = np.zeros((codec.size, pretrained.shape[1]), np.float32)
    table[: len(vocabulary.pieces)] = pretrained[: len(vocabulary.pieces)]
    for name, index in [*inventory.symbols.items(), *inventory.constants.items()]:
        table[index] = pretrained[vocabulary.split_word(name)].mean(axis=0)
    return table
