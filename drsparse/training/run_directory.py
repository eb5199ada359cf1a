"""Makes sure that a MODEL_DIR holds one run, and that one process writes to it."""

import contextlib
import json
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import filelock

from drsparse.errors import DrsparseError
from drsparse.files import writing
from drsparse.training import metrics

FORMAT_VERSION = 1
_RECORD, _LOCK = "run.json", ".lock"
_CHECKPOINTS, _MODEL = "checkpoints", "model"


def local(model_dir: str) -> Path:
    if "://" in model_dir or not model_dir:
        raise DrsparseError(f"MODEL_DIR must be a local folder, not {model_dir!r}")
    return Path(model_dir).expanduser()


def checkpoints(folder: Path) -> Path:
    return folder / _CHECKPOINTS


def model(folder: Path) -> Path:
    return folder / _MODEL


@contextlib.contextmanager
def claim(
    folder: Path, identity: Mapping[str, str], files: Mapping[str, str] | None = None
) -> Iterator[None]:
    """Holds `folder` for the run that `identity` describes, and raises if it is another's.

    Only then are `files`, each a name with its text, written there.
    """
    record = folder / _RECORD
    if not record.exists() and any(folder.glob("[!.]*")):
        raise DrsparseError("holds files that are not a run's; choose a new MODEL_DIR", path=folder)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(folder / _LOCK, blocking=False).acquire()
    except filelock.Timeout:
        raise DrsparseError("another process is training here; wait for it", path=folder) from None
    with lock:
        # A start that failed before its first steps has left nothing worth keeping.
        if record.exists() and _has_trained(folder):
            _check(folder, json.loads(record.read_bytes()), identity)
        else:
            shutil.rmtree(model(folder), ignore_errors=True)
            content = {"format_version": FORMAT_VERSION, "identity": identity}
            with writing(record) as stream:
                json.dump(content, stream, indent=2)
        for name, text in (files or {}).items():
            with writing(folder / name) as stream:
                stream.write(text)
        yield


def _has_trained(folder: Path) -> bool:
    results = [*folder.glob(metrics.FILE), *model(folder).glob("*.safetensors")]
    return any(file.stat().st_size for file in results) or any(checkpoints(folder).glob("*"))


def _check(folder: Path, record: dict[str, Any], identity: Mapping[str, str]) -> None:
    if record["format_version"] > FORMAT_VERSION:
        raise DrsparseError("holds a run of a newer drsparse; upgrade drsparse", path=folder)
    # Only what the record has, so that a setting added since does not shut its run out.
    for name, theirs in record["identity"].items():
        if theirs != (ours := identity.get(name, "unset")):
            raise DrsparseError(
                f"holds another config's run, whose {name} is {theirs}, not {ours}; "
                "choose a new MODEL_DIR, or resume with that run's config",
                path=folder,
            )
