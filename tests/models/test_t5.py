import json
import re

import flax.linen as nn
import jax
import numpy as np
import pytest
import safetensors.numpy
from flax import traverse_util

import drsparse
from drsparse.corpora import pipeline
from drsparse.errors import DrsparseError
from drsparse.models.hub import pretrained_file
from drsparse.models.relative_positions import buckets
from drsparse.parsers import directory
from drsparse.parsers.seq2seq.codec import CodecConfig, fit_codec
from drsparse.parsers.seq2seq.model import DECODER_FEATURES, ENCODER_FEATURES, Seq2Seq
from drsparse.parsers.seq2seq.search import Search, SearchConfig
from drsparse.tasks.configuration import configure
from drsparse.tasks.t5 import PretrainedT5
from drsparse.tasks.vocabularies import T5Vocabulary
from tests import small, tiny_t5

pytestmark = pytest.mark.xdist_group("t5")

TEXT = "The farmer who owns a grey donkey did not beat it in Oslo on 3 May 2003."


@pytest.fixture(scope="module")
def transformers():
    pytest.importorskip("torch")
    return pytest.importorskip("transformers")


def parameters(model, weights):
    """Returns the weights, with ones for the parameters that they leave random."""
    shapes = nn.unbox(jax.eval_shape(model.init, jax.random.key(0)))
    flat = {
        path: np.ones(x.shape, x.dtype)
        for path, x in traverse_util.flatten_dict(shapes, sep="/").items()
    }
    for path, values in weights.items():
        flat[path][: len(values)] = values
    return traverse_util.unflatten_dict(flat, sep="/")


def our_logits(model, params, text, classes):
    batch = model.source_batch([model.codec.source(text)], 1, 96)
    places = np.arange(len(classes))[None]
    batch |= {
        "decoder_input_tokens": np.array([classes]),
        "decoder_positions": places,
        "decoder_slots": places % len(model.classes.table),
        "decoder_segment_ids": np.ones_like(places),
    }
    return np.asarray(jax.jit(model.network.apply)({"params": params}, batch)[0])


def their_logits(transformers, folder, source, inputs):
    import torch

    theirs = transformers.T5ForConditionalGeneration.from_pretrained(folder).eval()
    with torch.no_grad():
        output = theirs(torch.tensor([source]), decoder_input_ids=torch.tensor([inputs]))
    return output.logits[0].numpy()


@pytest.mark.parametrize("version", ["1.0", "1.1"])
def test_real_weights_give_the_logits_that_transformers_does(version, transformers):
    task = tiny_t5.task(tiny_t5.MODEL_FILES[version], "CodecConfig.split_softmax=False")
    [start] = task.starts
    folder = pretrained_file(small.cached(start.model, "model.safetensors"), "config.json").parent
    model = Seq2Seq(
        task.network, fit_codec(task.codec, task.vocabulary.build([]), {}, small.TOKENS)
    )
    source = model.codec.source(TEXT).ids
    inputs = [0, *model.codec.source("Der Bauer hat seinen grauen Esel nicht geschlagen.").ids]
    ours = our_logits(model, parameters(model, start.weights(model)), TEXT, inputs)
    theirs = their_logits(transformers, folder, source, inputs)
    difference = abs(ours[:, :32_000] - theirs[:, :32_000]).max()
    print(f"{start.model}: logits differ by up to {difference:.1e}")
    assert difference < 1e-4


