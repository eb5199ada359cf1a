"""The small CCG that the demo's sentences and meanings come from."""

import random
from typing import NamedTuple

from drsparse.formats.term import parse_term
from drsparse.logic.reduction import reduce
from drsparse.logic.terms import Term, app

# An atom such as "S[dcl]", or a result, a slash and an argument.
Category = str | tuple["Category", str, "Category"]


class Node(NamedTuple):
    """A derivation. A leaf has a word, with its lemma and part of speech."""

    rule: str
    category: Category
    term: Term
    children: tuple["Node", ...] = ()
    word: str = ""
    lemma: str = ""
    pos: str = ""

    def leaves(self) -> list["Node"]:
        return [leaf for child in self.children for leaf in child.leaves()] or [self]


_PEOPLE = "Ada Bram Carla Dev Edith Femke Goran Hana Ivo Jun Kofi Lena Mary Nils Omar Tom"
_PLACES = "Accra Bergen Cusco Delft Groningen Izmir Kyoto Lima Oslo Porto Quito Turin"
_ANIMATE = "baker cat dog donkey farmer goat horse judge nurse pilot poet sailor student teacher"
_THINGS = "bicycle boat book car coat garden kettle ladder lamp letter map piano ticket window"
_ADJECTIVES = "big brave clever famous green heavy old quiet red small tired young"
_INTRANSITIVE = "danced/dance laughed/laugh sang/sing slept/sleep waited/wait worked/work"
_TRANSITIVE = "bought/buy carried/carry found/find lost/lose painted/paint saw/see sold/sell"

_FINITE: Category = ("S[dcl]", "\\", "NP")
_BARE: Category = ("S[b]", "\\", "NP")
_RESTRICTED = "merge(drs([x1], []), app(v1, x1))"
_DETERMINERS = {
    "a": f"merge({_RESTRICTED}, app(v2, x1))",
    "the": f"alfa(def, {_RESTRICTED}, app(v2, x1))",
    "every": f"drs([], [imp({_RESTRICTED}, app(v2, x1))])",
    "no": f"drs([], [not(merge({_RESTRICTED}, app(v2, x1)))])",
}
_NAME_TO_NP = f"lam(v1, lam(v2, alfa(nam, {_RESTRICTED}, app(v2, x1))))"
# Adds a box about the event v4 to the verb phrase v1.
_MODIFIER = "lam(v1, lam(v2, lam(v3, app(app(v1, v2), lam(v4, merge({}, app(v3, v4)))))))"
_PAST = _MODIFIER.format(
    "alfa(dei, drs([t1], [pred(t1, now, a.01)]), "
    "drs([t2], [rel(v4, t2, temp_included), rel(t2, t1, temp_before)]))"
)
_NOT = (
    "lam(v1, lam(v2, lam(v3, app(v2, lam(v4, "
    "drs([], [not(app(app(v1, lam(v5, app(v5, v4))), v3))]))))))"
)


def sentence(rng: random.Random) -> Node:
    """Returns the derivation of a random sentence."""
    negated = rng.random() < 0.25
    phrase = _verb_phrase(rng, finite=not negated)
    if negated:
        phrase = _apply(_word("n't", "RB", (_BARE, "/", _BARE), _NOT, "not"), phrase)
        phrase = _apply(_word("did", "VBD", (_FINITE, "/", _BARE), _PAST, "do"), phrase)
    if rng.random() < 0.3:
        word = rng.choice(["in", "near"])
        place = _MODIFIER.format(f"app(v5, lam(v6, drs([], [rel(v4, v6, {word})])))")
        preposition = _word(word, "IN", ((_FINITE, "\\", _FINITE), "/", "NP"), f"lam(v5, {place})")
        phrase = _apply(_apply(preposition, _name(rng, _PLACES, "loc")), phrase)
    clause = _apply(phrase, _noun_phrase(rng, _ANIMATE, first=True))
    return _apply(_word(".", ".", ("S[dcl]", "\\", "S[dcl]"), "lam(v1, v1)"), clause)


def _verb_phrase(rng: random.Random, finite: bool) -> Node:
    transitive = rng.random() < 0.7
    past, lemma = rng.choice((_TRANSITIVE if transitive else _INTRANSITIVE).split()).split("/")
    roles = "role(e1, v7, agent)" + ", role(e1, v8, patient)" * transitive
    body = f"merge(drs([e1], [pred(e1, {lemma}, v.00), {roles}]), app(v9, e1))"
    body = f"app(v10, lam(v8, {body}))" if transitive else body
    term = f"lam(v6, lam(v9, app(v6, lam(v7, {body}))))"
    word, pos, category = (past, "VBD", _FINITE) if finite else (lemma, "VB", _BARE)
    term = f"app({_PAST}, {term})" if finite else term
    if not transitive:
        return _word(word, pos, category, term, lemma)
    verb = _word(word, pos, (category, "/", "NP"), f"lam(v10, {term})", lemma)
    return _apply(verb, _noun_phrase(rng, f"{_ANIMATE} {_THINGS}", first=False))


def _noun_phrase(rng: random.Random, nouns: str, first: bool) -> Node:
    if rng.random() < 0.3:
        return _name(rng, _PEOPLE, "per")
    word = rng.choice(nouns.split())
    noun = _word(word, "NN", "N", f"lam(v1, drs([], [pred(v1, {word}, n.00)]))")
    if rng.random() < 0.35:
        word = rng.choice(_ADJECTIVES.split())
        term = f"lam(v1, lam(v2, merge(drs([], [pred(v2, {word}, a.00)]), app(v1, v2))))"
        noun = _apply(_word(word, "JJ", ("N", "/", "N"), term), noun)
    lemma = rng.choice(["a", "a", "the", "the", "every", "no"])
    article = "an" if lemma == "a" and word[0] in "aeiou" else lemma
    term = f"lam(v1, lam(v2, {_DETERMINERS[lemma]}))"
    spelling = article.capitalize() if first else article
    return _apply(_word(spelling, "DT", ("NP", "/", "N"), term, lemma), noun)


def _name(rng: random.Random, names: str, kind: str) -> Node:
    word = rng.choice(names.split())
    leaf = _word(word, "NNP", "N[nam]", f"lam(v1, drs([], [named(v1, {word.lower()}, {kind})]))")
    return Node("tc", "NP", reduce(app(parse_term(_NAME_TO_NP), leaf.term)), (leaf,))


def _word(word: str, pos: str, category: Category, term: str, lemma: str = "") -> Node:
    return Node("lex", category, reduce(parse_term(term)), (), word, lemma or word.lower(), pos)


def _apply(function: Node, argument: Node) -> Node:
    """Combines two derivations by forward or backward application, as the slash says."""
    result, slash = function.category[0], function.category[1]
    term = reduce(app(function.term, argument.term))
    if slash == "/":
        return Node("fa", result, term, (function, argument))
    return Node("ba", result, term, (argument, function))
