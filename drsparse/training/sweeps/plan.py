"""Turns a sweep into jobs, each named after all that its result depends on."""

import dataclasses
import graphlib
import hashlib
import itertools
import logging
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from drsparse.errors import DrsparseError, LimitError, suggestion
from drsparse.training.sweeps.spec import TRAIN, Settings, Stage, Sweep, Trials, merged

MAX_RUNS = 1000
_MODEL_DIR, _SEED = "MODEL_DIR", "RANDOM_SEED"
_log = logging.getLogger(__name__)

# Given a command, gin files, bindings and the splits that will be scored, this returns a text
# that changes whenever the result would. It raises if the config is bad.
Describe: TypeAlias = Callable[[str, Sequence[str], Sequence[str], Sequence[str]], str]


@dataclasses.dataclass(frozen=True, eq=False)
class Job:
    """One run of a drsparse command.

    Attributes:
        name: Its folder within the sweep's. Jobs of one name give the same result.
        needs: The jobs that feed it, each under the flag that is given its MODEL_DIR.
    """

    name: str
    label: str
    command: str
    flags: tuple[str, ...]
    needs: Mapping[str, "Job"]

    def arguments(self, model_dir: Callable[["Job"], object]) -> list[str]:
        """Returns the words after `drsparse`, given where each job keeps its model."""
        own = {} if self.command == "eval" else {f"--gin.{_MODEL_DIR}": self}
        folders = (f"{flag}={model_dir(job)}" for flag, job in {**self.needs, **own}.items())
        return [self.command, *self.flags, *folders]

    def with_needs(self) -> Iterator["Job"]:
        """Yields every job that this one needs, directly or not, and then this one."""
        for job in self.needs.values():
            yield from job.with_needs()
        yield self


class Trial(NamedTuple):
    """One row of the table.

    Attributes:
        point: Its value on each axis of its grid.
        runs: For each seed, the job that scores each split.
    """

    name: str
    point: dict[str, str]
    runs: dict[int | None, dict[str, Job]]

    @property
    def label(self) -> str:
        return _label(self.name, self.point) or TRAIN


class Plan(NamedTuple):
    """A sweep with its trials, whose configs have all been checked."""

    sweep: Sweep
    trials: list[Trial]

    def jobs(self) -> list[Job]:
        """Returns each job once, after the jobs that it needs, and one seed after another."""
        by_seed = zip(*(trial.runs.values() for trial in self.trials), strict=True)
        last = (job for runs in by_seed for run in runs for job in run.values())
        return list({job.name: job for end in last for job in end.with_needs()}.values())


def make_plan(sweep: Sweep, describe: Describe, overrides: Sequence[str] = ()) -> Plan:
    """Checks every config of a sweep, and returns its trials.

    Args:
        overrides: `NAME=VALUE` for each stage that has such a name, or `stage:NAME=VALUE`.
    """
    groups = [(each.name, merged(sweep.train, each)) for each in sweep.trials or [Trials()]]
    _check_needs(sweep, [settings for _, settings in groups])
    grids = [_grid(sweep, TRAIN, settings) for _, settings in groups]
    runs = sum(math.prod(map(len, grid.values())) for grid in grids) * (len(sweep.seeds) or 1)
    if runs > MAX_RUNS:
        raise LimitError(f"this makes {runs:,} runs, and a sweep may have {MAX_RUNS:,}; split it")
    planner = _Planner(sweep, describe, overrides)
    trials = [
        planner.trial(name, settings, dict(zip(grid, values, strict=True)))
        for (name, settings), grid in zip(groups, grids, strict=True)
        for values in itertools.product(*grid.values())
    ]
    planner.check_overrides_were_used()
    _check_distinct(trials)
    return Plan(sweep, trials)


