"""Runs `drsparse` as a program of its own."""

import os
import subprocess
import sys

# What `conftest.py` sets for tiny networks.
_FOR_TINY = ("JAX_DISABLE_MOST_OPTIMIZATIONS", "JAX_NUM_CPU_DEVICES", "XLA_FLAGS")


def command(*words, optimised=False):
    """Returns the finished process, which must succeed.

    If `optimised`, XLA compiles as it does for users, which pays for a network of real size.
    """
    dropped = _FOR_TINY if optimised else ()
    result = subprocess.run(
        [sys.executable, "-m", "drsparse", *map(str, words)],
        capture_output=True,
        text=True,
        env={name: value for name, value in os.environ.items() if name not in dropped},
    )
    assert result.returncode == 0, result.stderr
    return result
