"""Writes texts for meanings, and keeps the one that the parser reads back best."""

import collections
import dataclasses
import functools
import itertools
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias, overload

import numpy as np

import drsparse
from drsparse.errors import DrsparseError
from drsparse.formats.entry import HasMeaning, to_entry
from drsparse.generation.codec import Source
from drsparse.generation.mentions import Mention, missing
from drsparse.generation.model import KIND, Model
from drsparse.generation.prompt import Item, prompt, tense
from drsparse.generation.search import TextSearch
from drsparse.logic.checks.checking import dialect_of, failures
from drsparse.logic.clausal.clauses import Clauses, Dialect, Meaning
from drsparse.logic.clausal.signatures import with_known_roles
from drsparse.logic.sbn.sbn_shaping import to_sbn
from drsparse.parsers import directory
from drsparse.parsers.parser import Parser
from drsparse.parsers.seq2seq.beams import batch_shapes
from drsparse.parsers.weights import HasWeights

_Given: TypeAlias = str | Meaning | HasMeaning

_SHORTEST_ROW = 32
_CHUNK = 1024
_DOUBTFUL_F1 = 0.7


@dataclasses.dataclass(frozen=True)
class Generated:
    """A text that was written for a meaning. It prints as the text.

    Attributes:
        read_back: The meaning that the parser reads in the text.
        f1: Smatch's score of that against the given meaning, from 0 to 1.
        added_negations: How many more negations that has than the given meaning; fewer if below 0.
        missing: The names and numbers that the text lacks.
        is_cut: Whether the text reached the length limit.
        changes_tense: Whether `read_back` has one tense in place of another.
    """

    text: str
    read_back: Clauses = dataclasses.field(default_factory=Clauses, repr=False)
    f1: float = 1.0
    added_negations: int = 0
    missing: tuple[str, ...] = ()
    is_cut: bool = False
    changes_tense: bool = False

    @property
    def doubt(self) -> str | None:
        """Why the text may not say what the meaning does."""
        if self.is_cut:
            return "the text reached the length limit"
        if self.missing:
            return f"the text lacks {', '.join(self.missing)}"
        if self.added_negations:
            return f"the parser reads {'more' if self.added_negations > 0 else 'fewer'} negations"
        if self.changes_tense:
            return "the parser reads another tense"
        if self.f1 < _DOUBTFUL_F1:
            return f"the parser reads another meaning, with an F1 of {100 * self.f1:.0f}"
        return None

    def __str__(self) -> str:
        return self.text


class Beam(NamedTuple):
    """One candidate text, with the log-probability that the model gives it."""

    generated: Generated
    log_probability: float


class Generator(HasWeights):
    """Writes English for meanings, and checks each text by parsing it again.

    The `parser` that does that is the bundled one by default.
    """

    def __init__(self, model: Model, params: Any = None, parser: Parser | None = None) -> None:
        self.model, self.params, self._given_parser = model, params, parser
        self._search = TextSearch(model)

    @functools.cached_property
    def _parser(self) -> Parser:
        if self._given_parser:
            return self._given_parser
        parser = drsparse.load()
        parser.language = None
        return parser

    def checked(self, meaning: Meaning) -> Clauses:
        """Returns a meaning in SBN's shape, and raises if it is ill-formed or too long."""
        if meaning == Clauses():
            return Clauses()
        dialect = dialect_of([meaning])
        found = failures(meaning, dialect)
        if found and isinstance(meaning, Clauses) and dialect is not Dialect.GMB:
            found = failures(with_known_roles(meaning, dialect), dialect)  # A user's own roles.
        if found:
            raise DrsparseError(f"is ill-formed: {found[0].reason}", line=found[0].line)
        self._source(prompt(shaped := to_sbn(meaning).meaning), copies_all=False)
        return shaped

    def stream(self, meanings: Iterable[Clauses]) -> Iterator[Generated]:
        """Yields a text for each meaning in SBN's shape. The empty meaning has the empty text."""
        remaining = iter(meanings)
        while chunk := list(itertools.islice(remaining, _CHUNK)):
            beams = iter(self.beams([meaning for meaning in chunk if meaning.clauses]))
            for meaning in chunk:
                yield (
                    max(next(beams), key=self._rank).generated if meaning.clauses else Generated("")
                )

    def _rank(self, beam: Beam) -> tuple[float, ...]:
        """Returns a key that is highest for the best beam. Faults count before the score."""
        own = beam.generated
        score = beam.log_probability + self.model.search.read_back_weight * own.f1
        faults = own.missing, own.is_cut, own.added_negations, own.changes_tense
        return *(not fault for fault in faults), score

    def beams(self, meanings: Sequence[Clauses]) -> list[list[Beam]]:
        """Returns the different texts that were found for each meaning, each one read back."""
        prompts = list(map(prompt, meanings))
        found = self._search_beams(prompts, copies_all=False)
        # Where every beam has reworded a number into another, its figures must be copied.
        again = [n for n, own in enumerate(found) if all(beam.generated.missing for beam in own)]
        for n, own in zip(
            again, self._search_beams([prompts[n] for n in again], True), strict=True
        ):
            found[n] = own
        pairs = [(beam, m) for own, m in zip(found, meanings, strict=True) for beam in own]
        checked = self._read_back(pairs)
        return [list(itertools.islice(checked, len(own))) for own in found]

    def _source(self, items: Sequence[Item], copies_all: bool) -> Source:
        """Encodes a prompt. Unless `copies_all`, small and round numbers may be put in words."""
        source = self.model.codec.source(items, lambda mention: copies_all or not mention.amount)
        if len(source.ids) > (limit := self.model.search.max_length):
            raise DrsparseError(
                f"takes {len(source.ids)} pieces, and this model reads {limit}; split the meaning"
            )
        return source

    def _search_beams(self, prompts: Sequence[list[Item]], copies_all: bool) -> list[list[Beam]]:
        """Returns the distinct texts that the search finds for each prompt, not yet read back."""
        model, sources = self.model, [self._source(items, copies_all) for items in prompts]
        groups = list(batch_shapes([len(source.ids) for source in sources], _SHORTEST_ROW))
        batches = [model.source_batch([sources[n] for n in own], *shape) for own, shape in groups]
        beams: list[dict[str, Beam]] = [{} for _ in sources]
        for (group, _), found in zip(groups, self._search(self.params, batches), strict=True):
            for n, rows, scores in zip(group, *found, strict=False):
                mentions = [i.content for i in prompts[n] if isinstance(i.content, Mention)]
                for ids, score in zip(rows, scores, strict=True):
                    if np.isfinite(score):
                        text = model.codec.text(ids.tolist(), sources[n])
                        lacks = tuple(mention.text for mention in missing(mentions, text))
                        is_cut = bool(ids[model.search.max_length - 1 :].any())
                        generated = Generated(text, missing=lacks, is_cut=is_cut)
                        beams[n].setdefault(text, Beam(generated, float(score)))
        return [list(own.values()) for own in beams]

    def _read_back(self, pairs: Sequence[tuple[Beam, Clauses]]) -> Iterator[Beam]:
        """Yields each beam with the meaning that the parser reads in it, and that one's score."""
        if not pairs:
            return
        parses = self._parser.attempt([beam.generated.text for beam, _ in pairs])
        read = [to_sbn(parse.meaning if parse else Clauses()).meaning for parse in parses]
        tallies = drsparse.score(read, [meaning for _, meaning in pairs]).tallies
        for (beam, meaning), own, tally in zip(pairs, read, tallies, strict=True):
            generated = dataclasses.replace(
                beam.generated,
                read_back=own,
                f1=tally.f1,
                added_negations=_negations(own) - _negations(meaning),
                changes_tense=_changes_tense(meaning, own),
            )
            yield beam._replace(generated=generated)


