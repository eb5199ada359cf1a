"""Gives an English quantifier or connective all the boxes that it stands for.

SBN writes `every` and `or` as nested negations, in the order of their members. Aligned in that
order, the negations fall on different words, and a parser that finds only one of them turns
"all dogs bark" into "no dog barks". On one word they come all together or not at all.
"""

import itertools
import re

from drsparse.parsers.lexical.graph import NEGATION, Graph, Item, Kind
from drsparse.tasks.lexical.phrases import ENTITY, TIME, bare_words, pos

CONJUNCTION = Item(Kind.BOX, "CONJUNCTION")
CONSEQUENCE = Item(Kind.BOX, "CONSEQUENCE")

_UNIVERSAL = re.compile("all|always|both|each|every|(any|every)(body|one|thing)|wh(at|o)ever")
_PLAIN_NOT = ("not", "n't", "n’t")
_NOT = (*_PLAIN_NOT, "no", "never", "nothing")
_SUBJECTS = ("i", "you", "he", "she", "it", "we", "they")
_NEGATOR = re.compile("n['’]t|(can)?not|no(body|thing|ne|where|r)?|never|neither|without|too")


def gather_scope_boxes(graph: Graph) -> Graph:
    """Returns the same meaning, with the boxes of a quantifier or connective on its word."""
    graph = _gather_negations(graph)
    consequences = [index for index, node in enumerate(graph.nodes) if node.item == CONSEQUENCE]
    if consequences and graph.words[0].text.lower() == "if":
        return _moved(graph, {consequences[0]: 0})
    return graph


def _gather_negations(graph: Graph) -> Graph:
    """Moves two nested negations to their `or`, universal quantifier or generic subject."""
    nodes, texts = graph.nodes, [word.text.lower() for word in graph.words]
    pairs = [
        (node.parent, index)
        for index, node in enumerate(nodes)
        if node.item == nodes[node.parent].item == NEGATION
    ]
    if not pairs:
        return _gather_not(graph, texts)
    free = [at for at in range(len(texts)) if at not in graph.joined]
    if (word := next((at for at in free if texts[at] in ("or", "nor")), None)) is not None:
        moves = dict.fromkeys(_disjunction(graph, pairs), word)
        around = [outer for outer, inner in pairs if inner in moves and outer not in moves]
        if around and "neither" in texts[:word]:
            moves[around[0]] = texts.index("neither")
        return _moved(graph, moves)
    if (word := next((at for at in free if _UNIVERSAL.fullmatch(texts[at])), None)) is not None:
        moved = max((_universal(graph, *pair, word) for pair in pairs), key=lambda fit: fit[0])[1]
        return _moved(graph, dict.fromkeys(moved, word) | _displaced_subject(graph))
    if any(map(_NEGATOR.fullmatch, texts)) or not _members(graph, pairs[0][0]):
        return graph
    # A generic sentence, whose subject is the quantifier.
    return _moved(graph, {pairs[0][1]: nodes[pairs[0][0]].word})


def _gather_not(graph: Graph, texts: list[str]) -> Graph:
    """Gives each `not` or `no` its negation, and leaves the tense to the auxiliary before it."""
    nodes, moves = graph.nodes, dict[int, int]()
    negations = [index for index, node in enumerate(nodes) if node.item == NEGATION]
    words = [at for at, text in enumerate(texts) if text in _NOT and at not in graph.joined]
    for box, word in zip(negations, words, strict=True) if len(negations) == len(words) else ():
        own = [i for i, n in enumerate(nodes) if n.word == nodes[box].word and n.parent == box]
        moves |= dict.fromkeys([box, *(i for i in own if nodes[i].item.kind is Kind.BOX)], word)
        if word - 1 in bare_words(graph) and texts[word] in _PLAIN_NOT and nodes[box].word == word:
            moves |= {i: word - 1 for i in own if nodes[i].item.head == TIME}
    if moves.get(1) == 2 and (subject := _displaced_subject(graph)):  # "It is not raining."
        moves |= subject | {i: 1 for i, node in enumerate(nodes[:4]) if node.item.head == TIME}
    return _moved(graph, moves) if moves else graph


def _displaced_subject(graph: Graph) -> dict[int, int]:
    """Returns the move of a subject pronoun's node back to the first word, if it needs one.

    In "I always ...", SBN writes the subject after the boxes, so it is aligned to a later word.
    """
    if graph.words[0].text.lower() not in _SUBJECTS or any(n.word == 0 for n in graph.nodes):
        return {}
    nouns = (i for i, n in enumerate(graph.nodes) if pos(n) == "n" and n.item.head != TIME)
    return dict.fromkeys(itertools.islice(nouns, 1), 0)


def _members(graph: Graph, box: int) -> list[int]:
    return [
        i for i, n in enumerate(graph.nodes) if n.parent == box and n.item.kind is Kind.REFERENT
    ]


def _universal(graph: Graph, outer: int, inner: int, word: int) -> tuple[int, list[int]]:
    """Returns how well two negations fit a quantifier, and the nodes that it brings if they do."""
    members = _members(graph, outer)
    if members:
        is_next = graph.nodes[members[0]].word >= word
        # `always` brings the time that it ranges over, too.
        times = [m for m in members if graph.words[word].text.lower() == "always"]
        return 1 + is_next, [outer, *times, inner]
    late = [
        i for i, node in enumerate(graph.nodes) if node.item == CONJUNCTION and node.parent == outer
    ]
    return 3 * bool(late), [outer, inner, *late[:1]]


def _disjunction(graph: Graph, pairs: list[tuple[int, int]]) -> list[int]:
    """Returns the boxes of an `or`, after the referent that each alternative equals, if any."""
    for outer in dict(pairs):
        if len(inner := [box for parent, box in pairs if parent == outer]) > 1:
            inside = {member for box in inner for member in _members(graph, box)}
            equals = {e.target for e in graph.edges if e.label == "EQU" and e.source in inside}
            shared = [n for n in equals - inside if graph.nodes[n].item.head == ENTITY.head]
            return [*shared, outer, *inner]
    return []


def _moved(graph: Graph, moves: dict[int, int]) -> Graph:
    """Moves nodes to other words, given as node to word, and sorts them again.

    If a box would then come before its parent, the graph is returned unchanged.
    """
    nodes = [node._replace(word=moves.get(i, node.word)) for i, node in enumerate(graph.nodes)]
    order = sorted(range(len(nodes)), key=lambda index: nodes[index].word)
    result = graph._replace(nodes=nodes).keeping(order)
    is_ordered = all(n.parent < i for i, n in enumerate(result.nodes) if n.item.kind is Kind.BOX)
    return result if is_ordered else graph
