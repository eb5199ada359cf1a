"""The packed chart, which CKY fills."""

from __future__ import annotations

import dataclasses
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from drsparse.ccg.categories import Atom
from drsparse.ccg.derivations import LEXICAL
from drsparse.ccg.grammar import Grammar, Sign, Step, local_tree
from drsparse.ccg.tagging import Choices

MAX_WORK = 400_000  # Pairs of entries tried and edges made, after which a chart grows no more.
ROOT = "root"


class Edge(NamedTuple):
    """One way to build an entry: a step and its children. `score` is that of the step alone."""

    step: Step
    children: tuple[Entry, ...]
    score: float


@dataclasses.dataclass(slots=True, eq=False)
class Entry:
    """All the derivations of one span that have the same sign, packed into one node.

    Attributes:
        head: The position of the head word. In a lexicalised chart, all the derivations share it.
        best: The last edge of the best derivation.
        score: The score of that derivation.
    """

    sign: Sign
    head: int
    edges: list[Edge]
    best: Edge
    score: float


class BracketScores(NamedTuple):
    """A supertagger's scores for the constituents of a sentence, which guide and prune a chart.

    Attributes:
        spans: `Tagging.spans`, weighted.
        parent_starts: `Tagging.parent_starts`, weighted.
        threshold: A span whose score is not above this gets no cell.
    """

    spans: Sequence[Sequence[float]]
    parent_starts: Sequence[Sequence[float]]
    threshold: float


# Scores a step, given the position of each child's head word, or for a leaf its own position.
Scorer = Callable[[Step, tuple[int, ...]], float]
_Cell = dict[tuple[Sign, int], Entry]


@dataclasses.dataclass
class Chart:
    """All the derivations of a sentence, packed. Making a chart fills it.

    Attributes:
        choices: The categories that each word may take, with their scores.
        lexicalised: Whether entries with different head words are kept apart, which a scorer that
            looks at head words needs.
        beam: How far an entry's score may lie below the best of its cell.
        work: The count towards `MAX_WORK`. It may start at that of an earlier try on the sentence.
        cells: The entries of each span that has any, by its start and then its end.
        root: An entry whose edges lead to the derivations of the whole sentence, if there are any.
    """

    choices: Choices
    grammar: Grammar
    scorer: Scorer = lambda step, heads: 0.0
    lexicalised: bool = False
    brackets: BracketScores | None = None
    beam: float = math.inf
    work: int = 0
    cells: list[dict[int, list[Entry]]] = dataclasses.field(init=False)
    root: Entry | None = dataclasses.field(init=False)

    def __post_init__(self) -> None:
        self.cells = []
        for place, options in enumerate(self.choices):
            cell: _Cell = {}
            for category, score in options:
                step = Step(LEXICAL, Sign(category), local_tree(LEXICAL, category))
                self._add(cell, step, (), score + self.scorer(step, (place,)), place)
            self.cells.append({place + 1: self._finished(cell, math.inf)})
        size = len(self.cells)
        for start, end in itertools.takewhile(lambda _: not self.is_cut, self._spans(size)):
            self._fill(start, end)
        self.root = self._root(self.cells[0].get(size, []) if size else [])

    @property
    def is_cut(self) -> bool:
        """Whether the chart reached `MAX_WORK`, and so lacks its wider spans."""
        return self.work > MAX_WORK

    def _spans(self, size: int) -> Iterator[tuple[int, int]]:
        """Yields the start and end of each span that needs a cell, the narrowest first."""
        brackets = self.brackets
        for width in range(2, size + 1):
            for start in range(size - width + 1):
                if (
                    not brackets
                    or width == size
                    or brackets.spans[start][start + width - 1] > brackets.threshold
                ):
                    yield start, start + width

    def _fill(self, start: int, end: int) -> None:
        cell: _Cell = {}
        steps, scorer, brackets = self.grammar.binary_steps, self.scorer, self.brackets
        for middle, lefts in self.cells[start].items():
            rights = self.cells[middle].get(end, ())
            self.work += 1 + len(lefts) * len(rights)
            if self.is_cut:
                return
            if not rights:
                continue
            base = 0.0
            if brackets:
                base = brackets.spans[start][end - 1] + brackets.parent_starts[middle][start]
            for left in lefts:
                for right in rights:
                    for step in steps(left.sign, right.sign):
                        heads = left.head, right.head
                        score = base + scorer(step, heads)
                        self._add(cell, step, (left, right), score, heads[step.head])
        if cell:
            self.cells[start][end] = self._finished(cell, self.beam)

    def _finished(self, cell: _Cell, beam: float) -> list[Entry]:
        """Returns a cell's entries after pruning them to the beam and applying the unary rules.

        Rules that give a primitive category go first, so that the result of `N ⇒ NP` can be raised.
        """
        if beam < math.inf and len(cell) > 1:
            threshold = max(entry.score for entry in cell.values()) - beam
            cell = {key: entry for key, entry in cell.items() if entry.score >= threshold}
        for to_primitives in (True, False):
            for entry in list(cell.values()):
                for step in self.grammar.unary_steps(entry.sign.category):
                    if (type(step.sign.category) is Atom) is to_primitives:
                        score = self.scorer(step, (entry.head,))
                        self._add(cell, step, (entry,), score, entry.head)
        return list(cell.values())

    def _root(self, spanning: list[Entry]) -> Entry | None:
        cell: _Cell = {}
        top = Sign(Atom(ROOT))
        for entry in spanning:
            if self.grammar.is_root(entry.sign):
                step = Step(ROOT, top, local_tree(ROOT, entry.sign.category))
                self._add(cell, step, (entry,), self.scorer(step, (entry.head,)), 0)
        return next(iter(cell.values()), None)

    def _add(
        self, cell: _Cell, step: Step, children: tuple[Entry, ...], score: float, head: int
    ) -> None:
        """Adds an edge to the entry that it builds, which is made if the cell lacks it."""
        self.work += 1
        edge, key = Edge(step, children, score), (step.sign, head if self.lexicalised else 0)
        for child in children:
            score += child.score
        if (entry := cell.get(key)) is None:
            cell[key] = Entry(step.sign, head, [edge], edge, score)
            return
        entry.edges.append(edge)
        if score > entry.score:
            entry.best, entry.score = edge, score
