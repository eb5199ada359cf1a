"""Runs a plan's jobs one after another, each in a process of its own."""

import contextlib
import logging
import shlex
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from drsparse.training.sweeps.folder import Folder, Outcome
from drsparse.training.sweeps.plan import Job

PROGRAM = (sys.executable, "-m", "drsparse")
GRACE_SECONDS = 30.0  # How long a job that is told to stop may take, before it is killed.
_log = logging.getLogger(__name__)


def run_jobs(jobs: Sequence[Job], folder: Folder, flags: Sequence[str] = ()) -> None:
    """Runs the jobs that are not done, in order. A failure holds up only the jobs that it feeds.

    Args:
        flags: Added to every command.
    """
    with folder.claimed():
        waiting = folder.waiting(jobs)
        _log.info("%d of %d jobs are done", len(jobs) - len(waiting), len(jobs))
        for number, job in enumerate(waiting, 1):
            progress = f"[{number}/{len(waiting)}]"
            if not all(map(folder.is_done, job.needs.values())):
                _log.info("%s skipping %s %s", progress, job.command, job.label)
                continue
            _log.info("%s %s %s (%s)", progress, job.command, job.label, folder.log(job))
            folder.begin(job)
            outcome = execute(job, folder, flags)
            folder.end(job, outcome)
            if outcome.failure:
                _log.error("%s failed with %s", progress, outcome.failure)


def execute(job: Job, folder: Folder, flags: Sequence[str]) -> Outcome:
    """Runs one job to its end, and adds what it says to its log."""
    arguments, start = [*job.arguments(folder.model_dir), *flags], time.monotonic()
    with folder.log(job).open("ab", buffering=0) as log:
        log.write(f"$ {shlex.join(['drsparse', *arguments])}\n".encode())
        since = log.tell()
        with subprocess.Popen(
            [*PROGRAM, *arguments], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=log
        ) as child:
            try:
                printed, _ = child.communicate()
            finally:
                _stop(child)
        result = None if child.returncode else _result(printed)
        failure = None if result is not None else _failure(child.returncode, folder.log(job), since)
        log.write(printed)
    seconds = round(time.monotonic() - start, 1)
    return Outcome(
        label=job.label, arguments=arguments, seconds=seconds, result=result, failure=failure
    )


def _stop(child: subprocess.Popen[bytes]) -> None:
    try:
        child.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(GRACE_SECONDS)
    finally:  # Also on a second Ctrl-C.
        child.kill()
        child.wait()


def _result(printed: bytes) -> dict[str, Any] | None:
    try:
        return msgspec.json.decode(printed.strip().rpartition(b"\n")[2], type=dict[str, Any])
    except msgspec.DecodeError:
        return None


def _failure(status: int, log: Path, since: int) -> str:
    if status < 0:
        return f"signal {-status} ({signal.strsignal(-status)})"
    if status == 0:
        return "no result"
    said = log.read_bytes()[since:].decode(errors="replace").strip().splitlines()
    return f"exit status {status}" + (f": {said[-1]}" if said else "")
