"""Generalises in upward-entailing positions, and specialises in downward-entailing ones."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Self

from drsparse.errors import DrsparseError
from drsparse.ulf.checking import Typed, restore_shifters, typed
from drsparse.ulf.clauses import NEGATIONS
from drsparse.ulf.notation import write
from drsparse.ulf.trees import Path, Ulf, canonical, put

UP, DOWN, NEITHER = 1, -1, 0
_SOME, _EVERY = ("a.d", "an.d", "some.d"), ("every.d", "each.d", "all.d")
# What each determiner does to the polarity of its noun.
_RESTRICTORS = dict.fromkeys(_SOME, UP) | dict.fromkeys((*_EVERY, "no.d", "few.d"), DOWN)
NEGATIVE = ("no.d", "few.d", "nobody.pro", "no_one.pro", "nothing.pro")
_SAFE_SUBJECTS = (*_RESTRICTORS, "the.d", "most.d", "many.d", "several.d")
# Under these, what is true of a thing need not be true under another description of it.
_OPAQUE = {"K", "KA", "KE", "THAT", "QUOTE", "MODN", "MN", "MA", "ASIDE", "POSS", "NPPREDS"}


class Taxonomy(NamedTuple):
    """What the monotone rule knows.

    Attributes:
        instances: Pairs of an individual and a noun that it falls under.
        hyponyms: Pairs of a noun and a more general one.
    """

    instances: list[tuple[Ulf, Ulf]]
    hyponyms: list[tuple[Ulf, Ulf]]

    @classmethod
    def of(cls, facts: Iterable[Ulf]) -> Self:
        """Reads the ULFs of sentences like *France is a country* and *Every dog is an animal*."""
        taxonomy = cls([], [])
        for fact in map(restore_shifters, facts):
            match fact:
                case (subject, (("pres", "be.v"), ("=", ("a.d" | "an.d", noun)))):
                    if subject[0] in (*_EVERY, "a.d", "an.d", "a-gen.d"):
                        taxonomy.hyponyms.append((subject[1], noun))
                    else:
                        taxonomy.instances.append((subject, noun))
                case _:
                    example = "(|France| ((pres be.v) (= (a.d country.n))))"
                    raise DrsparseError(f"the fact {write(fact)} is not of the form {example}")
        return taxonomy


def substitutions(ulf: Ulf, taxonomy: Taxonomy) -> Iterator[Ulf]:
    """Yields each sentence that follows from `ulf` by one replacement."""
    if not any(taxonomy):
        return
    for path, node, polarity in polarities(typed(restore_shifters(ulf))):
        here, options = canonical(node.ulf), list[Ulf]()
        for individual, noun in taxonomy.instances:
            if polarity == UP and here == canonical(individual):
                options.append(("a.d", noun))
            determiners = {UP: _EVERY, DOWN: (*_SOME, "any.d")}.get(polarity, ())
            if here in [(d, canonical(n)) for d in determiners for n in (noun, ("plur", noun))]:
                options.append(individual)
        pairs = (pair[::polarity] for pair in taxonomy.hyponyms if polarity)
        options += [new for old, new in pairs if here == canonical(old)]
        yield from (put(restore_shifters(ulf), path, option) for option in options)


def polarities(node: Typed, path: Path = (), sign: int = UP) -> Iterator[tuple[Path, Typed, int]]:
    """Yields each subtree with its polarity. Scope is taken to follow the surface order."""
    yield path, node, sign
    kinds = [child.kind for child in node.children]
    if _OPAQUE & set(kinds) or {"?", "!"} & {child.ulf for child in node.children}:
        sign = NEITHER
    elif kinds[:1] == ["PS"]:
        sign *= DOWN if node.ulf[0] == "if.ps" else NEITHER
    elif kinds[:1] == ["DET"]:
        sign *= _RESTRICTORS.get(str(node.ulf[0]), NEITHER)
    for index, child in enumerate(node.children):
        yield from polarities(child, (*path, index), sign)
        word = child.ulf if isinstance(child.ulf, str) else child.ulf[0]
        if child.ulf in NEGATIONS or (child.kind == "T" and word in NEGATIVE):
            sign = -sign
        elif child.children and child.children[0].kind == "DET" and word not in _SAFE_SUBJECTS:
            sign = NEITHER  # Such as "exactly two".
        elif child.ulf == "without.p":
            sign = -sign
