"""Keeps Python's collector of cycles out of the way of work that makes almost none."""

import contextlib
import gc
from collections.abc import Iterator

_THRESHOLD = 200_000  # New objects between two collections. Python's own is some hundreds.


@contextlib.contextmanager
def rare_collection() -> Iterator[None]:
    """Meanings are many small tuples, and looking through them can take a third of the time."""
    before = gc.get_threshold()
    if not 0 < before[0] < _THRESHOLD:  # It is off, or another thread will put it back.
        yield
        return
    gc.set_threshold(_THRESHOLD)
    try:
        yield
    finally:
        gc.set_threshold(*before)
