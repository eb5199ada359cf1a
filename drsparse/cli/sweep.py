"""Trains and scores a grid or list of configs over seeds, and prints a table of their scores.

Give a sweep file, or --gin_file and --grid. The same command resumes, and retries what failed.
--gin.NAME=VALUE reaches every stage that has such a name, and --gin.STAGE:NAME=VALUE one stage.
The exit status is 1 if any run has no scores.

examples:
  drsparse sweep --gin_file=runs/demo.gin --grid CodecConfig.copy=True,False --seeds 0,1 -o copying
  drsparse sweep sweeps/thesis.toml -o runs/thesis --tfds_data_dir corpora --dry-run
"""

import argparse
import contextlib
import shlex
import sys

from drsparse import buckets
from drsparse.cli.gin_flags import add_gin_flags, check_cpu_devices, search_paths
from drsparse.cli.logs import show_logs
from drsparse.cli.termination import sigterm_as_interrupt
from drsparse.errors import DrsparseError
from drsparse.training.sweeps.folder import Folder
from drsparse.training.sweeps.plan import Plan, make_plan
from drsparse.training.sweeps.results import gather
from drsparse.training.sweeps.runner import Runner, runnable
from drsparse.training.sweeps.spec import Sweep, find_sweep, read_sweep, with_flags

INCOMPLETE = 1


def add_sweep_flags(parser: "argparse._ActionsContainer") -> None:
    add = parser.add_argument
    add("sweep", nargs="?", metavar="SWEEP", help="a TOML file, of your own or shipped")
    add("--grid", action="append", default=[], metavar="NAME=A,B", help="an axis; repeatable")
    add("--seeds", metavar="0,1,2", help="train each trial with each of these seeds")


def configure(parser: argparse.ArgumentParser) -> None:
    add_sweep_flags(parser)
    add = parser.add_argument
    add("-o", "--output", metavar="DIR", required=True, help="the folder for its runs and results")
    add("--jobs", type=int, default=1, metavar="N", help="how many to run at once; default: 1")
    add("--shared", action="store_true", help="share the jobs with other sweeps on this folder")
    only = parser.add_mutually_exclusive_group().add_argument
    only("--dry-run", action="store_true", help="check the configs, and print the commands")
    only("--report", action="store_true", help="run nothing, and report the results so far")
    add_gin_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    if not arguments.sweep and not arguments.gin_file:
        raise DrsparseError("no sweep; give a file such as sweeps/ablations.toml, or --gin_file")
    check_cpu_devices(arguments)
    if arguments.jobs < 1:
        raise DrsparseError("--jobs must be 1 or more")
    show_logs()
    folder = Folder(arguments.output)
    if arguments.report and not buckets.is_folder(folder.path):
        raise DrsparseError("no such folder; run the sweep first", path=folder.path)
    plan, flags = _plan(arguments), _passed_on(arguments)
    if arguments.dry_run:
        _print_commands(plan, folder, flags)
        return 0
    if not arguments.report:
        _run(plan, folder, flags, arguments)
        if arguments.shared and any(
            not folder.outcome(job) for job in runnable(plan.jobs(), folder)
        ):
            print("other sweeps have the last jobs, and will write the results", file=sys.stderr)
            return 0

    from drsparse.training.sweeps.report import write_report

    rows = gather(plan, folder)
    print(write_report(rows, plan.sweep.eval, folder), end="")
    print(f"the tables and the plot are in {folder.path}", file=sys.stderr)
    return 0 if all(run.scores for row in rows for run in row.runs) else INCOMPLETE


def _plan(arguments: argparse.Namespace) -> Plan:
    path = find_sweep(arguments.sweep) if arguments.sweep else None
    sweep = read_sweep(path) if path else Sweep()
    sweep = with_flags(sweep, arguments.gin_file, arguments.grid, arguments.seeds)

    import jax

    from drsparse.tasks.stages import Describer

    # An accelerator serves one process at a time, and that must be the job's.
    jax.config.update("jax_platforms", "cpu")
    describe = Describer(
        search_paths(arguments), arguments.tfds_data_dir, needs_data=not arguments.dry_run
    )
    try:
        return make_plan(sweep, describe, arguments.gin_bindings)
    except DrsparseError as error:
        raise error.at(path=arguments.sweep) from None


def _passed_on(arguments: argparse.Namespace) -> list[str]:
    """Returns the flags of this command that each of its jobs is given too."""
    names = ("gin_search_paths", "tfds_data_dir", "cpu_devices")
    flags = [f"--{name}={value}" for name in names if (value := getattr(arguments, name))]
    return flags + ["--debug"] * arguments.debug


def _print_commands(plan: Plan, folder: Folder, flags: list[str]) -> None:
    jobs = plan.jobs()
    waiting = folder.waiting(jobs)
    for job in waiting:
        print("#", *job.label.split())
        print("drsparse", shlex.join([*job.arguments(folder.model_dir), *flags]))
    print(f"{len(waiting)} of {len(jobs)} jobs would run", file=sys.stderr)


def _run(plan: Plan, folder: Folder, flags: list[str], arguments: argparse.Namespace) -> None:
    claim = contextlib.nullcontext() if arguments.shared else folder.claimed()
    try:
        with sigterm_as_interrupt(), claim:
            Runner(folder, flags, arguments.jobs).run(plan.jobs())
    except KeyboardInterrupt:
        raise KeyboardInterrupt("stopped; the same command resumes") from None
