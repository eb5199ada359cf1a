import jax
import numpy as np
import pytest

from drsparse.models import products
from drsparse.models.attention import attend
from drsparse.training.utilisation import product_flops


@pytest.mark.parametrize("length", [5, 300])
def test_causal_attention_in_blocks_is_jaxs_own(length):
    rng = np.random.default_rng(0)
    arrays = rng.normal(size=(3, 2, 2, length, 4)).astype(np.float32)
    bias = rng.normal(size=(1, 2, length, length)).astype(np.float32)
    segments = np.sort(rng.integers(3, size=(2, length)))
    mask = np.tril(segments[:, :, None] == segments[:, None])
    theirs = jax.nn.dot_product_attention(*arrays.swapaxes(2, 3), bias, mask[:, None], scale=1)
    ours = jax.jit(attend, static_argnums=5)(*arrays, mask, bias, True)
    np.testing.assert_allclose(ours, theirs.swapaxes(1, 2), atol=1e-5)


def test_rounded_products_and_their_gradients_are_near_the_exact_ones(monkeypatch):
    monkeypatch.setattr(products, "cpu_has_bfloat16", lambda: True)
    left, right = (np.random.default_rng(0).normal(size=s).astype("f") for s in [(2, 3, 8), (8, 5)])

    def results():
        value, pull = jax.vjp(lambda a, b: products.product("abi,io->abo", a, b), left, right)
        return np.concatenate([value, *pull(value)], axis=None)

    with jax.default_matmul_precision("bfloat16"):
        rounded = results()
    assert 1e-4 < np.linalg.norm(rounded - results()) / np.linalg.norm(rounded) < 1e-2


def test_a_step_costs_six_operations_for_each_weight_and_token():
    def loss(tokens, kernels):
        return jax.lax.scan(lambda x, kernel: (x @ kernel, None), tokens, kernels)[0].sum()

    step = jax.make_jaxpr(jax.grad(loss, (0, 1)))(np.ones((7, 4)), np.ones((3, 4, 4)))
    assert product_flops(step) == 6 * 7 * 48
