"""A launch: its slices, and the exact commands that stage and create them."""

import dataclasses
import json
import re
import sys
from pathlib import Path

from drsparse import buckets
from drsparse.errors import DrsparseError
from drsparse.files import shipped

from . import agent, gcloud
from .accelerators import Accelerator
from .bundle import write_bundle
from .request import Request
from .slices import JOB_LABEL, NAME_LABEL, QUEUED, SECONDS_LABEL, VM, Slice

MOST_SLICES = 64
QUEUE_HOURS = 24  # A forgotten request must not get a machine weeks later.


@dataclasses.dataclass(frozen=True)
class Machines:
    """The slices to ask for.

    Attributes:
        seconds: How long each may live.
    """

    name: str
    place: gcloud.Place
    accelerator: Accelerator
    seconds: int
    count: int = 1
    spot: bool = False
    queued: bool = False
    service_account: str | None = None

    def __post_init__(self) -> None:
        check_name(self.name)
        if not 1 <= self.count <= MOST_SLICES:
            raise DrsparseError(f"--slices must be from 1 to {MOST_SLICES}")

    def slices(self) -> list[Slice]:
        names = (
            [f"{self.name}-{n + 1}" for n in range(self.count)] if self.count > 1 else [self.name]
        )
        return [Slice(self.place, QUEUED if self.queued else VM, name) for name in names]


def check_name(name: str) -> str:
    """Returns `name`, and raises unless it can be a slice's name and a label's value."""
    if not re.fullmatch(r"[a-z]([-a-z0-9]{0,48}[a-z0-9])?", name):
        raise DrsparseError(
            f"--name cannot be {name!r}; use up to 50 small letters, digits and inner hyphens"
        )
    return name


def duration(text: str) -> int:
    """Returns the seconds in a text such as `90m`.

    >>> duration("1.5h")
    5400
    """
    units = {"s": 1, "m": 60, "h": 3600, "d": 86400}
    match = re.fullmatch(r"(\d{1,6}(?:\.\d+)?) ?([smhd])", text.strip().lower())
    if not match or (seconds := round(float(match[1]) * units[match[2]])) < 1:
        raise DrsparseError(f"--max-duration cannot be {text!r}; write it as 90m, 12h or 2d")
    return seconds


@dataclasses.dataclass(frozen=True)
class Launch:
    """A job and its machines.

    Attributes:
        folder: Where the files that the commands name are written.
    """

    machines: Machines
    request: Request
    folder: Path

    def home(self, one: Slice) -> str:
        """Returns the bucket's folder of a slice's log and exit status."""
        return buckets.join(self._home, one.name)

    @property
    def _home(self) -> str:
        return buckets.join(self.request.home, f"{self.machines.name}-{self.request.digest}")

    def staging(self) -> list[tuple[str, ...]]:
        """Returns the `gcloud` commands that copy the bundle and the data to the bucket."""
        bundle = ("storage", "cp", str(self.folder / "bundle.tar.gz"), self._bundle)
        copies = self.request.data.items()
        sync = ("storage", "rsync", "--recursive", "--delete-unmatched-destination-objects")
        return [bundle, *((*sync, str(folder), url) for folder, url in copies)]

    @property
    def _bundle(self) -> str:
        return buckets.join(self._home, "bundle.tar.gz")

    def creation(self, one: Slice) -> tuple[str, ...]:
        """Returns the `gcloud` command that creates a slice."""
        machines, runtime = self.machines, self.machines.accelerator.runtime
        own = [f"--version={runtime}"]
        if machines.queued:
            own = [f"--node-id={one.name}", f"--runtime-version={runtime}"]
            own += [f"--valid-until-duration={QUEUE_HOURS}h"]
        scripts = f"startup-script={self._script(one)},shutdown-script={self.folder}/shutdown.sh"
        labels = {
            NAME_LABEL: machines.name,
            JOB_LABEL: self.request.digest,
            SECONDS_LABEL: machines.seconds,
        }
        return machines.place.words(
            one.group,
            "create",
            one.name,
            f"--accelerator-type={machines.accelerator.name}",
            *own,
            *["--spot"] * machines.spot,
            *[f"--service-account={machines.service_account}"] * bool(machines.service_account),
            "--scopes=https://www.googleapis.com/auth/cloud-platform",
            "--labels=" + ",".join(f"{name}={value}" for name, value in labels.items()),
            f"--description={self.home(one)}",
            f"--metadata-from-file={scripts}",
        )

    def _script(self, one: Slice) -> Path:
        return self.folder / f"startup-{one.name}.sh"

    def write_files(self) -> None:
        """Writes the bundle and the scripts that the commands name."""
        write_bundle(self.folder / "bundle.tar.gz", self.request.configs, self.request.modules)
        (self.folder / "shutdown.sh").write_bytes(_shipped("shutdown.sh").encode())
        for one in self.machines.slices():
            self._script(one).write_bytes(self._startup(one).encode())

    def _startup(self, one: Slice) -> str:
        """Returns a slice's start-up script, which holds the agent's code and settings."""
        settings = agent.Settings(
            home=self.home(one),
            bundle=self._bundle,
            node=one.path("nodes"),
            deletion=one.rest_deletion,
            hosts=self.machines.accelerator.hosts,
            seconds=self.machines.seconds,
            command=["{}.{}".format(*sys.version_info), *self.request.words],
        )
        files = {f"on_host/{name}": _shipped(name) for name in ("agent.py", "rest.py")}
        files["job.sh"] = _shipped("job.sh")
        # JSON escapes line ends, so no word of the user's can end its here-document.
        files["settings.json"] = json.dumps(settings._asdict(), indent=2) + "\n"
        unpack = "".join(f"cat >{name} <<'END'\n{text}END\n" for name, text in files.items())
        return f"#!/bin/bash\nunpack() {{\n{unpack}}}\n\n{_shipped('startup.sh')}"


def _shipped(name: str) -> str:
    return (shipped("tpu") / name).read_text("utf-8")
