"""Writes the meanings of a file in another notation, one output for each input.

What the new notation cannot keep is listed on standard error.

examples:
  drsparse convert dev.clf --to box
  drsparse convert dev.sbn -o dev.json
  echo 'cat.n.01 purr.v.01 Agent -1' | drsparse convert --to fol
  drsparse convert en.der.xml --to auto
"""

import argparse
import dataclasses
import sys
from collections.abc import Iterable, Iterator

from drsparse.ccg import formats as derivation_formats
from drsparse.ccg.notations import DERIVATION_NOTATIONS
from drsparse.cli.meaning_flags import add_input_flags
from drsparse.cli.paths import Output
from drsparse.errors import DrsparseError
from drsparse.files import display_name, writing
from drsparse.formats import Entry, format_meaning, read_file
from drsparse.formats.conversion import convert_entries, target_notation, without_faults
from drsparse.formats.notations import NOTATIONS
from drsparse.logic.clausal.clauses import Clauses


def configure(parser: argparse.ArgumentParser) -> None:
    add_input_flags(parser)
    parser.add_argument(
        "--to",
        metavar="FORMAT",
        help=f"{', '.join(NOTATIONS)}; for CCG derivations, {', '.join(DERIVATION_NOTATIONS)}; "
        "by default, what the extension of -o says",
    )
    parser.add_argument(
        "-o", "--output", type=Output, metavar="FILE", help="standard output if left out"
    )
    parser.add_argument(
        "--keep-going",
        action="store_true",
        help="write the empty meaning for one that cannot be read or written, and say why",
    )


def run(arguments: argparse.Namespace) -> int:
    if trees := derivation_formats.requested(arguments.to, arguments.output):
        return _convert_derivations(arguments, trees)
    notation = target_notation(arguments.to, arguments.output).name
    name = display_name(arguments.file)
    entries = read_file(arguments.file, arguments.source)
    entries = _emptied(entries, notation, name) if arguments.keep_going else without_faults(entries)
    try:
        with writing(arguments.output) as stream:
            lost = convert_entries(entries, notation, stream)
    except DrsparseError as error:
        raise error.at(name) from None
    sys.stdout.flush()
    for sentence in lost:
        print(f"note: {sentence}", file=sys.stderr)
    return 0


def _convert_derivations(arguments: argparse.Namespace, notation: str) -> int:
    if arguments.keep_going:
        raise DrsparseError("--keep-going is for meanings, not for derivations")
    records = list(derivation_formats.read_file(arguments.file, arguments.source))
    with writing(arguments.output) as stream:
        derivation_formats.write(records, notation, stream)
    sys.stdout.flush()
    for lost in derivation_formats.losses(records, notation):
        print(f"note: {notation} cannot keep {lost}", file=sys.stderr)
    return 0


def _emptied(entries: Iterable[Entry], notation: str, name: str) -> Iterator[Entry]:
    """Yields the entries, with the empty meaning for each that cannot be read or written."""
    for entry in entries:
        fault = entry.fault
        try:
            format_meaning(entry.meaning, notation)
        except DrsparseError as error:
            fault = error.at(name, entry.line)
        if fault:
            print(fault, file=sys.stderr)
        yield dataclasses.replace(entry, meaning=Clauses(), notes=()) if fault else entry
