"""Holds a parser's weights, and keeps them away from JAX until they are needed.

JAX starts threads when it gets its first array, and a forked process inherits none of them, so
JAX would wait there for ever. A process that has loaded a parser but not used it can still fork.
"""

import os
import sys
from typing import Any

import jax
from jax._src.xla_bridge import backends_are_initialized  # Every public query would start JAX.

from drsparse.errors import DrsparseError

_FORKED = (
    "this process was forked after JAX had started, and JAX would hang in it; start the workers "
    "with multiprocessing.get_context('spawn') or set_start_method('spawn'), or fork before the "
    "first parse"
)
_jax_process: int | None = None  # The process in which JAX was running when it forked.


def _note_jax_process() -> None:
    global _jax_process
    if _jax_process is None and backends_are_initialized():
        _jax_process = os.getpid()


if sys.platform != "win32":
    os.register_at_fork(before=_note_jax_process)


class Weights:
    """A tree of arrays that moves to JAX's device on first use."""

    def __init__(self, params: Any) -> None:
        self._params, self._is_on_device = params, False

    def on_device(self) -> Any:
        """Returns the arrays on the device, and raises in a process that was forked too late."""
        if _jax_process not in (None, os.getpid()):
            raise DrsparseError(_FORKED)
        if not self._is_on_device:
            self._params, self._is_on_device = jax.device_put(self._params), True
        return self._params


class HasWeights:
    """Gives a class the attribute `params`. Copies of an object share one set on the device."""

    _weights: Weights

    @property
    def params(self) -> Any:
        return self._weights.on_device()

    @params.setter
    def params(self, params: Any) -> None:
        self._weights = Weights(params)
