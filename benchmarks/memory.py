"""Counts, from shapes alone, the gigabytes that each core of 8 needs for the full-size runs.

`state` is the weights, their gradients and Adam's moments. `activations` is all that the forward
pass hands to the backward one in bfloat16, of which a compiler keeps only part.

example:
  python benchmarks/memory.py --gin Partitioning.fully_sharded=True
"""

import math
from unittest import mock

import jax
import sides
from machine import show

from drsparse import buckets
from drsparse.tasks.configuration import configure
from drsparse.training.task import PreparedTask
from drsparse.training.trainer import Trainer

_CORES = 8


def gigabytes(trainer: Trainer) -> dict[str, float]:
    task = PreparedTask.prepare(trainer.task, buckets.scratch())
    shapes, batch = trainer.stepper(task).shapes, trainer.batch_shapes(task)

    def backward(params: object, batch: dict[str, jax.Array]) -> object:
        return jax.vjp(lambda p: task.loss(p, batch, jax.random.key(0))["loss"][0], params)[1]

    with mock.patch("jax.default_backend", return_value="tpu"):
        kept = jax.tree.leaves(jax.eval_shape(backward, shapes.params, batch))
    rows = sum(
        x.size * x.dtype.itemsize
        for x in kept
        if x.shape[:1] == (trainer.batch_size,) and x.ndim > 2
    )
    state = jax.tree.leaves((shapes, shapes.params))
    return {
        "state": sum(math.prod(x.sharding.shard_shape(x.shape)) * x.dtype.itemsize for x in state)
        / 1e9,
        "activations": rows / trainer.partitioning.mesh.shape["data"] / trainer.microbatches / 1e9,
    }


def main() -> None:
    arguments, figures = sides.options(__doc__).parse_args(), {}
    jax.config.update("jax_platforms", "cpu")
    jax.config.update("jax_num_cpu_devices", _CORES)
    bindings = ["MODEL_DIR=unused", f"MIXTURE_OR_TASK_NAME={sides.setup('', arguments).corpus}"]
    for run in ("gmb_thesis", "mlm_thesis", "gmb_t5"):
        trainer = configure(
            [f"runs/{run}.gin"], bindings + arguments.gin, data_dir=arguments.tfds_data_dir
        )
        figures |= {f"{run}_{name}": size for name, size in gigabytes(trainer).items()}
    show(figures, arguments.json)


if __name__ == "__main__":
    main()
