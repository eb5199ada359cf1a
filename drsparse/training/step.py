"""The sharded training state, and the one compiled step that advances it."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
import optax
from flax import traverse_util
from jaxtyping import Array

from drsparse.errors import DrsparseError
from drsparse.training import divergence
from drsparse.training.freezing import updated, without
from drsparse.training.partitioning import Partitioning
from drsparse.training.task import Measures, PreparedTask
from drsparse.training.utilisation import product_flops


class State(NamedTuple):
    """The step number, weights and optimiser state that each step updates.

    A step whose loss or gradient is not finite changes nothing, but negates its own number as
    `step`. Later steps change nothing either. So the host can run ahead of the devices, and still
    find the weights on which the step failed.
    """

    step: Array
    params: Any
    optimizer: optax.OptState


class Stepper:
    """Trains a task on a mesh.

    Attributes:
        shapes: The shape, type and sharding of each array of the state.
        step: Takes a state, which it consumes, and a batch. Returns the next, and the measures.
    """

    def __init__(
        self,
        task: PreparedTask,
        optimizer: optax.GradientTransformation,
        partitioning: Partitioning,
        microbatches: int,
        seed: int,
        precision: str = "float32",
        frozen: Sequence[str] = (),
    ) -> None:
        self._task, self._partitioning = task, partitioning
        self._optimizer = optax.with_extra_args_support(optimizer)
        self._microbatches, self._seed, self._frozen = microbatches, seed, frozen
        self._precision = None if precision == "float32" else precision
        self._random_params = jax.jit(self._boxed_params)  # So that it is traced only once.
        boxed = jax.eval_shape(self._random_params)
        if not isinstance(boxed, Mapping):
            raise DrsparseError(f"{type(task.task).__name__}.init must return a dictionary")
        state = jax.eval_shape(self._fresh_state, boxed)
        self._shardings = partitioning.shardings(state, boxed)
        self.shapes = jax.tree.map(
            lambda x, sharding: jax.ShapeDtypeStruct(x.shape, x.dtype, sharding=sharding),
            state,
            self._shardings,
        )
        self.step = jax.jit(
            self._step,
            out_shardings=(self._shardings, None),
            donate_argnums=0,
            compiler_options=_compiler_options(partitioning),
        )

    def first_state(self) -> State:
        """Returns the state at step 0: random weights, overwritten by any pretrained ones."""
        params = dict(self._task.pretrained())
        for path, random in self._draw_missing(params).items():
            merged = np.array(random)
            if (values := params.get(path)) is not None:
                np.copyto(merged[: len(values)], values, where=~np.isnan(values))
            params[path] = merged
        # The optimiser's state comes last, since some keep a copy of the first weights in it.
        placed = jax.device_put(
            traverse_util.unflatten_dict(params, sep="/"), self._shardings.params
        )
        fresh = jax.jit(self._fresh_state, out_shardings=self._shardings, donate_argnums=0)
        return State(*fresh(placed))

    def _draw_missing(self, given: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
        """Returns random values for the parameters that `given` does not fill, by path.

        The others are left out because compiling their initialisers takes seconds.
        """
        shapes = traverse_util.flatten_dict(self.shapes.params, sep="/")
        filled = {
            path
            for path, values in given.items()
            if (values.shape, values.dtype) == (shapes[path].shape, shapes[path].dtype)
            and not np.isnan(values).any()
        }

        def draw() -> dict[str, Array]:
            params = traverse_util.flatten_dict(nn.unbox(self._random_params()), sep="/")
            return {path: array for path, array in params.items() if path not in filled}

        # On one device, so that the random bits do not depend on the mesh.
        with jax.default_device(jax.local_devices()[0]):
            return dict(jax.device_get(jax.jit(draw)()))

    def shard(self, batch: Mapping[str, np.ndarray]) -> dict[str, Array]:
        """Joins each host's batch into one global batch."""
        return dict(jax.make_array_from_process_local_data(self._partitioning.batch, batch))

    def flops(self, state: State, batch: Mapping[str, Array]) -> float:
        """Returns the operations in a step's matrix products, padding included."""
        return product_flops(self.step.trace(state, batch).jaxpr)  # `step` reuses this trace.

    def explain(self, state: State, batch: Mapping[str, Array]) -> str:
        """Returns what made a step fail, given its batch and the state that it left."""
        key = self._key(-state.step - 1)
        parts = [(batch, key)]
        if self._microbatches > 1:
            stacked = self._split(batch, key)
            parts = [jax.tree.map(lambda x, n=n: x[n], stacked) for n in range(self._microbatches)]
        for rows, own in parts:
            loss = functools.partial(self._total, key=own)
            with jax.default_matmul_precision(self._precision):
                if cause := divergence.explain(loss, state.params, rows):
                    return cause
        return "the gradient's norm overflows, or the loss is a mean over nothing"

    def _total(self, params: Any, batch: Mapping[str, Array], key: Array) -> Array:
        return self._task.loss(params, batch, key)["loss"][0]

    def _boxed_params(self) -> Any:
        return self._task.init(jax.random.key(self._seed, impl="rbg"))

    def _fresh_state(self, params: Any) -> State:
        params = nn.unbox(params)
        return State(jnp.int32(0), params, self._optimizer.init(without(params, self._frozen)))

    def _key(self, step: Array) -> Array:
        return jax.random.fold_in(jax.random.key(self._seed), step)

    def _step(self, state: State, batch: Mapping[str, Array]) -> tuple[State, Measures]:
        key, trained = self._key(state.step), without(state.params, self._frozen)
        with self._partitioning.activations(), jax.default_matmul_precision(self._precision):
            gradients, measures = self._accumulate(state.params, batch, key)
        # Sums are divided only now, so that each token weighs the same in any microbatch.
        total, count = measures["loss"]
        gradients = optax.tree.scale(1 / count, gradients)
        updates, optimizer = self._optimizer.update(
            gradients,
            state.optimizer,
            trained,
            value=total / count,  # These three are for line searches.
            grad=gradients,
            value_fn=lambda own: self._total(updated(state.params, own), batch, key) / count,
        )
        measures["gradient_norm"] = (norm := optax.tree.norm(gradients)), jnp.float32(1)
        goes_on = jnp.isfinite(total + norm) & (state.step >= 0)
        after = State(state.step + 1, optax.apply_updates(trained, updates), optimizer)
        halted = State(jnp.where(state.step < 0, state.step, -after.step), trained, state.optimizer)
        kept = optax.tree.where(goes_on, after, halted)
        kept = kept._replace(params=updated(state.params, kept.params))
        return kept, measures | _occupancy(batch)

    def _split(self, batch: Any, key: Array) -> tuple[Any, Array]:
        """Deals the rows out to the microbatches, so that each stays spread over the devices."""
        count = self._microbatches
        parts = jax.tree.map(lambda x: x.reshape(-1, count, *x.shape[1:]).swapaxes(0, 1), batch)
        return parts, jax.random.split(key, count)

    def _accumulate(self, params: Any, batch: Any, key: Array) -> tuple[Any, Measures]:
        """Returns the gradient of the parameters that are not frozen, and the measures."""
        trained = without(params, self._frozen)

        def loss(trained: Any, rows: Any, key: Array) -> tuple[Array, Measures]:
            measures = self._task.loss(updated(params, trained), rows, key)
            if not (isinstance(measures, dict) and isinstance(measures.get("loss"), tuple)):
                name = type(self._task.task).__name__
                raise DrsparseError(f'{name}.loss must return {{"loss": (a sum, its count), ...}}')
            return measures["loss"][0], measures

        gradients = jax.grad(loss, has_aux=True)
        if self._microbatches == 1:
            return gradients(trained, batch, key)
        parts = self._split(batch, key)
        first = jax.tree.map(lambda x: x[0], parts)
        total, _ = jax.lax.scan(
            lambda total, part: (optax.tree.add(total, gradients(trained, *part)), None),
            optax.tree.zeros_like(jax.eval_shape(gradients, trained, *first)),
            parts,
        )
        return total


def _compiler_options(partitioning: Partitioning) -> dict[str, Any]:
    """Returns XLA's options for the step: on a CPU, LLVM's lowest level of optimisation.

    The higher levels take up to half as long again to compile, and their step is no quicker.
    """
    is_cpu = partitioning.mesh.devices.flat[0].platform == "cpu"
    is_optimised = not jax.config.read("jax_disable_most_optimizations")
    return {"xla_backend_optimization_level": 1} if is_cpu and is_optimised else {}


def _occupancy(batch: Mapping[str, Array]) -> Measures:
    """Counts the tokens that the encoder and the decoder read, and the padding beside them."""
    rows = [batch[name] for name in ("encoder_segment_ids", "decoder_segment_ids") if name in batch]
    tokens = sum((jnp.sum(ids > 0, dtype=jnp.float32) for ids in rows), jnp.float32(0))
    places = jnp.float32(sum(ids.size for ids in rows))
    if not rows:
        return {}
    return {"tokens": (tokens, jnp.float32(1)), "padding": (places - tokens, places)}
