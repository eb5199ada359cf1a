"""Turns text into meanings: each argument, or each document of a file, a folder or standard input.

There is one meaning for each input, in order. A blank line gets the empty meaning.

example:
  drsparse parse "Tom didn't buy a car."
  drsparse parse -i articles.jsonl -o meanings.json
"""

import argparse
import logging
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import tqdm

import drsparse
from drsparse.cli.logs import show_logs
from drsparse.errors import DrsparseError
from drsparse.files import STANDARD_STREAM, writing
from drsparse.formats import NOTATIONS, Entry, write
from drsparse.formats.notations import Notation, by_extension, find_notation
from drsparse.text.documents import LAYOUTS, Document, read_documents

if TYPE_CHECKING:
    from drsparse.parsers.parser import Parse

_BARE = ("term", "typed", "sbn", "nltk", "fol")  # Their lines match the input's one for one.
_log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("texts", nargs="*", metavar="TEXT")
    add("-i", "--input", metavar="PATH", help="a file or a folder; default: standard input")
    add("--from", dest="layout", choices=LAYOUTS, help="a text or an object on each line")
    add("-o", "--output", metavar="FILE", help="default: standard output")
    add("--model", metavar="DIR", help="an exported model or a MODEL_DIR; default: English")
    add("--to", metavar="FORMAT", help=f"{', '.join(NOTATIONS)}; default: as -o ends, or box")
    add("--beams", type=int, metavar="N", help="how wide a seq2seq model searches; 1 is greedy")


def run(arguments: argparse.Namespace) -> int:
    if arguments.texts and arguments.input:
        raise DrsparseError("give texts or --input, not both")
    implied = by_extension(arguments.output or "") or find_notation("box")
    notation = find_notation(arguments.to) if arguments.to else implied
    documents = [Document(t, None, "<arguments>", n) for n, t in enumerate(arguments.texts, 1)]
    documents = documents or read_documents(arguments.input or STANDARD_STREAM, arguments.layout)
    show_logs()
    _keep_compiled_code()
    parses = drsparse.load(arguments.model, beams=arguments.beams).stream(d.text for d in documents)
    bar = tqdm.tqdm(parses, total=len(documents), unit="text", delay=3, leave=False, disable=None)
    try:
        with writing(arguments.output) as stream:
            write(_entries(bar, documents, notation), notation.name, stream)
    except DrsparseError as error:
        if error.line and not error.path:
            _, _, error.path, error.line = documents[error.line - 1]
        raise
    return 0


def _keep_compiled_code() -> None:
    """Compiling takes longer than parsing a thousand sentences, so later commands reuse it."""
    import jax

    folder = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "drsparse").expanduser()
    is_writable = os.access(next(p for p in (folder, *folder.parents) if p.exists()), os.W_OK)
    if is_writable and not jax.config.jax_compilation_cache_dir:  # type: ignore[attr-defined]
        jax.config.update("jax_compilation_cache_dir", str(folder))
        jax.config.update("jax_persistent_cache_min_compile_time_secs", 0.1)


def _entries(
    parses: Iterable["Parse"], documents: list[Document], notation: Notation
) -> Iterator[Entry]:
    """A notation with no room for an id has it before the text, or in its place."""
    for number, (parse, document) in enumerate(zip(parses, documents, strict=True), 1):
        if parse.fault:
            cause = f"ill-formed, so left empty: {parse.fault}"
            _log.warning("%s", DrsparseError(cause, path=document.path, line=document.line))
        text = parse.text if parse.text.strip() and notation.name not in _BARE else None
        if document.id is not None and "id" not in notation.keeps.split():
            text = f"{document.id}: {text}" if text else document.id
        yield Entry(parse.meaning, number, text, id=document.id, notes=parse.notes)