class _Planner:
    """Makes the jobs of a sweep's trials. Trials that need the same job share it."""

    def __init__(self, sweep: Sweep, describe: Describe, overrides: Sequence[str]) -> None:
        self._sweep, self._describe = sweep, describe
        self._jobs: dict[tuple[str, ...], Job] = {}
        self._overrides: dict[str, dict[str, str]] = {s: {} for s in ("", TRAIN, *sweep.stages)}
        for override in overrides:
            target, equals, value = override.partition("=")
            stage, _, name = target.strip().rpartition(":")
            if not equals:
                raise DrsparseError(f"--gin.{target} has no value; write --gin.{target}=VALUE")
            if stage not in self._overrides:
                raise DrsparseError(f"--gin.{target}: {_no_stage(stage, [TRAIN, *sweep.stages])}")
            self._overrides[stage][name] = value
        self._unused = dict.fromkeys(self._overrides[""], "every stage has a value of its own")

    def trial(self, name: str, settings: Settings, point: dict[str, str]) -> Trial:
        runs: dict[int | None, dict[str, Job]] = {}
        evaluation = self._sweep.eval
        protocol = ("--skip-ill-formed",) * evaluation.skip_ill_formed
        protocol += ("--skip-long",) * evaluation.skip_long
        for seed in self._sweep.seeds or (None,):
            label = _label(name, point if seed is None else {**point, "seed": str(seed)})
            model = self._job(TRAIN, settings, point, label or TRAIN, seed)
            runs[seed] = {
                split: Job(
                    name=f"{model.name}/eval-{split}" + "".join(flag[1:] for flag in protocol),
                    label=f"{model.label} on {split}",
                    command="eval",
                    # With the config, since only its task can score a model that is no parser.
                    flags=(f"--split={split}", *protocol, *model.flags),
                    needs={"--model": model, f"--gin.{_MODEL_DIR}": model, **model.needs},
                )
                for split in evaluation.splits
            }
        return Trial(name, point, runs)

    def check_overrides_were_used(self) -> None:
        for name, cause in self._unused.items():
            raise DrsparseError(f"--gin.{name}: {cause}")

    def _job(
        self, stage: str, settings: Settings, point: dict[str, str], label: str, seed: int | None
    ) -> Job:
        needs = {name: self._shared(need, point) for name, need in settings.needs.items()}
        varied = {name: point[_axis_name(stage, name)] for name in settings.grid}
        ours = {_MODEL_DIR: "model"} | ({} if seed is None else {_SEED: str(seed)})
        given = self._overrides[""] | self._overrides[stage]
        for name in ours.keys() & {*settings.gin, *varied, *needs}:
            raise DrsparseError(f"{label}: the sweep sets {name} itself; leave it out")
        for name in given.keys() & {*ours, *varied, *needs}:
            raise DrsparseError(
                f"--gin.{name}: the sweep sets it for {label}, so it cannot be given"
            )
        # A need's name stands for its folder, so that no name depends on where the sweep lies.
        folders = {name: job.name for name, job in needs.items()}
        bindings = settings.gin | varied | given | ours | folders
        command = settings.command if isinstance(settings, Stage) else "train"
        key = (stage, *settings.gin_files, *_written(bindings))
        if key not in self._jobs:
            description, bindings = self._checked(stage, command, settings, bindings, label)
            digest = hashlib.sha256(description.encode()).hexdigest()[:12]
            fixed = {n: v for n, v in bindings.items() if n != _MODEL_DIR and n not in needs}
            flags = [f"--gin_file={file}" for file in settings.gin_files]
            flags += [f"--gin.{binding}" for binding in _written(fixed)]
            feeds = {f"--gin.{name}": job for name, job in needs.items()}
            self._jobs[key] = Job(f"{command}-{digest}", label, command, tuple(flags), feeds)
        return self._jobs[key]

    def _shared(self, stage: str, point: dict[str, str]) -> Job:
        settings = self._sweep.stages[stage]
        own = {axis: point[axis] for axis in _grid(self._sweep, stage, settings)}
        return self._job(stage, settings, point, _label(f"stage {stage}", own), None)

    def _checked(
        self, stage: str, command: str, settings: Settings, bindings: dict[str, str], label: str
    ) -> tuple[str, dict[str, str]]:
        """Returns a job's description, and its bindings less the overrides it has no name for."""
        if not settings.gin_files:
            raise DrsparseError(f"{label}: no config; add gin_files, or --gin_file")
        splits = self._sweep.eval.splits if stage == TRAIN else []
        optional = self._overrides[""].keys() - self._overrides[stage]
        try:
            description = self._describe(command, settings.gin_files, _written(bindings), splits)
        except DrsparseError as error:
            name = str(error.path).removeprefix("--gin.")
            if name not in optional - settings.gin.keys() or "unknown gin" not in error.cause:
                raise DrsparseError(f"{label}: {error}") from None
            if name in self._unused:
                self._unused[name] = error.cause
            rest = {other: value for other, value in bindings.items() if other != name}
            return self._checked(stage, command, settings, rest, label)
        for name in optional & bindings.keys():
            self._unused.pop(name, None)
        return description, bindings


def _check_needs(sweep: Sweep, trials: Sequence[Settings]) -> None:
    needed = [need for each in (*trials, *sweep.stages.values()) for need in each.needs.values()]
    for name in needed:
        if name not in sweep.stages:
            raise DrsparseError(f"needs: {_no_stage(name, list(sweep.stages))}")
    for name in sweep.stages.keys() - needed:
        raise DrsparseError(f'nothing needs the stage {name}; add needs.NAME = "{name}" to a trial')
    graph = {name: stage.needs.values() for name, stage in sweep.stages.items()}
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        raise DrsparseError(f"stages feed one another: {' → '.join(error.args[1])}") from None


def _check_distinct(trials: Sequence[Trial]) -> None:
    """Raises if two trials have one label, and warns if they have one config."""
    labels: set[str] = set()
    by_job: dict[str, str] = {}
    for trial in trials:
        if trial.label in labels:
            raise DrsparseError(f"two trials are both {trial.label!r}; give each a name")
        labels.add(trial.label)
        job = next(job for run in trial.runs.values() for job in run.values())
        if (twin := by_job.setdefault(job.name, trial.label)) != trial.label:
            _log.warning("%r and %r are the same config, and share their runs", twin, trial.label)


def _grid(sweep: Sweep, stage: str, settings: Settings) -> dict[str, list[str]]:
    """Returns the axes of the stages that feed `stage`, then its own."""
    axes: dict[str, list[str]] = {}
    for need in settings.needs.values():
        axes |= _grid(sweep, need, sweep.stages[need])
    return axes | {_axis_name(stage, name): values for name, values in settings.grid.items()}


def _axis_name(stage: str, name: str) -> str:
    return name if stage == TRAIN else f"{stage}:{name}"


def _written(bindings: Mapping[str, str]) -> list[str]:
    return [f"{name}={value}" for name, value in bindings.items()]


def _label(name: str, point: Mapping[str, str]) -> str:
    return ", ".join(filter(None, [name, *_written(point)]))


def _no_stage(name: str, known: Sequence[str]) -> str:
    return f"no stage {name!r}" + (suggestion(name, known) or f"; add [stages.{name}]")
