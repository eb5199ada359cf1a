"""What Boxer's XML and its Prolog have in common: variables, anchors and quoted atoms."""

import itertools
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from drsparse.formats.entry import Note
from drsparse.logic.drs_grammar import REFERENT_SORTS
from drsparse.logic.referents.sorts import evident_sorts
from drsparse.logic.referents.variables import renumber
from drsparse.logic.substitution import replace
from drsparse.logic.syntax.cursor import is_variable
from drsparse.logic.terms import Term, Variable

QUOTED_ATOM = r"'(?:[^'\\\n]|\\.|'')*+'"
# Boxer's generalised quantifiers, each with what we write as the `card` of its variable.
QUANTITIES = {"two": "2", "three": "3", "few": "few", "most": "most"}

is_prolog_variable = re.compile(r"[A-Z_]\w*").fullmatch
_ESCAPE = re.compile(r"''|\\(?:x([0-9a-fA-F]{1,5})\\|u([0-9a-fA-F]{4})|U(000[0-9a-fA-F]{5})|(.))")
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_FIRST_UNNAMED = 10**8


class Anchor(NamedTuple):
    """Where a referent or condition comes from, and where it belongs.

    Attributes:
        tokens: The ids of its words: 1000 × sentence + position.
        pointer: In a projective DRS, the label of its box, if not the one that it stands in.
    """

    tokens: tuple[int, ...]
    pointer: str | None


class Variables:
    """Gives each variable name in Boxer's output for one term its `Variable`.

    Boxer writes Prolog variables, such as `_G123`, unless it is run with `--instantiate`.
    """

    def __init__(self) -> None:
        self._unnamed: dict[str, Variable] = {}

    def get(self, name: str) -> Variable | None:
        """Returns the variable that is spelt `x1`, `B` or `_G123`, or `None` for anything else."""
        if is_variable(name):
            return Variable.named(name)
        if not is_prolog_variable(name):
            return None
        return self._unnamed.setdefault(name, Variable("x", _FIRST_UNNAMED + len(self._unnamed)))

    def numbered(self, term: Term) -> Term:
        """Renumbers a term's variables. A Prolog variable gets the sort its conditions show."""
        if self._unnamed:
            sorts = evident_sorts(term)
            names = self._unnamed.values()
            term = replace(
                term, {n: Variable(sorts.get(n, REFERENT_SORTS[0]), n.index) for n in names}
            )
        return renumber(term)


def anchored_notes(
    labels: Iterable[str | None], anchors: Iterable[Anchor], spans: Mapping[int, tuple[int, int]]
) -> tuple[Note, ...]:
    """Returns a note for each anchor, given the labels of the boxes and the spans of the words.

    Pointers are renamed after the order of the boxes, since a term keeps no labels.
    """
    names: dict[str | None, str] = {}
    numbers = itertools.count(1)
    for label, number in zip(labels, numbers, strict=False):
        names.setdefault(label, f"b{number}")
    notes = []
    for tokens, pointer in anchors:
        if pointer and pointer not in names:
            names[pointer] = f"b{next(numbers)}"
        own = tuple(spans[token] for token in tokens if token in spans)
        notes.append(Note(own, pointer=names[pointer] if pointer else None))
    return tuple(notes) if set(notes) - {Note()} else ()


def atom_text(quoted: str) -> str:
    r"""Returns the text of a quoted atom.

    >>> print(atom_text(r"'\'s caf\xe9\'"))
    's café
    """

    def character(escape: re.Match[str]) -> str:
        if code := escape[1] or escape[2] or escape[3]:
            return chr(int(code, 16))
        return _CONTROLS.get(escape[4], escape[4] or "'")

    return _ESCAPE.sub(character, quoted[1:-1])
