"""A sweep's folder: where each job works, and how it ended."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from drsparse import buckets
from drsparse.errors import DrsparseError
from drsparse.files import replacing
from drsparse.settings import decode_stored
from drsparse.training import locks
from drsparse.training.sweeps.plan import Job

FORMAT_VERSION = 1
_JOBS = "jobs"


class Outcome(msgspec.Struct, kw_only=True):
    """How a job ended.

    Attributes:
        result: The JSON that the command printed, if it succeeded.
        failure: Otherwise, why not.
    """

    format_version: int = FORMAT_VERSION
    label: str
    arguments: list[str]
    seconds: float
    result: dict[str, Any] | None = None
    failure: str | None = None


class Folder:
    """The folder of a sweep, local or in a bucket. It has a sub-folder for each job."""

    def __init__(self, path: buckets.Location) -> None:
        self.path = buckets.join(path)
        jobs = buckets.join(path, _JOBS)
        if Path(self.path).is_file() or (
            not buckets.is_folder(jobs) and any(name[0] != "." for name in buckets.files(path))
        ):
            raise DrsparseError("holds what is not a sweep's; choose a new folder", path=path)

    def of(self, job: Job) -> str:
        """Returns the folder of one job."""
        return buckets.join(self.path, _JOBS, job.name)

    def model_dir(self, job: Job) -> str:
        path = buckets.join(self.of(job), "run")
        # Resolved, because a run resumes only if the folders that feed it are spelt as before.
        return path if buckets.in_bucket(path) else str(Path(path).resolve())

    def log(self, job: Job) -> str:
        return buckets.join(self.of(job), "log.txt")

    def outcome(self, job: Job) -> Outcome | None:
        """Returns how a job last ended, unless it never has."""
        if (content := buckets.read(path := self._record(job))) is None:
            return None
        return decode_stored(content, Outcome, FORMAT_VERSION, path)

    def is_done(self, job: Job) -> bool:
        outcome = self.outcome(job)
        return outcome is not None and outcome.result is not None

    def waiting(self, jobs: Sequence[Job]) -> list[Job]:
        """Returns the unfinished jobs that some missing score depends on, in their order.

        So a stage whose results have all been used is not run again, even if it was deleted.
        """
        wanted = {job.name for job in jobs if job.command == "eval"}
        waiting = []
        for job in reversed(jobs):
            if job.name in wanted and not self.is_done(job):
                wanted |= {need.name for need in job.needs.values()}
                waiting.append(job)
        return waiting[::-1]

    def begin(self, job: Job) -> None:
        """Deletes the record of how a job last ended, as the job is about to run."""
        buckets.remove(self._record(job))

    def end(self, job: Job, outcome: Outcome) -> None:
        """Records how a job ended."""
        with replacing(self._record(job)) as partial:
            partial.write_bytes(msgspec.json.format(msgspec.json.encode(outcome)))

    @contextlib.contextmanager
    def claimed(self) -> Iterator[None]:
        """Locks the folder within the block, and raises if another sweep is running in it."""
        with contextlib.ExitStack() as stack:
            try:
                stack.enter_context(locks.holding(self.path, patient=True))
            except locks.HeldError:
                cause = "another sweep is running here; see how far it is with --report"
                raise DrsparseError(cause, path=self.path) from None
            yield

    def _record(self, job: Job) -> str:
        return buckets.join(self.of(job), "job.json")
