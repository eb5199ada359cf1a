"""Keeps a folder to one process at a time, on a disk or in a bucket."""

import contextlib
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import filelock

from drsparse import buckets
from drsparse.errors import DrsparseError

LEASE_SECONDS = 60.0
_RENEWALS = 6  # In each lease's time.
_NAME = ".lock"


class HeldError(Exception):
    """Another process has the folder."""


@contextlib.contextmanager
def holding(folder: buckets.Location, patient: bool = False) -> Iterator[None]:
    """Holds `folder`, which is made if need be, or raises `HeldError`.

    Args:
        patient: Whether to wait and see if a bucket's lease is one that a dead process left.
    """
    if buckets.in_bucket(folder):
        with _leased(folder, LEASE_SECONDS * patient):
            yield
        return
    Path(folder).mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(Path(folder, _NAME), blocking=False).acquire()
    except filelock.Timeout:
        raise HeldError from None
    with lock:
        yield


def is_held(folder: buckets.Location) -> bool:
    """Whether a live process holds `folder`. It leaves nothing there."""
    if buckets.in_bucket(folder):
        # A dead process's lease lapses, and a live one's is written again.
        first = _renewals(folder)
        if time.time() - max(first, default=0) >= LEASE_SECONDS:
            return False
        time.sleep(2 * LEASE_SECONDS / _RENEWALS)
        return bool(_renewals(folder) - first)
    try:
        with holding(folder) if Path(folder, _NAME).exists() else contextlib.nullcontext():
            return False
    except HeldError:
        return True


def _renewals(folder: buckets.Location) -> set[float]:
    """Returns when each of a bucket's leases was last written."""
    leases = buckets.join(folder, _NAME)
    with buckets.reaching(folder) as storage, contextlib.suppress(FileNotFoundError):
        return {
            storage.modified(buckets.join(leases, n)).timestamp() for n in buckets.files(leases)
        }
    return set()


@contextlib.contextmanager
def _leased(folder: buckets.Location, patience: float) -> Iterator[None]:
    """Holds a lease on a bucket's folder, after waiting up to `patience` seconds for it.

    A bucket has no locks, so the holder keeps rewriting a file, which lapses if it dies.
    """
    deadline = time.monotonic() + patience * (1 + 1 / _RENEWALS)
    while not (lease := _take(folder)):
        if time.monotonic() > deadline:
            raise HeldError
        time.sleep(LEASE_SECONDS / _RENEWALS / 2)
    released = threading.Event()

    def renew() -> None:
        while not released.wait(LEASE_SECONDS / _RENEWALS):
            with contextlib.suppress(DrsparseError), buckets.reaching(lease) as storage:
                storage.pipe_file(lease, b"held")

    renewer = threading.Thread(target=renew, daemon=True)
    renewer.start()
    try:
        yield
    finally:
        released.set()
        renewer.join()
        buckets.remove(lease)


def _take(folder: buckets.Location) -> str | None:
    """Takes the lease on a bucket's folder and returns its URL, or `None` if it is held.

    Leases are numbered, so that of two processes that see one lapse, only one makes the next.
    """
    leases = buckets.join(folder, _NAME)
    numbers = [int(name) for name in buckets.files(leases)]
    old = [buckets.join(leases, str(number)) for number in numbers]
    lease = buckets.join(leases, str(max(numbers, default=0) + 1))
    with buckets.reaching(folder) as storage:
        try:
            if any(time.time() - storage.modified(o).timestamp() < LEASE_SECONDS for o in old):
                return None
        except FileNotFoundError:  # Released just now.
            return _take(folder)
        try:
            storage.pipe_file(lease, b"held", mode="create")
        except FileExistsError:
            return None
    for each in old:
        buckets.remove(each)
    return lease
