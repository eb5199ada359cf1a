import os
import subprocess
import sys

import pytest

SCRIPT = """
import os, sys
from drsparse.cli.allocator import restart_with_tuned_allocator
restart_with_tuned_allocator()
print(open("/proc/self/environ").read().count("GLIBC_TUNABLES=glibc.malloc.hugetlb"), *sys.argv[1:])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="glibc is Linux's")
@pytest.mark.parametrize(("given", "tuned"), [({}, 1), ({"GLIBC_TUNABLES": ""}, 0)])
def test_the_command_restarts_once_with_its_arguments_unless_the_user_has_chosen(given, tuned):
    others = {name: value for name, value in os.environ.items() if name != "GLIBC_TUNABLES"}
    command = [sys.executable, "-c", SCRIPT, "train", "a b"]
    assert subprocess.check_output(command, env=others | given, text=True) == f"{tuned} train a b\n"
