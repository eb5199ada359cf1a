"""Makes sure that a MODEL_DIR holds one run, and that one process writes to it."""

import contextlib
import json
import logging
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec

from drsparse import buckets
from drsparse.errors import DrsparseError
from drsparse.files import require_writable, writing
from drsparse.settings import decode_stored
from drsparse.training import hosts, identity, locks, metrics
from drsparse.training.task import PreparedTask, Task

FORMAT_VERSION = 2
RECORD, _CHECKPOINTS, _MODEL = "run.json", "checkpoints", "model"
_IN_USE = "another process is training here; wait for it"
_COMMITTED = re.compile(r"(\d+)/commit_success\.txt").fullmatch  # Orbax's mark of a whole one.
_log = logging.getLogger(__name__)


class _Change(msgspec.Struct):
    """A setting that was given another value when the run resumed after `step`."""

    step: int
    name: str
    old: str
    new: str


class _Record(msgspec.Struct, omit_defaults=True):
    format_version: int
    identity: dict[str, str]
    changes: list[_Change] = []


def check_location(model_dir: str) -> None:
    """Raises if `model_dir` is empty, or is an address other than a bucket's."""
    if not model_dir:
        raise DrsparseError("MODEL_DIR is empty; name a folder")
    buckets.in_bucket(model_dir)


def check_contents(location: str, names: Iterable[str]) -> None:
    """Raises unless a folder with these files is a run's, or has only hidden ones."""
    visible = [name for name in names if not name.startswith(".")]
    if visible and RECORD not in visible:
        cause = "holds files that are not a run's; choose a new MODEL_DIR"
        raise DrsparseError(cause, path=location)


def kept_identity(location: str, record: bytes, ours: Mapping[str, str]) -> _Record:
    """Decodes a run's `run.json`, and raises unless a config of identity `ours` can resume it."""
    kept = decode_stored(record, _Record, FORMAT_VERSION, buckets.join(location, RECORD))
    identity.changes(kept.identity, ours, location)
    return kept


