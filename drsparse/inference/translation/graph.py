"""A DRS as a mutable graph, which the translation rewrites step by step.

The project's other forms of a DRS are immutable or have one node for each SBN concept. Here a
condition can move between boxes or be copied, and each referent knows its word and its phrase.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Collection, Iterable, Iterator

from drsparse.errors import LimitError
from drsparse.inference.lexicon import ENGLISH, Concept

NOT = "not"  # The kind of a modal's box is `pos` or `nec`.
# The kinds of a complement's box, by its monotonicity: whether a verb such as `believe` stays
# true when its complement is weakened, when it is strengthened, or in neither case.
UPWARD, DOWNWARD, EXACT = "upward", "downward", "exact"
TENSES = ("past", "present", "future", "conditional")
ANYTHING, BLANK = Concept("entity", "n"), Concept("", "")
_MAX_COPIES = 10_000  # `And` and `exactly` copy their scopes, and copies of copies multiply.


@dataclasses.dataclass(eq=False, repr=False)
class Fact:
    """A condition on one referent, or a role from the first of two referents to the second.

    Making a fact adds it to its `box` and to the `facts` of its arguments. Referents and boxes are
    subclasses, so that they can be placed, moved and removed in the same way.
    """

    box: Box = None  # type: ignore[assignment]  # Only a value or an outermost box has none.
    label: str | Concept = ""
    arguments: tuple[Node, ...] = ()

    def __post_init__(self) -> None:
        for index in self._indexes():
            index[self] = None

    def _indexes(self) -> list[dict[Fact, None]]:
        """Returns the ordered sets that list this fact: its arguments' and its box's."""
        return [node.facts for node in self.arguments] + ([self.box.items] if self.box else [])

    @property
    def source(self) -> Node:
        return self.arguments[0]

    @property
    def target(self) -> Node:
        return self.arguments[-1]

    def remove(self) -> None:
        for index in self._indexes():
            index.pop(self, None)

    def change(self, label: str | Concept, *arguments: Node, box: Box | None = None) -> None:
        """Gives the fact another label and arguments, and moves it to `box` if one is given."""
        Fact.remove(self)
        self.box, self.label, self.arguments = box or self.box, label, arguments
        self.__post_init__()

    def around(self) -> list[Box]:
        """Returns the boxes that this fact stands in, from the inside out."""
        return [self.box, *self.box.around()] if self.box else []

    def is_downward(self) -> bool:
        """Tells whether it stands in a downward-entailing context, such as one negation."""
        return sum(box.kind in (NOT, DOWNWARD) for box in self.around()) % 2 == 1


@dataclasses.dataclass(eq=False, repr=False)
class Node(Fact):
    """A referent, or a value such as a number.

    Attributes:
        constant: Its first-order constant, if it stands for one fixed thing.
        place: The position of its `word` in the text, or -1 if that is unknown.
        start: The position where its noun phrase starts.
        opening: The words from `start` up to its own, such as a determiner and adjectives.
        description: The words of its whole phrase, without the articles.
        role: The job or kinship that it is known by, if any.
        facts: The facts that have it as an argument, as an ordered set.
    """

    concept: Concept = BLANK
    constant: str = ""
    word: str = ""
    place: int = -1
    start: int = -1
    sentence: int = -1
    opening: tuple[str, ...] = ()
    description: tuple[str, ...] = ()
    role: Concept | None = None
    is_plural: bool = False
    is_participle: bool = False
    facts: dict[Fact, None] = dataclasses.field(default_factory=dict, init=False)

    @property
    def lemma(self) -> str:
        return self.concept.lemma

    @property
    def pos(self) -> str:
        return self.concept.pos

    @property
    def tense(self) -> str:
        return next((str(fact.label) for fact in self.facts if fact.label in TENSES), "")

    def held(self) -> list[Box]:
        """Returns the boxes that it governs, as *believe* does its complement."""
        return [fact for fact in self.facts if isinstance(fact, Box)]

    def opens_with(self, word_class: str) -> bool:
        """Tells whether its `opening` has a word of a class of `english.tsv`."""
        return any(word in ENGLISH[word_class] for word in self.opening)

    def has(self, *labels: str) -> bool:
        """Tells whether it is an argument of a fact with one of `labels`."""
        return any(fact.label in labels for fact in self.facts)

    def roles(self, *labels: str) -> list[Fact]:
        """Returns the roles that lead from it, or only those with one of `labels`."""
        return [f for f in self.facts if f.target is not self and f.label in (labels or [f.label])]

    def uses(self, *labels: str) -> list[Fact]:
        """Returns the roles that lead to it, or only those with one of `labels`."""
        return [f for f in self.facts if f.source is not self and f.label in (labels or [f.label])]

    def targets(self, *labels: str) -> list[Node]:
        return [role.target for role in self.roles(*labels)]

    def sources(self, *labels: str) -> list[Node]:
        return [use.source for use in self.uses(*labels)]

    def say(self, label: str | Concept, *others: Node) -> None:
        """Adds a fact about it to its own box, with `others` as further arguments."""
        Fact(self.box, label, (self, *others))

    def qualify(self, *words: str) -> None:
        """Adds words to the `Concept.qualifier` of each concept that is said of it."""
        self.concept = self.concept.qualified(*words)
        for fact in self.facts:
            if isinstance(fact.label, Concept):
                fact.label = fact.label.qualified(*words)

    def remove(self) -> None:
        super().remove()
        remove(self.facts)

    def merge(self, other: Node) -> None:
        """Replaces this referent by `other` in all its facts, and removes it."""
        for fact in list(self.facts):
            fact.change(fact.label, *(other if each is self else each for each in fact.arguments))
        self.remove()


@dataclasses.dataclass(eq=False, repr=False)
class Box(Fact):
    """A scope, such as a negation, a modal or the complement of a verb.

    A modal's label is its word. A complement's is the role that links it to its governor, which is
    its one argument.

    Attributes:
        kind: `NOT`, `pos`, `nec`, or a complement's monotonicity. It is empty at the top.
        items: The referents, facts and boxes directly inside it, as an ordered set.
    """

    kind: str = ""
    items: dict[Fact, None] = dataclasses.field(default_factory=dict, init=False)
    _copies: int = 0

    def remove(self) -> None:
        super().remove()
        remove(self.items)

    def walk(self) -> Iterator[Fact]:
        """Yields each fact, referent and box inside this box, at any depth."""
        for item in self.items:
            yield item
            yield from item.walk() if isinstance(item, Box) else ()

    def part(self, nodes: Iterable[Node]) -> list[Fact]:
        """Returns those of its items that are, mention or contain one of `nodes`."""
        about = (fact for node in nodes for fact in (node, *node.facts))
        return list({each: None for f in about for each in (f, *f.around()) if each.box is self})

    def scope(self, seeds: list[Node], outside: Collection[Node] = ()) -> list[Fact]:
        """Returns the items that roles connect to `seeds`, without passing the referents `outside`.

        A noun that comes before all the seeds has wider scope and is left out, unless it modifies a
        noun that is included.
        """
        for node in (nodes := list(seeds)):
            for other in (*node.targets(), *node.sources()):
                is_free = other.box is self and not other.constant and other not in outside
                is_wider = other.pos == "n" and all(other.place < seed.place for seed in seeds)
                is_modifier = node.pos == "n" and other in node.targets()
                if is_free and (is_modifier or not is_wider) and other not in nodes:
                    nodes.append(other)
        return self.part(nodes)

    def take(self, items: Iterable[Fact]) -> Box:
        """Moves items into this box, and returns the box."""
        for item in [item for item in items if item not in (self, *self.around())]:
            item.change(item.label, *item.arguments, box=self)
        return self

    def copy(self, items: Collection[Fact], twins: dict[Node, Node]) -> dict[Node, Node]:
        """Copies items into this box, and returns `twins` with each copied referent's copy added.

        A referent that is in `twins` already is replaced by its twin, and not copied.
        """
        top = [self, *self.around()][-1]
        top._copies += len(items)
        if top._copies > _MAX_COPIES:
            raise LimitError(f"a text's formula has over {_MAX_COPIES:,} parts; simplify it")
        fresh = [item for item in items if isinstance(item, Node) and item not in twins]
        twins |= {node: dataclasses.replace(node, box=self) for node in fresh}
        for item in (item for item in items if not isinstance(item, Node)):
            arguments = tuple(twins.get(node, node) for node in item.arguments)
            twin = dataclasses.replace(item, box=self, arguments=arguments)
            if isinstance(item, Box) and isinstance(twin, Box):
                twin.copy(item.items, twins)
        return twins


def remove(facts: Iterable[Fact]) -> None:
    for fact in list(facts):
        fact.remove()
