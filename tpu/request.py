"""Checks, on this machine and before anything is paid for, the job that a slice is to run."""

import dataclasses
import hashlib
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from drsparse import buckets
from drsparse.errors import DrsparseError
from drsparse.files import read_text
from drsparse.tasks.stages import Describer
from drsparse.training import metrics, run_directory
from drsparse.training.config import Config
from drsparse.training.sweeps.plan import make_plan
from drsparse.training.sweeps.spec import Sweep, find_sweep, read_sweep, with_flags
from drsparse.training.user_modules import NO_MODULES, Modules

from . import gcloud
from .accelerators import Accelerator

CONFIGS = "configs"  # The bundle's folder of them.
_MODEL_NAME = re.compile(
    r"^(\S*(?:model|model_dir|pretrained|encoder|distilled|t5)) = [\\\s]*'(.+)'$", re.I | re.M
)


@dataclasses.dataclass(frozen=True)
class Flags:
    """What `train` or `sweep` would be given. An `output` makes it a sweep."""

    gin_files: Sequence[str] = ()
    bindings: Sequence[str] = ()
    search_paths: Sequence[str] = ()
    data_dir: str | None = None
    sweep: str | None = None
    output: str | None = None
    grid: Sequence[str] = ()
    seeds: str | None = None

    @property
    def is_sweep(self) -> bool:
        return bool(self.sweep or self.output or self.grid or self.seeds)


class Request(NamedTuple):
    """A job that has passed its checks.

    Attributes:
        words: What follows `drsparse` on the slice.
        home: The bucket's folder for all that the launcher keeps.
        configs: Files for the bundle, each name with its text.
        data: Local folders, each with its place in the bucket.
        digest: Changes whenever the job does.
        identity: What a run that is in the bucket must share with a single run, if it was found.
        modules: What the configs import.
    """

    words: list[str]
    output: str
    home: str
    configs: dict[str, str]
    data: dict[Path, str]
    digest: str
    identity: dict[str, str] | None
    modules: Modules = NO_MODULES


class _Checker(Describer):
    """Describes each config, and also keeps the descriptions and checks them against a slice.

    It refuses a model that only this machine has, and a batch that the devices do not divide.
    """

    def __init__(self, flags: Flags, accelerator: Accelerator, thorough: bool) -> None:
        remote = bool(flags.data_dir and buckets.in_bucket(flags.data_dir))
        super().__init__(flags.search_paths, flags.data_dir, thorough, thorough or not remote)
        self._devices = accelerator.devices
        self.descriptions: list[str] = []

    def __call__(self, command: str, *more: Sequence[str]) -> str:
        self.descriptions.append(text := super().__call__(command, *more))
        for name, value in _MODEL_NAME.findall(text):
            if name != "MODEL_DIR" and "://" not in value and Path(value).expanduser().exists():
                raise DrsparseError(
                    f"{name} is {value}, which only this machine has; copy it with "
                    "`gcloud storage cp --recursive`, and give its gs:// path"
                )
        if command == "train":
            trainer = self.built
            used = min(trainer.partitioning.devices or self._devices, self._devices)
            trainer.check_batch(trainer.partitioning.data_devices(used))
        return text


def check(flags: Flags, accelerator: Accelerator, thorough: bool = True) -> Request:
    """Checks the job that the flags describe, and returns the request for it.

    Unless `thorough`, it reaches no bucket and builds no model.
    """
    checker = _Checker(flags, accelerator, thorough)
    configs = {
        f"{n}-{Path(file).name}": _whole(file, flags) for n, file in enumerate(flags.gin_files)
    }
    words = [f"--gin_file={CONFIGS}/{name}" for name in configs]
    words += [f"--gin_bindings={binding}" for binding in flags.bindings]
    identity = None
    if flags.is_sweep:
        output = _lasting(flags.output or "", "give the sweep -o gs://BUCKET/FOLDER")
        words = [*_sweep(flags, accelerator, checker, configs), f"--output={output}", *words]
    else:
        if not flags.gin_files:
            raise DrsparseError("no config; add one, such as --gin_file=runs/gmb_thesis.gin")
        checker("train", flags.gin_files, flags.bindings, [])
        output = _lasting(checker.built.model_dir, "set --gin.MODEL_DIR=gs://BUCKET/FOLDER")
        words = ["train", *words, *["--tpu_slice"] * (accelerator.hosts > 1)]
        if thorough:
            identity = checker.built.identity()
            _dry_run(flags, accelerator)
    home = buckets.join(output, ".tpu")
    data = {
        folder: buckets.join(home, "data", folder.name)
        for corpus in filter(None, checker.opened.values())
        if (folder := corpus.local_folder)
    }
    if data_dir := buckets.join(home, "data") if data else flags.data_dir:
        words += [f"--tfds_data_dir={data_dir}"] * buckets.in_bucket(data_dir)
    facts = repr((words, checker.descriptions, accelerator.name))
    digest = hashlib.sha256(facts.encode()).hexdigest()[:12]
    return Request(words, output, home, configs, data, digest, identity, checker.modules)


