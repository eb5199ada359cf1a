"""The ontology constraint: one test for every rule, which fills a body's slots or fails."""

import dataclasses
import functools
from collections.abc import Iterable, Mapping

from drsparse.errors import DrsparseError
from drsparse.lwfg.coordination import Coordinations
from drsparse.lwfg.molecules import Body, Molecule, Term, substitute

UNKNOWN = "what"
PRONOUNS = ("that", UNKNOWN)  # As values of `isa`, they say nothing of the concept.
Fillers = tuple[str, ...] | None  # Concepts and classes. None admits anything.


class MisfitError(DrsparseError):
    """A body that the ontology does not admit."""


@dataclasses.dataclass(frozen=True)
class Ontology:
    """Which concepts go together, and in what roles.

    Attributes:
        classes: the members of each class, which may be classes themselves.
        modifiers: a word's role, and the heads that it can modify.
        frames: the role and the fillers of each of a verb's arguments, in order.
        prepositions: rows of a role, its heads and its objects. The first that fits is taken.
    """

    classes: Mapping[str, tuple[str, ...]] = dataclasses.field(default_factory=dict)
    modifiers: Mapping[str, tuple[str, Fillers]] = dataclasses.field(default_factory=dict)
    frames: Mapping[str, tuple[tuple[str, Fillers], ...]] = dataclasses.field(default_factory=dict)
    prepositions: Mapping[str, tuple[tuple[str, Fillers, Fillers], ...]] = dataclasses.field(
        default_factory=dict
    )

    def fits(self, concept: str | None, fillers: Fillers) -> bool:
        """Tells whether a concept is among `fillers` or in a class that is. An unknown one fits."""
        if concept is None or fillers is None:
            return True
        return concept in fillers or not self._holders.get(concept, frozenset()).isdisjoint(fillers)

    @functools.cached_property
    def _holders(self) -> dict[str, set[str]]:
        """The classes that contain each concept or class, directly or not."""
        holders: dict[str, set[str]] = {}
        for name, members in self.classes.items():
            waiting = list(members)
            for member in waiting:
                if name not in holders.setdefault(member, set()):
                    holders[member].add(name)
                    waiting += self.classes.get(member, ())
        return holders


def roles(body: Body, ontology: Ontology | None) -> dict[Term, Term]:
    """Returns the role that fills each slot of `body`, or raises `MisfitError`.

    With no ontology the slots stay open, and only two concepts or names on one variable fail.
    """
    groups = Coordinations(body)
    concepts = _concepts(body, groups)
    if ontology is None:
        return {}
    filled: dict[Term, Term] = {}
    verb: Term | None = None
    frame: list[tuple[str, Fillers]] = []
    for at, (subject, slot, value) in enumerate(body):
        if isinstance(slot, str):
            if slot == "isa" and isinstance(value, str) and value in ontology.frames:
                verb, frame = subject, list(ontology.frames[value])
            continue
        head = concepts.get(subject)
        members = [concepts.get(member) for member in groups.values(value, at)]
        if slot in concepts:
            filled[slot] = _preposition(ontology, concepts[slot], head, members)
        elif subject == verb and frame:
            filled[slot], fillers = frame.pop(0)
            for member in members:
                if not ontology.fits(member, fillers):
                    raise MisfitError(f"{member!r} cannot be the {filled[slot]} of {head!r}")
        else:
            filled[slot] = _modifier(ontology, concepts.get(value), head)
    return filled


def with_roles(subject: Molecule, ontology: Ontology | None) -> Molecule:
    """Returns a molecule with its slots filled."""
    return substitute(subject, roles(subject.body, ontology))


def _concepts(body: Body, groups: Coordinations) -> dict[Term, str]:
    """Returns each variable's concept, and raises if one has two concepts or two names."""
    known: dict[Term, dict[Term, str]] = {"isa": {}, "name": {}}
    for at, (subject, attribute, value) in enumerate(body):
        if attribute in known and isinstance(value, str) and value not in PRONOUNS:
            first = known[attribute].setdefault(subject, value)
            if first != value:
                raise MisfitError(f"one thing cannot be both {first!r} and {value!r}")
            # The copula has made a name one with the first member of a coordination.
            name = known["name"].get(subject) if attribute == "isa" else None
            if name and groups.concepts(subject, at) != groups.concepts(subject, len(body)):
                raise MisfitError(f"{name!r} cannot be both {value!r} and something else")
    return known["isa"]


def _preposition(
    ontology: Ontology, word: str, head: str | None, members: Iterable[str | None]
) -> str:
    """Returns the role that a preposition has between a head and all of `members`."""
    if word not in ontology.prepositions:
        raise MisfitError(f"the ontology has no preposition {word!r}")
    for role, heads, objects in ontology.prepositions[word]:
        if ontology.fits(head, heads) and all(ontology.fits(one, objects) for one in members):
            return role
    joined = " and ".join(repr(member) for member in members if member)
    raise MisfitError(f"{word!r} cannot join {head or 'anything'!r} to {joined or 'anything'}")


def _modifier(ontology: Ontology, word: str | None, head: str | None) -> str:
    """Returns the role that a modifier has on a head."""
    if word is None:
        raise MisfitError(f"the ontology has no frame for {head!r} with so many arguments")
    if word not in ontology.modifiers:
        raise MisfitError(f"the ontology has no modifier {word!r}")
    role, heads = ontology.modifiers[word]
    if not ontology.fits(head, heads):
        raise MisfitError(f"{word!r} cannot modify {head!r}")
    return role
