import dataclasses

import jax
import numpy as np
import pytest
from flax import traverse_util

from drsparse.errors import DrsparseError
from drsparse.models.pretrained import bert_weights, pretrained_file
from drsparse.models.stack import Stack
from drsparse.tasks.configuration import configure
from drsparse.tasks.vocabularies import BertVocabulary
from drsparse.text.words import split_words
from tests import small


@pytest.fixture(scope="module")
def network():
    small.cached(small.MINILM, "model.safetensors")
    return configure(["runs/gmb_laptop.gin"], ["MODEL_DIR=unused"]).task.network


def test_our_encoder_gives_the_states_that_transformers_does(network):
    torch = pytest.importorskip("torch")
    transformers = pytest.importorskip("transformers")
    folder, text = (
        pretrained_file(small.MINILM, "config.json").parent,
        "Müller's U.S. visa expired.",
    )
    vocabulary = BertVocabulary(str(folder)).build([])
    pieces = [index for word in split_words(text) for index in vocabulary.split_word(word)]
    ids = np.array([[*vocabulary.start_ids, *pieces, vocabulary.end_id]])
    assert ids[0].tolist() == transformers.AutoTokenizer.from_pretrained(folder).encode(text)

    params = traverse_util.unflatten_dict(bert_weights(str(folder), network.encoder), sep="/")
    ours, _ = jax.jit(Stack(network.encoder, np.float32).apply)(
        {"params": params["encoder"]},
        params["embedding"]["embedding"][ids],
        np.arange(ids.size)[None],
        np.ones((1, ids.size, ids.size), bool),
    )
    theirs = transformers.AutoModel.from_pretrained(folder)(torch.tensor(ids)).last_hidden_state
    np.testing.assert_allclose(ours, theirs.detach().numpy(), atol=1e-4)


def test_an_encoder_of_another_shape_is_told_what_to_set(network):
    wrong = dataclasses.replace(network.encoder, heads=6)
    with pytest.raises(DrsparseError, match=r"set encoder/StackConfig\.heads = 12"):
        bert_weights(small.MINILM, wrong)


def test_a_model_that_cannot_be_fetched_is_named():
    with pytest.raises(DrsparseError, match=r"cannot fetch config\.json of 'nobody/nothing'"):
        pretrained_file("nobody/nothing", "config.json")
