"""An index of SBN clauses by the words that they come from."""

from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple, TypeAlias

from drsparse.logic.clausal.clauses import Clause, Clauses, concept_name, is_concept

Span: TypeAlias = tuple[int, int]

DISCOURSE = ("CONTINUATION", "CONTRAST", "EXPLANATION", "RESULT", "ELABORATION", "COMMENTARY")
CONJUNCTION = "CONJUNCTION"
GROUPING = ("EQU", "ANA", "Role", "Sub")  # A link to either end of these counts for both.


class Role(NamedTuple):
    source: str
    label: str
    target: str

    @property
    def ends(self) -> tuple[str, str]:
        return self.source, self.target


def overlap(one: Span, other: Span) -> bool:
    """Tells whether two spans of a text share a character."""
    return one[0] < other[1] and other[0] < one[1]


def conjoined(clauses: Iterable[Clause]) -> tuple[Clause, ...]:
    """Turns each `CONTINUATION` or `CONTRAST` in a box that is not asserted into `CONJUNCTION`.

    Inside a negation, modal or conditional, a discourse relation would be read as leaving that
    scope, since the PMB's often do. Each box must be opened before those that it opens.
    """
    inside, written = set(), []
    for clause in clauses:
        if len(clause.arguments) == 1 and clause.symbol != "REF":
            if clause.box in inside and clause.symbol in ("CONTINUATION", "CONTRAST"):
                clause = clause._replace(symbol=CONJUNCTION)
            if clause.box in inside or clause.symbol not in DISCOURSE:
                inside.add(clause.arguments[0])
        written.append(clause)
    return tuple(written)


class AnchoredMeaning:
    """The referents, boxes and roles of SBN clauses, with the words that each comes from.

    It is made from a meaning and the spans of each of its clauses.

    Attributes:
        concepts: The concept of each referent, such as `cat.n.01`.
        homes: The box of each referent.
        spans: Where in the text each referent and box comes from, if that is known.
        openers: For each box but the first, the box around it and the relation or role between.
        covered: The spans of all the clauses.
        roles: The roles that join two referents.
    """

    def __init__(self, meaning: Clauses, spans: Iterable[Sequence[Span]]) -> None:
        self.concepts: dict[str, str] = {}
        self.homes: dict[str, str] = {}
        self.spans: dict[str, Span] = {}
        self.openers: dict[str, tuple[str, str]] = {}
        self.covered: list[Span] = []
        boxes = set(meaning.boxes)
        for clause, own in zip(meaning.clauses, spans, strict=True):
            box, symbol, (first, *_), name = *clause, clause.arguments[-1]
            self.covered += own
            if is_concept(clause):
                self.concepts[name], self.homes[name] = concept_name(symbol, first), box
            elif name in boxes:
                self.openers[name] = box, symbol
            else:
                continue
            self.spans.update((name, span) for span in own[:1])
        self.roles = [
            Role(clause.arguments[0], clause.symbol, clause.arguments[1])
            for clause in meaning.clauses
            if len(clause.arguments) == 2 and self.concepts.keys() >= set(clause.arguments)
        ]

    def at(self, span: Span) -> set[str]:
        """Returns the referents of the words in `span`."""
        return {name for name in self.concepts if overlap(span, self.spans.get(name, (0, 0)))}

    def near(self, referents: set[str], labels: Container[str] | None = None) -> set[str]:
        """Returns the referents with those that one role joins to them, in either direction."""
        pairs = (role.ends for role in self.roles if labels is None or role.label in labels)
        return referents.union(*(pair for pair in pairs if not referents.isdisjoint(pair)))

    def same_as(self, referents: set[str]) -> set[str]:
        """Returns the referents with all that anaphora and equality make the same as them."""
        while (wider := self.near(referents, ("ANA", "EQU"))) != referents:
            referents = wider
        return referents

    def are_linked(self, dependents: set[str], heads: set[str]) -> bool:
        """Tells whether a role joins one of `dependents`, or what is grouped with it, to a head."""
        return bool(self.near(self.near(dependents, GROUPING)) & heads)

    def scopes(self, box: str) -> dict[str, str]:
        """Returns the negations, modals, conditionals and propositions at or around `box`.

        Each is a box with the symbol that opens it, the innermost first.
        """
        found, seen = dict[str, str](), set[str]()
        while box in self.openers and box not in seen:
            seen.add(box)
            outer, relation = self.openers[box]
            found |= {} if relation in (*DISCOURSE, CONJUNCTION) else {box: relation}
            box = outer
        return found
