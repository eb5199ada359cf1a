"""Turns text into meanings: each argument, or each line of a file or of standard input.

There is one meaning for each input, in order. A blank line gets the empty meaning.

example:
  drsparse parse --model runs/demo "Every farmer saw a dog." --to clf
"""

import argparse
import logging
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import tqdm

import drsparse
from drsparse.cli.logs import show_logs
from drsparse.errors import DrsparseError
from drsparse.files import STANDARD_STREAM, display_name, read_text, split_lines, writing
from drsparse.formats import NOTATIONS, Entry, write
from drsparse.formats.notations import by_extension, find_notation

if TYPE_CHECKING:
    from drsparse.parsers.parser import Parse

_BARE = ("term", "typed", "sbn", "nltk", "fol")  # Their lines match the input's one for one.
_log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("texts", nargs="*", metavar="TEXT")
    add("-i", "--input", metavar="FILE", help="a text on each line; default: standard input")
    add("-o", "--output", metavar="FILE", help="default: standard output")
    add("--model", metavar="DIR", required=True, help="an exported model, or a run's MODEL_DIR")
    add("--to", metavar="FORMAT", help=f"{', '.join(NOTATIONS)}; default: as -o ends, or box")
    add("--beams", type=int, metavar="N", help="how wide to search; 1 is greedy, and fastest")


def run(arguments: argparse.Namespace) -> int:
    if arguments.texts and arguments.input:
        raise DrsparseError("give texts or --input, not both")
    implied = by_extension(arguments.output or "") or find_notation("box")
    notation = find_notation(arguments.to) if arguments.to else implied
    path = arguments.input or STANDARD_STREAM
    texts = arguments.texts or split_lines(read_text(path))
    name = "<arguments>" if arguments.texts else display_name(path)
    show_logs()
    parses = drsparse.load(arguments.model, beams=arguments.beams).stream(texts)
    progress = tqdm.tqdm(parses, total=len(texts), unit="text", delay=10, leave=False, disable=None)
    try:
        with writing(arguments.output) as stream:
            write(_entries(progress, name, notation.name not in _BARE), notation.name, stream)
    except DrsparseError as error:
        raise error.at(path=name) from None
    return 0


def _entries(parses: Iterable["Parse"], name: str, with_text: bool) -> Iterator[Entry]:
    for line, parse in enumerate(parses, 1):
        if parse.fault:
            _log.warning("%s:%d: ill-formed, so left empty: %s", name, line, parse.fault)
        yield Entry(parse.meaning, line, parse.text if with_text and parse.text.strip() else None)
