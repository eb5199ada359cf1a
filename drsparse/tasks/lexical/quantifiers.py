"""Gives an English quantifier or `or` all the boxes that it stands for.

SBN writes `every` and `or` as nested negations, in the order of their members. Aligned in that
order, the negations fall on different words, and a parser that finds only one of them turns
"all dogs bark" into "no dog barks". On one word they come all together or not at all.
"""

import re

from drsparse.parsers.lexical.graph import Graph, Item, Kind

NEGATION = Item(Kind.BOX, "NEGATION")
CONJUNCTION = Item(Kind.BOX, "CONJUNCTION")

_UNIVERSAL = re.compile("all|always|both|each|every|(any|every)(body|one|thing)|wh(at|o)ever")
_NEGATOR = re.compile("n['’]t|(can)?not|no(body|thing|ne|where|r)?|never|neither|without|too")


def gathered(graph: Graph) -> Graph:
    """Returns the same meaning, with the boxes of its first quantifier or `or` on one word."""
    nodes, texts = graph.nodes, [word.text.lower() for word in graph.words]
    pairs = [
        (node.parent, index)
        for index, node in enumerate(nodes)
        if node.item == nodes[node.parent].item == NEGATION
    ]
    if not pairs:
        return graph
    free = [at for at in range(len(texts)) if at not in graph.joined]
    universal = next((at for at in free if _UNIVERSAL.fullmatch(texts[at])), None)
    if (word := next((at for at in free if texts[at] == "or"), None)) is not None:
        moved = _disjunction(graph, pairs)
    elif (word := universal) is not None:
        moved = max((_universal(graph, *pair, word) for pair in pairs), key=lambda fit: fit[0])[1]
    else:  # A generic sentence, whose subject is the quantifier.
        word, moved = nodes[pairs[0][0]].word, [pairs[0][1]]
        if any(map(_NEGATOR.fullmatch, texts)) or not _members(graph, pairs[0][0]):
            return graph
    return _moved(graph, moved, word)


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
    late = [i for i, node in enumerate(graph.nodes) if node[:2] == (CONJUNCTION, outer)]
    return 3 * bool(late), [outer, inner, *late[:1]]


def _disjunction(graph: Graph, pairs: list[tuple[int, int]]) -> list[int]:
    """Returns the boxes of an `or`, after the referent that each alternative equals, if any."""
    for outer in dict(pairs):
        if len(inner := [box for parent, box in pairs if parent == outer]) > 1:
            inside = {member for box in inner for member in _members(graph, box)}
            equals = {e.target for e in graph.edges if e.label == "EQU" and e.source in inside}
            shared = [n for n in equals - inside if graph.nodes[n].item.head == "entity.n.01"]
            return [*shared, outer, *inner]
    return []


def _moved(graph: Graph, moved: list[int], word: int) -> Graph:
    """Leaves the graph as it is where a box would come before the one that opens it."""
    nodes = [n._replace(word=word) if i in moved else n for i, n in enumerate(graph.nodes)]
    order = sorted(range(len(nodes)), key=lambda index: nodes[index].word)
    result = graph._replace(nodes=nodes).keeping(order)
    is_ordered = all(n.parent < i for i, n in enumerate(result.nodes) if n.item.kind is Kind.BOX)
    return result if is_ordered else graph
