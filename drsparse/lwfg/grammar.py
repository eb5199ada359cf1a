"""A grammar: rules, a lexicon and an ontology, checked to be well-founded."""

import dataclasses
import functools
import graphlib
import unicodedata
from collections.abc import Iterable, Sequence

from drsparse.errors import DrsparseError, LimitError, suggestion
from drsparse.lwfg.chart import Seed
from drsparse.lwfg.molecules import Syntagma
from drsparse.lwfg.ontology import Ontology
from drsparse.lwfg.rules import Rule
from drsparse.text.words import split_words

MAX_WORDS = 100
MAX_UNARY = 100  # Rules in one chain.
Words = tuple[str, ...]


@dataclasses.dataclass(frozen=True)
class Grammar:
    """A Lexicalized Well-Founded Grammar. One with no ontology leaves its slots open."""

    rules: tuple[Rule, ...]
    lexicon: tuple[Syntagma, ...]
    ontology: Ontology | None = None

    def __post_init__(self) -> None:
        attributes = category_attributes([*self.lexicon, *self.rules])
        for rule in self.rules:
            _check_children(rule, attributes)
        if cycle := unary_cycle(self.rules):
            rule = next(r for r in self.rules if (r.left, *r.right) == tuple(cycle[:2]))
            raise _fault(f"unary rules form a cycle: {' -> '.join(cycle)}", rule)
        if max(heights(self.rules).values(), default=0) > MAX_UNARY:
            raise LimitError(f"the grammar has a chain of over {MAX_UNARY} unary rules")
        _check_founded(self.rules, {entry.molecule.category for entry in self.lexicon})

    @functools.cached_property
    def categories(self) -> set[str]:
        return {rule.left for rule in self.rules} | {e.molecule.category for e in self.lexicon}

    def check_category(self, category: str | None) -> None:
        """Raises if a category is given and the grammar lacks it."""
        if category is not None and category not in self.categories:
            hint = suggestion(category, self.categories)
            raise DrsparseError(f"the grammar has no category {category!r}{hint}")

    def words(self, text: str) -> Words:
        """Returns the words of `text` in lower case, less a final stop that the lexicon lacks."""
        words = _split(text)
        if words and words[-1] in (".", "?", "!") and words[-1] not in self._entries:
            words = words[:-1]
        if len(words) > MAX_WORDS:
            raise LimitError(f"{len(words)} words are too many; the limit is {MAX_WORDS}")
        return words

    def look_up(self, words: Words) -> list[Seed]:
        """Returns every lexical entry in `words`, with its span."""
        return [
            Seed(start, start + len(own), entry)
            for start, word in enumerate(words)
            for own, entry in self._entries.get(word, ())
            if words[start : start + len(own)] == own
        ]

    def lexical_gap(self, words: Words) -> str | None:
        """Returns a message about the first word that no lexical entry covers, if there is one."""
        covered = {at for seed in self.look_up(words) for at in range(seed.start, seed.end)}
        for at, word in enumerate(words):
            if at not in covered:
                hint = suggestion(word, [entry.text for entry in self.lexicon])
                return f"word {at + 1}, {word!r}, is not in the lexicon{hint}"
        return None

    @functools.cached_property
    def _entries(self) -> dict[str, list[tuple[Words, Syntagma]]]:
        by_first_word: dict[str, list[tuple[Words, Syntagma]]] = {}
        for entry in self.lexicon:
            words = _split(entry.text)
            by_first_word.setdefault(words[0], []).append((words, entry))
        return by_first_word


def category_attributes(makers: Iterable[Syntagma | Rule]) -> dict[str, set[str]]:
    """Returns each category's attributes, and raises if two of its entries or rules disagree."""
    attributes: dict[str, set[str]] = {}
    for maker in makers:
        if isinstance(maker, Rule):
            category, own = maker.left, maker.attributes(0)
        else:
            category, own = maker.molecule.category, set(dict(maker.molecule.head))
        if attributes.setdefault(category, own) != own:
            here, before = (", ".join(sorted(names)) for names in (own, attributes[category]))
            raise _fault(f"{category!r} has the attributes [{here}] here, [{before}] before", maker)
    return attributes


def unary_cycle(rules: Iterable[Rule]) -> list[str] | None:
    """Returns categories that unary rules rewrite in a circle, if there are any."""
    try:
        heights(rules)
    except graphlib.CycleError as error:
        return error.args[1][::-1]
    return None


def heights(rules: Iterable[Rule]) -> dict[str, int]:
    """Returns the length of the longest chain of unary rules below each category that is in one."""
    below: dict[str, list[str]] = {}
    for rule in rules:
        if len(rule.right) == 1:
            below.setdefault(rule.left, []).append(rule.right[0])
    found: dict[str, int] = {}
    for category in graphlib.TopologicalSorter(below).static_order():
        found[category] = max((1 + found[child] for child in below.get(category, ())), default=0)
    return found


def _check_children(rule: Rule, attributes: dict[str, set[str]]) -> None:
    for index, category in enumerate(rule.right, 1):
        if category not in attributes:
            hint = suggestion(category, attributes)
            raise _fault(f"no rule or lexical entry makes {category!r}{hint}", rule)
        for name in sorted(rule.attributes(index) - attributes[category]):
            hint = suggestion(name, attributes[category])
            raise _fault(f"{index}.{name}: {category!r} has no such attribute{hint}", rule)


def _check_founded(rules: Sequence[Rule], founded: set[str]) -> None:
    """Raises unless each rule's category can be built up from the lexical ones in `founded`."""
    while more := {rule.left for rule in rules if founded.issuperset(rule.right)} - founded:
        founded |= more
    for rule in rules:
        if rule.left not in founded:
            raise _fault(f"{rule.left!r} is not well-founded: no rule leads down to words", rule)


def _fault(cause: str, source: Syntagma | Rule) -> DrsparseError:
    return DrsparseError(cause, path=source.path, line=source.line)


def _split(text: str) -> Words:
    return tuple(split_words(unicodedata.normalize("NFC", text.lower())))
