"""Reads the texts that a command is given: prose, a table, JSON, meanings, or a folder of them."""

import re
from collections.abc import Iterator
from pathlib import Path

from drsparse import buckets
from drsparse.errors import DrsparseError
from drsparse.files import STANDARD_STREAM, display_name, read_text, split_lines
from drsparse.formats.detection import guess_notation
from drsparse.formats.entry import Entry
from drsparse.formats.lines import are_ids
from drsparse.formats.notations import by_extension
from drsparse.formats.streams import read_string
from drsparse.logic.clausal.clauses import Clauses
from drsparse.text.documents import Document, Reading, split_documents
from drsparse.text.records import Columns
from drsparse.text.tables import find_table

_START = 4_000  # Characters, in which a file shows its notation.
is_our_json = re.compile(r'\s*\{"version": 1, .*"(?:clauses|term)": ').match
IDS_FOR_TEXTS = "has ids where the texts belong; give each line an id, a text and a meaning"


def read_documents(path: str, reading: Reading | None = None) -> list[Document]:
    """Returns the documents of a file, a folder or, for `-`, standard input.

    Raises if there are only faulty ones.
    """
    reading = reading or Reading()
    if path != STANDARD_STREAM and buckets.is_folder(path):
        documents = list(_of_folder(path, reading))
    else:
        documents = _of_file(path, reading, is_whole=False)
    faulty = next((document for document in documents if document.fault), None)
    if faulty and not any(document.text for document in documents):
        raise DrsparseError(faulty.fault or "", path=faulty.path, line=faulty.line)
    return documents


def _of_folder(path: str, reading: Reading) -> Iterator[Document]:
    """Yields the documents of each file in a folder. A file that cannot be read gives a faulty one.

    A document with no id of its own is named after its file, and its line there.
    """
    names = sorted(map(Path, buckets.files(path)))
    names = [name for name in names if not any(part.startswith(".") for part in name.parts)]
    if not names:
        raise DrsparseError("holds no files", path=path)
    for name in map(Path.as_posix, names):
        file = buckets.join(path, name)
        try:
            documents = _of_file(file, reading, is_whole=True)
        except DrsparseError as error:
            documents = [Document("", name, file, error.line, error.cause)]
        except OSError as error:
            documents = [Document("", name, file, None, error.strerror)]
        for document in documents:
            place = f"{name}:{document.line}" if document.line else name
            yield document._replace(id=document.id or place)


def _of_file(path: str, reading: Reading, is_whole: bool) -> list[Document]:
    text, name = read_text(path), display_name(path)
    entries = meanings_of(text, name) if reading == Reading() else None
    if entries is None:
        return split_documents(text, name, reading, is_whole)
    if are_ids(entry.text for entry in entries):
        raise DrsparseError(IDS_FOR_TEXTS, path=name, line=entries[0].line)
    return [_document(entry, name) for entry in entries]


def meanings_of(text: str, path: str) -> list[Entry] | None:
    """Returns the entries of a file of meanings, or `None` if it is a file of texts.

    The file's extension tells which it is, or else whether most of it reads as meanings.
    """
    claimed = by_extension(path)
    if is_our_json(text) or (claimed and claimed.pattern and claimed.name != "json"):
        return list(read_string(text, path=path))
    found = guess_notation(text[:_START])
    if not found or found.notation.name == "json":
        return None
    if find_table(split_lines(text[:_START]), Columns(), is_certain=False):
        return None
    try:
        entries = list(read_string(text, path=path))
    except DrsparseError:
        return None
    return entries if 2 * sum(e.meaning != Clauses() for e in entries) > len(entries) else None


def _document(entry: Entry, path: str) -> Document:
    has_none = entry.text is None and (entry.fault or entry.meaning != Clauses())
    fault = "this meaning has no text to parse; for a file of texts, add --from lines"
    return Document(entry.text or "", entry.id, path, entry.line, fault if has_none else None)
