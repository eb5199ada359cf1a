"""Keeps Ctrl-C and a failed write to one line, wherever in the process they strike.

Python prints a traceback for an error in a thread, a finaliser or an exit handler, and a library
may turn Ctrl-C into an error of its own. Only the `drsparse` program changes these hooks.
"""

import _thread
import atexit
import gc
import os
import signal
import sys
import threading
from typing import Any

from drsparse.errors import storage_failure

_RETRY_SECONDS = 0.05


class Process:
    """The hooks of the running program.

    Attributes:
        is_interrupted: Whether Ctrl-C was pressed, whatever became of its exception.
    """

    def __init__(self) -> None:
        self.is_interrupted = self._has_failed = self._is_done = False

    def install(self) -> None:
        """Takes over Ctrl-C, and Python's hooks for errors that nothing catches."""
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, self._interrupt)
        sys.excepthook = self._on_printed_error
        sys.unraisablehook = self._on_finaliser_error
        threading.excepthook = self._on_thread_error
        # Otherwise Python spends half a second at exit on freeing JAX's objects one by one.
        atexit.register(gc.freeze)

    def finish(self, has_failed: bool) -> None:
        """Marks the command as over: Ctrl-C now kills, and errors after a failure are hidden."""
        self._is_done, self._has_failed = True, has_failed
        if signal.getsignal(signal.SIGINT) == self._interrupt:
            signal.signal(signal.SIGINT, signal.SIG_DFL)

    def _interrupt(self, *_: object) -> None:
        self.is_interrupted = True
        if not self._is_done:
            raise KeyboardInterrupt

    def _is_aftermath(self, error: BaseException | None) -> bool:
        """Whether `error` only follows from a failure that gets a message of its own."""
        # Once one of a checkpoint's writes has failed, TensorStore reports this of each other.
        is_echo = str(error) == "Event loop is closed"
        return is_echo or self.is_interrupted or self._has_failed or bool(storage_failure(error))

    def _on_printed_error(self, kind: Any, error: BaseException, trace: Any) -> None:
        # A C extension prints the error that interrupts its import, before it raises its own.
        if not self._is_aftermath(error):
            sys.__excepthook__(kind, error, trace)

    def _on_finaliser_error(self, details: Any) -> None:
        if isinstance(details.exc_value, KeyboardInterrupt) and not self._is_done:
            # Python is about to drop it, as when it strikes in JAX's garbage-collection callback.
            retry = threading.Timer(_RETRY_SECONDS, _thread.interrupt_main)
            retry.daemon = True
            retry.start()
        elif not self._is_aftermath(details.exc_value):
            sys.__unraisablehook__(details)

    def _on_thread_error(self, details: threading.ExceptHookArgs) -> None:
        import traceback

        frames = traceback.walk_tb(details.exc_traceback)
        # Orbax raises its threads' errors again, in the thread that waits for them.
        is_orbax = any("orbax" in frame.f_code.co_filename for frame, _ in frames)
        if not is_orbax and not self._is_aftermath(details.exc_value):
            threading.__excepthook__(details)


def drop_unwritten_output() -> None:
    """Flushes standard output, or discards it if that fails, so that Python's exit stays quiet."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
