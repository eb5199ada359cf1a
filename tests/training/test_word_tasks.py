"""The lexical and CCG tasks in a worker's place, on eight devices, and lowered for a TPU."""

import contextlib

import jax
import numpy as np
import pytest

from drsparse.corpora.corpus import prepare
from drsparse.corpora.own import Own
from drsparse.tasks.configuration import configure
from drsparse.training.task import PreparedTask
from tests import small
from tests.training.test_tpu_lowering import lowered

SBN = """\
A cat purred.\tcat.n.01 purr.v.01 Agent -1 Time +1 time.n.08 TPR now
Tom didn't sleep.\tmale.n.02 Name "Tom" NEGATION <1 time.n.08 TPR now sleep.v.01 Agent -2 Time -1
"""
RUNS = {
    "lexical": ("runs/pmb5_english.gin", "MIXTURE_OR_TASK_NAME=own", "LexicalTask.mixture={}"),
    "ccg": ("runs/gmb_ccg.gin", "MIXTURE_OR_TASK_NAME=gmb_demo", "CcgTask.log_linear_share=0.0"),
}


@pytest.fixture(scope="module", params=RUNS)
def run(request, tmp_path_factory):
    """A trainer of one layer to a stack on a 4x2 mesh, its prepared task, and a batch."""
    small.cached(small.MINILM, "tokenizer.json")
    folder, (file, *bindings) = tmp_path_factory.mktemp("run"), RUNS[request.param]
    if request.param == "lexical":
        (folder / "mine.sbn").write_text(SBN * 3)
        prepare(Own(data_dir=folder, source=folder / "mine.sbn"))
        bindings.append(f"Corpus.data_dir={folder}")
    bindings += [f"{stack}/StackConfig.layers=1" for stack in ("encoder", "linker")]
    bindings += ["BATCH_SIZE=4", "Partitioning.num_partitions=2", "Partitioning.devices=8"]
    trainer = configure([file], [*bindings, "Trainer.precision=float32", "MODEL_DIR=unused"])
    task = small.prepared(trainer, folder / "model")
    return trainer, task, first_batch(task)


def first_batch(task):
    with contextlib.closing(iter(task.batches(4, 0, 0, 4))) as batches:
        return next(batches)


def test_another_process_loads_the_examples_and_makes_the_same_batch(run, monkeypatch):
    trainer, task, batch = run
    monkeypatch.delattr(type(trainer.task), "prepare")
    np.testing.assert_equal(first_batch(PreparedTask.load(trainer.task, task.folder)), batch)


def test_a_step_on_eight_devices_has_the_loss_of_one_and_lowers_for_a_tpu(run, monkeypatch):
    trainer, task, batch = run
    stepper, rng = trainer.stepper(task), np.random.default_rng(0)
    state = jax.tree.map(lambda x: np.zeros(x.shape, x.dtype), stepper.shapes)
    params = jax.tree.map(lambda x: np.float32(rng.normal(size=x.shape) / 20), state.params)
    shardings = jax.tree.map(lambda x: x.sharding, stepper.shapes)
    state = jax.device_put(state._replace(params=params), shardings)
    state, measures = stepper.step(state, stepper.shard(batch))
    key = jax.random.fold_in(jax.random.key(trainer.seed), 0)
    alone = jax.jit(lambda params: task.loss(params, batch, key)["loss"])(params)
    np.testing.assert_allclose(measures["loss"], alone, rtol=1e-4)
    kernel = state.params["encoder"]["layers_0"]["mlp"]["wi"]["kernel"]
    assert [shard.data.shape for shard in kernel.addressable_shards] == [(384, 768)] * 8
    assert state.step == 1

    monkeypatch.setattr(jax, "default_backend", lambda: "tpu")
    shapes = jax.tree.map(
        lambda x: jax.ShapeDtypeStruct(x.shape, x.dtype, sharding=x.sharding), stepper.shard(batch)
    )
    on_tpu = trainer.stepper(PreparedTask.load(trainer.task, task.folder))
    assert lowered(on_tpu.step, on_tpu.shapes, shapes).nr_devices == 8
