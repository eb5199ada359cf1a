"""Mends the slips of the parser that would lose a proof, or would prove too much."""

from drsparse.inference.graph import Concept, Edge, Graph
from drsparse.inference.lexicon import is_a
from drsparse.inference.roles import is_participle
from drsparse.inference.words import (
    ARTICLES,
    AUXILIARIES,
    BE,
    DETERMINERS,
    OPENERS,
    POSSESSIVES,
    PREPOSITIONS,
    PRIVATIVES,
    RELATIVES,
)
from drsparse.text import wordnet

_LONGEST_ENDING = 4  # As in `running`.
_NOTHING = Concept("", "", "", "")
_OTHER_GENDER = {"male": "female.n.02", "female": "male.n.02"}
_CLOSED = AUXILIARIES | DETERMINERS | OPENERS | PREPOSITIONS | RELATIVES


def repair(graph: Graph) -> None:
    graph.edges = [edge for edge in graph.edges if (edge.label, edge.target) != ("Value", '"+"')]
    _respell(graph)
    _unname(graph)
    _restore_progressives(graph)
    _drop_prepositions(graph)
    _restore_words(graph)
    _resolve_relatives(graph)
    _resolve_possessives(graph)
    _drop_others(graph)
    _restore_passives(graph)
    _fuse_privatives(graph)


def _respell(graph: Graph) -> None:
    """The parser may cut a word that it does not know: `shirtless` must not become `shirt`."""
    for concept in list(graph.concepts):
        word = graph.word(concept)
        if concept.pos not in wordnet.PARTS_OF_SPEECH or not word.startswith(concept.lemma):
            continue
        if len(word) > len(concept.lemma) + _LONGEST_ENDING or word.endswith("less"):
            lemma, pos = _lemma(word, concept.pos + "anv") or (word, concept.pos)
            if lemma != concept.lemma:
                graph.replace(concept, concept._replace(lemma=lemma, pos=pos, sense="01"))


def _unname(graph: Graph) -> None:
    """The parser takes some rare words for names. In a text with capitals, a name has one."""
    if graph.words == graph.written:
        return
    for edge in [edge for edge in graph.edges if edge.label == "Name"]:
        head = graph.heads.get(edge.source)
        if head and edge.target.strip('"').lower() == graph.written[head.word] and head.word >= 0:
            lemma, pos = _lemma(graph.word(head), "na") or (graph.word(head), "n")
            graph.replace(head, head._replace(lemma=lemma, pos=pos, sense="01"))
            graph.edges.remove(edge)


def _restore_progressives(graph: Graph) -> None:
    """The `typing` of `someone is typing` or of `no one typing` is a verb."""
    for noun in [c for c in graph.concepts if c.pos == "n" and graph.word(c).endswith("ing")]:
        verb = _lemma(graph.word(noun), "v")
        if verb and graph.is_spelt_out(noun) and graph.before(noun.word) in {*BE, "one"}:
            graph.replace(noun, noun._replace(lemma=verb[0], pos="v", sense="01"))
            graph.edges = [
                edge
                for edge in graph.edges
                if noun.referent not in edge[2:]
                or min(map(graph.place, edge[2:])) >= noun.word
                or edge.label == "Time"
            ]


def _drop_prepositions(graph: Graph) -> None:
    """The `close` of `close to a dog` is no adjective, but a part of the preposition."""
    for concept in [concept for concept in graph.concepts if concept.pos in "ar"]:
        word, following = graph.word(concept), graph.after(concept.word)
        is_opener = word in OPENERS and following in ("to", "of", "from")
        if concept.lemma == word and (
            is_opener or (word in PREPOSITIONS and following in ARTICLES)
        ):
            graph.remove(concept.referent)


def _lemma(word: str, parts_of_speech: str) -> tuple[str, str] | None:
    return next(((found, p) for p in parts_of_speech for found in wordnet.lemmas(word, p)), None)


