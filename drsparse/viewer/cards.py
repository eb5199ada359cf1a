"""What the live page shows of each sentence: its words, pictures, formula and warnings.

The text is cut into stretches, and whatever the stretch number 7 gave has the CSS class `w7`.
"""

import bisect
import itertools
from collections.abc import Iterator, Mapping
from typing import Any

from drsparse.errors import DrsparseError
from drsparse.formats import Entry, Note, streams
from drsparse.formats.drawings.drawing import clause_text, textbook
from drsparse.formats.pictures import boxes, column
from drsparse.logic.checks.gmb_rules import Scopes
from drsparse.logic.clausal.clauses import (
    Clause,
    Clauses,
    Dialect,
    Meaning,
    is_concept,
    is_constant,
)
from drsparse.text.words import Word
from drsparse.viewer.document import Document, Fact
from drsparse.viewer.formula import marked_formula
from drsparse.viewer.page import picture

DOUBTFUL = 0.5  # A fact that is less likely than this to be right is pointed out.


class Cards:
    """Makes the live page's card for each sentence of a document.

    `dropped` has the words that the parser gave no node.
    """

    def __init__(self, document: Document, dropped: list[Word]) -> None:
        self._document, self._text, self._dropped = document, document.entry.text or "", dropped
        facts = [f for part in document.parts for f in part.all_facts()]
        spans = [span for _, note in facts for span in note.spans]
        spans += [(word.start, word.end) for word in dropped]
        spans += [(sentence.start, sentence.end) for sentence in document.sentences]
        self._cuts = sorted({at for span in spans for at in span})
        self._marks = {
            clause: " ".join([*self._classes(note), *["doubtful"] * _is_doubtful(note)])
            for clause, note in facts
        }
        self._concepts = {c.arguments[-1]: (c, note) for c, note in facts if is_concept(c)}
        self._textbook = textbook(document.entry.meaning)
        self._textbook_marks, self._textbook_parts = self._marks, list[Meaning]()
        if self._textbook:
            self._textbook_marks = boxes.carried_over(self._marks, self._textbook)
            self._textbook_parts = list(_cut(self._textbook.meaning, document))

    def card(self, number: int, width: int, sbn_shape: bool) -> dict[str, Any]:
        """Returns a sentence's card, with boxes that fit `width` as far as they can."""
        document, marks = self._document, self._marks
        sentence, part = document.sentences[number], document.parts[number]
        own: Meaning = document.entry.meaning
        if len(document.parts) > 1:
            clauses = tuple(clause for clause, _ in (*part.facts, *part.references))
            own = Clauses(clauses, Dialect.SBN, boxes=tuple(part.boxes))
        meant = self._textbook_parts[number] if self._textbook else own
        drawn = (Entry(own), marks) if sbn_shape else (Entry(meant), self._textbook_marks)
        try:
            logic = marked_formula(meant, self._textbook_marks)
        except DrsparseError as error:
            logic = [(f"no formula: {error.cause}", "fault")]
        return {
            "text": document.text(number),
            "words": list(self._words(number)),
            "confidence": sentence.confidence,
            "remarks": list(self._remarks(number)),
            "boxes": picture(boxes.draw, *drawn, sbn_shape=True, width=width),
            "graph": picture(column.draw, Entry(own), marks),
            "logic": logic,
            "sbn": _sbn(document.alone(number)),
        }

    def _stretches(self, start: int, end: int) -> range:
        """Returns the numbers of the stretches that make up a span of the text."""
        return range(bisect.bisect_left(self._cuts, start), bisect.bisect_left(self._cuts, end))

    def _classes(self, note: Note) -> list[str]:
        return [f"w{number}" for span in note.spans for number in self._stretches(*span)]

    def _said(self, note: Note) -> str:
        return " ".join(self._text[start:end] for start, end in note.spans)

    def _words(self, number: int) -> Iterator[tuple[str, str]]:
        """Yields each stretch of a sentence's text, with its CSS classes."""
        sentence, part = self._document.sentences[number], self._document.parts[number]
        notes = (note for _, note in (*part.link, *part.facts))
        aligned = {name for note in notes for name in self._classes(note)}
        dropped = {n for word in self._dropped for n in self._stretches(word.start, word.end)}
        for stretch in self._stretches(sentence.start, sentence.end):
            classes = [f"w{stretch}"] * (f"w{stretch}" in aligned or stretch in dropped)
            classes += ["dropped"] * (stretch in dropped)
            yield self._text[self._cuts[stretch] : self._cuts[stretch + 1]], " ".join(classes)

    def _remarks(self, number: int) -> Iterator[dict[str, Any]]:
        """Yields the remarks under a sentence: its links, dropped words and doubtful facts.

        Each has a kind, a text and CSS classes. One about another sentence has its number as `to`.
        """
        sentence, part = self._document.sentences[number], self._document.parts[number]
        for link, _ in part.link:
            earlier = self._document.owners[link.box] + 1
            yield _remark("Joined", f"to sentence {earlier} by {link.symbol}", self._marks[link])
        yield from map(self._reference, part.references)
        if sentence.is_cut:
            yield _remark("Cut", "this is one part of a sentence that was too long", "fault")
        for word in self._dropped:
            if sentence.start <= word.start < sentence.end:
                classes = self._classes(Note(((word.start, word.end),)))
                yield _remark("Dropped", word.text, " ".join([*classes, "dropped"]))
        for clause, note in part.all_facts():
            # A referent and its constants have the confidence of their concept.
            repeats_concept = clause.symbol == "REF" or is_constant(clause.arguments[-1])
            if _is_doubtful(note) and not repeats_concept:
                text = f"{clause_text(clause)} {note.confidence:.0%}"
                yield _remark("Doubtful", text, self._marks[clause])

    def _reference(self, fact: Fact) -> dict[str, Any]:
        """Returns the remark on a role whose target is in another sentence."""
        (_, symbol, (source, target)), note = fact
        concept, antecedent = self._concepts.get(target, (None, Note()))
        other = self._document.owners[target]
        names = [self._said(note), self._said(antecedent) or (concept.symbol if concept else "")]
        text = f"{names[0]} ({source}) → {names[1]} ({target}), sentence {other + 1}"
        classes = " ".join([*self._classes(note), *self._classes(antecedent)])
        return _remark("Anaphora" if symbol == "ANA" else symbol, text, classes) | {"to": other}


