"""What the commands that read texts share: their flags, and the count of what they left out."""

import argparse
import collections
import logging
import os
import re
from collections.abc import Sequence
from typing import Any

from drsparse.errors import DrsparseError
from drsparse.files import STANDARD_STREAM
from drsparse.text.documents import PROSE_LAYOUTS, RECORD_LAYOUTS, Document, Reading
from drsparse.text.parser import TextParser
from drsparse.text.words import is_blank

INCOMPLETE = 1  # The exit status when some of the input could not be read.
_MOST_NAMED = 20  # Of each kind of trouble.
_is_file_name = re.compile(r"(?i)\S+\.(?:txt|[ct]sv|jsonl?|ndjson|sbn|clf)|gs://\S+|-").fullmatch
_log = logging.getLogger(__name__)


def add_text_flags(parser: argparse.ArgumentParser, second: str | None = None) -> None:
    """Adds `--from`, `--column` and `--id-column`.

    `second` is what the help calls a second column, if each text comes with one.
    """
    add = parser.add_argument
    layouts = RECORD_LAYOUTS if second else PROSE_LAYOUTS + RECORD_LAYOUTS
    add("--from", dest="layout", choices=layouts, help="how the input is laid out, if unclear")
    again = f"; a second time, that of {second}" if second else ""
    column = f"the column or key of the texts, or its number if there is no heading{again}"
    add("--column", action="append", default=[], metavar="NAME", help=column)
    add("--id-column", metavar="NAME", help="likewise for the ids; default: id")


def add_language_flag(parser: argparse.ArgumentParser) -> None:
    does = "parse a text even if it is clearly not in the model's language"
    parser.add_argument("--any-language", action="store_true", help=does)


def reading(arguments: argparse.Namespace) -> Reading:
    """Returns how to read a file of texts, as the flags of `add_text_flags` say."""
    return Reading(arguments.layout, tuple(arguments.column), arguments.id_column)


def refuse_file_names(texts: Sequence[str]) -> None:
    """Raises if an argument that should be a text is the name of a file."""
    for text in texts:
        if _is_file_name(text) or os.path.exists(text):  # noqa: PTH110
            raise DrsparseError(
                f"{text!r} is the name of a file, not a text; to read the file, give -i {text}"
            )


def documents(texts: Sequence[str], arguments: argparse.Namespace) -> list[Document]:
    """Returns the `texts` on the command line, or else those of `--input`."""
    from drsparse.formats.texts import read_documents

    if not texts:
        return read_documents(arguments.input or STANDARD_STREAM, reading(arguments))
    if reading(arguments) != Reading():
        raise DrsparseError("--from, --column and --id-column are for a file; give it with -i")
    refuse_file_names(texts)
    return [Document(text, None, "<arguments>", number) for number, text in enumerate(texts, 1)]


class Tally:
    """Names the first texts that have each kind of trouble on standard error, and counts all."""

    def __init__(self, total: int = 0, unit: str = "text") -> None:
        self.total, self._unit = total, unit
        self.counts = collections.Counter[str]()
        self.status = 0

    def add(self, kind: str, cause: str, path: str, line: int | None) -> None:
        """Counts a text. `kind` says what became of it, as in `left empty`."""
        self.counts[kind] += 1
        if self.counts[kind] <= _MOST_NAMED:
            _log.warning("%s", DrsparseError(f"{kind}: {cause}", path=path, line=line))

    def skip(self, cause: str, path: str, line: int | None) -> None:
        """Counts a text that is bad input. Every one is named, and the command will fail."""
        self.counts["skipped"] += 1
        self.status = INCOMPLETE
        _log.warning("%s", DrsparseError(f"skipped: {cause}", path=path, line=line))

    def report(self) -> int:
        """Logs how many inputs had each kind of trouble, and returns the exit status."""
        for kind, count in self.counts.items() if self.total > 1 else ():
            _log.warning("%s", f"{kind}: {count:,} of {self.total:,} {self._unit}s")
        return self.status


def without_foreign(
    given: Sequence[Document], parser: TextParser[Any], tally: Tally
) -> list[Document]:
    """Empties and counts each document that is not in the parser's language.

    It is for results, such as derivations, that cannot themselves say why they are empty.
    """
    kept = []
    for document in given:
        if fault := parser.language_fault(document.text):
            tally.add("left empty", fault, document.path, document.line)
        kept.append(document._replace(text="") if fault else document)
    return kept


def without_refused(
    given: Sequence[Document], parser: TextParser[Any], tally: Tally
) -> list[Document]:
    """Empties each document that cannot be parsed, and counts it. Raises if it is the only one."""
    kept = []
    for document in given:
        fault = document.fault or (
            None if is_blank(document.text) else parser.refusal(document.text)
        )
        if fault and len(given) == 1:
            raise DrsparseError(fault, path=document.path, line=document.line)
        if fault:
            tally.skip(fault, document.path, document.line)
        kept.append(document._replace(text="", fault=fault) if fault else document)
    return kept
