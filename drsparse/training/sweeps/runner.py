"""Runs a plan's jobs in order, some at a time. Several runners may share one folder."""

import contextlib
import logging
import os
import time
from collections.abc import Sequence

from drsparse import buckets
from drsparse.training import locks
from drsparse.training.sweeps.folder import Folder, Outcome
from drsparse.training.sweeps.plan import Job
from drsparse.training.sweeps.process import Process

_POLL_SECONDS = 0.02
_RETRY_SECONDS = 1.0  # Between looks at the jobs that other runners hold.
_log = logging.getLogger(__name__)


def runnable(jobs: Sequence[Job], folder: Folder) -> list[Job]:
    """Returns the jobs that are still needed, except those that failed or need one that did."""
    waiting = folder.waiting(jobs)
    failed = {job.name for job in waiting if folder.outcome(job)}
    return [job for job in waiting if not failed & {need.name for need in job.with_needs()}]


class Runner:
    """Runs the jobs that are not done. A failure holds up only the jobs that it feeds.

    Args:
        flags: Added to every command.
        width: How many jobs run at once.
    """

    def __init__(self, folder: Folder, flags: Sequence[str] = (), width: int = 1) -> None:
        self._folder, self._flags, self._width = folder, flags, width
        # By default the first process takes most of a GPU's memory.
        sharing = {"XLA_PYTHON_CLIENT_PREALLOCATE": "false"} if width > 1 else {}
        self._environment = sharing | dict(os.environ)
        self._total = 0
        self._running: dict[Job, tuple[Process, contextlib.ExitStack]] = {}
        self._pending: dict[Job, Outcome | None] = {}  # Each with how it had ended at the start.

    def run(self, jobs: Sequence[Job]) -> None:
        self._pending = {job: self._folder.outcome(job) for job in self._folder.waiting(jobs)}
        self._total = len(self._pending)
        _log.info("%d of %d jobs are done", len(jobs) - self._total, len(jobs))
        with contextlib.ExitStack() as everything:
            everything.callback(self._stop_all)
            while self._start_some() or self._running:
                self._wait()

    def _start_some(self) -> bool:
        """Starts what it can. Returns whether a job is left that is worth waiting for."""
        held_up = False
        for job in list(self._pending):
            if len(self._running) == self._width:
                break
            unfinished = {each.name for each in (*self._pending, *self._running)}
            if any(need.name in unfinished for need in job.needs.values()):
                # Whoever trains a model scores it next, so no idle runner stays on for that.
                held_up |= job.command != "eval"
            elif all(map(self._folder.is_done, job.needs.values())):
                self._start(job)
            else:
                del self._pending[job]
                _log.info("%s skipping %s %s", self._progress(), job.command, job.label)
        return held_up

    def _start(self, job: Job) -> None:
        with contextlib.ExitStack() as stack:
            try:
                stack.enter_context(locks.holding(self._folder.of(job)))
            except locks.HeldError:
                return
            before, now = self._pending.pop(job), self._folder.outcome(job)
            if now and now != before:  # Another runner has had its turn.
                return
            self._folder.begin(job)
            log = self._folder.log(job)
            _log.info("%s %s %s (%s)", self._progress(), job.command, job.label, log)
            process = Process(job, self._folder, self._flags, self._environment, stack)
            self._running[job] = process, stack.pop_all()

    def _wait(self) -> None:
        """Waits for a job to end or, with room for another, until it is time to look again."""
        pause = _RETRY_SECONDS * (10 if buckets.in_bucket(self._folder.path) else 1)
        deadline = time.monotonic() + pause
        while len(self._running) == self._width or time.monotonic() < deadline:
            for job, (process, stack) in self._running.items():
                if outcome := process.outcome():
                    with stack:
                        self._folder.end(job, outcome)
                    del self._running[job]
                    if outcome.failure:
                        _log.error("%s %s failed with %s", job.command, job.label, outcome.failure)
                    return
            time.sleep(_POLL_SECONDS)

    def _stop_all(self) -> None:
        with contextlib.ExitStack() as all_of_them:
            for process, stack in self._running.values():
                all_of_them.push(stack)
                process.child.terminate()

    def _progress(self) -> str:
        return f"[{self._total - len(self._pending)}/{self._total}]"