def _remark(kind: str, text: str, classes: str) -> dict[str, Any]:
    return {"kind": kind, "text": text, "classes": classes}


def _is_doubtful(note: Note) -> bool:
    return note.confidence is not None and note.confidence < DOUBTFUL


def _cut(meaning: Clauses, document: Document) -> Iterator[Clauses]:
    """Splits the textbook clauses of a whole text into those of each sentence.

    The text is recast as a whole, since a later pronoun can widen a scope.
    """
    scopes = Scopes(meaning)
    owners: Mapping[str | None, int] = document.owners  # type: ignore[assignment]
    parts: list[list[Clause]] = [[] for _ in document.parts]
    for clause in meaning.clauses:
        own = owners.get(scopes.sentence(clause.box), 0)
        if len(clause.arguments) == 2 or owners.get(clause.arguments[0], own) == own:
            parts[own].append(clause)
    return (Clauses(tuple(clauses)) for clauses in parts)


def _sbn(sentence: Entry) -> str:
    """Returns a sentence as SBN to edit, a concept a line, or nothing if SBN cannot hold it."""
    try:
        lines = streams.format_entry(sentence, "sbn-multiline").split("\n")
    except DrsparseError:
        return ""
    return "\n".join(itertools.dropwhile(lambda line: line.startswith("%%%"), lines))
