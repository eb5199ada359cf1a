"""Restarts a training command with the memory allocator set up for it.

On a CPU, each step allocates hundreds of megabytes and frees them again. By default glibc hands
them back to the kernel, and faulting them in again takes a sixth of the next step.
"""

import os
import sys

_VARIABLE = "GLIBC_TUNABLES"
_GIGABYTE = 1 << 30
_SETTINGS = {"hugetlb": 1, "mmap_threshold": _GIGABYTE, "trim_threshold": _GIGABYTE}
TUNABLES = ":".join(f"glibc.malloc.{name}={value}" for name, value in _SETTINGS.items())


def restart_with_tuned_allocator() -> None:
    """Replaces this process by one that keeps freed memory, and uses huge pages where it can.

    glibc reads its settings only as a process starts. This does nothing if the user has given
    any, under a debugger, or if the arguments are not those that Python was started with.
    """
    is_as_started = sys.orig_argv[1 - len(sys.argv) :] == sys.argv[1:]
    if sys.platform != "linux" or _VARIABLE in os.environ or sys.gettrace() or not is_as_started:
        return
    arguments = [sys.executable, *sys.orig_argv[1:]]
    os.execve(sys.executable, arguments, os.environ | {_VARIABLE: TUNABLES})
