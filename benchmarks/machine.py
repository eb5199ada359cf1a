"""Prints a benchmark's figures with the processor's name, since they hold for that one alone."""

import json
import os
import platform
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any


def describe_cpu() -> str:
    """Returns the CPU's name, its cores, and whether it has instructions for bfloat16."""
    file = Path("/proc/cpuinfo")
    facts = file.read_text("utf-8") if file.exists() else ""
    name = next(iter(re.findall(r"model name\s*: (.*)", facts)), platform.processor())
    bfloat16 = "with" if "avx512_bf16" in facts else "without"
    return f"{name}, {os.cpu_count()} cores, {bfloat16} bfloat16"


def announce_cpu() -> None:
    """Names the CPU on standard error, so that what the benchmark prints stays as it is."""
    print(describe_cpu(), file=sys.stderr)


def show(figures: Mapping[str, Any], as_json: bool) -> None:
    """Prints the CPU and some named figures, as a table or as one JSON object."""
    figures = {"cpu": describe_cpu(), **figures}
    lines = (
        f"{n:48}{v:>14,.3f}" if isinstance(v, float) else f"{n:48}{v:>14}"
        for n, v in figures.items()
    )
    print(json.dumps(figures) if as_json else "\n".join(lines))
