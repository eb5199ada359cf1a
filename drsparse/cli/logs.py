"""Sends the package's log to standard error, above any progress bar."""

import logging
import sys
import warnings


class _AboveProgressBars(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        import tqdm  # It is slow to import, and most commands log nothing.

        tqdm.tqdm.write(self.format(record), file=sys.stderr)


_HANDLER = _AboveProgressBars()


def show_logs() -> None:
    """Shows drsparse's log from level INFO on standard error, and silences the libraries'."""
    log = logging.getLogger("drsparse")
    log.addHandler(_HANDLER)
    log.setLevel(logging.INFO)
    log.propagate = False
    # TFDS and Orbax narrate every step, and log the traceback of each error that they raise.
    for name in ("absl", "asyncio"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    # When one write of a checkpoint fails, Orbax abandons those that have not begun.
    warnings.filterwarnings("ignore", "coroutine '.*' was never awaited", RuntimeWarning)
