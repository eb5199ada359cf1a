"""The notations, grouped by family, and the functions that read and write any of them."""

from drsparse.formats.detection import identify
from drsparse.formats.entry import Entry, Note
from drsparse.formats.notations import NOTATIONS
from drsparse.formats.streams import format_meaning, read_file, read_string, write

__all__ = [
    "NOTATIONS",
    "Entry",
    "Note",
    "format_meaning",
    "identify",
    "read_file",
    "read_string",
    "write",
]
