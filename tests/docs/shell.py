"""Runs the manual's shell commands in this process, or checks those that a test cannot run."""

import argparse
import contextlib
import importlib
import io
import itertools
import os
import runpy
import shlex
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest import mock

import pytest

from drsparse.cli.gin_flags import configured
from drsparse.cli.main import main
from tests.docs.pages import ROOT

TRAINED = "trained"  # A folder with a model for each class of task.
_Step = Callable[[argparse.Namespace, Any], None]


def pipelines(script: str) -> list[list[list[str]]]:
    """Returns the words of each command of each line."""
    lines = (shlex.split(line, comments=True) for line in script.replace("\\\n", "").splitlines())
    return [
        [list(words) for is_bar, words in itertools.groupby(line, "|".__eq__) if not is_bar]
        for line in lines
        if line
    ]


def run(pipeline: list[list[str]]) -> tuple[int, str]:
    """Returns the worst exit status, and what a terminal would show."""
    piped, shown, statuses = "", io.StringIO(), []
    for command in pipeline:
        output = shown if command is pipeline[-1] else io.StringIO()
        with (
            mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(piped.encode()))),
            contextlib.redirect_stdout(output),
            contextlib.redirect_stderr(shown),
        ):
            statuses.append(_PROGRAMS[command[0]](command[1:]) or 0)
        piped = output.getvalue()
    return max(statuses), shown.getvalue()


def dry_run(words: list[str], then: _Step = lambda arguments, built: None) -> int:
    """Parses the words after `drsparse`, and builds their gin. It reaches no cloud.

    Args:
        then: Is given the arguments, and the trainer if there is one.
    """
    from drsparse.corpora.corpus import builders
    from drsparse.tasks import configuration

    command = importlib.import_module(f"drsparse.cli.{words[0]}")
    real = command.run

    def check(arguments: argparse.Namespace) -> int:
        match words:
            case ["train", *_]:
                then(arguments, configured(configuration.configure, arguments))
            case ["distil", *_]:
                configured(configuration.configure_distiller, arguments)
            case ["finetune", *_]:
                then(arguments, None)
            case ["data", *_]:
                builders(arguments.name, arguments.data_dir)
            case ["sweep", *_] | ["tpu", "launch", *_]:
                arguments.dry_run = True
                with mock.patch.dict(os.environ, PATH=""):  # So that there is no gcloud to find.
                    return real(arguments)
        return 0

    with mock.patch.object(command, "run", check):
        return main(words)


def _leave_model(arguments: argparse.Namespace, trainer: Any) -> None:
    """Puts a model of the right kind where training would have, for the next commands to use."""
    from drsparse.corpora.corpus import prepare
    from drsparse.corpora.own import Own

    if trainer:
        kind, folder = type(trainer.task).__name__, Path(trainer.model_dir)
    else:
        prepare(Own(data_dir="own", source=arguments.train, dev=arguments.dev))
        kind, folder = "LexicalTask", Path(arguments.output)
    folder.parent.mkdir(exist_ok=True)
    folder.unlink(missing_ok=True)
    folder.symlink_to(Path(TRAINED, kind).resolve())


def _drsparse(words: list[str]) -> int:
    """Whatever needs a corpus, a cloud, a long time or a person gets only a dry run."""
    match words:
        case ["train" | "finetune" | "distil" | "sweep" | "data" | "tpu" | "generate", *_]:
            return dry_run(words, _leave_model)
        case ["view"] | ["view", "--model" | "--port", _]:
            return dry_run(words)
    return main(words)


class _ParsedError(Exception):
    """Stops a benchmark once it has its arguments."""


def _python(words: list[str]) -> None:
    """A benchmark is run as far as its argument parser."""
    parse_args = argparse.ArgumentParser.parse_args

    def stop(parser: argparse.ArgumentParser) -> None:
        parse_args(parser)
        raise _ParsedError

    if words[0] == "-m":
        words, start = words[1:], runpy.run_module
    else:
        words, start = [str(ROOT / words[0]), *words[1:]], runpy.run_path
    with pytest.MonkeyPatch.context() as patch, pytest.raises(_ParsedError):
        patch.setattr(argparse.ArgumentParser, "parse_args", stop)
        patch.setattr(sys, "argv", words)
        patch.setattr(sys, "path", [str(ROOT / "benchmarks"), *sys.path])
        patch.setitem(sys.modules, "smatch", mock.Mock())  # Only the `bench` extra has it.
        patch.delitem(sys.modules, words[0], raising=False)  # A test may have imported it.
        start(words[0], run_name="__main__")


def _make(words: list[str]) -> None:
    """Gives a dry run to each command of drsparse that a target would run."""
    script = subprocess.check_output(["make", "--dry-run", *words], cwd=ROOT, text=True)
    for (program, *rest), *_ in pipelines(script):
        if Path(program).name == "drsparse":
            assert dry_run(rest) == 0


def _pip(words: list[str]) -> None:
    assert words[0] == "install"
    assert (ROOT / words[-1].partition("[")[0] / "pyproject.toml").is_file()


_PROGRAMS = {
    "drsparse": _drsparse,
    "python": _python,
    "make": _make,
    "pip": _pip,
    "echo": lambda words: print(*words),
}
