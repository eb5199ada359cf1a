import contextlib
import dataclasses

import jax
import numpy as np
import pytest
from flax import traverse_util

from drsparse.errors import DrsparseError
from drsparse.training.optimizer import Optimizer
from drsparse.training.partitioning import Partitioning
from tests import small

pytestmark = pytest.mark.xdist_group("step")


@pytest.fixture(scope="module")
def trainer():
    return small.trainer("unused", "BATCH_SIZE=16", "DROPOUT_RATE=0.1", "Optimizer.warmup_steps=1")


@pytest.fixture(scope="module")
def start(trainer, tmp_path_factory):
    """A first state, on the host, three batches, and the prepared task."""
    task = small.prepared(trainer, tmp_path_factory.mktemp("model"))
    with contextlib.closing(iter(task.batches(16, 0, 0, 1))) as batches:
        state = jax.device_get(trainer.stepper(task).first_state())
        return state, [next(batches) for _ in range(3)], task


def train(trainer, start, **changes):
    stepper = dataclasses.replace(trainer, **changes).stepper(start[2])
    state = jax.device_put(start[0], jax.tree.map(lambda x: x.sharding, stepper.shapes))
    history = []
    for batch in start[1]:
        state, measures = stepper.step(state, stepper.shard(batch))
        history.append([measures["loss"][0] / measures["loss"][1], measures["gradient_norm"][0]])
    return state, np.array(history)


@pytest.fixture(scope="module")
def alone(trainer, start):
    return train(trainer, start, partitioning=Partitioning(devices=1))[1]


@pytest.mark.parametrize(
    ("partitioning", "kernel", "embedding_rows"),
    [
        (Partitioning(), (16, 32), 1),
        (Partitioning(num_partitions=2), (16, 16), 2),
        (Partitioning(fully_sharded=True), (2, 32), 1),
        (Partitioning(num_partitions=2, fully_sharded=True), (4, 16), 2),
    ],
    ids=["8x1", "4x2", "8x1 fully sharded", "4x2 fully sharded"],
)
def test_every_mesh_trains_as_one_device_does(
    trainer, start, alone, partitioning, kernel, embedding_rows
):
    state, history = train(trainer, start, partitioning=partitioning)
    np.testing.assert_allclose(history, alone, rtol=1e-4)
    assert alone[-1, 0] < alone[0, 0]
    for tree in (state.params, state.optimizer[1][0].mu):
        shards = tree["decoder"]["layers_0"]["mlp"]["wi"]["kernel"].addressable_shards
        assert [shard.data.shape for shard in shards] == [kernel] * 8
        table = tree["embedding"]["embedding"]
        assert len(table.addressable_shards[0].data) == len(table) // embedding_rows


def test_microbatches_add_up_to_the_whole_batch(start, tmp_path):
    trainer = small.trainer("unused", "BATCH_SIZE=16", "Optimizer.warmup_steps=1")
    start = *start[:2], small.prepared(trainer, tmp_path)
    whole = train(trainer, start, partitioning=Partitioning(devices=1))[1]
    np.testing.assert_allclose(train(trainer, start, microbatches=2)[1], whole, rtol=1e-4)


def test_frozen_modules_keep_their_weights_and_cost_less(trainer, start):
    _, batches, task = start
    whole = dataclasses.replace(trainer, partitioning=Partitioning(devices=1))
    frozen = dataclasses.replace(whole, frozen=("embedding", "encoder/layers_0")).stepper(task)
    state, batch = frozen.first_state(), frozen.shard(batches[0])
    before = traverse_util.flatten_dict(jax.tree.map(np.array, state.params), sep="/")
    assert frozen.flops(state, batch) < (stepper := whole.stepper(task)).flops(
        stepper.shapes, batch
    )
    state, _ = frozen.step(state, batch)
    after = traverse_util.flatten_dict(state.params, sep="/")
    kept = {path for path in before if np.array_equal(before[path], after[path])}
    named = {path for path in before if path.startswith(("embedding/", "encoder/layers_0/"))}
    assert named <= kept
    assert not any(path.endswith("kernel") for path in kept - named)
    assert "embedding" not in state.optimizer[1][0].mu


def test_a_frozen_module_that_the_model_lacks_is_named(trainer, start):
    with pytest.raises(DrsparseError, match=r"names no module: 'layer_0'; did you mean 'layers_0'"):
        dataclasses.replace(trainer, frozen=("encoder/layer_0",)).stepper(start[2])


def test_the_thesiss_schedule_peaks_at_the_end_of_its_warm_up():
    thesis = Optimizer(0.0884, "constant * linear_warmup * rsqrt_decay", warmup_steps=5000)
    rates = [float(thesis.rate(step, 20_000)) for step in (2500, 5000, 20_000)]
    assert rates == pytest.approx([6.25e-4, 1.25e-3, 6.25e-4], rel=1e-3)


def test_a_rate_scale_slows_its_own_module_alone():
    params = {
        "encoder": {"kernel": np.ones(2, np.float32)},
        "decoder": {"kernel": np.ones(2, np.float32)},
    }
    optimizer = Optimizer(0.1, "constant", rate_scales={"encoder": 0.5}).build(10)
    updates, _ = optimizer.update(params, optimizer.init(params), params)
    steps = [float(updates[name]["kernel"][0]) for name in params]
    assert steps == pytest.approx([-0.05, -0.1], rel=1e-4)
