"""Slows down Python's cyclic garbage collector during work that makes almost no cycles."""

import contextlib
import gc
from collections.abc import Iterator

_THRESHOLD = 200_000  # New objects between two collections. Python's own is some hundreds.


@contextlib.contextmanager
def rare_collection() -> Iterator[None]:
    """Raises the garbage collector's threshold within the block, or the decorated function.

    Meanings are many small tuples, and collecting at the usual rate can take a third of the time.
    """
    before = gc.get_threshold()
    if not 0 < before[0] < _THRESHOLD:  # It is off, or another thread will put it back.
        yield
        return
    gc.set_threshold(_THRESHOLD)
    try:
        yield
    finally:
        gc.set_threshold(*before)