def _negations(meaning: Clauses) -> int:
    return sum(clause.symbol == "NEGATION" for clause in meaning.clauses)


def _changes_tense(given: Clauses, read_back: Clauses) -> bool:
    """Whether each meaning has a tense more often than the other. One may just have fewer verbs."""
    one, other = (
        collections.Counter(filter(None, map(tense, meaning.clauses)))
        for meaning in (given, read_back)
    )
    return bool(one - other and other - one)


def load(
    model: str | os.PathLike[str], *, beams: int | None = None, parser: Parser | None = None
) -> Generator:
    """Loads an exported generator, or the best of the run in a MODEL_DIR."""
    folder = directory.find(model)
    if (kind := directory.read_header(folder).parser) != KIND:
        advice = "train a generator with runs/pmb5_generate.gin"
        raise DrsparseError(f"holds a {kind!r} model, which writes no text; {advice}", path=folder)
    read = Model.read(folder)
    if beams is not None:
        read.search = dataclasses.replace(read.search, beams=beams)
    return Generator(read, directory.read_weights(folder), parser)


@overload
def generate(  # type: ignore[overload-overlap]
    meanings: _Given, model: str | os.PathLike[str] | Generator, *, notation: str | None = None
) -> Generated: ...


@overload
def generate(
    meanings: Iterable[_Given],
    model: str | os.PathLike[str] | Generator,
    *,
    notation: str | None = None,
) -> list[Generated]: ...


def generate(
    meanings: _Given | Iterable[_Given],
    model: str | os.PathLike[str] | Generator,
    *,
    notation: str | None = None,
) -> Generated | list[Generated]:
    """Returns an English text for a meaning, or for each of several.

    Args:
        meanings: Strings of one meaning each, entries of a file, parses, clauses or terms.
        model: A generator's folder, or what `drsparse.generation.generator.load` returned.
        notation: That of the strings, if their contents do not tell.
    """
    generator = model if isinstance(model, Generator) else load(model)
    if isinstance(meanings, str) or not isinstance(meanings, Iterable):
        return next(generator.stream([_checked(generator, meanings, notation)]))
    shaped = []
    for number, given in enumerate(meanings, 1):
        try:
            shaped.append(_checked(generator, given, notation))
        except DrsparseError as error:
            raise DrsparseError(f"meaning {number}: {error.cause}") from None
    return list(generator.stream(shaped))


def _checked(generator: Generator, given: _Given, notation: str | None) -> Clauses:
    entry = drsparse.read_one(given, notation) if isinstance(given, str) else to_entry(given)
    if entry.fault:
        raise entry.fault
    return generator.checked(entry.meaning)
