"""A ULF as a value: an atom is a string, and a list is a tuple."""

import functools
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

Ulf: TypeAlias = str | tuple["Ulf", ...]
Path: TypeAlias = tuple[int, ...]

TENSES = ("pres", "past", "cf")
_SUFFIX = r"n|a|v|p|d|x|cc|ps|pq|yn|gr|sk|pro|rel|sent|p-arg|aux-[sv]|mod-[na]|adv-[asef]"
_SUFFIXED = re.compile(rf"(?is)(.+)\.({_SUFFIX})")
_IN_BARS = re.compile(rf"(?s)(.+)\.({_SUFFIX.upper()}|(?<![A-Z]\.)(?:{_SUFFIX}))")


class Atom(NamedTuple):
    """The parts of an atom. An operator has no suffix, and nor has a plain name."""

    stem: str
    suffix: str = ""
    barred: bool = False


@functools.lru_cache(maxsize=1 << 16)
def parts(atom: str) -> Atom:
    """Returns an atom's stem, its suffix, and whether it stands between bars as a name does.

    >>> parts("go_out.v")[:2], parts("| Red Cross.N|"), parts("|Mt. Fuji|").stem
    (('go_out', 'v'), Atom(stem='Red Cross', suffix='n', barred=True), 'Mt. Fuji')
    """
    if atom[0] != "|":
        found = _SUFFIXED.fullmatch(atom)
        return Atom(found[1], found[2]) if found else Atom(atom)
    inside, _, after = atom[1:].partition("|")
    found = None if after else _IN_BARS.fullmatch(inside)
    stem, tag = found.groups() if found else (inside, after.removeprefix("."))
    return Atom(stem.strip(), tag.lower(), True)


def suffix(ulf: Ulf) -> str:
    """Returns an atom's suffix. A list has none."""
    return parts(ulf).suffix if isinstance(ulf, str) else ""


def walk(ulf: Ulf, path: Path = ()) -> Iterator[tuple[Path, Ulf]]:
    """Yields each subtree with its path, parents first."""
    yield path, ulf
    if isinstance(ulf, tuple):
        for index, child in enumerate(ulf):
            yield from walk(child, (*path, index))


def atoms(ulf: Ulf) -> list[str]:
    """Returns a ULF's atoms from left to right."""
    return [ulf] if isinstance(ulf, str) else [atom for child in ulf for atom in atoms(child)]


def at(ulf: Ulf, path: Path) -> Ulf:
    """Returns the subtree at a path, which is the index of a child at each level."""
    for index in path:
        ulf = ulf[index]
    return ulf


def put(ulf: Ulf, path: Path, new: Ulf) -> Ulf:
    """Returns `ulf` with `new` in place of the subtree at `path`."""
    if not path:
        return new
    return (*ulf[: path[0]], put(ulf[path[0]], path[1:], new), *ulf[path[0] + 1 :])


def without(ulf: Ulf, path: Path) -> Ulf:
    """Returns `ulf` without the subtree at `path`. A list left with one item becomes that item."""
    parent = at(ulf, path[:-1])
    return put(ulf, path[:-1], group(*parent[: path[-1]], *parent[path[-1] + 1 :]))


def rewrite(ulf: Ulf, change: Callable[[Ulf], Ulf]) -> Ulf:
    """Applies `change` to every subtree, innermost first."""
    return change(ulf if isinstance(ulf, str) else tuple(rewrite(c, change) for c in ulf))


def replace(ulf: Ulf, old: Ulf, new: Ulf) -> Ulf:
    """Returns `ulf` with `new` in place of each subtree that equals `old`."""
    return rewrite(ulf, lambda node: new if node == old else node)


def group(*items: Ulf) -> Ulf:
    """Returns a list of the items, or the item itself if there is only one."""
    return items[0] if len(items) == 1 else items


def canonical(ulf: Ulf) -> Ulf:
    """Returns a form in which names are equal however they are spaced and capitalised."""
    if isinstance(ulf, tuple):
        return tuple(map(canonical, ulf))
    stem, tag, barred = parts(ulf)
    return f"|{stem.lower()}|{'.' * bool(tag)}{tag}" if barred else ulf
