"""Puts a phrase of one aligned graph in the place of a phrase of another."""

from typing import NamedTuple

from drsparse.parsers.lexical.graph import Edge, Graph, Node
from drsparse.text.words import Word


class Phrase(NamedTuple):
    """A run of words whose nodes are tied to the rest only through their `head`."""

    graph: Graph
    start: int
    end: int
    head: int


def bare_words(graph: Graph) -> set[int]:
    """Returns the words that have no node, and are part of no name or compound."""
    return set(range(len(graph.words))) - graph.joined - {node.word for node in graph.nodes}


def splice(host: Phrase, donor: Phrase) -> Graph:
    """Replaces the host's phrase by the donor's, whose head takes over the edges from outside."""
    old, new = host.graph, donor.graph
    shift = donor.end - donor.start - (host.end - host.start)
    before = [i for i, node in enumerate(old.nodes) if node.word < host.start]
    after = [i for i, node in enumerate(old.nodes) if node.word >= host.end]
    inner = [i for i, node in enumerate(new.nodes) if donor.start <= node.word < donor.end]
    outer_places = {i: i for i in before} | {
        i: len(before) + len(inner) + n for n, i in enumerate(after)
    }
    inner_places = {i: len(before) + n for n, i in enumerate(inner)}
    if donor.head:
        outer_places[host.head], box = inner_places[donor.head], old.nodes[host.head].parent
    else:
        box = host.head

    def moved(graph: Graph, members: list[int], places: dict[int, int], by: int) -> list[Node]:
        nodes = (graph.nodes[member] for member in members)
        return [Node(n.item, places.get(n.parent, box), n.word + by) for n in nodes]

    words = _recased(donor, _opens_a_sentence(host))
    return Graph(
        [*old.words[: host.start], *words, *old.words[host.end :]],
        moved(old, before, outer_places, 0)
        + moved(new, inner, inner_places, host.start - donor.start)
        + moved(old, after, outer_places, shift),
        [
            Edge(places[source], label, places[target])
            for graph, places in ((old, outer_places), (new, inner_places))
            for source, label, target, _ in graph.edges
            if source in places and target in places
        ],
        frozenset(
            {w + shift * (w >= host.end) for w in old.joined if not host.start <= w < host.end}
            | {w + host.start - donor.start for w in new.joined if donor.start <= w < donor.end}
        ),
    )


def _opens_a_sentence(phrase: Phrase) -> bool:
    words, start = phrase.graph.words, phrase.start
    return start == 0 or (words[start].text[0].isupper() and words[start - 1].text in '.!?"')


def _recased(phrase: Phrase, opens: bool) -> list[Word]:
    graph, start, end, _ = phrase
    first, *rest = graph.words[start:end]
    is_name = any(
        node.word == start and "Name" in dict(node.item.attributes) for node in graph.nodes
    )
    if opens:
        first = first._replace(text=first.text[0].upper() + first.text[1:])
    elif start == 0 and not is_name and (len(first.text) > 1 or start in bare_words(graph)):
        first = first._replace(text=first.text[0].lower() + first.text[1:])
    return [first, *rest]
