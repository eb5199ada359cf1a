"""The robust parser: the readings of a string, or else the fewest chunks that cover it."""

import functools
from typing import NamedTuple

from drsparse.errors import LimitError
from drsparse.lwfg.chart import Compose, Item, compose, fill_chart
from drsparse.lwfg.coordination import flattened
from drsparse.lwfg.grammar import Grammar, Words
from drsparse.lwfg.molecules import Molecule
from drsparse.lwfg.ontology import MisfitError, roles, with_roles
from drsparse.lwfg.rules import Rule, apply
from drsparse.text.covers import cheapest_cover


class Chunk(NamedTuple):
    """The words from `start` up to `end`, and their readings. An unknown word has none."""

    text: str
    start: int
    end: int
    readings: tuple[Molecule, ...]


class Parse(NamedTuple):
    """The result of parsing a text.

    Attributes:
        chunks: One chunk for a full parse, and otherwise the fewest that cover the text.
        fault: Why there is no full parse, if there is none.
    """

    chunks: tuple[Chunk, ...]
    fault: str | None = None

    @property
    def readings(self) -> tuple[Molecule, ...]:
        """The molecules of the whole text, with their slots filled."""
        return () if self.fault else self.chunks[0].readings

    def __str__(self) -> str:
        lines = [f"# no parse: {self.fault}"] if self.fault else []
        for text, _, _, readings in self.chunks:
            lines += [f"{text} : {one}" for one in readings] or [f"# {text} : not in the lexicon"]
        return "\n".join(lines)


def parse(grammar: Grammar, text: str, category: str | None = None) -> Parse:
    """Parses `text` as `category`, or as whichever categories fit it most closely."""
    grammar.check_category(category)
    words = grammar.words(text)
    combine = _one_bracketing(functools.partial(compose, grammar.ontology))
    items = fill_chart(grammar.look_up(words), grammar.rules, combine)
    if whole := spanning(items, len(words), category):
        return Parse((_chunk(grammar, words, whole if category else _lowest(whole)),))
    return Parse(fewest_chunks(grammar, words, items), _fault(grammar, words, category))


def spanning(items: list[Item], length: int, category: str | None) -> list[Item]:
    """Returns the items that cover all `length` positions and have `category`, if one is given."""
    return [
        item
        for item in items
        if item.end - item.start == length and category in (None, item.molecule.category)
    ]


def fewest_chunks(grammar: Grammar, words: Words, items: list[Item]) -> tuple[Chunk, ...]:
    """Covers `words` with the fewest chunks, leaving as few words as it can without a reading."""
    cells: dict[tuple[int, int], list[Item]] = {(at, at + 1): [] for at in range(len(words))}
    for item in items:
        cells.setdefault((item.start, item.end), []).append(item)
    cover = cheapest_cover((*span, (not cell, 1), span) for span, cell in cells.items())
    return tuple(
        _chunk(grammar, words, _lowest(cell))
        if (cell := cells[start, end])
        else Chunk(words[start], start, end, ())
        for start, end in cover
    )


def _one_bracketing(combine: Compose) -> Compose:
    """Wraps `combine` so that all the bracketings of a list give the molecule of the first."""
    found: dict[Molecule, Molecule] = {}

    def merged(rule: Rule, parts: tuple[Molecule, ...]) -> Molecule | None:
        whole = combine(rule, parts)
        return whole and found.setdefault(flattened(whole), whole)

    return merged


def _lowest(items: list[Item]) -> list[Item]:
    """Returns the items that no unary rule built."""
    return [item for item in items if not item.height()]


def _chunk(grammar: Grammar, words: Words, items: list[Item]) -> Chunk:
    start, end = items[0].start, items[0].end
    readings = []
    for item in items:
        try:
            readings.append(with_roles(item.molecule, grammar.ontology))
        except MisfitError:  # A lexical entry that the ontology lacks.
            readings.append(item.molecule)
    return Chunk(" ".join(words[start:end]), start, end, tuple(dict.fromkeys(readings)))


def _fault(grammar: Grammar, words: Words, category: str | None) -> str:
    """Returns why some words have no full parse: the lexicon, the ontology or the rules."""
    if not words:
        return "there are no words"
    if gap := grammar.lexical_gap(words):
        return gap
    try:
        unchecked = fill_chart(grammar.look_up(words), grammar.rules, _one_bracketing(apply))
        for item in spanning(unchecked, len(words), category):
            roles(item.molecule.body, grammar.ontology)
    except MisfitError as error:
        return error.cause
    except LimitError:
        return "the rules or the ontology admit no reading"
    return "the rules do not make it " + (f"a phrase of {category!r}" if category else "one phrase")
