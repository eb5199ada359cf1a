"""Checks the meaning bank, and shows or stores a corpus's labels with their words.

DATA is a folder that holds the corpora of the passages. To mend a passage's label, show its
corpus, edit the file, and store it. A new passage is headed `# ID DOCUMENT START END`.

examples:
  python -m scripts.bank check DATA --doubts
  python -m scripts.bank show DATA --corpus gum > gum.txt
  python -m scripts.bank store DATA --corpus gum < gum.txt
"""

import argparse
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from drsparse.corpora import bank_files
from drsparse.corpora.annotated.documents import Document
from drsparse.errors import DrsparseError
from drsparse.files import writing
from drsparse.formats.pmb.anchored import read_label, split_labels

from . import checks, offsets


def check(data: Path, shows_doubts: bool) -> int:
    """Prints each fault, and returns how many labels have one."""
    labels = [(own, []) for own in bank_files.constructions()]
    for corpus in bank_files.CORPORA:
        documents = bank_files.read_documents(corpus, data)
        places = (place for _, place, _ in bank_files.places(corpus))
        for place, own in zip(places, bank_files.passages(corpus, documents), strict=True):
            labels.append(
                (own, checks.treebank_words(documents[place.document], place.start, place.end))
            )
    faulty = doubted = 0
    for own, tokens in labels:
        try:
            label = checks.LabelledText(read_label(own.text, own.lines))
            faults, doubts = list(checks.faults(label)), list(checks.doubts(label, tokens))
        except DrsparseError as error:
            faults, doubts = [error.cause], []
        faulty, doubted = faulty + bool(faults), doubted + bool(doubts)
        for message in [*faults, *(f"doubt: {doubt}" for doubt in doubts if shows_doubts)]:
            print(f"{own.id}: {message}")
    print(f"{len(labels):,} labels: {faulty:,} with a fault, {doubted:,} with a doubt")
    return faulty


def shown(corpus: str, documents: Mapping[str, Document]) -> Iterator[str]:
    """Yields the lines of a corpus's labels for editing, with texts and words for offsets."""
    places = (place for _, place, _ in bank_files.places(corpus))
    for place, own in zip(places, bank_files.passages(corpus, documents), strict=True):
        yield f"# {own.id} {place.document} {place.start} {place.end} {own.text}"
        yield from offsets.to_words(own.text, own.lines)


def stored(content: str, documents: Mapping[str, Document]) -> Iterator[str]:
    """Yields the lines of edited labels as the bank stores them, with offsets and no texts."""
    for heading, lines, _ in split_labels(content):
        name, document, start, end, *_ = heading.split()
        text = bank_files.passage_text(documents[document], int(start), int(end))
        read_label(text, lines)
        yield f"# {name} {document} {start} {end} {bank_files.checksum(text)}"
        yield from offsets.to_offsets(text, lines)


def main() -> int:
    options = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    options.add_argument("action", choices=("check", "show", "store"))
    options.add_argument("data", type=Path, metavar="DATA")
    options.add_argument("--corpus", choices=bank_files.CORPORA, default=bank_files.CORPORA[0])
    options.add_argument("--doubts", action="store_true", help="also print what may be wrong")
    arguments = options.parse_args()
    if arguments.action == "check":
        return int(check(arguments.data, arguments.doubts) > 0)
    documents = bank_files.read_documents(arguments.corpus, arguments.data)
    if arguments.action == "show":
        print(*shown(arguments.corpus, documents), sep="\n")
    else:
        with writing(bank_files.FOLDER / f"{arguments.corpus}.txt") as stream:
            print(*stored(sys.stdin.read(), documents), sep="\n", file=stream)
    return 0


if __name__ == "__main__":
    sys.exit(main())
