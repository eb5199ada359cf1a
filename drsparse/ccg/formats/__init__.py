"""Notations for derivations.

A notation's module has `format_record(record)` or `format_file(records)` and, if it can be read,
`read(text) -> Iterator[Record]`. It may have the `HEAD` and `TAIL` of a file.
`drsparse.ccg.notations` lists the modules.
"""

import os
import re
from collections.abc import Iterable, Iterator
from typing import TextIO

from drsparse.ccg.formats.records import Record
from drsparse.ccg.notations import DERIVATION_NOTATIONS, notation_module
from drsparse.errors import DrsparseError
from drsparse.files import decode, display_name, read_text


def by_extension(path: object) -> str | None:
    """Returns the notation that a file's name ends in, if any."""
    name = str(path).lower()
    return next((k for k, v in DERIVATION_NOTATIONS.items() if name.endswith(v.extension)), None)


def requested(notation: str | None, path: object) -> str | None:
    """Returns the notation of derivations that a user asks for, or `None` for any other.

    It is the one named or, if none is, the one that the extension of `path` implies.
    """
    name = notation.lower() if notation else by_extension(path)
    return name if name in DERIVATION_NOTATIONS else None


def read_string(text: str, notation: str | None = None, path: object = None) -> Iterator[Record]:
    """Yields the derivations of a file's text, in the notation named or the one it looks like."""
    text = decode(text.encode(errors="surrogatepass"), path)
    readable = {name: each.pattern for name, each in DERIVATION_NOTATIONS.items() if each.pattern}
    patterns = "|".join(f"(?P<{name.replace('-', '_')}>{each})" for name, each in readable.items())
    if not text.strip():
        return
    try:
        first = None if notation else re.search(patterns, text, re.MULTILINE)
        if not (name := notation or (first and str(first.lastgroup).replace("_", "-"))):
            raise DrsparseError(f"holds no derivations; expected one of {', '.join(readable)}")
        if not hasattr(module := notation_module(name), "read"):
            raise DrsparseError(f"{name} can be written but not read")
        yield from module.read(text)
    except DrsparseError as error:
        raise error.at(path) from None


def read_file(path: str | os.PathLike[str], notation: str | None = None) -> Iterator[Record]:
    """Yields the derivations of a file, or of standard input for `-`."""
    return read_string(read_text(path), notation, display_name(path))


def losses(records: Iterable[Record], notation: str) -> list[str]:
    """Returns a description of each thing in `records` that a notation has no room for."""
    own = DERIVATION_NOTATIONS[notation]
    records = list(records)
    nodes = [node for _, tree in records if tree for node in tree.nodes()]
    tags = {
        name for node in nodes for name, _ in node.tags if not re.fullmatch(own.keeps_tags, name)
    }
    lost = ["terms"] * (not own.keeps_terms and any(node.term for node in nodes))
    if own.pattern and notation != "auto":  # What cannot be read back claims to keep no tree.
        of_auto = (each for each in records if each.derivation and each.derivation.label)
        lost += dict.fromkeys(
            loss for r in of_auto for loss in notation_module("auto").tree_losses(r)
        )
    return lost + [f"the words' tags ({', '.join(sorted(tags))})"] * bool(tags)


def write(
    records: Iterable[Record], notation: str, stream: TextIO, continues: bool = False
) -> None:
    """Writes CCG derivations to `stream` as a whole file in `notation`.

    With `continues`, the stream already holds the start of the file. A picture cannot be continued.
    """
    module = notation_module(notation)
    if hasattr(module, "format_file"):
        stream.write(module.format_file(records) + "\n")
        return
    stream.write("" if continues else getattr(module, "HEAD", ""))
    stream.writelines(module.format_record(record) + "\n" for record in records)
    stream.write(getattr(module, "TAIL", ""))
