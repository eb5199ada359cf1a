"""One job of a sweep, running in a process of its own."""

import contextlib
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from drsparse import buckets
from drsparse.training.sweeps.folder import Folder, Outcome
from drsparse.training.sweeps.plan import Job

PROGRAM = (sys.executable, "-m", "drsparse")
GRACE_SECONDS = 30.0  # How long a job that is told to stop may take, before it is killed.


class Process:
    """Starts a job's command, and appends its output to the job's log. Closing `stack` stops it."""

    def __init__(
        self,
        job: Job,
        folder: Folder,
        flags: Sequence[str],
        environment: Mapping[str, str],
        stack: contextlib.ExitStack,
    ) -> None:
        self._label, self._start = job.label, time.monotonic()
        self._arguments = [*job.arguments(folder.model_dir), *flags]
        self._path = Path(home := folder.log(job))
        if buckets.in_bucket(home):
            self._path = buckets.scratch() / self._path.name
            self._path.write_bytes(buckets.read(home) or b"")
            stack.callback(buckets.upload, self._path, home)
        self._log = stack.enter_context(self._path.open("ab", buffering=0))
        self._log.write(f"$ {shlex.join(['drsparse', *self._arguments])}\n".encode())
        self._since = self._log.tell()
        self._printed = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self.child = subprocess.Popen(
            [*PROGRAM, *self._arguments],
            stdin=subprocess.DEVNULL,
            stdout=self._printed,
            stderr=self._log,
            env=environment,
        )
        stack.callback(self._stop)

    def outcome(self) -> Outcome | None:
        """Returns how the job ended, once it has."""
        if (status := self.child.poll()) is None:
            return None
        self._printed.seek(0)
        result = None if status else _result(self._printed.read())
        failure = None if result is not None else self._failure(status)
        self._printed.seek(0)
        self._log.write(self._printed.read())
        return Outcome(
            label=self._label,
            arguments=self._arguments,
            seconds=round(time.monotonic() - self._start, 1),
            result=result,
            failure=failure,
        )

    def _stop(self) -> None:
        try:
            self.child.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.child.wait(GRACE_SECONDS)
        finally:  # Also on a second Ctrl-C.
            self.child.kill()
            self.child.wait()

    def _failure(self, status: int) -> str:
        if status < 0:
            return f"signal {-status} ({signal.strsignal(-status)})"
        if status == 0:
            return "no result"
        said = self._path.read_bytes()[self._since :].decode(errors="replace").strip().splitlines()
        return f"exit status {status}" + (f": {said[-1]}" if said else "")


def _result(printed: bytes) -> dict[str, Any] | None:
    try:
        return msgspec.json.decode(printed.strip().rpartition(b"\n")[2], type=dict[str, Any])
    except msgspec.DecodeError:
        return None
