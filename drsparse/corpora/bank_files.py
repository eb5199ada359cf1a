"""Reads the meaning bank in `data/bank/`, and finds the texts that its passages refer to."""

import re
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from drsparse.corpora.annotated.documents import Document
from drsparse.corpora.annotated.sources import SOURCES
from drsparse.corpora.archive import file_names, read_texts
from drsparse.errors import DrsparseError
from drsparse.files import read_text, shipped
from drsparse.formats.pmb.anchored import split_labels

FOLDER = shipped("data") / "bank"
CONSTRUCTIONS = "constructions"
CORPORA = ("ewt", "gap", "gmb", "gum", "litbank")
_DEV_SHARE = 16  # One in so many documents is kept aside.
_GMB_TEXT = re.compile(r"(p\d\d/d\d+)/en\.raw$")


class Labelled(NamedTuple):
    """A text with the lines of its label. `document` decides its split."""

    id: str
    document: str
    text: str
    lines: list[str]

    @property
    def split(self) -> str:
        return "train" if zlib.crc32(self.document.encode()) % _DEV_SHARE else "dev"


class Place(NamedTuple):
    """Where a passage lies in its corpus, and a checksum of its text."""

    document: str
    start: int
    end: int
    checksum: str


def passage_text(document: Document, start: int, end: int) -> str:
    """Returns a stretch of a document with single spaces, as the offsets in its label count it."""
    return " ".join(document.text[start:end].split())


def checksum(text: str) -> str:
    """Returns the checksum that shows whether a passage is the text that was labelled."""
    return f"{zlib.crc32(text.encode()):08x}"


def constructions() -> Iterator[Labelled]:
    """Yields the texts that were written for the bank."""
    for heading, lines, _ in split_labels(read_text(FOLDER / f"{CONSTRUCTIONS}.txt")):
        name, text = heading.split(" ", 1)
        yield Labelled(name, name, text, lines)


def places(corpus: str) -> Iterator[tuple[str, Place, list[str]]]:
    """Yields the id, place and label of each passage of a corpus."""
    for heading, lines, _ in split_labels(read_text(FOLDER / f"{corpus}.txt")):
        name, document, start, end, check = heading.split()
        yield name, Place(document, int(start), int(end), check), lines


def passages(corpus: str, documents: Mapping[str, Document]) -> Iterator[Labelled]:
    """Yields a corpus's labelled passages, and raises if `documents` lacks the text of one."""
    for name, place, lines in places(corpus):
        document = documents.get(place.document, Document("", ""))
        if checksum(text := passage_text(document, place.start, place.end)) != place.checksum:
            raise DrsparseError(
                f"{corpus}'s document {place.document} is missing, or is not the one that was "
                "labelled; docs/meaning-bank.md names each corpus's release"
            )
        yield Labelled(name, place.document, text, lines)


def all_passages(source: Path) -> Iterator[Labelled]:
    """Yields the passages of every corpus, given a folder that has their files in it or below."""
    for corpus in CORPORA:
        yield from passages(corpus, read_documents(corpus, source))


def read_documents(corpus: str, source: Path) -> dict[str, Document]:
    """Returns a corpus's training documents, from a folder that has its files or its archive."""
    if corpus != "gmb":
        return {own.id: own for own in SOURCES[corpus].documents(source).get("train", [])}
    archives = (name for name in file_names(source) if re.search(r"/gmb-1\.0\.0\.(zip|tar)", name))
    texts = read_texts(Path(next(archives, source)), _GMB_TEXT.search)
    return {(name := _GMB_TEXT.findall(path)[0]): Document(name, text) for path, text in texts}
