"""Lists the ill-formed meanings in a file, each with its line and reason. Exits 1 if there are any.

The PMB's clauses and SBN are held to the rules of their official tools, and the GMB's terms and
clauses to the grammar and the scope rule of Discourse Representation Theory.

examples:
  drsparse check predicted.sbn
  drsparse check predicted.txt --from clf --dialect 4.0.0
"""

import argparse
import sys

from drsparse.cli.meaning_flags import add_dialect_flags
from drsparse.files import display_name
from drsparse.formats import read_file
from drsparse.formats.verdicts import entry_faults
from drsparse.logic.checks.checking import dialect_of

ILL_FORMED = 1


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="the meanings; - is standard input")
    add_dialect_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    name = display_name(arguments.file)
    entries = list(read_file(arguments.file, arguments.notation))
    dialect = dialect_of([entry.meaning for entry in entries], arguments.dialect)
    verdicts = [entry_faults(entry, dialect, name) for entry in entries]
    for faults in filter(None, verdicts):
        print(*faults, sep="\n")
    failed = sum(map(bool, verdicts))
    print(f"{name}: {failed:,} of {len(entries):,} ill-formed (rules: {dialect})", file=sys.stderr)
    return ILL_FORMED if failed else 0
