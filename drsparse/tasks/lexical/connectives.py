"""Joins English phrases and sentences, with their graphs, by `or`, `nor` and `if`."""

from collections.abc import Hashable, Iterator

import numpy as np

from drsparse.parsers.lexical.graph import Graph, Item, Kind
from drsparse.tasks.lexical.phrases import (
    ENTITY,
    MEASURES,
    PERSON,
    Phrase,
    category,
    has_box,
    is_plural,
    pick,
    pos,
    scope_start,
)
from drsparse.tasks.lexical.quantifiers import CONSEQUENCE, NEGATION
from drsparse.tasks.lexical.splicing import DONOR, HOST, TOP, Draft

_SOMEONE = Item(Kind.REFERENT, "person.n.01")
_PRECONDITION = Item(Kind.BOX, "PRECONDITION")
_GENDERED = ("he", "him", "his", "she", "her")


def _say_or(draft: Draft, box: Hashable, word: str = "or") -> None:
    draft.add("not both", NEGATION, box)
    draft.add("first", NEGATION, "not both")
    draft.add("second", NEGATION, "not both")
    draft.say(word)


def either_noun(host: Phrase, other: Phrase, chance: np.random.Generator) -> Graph:
    """Makes a phrase's referent one that equals either its noun or another."""
    graph, start, end, head = host
    inside = {(HOST, i) for i, node in enumerate(graph.nodes) if start <= node.word < end}
    draft = Draft(graph, other.graph)
    draft.edges = [
        (source, label, "either" if source not in inside and target == (HOST, head) else target)
        for source, label, target in draft.edges
    ]
    draft.edges += [((HOST, head), "EQU", "either"), ((DONOR, other.head), "EQU", "either")]
    is_negative = not has_box(graph) and chance.random() < 0.25
    box = "negated" if is_negative else (HOST, host.box)
    draft.copy(HOST, 0, verb := scope_start(host))
    draft.copy(HOST, verb, start, {host.box: box})
    if is_negative:
        draft.add(box, NEGATION, TOP)
    if is_negative or chance.random() < 0.3:
        draft.say("neither" if is_negative else "either")
    draft.copy(HOST, start, end, {host.box: "first"})
    draft.add("either", ENTITY, box)
    _say_or(draft, box, "nor" if is_negative else "or")
    draft.copy(DONOR, other.start, other.end, {other.box: "second"})
    draft.copy(HOST, end, len(graph.words), {host.box: box})
    return draft.finish()


def either_predicate(host: Phrase, other: Phrase, chance: np.random.Generator) -> Graph:
    """Joins two sentences, or what they say of their subjects."""
    graph, is_whole = host.graph, chance.random() < 0.4
    draft, subject_end = Draft(graph, other.graph), 0 if is_whole else host.end
    draft.copy(HOST, 0, subject_end)
    if chance.random() < 0.3:
        draft.say("either")
    draft.copy(HOST, subject_end, len(graph.words) - 1, {0: "first"})
    _say_or(draft, TOP)
    draft.copy(DONOR, 0 if is_whole else other.end, len(other.graph.words), {0: "second"})
    if not is_whole:
        draft.redirect((DONOR, other.head), (HOST, host.head))
    return draft.finish()


def conditional(first: Graph, second: Graph, chance: np.random.Generator) -> Graph:
    """Says "if first, second", or "first if second"."""
    draft = Draft(first, second)
    if chance.random() < 0.7:
        draft.add("second", CONSEQUENCE, TOP)
        draft.say("if")
        draft.copy(HOST, 0, len(first.words) - 1)
        for word in pick((",", ",", ",", ", then", "then", ""), chance).split():
            draft.say(word)
    else:
        draft.copy(HOST, 0, len(first.words) - 1)
        draft.add("second", _PRECONDITION, TOP)
        draft.say("if")
    draft.copy(DONOR, 0, len(second.words), {0: "second"})
    draft.edges += [((DONOR, own), "ANA", (HOST, other)) for own, other in _anaphors(first, second)]
    return draft.finish()


def _anaphors(first: Graph, second: Graph) -> Iterator[tuple[int, int]]:
    """Yields each `he`, `she` and `it` of the second sentence, with a noun of the first for it."""
    targets = {edge.target for edge in first.edges if pos(first.nodes[edge.source]) == "v"}
    nouns = [i for i in sorted(targets) if pos(first.nodes[i]) == "n" and not first.nodes[i].parent]
    people = [i for i in nouns if category(first, i) == PERSON]
    unknown = [i for i in people if first.nodes[i].item == _SOMEONE and _is_noun(first, i)]
    things = [i for i in nouns if category(first, i) not in (PERSON, *MEASURES)]
    resolved = {edge.source for edge in second.edges if edge.label == "ANA"}
    for index, (item, _, word, _) in enumerate(second.nodes):
        text, fitting = second.words[word].text.lower(), []
        if text in _GENDERED and not item.attributes and pos(second.nodes[index]) == "n":
            fitting = [i for i in people if first.nodes[i].item.head == item.head] or unknown
        elif text == "it" and word and item == ENTITY:  # As a subject it is often empty.
            fitting = things[-1:]
        if fitting and index not in resolved:
            yield index, fitting[0]


def _is_noun(graph: Graph, node: int) -> bool:
    """Tells whether a person comes with a role, as one of `farmer` does, in the singular."""
    has_role = any(edge[:2] == (node, "Role") for edge in graph.edges)
    return has_role and is_plural(Phrase(graph, 0, 0, node)) is False
