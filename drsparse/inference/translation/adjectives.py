"""Adjectives: those that intersect, those that depend on their noun, and comparatives."""

from drsparse.inference.lexicon import ENGLISH, Concept
from drsparse.inference.translation.graph import TENSES, Fact, Node, remove
from drsparse.inference.translation.reading import Text


def apply_privatives(text: Text) -> None:
    """Folds each privative modifier into its noun's predicate, so that a fake gun is not a gun.

    The modifiers that stand between the two are changed in the same way.
    """
    for noun in text.nodes("n"):
        words = noun.targets("Compound") + [u.source for u in noun.uses() if _is_attributive(u)]
        for word in words:
            is_likeness = word.lemma in ENGLISH["material"] and noun.concept.is_in("alive")
            if is_likeness or word.concept.is_in("privative") or word.word in ENGLISH["privative"]:
                for node in (noun, *(each for each in words if each.place > word.place)):
                    node.qualify(word.word or word.lemma)
                word.remove()


def _is_attributive(role: Fact) -> bool:
    """Tells whether a role links an adjective or participle to the noun that it precedes."""
    word, noun = role.arguments
    is_modifier = role.label == "AttributeOf" or (word.pos == "v" and len(word.roles()) == 1)
    return is_modifier and noun.start <= word.place <= noun.place and not word.tense


def simplify(text: Text) -> None:
    """Turns adjectives into predicates of their nouns, and comparatives into relations.

    An adjective keeps its own referent, a state, only if more is said of that state.
    """
    remove(fact for fact in text.facts("Value") if fact.target.constant in ('"+"', '"-"'))
    for node in text.nodes("ar"):
        tense = [node.tense] if node.tense not in ("", "present") else []
        is_quality = node.pos == "a" and node.lemma not in (*ENGLISH["comparative"], "fewer")
        if not _compare(node, tense) and is_quality and node.has("AttributeOf"):
            _predicate(text, node, tense)
    for fact in text.facts("Order", "Of"):  # Ann's aunt who is Bo's friend is not Bo's aunt.
        if fact.label == "Order":
            fact.label = "_".join(["Order", *fact.source.description])
        elif role := fact.source.role:
            fact.label = role.qualified(*fact.source.concept.qualifier, "of")


def _compare(state: Node, tense: list[str]) -> bool:
    """Rewrites an adjective that has a degree, and returns whether it was replaced altogether.

    *Taller than* becomes a relation of two things. Any other degree qualifies the adjective, since
    someone who is taller need not be tall.
    """
    owners = state.targets("AttributeOf")
    for degree in (n for n in state.targets("Degree") if n.lemma in ENGLISH["comparative"]):
        ends = [*owners, *degree.targets("Co-Theme", "than", "as_being")]
        is_simple = len(state.facts) == 3 and state.tense and len(ends) == 2 * len(owners) == 2
        is_exact = {*degree.targets()} <= {*ends}
        if is_simple and (degree.lemma in ("more", "less") or (degree.lemma == "as" and is_exact)):
            relation = state.concept.qualified(degree.lemma.replace("less", "more"), *tense)
            Fact(state.box, relation, tuple(ends[:: -1 if degree.lemma == "less" else 1]))
            if is_exact:
                remove([state, degree])
                return True
        kind = owners[0].description if owners and degree.lemma in ("most", "least") else ()
        state.qualify("degree", degree.lemma, *kind)
    return False


def _predicate(text: Text, state: Node, tense: list[str]) -> None:
    """Says an adjective directly of its bearer, unless it is limited, as in *good at chess*."""
    links = state.roles("AttributeOf")
    concepts = _readings(text, links[0]) or [state.concept.qualified(*tense)]
    extras = {fact.label for fact in state.facts if fact not in links} - {*TENSES}
    # Someone who is two years old need not be old.
    is_limited = state.concept.is_in("subsective") and extras - ENGLISH["leaves_state"].keys()
    if not (is_limited or state.held() or extras & ENGLISH["restricts_state"].keys()):
        for link, concept in ((link, concept) for link in links for concept in concepts):
            Fact(link.box, concept, (link.target,))
    state.concept = state.concept._replace(qualifier=("state", *concepts[0].qualifier))
    remove([fact for fact in state.facts if fact.label == "present"] if extras else [state])


def _readings(text: Text, link: Fact) -> list[Concept]:
    """Returns the predicates that an adjective gives a noun, if it is in that noun's phrase.

    A subsective one, such as *small*, holds only relative to the noun.
    """
    state, noun = link.arguments
    plain, relative = state.concept, state.concept.qualified("for", noun.lemma)
    between = [word for word in text.words[noun.place + 1 : state.place] if word != ","]
    is_relative = {*between[:1]} & ENGLISH["relative"].keys() and state.tense == "present"
    if not (_is_attributive(link) or (is_relative and noun.lemma != "entity")):
        return []
    if state.lemma in ENGLISH["ordinal"]:
        return [plain.qualified("for", *noun.description)]
    if plain.is_in("subsective"):
        return [relative, plain] if noun.lemma == "person" else [relative]
    return [relative, plain] if noun.role and not plain.is_in("absolute") else [plain]