def _restore_words(graph: Graph) -> None:
    """Gives a concept to each noun or adjective that has none, if it stands beside a noun."""
    nouns = {c.word: c for c in graph.concepts if c.pos == "n" and graph.is_spelt_out(c)}
    covered = {concept.word for concept in graph.concepts}
    spelt = " ".join([*(c.lemma for c in graph.concepts), *(e.target for e in graph.edges)]).lower()
    for at, word in enumerate(graph.words):
        neighbour = nouns.get(at + 1) or nouns.get(at - 1)
        if not neighbour or at in covered or word in _CLOSED or len(word) < 3:
            continue
        found = _lemma(word, "na")
        if found and found[0] not in spelt and not wordnet.senses(word, "r"):
            concept = Concept(neighbour.box, f"word{at}", *found, "01", at)
            graph.concepts.append(concept)
            graph.heads[concept.referent], graph.homes[concept.referent] = concept, concept.box


def _resolve_relatives(graph: Graph) -> None:
    """A relative pronoun that the parser left alone is the noun before it."""
    for pronoun in graph.named("entity.n.01", "person.n.01"):
        if graph.word(pronoun) not in RELATIVES or pronoun.referent not in graph.homes:
            continue
        nouns = [c for c in graph.concepts if c.pos == "n" and 0 < pronoun.word - c.word <= 3]
        links = [edge for edge in graph.leaving(pronoun.referent) if edge.label == "EQU"]
        if nouns and (noun := max(nouns, key=lambda c: c.word)).box in graph.around(pronoun.box):
            graph.edges = [edge for edge in graph.edges if edge not in links]
            graph.concepts.remove(pronoun)
            graph.substitute(pronoun.referent, links[0].target if links else noun.referent)


def _resolve_possessives(graph: Graph) -> None:
    """`His` or `its` with no antecedent belongs to the first noun, if the genders allow."""
    agents = (e.target for e in graph.edges if graph.heads.get(e.source, _NOTHING).pos == "v")
    nouns = [graph.heads[r] for r in agents if r in graph.heads and graph.heads[r].lemma != "time"]
    subject = min(nouns, key=lambda concept: concept.word, default=None)
    for pronoun in list(graph.concepts):
        if graph.word(pronoun) not in POSSESSIVES or not subject or subject.word >= pronoun.word:
            continue
        links = [edge for edge in graph.leaving(pronoun.referent) if edge.label == "ANA"]
        is_object = any(graph.heads[e.source].pos == "v" for e in graph.entering(pronoun.referent))
        clash = _OTHER_GENDER.get(pronoun.lemma)
        fits = not clash or not is_a(subject, clash)
        if links or (fits and not is_object and subject.box in graph.around(pronoun.box)):
            graph.concepts.remove(pronoun)
            if not links:
                graph.edges.append(Edge(pronoun.box, "ANA", pronoun.referent, subject.referent))


def _drop_others(graph: Graph) -> None:
    """`Another` brings a second referent to differ from, which the parser seldom ties to one."""
    for edge in [edge for edge in graph.edges if edge.label == "NEQ"]:
        for end in edge[2:]:
            near = graph.words[max(graph.place(end) - 1, 0) : graph.place(end) + 1]
            is_alone = graph.leaving(end) + graph.entering(end) == [edge]
            if is_alone and {"other", "another"} & {*near}:
                graph.remove(end)


def _restore_passives(graph: Graph) -> None:
    """The `drunk` of `is drunk by a cat` is a verb."""
    for concept in [c for c in graph.concepts if c.pos == "a" and is_participle(graph, c)]:
        word, following = graph.word(concept), graph.after(concept.word)
        verbs = [lemma for lemma in wordnet.lemmas(word, "v") if lemma != word]
        if verbs and following == "by":
            graph.replace(concept, concept._replace(lemma=verbs[0], pos="v", sense="01"))


def _fuse_privatives(graph: Graph) -> None:
    """A `fake gun` is no gun, so it gets a predicate of its own."""
    for noun in [c for c in graph.concepts if c.pos == "n" and graph.is_spelt_out(c)]:
        if (adjective := graph.before(noun.word)) in PRIVATIVES:
            graph.replace(noun, noun._replace(lemma=f"{noun.lemma}-{adjective}"))
