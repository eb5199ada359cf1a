"""What tables and JSON have in common: records, from which the columns with texts are picked."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from drsparse.errors import DrsparseError

_is_id_name = re.compile(r"(?i:(.*[\W_])?id|idx|uid|guid|uuid)|.*[a-z]I[dD]").fullmatch


class Columns(NamedTuple):
    """Which columns of a table, or keys of an object, to read.

    Attributes:
        choices: The usual names of the columns with the texts. The first that a file has is read.
        id: The name of the column with the ids, if the user gave one.
    """

    choices: Sequence[tuple[str, ...]] = (("text",),)
    id: str | None = None

    def among(self, names: Sequence[str]) -> list[int] | None:
        """Returns the places of the texts' columns, if `names` has them all."""
        for choice in self.choices:
            places = [find_column(name, names) for name in choice]
            if None not in places:
                return [place for place in places if place is not None]
        return None

    def id_among(self, names: Sequence[str]) -> int | None:
        """Returns the place of the column `id`, or else of the only one like `doc_id`."""
        place = find_column(self.id or "id", names)
        if place is None and self.id:
            raise DrsparseError(f"there is no column {self.id!r}, only {listed(names)}")
        alike = [at for at, name in enumerate(names) if _is_id_name(name)]
        return alike[0] if place is None and len(alike) == 1 else place

    def missing(self, names: Sequence[str]) -> str:
        """Returns the message for a file that has `names` in place of the wanted ones."""
        wanted = self.choices[0]
        flags = " ".join(["--column NAME"] * len(wanted))
        return f"expected {listed(wanted)}, but found {listed(names)}; choose with {flags}"


class Record(NamedTuple):
    """One row of a user's table, or one object of their JSON, with the columns that were asked for.

    Attributes:
        texts: The wanted columns' values. They are empty if there is a `fault`.
        others: The values of all other columns.
        fault: Why the record cannot be read.
    """

    texts: tuple[str, ...]
    line: int
    id: str | None = None
    others: tuple[object, ...] = ()
    fault: str | None = None


def find_column(name: str, names: Sequence[str]) -> int | None:
    """Returns the place of a name, whatever its letter case and punctuation.

    >>> find_column("sentence_a", ["id", "Sentence A"])
    1
    """
    places = [at for at, other in enumerate(names) if _plain(other) == _plain(name)]
    if len(places) > 1 and len(places := [at for at in places if names[at] == name]) != 1:
        raise DrsparseError(f"several columns are called {name!r}; rename all but one")
    return places[0] if places else None


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold()) or name


def listed(names: Sequence[str]) -> str:
    """Returns some names in quotes, for a message. A long list is cut short."""
    shown = [repr(name[:30]) for name in names[:12]] + ["..."] * (len(names) > 12)
    return ", ".join(shown) or "nothing"