@pytest.mark.parametrize("version", ["1.0", "1.1"])
def test_a_t5x_checkpoint_with_every_typed_switch_on_starts_as_t5(version, transformers, tmp_path):
    model = tiny_t5.model(version)
    assert model.codec.config == CodecConfig()
    checkpoint = tiny_t5.write_msgpack(tmp_path, tiny_t5.t5x_arrays(version))
    params = parameters(model, tiny_t5.load(checkpoint, version))
    text = small.EXAMPLES[0][0]
    source, outputs = model.codec.source(text), model.classes.outputs
    pieces = outputs[outputs < len(model.codec.vocabulary.pieces)]
    # Further than the last bucket's edge, and with a copy, which T5 reads as its first piece.
    inputs = [0, *np.random.default_rng(0).choice(pieces, 140).tolist()]
    classes, pointer = model.classes.of_ids(inputs), max(source.forms)
    classes[5], inputs[5] = len(outputs) + pointer, source.ids[pointer // model.classes.forms]
    ours = our_logits(model, params, text, classes)
    folder = tiny_t5.write_hugging_face(tmp_path / "theirs", version)
    theirs = their_logits(transformers, folder, source.ids, inputs)
    np.testing.assert_allclose(ours[:, : len(pieces)], theirs[:, pieces], rtol=0, atol=1e-4)
    assert not ours[:, len(outputs) :].any()


@pytest.mark.parametrize("version", ["1.0", "1.1"])
def test_a_folder_that_transformers_saved_in_shards_loads_the_same(version, transformers, tmp_path):
    folder = tiny_t5.write_hugging_face(tmp_path / "whole", version)
    theirs = transformers.T5ForConditionalGeneration.from_pretrained(folder)
    theirs.save_pretrained(shards := tmp_path / "shards", max_shard_size="30KB")
    (shards / "spiece.model").write_bytes(tiny_t5.vocabulary().content)
    assert len(list(shards.glob("*.safetensors"))) > 1
    np.testing.assert_equal(tiny_t5.load(shards, version), tiny_t5.load(folder, version))


def test_weights_stored_in_bfloat16_are_widened(tmp_path):
    arrays = {name: x.astype("bfloat16") for name, x in tiny_t5.hugging_face_arrays().items()}
    safetensors.numpy.save_file(arrays, tiny_t5.write_hugging_face(tmp_path) / "model.safetensors")
    scale = tiny_t5.load(tmp_path)["encoder/output_norm/scale"]
    assert scale.dtype == np.float32
    assert scale.tolist() == arrays["encoder.final_layer_norm.weight"].tolist()


@pytest.mark.parametrize("two_sided", [False, True])
def test_every_offset_falls_in_the_bucket_that_transformers_gives_it(two_sided, transformers):
    import torch

    offsets = np.arange(-300, 300)
    attention = transformers.models.t5.modeling_t5.T5Attention
    theirs = attention._relative_position_bucket(torch.tensor(offsets), two_sided, 32, 128)
    assert buckets(offsets, 32, 128, two_sided).tolist() == theirs.tolist()


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("small", 60_506_624),
        ("base", 222_903_552),
        ("1_1_small", 76_961_152),
        ("1_1_base", 247_577_856),
    ],
)
def test_each_shipped_t5_has_its_published_size(name, size):
    network = tiny_t5.task(f"models/t5_{name}.gin").network
    model = Seq2Seq(network, fit_codec(CodecConfig(), tiny_t5.vocabulary(), {}, small.TOKENS))
    params = nn.unbox(jax.eval_shape(model.init, jax.random.key(0)))
    stacks = sum(x.size for x in jax.tree.leaves([params["encoder"], params["decoder"]]))
    tables = params.keys() & {"embedding", "decoder_embedding", "output_embedding"}
    assert stacks + len(tables) * 32_128 * network.embedding_width == size


def test_a_symbol_starts_from_the_pieces_of_its_name(tmp_path):
    codec, weights = tiny_t5.model().codec, tiny_t5.load(tiny_t5.write_hugging_face(tmp_path))
    pieces, stored = codec.vocabulary.split_word("agent"), tiny_t5.hugging_face_arrays()
    for ours, theirs in [("embedding", "shared"), ("output_embedding", "lm_head")]:
        row = weights[f"{ours}/embedding"][codec.inventory.constants["agent"]]
        np.testing.assert_allclose(row, stored[f"{theirs}.weight"][pieces].mean(axis=0))


def test_packed_and_unpacked_examples_have_the_same_loss():
    model = tiny_t5.model("1.1", "StackConfig.layers=1")
    params = small.random_params(model, 0, 0.3)
    lengths = dict.fromkeys(ENCODER_FEATURES, 64) | dict.fromkeys(DECODER_FEATURES, 160)
    examples = [model.features(*example) for example in small.TOKENS]
    loss = jax.jit(lambda row: model.loss(params, row, None, 0, 0)["loss"][0])
    packed, apart = (
        list(
            map(loss, pipeline.pack_rows(pipeline.in_order(examples), lengths, pack=pack).batch(1))
        )
        for pack in (True, False)
    )
    assert (len(packed), len(apart)) == (1, 2)
    assert float(packed[0]) == pytest.approx(float(sum(apart)), rel=1e-5)


def test_beams_that_share_a_cache_score_as_one_pass_of_the_decoder_does():
    plain = [f"CodecConfig.{name}=False" for name in ("copy", "split_softmax")]
    model = tiny_t5.model(
        "1.1", "StackConfig.layers=1", "TransformerConfig.type_embeddings=False", *plain
    )
    params, text = small.random_params(model, 1, 0.7), small.EXAMPLES[0][0]
    search = Search(model, SearchConfig(beams=3, max_length=30, typed=False))
    [beams] = search(params, [model.source_batch([model.codec.source(text)], 1, 96)])
    found, total = (each[0, 0] for each in beams)
    assert model.classes.end not in found
    scores = jax.nn.log_softmax(our_logits(model, params, text, [0, *found[:-1]]))
    assert total == pytest.approx(np.asarray(scores)[range(30), found].sum(), rel=1e-5)


