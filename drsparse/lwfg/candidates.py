"""The rules that could account for one representative example."""

import itertools
import math
from collections.abc import Collection, Hashable, Sequence
from typing import NamedTuple

from drsparse.errors import DrsparseError, LimitError
from drsparse.lwfg.chart import Compose, Item, fill_chart
from drsparse.lwfg.grammar import Grammar, unary_cycle
from drsparse.lwfg.molecules import Molecule, Syntagma, Term, format_body, match
from drsparse.lwfg.ontology import roles
from drsparse.lwfg.parsing import fewest_chunks
from drsparse.lwfg.rules import Equation, Place, Rule, apply

MAX_CANDIDATES = 5000


class _Piece(NamedTuple):
    """A chart item whose body matches a stretch of the example's body.

    Attributes:
        values: The example's term for each variable of the item.
    """

    item: Item
    values: dict[Term, Term]


_Point = tuple[int, int]  # A position in the example: its words and its triples so far.
_Chunking = list[list[_Piece]]  # For each chunk, its items, which unary rules build on each other.


def candidates(
    example: Syntagma, grammar: Grammar, combine: Compose, selected: Collection[str]
) -> list[Rule]:
    """Returns each new rule that would build `example` from the fewest chunks that `grammar` finds.

    It raises, with those chunks in the message, if there is no such rule. `selected` is as in
    `learn`.
    """
    goal, words = example.molecule, grammar.words(example.text)
    if gap := grammar.lexical_gap(words):
        raise DrsparseError(gap)
    roles(goal.body, grammar.ontology)
    items = fill_chart(grammar.look_up(words), grammar.rules, combine)
    if any(item.molecule == goal and item.end - item.start == len(words) for item in items):
        raise DrsparseError("the lexicon and the examples before this one give it already")
    chunkings, matched = _chunkings(items, len(words), goal)
    if not chunkings:
        rest = format_body(goal.body[matched : matched + 1])
        where = f"from triple {matched + 1} ({rest}) on" if rest else "once its triples run out"
        chunks = fewest_chunks(Grammar((), ()), words, items)
        found = [Syntagma(chunk.text, one) for chunk in chunks for one in chunk.readings]
        raise _bad_example(f"the body does not match its words' bodies {where}", found)
    if sum(math.prod(map(len, chains)) for chains in chunkings) > MAX_CANDIDATES:
        raise LimitError(f"over {MAX_CANDIDATES} rules could give this; add simpler examples first")
    choices = [pieces for chains in chunkings for pieces in itertools.product(*chains)]
    rebuilding = []
    for pieces in choices:
        children = [piece.item.molecule for piece in pieces]
        right = tuple(child.category for child in children)
        rule = Rule(goal.category, right, _equations(goal, pieces, selected), example.text)
        if apply(rule, children) == goal:
            rebuilding.append(rule)
    rules = [rule for rule in dict.fromkeys(rebuilding) if not unary_cycle([*grammar.rules, rule])]
    if rules:
        return rules
    lowest = [min((piece.item for piece in chain), key=Item.height) for chain in chunkings[0]]
    found = [Syntagma(" ".join(words[i.start : i.end]), i.molecule) for i in lowest]
    if rebuilding:
        raise _bad_example(f"{rebuilding[0].production} would close a cycle of unary rules", found)
    cause = "no equations between the heads rebuild it; leave slots open, and share only variables"
    raise _bad_example(f"{cause} that the heads hold", found)


def _chunkings(items: list[Item], length: int, goal: Molecule) -> tuple[list[_Chunking], int]:
    """Returns the ways to cut the example into the fewest chunks, and the most triples matched."""
    layer: dict[_Point, list[_Chunking]] = {(0, 0): [[]]}
    seen, finish = set(layer), (length, len(goal.body))
    while layer and finish not in layer:
        following: dict[_Point, list[_Chunking]] = {}
        for point, chunkings in layer.items():
            for reached, chain in _chains(items, point, goal).items():
                if reached not in seen:
                    ways = following.setdefault(reached, [])
                    ways += [[*chunks, chain] for chunks in chunkings[: MAX_CANDIDATES + 1]]
        layer = following
        seen.update(layer)
    return layer.get(finish, []), max(triples for _, triples in seen)


def _chains(items: list[Item], point: _Point, goal: Molecule) -> dict[_Point, list[_Piece]]:
    """Returns the items that match the example from `point` on, by the point where each ends."""
    word, triple = point
    chains: dict[_Point, list[_Piece]] = {}
    for item in items:
        body = item.molecule.body
        if item.start == word and (values := match(body, goal.body, triple)) is not None:
            chains.setdefault((item.end, triple + len(body)), []).append(_Piece(item, values))
    return chains


def _equations(
    goal: Molecule, pieces: Sequence[_Piece], selected: Collection[str]
) -> tuple[Equation, ...]:
    """Returns the equations of the rule that builds `goal` from `pieces`.

    Attributes of the heads that have the same value in the example are equated.
    """
    variables: dict[Hashable, list[Place]] = {}
    constants: dict[tuple[str, str], list[Place]] = {}
    heads = [(goal, None), *((piece.item.molecule, piece.values) for piece in pieces)]
    for index, (molecule, values) in enumerate(heads):
        for attribute, term in molecule.head:
            value: Hashable = term
            if values is not None and isinstance(term, int):
                # One that is not in the body is the child's own.
                value = values.get(term, (index, term))
            if isinstance(value, str):
                constants.setdefault((attribute, value), []).append((index, attribute))
            else:
                variables.setdefault(value, []).append((index, attribute))
    equations = [Equation(tuple(p)) for p in variables.values() if len(p) > 1 or p[0][0] == 0]
    for (attribute, constant), places in constants.items():
        is_fixed = len(places) == 1 if places[0][0] == 0 else attribute in selected
        if is_fixed or len(places) > 1:
            equations.append(Equation(tuple(places), constant if is_fixed else None))
    return tuple(sorted(equations, key=lambda equation: equation.places))


def _bad_example(cause: str, chunks: list[Syntagma]) -> DrsparseError:
    return DrsparseError(f"{cause}. The chunks found:" + "".join(f"\n    {c}" for c in chunks))
