"""From a scoped reading to Episodic Logic, and forward chaining with the axioms of verbs."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from drsparse.errors import DrsparseError
from drsparse.text import wordnet
from drsparse.ulf.macros import normalise
from drsparse.ulf.parser import UlfParser
from drsparse.ulf.trees import TENSES, Ulf, atoms, group, replace, rewrite

_AND = ("and.cc", "but.cc")
_INDEFINITE = ("a.d", "an.d", "some.d")
# The argument types of WordNet's simple verb frames, the transitive ones first.
_FRAMES = {
    8: ("person.n", "thing.n"),
    9: ("person.n", "person.n"),
    11: ("thing.n", "thing.n"),
    10: ("thing.n", "person.n"),
    2: ("person.n",),
    1: ("thing.n",),
}


def deindex(reading: Ulf, now: str = "|Now|", known: Mapping[Ulf, Ulf] | None = None) -> list[Ulf]:
    """Returns the Episodic Logic formulas of a scoped reading.

    Each main clause's tense becomes an episode that is related to the time of speech, and each
    indefinite becomes a Skolem constant.

    Args:
        reading: As `readings` gives it.
        now: The time of speech.
        known: The individual that each definite noun refers to, such as `{"boy.n": "|Tom|"}`.
    """
    episodes = (f"|E{number if number > 1 else ''}|.sk" for number in itertools.count(1))
    skolems = (f"|X{number}|.sk" for number in itertools.count(1))

    def resolved(node: Ulf) -> Ulf:
        match node:
            case ("the.d", name, (_, noun), body) if known and noun in known:
                return replace(body, name, known[noun])
        return node

    def formulas(node: Ulf, episode: str | None) -> Iterator[Ulf]:
        match node:
            case (tense, body) if tense in TENSES[:2] and episode is None:
                present = _without_will(body)
                relation = "after.p" if present != body else "at-about.p"
                yield (episode := next(episodes)), "before.p" if tense == "past" else relation, now
                yield from formulas(body if tense == "past" else present, episode)
            case (determiner, name, restrictor, body) if determiner in _INDEFINITE:
                constant = next(skolems)
                yield from formulas(replace(restrictor, name, constant), None)
                yield from formulas(replace(body, name, constant), episode)
            case _ if conjuncts := _operands(node, _AND):
                for conjunct in conjuncts:
                    yield from formulas(conjunct, episode)
            case _:
                yield (node, "**", episode) if episode else node

    return list(formulas(rewrite(reading, resolved), None))


def _without_will(node: Ulf) -> Ulf:
    if isinstance(node, str) or node[0] in TENSES:
        return node
    return group(*(_without_will(item) for item in node if item != "will.aux-s" or len(node) == 1))


def _operands(node: Ulf, coordinators: tuple[str, ...]) -> list[Ulf]:
    """Returns the conjuncts of a list that one of `coordinators` joins, and otherwise nothing."""
    items = [item for item in node if item not in coordinators]
    return items if isinstance(node, tuple) and len(items) < len(node) else []


class Axiom(NamedTuple):
    """A verb's meaning postulate: an episode of `x` doing `verb` is one of `x` doing `meaning`.

    Attributes:
        types: The noun that the subject `x` falls under, and for a transitive verb that of the
            object `y`.
        meaning: A predicate, which may mention `y`.
    """

    verb: str
    types: tuple[str, ...]
    meaning: Ulf

    @property
    def formula(self) -> Ulf:
        """The axiom in Episodic Logic, where `**` says that a formula characterises an episode."""
        names = "xy"[: len(self.types)]
        before, after = ("x", self.verb, *names[1:]), ("x", self.meaning)
        body: Ulf = ("all.d", "e", (before, "**", "e"), (after, "**", "e"))
        for name, noun in reversed(list(zip(names, self.types, strict=True))):
            body = ("all.d", name, (name, noun), body)
        return body


def verb_axiom(sense: str, gloss: str, parser: UlfParser) -> Axiom:
    """Returns the axiom of a WordNet sense such as `slam.v.02`, given its gloss."""
    found = wordnet.find_sense(sense) if sense.count(".") >= 2 else None
    frames = {int(frame) for frame in wordnet.synset(found.synset).frames} if found else set()
    types = next((types for frame, types in _FRAMES.items() if frame in frames), None)
    if types is None or not gloss.strip():
        raise DrsparseError(f"{sense} needs a gloss, and to be a WordNet verb with a simple frame")
    verb, *rest = gloss.split()
    sentence = " ".join(["They", verb, *["it"][: len(types) - 1], *rest]) + "."
    ulf = rewrite(normalise(parser.parse(sentence)), lambda n: n[1] if n[0] in TENSES else n)
    if len(ulf) != 2 or ulf[0] != "they.pro":
        raise DrsparseError(f"the parser finds no single predicate in {sentence!r}")
    meaning = replace(ulf[1], "it.pro", "y") if len(types) > 1 else ulf[1]
    return Axiom(f"{sense.rsplit('.', 2)[0]}.v", types, meaning)


def chain(formulas: Iterable[Ulf], axioms: Iterable[Axiom], steps: int = 6) -> list[Ulf]:
    """Returns the new formulas that follow from some formulas in up to `steps` rounds.

    Each round applies the axioms, splits conjunctions, and concludes a disjunct if all the others
    are denied of the same time. An axiom's `types` are assumed to hold. No modifier is ever
    dropped, since to nearly fall is not to fall.
    """
    facts, axioms = dict.fromkeys(formulas), list(axioms)
    given = len(facts)
    times = {fact[0]: fact[1:] for fact in facts if len(fact) == 3 and fact[1] != "**"}
    for _ in range(steps):
        held = [(f[0], f[2]) for f in facts if len(f) == 3 and f[1] == "**"]
        denied = {(_positive(said), times.get(e, e)) for said, e in held if said[0] == "not"}
        for said, episode in held:
            options = _distributed(said, ("or.cc",))
            left = [one for one in options if (one, times.get(episode, episode)) not in denied]
            found = [*_distributed(said, _AND), *left * (len(left) == 1)]
            found += [new for axiom in axioms if (new := _instance(axiom, said))]
            facts |= dict.fromkeys((new, "**", episode) for new in found)
    return list(facts)[given:]


def _positive(denial: Ulf) -> Ulf:
    """Returns the sentence under a `not`, without its auxiliary *do*."""
    return rewrite(denial[1], lambda n: group(*n[1:]) if n[0] == "do.aux-s" and n[1:] else n)


def _distributed(said: Ulf, coordinators: tuple[str, ...]) -> list[Ulf]:
    """Returns a sentence for each conjunct, whether sentences or predicates are coordinated."""
    if len(said) == 2 and said[0] != "not":
        return [(said[0], predicate) for predicate in _operands(said[1], coordinators)]
    return _operands(said, coordinators)


def _instance(axiom: Axiom, said: Ulf) -> Ulf | None:
    """Returns what an axiom concludes from a sentence, if it applies."""
    match said, len(axiom.types):
        case (subject, axiom.verb), 1:
            return subject, axiom.meaning
        case (subject, (axiom.verb, patient)), 2 if "y" in atoms(axiom.meaning):
            return subject, replace(axiom.meaning, "y", patient)
    return None
