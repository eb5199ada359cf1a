"""The tree of a CCG derivation."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from drsparse.ccg.categories import Category, atom
from drsparse.ccg.notations import notation_module
from drsparse.logic.terms import Term

LEXICAL, FRAGMENTS = "lex", "frag"
MAX_HEIGHT = 250  # Of a derivation that is read. The GMB's tallest has under 40 levels.


@dataclasses.dataclass(frozen=True, slots=True)
class Derivation:
    """A word, or the result of a rule. It prints as a text tree.

    Attributes:
        rule: `lex` for a word, `frag` for two pieces that no rule combines, or the rule's name.
        tags: What else is known of a word, such as its `lemma` and `pos`.
        term: The node's meaning, if it has been read or worked out.
        head: The place of the head among the children, if a treebank gave it.
        label: The category as a treebank spelt it, such as `NP[conj]`.
        indexed_label: A word's category with CCGbank's indices, such as `N_73/N_73`.
        remark: At the root, what followed the sentence's id in AUTO, such as its probability.
    """

    rule: str
    category: Category
    children: tuple[Derivation, ...] = ()
    word: str = ""
    tags: tuple[tuple[str, str], ...] = ()
    term: Term | None = None
    head: int | None = dataclasses.field(default=None, compare=False)
    label: str = dataclasses.field(default="", compare=False)
    indexed_label: str = dataclasses.field(default="", compare=False)
    remark: str | None = dataclasses.field(default=None, compare=False)

    def tag(self, name: str) -> str:
        """Returns the value of one of a word's `tags`, or `""` if it lacks that tag."""
        return dict(self.tags).get(name, "")

    def nodes(self) -> Iterator[Derivation]:
        """Yields each node before its children, from left to right."""
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += node.children[::-1]

    def leaves(self) -> list[Derivation]:
        return [node for node in self.nodes() if not node.children]

    def __str__(self) -> str:
        return str(notation_module("derivation").format_tree(self))

    def _repr_svg_(self) -> str:
        return str(notation_module("svg-derivation").format_tree(self))


def from_preorder(nodes: Sequence[tuple[Derivation, int]]) -> Derivation:
    """Builds a tree from its nodes in pre-order, each given with its number of children."""
    built: list[Derivation] = []
    for node, count in reversed(nodes):
        children = tuple(built.pop() for _ in range(count))
        built.append(dataclasses.replace(node, children=children))
    return built[0]


def with_leaves(derivation: Derivation, leaves: Iterable[Derivation]) -> Derivation:
    """Returns a derivation with the same rules and categories, and these leaves in order."""
    remaining = iter(leaves)

    def rebuild(node: Derivation) -> Derivation:
        if not node.children:
            return next(remaining)
        return Derivation(node.rule, node.category, tuple(map(rebuild, node.children)))

    return rebuild(derivation)


def join_fragments(pieces: Sequence[Derivation]) -> Derivation:
    """Returns one tree over pieces that no rule combines, or the piece if there is only one."""
    return functools.reduce(lambda *pair: Derivation(FRAGMENTS, atom("S"), pair), pieces)


class Split(NamedTuple):
    """A binary node's words: its left child has `start:middle`, and its right `middle:end`."""

    start: int
    middle: int
    end: int


def splits(derivation: Derivation) -> list[Split]:
    """Returns the split of each binary node of a derivation."""
    found = []

    def end_of(node: Derivation, start: int) -> int:
        places = [start]
        for child in node.children:
            places.append(end_of(child, places[-1]))
        if len(places) == 3:
            found.append(Split(*places))
        return max(places[-1], start + 1)

    end_of(derivation, 0)
    return found
