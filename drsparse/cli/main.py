"""Finds the command that was asked for, runs it, and turns errors into messages."""

import argparse
import importlib
import io
import sys
from collections.abc import Sequence

import drsparse
from drsparse.cli.allocator import restart_with_tuned_allocator
from drsparse.cli.process import Process, drop_unwritten_output
from drsparse.errors import DrsparseError, StoppedError, storage_failure, suggestion
from drsparse.garbage import rare_collection

# Each command is the module of that name, with `configure(parser)` and `run(arguments)`.
# Only the one that runs is imported, which keeps start-up quick.
COMMANDS = {
    "parse": "turn text into meanings",
    "generate": "turn meanings into English",
    "entail": "say whether one text entails or contradicts another",
    "score": "score predicted meanings against gold ones",
    "convert": "write meanings in another notation",
    "check": "list the ill-formed meanings in a file",
    "view": "show meanings, or errors beside gold, in a browser",
    "data": "prepare a corpus for training",
    "train": "train a model from gin configs",
    "finetune": "adapt the parser to your own texts and meanings",
    "eval": "score a trained model on a split of its corpus",
    "distil": "distil a BERT into static token vectors",
    "sweep": "compare a grid of configs over seeds, in a table and a plot",
    "tpu": "launch, follow and stop jobs on Cloud TPUs",
    "export": "copy a run's model to a folder that stands alone",
    "ulf": "check, parse, score and reason with Unscoped Logical Forms",
    "lwfg": "learn a grammar from a few examples, and use it",
}
_EXAMPLE = 'drsparse parse "Every dog barks."'
BAD_INPUT = 2
INTERRUPTED = 130
BROKEN_PIPE = 141
TERMINATED = 143


def main(argv: Sequence[str] | None = None) -> int:
    """Runs one command and returns its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    process = Process()
    try:
        if argv is None:
            process.install()
            if sys.argv[1:2] in (["train"], ["finetune"]):
                restart_with_tuned_allocator()
        status = _dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
        process.finish(has_failed=False)
    except (Exception, KeyboardInterrupt) as error:
        is_disguised = process.is_interrupted and not isinstance(error, KeyboardInterrupt)
        outcome = _explain(KeyboardInterrupt() if is_disguised else error)
        process.finish(has_failed=bool(outcome))
        if not outcome:
            raise
        status, message = outcome
        drop_unwritten_output()
        if message:
            print(message, file=sys.stderr)
    return status


def _explain(error: BaseException) -> tuple[int, str] | None:
    """Returns the exit status and the message for an error, or `None` if it is a bug."""
    match error:
        case BrokenPipeError():  # The reader has left.
            return BROKEN_PIPE, ""
        case KeyboardInterrupt():
            return INTERRUPTED, str(error) or "interrupted"
        case StoppedError():
            return TERMINATED, "stopped and saved; the same command resumes"
        case DrsparseError():
            return BAD_INPUT, str(error)
        case OSError():
            return BAD_INPUT, str(DrsparseError(error.strerror or str(error), path=error.filename))
    return (BAD_INPUT, cause) if (cause := storage_failure(error)) else None


@rare_collection()
def _dispatch(argv: list[str]) -> int:
    if not argv or argv[0].startswith("-"):
        overview = _overview()
        overview.parse_args(argv)
        overview.print_help(sys.stderr)
        return BAD_INPUT
    name = argv[0]
    if name not in COMMANDS:
        raise DrsparseError(
            f"unknown command {name!r}" + (suggestion(name, COMMANDS) or "; see drsparse --help")
        )
    from drsparse.cli.paths import check_paths  # Not before Ctrl-C is handled.

    command = importlib.import_module(f"drsparse.cli.{name}")
    parser = argparse.ArgumentParser(
        prog=f"drsparse {name}",
        description=command.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    command.configure(parser)
    arguments = parser.parse_intermixed_args(_with_gin_bindings(argv[1:]))
    check_paths(arguments)
    return int(command.run(arguments))


def _with_gin_bindings(argv: list[str]) -> list[str]:
    """Turns each `--gin.NAME=value` into a flag that argparse can declare."""
    return [
        f"--gin_bindings={word.removeprefix('--gin.')}" if word.startswith("--gin.") else word
        for word in argv
    ]


def _overview() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="drsparse",
        usage="drsparse COMMAND [--help] ...",
        description=f"{drsparse.__doc__}\n\nexample:\n  {_EXAMPLE}",
        epilog="commands:\n" + "\n".join(f"  {name:9}{does}" for name, does in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=drsparse.__version__)
    return parser