def test_a_t5x_checkpoint_fine_tunes_on_a_mesh_and_then_parses_by_itself(tmp_path):
    arrays = {name: x for name, x in tiny_t5.t5x_arrays().items() if "layers_1" not in name}
    checkpoint = tiny_t5.write_orbax(tmp_path / "t5x", arrays)
    (pieces := tmp_path / "sentencepiece.model").write_bytes(tiny_t5.vocabulary().content)
    bindings = [
        *tiny_t5.BINDINGS,
        "StackConfig.layers=1",
        f"PRETRAINED={checkpoint}",
        f"T5Vocabulary.model={pieces}",
        f"MODEL_DIR={tmp_path / 'run'}",
        "TASK_FEATURE_LENGTHS={'inputs': 96, 'targets': 160}",
        "TRAIN_STEPS=2",
        "SearchConfig.max_length=12",
        "Partitioning.num_partitions=2",
    ]
    configure(["runs/demo.gin", "models/t5_1_1_small.gin"], bindings).train()
    trained = directory.read_weights(tmp_path / "run/model")["decoder"]["relative_bias"]
    moved = abs(trained["embedding"] - arrays["decoder/relpos_bias/rel_embedding"].T)
    assert 0 < moved.max() < 0.01
    pieces.unlink()
    parser = drsparse.load(tmp_path / "run")
    assert parser.model.codec.vocabulary.kind == "t5"
    assert parser.parse(["Dogs saw ¬Oslo."])[0].fault is None


def refusal(*arguments):
    with pytest.raises(DrsparseError) as caught:
        tiny_t5.load(*arguments)
    [line] = str(caught.value).splitlines()
    return line


def test_the_bindings_that_a_misfit_is_given_make_it_fit(tmp_path):
    checkpoint = tiny_t5.write_inline(tmp_path, tiny_t5.t5x_arrays("1.1"))
    wrong = ["StackConfig.heads=4", "decoder/StackConfig.layers=3", "StackConfig.biases=True"]
    cause, bindings = refusal(checkpoint, "1.0", *wrong).split("; set ")
    assert cause == f"the network does not fit {checkpoint}"
    fitted = tiny_t5.load(checkpoint, "1.0", *wrong, *bindings.split(", "))
    np.testing.assert_equal(fitted, tiny_t5.load(checkpoint, "1.1"))


KERNEL = "decoder/layers_1/mlp/wi_1/kernel"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({KERNEL: np.zeros((16, 30))}, f"{KERNEL} has shape (16, 30), not (16, 32)"),
        ({KERNEL: None}, f"has no {KERNEL}"),
        ({KERNEL: np.full((16, 32), np.nan)}, f"{KERNEL} holds numbers that are not finite"),
        ({"token_embedder/embedding": np.zeros(4)}, "has shape (4,), not (any, any)"),
        ({"encoder/layers_0/mlp/wo/bias": np.zeros(16)}, "mlp/wo/bias, which T5 does not"),
        ({"encoder/encoder/relpos_bias/rel_embedding": np.zeros((2, 2, 32))}, "scalable_t5"),
        ({"decoder/layers_0/relpos_bias/rel_embedding": np.zeros((2, 32))}, "scalable_t5"),
    ],
)
def test_a_checkpoint_that_is_no_whole_t5_is_refused(changes, cause, tmp_path):
    arrays = {name: x for name, x in (tiny_t5.t5x_arrays() | changes).items() if x is not None}
    assert cause in refusal(tiny_t5.write_inline(tmp_path, arrays))


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("config.json", b"{", r"config\.json: is damaged"),
        ("config.json", b'{"model_type": "bert"}', "is a bert model"),
        ("config.json", b'{"model_type": "t5", "feed_forward_proj": "gated-silu"}', "gated-silu"),
        ("model.safetensors", b"\x10\0\0", r"model\.safetensors: is damaged"),
        ("model.safetensors", None, "is missing; .* save the model as safetensors"),
        ("model.safetensors", safetensors.numpy.save({}), r"has no shared\.weight"),
        ("spiece.model", b"\x0a\xff", "is not a whole SentencePiece model"),
        ("spiece.model", b"", "SentencePiece"),
    ],
)
def test_a_folder_that_is_no_whole_t5_is_refused(file, content, cause, tmp_path):
    (tiny_t5.write_hugging_face(tmp_path) / file).unlink()
    if content is not None:
        (tmp_path / file).write_bytes(content)
    assert re.search(cause, refusal(tmp_path))


def test_a_folder_without_pieces_takes_them_from_elsewhere(tmp_path):
    (tiny_t5.write_hugging_face(tmp_path) / "spiece.model").unlink()
    assert PretrainedT5(str(tmp_path)).weights(tiny_t5.model())
    with pytest.raises(DrsparseError, match=r"is missing.*set T5Vocabulary\.model"):
        T5Vocabulary(str(tmp_path)).build([])


def test_a_shard_outside_the_folder_is_refused(tmp_path):
    folder = tiny_t5.write_hugging_face(tmp_path / "model")
    (folder / "model.safetensors").rename(tmp_path / "shard.safetensors")
    index = {"weight_map": {"shared.weight": "../shard.safetensors"}}
    (folder / "model.safetensors.index.json").write_text(json.dumps(index))
    assert "'../shard.safetensors' lies outside the folder" in refusal(folder)


def test_another_vocabulary_is_refused(tmp_path):
    model = Seq2Seq(tiny_t5.model().config, small.codec())
    with pytest.raises(DrsparseError, match="needs its own vocabulary; set VOCABULARY"):
        PretrainedT5(str(tiny_t5.write_hugging_face(tmp_path))).weights(model)
