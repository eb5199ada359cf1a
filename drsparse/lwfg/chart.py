"""The bottom-up chart. Parsing runs it over spans of words, and generation over spans of a body."""

import dataclasses
from collections.abc import Callable, Iterable
from typing import NamedTuple

from drsparse.errors import LimitError
from drsparse.lwfg.molecules import Molecule, Syntagma
from drsparse.lwfg.ontology import MisfitError, Ontology, roles
from drsparse.lwfg.rules import Rule, apply

MAX_WORK = 500_000  # Triples handed to rules while one chart fills: about a second's worth.
# Applies a rule to its children's molecules, and gives `None` if they do not meet its constraints.
Compose = Callable[[Rule, tuple[Molecule, ...]], Molecule | None]


class Seed(NamedTuple):
    """A lexical entry with the span of words that it covers. A chart starts from these."""

    start: int
    end: int
    entry: Syntagma


@dataclasses.dataclass(eq=False, slots=True)
class Item:
    """A molecule over a span.

    Attributes:
        ways: Each of its derivations: the text of a lexical entry, or the children of a rule.
    """

    start: int
    end: int
    molecule: Molecule
    ways: list["str | tuple[Item, ...]"]
    _height: int | None = None

    def height(self) -> int:
        """Returns the length of the longest chain of unary rules below it, in a full chart."""
        if self._height is None:
            below = [way[0] for way in self.ways if isinstance(way, tuple) and len(way) == 1]
            self._height = max((1 + item.height() for item in below), default=0)
        return self._height


def compose(ontology: Ontology | None, rule: Rule, parts: tuple[Molecule, ...]) -> Molecule | None:
    """Returns the molecule that a rule builds, or `None` if its equations or the ontology fail.

    Slots are checked but left open, since more words may change their roles.
    """
    whole = apply(rule, parts)
    if whole is not None:
        try:
            roles(whole.body, ontology)
        except MisfitError:
            return None
    return whole


def fill_chart(
    seeds: Iterable[Seed],
    rules: Iterable[Rule],
    combine: Compose,
    admits: Callable[[int, Molecule], bool] | None = None,
) -> list[Item]:
    """Returns every item that `rules` build on `seeds`, in the order in which their spans end.

    If `admits` is given, it is asked about each new molecule and its start, and may reject it.
    """
    by_last: dict[str, list[Rule]] = {}
    for rule in rules:
        by_last.setdefault(rule.right[-1], []).append(rule)
    columns: dict[int, dict[tuple[int, Molecule], Item]] = {}
    for start, end, entry in seeds:
        item = Item(start, end, entry.molecule, [])
        columns.setdefault(end, {}).setdefault((start, item.molecule), item).ways.append(entry.text)
    ending: dict[tuple[int, str], list[Item]] = {}
    items: list[Item] = []
    work = 0
    # An item can only be the last child of what ends with it, and all to its left is finished.
    for end, column in sorted(columns.items()):
        agenda = list(column.values())
        for item in agenda:
            ending.setdefault((end, item.molecule.category), []).append(item)
            for rule in by_last.get(item.molecule.category, ()):
                for children in _sequences(rule.right[:-1], item, ending):
                    parts = tuple([child.molecule for child in children])
                    work += sum([len(part.body) for part in parts])
                    _check_work(work)
                    start, whole = children[0].start, combine(rule, parts)
                    if whole is None or (admits and not admits(start, whole)):
                        continue
                    parent = column.setdefault((start, whole), Item(start, end, whole, []))
                    if not parent.ways:
                        agenda.append(parent)
                    parent.ways.append(children)
        items += agenda
    return items


def _sequences(
    categories: tuple[str, ...], last: Item, ending: dict[tuple[int, str], list[Item]]
) -> list[tuple[Item, ...]]:
    """Returns each run of adjacent items that has `categories`, and then `last`."""
    runs: list[tuple[Item, ...]] = [(last,)]
    for category in reversed(categories):
        longer: list[tuple[Item, ...]] = []
        for run in runs:
            longer += [(item, *run) for item in ending.get((run[0].start, category), ())]
            _check_work(len(longer))
        runs = longer
    return runs


def _check_work(work: int) -> None:
    if work > MAX_WORK:
        raise LimitError("too ambiguous for the chart; split it into shorter sentences")
