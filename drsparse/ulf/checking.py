"""The type checker: gives each subtree its class, and explains those that have none."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from drsparse.errors import suggestion
from drsparse.ulf.composition import COPULA, COPULAS, NAMES, OPERATORS, atom_class, compose
from drsparse.ulf.notation import write
from drsparse.ulf.trees import Path, Ulf, at, atoms, put, walk


class Mover(NamedTuple):
    """A macro that has moved a phrase out of a body, and left a hole in its place.

    Attributes:
        phrase: The index of the phrase in the macro's list.
        body: That of the body.
    """

    hole: str
    phrase: int
    body: int


UNKNOWN = "?"  # The class of a faulty subtree, and of all that contain one.
MOVERS = {"sub": Mover("*h", phrase=1, body=2), "rep": Mover("*p", phrase=2, body=1)}
HOLES = {mover.hole: name for name, mover in MOVERS.items()}  # Each with its macro.
# The type shifter that makes an individual of each class.
_SHIFTERS = {"N": "k", "V": "to", "St": "that", "S": "ke"}


class Fault(NamedTuple):
    """A subtree that has no class, though all of its children have."""

    path: Path
    subtree: Ulf
    cause: str


class Typed(NamedTuple):
    """A ULF with the class of each subtree.

    Attributes:
        kind: Its class, such as `T`, or `UNKNOWN` if it contains a fault.
        cause: What is wrong with this very node, if anything is.
    """

    ulf: Ulf
    kind: str
    children: tuple["Typed", ...] = ()
    cause: str | None = None

    def walk(self, path: Path = ()) -> Iterator[tuple[Path, "Typed"]]:
        """Yields each subtree with its path, parents first."""
        yield path, self
        for index, child in enumerate(self.children):
            yield from child.walk((*path, index))

    @property
    def faults(self) -> list[Fault]:
        nodes = self.walk() if self.kind == UNKNOWN else ()
        return [Fault(path, node.ulf, node.cause) for path, node in nodes if node.cause]

    def __str__(self) -> str:
        inside = f"({' '.join(map(str, self.children))})" if self.children else self.ulf
        return f"{inside}:{self.kind}" if self.kind in NAMES else f"{inside}"


def typed(ulf: Ulf, holes: Mapping[str, str] | None = None) -> Typed:
    """Returns a ULF with the class of each subtree. Missing type shifters are not restored.

    A hole has the class of the phrase that fills it. `holes` gives the class of any that is filled
    outside this ULF.

    >>> print(typed((("the.d", "boy.n"), ("past", "go.v"))))
    ((the.d:DET boy.n:N):T (past:TENSE go.v:V):Vt):St
    """
    holes = holes or {}
    if isinstance(ulf, str):
        kind = holes.get(ulf) or atom_class(ulf)
        return Typed(ulf, kind) if kind else Typed(ulf, UNKNOWN, (), _atom_cause(ulf))
    if ulf[0] in MOVERS:
        return _typed_mover(ulf, holes)
    if ulf[0] == "ds" and len(ulf) == 3 and all(isinstance(item, str) for item in ulf):
        return Typed(ulf, "T", tuple(Typed(item, "DS") for item in ulf))
    children = tuple([typed(child, holes) for child in ulf])
    classes = tuple([COPULA if c.ulf in COPULAS else c.kind for c in children])
    if UNKNOWN in classes:
        return Typed(ulf, UNKNOWN, children)
    kind = compose(classes)
    return Typed(ulf, kind, children) if kind else Typed(ulf, UNKNOWN, children, _cause(children))


def class_of(ulf: Ulf) -> str:
    """Returns the class of a part of a ULF, in which a free hole counts as an individual."""
    return typed(ulf, dict.fromkeys(HOLES, "T")).kind


def check(ulf: Ulf, restore: bool = True) -> list[Fault]:
    """Returns a ULF's type errors. With `restore`, a missing `mod-n` or `mod-a` is not an error.

    >>> print(check(("dog.n", ("pres", "bark.v")))[0].cause)  # doctest: +ELLIPSIS
    cannot combine dog.n (a nominal predicate) with (pres bark.v) (a tensed ...; try (k dog.n)
    """
    if not restore:
        return typed(ulf).faults
    full, added = _restored(ulf)
    faults = []
    for fault in typed(full).faults:
        path = fault.path
        for shifter in reversed(added):
            if path[: len(shifter)] == shifter:
                path = shifter + path[len(shifter) + 1 :]
        faults.append(Fault(path, at(ulf, path), fault.cause))
    return faults


def restore_shifters(ulf: Ulf) -> Ulf:
    """Puts `mod-n` or `mod-a` where a predicate would otherwise apply to a predicate."""
    return _restored(ulf)[0]


def _restored(ulf: Ulf) -> tuple[Ulf, list[Path]]:
    """Returns a ULF with its missing shifters, and the path of each one in the order of adding."""
    added: list[Path] = []
    while True:
        tree = typed(ulf)
        faulty = tree.walk() if tree.kind == UNKNOWN else ()
        found = [(path, name) for path, n in faulty if n.cause and (name := _shifter(n.children))]
        if not found:
            return ulf, added
        for path, name in found:
            added.append(place := (*path, 0))
            ulf = put(ulf, place, (name, at(ulf, place)))


def _shifter(children: tuple[Typed, ...]) -> str | None:
    """Returns the shifter that the first of two children needs to modify the second, if any."""
    match [child.kind for child in children]:
        case ["N" | "A" | "T", "N"]:
            return "mod-n"
        case ["N" | "A", "A"]:
            return "mod-a"
    return None


def _typed_mover(ulf: tuple[Ulf, ...], holes: Mapping[str, str]) -> Typed:
    name = str(ulf[0])
    if len(ulf) != 3:
        return Typed(ulf, UNKNOWN, (), f"{name} takes 2 arguments, not {len(ulf) - 1}")
    hole, phrase, body = MOVERS[name]
    children = [Typed(name, "MOVER")] * 3
    children[phrase] = typed(ulf[phrase], holes)
    children[body] = typed(ulf[body], {**holes, hole: children[phrase].kind})
    if hole not in atoms(ulf[body]):
        cause = f"{name} has no {hole} to put {_excerpt(ulf[phrase])} in"
        return Typed(ulf, UNKNOWN, tuple(children), cause)
    faulty = children[phrase].kind == UNKNOWN
    return Typed(ulf, UNKNOWN if faulty else children[body].kind, tuple(children))


def _atom_cause(atom: str) -> str:
    if atom in HOLES:
        return f"the hole {atom} is outside the body of any {HOLES[atom]}"
    if atom in MOVERS or atom == "ds":
        return f"{atom} must start a list, and have 2 arguments"
    if "." in atom:
        return f"{atom} has an unknown suffix"
    advice = suggestion(atom, [*OPERATORS, *MOVERS]) or f"; a word needs a suffix, as in {atom}.n"
    return f"unknown operator {atom!r}{advice}"


def _cause(children: tuple[Typed, ...]) -> str:
    """Returns the message for children that do not compose, with a type shifter that would help."""
    first, *rest = (
        _excerpt(c.ulf) + (f" ({NAMES[c.kind]})" if c.kind in NAMES else "") for c in children
    )
    cause = f"cannot combine {first} with {' and '.join(rest) or 'nothing'}"
    if name := _shifter(children):
        return f"{cause}; try ({name} {_excerpt(children[0].ulf)})"
    classes = [child.kind for child in children]
    for place, child in enumerate(children):
        if child.kind in _SHIFTERS and compose((*classes[:place], "T", *classes[place + 1 :])):
            return f"{cause}; try ({_SHIFTERS[child.kind]} {_excerpt(child.ulf)})"
    return cause


def _excerpt(ulf: Ulf) -> str:
    text = write(ulf)
    return text if len(text) <= 40 else f"{text[:36].rstrip()} ..."


def without_first_shifter(ulf: Ulf) -> Ulf | None:
    """Returns a ULF without its first type shifter, or `None` if it has none.

    This makes ill-typed ULFs, on which to measure how much the checker notices.
    """
    for path, node in walk(ulf):
        if len(node) == 2 and node[0] in ("k", "to", "ka", "that", "tht", "mod-n"):
            return put(ulf, path, node[1]) if isinstance(node, tuple) else None
    return None
