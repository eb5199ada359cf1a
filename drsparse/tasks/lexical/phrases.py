"""Finds noun phrases and clauses from aligned graphs alone, with no grammar of the language."""

import collections
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from drsparse.parsers.lexical.graph import ANA, BOXES, Graph, Item, Kind, Node
from drsparse.text import wordnet

SCOPES = ("NEGATION", "POSSIBILITY", "NECESSITY")
MEASURES = ("23", "28")  # WordNet's quantities and times.
ENTITY = Item(Kind.REFERENT, "entity.n.01")
TIME = "time.n.08"
_PEOPLE = ("person.n.01", "male.n.02", "female.n.02")
_LONGEST_PHRASE = 12

_Option = TypeVar("_Option")


class Phrase(NamedTuple):
    """A run of words whose nodes are tied to the rest only through their `head`."""

    graph: Graph
    start: int
    end: int
    head: int

    @property
    def box(self) -> int:
        return self.graph.nodes[self.head].parent


def bare_words(graph: Graph) -> set[int]:
    """Returns the words that have no node, and are part of no name or compound."""
    return set(range(len(graph.words))) - graph.joined - {node.word for node in graph.nodes}


class PhraseFinder:
    """Finds the phrases of aligned graphs. It learns the language's determiners from `graphs`."""

    def __init__(self, graphs: Sequence[Graph]) -> None:
        self.determiners = _find_determiners(graphs)

    def _start(self, graph: Graph, word: int) -> int:
        """Moves the start of a phrase back over its determiner."""
        is_bare = word - 1 in bare_words(graph)
        return word - (is_bare and graph.words[word - 1].text.lower() in self.determiners)

    def noun_phrases(self, graph: Graph) -> Iterator[tuple[Phrase, list[str]]]:
        """Yields the whole phrase of each noun that a verb or adjective has a role to."""
        nodes, neighbours = graph.nodes, collections.defaultdict(list)
        for edge in graph.edges:
            neighbours[edge.source].append((edge.target, edge.label))
            neighbours[edge.target].append((edge.source, edge.label))
        tensed = {
            e.source for e in graph.edges if e.label == "Time" and pos(nodes[e.source]) != "n"
        }
        for head, node in enumerate(nodes):
            roles = [e.label for e in graph.edges if e.target == head and e.source in tensed]
            if pos(node) != "n" or not roles:
                continue
            inside = [head]
            for member in inside:
                others = (other for other, _ in neighbours[member])
                inside += {
                    o for o in others if o not in inside and not (member == head and o in tensed)
                }
            first, last = nodes[min(inside)].word, nodes[max(inside)].word
            if (
                sum(first <= other.word <= last for other in nodes) == len(inside)
                and last - first < _LONGEST_PHRASE
                and not tensed.intersection(inside)
                and not any(pos(nodes[m]) == "v" and m < head - 1 for m in inside)
                and all(nodes[member].parent == node.parent for member in inside)
                and not any(
                    value in ("now", "?") for m in inside for _, value in nodes[m].item.attributes
                )
            ):
                yield Phrase(graph, self._start(graph, first), graph.phrase_end(last), head), roles

    def clauses(self, graph: Graph) -> Iterator[Phrase]:
        """Yields each reported or conjoined clause that ends at a mark. Its head is its box."""
        nodes = graph.nodes
        for box, (item, parent, _, _) in enumerate(nodes):
            if not box or item.kind not in BOXES or item.head in SCOPES:
                continue
            inside = {box}
            while (last := max(inside)) + 1 < len(nodes) and nodes[last + 1].parent in inside:
                inside.add(last + 1)
            if last == box or parent in inside:
                continue
            start, end = self._start(graph, nodes[box + 1].word), graph.phrase_end(nodes[last].word)
            crossing = (e for e in graph.edges if (e.source in inside) != (e.target in inside))
            if (
                nodes[box - 1].word < start
                and all(
                    node.word >= end and node.parent not in inside for node in nodes[last + 1 :]
                )
                and [word.text for word in graph.words[end : end + 1]] in (["."], [","])
                and all(edge.label == ANA for edge in crossing)
                and any(edge.label == "Time" and edge.source in inside for edge in graph.edges)
            ):
                yield Phrase(graph, start, end, box)


def _find_determiners(graphs: Sequence[Graph]) -> set[str]:
    """Returns the words that mostly have no node and precede a common noun, and start sentences."""
    totals, fitting, first = (collections.Counter[str]() for _ in range(3))
    for graph in graphs:
        totals.update(word.text.lower() for word in graph.words)
        common = {n.word for n in graph.nodes if "." in n.item.head and n.item.head not in _PEOPLE}
        for at in bare_words(graph):
            if at + 1 in common and graph.words[at].text.isalpha():
                fitting[word := graph.words[at].text.lower()] += 1
                first[word] += at == 0
    return {w for w, n in totals.items() if fitting[w] > n / 4 and first[w] >= max(3, n / 25)}


def pick(options: Sequence[_Option], rng: np.random.Generator) -> _Option:
    return options[int(rng.integers(len(options)))]


def pos(node: Node) -> str:
    """Returns the part of speech of a node's concept, or the empty string if it has none."""
    return node.item.head.split(".")[-2] if node.item.kind is Kind.REFERENT else ""


def category(graph: Graph, node: int) -> str:
    """Returns the number of the WordNet lexicographer file of a node's concept, if it has one."""
    concept = graph.nodes[node].item.head
    sense = wordnet.find_sense("man.n.01" if concept in _PEOPLE else concept)
    return wordnet.synset(sense.synset).category if sense else ""


def is_pronoun(phrase: Phrase) -> bool:
    item = phrase.graph.nodes[phrase.head].item
    is_bare = item.head in (*_PEOPLE, ENTITY.head) and "Name" not in dict(item.attributes)
    return is_bare and phrase.end - phrase.start == 1
