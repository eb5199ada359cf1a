"""Puts an aligned graph together from pieces of others."""

from collections.abc import Hashable

from drsparse.parsers.lexical.graph import ROOT, Edge, Graph, Item, Node
from drsparse.tasks.lexical.phrases import Phrase, bare_words
from drsparse.text.words import Word

HOST, DONOR = "host", "donor"
TOP = HOST, 0


class Draft:
    """A graph that is being built from left to right, out of a host's and a donor's words.

    Until `finish`, nodes go by names, so that a parent or an edge's end may be added later. A
    copied node's name is its side and its old index. An edge to a node that is never added is left
    out.
    """

    def __init__(self, host: Graph, donor: Graph | None = None) -> None:
        self._graphs = {HOST: host} | ({DONOR: donor} if donor else {})
        self._words: list[Word] = []
        self._joined: set[int] = set()
        self._nodes: dict[Hashable, tuple[Item, Hashable, int]] = {TOP: (ROOT.item, TOP, -1)}
        self.edges: list[tuple[Hashable, str, Hashable]] = [
            ((side, edge.source), edge.label, (side, edge.target))
            for side, graph in self._graphs.items()
            for edge in graph.edges
        ]

    def add(self, name: Hashable, item: Item, parent: Hashable) -> None:
        """Adds a node to the next word."""
        self._nodes[name] = item, parent, len(self._words)

    def copy(
        self, side: str, start: int, end: int, moves: dict[int, Hashable] | None = None
    ) -> None:
        """Adds a run of words. `moves` says where the members of some of their old boxes go."""
        graph, shift = self._graphs[side], len(self._words) - start
        for index, (item, parent, word, _) in enumerate(graph.nodes):
            if start <= word < end:
                box = (moves or {}).get(parent, (side, parent))
                self._nodes[side, index] = item, box, word + shift
        self._joined |= {word + shift for word in graph.joined if start <= word < end}
        self._words += self._recased(graph, start, end)

    def _recased(self, graph: Graph, start: int, end: int) -> list[Word]:
        """Returns a run of words, whose first has a capital only if its new place needs one."""
        words = graph.words[start:end]
        if not words:
            return []
        text = words[0].text
        if not self._words or (self._words[-1].text in ".!?" and text[0].isalpha()):
            text = text[0].upper() + text[1:]
        elif start == 0 and (len(text) > 1 or 0 in bare_words(graph)):
            named = (n for n in graph.nodes if n.word == 0 and "Name" in dict(n.item.attributes))
            text = text if any(named) else text[0].lower() + text[1:]
        return [words[0]._replace(text=text), *words[1:]]

    def redirect(self, old: Hashable, new: Hashable) -> None:
        """Gives `new` the edges of `old`."""
        self.edges = [
            (new if source == old else source, label, new if target == old else target)
            for source, label, target in self.edges
        ]

    def finish(self) -> Graph:
        places = {name: place for place, name in enumerate(self._nodes)}
        return Graph(
            self._words,
            [Node(item, places.get(up, 0), word) for item, up, word in self._nodes.values()],
            [
                Edge(places[source], label, places[target])
                for source, label, target in self.edges
                if source in places and target in places
            ],
            frozenset(self._joined),
        )


def splice(host: Phrase, donor: Phrase) -> Graph:
    """Replaces the host's phrase by the donor's, whose head takes over the edges from outside."""
    draft = Draft(host.graph, donor.graph)
    draft.copy(HOST, 0, host.start)
    draft.copy(DONOR, donor.start, donor.end, {donor.box: (HOST, host.box)})
    draft.copy(HOST, host.end, len(host.graph.words), {host.head: (DONOR, donor.head)})
    draft.redirect((HOST, host.head), (DONOR, donor.head))
    return draft.finish()
