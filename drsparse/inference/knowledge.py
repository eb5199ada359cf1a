"""The axioms that a proof may assume, about one problem's words and the things that it mentions.

They are made after the texts are translated, and before the prover is asked.
"""

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from drsparse.formats.reasoners.fol import format_formula
from drsparse.inference import lexicon
from drsparse.inference.lexicon import ENGLISH, Concept
from drsparse.inference.options import Options
from drsparse.inference.translation.graph import Node
from drsparse.inference.translation.translate import Translation
from drsparse.logic import first_order
from drsparse.logic.first_order import Atom, Connective, Formula, Quantifier, atoms, negated

Texts: TypeAlias = Sequence[Translation]


class Axiom(NamedTuple):
    """Something that a proof may assume, and why."""

    formula: Formula
    reason: str

    def __str__(self) -> str:
        return f"{format_formula(self.formula)}  [{self.reason}]"


def gather(texts: Texts, level: str) -> list[Axiom]:
    """Returns the axioms that relate the predicates of some texts.

    They come from WordNet, from comparatives and prepositions, and from the kinds of names. An
    axiom whose predicate is used under a modal or an attitude is also stated for every world.
    `level` is `Options.wordnet`.
    """
    formulas = (each for text in texts for each in (text.formula, *text.things.values()) if each)
    used = [atom for formula in formulas for atom in atoms(formula)]
    # Where a sense occurs several times, the occurrence with the highest confidence is kept.
    ranked = sorted((i for t in texts for i in t.concepts.items()), key=lambda i: i[0].confidence)
    concepts = dict({str(concept): (concept, arity) for concept, arity in ranked}.values())
    laws = [*_lexical_axioms(concepts, level), *_comparatives(concepts, level)]
    for strong, weak in ENGLISH["stronger_preposition"].items():
        if {strong, weak} <= {each.predicate for each in used}:
            laws.append(rule("preposition", atom(strong, "xy"), atom(weak, "xy")))
    elsewhere = {atom.predicate for atom in used if atom.world}
    laws += [_in_any_world(a) for a in laws if elsewhere & {b.predicate for b in atoms(a.formula)}]
    names = (Axiom(Atom(str(kind), (name,)), "name") for text in texts for kind, name in text.names)
    signatures = (Axiom(atom, "signature") for atom in used if atom.predicate == "signature")
    return list(dict.fromkeys([*laws, *names, *signatures]))


def rule(reason: str, *formulas: Formula) -> Axiom:
    """Returns the axiom that all but the last of `formulas` imply the last, for any arguments.

    `reason` is the label that a proof prints beside it, such as `hypernym`.
    """
    condition = first_order.all_of(formulas[:-1])
    variables = tuple(dict.fromkeys(name for atom in atoms(condition) for name in atom.arguments))
    body = Connective("implies", (condition, formulas[-1]))
    return Axiom(Quantifier("forall", variables, body), reason)


def atom(predicate: Concept | str, variables: str) -> Atom:
    """Returns a predicate applied to one-letter variables, as in `atom("near", "xy")`."""
    return Atom(str(predicate), tuple(variables))


def _in_any_world(axiom: Axiom) -> Axiom:
    """Returns an axiom restated to hold in every possible world."""
    body = first_order.map_atoms(lambda a: Atom(a.predicate, a.arguments, "w"), axiom.formula)
    return Axiom(Quantifier("forall", ("w",), body), axiom.reason)


def _lexical_axioms(concepts: dict[Concept, int], level: str) -> Iterator[Axiom]:
    """Yields the implications and antonymies between concepts, each given with its arity."""
    for first, second in itertools.permutations(concepts, 2):
        variables = "xy"[: concepts[first]]
        if reason := lexicon.implication(first, second, level):
            yield rule(reason, atom(first, variables), atom(second, variables))
        # A door may have been both open and closed, and a dog may be black and white.
        is_state = first.pos == "a" and first.qualifier[:1] in ((), ("for",))
        is_pair = is_state and first.name < second.name and first.qualifier == second.qualifier
        if is_pair and not first.is_in("colour") and lexicon.are_opposed(first, second, level):
            yield rule("antonym", atom(first, "x"), negated(atom(second, "x")))


