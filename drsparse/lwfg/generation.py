"""Generation: the parser's chart, run over the spans of a body."""

import functools
import itertools
from collections.abc import Iterator

from drsparse.errors import DrsparseError, LimitError
from drsparse.lwfg.chart import Item, Seed, compose, fill_chart
from drsparse.lwfg.grammar import Grammar
from drsparse.lwfg.molecules import Body, Molecule, match, renumbered
from drsparse.lwfg.notation import read_meaning
from drsparse.lwfg.ontology import MisfitError, with_roles
from drsparse.lwfg.parsing import spanning

MAX_TRIPLES = 400


def generate(
    grammar: Grammar, meaning: str | Molecule, category: str | None = None, limit: int = 1000
) -> list[str]:
    """Returns the strings that have the body of `meaning`, in alphabetical order; at most `limit`.

    Args:
        grammar: the one that would parse them.
        meaning: a molecule, which gives the default category, or the text of a molecule or a body.
            Its slots may be all filled or all open. Its triples are in the order of the words.
        category: what the strings must be.
        limit: the most to return, since each free choice of number doubles them.
    """
    if limit < 1:
        raise DrsparseError(f"the limit must be at least 1, not {limit}")
    goal = read_meaning(meaning) if isinstance(meaning, str) else meaning
    body, category = renumbered(goal.body), category or goal.category or None
    grammar.check_category(category)
    if len(body) > MAX_TRIPLES:
        raise LimitError(f"{len(body)} triples are too many; the limit is {MAX_TRIPLES}")

    def admits(start: int, molecule: Molecule) -> bool:
        return match(molecule.body, body, start) is not None

    values = {value for _, _, value in body}
    seeds = [
        Seed(start, start + len(entry.molecule.body), entry)
        for entry in grammar.lexicon
        if isinstance(first := entry.molecule.body[0][2], int) or first in values
        for start in range(len(body))
        if admits(start, entry.molecule)
    ]
    items = fill_chart(seeds, grammar.rules, functools.partial(compose, grammar.ontology), admits)
    tops = [top for top in spanning(items, len(body), category) if _has_body(grammar, top, body)]
    return sorted(_strings(tops, limit))


def _has_body(grammar: Grammar, item: Item, body: Body) -> bool:
    """Tells whether an item's body is exactly `body`, with its slots either open or filled.

    That it matches is not enough, since a match may join variables, or take any role for a slot.
    """
    try:
        return body in (item.molecule.body, with_roles(item.molecule, grammar.ontology).body)
    except MisfitError:
        return False


def _strings(tops: list[Item], limit: int) -> list[str]:
    """Returns up to `limit` distinct strings that the items' derivations spell."""
    needed, waiting = set(tops), list(tops)
    for item in waiting:
        children = {child for way in item.ways if isinstance(way, tuple) for child in way}
        waiting += children - needed
        needed |= children
    strings: dict[Item, list[str]] = {}

    def spell(item: Item) -> Iterator[str]:
        for way in item.ways:
            if isinstance(way, str):
                yield way
            else:
                yield from map(" ".join, itertools.product(*(strings[child] for child in way)))

    for item in sorted(needed, key=lambda item: (item.end - item.start, item.height())):
        strings[item] = _distinct(spell(item), limit)
    return _distinct((string for top in tops for string in strings[top]), limit)


def _distinct(strings: Iterator[str], limit: int) -> list[str]:
    kept: dict[str, None] = {}
    for string in strings:
        kept[string] = None
        if len(kept) == limit:
            break
    return list(kept)
