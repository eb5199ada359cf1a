"""Adam with t5x's learning-rate schedules."""

import dataclasses
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import optax

from drsparse.errors import DrsparseError, suggestion
from drsparse.settings import Count, Magnitude, Settings, Share

# Each takes the step, the warm-up steps and the total steps.
_FACTORS: dict[str, Callable[[Any, int, int], Any]] = {
    "constant": lambda step, warmup, total: 1.0,
    "linear_warmup": lambda step, warmup, total: jnp.minimum(1, step / warmup),
    "rsqrt_decay": lambda step, warmup, total: jnp.maximum(step, warmup) ** -0.5,
    "rsqrt_normalized_decay": lambda step, warmup, total: (jnp.maximum(step / warmup, 1)) ** -0.5,
    "decay_to_zero": lambda step, warmup, total: jnp.clip(
        (total + 1 - step) / max(total + 1 - warmup, 1), 0, 1
    ),
}


@dataclasses.dataclass(frozen=True)
class Optimizer(Settings):
    """AdamW. The learning rate is `learning_rate` times each of `factors`.

    Attributes:
        weight_decay: Applies to the kernels of dense layers alone.
        clip_norm: The largest norm that a gradient may have, or 0 for any.
        rate_scales: For top-level modules, such as a pretrained `encoder`, a factor on the rate.
    """

    learning_rate: Magnitude = 1e-3
    factors: str = "constant * linear_warmup * decay_to_zero"
    warmup_steps: Count = 100
    beta1: Share = 0.9
    beta2: Share = 0.98
    epsilon: Magnitude = 1e-9
    weight_decay: Magnitude = 0.0
    clip_norm: Magnitude = 1.0
    rate_scales: dict[str, Magnitude] = dataclasses.field(default_factory=dict)

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in self._factor_names():
            if name not in _FACTORS:
                advice = suggestion(name, _FACTORS) or f"; choose from {', '.join(_FACTORS)}"
                raise DrsparseError(f"unknown learning-rate factor {name!r}{advice}")

    def _factor_names(self) -> list[str]:
        return [name.strip() for name in self.factors.split("*")]

    def rate(self, step: Any, total_steps: int) -> Any:
        """Returns the learning rate of a step, counted from 1."""
        rate = self.learning_rate
        for name in self._factor_names():
            rate *= _FACTORS[name](step, max(self.warmup_steps, 1), total_steps)
        return rate

    def build(self, total_steps: int) -> optax.GradientTransformation:
        return optax.chain(
            optax.clip_by_global_norm(self.clip_norm) if self.clip_norm else optax.identity(),
            optax.adamw(
                lambda count: self.rate(count + 1, total_steps),
                self.beta1,
                self.beta2,
                self.epsilon,
                weight_decay=self.weight_decay,
                mask=lambda tree: jax.tree.map_with_path(
                    lambda path, _: jax.tree_util.DictKey("kernel") in path, tree
                ),
            ),
            optax.stateless(lambda updates, _: self._scaled(updates)),
        )

    def _scaled(self, updates: Any) -> Any:
        for name in self.rate_scales.keys() - updates.keys():
            raise DrsparseError(f"rate_scales names no module: {name!r}{suggestion(name, updates)}")
        return {
            name: optax.tree.scale(self.rate_scales.get(name, 1), tree)
            for name, tree in updates.items()
        }
