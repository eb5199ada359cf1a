"""The flags that the commands which read meanings share."""

import argparse

from drsparse.cli.paths import Input
from drsparse.files import STANDARD_STREAM
from drsparse.formats.notations import READABLE
from drsparse.logic.clausal.signatures import CLAUSE_DIALECTS


def add_input_flags(parser: argparse.ArgumentParser) -> None:
    """Adds FILE, which is standard input by default, and `--from` for its notation."""
    add = parser.add_argument
    does = "standard input if left out"
    add("file", type=Input, metavar="FILE", nargs="?", default=STANDARD_STREAM, help=does)
    does = f"{', '.join(READABLE)}; by default, what the extension or the contents say"
    add("--from", dest="source", metavar="FORMAT", help=does)


def add_dialect_flags(parser: argparse.ArgumentParser) -> None:
    """Adds `--from` and `--dialect`, for a command that judges whether meanings are well-formed."""
    add = parser.add_argument
    does = "the format, if neither a file's extension nor its lines tell"
    add("--from", dest="notation", metavar="FORMAT", help=does)
    does = f"whose rules clauses follow: {', '.join(CLAUSE_DIALECTS)}; by default the best fit"
    add("--dialect", help=does)


def add_order_flag(parser: argparse.ArgumentParser) -> None:
    """Adds `--by-position`, for a command that pairs predictions with gold meanings."""
    does = "pair the meanings as they come, even if their ids or texts differ"
    parser.add_argument("--by-position", action="store_true", help=does)
