"""A parse cut into its sentences, and put together again with those that a user has corrected."""

import bisect
import collections
import dataclasses
import difflib
from collections.abc import Iterator, Mapping
from typing import NamedTuple, Self

from drsparse.formats import Entry, Note
from drsparse.formats.entry import Sentence
from drsparse.formats.structure import as_clauses
from drsparse.logic.boxes.conditionals import is_link
from drsparse.logic.clausal.clauses import Clause, Clauses, Dialect, is_concept, is_constant
from drsparse.logic.flattening import to_clauses


class Fact(NamedTuple):
    """A clause, with its spans in the text and its confidence."""

    clause: Clause
    note: Note


class Part(NamedTuple):
    """What one sentence has of the whole meaning.

    Attributes:
        facts: The clauses that stay within the sentence.
        link: The discourse relation that joins it to an earlier sentence.
        references: Its roles, such as `ANA`, whose targets are in other sentences.
    """

    boxes: list[str]
    facts: list[Fact]
    link: list[Fact]
    references: list[Fact]

    def all_facts(self) -> list[Fact]:
        return [*self.link, *self.facts, *self.references]


@dataclasses.dataclass(frozen=True)
class Document:
    """A text with its meaning, and with the sentence that each box and referent belongs to.

    Only SBN that is aligned with the text can be cut. Any other meaning is one part.
    """

    entry: Entry
    sentences: tuple[Sentence, ...]
    owners: Mapping[str, int]
    parts: list[Part]

    @classmethod
    def of(cls, entry: Entry) -> Self:
        """Cuts a parse into its sentences."""
        sentences, meaning = entry.diagnostics.sentences, entry.meaning
        is_graph = isinstance(meaning, Clauses) and meaning.dialect is Dialect.SBN
        if is_graph and entry.notes and sentences:
            document = cls._cut(entry, sentences, _box_owners(entry))
            if all(len(part.link) <= 1 for part in document.parts):
                return document
        flat = to_clauses(meaning)
        owners = dict.fromkeys((*flat.boxes, *(clause.box for clause in flat.clauses)), 0)
        return cls._cut(entry, (Sentence(0, len(entry.text or ""), 0),), owners)

    @classmethod
    def _cut(cls, entry: Entry, sentences: tuple[Sentence, ...], boxes: Mapping[str, int]) -> Self:
        """Sorts the entry's clauses into parts, given the number of each box's sentence."""
        parts, facts = [Part([], [], [], []) for _ in sentences], _facts(entry)
        owners = {c.arguments[0]: boxes[c.box] for c, _ in facts if c.symbol == "REF"} | {**boxes}
        for box, number in boxes.items():
            parts[number].boxes.append(box)
        for fact in facts:
            own = owners[fact.clause.box]
            other = owners.get(fact.clause.arguments[-1], own)
            if other == own:
                parts[own].facts.append(fact)
            elif is_link(fact.clause):
                parts[other].link.append(fact)
            else:
                parts[own].references.append(fact)
        return cls(entry, sentences, owners, parts)

    def text(self, number: int) -> str:
        """Returns the text of one sentence, by its number from 0."""
        return (self.entry.text or "")[self.sentences[number].start : self.sentences[number].end]

    def alone(self, number: int) -> Entry:
        """Returns a sentence as an example of its own, with no link to any other."""
        meaning, part = self.entry.meaning, self.parts[number]
        if not isinstance(meaning, Clauses) or meaning.dialect is not Dialect.SBN:
            return self.entry
        facts = _shifted(part.facts, -self.sentences[number].start)
        return _entry(facts, part.boxes, self.text(number))

    def corrected(self, corrections: Mapping[int, Entry]) -> Self:
        """Returns the document with new SBN for some sentences, and the names that SBN then gives.

        A reference between two sentences stays if both of its ends do.
        """
        if not corrections:
            return self
        joiner, renamed = _Joiner(), dict[str, str]()
        for number, (sentence, part) in enumerate(zip(self.sentences, self.parts, strict=True)):
            new = corrections[number] if number in corrections else self.alone(number)
            names = joiner.add(number, new, sentence.start, part.link)
            renamed |= {old: names[name] for old, name in _same_referents(part.facts, _facts(new))}
        for clause, note in (fact for part in self.parts for fact in part.references):
            if renamed.keys() >= set(clause.arguments):
                joiner.refer(clause.symbol, *map(renamed.__getitem__, clause.arguments), note=note)
        whole = _entry(joiner.facts, list(joiner.owners), self.entry.text)
        return self._cut(whole, self.sentences, joiner.owners)


