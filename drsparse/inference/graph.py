"""A parse as referents and links that know their words, in a form that is easy to rewrite."""

import bisect
import dataclasses
import itertools
from collections.abc import Iterator
from typing import NamedTuple

from drsparse.inference.words import is_adverb
from drsparse.logic.clauses import Clause, Clauses, is_concept
from drsparse.logic.flattening import to_clauses
from drsparse.parsers.lexical.documents import read_words
from drsparse.parsers.parser import Parse
from drsparse.text import wordnet

NO_SENSE = "00"
LOGICAL = "x"  # In place of a part of speech, for a quantity or a tense.


class Concept(NamedTuple):
    """A condition on one referent. `word` is its place in the text, or -1 if that is unknown."""

    box: str
    referent: str
    lemma: str
    pos: str
    sense: str = NO_SENSE
    word: int = -1

    @property
    def symbol(self) -> str:
        """Senses are too noisy to tell predicates apart, so they only choose among axioms."""
        return f"{self.lemma}.{self.pos}"

    @property
    def name(self) -> str:
        return f"{self.symbol}.{self.sense}"


class Edge(NamedTuple):
    """A role or a comparison. Its target is a referent, a constant or a box."""

    box: str
    label: str
    source: str
    target: str

    def renamed(self, old: str, new: str) -> "Edge":
        return Edge(self.box, self.label, *(new if end == old else end for end in self[2:]))


