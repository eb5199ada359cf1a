"""The CCG lexicon, in which a word's term is a numbered template filled with constants."""

import collections
import dataclasses
import functools
import itertools
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np
from jaxtyping import Float

from drsparse.ccg import spelling
from drsparse.ccg.categories import Category, generalise, parse_category
from drsparse.ccg.derivations import LEXICAL, Derivation
from drsparse.logic.templates import Template
from drsparse.logic.terms import Term
from drsparse.logic.tokens import to_tokens
from drsparse.logic.typer import type_tokens


class Item(NamedTuple):
    """A lexical item, which is what a supertagger predicts: a category and a term's template.

    Attributes:
        template: The term's tokens, with `None` for each slot. It is empty if the corpus has only
            categories.
        slots: The kind of constant that each slot takes, as `spelling.slot_kind` names it.
    """

    category: str
    template: tuple[str | None, ...] = ()
    slots: tuple[str, ...] = ()


def lexical_category(leaf: Derivation) -> Category:
    """Returns the category that a supertagger should predict for a treebank's leaf.

    The GMB, whose leaves have terms, writes out inherited features, so its categories are
    generalised.
    """
    return leaf.category if leaf.term is None else generalise(leaf.category)


@functools.lru_cache(maxsize=1 << 15)  # Training asks about each leaf several times.
def abstract(leaf: Derivation) -> tuple[Item, tuple[str, ...]]:
    """Splits a leaf into its lexical item and the constants that come from its word's spelling."""
    category = str(lexical_category(leaf))
    if leaf.term is None:
        return Item(category), ()
    tokens = to_tokens(leaf.term)
    forms = {leaf.word.lower(), leaf.tag("lemma").lower()}
    kinds = [
        spelling.slot_kind(kind, token, following, forms) if kind else None
        for token, following, kind in zip(
            tokens, [*tokens[1:], ""], type_tokens(tokens).classes, strict=True
        )
    ]
    template = tuple(None if kind else token for token, kind in zip(tokens, kinds, strict=True))
    item = Item(category, template, tuple(filter(None, kinds)))
    return item, tuple(itertools.compress(tokens, kinds))


@dataclasses.dataclass(frozen=True)
class Lexicon:
    """The lexical items of a corpus, sorted by category. An item is known by its index.

    Attributes:
        constants: For each kind of slot, the constant that each lower-cased word most often put
            there.
    """

    items: tuple[Item, ...]
    constants: dict[str, dict[str, str]] = dataclasses.field(default_factory=dict)

    @classmethod
    def learn(cls, leaves: Iterable[Derivation]) -> Self:
        """Returns the lexicon of a treebank's leaves."""
        items, counts = set(), collections.Counter[tuple[str, str, str]]()
        for leaf in leaves:
            item, values = abstract(leaf)
            items.add(item)
            counts.update(zip(item.slots, itertools.repeat(leaf.word.lower()), values))
        constants: dict[str, dict[str, str]] = {}
        for (kind, word, value), _ in sorted(counts.items(), key=lambda pair: (pair[1], pair[0])):
            constants.setdefault(kind, {})[word] = value
        return cls(tuple(sorted(items, key=lambda item: (item.category, repr(item)))), constants)

    @functools.cached_property
    def indices(self) -> dict[Category, range]:
        """The indices of each category's items."""
        sizes = collections.Counter(item.category for item in self.items)
        ends = itertools.accumulate(sizes.values())
        return {
            parse_category(name): range(end - size, end)
            for (name, size), end in zip(sizes.items(), ends, strict=True)
        }

    @functools.cached_property
    def categories(self) -> list[Category]:
        return list(self.indices)

    @property
    def has_terms(self) -> bool:
        return all(item.template for item in self.items)

    def index(self, leaf: Derivation) -> int | None:
        """Returns the index of a word's item, if the lexicon has it."""
        return self._numbers.get(abstract(leaf)[0])

    def by_category(
        self, probabilities: Float[np.ndarray, "words items"]
    ) -> Float[np.ndarray, "words categories"]:
        """Returns each word's probability for each category: the sum over that category's items."""
        return np.add.reduceat(probabilities, self._firsts, axis=1)

    def spell(self, index: int, word: str) -> tuple[str, ...]:
        """Returns the constants with which a word fills the slots of the item at `index`."""
        return tuple(self._speller(kind, word.lower()) for kind in self.items[index].slots)

    def realise(self, index: int, constants: Sequence[str]) -> Term:
        """Returns the term of the item at `index`, with `constants` in its slots."""
        return Template(self.items[index].template).fill(constants)

    @functools.cached_property
    def leaf(self) -> "functools._lru_cache_wrapper[Derivation]":
        """A cached function from an item's index and a word to a leaf, with its term."""
        return functools.lru_cache(maxsize=1 << 15)(self._leaf)

    def _leaf(self, index: int, word: str) -> Derivation:
        item = self.items[index]
        term = self.realise(index, self.spell(index, word)) if item.template else None
        return Derivation(LEXICAL, parse_category(item.category), (), word, (), term)

    @functools.cached_property
    def _numbers(self) -> dict[Item, int]:
        return {item: number for number, item in enumerate(self.items)}

    @functools.cached_property
    def _firsts(self) -> np.ndarray:
        return np.array([own.start for own in self.indices.values()])

    @functools.cached_property
    def _speller(self) -> spelling.Speller:
        return spelling.Speller(self.constants)