def _facts(entry: Entry) -> list[Fact]:
    clauses, notes = to_clauses(entry.meaning).clauses, as_clauses(entry).notes
    return [Fact(*pair) for pair in zip(clauses, notes or [Note()] * len(clauses), strict=True)]


def _entry(facts: list[Fact], boxes: list[str], text: str | None) -> Entry:
    meaning = Clauses(tuple(clause for clause, _ in facts), Dialect.SBN, boxes=tuple(boxes))
    return Entry(meaning, text=text, notes=tuple(note for _, note in facts))


def _shifted(facts: list[Fact], offset: int) -> list[Fact]:
    return [
        Fact(clause, note._replace(spans=tuple((a + offset, b + offset) for a, b in note.spans)))
        for clause, note in facts
    ]


def _box_owners(entry: Entry) -> dict[str, int]:
    """Returns the number of each box's sentence: that of the first word to open it or be in it."""
    ends = [sentence.end for sentence in entry.diagnostics.sentences[:-1]]
    owners: dict[str, int] = {}
    for clause, note in _facts(entry):
        for start, _ in note.spans[:1]:
            box = clause.arguments[0] if is_link(clause) else clause.box
            owners.setdefault(box, bisect.bisect(ends, start))
    latest = 0
    return {box: (latest := owners.get(box, latest)) for box in to_clauses(entry.meaning).boxes}


def _same_referents(old: list[Fact], new: list[Fact]) -> Iterator[tuple[str, str]]:
    """Pairs the concepts that have stayed, and those that were replaced one for one."""
    before, after = ([c for c, _ in facts if is_concept(c)] for facts in (old, new))
    lemmas = ([concept.symbol for concept in concepts] for concepts in (before, after))
    matcher = difflib.SequenceMatcher(None, next(lemmas), next(lemmas), autojunk=False)
    for _, start, end, new_start, new_end in matcher.get_opcodes():
        if end - start == new_end - new_start:
            for one, other in zip(before[start:end], after[new_start:new_end], strict=True):
                yield one.arguments[-1], other.arguments[-1]


class _Joiner:
    """Joins sentences into one meaning. Each continues the outermost box of the one before."""

    def __init__(self) -> None:
        self.facts: list[Fact] = []
        self.owners: dict[str, int] = {}
        self._counts: collections.Counter[str] = collections.Counter()
        self._homes: dict[str, str] = {}
        self._roles: set[tuple[str, str]] = set()
        self._root: str | None = None

    def _fresh(self, old: str) -> str:
        self._counts[old[0]] += 1
        return f"{old[0]}{self._counts[old[0]]}"

    def add(self, number: int, sentence: Entry, start: int, link: list[Fact]) -> dict[str, str]:
        """Adds the sentence `number`, which begins at `start` in the text and is joined by `link`.

        Returns the new name of each of its boxes and referents.
        """
        if not (facts := _shifted(_facts(sentence), start)):
            return {}
        boxes = to_clauses(sentence.meaning).boxes
        referents = [clause.arguments[0] for clause, _ in facts if clause.symbol == "REF"]
        names = {name: self._fresh(name) for name in dict.fromkeys((*boxes, *referents))}
        self.owners |= {names[box]: number for box in boxes}
        inner = {clause.arguments[-1] for clause, _ in facts}
        root = names[next((box for box in boxes if box not in inner), boxes[0])]
        if self._root:
            symbol, note = (
                (link[0].clause.symbol, link[0].note) if link else ("CONTINUATION", Note())
            )
            self.facts.append(Fact(Clause(self._root, symbol, (root,)), note))
        self._root = root
        for (box, symbol, old), note in facts:
            arguments = tuple(name if is_constant(name) else names[name] for name in old)
            self.facts.append(Fact(Clause(names[box], symbol, arguments), note))
            self._homes.setdefault(arguments[0], names[box])
            self._roles.add((symbol, arguments[0]))
        return names

    def refer(self, symbol: str, source: str, *targets: str, note: Note) -> None:
        """Adds a role between two sentences, unless a correction gave `source` that role."""
        if (symbol, source) not in self._roles:
            self.facts.append(Fact(Clause(self._homes[source], symbol, (source, *targets)), note))
