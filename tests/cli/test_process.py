"""Ctrl-C and a full disk each give one line. Each test runs `main` with a stand-in command."""

import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

PROGRAM = """
import signal, sys, time
from drsparse.cli import main
signal.signal(signal.SIGINT, signal.default_int_handler)
def command(argv):
{}
    return 0
main._dispatch = command
sys.exit(main.main())
"""


def run(body, **options):
    program = PROGRAM.format(textwrap.indent(textwrap.dedent(body), "    "))
    done = subprocess.run([sys.executable, "-c", program], stderr=subprocess.PIPE, **options)
    return done.returncode, done.stderr.decode()


@pytest.mark.parametrize(
    "body",
    [
        "signal.raise_signal(signal.SIGINT)",
        """
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            sys.excepthook(*sys.exc_info())
        raise ImportError("initialization failed")
        """,
        """
        class Garbage:
            def __del__(self):
                signal.raise_signal(signal.SIGINT)
        Garbage()
        for _ in range(1000):
            time.sleep(0.01)
        """,
    ],
    ids=["plain", "in an extension's import", "in a finaliser"],
)
def test_ctrl_c_is_one_line(body):
    assert run(body) == (130, "interrupted\n")


def test_a_fault_of_the_program_keeps_its_traceback():
    status, said = run("1 / 0")
    assert status == 1 and "Traceback" in said and "ZeroDivisionError" in said


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_standard_output_is_one_line():
    with Path("/dev/full").open("w") as full:
        assert run("print('cat.n.01')", stdout=full) == (2, "No space left on device\n")


def test_a_checkpoint_that_does_not_fit_is_one_line(tmp_path):
    body = """
        import contextlib, resource
        import jax, numpy as np
        from drsparse.cli.logs import show_logs
        from drsparse.training.checkpoints import Checkpoints
        show_logs()
        arrays = np.random.default_rng(0).random((60, 4000), np.float32)
        state = {f"layer_{n}": jax.device_put(array) for n, array in enumerate(arrays)}
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))
        with contextlib.closing(Checkpoints(FOLDER, 2)) as checkpoints:
            checkpoints.save(1, state, [])
    """
    status, said = run(body.replace("FOLDER", repr(str(tmp_path))))
    cause = "cannot save a checkpoint: File too large; make room, and the same command resumes"
    assert (status, said) == (2, f"{tmp_path}: {cause}\n")


def test_a_command_keeps_compiled_code_in_the_users_cache_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("JAX_COMPILATION_CACHE_DIR")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    body = """
        import jax
        from drsparse.cli.compiled_code import keep_compiled_code
        keep_compiled_code()
        jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
        jax.numpy.ones(3) + 1
    """
    assert run(body) == (0, "")
    assert any((tmp_path / "drsparse").iterdir())
