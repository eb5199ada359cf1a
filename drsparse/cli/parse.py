"""Turns text into meanings: each argument, or each document of a file, a folder or standard input.

There is one meaning for each input, in order. A blank line gets the empty meaning, and so does a
text that is clearly not in the model's language. A line that cannot be read gets it too, and then
the exit status is 1. If a long run that writes to a file is killed, the same command resumes it.

example:
  drsparse parse "Tom didn't buy a car."
  drsparse parse -i articles.jsonl -o meanings.json
  drsparse parse -i reviews.csv --column review -o meanings.sbn
  drsparse parse -i novel.txt --from paragraphs -o meanings.json
  drsparse parse -i articles.jsonl -o facts.csv
  drsparse parse "Every dog barked." --to derivation
"""

import argparse
import bisect
import collections
import contextlib
import functools
import hashlib
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeAlias, TypeVar

import tqdm

import drsparse
from drsparse.ccg import formats as derivation_formats
from drsparse.ccg.derivations import Derivation
from drsparse.ccg.formats.records import Record
from drsparse.ccg.notations import DERIVATION_NOTATIONS
from drsparse.cli import texts
from drsparse.cli.compiled_code import keep_compiled_code
from drsparse.cli.logs import show_logs
from drsparse.cli.paths import Input, Model, Output
from drsparse.cli.resuming import Journal, Progress, can_resume, resuming
from drsparse.errors import DrsparseError
from drsparse.files import writing
from drsparse.formats import NOTATIONS, Entry, write
from drsparse.formats.entry import Diagnostics
from drsparse.formats.notations import Notation, by_extension, find_notation
from drsparse.logic.clausal.clauses import Clauses, Meaning
from drsparse.text.documents import Document
from drsparse.text.words import is_blank

if TYPE_CHECKING:
    from drsparse.parsers.parser import Parse, Parser

_BARE = ("term", "typed", "sbn", "nltk", "fol")  # Their lines match the input's one for one.
_SHOWN_WORDS = 5
_BATCH_TEXTS, _BATCH_CHARACTERS = 1024, 250_000  # The most work that a kill can lose.

_Result = TypeVar("_Result")
_Sentences: TypeAlias = list[list[Derivation]]  # Each one's derivations, best first.


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("texts", nargs="*", metavar="TEXT")
    add(
        "-i",
        "--input",
        type=Input,
        metavar="PATH",
        help="a file or a folder; default: standard input",
    )
    texts.add_text_flags(parser)
    add("-o", "--output", type=Output, metavar="FILE", help="default: standard output")
    add(
        "--model",
        type=Model,
        metavar="DIR",
        help="english, ccg, an export or a MODEL_DIR; default: english, or ccg for derivations",
    )
    formats = f"{', '.join(NOTATIONS)}; as CCG derivations, {', '.join(DERIVATION_NOTATIONS)}"
    add("--to", metavar="FORMAT", help=f"{formats}; default: as -o ends, or box")
    add("--n-best", type=int, metavar="N", help="how many derivations to give for a sentence")
    add("--resolve", action="store_true", help="resolve the presuppositions that a term has left")
    add("--beams", type=int, metavar="N", help="how wide a seq2seq model searches; 1 is greedy")
    texts.add_language_flag(parser)


def run(arguments: argparse.Namespace) -> int:
    show_logs()
    if arguments.texts and arguments.input:
        raise DrsparseError("give texts or --input, not both")
    trees = derivation_formats.requested(arguments.to, arguments.output)
    if arguments.n_best is not None and not trees:
        raise DrsparseError("--n-best needs a format of derivations, such as --to derivation")
    if arguments.resolve and trees:
        raise DrsparseError("--resolve needs a format of meanings, such as --to box")
    implied = by_extension(arguments.output or "") or find_notation("box")
    notation = find_notation(arguments.to) if arguments.to and not trees else implied
    documents = texts.documents(arguments.texts, arguments)
    keep_compiled_code()
    model = "ccg" if trees and arguments.model is None else arguments.model
    parser = drsparse.load(model, beams=arguments.beams)
    if arguments.any_language:
        parser.language = None
    tally = texts.Tally(len(documents))
    documents = texts.without_refused(documents, parser, tally)
    documents = texts.without_foreign(documents, parser, tally) if trees else documents
    try:
        with _journal(arguments, trees or notation.name, parser, documents) as journal:
            done = journal.progress.done
            if done:
                tally.counts = collections.Counter(journal.progress.counts)
            if trees:
                derive = _deriver(parser, arguments.n_best)
                records = _records(_in_batches(derive, documents, journal, tally))
                derivation_formats.write(records, trees, journal.stream, continues=bool(done))
            else:
                parses = _in_batches(parser.stream, documents, journal, tally)
                entries = _entries(parses, notation, arguments.resolve, tally)
                write(entries, notation.name, journal.stream, all_ids=True, start=done)
    except DrsparseError as error:
        if error.line and not error.path:
            document = documents[error.line - 1]
            error.path, error.line = document.path, document.line
        raise
    return tally.report()


