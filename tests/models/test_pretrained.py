import dataclasses
import json
from unittest import mock

import jax
import numpy as np
import pytest
from flax import traverse_util
from huggingface_hub.errors import GatedRepoError, RemoteEntryNotFoundError

from drsparse.errors import DrsparseError
from drsparse.models.bert import Bert
from drsparse.models.hub import pretrained_file
from drsparse.models.pretrained import bert_config, bert_weights
from drsparse.models.stack import Stack
from drsparse.tasks.configuration import configure
from drsparse.tasks.vocabularies import BertVocabulary
from drsparse.text.words import split_words
from tests import small


@pytest.fixture(scope="module")
def network():
    small.cached(small.MINILM, "model.safetensors")
    return configure(["runs/pmb5_seq2seq.gin"], ["MODEL_DIR=unused"]).task.network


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


@pytest.mark.parametrize(
    ("family", "dtype"), [("Bert", "float16"), ("Roberta", "bfloat16"), ("XLMRoberta", "float32")]
)
def test_our_masked_language_model_gives_the_logits_that_transformers_does(family, dtype, tmp_path):
    torch = pytest.importorskip("torch")
    transformers = pytest.importorskip("transformers")
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = getattr(transformers, f"{family}Config")(vocab_size=128, intermediate_size=32, **sizes)
    reference = getattr(transformers, f"{family}ForMaskedLM")(config).eval().requires_grad_(False)
    for parameter in reference.parameters():
        parameter.normal_(std=0.3)
    reference.to(getattr(torch, dtype)).save_pretrained(tmp_path)
    reference.float()
    ids, stack = np.array([[0, 9, 77, 5, 2]]) + 2, bert_config(str(tmp_path))
    weights = traverse_util.unflatten_dict(bert_weights(str(tmp_path), stack, True), sep="/")
    places = np.arange(5)[None]
    batch = {"encoder_tokens": ids, "encoder_positions": places, "encoder_segment_ids": ids > 0}
    ours = jax.jit(Bert(stack, 128).apply)({"params": weights}, batch, places)
    np.testing.assert_allclose(ours, reference(torch.tensor(ids)).logits.numpy(), atol=1e-4)


def test_an_encoder_of_another_shape_is_told_what_to_set(network):
    wrong = dataclasses.replace(network.encoder, heads=6)
    with pytest.raises(DrsparseError, match=r"set encoder/StackConfig\.heads = 12"):
        bert_weights(small.MINILM, wrong)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("vocab.txt", b"\xef\xbb\xbf[PAD]\r\n[CLS]\r\n[SEP]\r\ndog\r\n"),
        ("tokenizer.json", b'{"model": {"vocab": {"dog": 3, "[PAD]": 0, "[CLS]": 1, "[SEP]": 2}}}'),
    ],
)
def test_word_pieces_are_read_from_either_file_that_transformers_saves(tmp_path, name, content):
    (tmp_path / "tokenizer_config.json").write_text("{}")
    (tmp_path / name).write_bytes(content)
    assert BertVocabulary(str(tmp_path)).build([]).pieces == ["[PAD]", "[CLS]", "[SEP]", "dog"]
    (tmp_path / name).write_text("{}")
    with pytest.raises(DrsparseError, match="has no WordPieces"):
        BertVocabulary(str(tmp_path)).build([])


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({}, "has no num_hidden_layers"), ({"position_embedding_type": "relative_key"}, "relative")],
)
def test_a_config_that_is_not_a_whole_plain_berts_is_refused(tmp_path, settings, cause):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "bert", **settings}))
    with pytest.raises(DrsparseError, match=cause):
        bert_config(str(tmp_path))


@pytest.mark.parametrize(
    ("error", "advice"),
    [
        (RuntimeError(), r"\(RuntimeError\); check the name and the network"),
        (GatedRepoError("", response=mock.Mock(headers={})), "hf auth login"),
        (RemoteEntryNotFoundError("", response=mock.Mock(headers={})), "has no such file"),
    ],
)
def test_a_download_that_fails_gets_the_advice_that_fits(monkeypatch, error, advice):
    monkeypatch.setattr("huggingface_hub.hf_hub_download", mock.Mock(side_effect=error))
    with pytest.raises(DrsparseError, match=advice):
        pretrained_file("nobody/nothing", "config.json")


def test_a_model_that_cannot_be_fetched_is_named():
    with pytest.raises(DrsparseError, match=r"cannot fetch config\.json of 'nobody/nothing'"):
        pretrained_file("nobody/nothing", "config.json")
