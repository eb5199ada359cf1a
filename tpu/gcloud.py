"""Runs `gcloud`, and raises an error of its own class for each kind of failure."""

import dataclasses
import json
import re
import shlex
import subprocess
from typing import Any, NamedTuple

from drsparse.errors import DrsparseError

_ANSWER_SECONDS = 300  # For a question. Copying, creating and deleting may take any time.


class GcloudError(DrsparseError):
    """`gcloud` failed, which says nothing of whether what it was asked about exists."""


class AbsentError(GcloudError):
    """The resource or the file does not exist."""


class TakenError(GcloudError):
    """A resource of that name exists already."""


class CapacityError(GcloudError):
    """The zone has no such slice to give at present."""


class TransientError(GcloudError):
    """The service or the connection failed. What was asked for may have been done all the same."""


_TRANSIENT = (
    r'\b(UNAVAILABLE|DEADLINE_EXCEEDED|INTERNAL|ConnectionError)\b|"code": (4|13|14)\b'
    r"|network connectivity|has not finished in"
)
_ADVICE = (
    (r"\bNOT_FOUND\b|matched no objects", AbsentError, ""),
    (r"\bALREADY_EXISTS\b", TakenError, "; choose another --name"),
    (r"Quota limit|[Qq]uota .* exceeded", GcloudError, "; ask for more quota, or a smaller slice"),
    (r'"code": 8\b|no more capacity|Insufficient .*capacity', CapacityError, ""),
    (r"\bPERMISSION_DENIED\b", GcloudError, "; check `gcloud auth list` and --project"),
    (r"Invalid choice", GcloudError, "; update gcloud to version 467 or later"),
    (_TRANSIENT, TransientError, ""),
)


def run(*words: str, given: str | None = None, seconds: float | None = None) -> str:
    """Runs `gcloud` with the arguments `words`, without a shell, and returns what it prints.

    `given` is its standard input, and `seconds` its time limit.
    """
    try:
        done = subprocess.run(
            ["gcloud", *words],
            input=given or "",
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
            timeout=seconds,
        )
    except FileNotFoundError:
        raise GcloudError("gcloud is not on the PATH; install the Google Cloud CLI") from None
    except subprocess.TimeoutExpired:
        raise TransientError(f"`{shown(*words)}` gave no answer in {seconds} seconds") from None
    if done.returncode == 0:
        return done.stdout
    said = " ".join(done.stderr[max(done.stderr.find("ERROR:"), 0) :].split())
    said = said.removeprefix("ERROR: ") or f"gcloud exited with status {done.returncode}"
    for pattern, kind, advice in _ADVICE:
        if re.search(pattern, said):
            raise kind(said + advice)
    raise GcloudError(said)


def shown(*words: str) -> str:
    """Returns a `gcloud` command as a line to paste into a shell."""
    return shlex.join(["gcloud", *words])


@dataclasses.dataclass(frozen=True)
class Place:
    """The project and the zone in which slices are."""

    project: str
    zone: str

    def words(self, group: str, verb: str, *rest: str) -> tuple[str, ...]:
        """Returns the arguments of `gcloud compute tpus GROUP VERB ...` for this place."""
        where = (f"--project={self.project}", f"--zone={self.zone}", "--quiet")
        return ("compute", "tpus", group, verb, *rest, *where)

    def ask(self, group: str, verb: str, *rest: str) -> Any:
        """Runs a command that changes nothing, and returns its JSON."""
        words = self.words(group, verb, *rest, "--format=json")
        return json.loads(run(*words, seconds=_ANSWER_SECONDS))


def names(url: str) -> list[str]:
    """Returns the names of the files and folders that lie directly in a bucket's folder."""
    try:
        found = run("storage", "ls", f"{url}/", seconds=_ANSWER_SECONDS).splitlines()
    except AbsentError:
        return []
    # A folder that the console made is an object too. Then it is listed, and so is a heading.
    return [name for line in found if (name := line.removeprefix(f"{url}/")) not in ("", ":")]


class File(NamedTuple):
    """A file in a bucket: its size in bytes, and the timestamp of its last write."""

    size: int
    written: str


def files(url: str) -> dict[str, File]:
    """Returns the files that lie directly in a bucket's folder."""
    try:
        found = run("storage", "ls", "--long", f"{url}/", seconds=_ANSWER_SECONDS)
    except AbsentError:
        return {}
    rows = re.findall(r"^ *(\d+) +(\S+Z) +gs://.*/([^/\n]+)$", found, re.MULTILINE)
    return {name: File(int(size), written) for size, written, name in rows}


def read(url: str) -> str | None:
    """Returns the text of a file in a bucket, unless there is none."""
    try:
        return run("storage", "cat", url, seconds=_ANSWER_SECONDS)
    except AbsentError:
        return None