@contextlib.contextmanager
def _journal(
    arguments: argparse.Namespace, notation: str, parser: "Parser", documents: Sequence[Document]
) -> Iterator[Journal]:
    """Opens the output, and resumes it if it is a file of several batches that is no picture."""
    is_long = _batch_end(documents, 0) < len(documents)
    if not (is_long and can_resume(arguments.output) and not notation.startswith("svg")):
        with writing(arguments.output) as stream:
            yield Journal(stream, Progress(job=""))
        return
    model = drsparse.__version__, parser.origin and parser.origin.digest, parser.language
    options = notation, arguments.beams, arguments.n_best, arguments.resolve
    job = hashlib.sha256(ascii((model, options)).encode())
    for document in documents:
        job.update(ascii((document.id, document.text, document.fault)).encode())
    with resuming(arguments.output, job.hexdigest()) as journal:
        yield journal


def _batch_end(documents: Sequence[Document], start: int) -> int:
    """Returns where the batch that begins at `start` ends. It takes some seconds to parse."""
    batch = documents[start : start + _BATCH_TEXTS]
    sizes = list(itertools.accumulate(len(document.text) for document in batch))
    return start + max(1, bisect.bisect(sizes, _BATCH_CHARACTERS))


def _in_batches(
    parse: Callable[[list[str]], Iterable[_Result]],
    documents: Sequence[Document],
    journal: Journal,
    tally: texts.Tally,
) -> Iterator[tuple[int, Document, _Result]]:
    """Yields each document that is still to do, with its number and its result.

    The caller has written a batch when it asks for the next result, so progress is saved then.
    """
    start, total = journal.progress.done, len(documents)
    with tqdm.tqdm(
        total=total, initial=start, unit="text", delay=3, leave=False, disable=None
    ) as bar:
        while start < total:
            batch = documents[start : (end := _batch_end(documents, start))]
            results = parse([document.text for document in batch])
            yield from zip(range(start + 1, end + 1), batch, results, strict=True)
            journal.save(start := end, tally.counts)
            bar.update(len(batch))


def _deriver(parser: "Parser", count: int | None) -> Callable[[list[str]], Iterable[_Sentences]]:
    """Returns a function that gives the `count` best derivations of each text's sentences.

    Without a `count`, a sentence's derivation is the very one that gave its meaning.
    """
    from drsparse.parsers.ccg.parser import CcgParser

    if not isinstance(parser, CcgParser):
        raise DrsparseError("only a CCG model gives derivations; give --model ccg")
    if count is None and parser.tagger.lexicon.has_terms:
        return lambda given: ([[tree] for tree in p.derivations] for p in parser.stream(given))
    return functools.partial(parser.derive, count=1 if count is None else count)


def _records(results: Iterable[tuple[int, Document, _Sentences]]) -> Iterator[Record]:
    """Yields a record for each derivation.

    Its id is the document's, then `.2` for the second sentence, and `#2` for the second best.
    """
    for number, document, sentences in results:
        name = str(number) if document.id is None else document.id
        if not sentences:
            yield Record(name)
        for place, trees in enumerate(sentences, 1):
            own = f"{name}.{place}" if len(sentences) > 1 else name
            for rank, tree in enumerate(trees, 1):
                yield Record(f"{own}#{rank}" if rank > 1 else own, tree)


def _entries(
    results: Iterable[tuple[int, Document, "Parse"]],
    notation: Notation,
    resolves: bool,
    tally: texts.Tally,
) -> Iterator[Entry]:
    for number, document, parse in results:
        _count(parse.diagnostics, document, tally)
        is_bare = notation.name in _BARE and document.id is None
        yield Entry(
            _resolved(parse.meaning) if resolves else parse.meaning,
            number,
            None if is_bare or is_blank(parse.text) else parse.text,
            id=document.id,
            notes=parse.notes,
            diagnostics=Diagnostics(document.fault) if document.fault else parse.diagnostics,
        )


def _resolved(meaning: Meaning) -> Meaning:
    from drsparse.logic.presupposition import resolve

    return meaning if isinstance(meaning, Clauses) else resolve(meaning)


def _count(diagnostics: Diagnostics, document: Document, tally: texts.Tally) -> None:
    """Adds to the tally each kind of trouble that a parse reports."""
    if diagnostics.reason:
        tally.add("left empty", diagnostics.reason, document.path, document.line)
    if diagnostics.dropped:
        words = ", ".join(repr(word.text) for word in diagnostics.dropped[:_SHOWN_WORDS])
        more = len(diagnostics.dropped) - _SHOWN_WORDS
        cause = f"no node for {words}" + f" and {more:,} more" * (more > 0)
        tally.add("with words that got no node", cause, document.path, document.line)
    if cut := next((sentence for sentence in diagnostics.sentences if sentence.is_cut), None):
        cause = f"the sentence at character {cut.start:,} is too long, and was read in parts"
        tally.add("with a sentence that was cut", cause, document.path, document.line)