@dataclasses.dataclass
class Graph:
    """The clauses of a meaning, by kind.

    Attributes:
        words: Those of the text, in lower case. `written` has them as they stand.
        homes: The box of each referent.
        heads: The concept that introduced each referent.
        structure: The clauses that relate boxes.
        openers: The place of the word that opens each box.
    """

    meaning: Clauses
    words: list[str]
    written: list[str]
    homes: dict[str, str] = dataclasses.field(default_factory=dict)
    heads: dict[str, Concept] = dataclasses.field(default_factory=dict)
    concepts: list[Concept] = dataclasses.field(default_factory=list)
    edges: list[Edge] = dataclasses.field(default_factory=list)
    structure: list[Clause] = dataclasses.field(default_factory=list)
    openers: dict[str, int] = dataclasses.field(default_factory=dict)

    @classmethod
    def of(cls, parse: Parse) -> "Graph":
        meaning = parse.meaning if isinstance(parse.meaning, Clauses) else to_clauses(parse.meaning)
        words = read_words(parse.text)
        starts = [word.start for word in words]
        graph = cls(meaning, [word.text.lower() for word in words], [word.text for word in words])
        for clause, note in itertools.zip_longest(meaning.clauses, parse.notes):
            box, symbol, arguments = clause
            word = bisect.bisect(starts, note.spans[0][0]) - 1 if note and note.spans else -1
            if symbol == "REF":
                graph.homes[arguments[0]] = box
            elif is_concept(clause):
                pos, sense = arguments[0].strip('"').split(".")
                graph.concepts.append(Concept(box, arguments[1], symbol, pos, sense, word))
                graph.heads.setdefault(arguments[1], graph.concepts[-1])
            elif len(arguments) == 2:
                graph.edges.append(Edge(box, symbol, *arguments))
            else:
                graph.structure.append(clause)
                graph.openers[arguments[-1]] = word
        return graph

    def to_clauses(self) -> Clauses:
        clauses = [
            *self.structure,
            *(Clause(box, "REF", (name,)) for name, box in self.homes.items()),
            *(Clause(c.box, c.lemma, (f'"{c.pos}.{NO_SENSE}"', c.referent)) for c in self.concepts),
            *(Clause(edge.box, edge.label, edge[2:]) for edge in self.edges),
        ]
        return Clauses(tuple(dict.fromkeys(clauses)), self.meaning.dialect)

    def named(self, *names: str) -> Iterator[Concept]:
        """Yields the concepts with those names or symbols. The graph may change meanwhile."""
        return (c for c in list(self.concepts) if c.name in names or c.symbol in names)

    def leaving(self, referent: str) -> list[Edge]:
        return [edge for edge in self.edges if edge.source == referent]

    def entering(self, referent: str) -> list[Edge]:
        return [edge for edge in self.edges if edge.target == referent]

    def place(self, referent: str) -> int:
        return self.heads[referent].word if referent in self.heads else -1

    def before(self, place: int) -> str:
        """Returns the word before a place, adverbs aside."""
        earlier = reversed(self.words[: max(place, 0)])
        return next((word for word in earlier if not is_adverb(word)), "")

    def is_spelt_out(self, concept: Concept) -> bool:
        """Tells a concept that is its word's own from the `male` of `he` or of `Tom`."""
        word, lemma = self.word(concept).replace("people", "person"), concept.lemma
        return bool(word) and (word[:3] == lemma[:3] or lemma in wordnet.stems(word, "n"))

    def around(self, box: str) -> list[str]:
        """Returns a box and those that it is inside or continues, from the inside out."""
        parents = {clause.arguments[-1]: clause.box for clause in self.structure}
        parents |= {edge.target: edge.box for edge in self.edges if edge.target not in self.heads}
        chain = [box]
        while parents.get(chain[-1], box) not in chain:
            chain.append(parents[chain[-1]])
        return chain

    def inner(self, one: str, other: str) -> str | None:
        """Returns whichever of two boxes can see the referents of both."""
        if one == other or other in self.around(one):
            return one
        return other if one in self.around(other) else None

    def enclose(self, box: str, referents: set[str], operator: str) -> str:
        """Moves some of a box's referents, and what it says of them, to a new box inside it."""
        taken = {box, *(name for c in self.structure for name in (c.box, *c.arguments))}
        taken |= {*self.homes.values(), *self.meaning.boxes}
        new = next(f"b{n}" for n in itertools.count(1) if f"b{n}" not in taken)
        self.move(referents, box, new)
        self.structure.append(Clause(box, operator, (new,)))
        return new

    def move(self, referents: set[str], box: str, new: str) -> None:
        self.homes |= dict.fromkeys(referents, new)
        for concept in [c for c in self.concepts if c.box == box and c.referent in referents]:
            self.replace(concept, concept._replace(box=new))
        self.edges = [
            edge._replace(box=new) if edge.box == box and referents & {*edge[2:]} else edge
            for edge in self.edges
        ]

    def dissolve(self, opener: Clause) -> None:
        """Puts the contents of the box that a clause opens into the box around it."""
        inner, outer = opener.arguments[0], opener.box
        self.structure.remove(opener)
        self.structure = [c._replace(box=outer) if c.box == inner else c for c in self.structure]
        self.homes = {name: outer if box == inner else box for name, box in self.homes.items()}
        self.edges = [e._replace(box=outer) if e.box == inner else e for e in self.edges]
        for concept in [concept for concept in self.concepts if concept.box == inner]:
            self.replace(concept, concept._replace(box=outer))

    def after(self, place: int) -> str:
        return self.words[place + 1] if 0 <= place < len(self.words) - 1 else ""

    def word(self, concept: Concept) -> str:
        return self.words[concept.word] if concept.word >= 0 else ""

    def remove(self, referent: str) -> None:
        """Takes out a referent and all that is said of it."""
        self.homes.pop(referent, None)
        self.concepts = [concept for concept in self.concepts if concept.referent != referent]
        self.edges = [edge for edge in self.edges if referent not in edge[2:]]

    def substitute(self, old: str, new: str) -> None:
        """Says of `new` all that was said of `old`."""
        self.homes.pop(old, None)
        self.concepts = [
            c._replace(referent=new) if c.referent == old else c for c in self.concepts
        ]
        self.edges = [edge.renamed(old, new) for edge in self.edges]

    def replace(self, old: Concept, new: Concept) -> None:
        self.concepts[self.concepts.index(old)] = new
        if self.heads.get(old.referent) == old:
            self.heads[old.referent] = new
