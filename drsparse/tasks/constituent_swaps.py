"""Augments a treebank: swaps constituents between derivations, and composes the new terms.

Composition gives the corpus's own term for each of its derivations, so a new sentence's term is as
exact as those are, though the sentence may be nonsense.
"""

import collections
import dataclasses
from collections.abc import Container, Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from drsparse.ccg.composition import compose
from drsparse.ccg.derivations import Derivation
from drsparse.logic.tokens import to_tokens

_ANOTHER_SWAP = 0.65  # The probability of each swap after the first.
_CONTENT_TAGS = ("NN", "JJ", "VB", "CD", "PRP")
_OPENING_TAGS = ("DT", "NN", "JJ", "CD", "PRP")  # Any of these can start a noun phrase.


class _Constituent(NamedTuple):
    """A node over the words from `start` to `end`. Any with the same key can take its place."""

    node: Derivation
    start: int
    end: int
    key: Hashable


class ConstituentSwapper:
    """Makes new examples from derivations whose words have their terms."""

    def __init__(self, derivations: Sequence[Derivation]) -> None:
        inner_words = {leaf.word for tree in derivations for leaf in tree.leaves()[1:]}
        self._derivations = [_truecased(tree, inner_words) for tree in derivations]
        self._sites = [list(_constituents(derivation)) for derivation in self._derivations]
        self._donors: dict[Hashable, list[Derivation]] = collections.defaultdict(list)
        for sites in self._sites:
            for site in sites:
                self._donors[site.key].append(site.node)

    def swap(self, index: int, rng: np.random.Generator) -> tuple[str, list[str]]:
        """Returns the text and the term's tokens of one derivation with some new constituents."""
        sites, swaps = self._sites[index], dict[int, Derivation]()
        while sites and (not swaps or rng.random() < _ANOTHER_SWAP):
            site = sites[rng.integers(len(sites))]
            donors = self._donors[site.key]
            swaps[id(site.node)] = donors[rng.integers(len(donors))]
            sites = [other for other in sites if other.end <= site.start or other.start >= site.end]

        def rebuild(node: Derivation) -> Derivation:
            if id(node) in swaps or not node.children:
                return swaps.get(id(node), node)
            return Derivation(node.rule, node.category, tuple(map(rebuild, node.children)))

        derivation = rebuild(self._derivations[index])
        text = " ".join(leaf.word for leaf in derivation.leaves())
        return text[:1].upper() + text[1:], to_tokens(compose(derivation))


def _truecased(node: Derivation, inner_words: Container[str]) -> Derivation:
    """Lowers a sentence's first word, if that form stands inside other sentences."""
    if node.children:
        first, *others = node.children
        return dataclasses.replace(node, children=(_truecased(first, inner_words), *others))
    lowered = node.word[:1].lower() + node.word[1:]
    return dataclasses.replace(node, word=lowered) if lowered in inner_words else node


def _constituents(derivation: Derivation) -> Iterator[_Constituent]:
    """Yields each phrase and content word that lies before the full stop, and is not all of it."""
    leaves = derivation.leaves()

    def walk(node: Derivation, start: int, end: int) -> Iterator[_Constituent]:
        is_content = node.children or node.tag("pos").startswith(_CONTENT_TAGS)
        if is_content and end < len(leaves) and end - start < len(leaves) - 1:
            yield _Constituent(node, start, end, (node.category, _opening(leaves[start], node)))
        for child in node.children:
            size = len(child.leaves())
            yield from walk(child, start, start + size)
            start += size

    return walk(derivation, 0, len(leaves))


def _opening(first: Derivation, node: Derivation) -> str:
    """Returns what a replacement must start with, so that words still show where it attaches."""
    tag = first.tag("pos")
    if str(node.category) == "NP" and tag.startswith(_OPENING_TAGS):
        return ""
    return tag if tag.startswith(_CONTENT_TAGS) else first.word
