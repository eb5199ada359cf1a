"""The optimiser: AdamW with t5x's learning-rate schedules, or any of optax's."""

import abc
import dataclasses
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import optax

from drsparse.errors import DrsparseError, suggestion
from drsparse.settings import Count, Magnitude, Settings, Share
from drsparse.training import identity

OPTAX_ADVICE = "name one of optax's without (), as in Optimizer.rule = @optax.lion"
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


class BaseOptimizer(abc.ABC):
    """What the trainer needs of an optimiser."""

    @abc.abstractmethod
    def rate(self, step: Any, total_steps: int) -> Any:
        """Returns the learning rate of a step, counted from 1."""

    @abc.abstractmethod
    def build(self, total_steps: int) -> optax.GradientTransformation: ...

    def describe(self, total_steps: int) -> dict[str, str]:
        """Returns the optimiser's settings as text, as part of what identifies a run."""
        return identity.describe({"optimizer": self})


@dataclasses.dataclass(frozen=True)
class Optimizer(Settings, BaseOptimizer):
    """Clips the gradient, and applies AdamW at `learning_rate` times each of `factors`.

    Attributes:
        weight_decay: Applies to the kernels of dense layers alone.
        clip_norm: The largest norm that a gradient may have, or 0 for any.
        rate_scales: For top-level modules, such as a pretrained `encoder`, a factor on the rate.
        rule: In place of AdamW and its betas, epsilon and decay: a function such as `optax.lion`,
            which is given the learning rate.
        schedule: In place of `learning_rate`, `factors` and `warmup_steps`: the rate of each step,
            counted from 0 as optax does.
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
    rule: Callable[..., optax.GradientTransformation] | None = None
    schedule: Callable[..., Any] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        try:
            if self.schedule:
                jax.eval_shape(self.schedule, 1)
        except TypeError:
            raise DrsparseError(
                "Optimizer.schedule must give a step's rate; end its reference with (), as in "
                "@optax.cosine_decay_schedule()"
            ) from None
        for name in self._factor_names():
            if name not in _FACTORS:
                advice = suggestion(name, _FACTORS) or f"; choose from {', '.join(_FACTORS)}"
                raise DrsparseError(f"unknown learning-rate factor {name!r}{advice}")

    def _factor_names(self) -> list[str]:
        return [name.strip() for name in self.factors.split("*")]

    def rate(self, step: Any, total_steps: int) -> Any:
        if self.schedule:
            return self.schedule(step - 1)
        rate = self.learning_rate
        for name in self._factor_names():
            rate *= _FACTORS[name](step, max(self.warmup_steps, 1), total_steps)
        return rate

    def describe(self, total_steps: int) -> dict[str, str]:
        """Returns the optimiser's settings as text, as part of what identifies a run.

        A schedule is known by its peak, and by its rates at steps 1, 10, 100 and so on.
        """
        described = super().describe(total_steps)
        if self.schedule:
            rates = jax.vmap(lambda step: self.rate(step, total_steps))
            peak, some = rates(jnp.arange(total_steps) + 1).max(), rates(10 ** jnp.arange(7))
            described[identity.RATE] = f"{peak:.5g}"
            described[identity.SCHEDULE] = ", ".join(f"{rate:.4g}" for rate in some)
        return described

    def build(self, total_steps: int) -> optax.GradientTransformation:
        def schedule(count: Any) -> Any:
            return self.rate(count + 1, total_steps)

        if rule := self.rule:  # Not all of optax's take a schedule.
            update = optax.inject_hyperparams(lambda rate: rule(rate))(schedule)
        else:
            update = self._adamw(schedule)
        return optax.chain(
            optax.clip_by_global_norm(self.clip_norm) if self.clip_norm else optax.identity(),
            update,
            optax.stateless(lambda updates, _: self._scaled(updates)),
        )

    def _adamw(self, schedule: optax.Schedule) -> optax.GradientTransformation:
        return optax.adamw(
            schedule,
            self.beta1,
            self.beta2,
            self.epsilon,
            weight_decay=self.weight_decay,
            mask=lambda tree: jax.tree.map_with_path(
                lambda path, _: jax.tree_util.DictKey("kernel") in path, tree
            ),
        )

    def _scaled(self, updates: Any) -> Any:
        for name in self.rate_scales.keys() - updates.keys():
            raise DrsparseError(f"rate_scales names no module: {name!r}{suggestion(name, updates)}")
        return {
            name: optax.tree.scale(self.rate_scales.get(name, 1), tree)
            for name, tree in updates.items()
        }
