"""A sweep as its TOML file gives it."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from drsparse import buckets
from drsparse.errors import DrsparseError, suggestion
from drsparse.files import read_text, shipped
from drsparse.settings import Count

TRAIN = "train"  # The name of the stage that every trial ends in.

_Word = Annotated[str, msgspec.Meta(pattern=r"^\w[\w-]*\Z", max_length=64)]


class Settings(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    """What a stage or some trials add to a config.

    Attributes:
        gin: A value for each gin name. Once read, values are text, as after `--gin.NAME=`.
        grid: A list of values for each gin name. Every combination is run.
        needs: A stage for each gin name, which is bound to that stage's MODEL_DIR.
    """

    gin_files: list[str] = []
    gin: dict[str, Any] = {}
    grid: dict[str, Any] = {}
    needs: dict[str, Any] = {}

    def __post_init__(self) -> None:
        self.gin = {name: str(value) for name, value in _by_gin_name(self.gin)}
        self.needs = {name: str(stage) for name, stage in _by_gin_name(self.needs)}
        self.grid = {
            name: _axis(f"grid.{name}", values) for name, values in _by_gin_name(self.grid)
        }
        names = [*self.gin, *self.grid, *self.needs]
        for name in names:
            if names.count(name) > 1:
                raise ValueError(f"{name} is set twice; keep it in one of gin, grid and needs")


class Stage(Settings):
    """Work that trials share, such as pre-training."""

    command: Literal["train", "distil"] = "train"


class Trials(Settings):
    """One trial, or one for each point of its grid."""

    name: str = ""


class Evaluation(msgspec.Struct, forbid_unknown_fields=True):
    """Which splits each trial is scored on, and the flags of `drsparse eval` to score with."""

    splits: list[_Word] = msgspec.field(default_factory=lambda: ["dev"])
    skip_ill_formed: bool = False
    skip_long: bool = False

    def __post_init__(self) -> None:
        _axis("splits", self.splits)


class Sweep(msgspec.Struct, forbid_unknown_fields=True):
    """A sweep's TOML file: the training runs to compare, and how they are evaluated.

    Attributes:
        seeds: Each trial is trained once with each. With none, it keeps its config's seed.
        train: What all trials have in common.
    """

    seeds: list[Count] = []
    stages: dict[_Word, Stage] = {}
    train: Settings = msgspec.field(default_factory=Settings)
    trials: list[Trials] = []
    eval: Evaluation = msgspec.field(default_factory=Evaluation)

    def __post_init__(self) -> None:
        if self.seeds:
            _axis("seeds", self.seeds)
        if TRAIN in self.stages:
            raise ValueError(f"the name {TRAIN!r} is the trials' own; rename stages.{TRAIN}")


def find_sweep(name: str) -> Path:
    """Returns the file that `name` is, here or among the shipped ones."""
    ours = [path.relative_to(shipped("gin")).as_posix() for path in shipped("gin").rglob("*.toml")]
    for path in (buckets.local(name), shipped("gin") / name):
        if path.is_file():
            return path
    advice = suggestion(name, ours) or f"; the shipped ones are {', '.join(sorted(ours))}"
    raise DrsparseError(f"no sweep file {name!r}{advice}")


def read_sweep(path: Path) -> Sweep:
    if path.suffix == ".gin":
        raise DrsparseError("a sweep is a TOML file; give this one with --gin_file", path=path)
    try:
        return msgspec.convert(tomllib.loads(read_text(path)), Sweep)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise DrsparseError(f"cannot read this TOML: {error}", path=path) from None
    except msgspec.ValidationError as error:
        raise DrsparseError(_explained(error), path=path) from None


def with_flags(
    sweep: Sweep, gin_files: Sequence[str], grid: Sequence[str], seeds: str | None
) -> Sweep:
    """Returns `sweep` with new seeds, and more files and axes (`NAME=1,2`) for every trial."""
    axes: dict[str, list[str]] = {}
    for axis in grid:
        name, _, values = (part.strip() for part in axis.partition("="))
        if not name or not all(_split(values)):
            raise DrsparseError(f"write it as NAME=VALUE,VALUE, not {axis!r}", path="--grid")
        axes.setdefault(name, []).extend(_split(values))
    if seeds is not None and not all(map(str.isdecimal, _split(seeds))):
        raise DrsparseError(f"give whole numbers, such as 0,1,2, not {seeds!r}", path="--seeds")
    try:
        train = merged(sweep.train, Settings(gin_files=list(gin_files), grid=axes))
        numbers = sweep.seeds if seeds is None else list(map(int, _split(seeds)))
        return Sweep(numbers, sweep.stages, train, sweep.trials, sweep.eval)
    except ValueError as error:
        raise DrsparseError(str(error)) from None


def merged(first: Settings, second: Settings) -> Settings:
    """Merges two tables of settings. Where they set the same name, the second wins."""
    taken = {*second.gin, *second.grid, *second.needs}
    tables = {
        table: {name: value for name, value in getattr(first, table).items() if name not in taken}
        | getattr(second, table)
        for table in ("gin", "grid", "needs")
    }
    return Settings(gin_files=first.gin_files + second.gin_files, **tables)


def _by_gin_name(table: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """Yields a TOML table's values under their gin names.

    TOML reads `Class.parameter` as a nested table, so that is joined up again. A table under a
    MACRO's name is the macro's value.
    """
    for name, value in table.items():
        if isinstance(value, dict) and re.fullmatch(r"(\w+/)*[A-Z]\w*[a-z]\w*", name):
            yield from ((f"{name}.{parameter}", inner) for parameter, inner in value.items())
        else:
            yield name, value


def _axis(what: str, values: object) -> list[str]:
    """Returns the values of one axis as texts, and raises if there are none or any repeats."""
    if not isinstance(values, list) or not values:
        raise ValueError(f"{what} must be a list of one value or more, not {values!r}")
    texts: dict[str, None] = {}
    for text in map(str, values):
        if text in texts:
            raise ValueError(f"{what} has {text} twice")
        texts[text] = None
    return list(texts)


def _split(values: str) -> list[str]:
    """Splits at the commas that no bracket or quote holds.

    >>> _split("1e-3, [1, 2],'a,b'")
    ['1e-3', '[1, 2]', "'a,b'"]
    """
    parts, depth = [""], 0
    for token in re.findall(r"""'[^']*'|"[^"]*"|.""", values):
        depth += (token in "([{") - (token in ")]}")
        if token == "," and not depth:
            parts.append("")
        else:
            parts[-1] += token
    return [part.strip() for part in parts]


def _explained(error: msgspec.ValidationError) -> str:
    cause, _, key = str(error).replace("`", "").partition(" - at ")
    if unknown := re.fullmatch("Object contains unknown field (.*)", cause):
        tables = {"": Sweep, "stages": Stage, "trials": Trials, "eval": Evaluation}
        known = tables.get(re.sub(r"\W|\d", "", key), Settings).__struct_fields__
        advice = suggestion(unknown[1], known) or f"; choose from {', '.join(known)}"
        cause = f"unknown key {unknown[1]!r}{advice}"
    elif cause.startswith("Invalid enum value"):
        cause = f"cannot be {cause.removeprefix('Invalid enum value ')}; choose train or distil"
    elif cause.startswith("Expected str matching"):
        cause = "a name may have only letters, digits, _ and -"
    else:
        cause = re.sub("^Expected", "expected", cause)
    return f"{key.replace('$.', '')}: {cause}" if key else cause
