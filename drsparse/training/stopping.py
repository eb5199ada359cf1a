"""Turns SIGTERM, which a machine sends before it goes away, into a stop between two steps.

Ctrl-C stops at once, except where that would harm a checkpoint.
"""

import contextlib
import signal
import threading
from collections.abc import Iterator
from typing import Any, Self

import jax
from jax.experimental import multihost_utils

from drsparse.errors import StoppedError


@contextlib.contextmanager
def uninterrupted() -> Iterator[None]:
    """Puts off Ctrl-C until the end of the block. A second one is not put off."""
    before = signal.getsignal(signal.SIGINT)
    if not callable(before) or threading.current_thread() is not threading.main_thread():
        yield
        return
    pressed = []

    def put_off(*details: Any) -> None:
        pressed.append(details)
        signal.signal(signal.SIGINT, before)

    signal.signal(signal.SIGINT, put_off)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
        if pressed:
            before(*pressed[0])


class Stopping:
    """Listens for SIGTERM while it is entered, and tells the training loop when to stop."""

    def __init__(self) -> None:
        self._asked = self._at_once = False
        # With several hosts JAX has the signal, and finds a step at which all can stop.
        self._alone = jax.process_count() == 1
        self._listens = self._alone and threading.current_thread() is threading.main_thread()

    def __enter__(self) -> Self:
        if self._listens:
            self._before = signal.signal(signal.SIGTERM, self._ask)
        return self

    def __exit__(self, *error: object) -> None:
        if self._listens:
            signal.signal(signal.SIGTERM, self._before)

    def _ask(self, *_: object) -> None:
        self._asked = True
        if self._at_once:
            raise StoppedError

    def due(self, step: int) -> bool:
        """Whether to stop after this step. Ask once for every step."""
        return self._asked if self._alone else multihost_utils.reached_preemption_sync_point(step)

    @contextlib.contextmanager
    def at_once(self) -> Iterator[None]:
        """Lets SIGTERM raise `StoppedError` within the block, for work that resuming repeats."""
        self._at_once = True
        try:
            if self._asked:
                raise StoppedError
            yield
        finally:
            self._at_once = False