def _comparatives(concepts: dict[Concept, int], level: str) -> Iterator[Axiom]:
    """Yields the axioms of each comparative: order, opposites, and links to the plain adjective.

    The qualifier `as` means at least as much as, and `more` is the strict relation.
    """
    for relation in (each for each in concepts if each.pos != "n" and concepts[each] == 2):
        scale, tense = relation._replace(qualifier=()), relation.qualifier[1:]
        more, at_least = (scale.qualified(degree, *tense) for degree in ("more", "as"))
        yield rule("comparative", atom(more, "xy"), atom(at_least, "xy"))
        yield rule("asymmetry", atom(more, "xy"), negated(atom(at_least, "yx")))
        for one, other in itertools.product((more, at_least), repeat=2):
            result = more if more in (one, other) else at_least
            yield rule("transitivity", atom(one, "xy"), atom(other, "yz"), atom(result, "xz"))
        for word, arity in concepts.items():
            is_opposite = lexicon.are_opposed(scale, word, level)
            if arity == 2 and is_opposite and word.qualifier[1:] == tense:
                for degree, own in (("more", more), ("as", at_least)):
                    reverse = word._replace(qualifier=(degree, *tense))
                    yield rule("antonym", atom(own, "xy"), atom(reverse, "yx"))
            elif not tense and word.pos == "a" and (is_opposite or word.lemma == scale.lemma):
                high, low = "yx" if is_opposite else "xy"
                below, above = atom(word, low), atom(word, high)
                if not word.qualifier:
                    yield rule("comparative", atom(at_least, "xy"), below, above)
                elif word.qualifier[0] == "for":  # A tall boy is taller than any boy who is not.
                    kind = atom(Concept(word.qualifier[-1], "n"), low)
                    yield rule("comparative", above, kind, negated(below), atom(more, "xy"))


def presuppositions(premises: Texts, hypothesis: Translation, level: str) -> Iterator[Axiom]:
    """Yields the axioms for the definite descriptions of a problem.

    What the premises' definites presuppose is granted. For a definite that is new in the
    hypothesis, only its noun is. If the premises mention just one thing of that kind, and it fits
    the rest of the description, the definite refers to it.
    """
    for thing, description in (each for text in premises for each in text.things.items()):
        if description and thing.box.box:  # Outside every scope, it is asserted anyway.
            yield Axiom(description, "presupposition")
    known = {thing.constant: thing for text in premises for thing in text.things}
    affirmed = [t for t in known.values() if not any(f.is_downward() for f in (t, *t.uses()))]
    for thing, description in hypothesis.things.items():
        if not description or thing.constant in known:
            continue
        yield Axiom(Atom(str(thing.concept), (thing.constant,)), "presupposition")
        fits = [o for o in affirmed if lexicon.implication(o.concept, thing.concept, level)]
        if len(fits) > 1:
            fits = [other for other in fits if {*thing.description} <= {*other.description}]
        if len(fits) == 1:
            new, old = thing.constant, fits[0].constant
            fit = first_order.map_atoms(functools.partial(_renamed, {new: old}), description)
            yield Axiom(Connective("implies", (fit, Atom("=", (new, old)))), "antecedent")


def _renamed(names: dict[str, str], each: Atom) -> Atom:
    return Atom(each.predicate, tuple(names.get(n, n) for n in each.arguments), each.world)


def same_scene(premises: Texts, hypothesis: Translation, options: Options) -> Iterator[Axiom]:
    """Yields the axioms that hold if all the texts describe one scene. See `Options.same`.

    Each thing of the hypothesis is equated with the most similar thing of the premises whose noun
    is compatible with its own.
    """
    known = [thing for text in premises for thing in text.things if options.same != "nothing"]
    taken: set[str] = set()
    for pair in sorted(
        itertools.product(hypothesis.things, known), key=lambda p: _dissimilarity(*p)
    ):
        terms, nouns = tuple(node.constant for node in pair), [node.concept for node in pair]
        is_vague = any(word in ENGLISH["vague"] for n in pair for word in (*n.opening, n.word))
        is_fit = any(lexicon.implication(a, b, options.wordnet) for a, b in (nouns, nouns[::-1]))
        if is_fit and not is_vague and taken.isdisjoint(terms):
            taken.update(terms)
            yield Axiom(Atom("=", terms), "same scene")
    verbs = [c for t in premises for c in t.concepts if c.pos == "v" and options.same == "events"]
    for one, other in itertools.product(hypothesis.concepts, verbs):
        if lexicon.are_opposed(one, other, options.wordnet):
            doings = atom(one, "e"), atom("Actor", "ex"), atom(other, "f")
            yield rule("same scene", *doings, negated(atom("Actor", "fx")))


def _dissimilarity(one: Node, other: Node) -> tuple[bool, bool, int]:
    """Returns a key that sorts the pairs which are likeliest to be one thing first."""
    shared = {*one.description} & {*other.description}
    return one.constant != other.constant, one.lemma != other.lemma, -len(shared)