def check_bucket(request: Request) -> None:
    """Raises if MODEL_DIR holds anything that this job cannot resume, as the slice would."""
    if not request.identity:
        return
    folder = request.output
    run_directory.check_contents(folder, names := gcloud.names(folder))
    # A run without metrics has not trained, and gives way to any other.
    if metrics.FILE in names and gcloud.read(buckets.join(folder, metrics.FILE)):
        record = gcloud.read(buckets.join(folder, run_directory.RECORD)) or ""
        run_directory.kept_identity(folder, record.encode(), request.identity)


def _lasting(folder: str, advice: str) -> str:
    """Returns `folder` if it is in a bucket, where it outlasts the slice, and raises otherwise."""
    if not buckets.in_bucket(folder):
        raise DrsparseError(f"the results would vanish with the machine; {advice}", path=folder)
    return buckets.join(folder)


def _whole(file: str, flags: Flags) -> str:
    """Returns the text of a gin file, with its includes written out."""
    return Config([file], (), flags.search_paths).text()


def _sweep(
    flags: Flags, accelerator: Accelerator, checker: _Checker, configs: dict[str, str]
) -> list[str]:
    """Returns the command-line arguments that run a sweep, and adds its files to `configs`."""
    if accelerator.hosts > 1:
        raise DrsparseError(
            f"{accelerator.name} has {accelerator.hosts} hosts, and a sweep's jobs each run on "
            "one; choose a single-host type, and more --slices"
        )
    path = find_sweep(flags.sweep) if flags.sweep else None
    sweep = read_sweep(path) if path else Sweep()
    make_plan(with_flags(sweep, flags.gin_files, flags.grid, flags.seeds), checker, flags.bindings)
    for settings in (sweep.train, *sweep.trials, *sweep.stages.values()):
        for name in settings.gin_files:
            if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
                raise DrsparseError(
                    f"{name} lies elsewhere on the slice; name it from one of --gin_search_paths",
                    path=path,
                )
            configs[name] = _whole(name, flags)
    configs |= {"sweep.toml": read_text(path)} if path else {}
    words = ["sweep", *[f"{CONFIGS}/sweep.toml"] * bool(path), f"--gin_search_paths={CONFIGS}"]
    words += [f"--grid={axis}" for axis in flags.grid]
    return [*words, *[f"--seeds={flags.seeds}"] * bool(flags.seeds), "--shared"]


def _dry_run(flags: Flags, accelerator: Accelerator) -> None:
    """Runs `drsparse train --dry-run` on as many emulated devices as the slice has.

    That takes another process, since JAX fixes the number of devices when it starts.
    """
    words = [f"--gin_file={file}" for file in flags.gin_files]
    words += [f"--gin_bindings={binding}" for binding in flags.bindings]
    words += [f"--gin_search_paths={','.join(flags.search_paths)}"]
    words += [f"--tfds_data_dir={flags.data_dir}"] * bool(flags.data_dir)
    command = [sys.executable, "-m", "drsparse", "train", "--dry-run"]
    done = subprocess.run(
        [*command, f"--cpu_devices={accelerator.devices}", *words],
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    if done.returncode:
        raise DrsparseError(done.stderr.strip().rpartition("\n")[2] or "the config check failed")
