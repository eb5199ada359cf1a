"""Reads and writes a slice's home: the folder in the bucket that has its logs and exit status.

This machine also keeps a note of each launch's homes, for when the slices are gone.
"""

import json
import os
import shutil
from pathlib import Path

from drsparse import buckets
from drsparse.files import writing

from . import agent, gcloud

_ENDINGS = {
    agent.FINISHED: "finished",
    agent.STOPPED: "was stopped",
    agent.LOST: "was cut short by a fault of the slice",
    agent.TIMED_OUT: "reached its --max-duration",
}


def exit_status(home: str) -> str | None:
    """Returns how a slice's job ended, as `agent` spells it, or `None` if it has not."""
    status = gcloud.read(buckets.join(home, agent.EXIT))
    return status.strip() if status else None


def mark(home: str, status: str) -> None:
    """Writes a job's exit status. A host that sees it stops the job and deletes the slice."""
    gcloud.run("storage", "cp", "-", buckets.join(home, agent.EXIT), given=status)


def forget_exit(home: str) -> None:
    """Deletes a job's exit status, so that a new slice can resume the job."""
    gcloud.run("storage", "rm", buckets.join(home, agent.EXIT))


def log(home: str, worker: int = 0) -> str | None:
    """Returns a host's log, unless it has sent none."""
    return gcloud.read(buckets.join(home, agent.log_name(worker)))


def ending(status: str) -> str:
    """Says in words how a job ended."""
    return _ENDINGS.get(status, f"failed with exit status {status}")


def _state() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or "~/.local/state", "drsparse/tpu").expanduser()


def dry_run_folder(name: str) -> Path:
    """Returns an empty folder for a dry run's files, which stay until the next of that name."""
    shutil.rmtree(folder := _state() / "dry-run" / name, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _note(place: gcloud.Place, name: str) -> Path:
    return _state() / f"{place.project} {place.zone} {name}.json".replace("/", "_")


def remember(place: gcloud.Place, name: str, homes: dict[str, str]) -> None:
    """Notes each slice's folder, so that its log can be found once the slice is gone."""
    (path := _note(place, name)).parent.mkdir(parents=True, exist_ok=True)
    with writing(path) as stream:
        json.dump(homes, stream)


def remembered(place: gcloud.Place, name: str) -> dict[str, str]:
    """Returns the home of each slice of a launch, as `remember` noted them."""
    return dict(json.loads(buckets.read(_note(place, name)) or "{}"))
