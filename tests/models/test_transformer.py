import flax.linen as nn
import jax
import numpy as np
import optax
import pytest
from flax import traverse_util
from jax.experimental import checkify

from drsparse.corpora import pipeline
from drsparse.models import layers
from drsparse.models.losses import cross_entropy
from drsparse.parsers.seq2seq.codec import CodecConfig
from drsparse.parsers.seq2seq.model import DECODER_FEATURES, ENCODER_FEATURES
from tests import small


def shapes(model):
    params = nn.unbox(jax.eval_shape(model.init, jax.random.key(0)))
    return {path: x.shape for path, x in traverse_util.flatten_dict(params, sep="/").items()}


def rows(model, pack):
    """Returns a batch that holds each of the small examples once."""
    lengths = dict.fromkeys(ENCODER_FEATURES, 48) | dict.fromkeys(DECODER_FEATURES, 160)
    features = [model.features(*example) for example in small.TOKENS]
    dataset = pipeline.pack_rows(pipeline.in_order(features), lengths, pack=pack)
    [batch] = dataset.batch(2)
    assert len(batch["decoder_segment_ids"]) == (1 if pack else 2)
    return batch


@pytest.mark.parametrize(("tying", "matrices"), [("three_way", 1), ("two_way", 2), ("none", 3)])
def test_tying_decides_how_many_vocabulary_matrices_there_are(tying, matrices):
    model = small.model(tying=tying)
    assert sum(shape[0] >= model.codec.size for shape in shapes(model).values()) == matrices


def test_an_embedding_of_another_width_is_projected():
    found = shapes(small.model())
    assert found["encoder_projection/kernel"] == found["decoder_projection/kernel"] == (24, 16)
    assert found["output_projection/kernel"] == (16, 24)


@pytest.mark.parametrize(
    ("config", "options"),
    [
        (CodecConfig(), {"coverage": True, "tying": "decoder", "shapes_layer": 1}),
        (CodecConfig(), {}),
        (small.PLAIN, {}),
    ],
)
def test_packed_and_unpacked_batches_give_the_same_loss(config, options):
    model = small.model(config, **options)
    params = small.random_params(model, 0, 0.3)
    loss = jax.jit(lambda batch: model.loss(params, batch, None, 0.1, 1e-4)["loss"])
    (packed, tokens), (unpacked, same_tokens) = loss(rows(model, True)), loss(rows(model, False))
    assert tokens == same_tokens > 0
    assert 0 < packed / tokens < 10
    assert float(packed) == pytest.approx(float(unpacked), rel=1e-5)


def test_no_operation_of_the_loss_makes_a_nan_that_would_stop_a_debug_run():
    model = small.model()
    checked = checkify.checkify(lambda p, b: model.loss(p, b, None, 0.1, 0), checkify.nan_checks)
    error, _ = jax.jit(checked)(small.random_params(model, 0, 0.3), rows(model, True))
    assert error.get() is None


def test_bfloat16_computes_nearly_the_same_from_float32_weights():
    exact, rough = small.model(dtype="float32"), small.model(dtype="bfloat16")
    weights = jax.tree.leaves(jax.eval_shape(rough.init, jax.random.key(0)))
    assert {str(x.dtype) for x in weights} == {"float32"}
    params, batch = small.random_params(rough, 0, 0.3), rows(exact, True)
    one, other = (
        jax.jit(m.loss, static_argnums=(3, 4))(params, batch, None, 0, 0) for m in (exact, rough)
    )
    assert one["loss"][0] != other["loss"][0]
    assert float(one["loss"][0]) == pytest.approx(float(other["loss"][0]), rel=0.02)


def test_an_accelerator_computes_in_bfloat16(monkeypatch):
    assert layers.compute_dtype("auto") == np.float32
    monkeypatch.setattr(jax, "default_backend", lambda: "tpu")
    assert layers.compute_dtype("auto") == jax.numpy.bfloat16


def test_the_loss_is_optaxs_over_the_allowed_classes_less_the_targets_entropy():
    logits, allowed = np.array([1.0, 50.0, -2.0, 0.5]), np.array([True, False, True, True])
    smoothed = np.array([0.05, 0.9, 0.05])
    expected = optax.softmax_cross_entropy(logits[allowed], smoothed) + smoothed @ np.log(smoothed)
    loss, right = cross_entropy(logits, np.array(2), allowed, label_smoothing=0.1)
    assert float(loss) == pytest.approx(float(expected), rel=1e-5)
    assert not right


def test_dropout_drops_its_share_independently():
    class Drop(nn.Module):
        def __call__(self):
            return [layers.dropout(self, np.ones((400, 256)), 0.25) for _ in range(2)]

    first, second = jax.device_get(Drop().apply({}, rngs={"dropout": jax.random.key(0)}))
    assert first.mean() == pytest.approx(1, abs=0.01)
    for other in (second, np.roll(first, 1, 0), np.roll(first, 1, 1)):
        assert ((first == 0) & (other == 0)).mean() == pytest.approx(0.25**2, abs=0.004)
