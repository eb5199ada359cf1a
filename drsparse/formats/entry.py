"""What every reader yields, and every writer takes."""

import dataclasses
from typing import NamedTuple, Protocol

from drsparse.errors import DrsparseError
from drsparse.formats.notations import find_notation
from drsparse.logic.clausal.clauses import Clauses, Meaning
from drsparse.logic.terms import Compound, Variable
from drsparse.text.words import Word

_MEANING_TYPES = Clauses | Compound | Variable


class Note(NamedTuple):
    """The alignment, confidence and pointer of one clause, referent or condition.

    Attributes:
        spans: The stretches of the text that it comes from, in characters, end excluded.
        confidence: How sure the parser was of it, from 0 to 1.
        pointer: The box that it belongs to, if not the one it stands in. A term's boxes are
            `b1`, `b2` and so on as they are written; a higher number is a presupposition's.
    """

    spans: tuple[tuple[int, int], ...] = ()
    confidence: float | None = None
    pointer: str | None = None


class Sentence(NamedTuple):
    """A span of a text that a parser read as one sentence.

    Attributes:
        confidence: The probability that its nodes, boxes and links are all right, whatever their
            senses and the names of the roles.
        is_cut: Whether it is only a part of a sentence that was too long to read whole.
    """

    start: int
    end: int
    confidence: float
    is_cut: bool = False


class Diagnostics(NamedTuple):
    """What a parser says of its parse as a whole. JSON has each field that is set.

    Attributes:
        reason: Why a text that is not blank got the empty meaning.
        dropped: The content words, numbers and negators that got no node.
    """

    reason: str | None = None
    dropped: tuple[Word, ...] = ()
    sentences: tuple[Sentence, ...] = ()


@dataclasses.dataclass(frozen=True, slots=True)
class Entry:
    """One meaning of a file, with the line that it starts on and the text that it is of.

    A meaning that cannot be read keeps its place, as the empty meaning with a `fault`.
    `notes` is empty, or has one note for each clause, or for each referent and condition of a
    term in the order in which they are written.
    """

    meaning: Meaning = dataclasses.field(default_factory=Clauses)
    line: int = 0
    text: str | None = None
    fault: DrsparseError | None = None
    id: str | None = None
    notes: tuple[Note, ...] = ()
    diagnostics: Diagnostics = Diagnostics()  # noqa: RUF009

    def to(self, notation: str) -> str:
        """Returns the meaning alone, in any notation."""
        return find_notation(notation).format_entry(Entry(self.meaning))

    def __str__(self) -> str:
        return self.to("box")

    def _repr_svg_(self) -> str:
        return self.to("svg")


class HasMeaning(Protocol):
    """An entry of a file, or what a parser returns."""

    @property
    def meaning(self) -> Meaning | None: ...


def to_entry(item: Meaning | HasMeaning, name: str = "the items") -> Entry:
    """Returns an entry for a meaning, or for a parse with its text, notes and diagnostics."""
    if isinstance(item, Entry):
        return item
    if isinstance(item, _MEANING_TYPES):
        return Entry(item)
    meaning = getattr(item, "meaning", None)
    if not isinstance(meaning, _MEANING_TYPES):
        raise DrsparseError(f"{name} must be meanings, but one is of type {type(item).__name__}")
    known = [field for field in ("text", "notes", "diagnostics") if hasattr(item, field)]
    return Entry(meaning, **{field: getattr(item, field) for field in known})
