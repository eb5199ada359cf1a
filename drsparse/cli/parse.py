"""Turns text into meanings: each argument, or each document of a file, a folder or standard input.

There is one meaning for each input, in order. A blank line gets the empty meaning.

example:
  drsparse parse "Tom didn't buy a car."
  drsparse parse -i articles.jsonl -o meanings.json
  drsparse parse "Every dog barked." --model runs/ccg --to derivation
"""

import argparse
import dataclasses
import logging
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import tqdm

import drsparse
from drsparse import buckets
from drsparse.ccg import formats as derivation_formats
from drsparse.ccg.derivations import Derivation
from drsparse.ccg.formats import DERIVATION_NOTATIONS
from drsparse.ccg.formats.records import Record
from drsparse.cli.compiled_code import keep_compiled_code
from drsparse.cli.logs import show_logs
from drsparse.errors import DrsparseError
from drsparse.files import STANDARD_STREAM, writing
from drsparse.formats import NOTATIONS, Entry, read_file, write
from drsparse.formats.notations import Notation, by_extension, find_notation
from drsparse.logic.clauses import Clauses
from drsparse.text.documents import LAYOUTS, Document, read_documents
from drsparse.text.words import is_blank

if TYPE_CHECKING:
    from drsparse.parsers.parser import Parse, Parser

_BARE = ("term", "typed", "sbn", "nltk", "fol")  # Their lines match the input's one for one.
_log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("texts", nargs="*", metavar="TEXT")
    add("-i", "--input", metavar="PATH", help="a file or a folder; default: standard input")
    add("--from", dest="layout", choices=LAYOUTS, help="a text or an object on each line")
    add("-o", "--output", metavar="FILE", help="default: standard output")
    add("--model", metavar="DIR", help="an exported model or a MODEL_DIR; default: English")
    formats = f"{', '.join(NOTATIONS)}; of a CCG model also {', '.join(DERIVATION_NOTATIONS)}"
    add("--to", metavar="FORMAT", help=f"{formats}; default: as -o ends, or box")
    add("--n-best", type=int, metavar="N", help="how many derivations to give for a sentence")
    add("--resolve", action="store_true", help="resolve the presuppositions that a term has left")
    add("--beams", type=int, metavar="N", help="how wide a seq2seq model searches; 1 is greedy")


def run(arguments: argparse.Namespace) -> int:
    if arguments.texts and arguments.input:
        raise DrsparseError("give texts or --input, not both")
    trees = derivation_formats.requested(arguments.to, arguments.output)
    if arguments.n_best is not None and not trees:
        raise DrsparseError("--n-best needs a format of derivations, such as --to derivation")
    if arguments.resolve and trees:
        raise DrsparseError("--resolve needs a format of meanings, such as --to box")
    implied = by_extension(arguments.output or "") or find_notation("box")
    notation = find_notation(arguments.to) if arguments.to and not trees else implied
    documents = [Document(t, None, "<arguments>", n) for n, t in enumerate(arguments.texts, 1)]
    documents = documents or _documents(arguments.input or STANDARD_STREAM, arguments.layout)
    show_logs()
    keep_compiled_code()
    parser = drsparse.load(arguments.model, beams=arguments.beams)
    texts = (document.text for document in documents)
    bar = tqdm.tqdm(documents, unit="text", delay=3, leave=False, disable=None)
    try:
        with writing(arguments.output) as stream:
            if trees:
                records = _records(_derivations(parser, texts, arguments.n_best), bar)
                derivation_formats.write(records, trees, stream)
            else:
                parses = (
                    map(_resolved, parser.stream(texts))
                    if arguments.resolve
                    else parser.stream(texts)
                )
                write(_entries(parses, bar, notation), notation.name, stream)
    except DrsparseError as error:
        if error.line and not error.path:
            _, _, error.path, error.line = documents[error.line - 1]
        raise
    return 0


def _documents(path: str, layout: str | None) -> list[Document]:
    """Of a file of meanings, such as a gold one, they are the texts that it has beside them."""
    notation = None if layout or buckets.is_folder(path) else by_extension(path)
    if not notation or not notation.telltale or notation.name == "json":
        return read_documents(path, layout)
    entries = list(read_file(path))
    for entry in entries:
        if entry.text is None and (entry.fault or entry.meaning != Clauses()):
            cause = "this meaning has no text to parse; for a file of texts, add --from lines"
            raise DrsparseError(cause, path=path, line=entry.line)
    return [Document(entry.text or "", entry.id, path, entry.line) for entry in entries]


def _resolved(parse: "Parse") -> "Parse":
    from drsparse.logic.presupposition import resolve

    is_term = not isinstance(parse.meaning, Clauses)
    return dataclasses.replace(parse, meaning=resolve(parse.meaning)) if is_term else parse


def _derivations(
    parser: "Parser", texts: Iterable[str], count: int | None
) -> Iterator[list[list[Derivation]]]:
    """Without a `count`, a sentence's derivation is the very one that gave its meaning."""
    from drsparse.parsers.ccg.parser import CcgParser
    from drsparse.parsers.parser import NO_DERIVATIONS

    if not isinstance(parser, CcgParser):
        raise DrsparseError(f"{NO_DERIVATIONS}, and give it with --model")
    if count is None and parser.tagger.lexicon.has_terms:
        return ([[tree] for tree in parse.derivations] for parse in parser.stream(texts))
    return parser.derive(texts, 1 if count is None else count)


def _records(
    derivations: Iterable[list[list[Derivation]]], documents: Iterable[Document]
) -> Iterator[Record]:
    """An id is the document's, then `.2` for its second sentence, and `#2` for the second best."""
    for number, (sentences, document) in enumerate(zip(derivations, documents, strict=True), 1):
        name = str(number) if document.id is None else document.id
        if not sentences:
            yield Record(name)
        for place, trees in enumerate(sentences, 1):
            own = f"{name}.{place}" if len(sentences) > 1 else name
            for rank, tree in enumerate(trees, 1):
                yield Record(f"{own}#{rank}" if rank > 1 else own, tree)


def _entries(
    parses: Iterable["Parse"], documents: Iterable[Document], notation: Notation
) -> Iterator[Entry]:
    """A notation with no room for an id has it before the text, or in its place."""
    for number, (parse, document) in enumerate(zip(parses, documents, strict=True), 1):
        if parse.fault:
            cause = f"ill-formed, so left empty: {parse.fault}"
            _log.warning("%s", DrsparseError(cause, path=document.path, line=document.line))
        text = None if is_blank(parse.text) or notation.name in _BARE else parse.text
        if document.id is not None and "id" not in notation.keeps.split():
            text = f"{document.id}: {text}" if text else document.id
        yield Entry(parse.meaning, number, text, id=document.id, notes=parse.notes)
