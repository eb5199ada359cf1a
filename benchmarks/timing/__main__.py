"""Prints a table of the seconds and peak memory of each command and public function.

Each figure is one run in a fresh process. A command's time includes starting Python. A function's
leaves out the imports and the making of its input, but its memory includes both.

example:
  python -m benchmarks.timing DATA
  python -m benchmarks.timing DATA --modules parsing --only finetune --cpu
"""

import argparse
import importlib
import json
import os
import pkgutil
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from benchmarks.machine import announce_cpu

_ROOT = Path(__file__).resolve().parents[2]
_MODULES = [
    module.name
    for module in pkgutil.iter_modules([str(Path(__file__).parent)])
    if module.name not in ("__main__", "case")
]
_ANSWER = "answer.json"
_FOUND_FAULTS = 1  # The exit status of a command that worked, and found its input ill-formed.


def _answer(data: Path, module: str, numbers: list[int]) -> Any:
    """Lists a module's cases, or prepares one and times it unless it is a command."""
    cases = importlib.import_module(f"benchmarks.timing.{module}").CASES
    if not numbers:
        return [(case.name, case.unit, case.sizes) for case in cases]
    job = cases[numbers[0]].prepare(data, numbers[1])
    if not callable(job):
        return list(map(str, job))
    wall, cpu = time.perf_counter(), time.process_time()
    job()
    return {
        "wall": time.perf_counter() - wall,
        "cpu": time.process_time() - cpu,
        "kilobytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss,
    }


def _run(folder: str, *words: object) -> dict[str, float]:
    """A child's peak starts at its parent's, so this process imports nothing large."""
    line, start = [sys.executable, "-m", *map(str, words)], time.perf_counter()
    with tempfile.TemporaryFile("w+") as errors:
        child = subprocess.Popen(
            line,
            cwd=folder,
            # pip leaves users with bytecode. Without it, each command would compile its imports.
            env=os.environ | {"PYTHONPATH": str(_ROOT), "PYTHONDONTWRITEBYTECODE": ""},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
        )
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        said = errors.read()
    if child.returncode not in (0, _FOUND_FAULTS) or "Traceback" in said:
        sys.exit(f"{' '.join(line)} failed:\n{said}")
    cpu = usage.ru_utime + usage.ru_stime
    return {"wall": time.perf_counter() - start, "cpu": cpu, "kilobytes": usage.ru_maxrss}


def _ask(folder: str, data: Path, module: str, *numbers: int) -> Any:
    _run(folder, "benchmarks.timing", data, "--modules", module, "--child", *numbers)
    return json.loads(Path(folder, _ANSWER).read_text("utf-8"))


def _table(data: Path, module: str, only: str, clock: str) -> None:
    print(f"\n{module}\n\n| Job | Sizes | Small | Large | Ten times large |\n|---|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for index, (name, unit, sizes) in enumerate(_ask(folder, data, module)):
            if only not in name:
                continue
            cells = [f"`{name}`", f"{' / '.join(f'{size:,}' for size in sizes)} {unit}"]
            for size in sizes:
                answer = _ask(folder, data, module, index, size)
                taken = _run(folder, "drsparse", *answer) if isinstance(answer, list) else answer
                cells.append(f"{taken[clock]:.2f} s, {taken['kilobytes'] / 1024:,.0f} MB")
            print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    options = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    options.add_argument("data", type=Path, help="the folder of corpora that the tests read")
    options.add_argument("--modules", nargs="+", choices=_MODULES, default=_MODULES)
    options.add_argument("--only", default="", metavar="TEXT", help="the cases with it in the name")
    options.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    options.add_argument("--child", nargs="*", type=int, help=argparse.SUPPRESS)
    arguments = options.parse_args()
    data = arguments.data.resolve()
    if arguments.child is None:
        announce_cpu()
    for module in arguments.modules:
        if arguments.child is None:
            _table(data, module, arguments.only, "cpu" if arguments.cpu else "wall")
        else:
            Path(_ANSWER).write_text(json.dumps(_answer(data, module, arguments.child)), "utf-8")


if __name__ == "__main__":
    main()
