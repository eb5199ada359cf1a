"""What every parser offers: load it once, then call it on texts."""

import abc
import dataclasses
import functools
import importlib
import io
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from drsparse import buckets
from drsparse.ccg.derivations import Derivation
from drsparse.ccg.formats import write
from drsparse.ccg.formats.records import Record
from drsparse.ccg.notations import DERIVATION_NOTATIONS
from drsparse.errors import DrsparseError
from drsparse.formats import Note, streams
from drsparse.formats.entry import Diagnostics, Sentence, to_entry
from drsparse.formats.notations import find_notation
from drsparse.logic.clausal.clauses import Clauses, Meaning
from drsparse.parsers import directory
from drsparse.parsers.weights import HasWeights
from drsparse.text.parser import TextParser
from drsparse.text.words import Word, is_blank

NO_DERIVATIONS = 'only a CCG model gives derivations; parse with drsparse.load("ccg")'
MAX_CHARACTERS = 2_000_000  # In one text: some 350,000 words.


@dataclasses.dataclass(frozen=True)
class Parse:
    """A text with its meaning. It prints as boxes.

    Attributes:
        fault: Why the text got no meaning, in which case `meaning` is the empty one: it is not in
            the model's language, or a parser with typed decoding turned off made an ill-formed one.
        notes: For each clause of a lexical parser, its span in the text and its confidence.
        derivations: For each sentence of a CCG parser, the derivation that gave its meaning.
        dropped: The content words, numbers and negators that a lexical parser gave no node.
        sentences: Where each sentence of a lexical parser lies, its confidence, and if it was cut.
    """

    text: str
    meaning: Meaning = dataclasses.field(default_factory=Clauses)
    fault: str | None = None
    notes: tuple[Note, ...] = dataclasses.field(default=(), repr=False, compare=False)
    derivations: tuple[Derivation, ...] = dataclasses.field(default=(), repr=False, compare=False)
    dropped: tuple[Word, ...] = dataclasses.field(default=(), repr=False, compare=False)
    sentences: tuple[Sentence, ...] = dataclasses.field(default=(), repr=False, compare=False)

    @property
    def diagnostics(self) -> Diagnostics:
        """The fault, the dropped words and the sentences, as `json` and the command report them."""
        return Diagnostics(self.fault, self.dropped, self.sentences)

    def to(self, notation: str) -> str:
        """Returns the meaning in a notation, such as `box` or `sbn`.

        A notation that can hold spans, such as `clf` or `json`, also gets the text and the notes. A
        notation of derivations, such as `derivation` or `auto`, gives a CCG parser's derivations.
        """
        if notation.lower() in DERIVATION_NOTATIONS:
            if not (self.derivations or self.fault or is_blank(self.text)):
                raise DrsparseError(NO_DERIVATIONS)
            numbered = (Record(str(n), tree) for n, tree in enumerate(self.derivations, 1))
            write(numbered, notation, stream := io.StringIO())
            return stream.getvalue().rstrip()
        entry = to_entry(self)
        if is_blank(self.text) or "spans" not in find_notation(notation).keeps.split():
            entry = dataclasses.replace(entry, text=None)
        return streams.format_entry(entry, notation)

    def __str__(self) -> str:
        return self.to("box")

    def _repr_svg_(self) -> str:
        return self.to("svg")


class Origin(NamedTuple):
    """What another process needs to load the same parser.

    Attributes:
        model: The name of a bundled model, an absolute path, or an address in a bucket.
        digest: The hash of the model's settings and weights.
    """

    model: str
    beams: int | None
    digest: str


class Parser(TextParser[Parse], HasWeights):
    """A parser into DRSs. A blank text gets the empty meaning, as does one in another language.

    A parser that `load` returned pickles as its `origin` and `language` alone, and reads its model
    again when it is first used. So a scheduler that only passes it on never loads it. A failure to
    load is then raised inside the task, where a process pool reports it, and not during unpickling.
    """

    origin: Origin | None = None
    _is_unread = False  # Whether it was unpickled, and has not read its model yet.

    def __getstate__(self) -> dict[str, Any]:
        if self.origin:
            return {"origin": self.origin, "language": self.language, "_is_unread": True}
        return vars(self)

    def __copy__(self) -> Self:
        copy = object.__new__(type(self))
        vars(copy).update(vars(self))
        return copy

    if not TYPE_CHECKING:  # A type checker would take every name for an attribute.

        def __getattr__(self, name: str) -> Any:
            """Loads an unpickled parser's model at its first use.

            Special names do not count as a use, since libraries probe for them.
            """
            if self._is_unread and not name.startswith("__"):
                vars(self).update(vars(_reloaded(self.origin)) | vars(self), _is_unread=False)
            return object.__getattribute__(self, name)

    def stream(self, texts: Iterable[str]) -> Iterator[Parse]:
        for chunk in self._chunks(texts):
            empty = list(map(self._empty_parse, chunk))
            wanted = [text for text, parse in zip(chunk, empty, strict=True) if not parse]
            parses = iter(self._parse(wanted))
            yield from (parse or next(parses) for parse in empty)

    def _empty_parse(self, text: str) -> Parse | None:
        """Returns the parse of a text that the model should not be given."""
        if is_blank(text):
            return Parse(text)
        return Parse(text, fault=fault) if (fault := self.language_fault(text)) else None

    def refusal(self, text: str) -> str | None:
        if len(text) > MAX_CHARACTERS:
            return f"the text has over {MAX_CHARACTERS:,} characters; split it into documents"
        return super().refusal(text)

    @abc.abstractmethod
    def _parse(self, texts: Sequence[str]) -> list[Parse]:
        """Returns the parse of each text. No text is blank, refused or in another language."""


def load(path: str | os.PathLike[str] | None = None, *, beams: int | None = None) -> Parser:
    """Loads a bundled model, an exported one, or the best of the run in a MODEL_DIR.

    Args:
        path: A folder, or the name of a bundled model: `english`, the default, or `ccg`.
        beams: How wide a seq2seq model searches, if not as it was evaluated. 1 is greedy.
    """
    folder = directory.find(directory.BUNDLED if path is None else path)
    header = directory.read_header(folder)
    kind = header.parser
    if kind not in directory.DRS_PARSERS:
        command = {"ulf": "ulf parse", "generator": "generate"}.get(kind)
        advice = f"; give it to `drsparse {command}`" if command else ""
        cause = f"holds a {kind!r} model, which is not a parser into DRSs{advice}"
        raise DrsparseError(cause, path=folder)
    parser: Parser = importlib.import_module(f"drsparse.parsers.{kind}.parser").load(folder, beams)
    parser.language = header.language
    parser.origin = Origin(_address(path, folder), beams, directory.digest(folder))
    return parser


def _address(path: str | os.PathLike[str] | None, folder: Path) -> str:
    """Returns the name by which another machine can load a model, as `Origin.model` holds it."""
    if path and buckets.in_bucket(path):
        return os.fspath(path)
    names = (name for name, bundled in directory.BY_NAME.items() if bundled == folder)
    return next(names, str(folder.resolve()))


@functools.lru_cache(maxsize=4)
def _reloaded(origin: Origin) -> Parser:
    """Returns the parser of an origin, which each process loads and compiles only once."""
    parser = load(directory.BY_NAME.get(origin.model, origin.model), beams=origin.beams)
    if parser.origin != origin:
        cause = "has changed since the parser was loaded from it; export it, and load the copy"
        raise DrsparseError(cause, path=origin.model)
    return parser