class Run:
    """The files of a training run in its MODEL_DIR, on a disk or in a bucket.

    Attributes:
        folder: Where this process reads and writes all but the checkpoints. It is a private copy
            if the run is in a bucket, on every host but the leader, and in a dry run.
    """

    def __init__(self, location: buckets.Location, is_dry: bool = False) -> None:
        self.location, self._remote = buckets.join(location), buckets.in_bucket(location)
        private = is_dry or self._remote or not hosts.is_leader()
        self.folder = buckets.scratch() if private else Path(self.location)
        self.model = self.folder / _MODEL
        home = self.location if self._remote else Path(self.location).resolve()
        self.checkpoints = buckets.join(home, _CHECKPOINTS)
        self._published: dict[str, tuple[int, int]] = {}

    def prepare(self, task: Task[Any]) -> PreparedTask:
        """Has the leader prepare the task, then each other host load what it stored."""
        prepared = []

        def lead() -> None:
            prepared.append(PreparedTask.prepare(task, self.model))
            self.publish()

        hosts.on_leader(lead)
        if hosts.is_leader():
            return prepared[0]
        shutil.copytree(buckets.local(buckets.join(self.location, _MODEL)), self.model)
        return PreparedTask.load(task, self.model)

    def publish(self) -> None:
        """Copies what has changed to the bucket, if the run is in one."""
        if not self._remote:
            return
        stamps = self._stamps()
        # The record first, and the metrics that say a model was saved after that model.
        for name in sorted(stamps, key=lambda name: (name != RECORD, name == metrics.FILE, name)):
            if self._published.get(name) != stamps[name]:
                buckets.upload(self.folder / name, buckets.join(self.location, name))
        self._published = stamps

    def _stamps(self) -> dict[str, tuple[int, int]]:
        """Returns the time and the size of each local file, which show whether it has changed."""
        facts = {name: (self.folder / name).stat() for name in buckets.files(self.folder)}
        return {name: (fact.st_mtime_ns, fact.st_size) for name, fact in facts.items()}

    def _check_folder(self) -> None:
        if not self._remote:
            require_writable(Path(self.location), self.location)
        check_contents(self.location, buckets.files(self.location))

    def _fetch(self) -> None:
        """Copies the run's files to the private folder, except checkpoints and events."""
        skipped = (".", f"{_CHECKPOINTS}/", f"{metrics.BOARD}/")
        names = [name for name in buckets.files(self.location) if not name.startswith(skipped)]
        if self._remote:
            buckets.download(self.location, self.folder, names)
        for name in () if self._remote else names:
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(Path(self.location, name), self.folder / name)

    def _resumed(self, ours: Mapping[str, str], steps: int | None) -> _Record | None:
        """Returns the record of the run to resume, if there is one. Raises if it cannot resume."""
        # A start that failed before its first steps has left nothing worth keeping.
        if not ((self.folder / RECORD).exists() and self._has_trained()):
            return None
        record = kept_identity(self.location, (self.folder / RECORD).read_bytes(), ours)
        marks = map(_COMMITTED, buckets.files(self.checkpoints))
        taken = max((int(mark[1]) for mark in marks if mark), default=0)
        changed = identity.changes(record.identity, ours, self.location)
        if steps is not None and (steps < taken or (steps == taken and changed)):
            cause = f"more than TRAIN_STEPS = {steps}" if steps < taken else "all at another rate"
            raise DrsparseError(
                f"has taken {taken} steps already, {cause}; raise TRAIN_STEPS to go on, or choose "
                "a new MODEL_DIR",
                path=self.location,
            )
        for name in changed:
            old, new = record.identity[name], ours.get(name, "unset")
            _log.info("%s changes from %s to %s after step %d", name, old, new, taken)
            record.changes.append(_Change(taken, name, old, new))
            record.identity[name] = new
        return record

    def _open(
        self,
        stack: contextlib.ExitStack,
        ours: Mapping[str, str],
        files: Mapping[str, str],
        steps: int | None,
    ) -> None:
        """Locks the run, checks that it can resume or else resets it, and writes its records."""
        self._check_folder()
        try:
            stack.enter_context(locks.holding(self.location, patient=True))
        except locks.HeldError:
            raise DrsparseError(_IN_USE, path=self.location) from None
        if self._remote:
            self._fetch()
            self._published = self._stamps()
        if not (record := self._resumed(ours, steps)):
            record = _Record(FORMAT_VERSION, dict(ours))
            for name in buckets.files(model := buckets.join(self.location, _MODEL)):
                buckets.remove(buckets.join(model, name))
            shutil.rmtree(self.model, ignore_errors=True)
        content = json.dumps(msgspec.to_builtins(record), indent=2)
        for name, text in {RECORD: content, **files}.items():
            with writing(self.folder / name) as stream:
                stream.write(text)
        self.publish()

    def _has_trained(self) -> bool:
        results = [*self.folder.glob(metrics.FILE), *self.model.glob("*.safetensors")]
        return any(file.stat().st_size for file in results) or any(buckets.files(self.checkpoints))


def dry_copy(location: buckets.Location, ours: Mapping[str, str], steps: int) -> Run:
    """Returns a private copy of a run for a dry run, and raises wherever `claim` would.

    It writes nothing to `location`.
    """
    run = Run(location, is_dry=True)
    run._check_folder()
    if locks.is_held(run.location):
        raise DrsparseError(_IN_USE, path=run.location)
    run._fetch()
    if run._resumed(ours, steps) is None:
        shutil.rmtree(run.model, ignore_errors=True)
    return run


@contextlib.contextmanager
def claim(
    location: buckets.Location,
    ours: Mapping[str, str],
    files: Mapping[str, str] | None = None,
    steps: int | None = None,
) -> Iterator[Run]:
    """Locks and opens the run at `location`, and raises if its identity is not `ours`.

    It also raises if the run has taken more than `steps`. Once these checks pass, it writes
    `files`, each a name with its text, to the run's folder.
    """
    run = Run(location)
    with contextlib.ExitStack() as stack:
        hosts.on_leader(lambda: run._open(stack, ours, files or {}, steps))
        yield run
        hosts.on_leader(run.publish)
