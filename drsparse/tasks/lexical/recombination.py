"""Builds long sentences, with their graphs, out of the phrases of short ones.

The PMB's gold sentences average six words, and the news has twenty-five. Phrases are found from the
aligned graphs alone, so this needs no grammar and works for any language.
"""

import collections
from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np

from drsparse.parsers.lexical.graph import BOXES, Edge, Graph, Kind, Node
from drsparse.tasks.lexical.splicing import Phrase, bare_words, splice
from drsparse.text import wordnet

_ADJUNCTS = ("Location", "Time", "Duration", "Context", "Co-Agent", "Instrument", "Beneficiary")
_PEOPLE = ("person.n.01", "male.n.02", "female.n.02")
_UNSWAPPED = ("23", "28")  # WordNet's quantities and times.
_SCOPES = ("NEGATION", "POSSIBILITY", "NECESSITY")
_LONGEST_PHRASE = 12
_COMMUNICATION = "32"  # WordNet's verbs of saying.
_REPORT_WEIGHT = 6
_EMBEDDED_SHARE = 0.35

_Option = TypeVar("_Option")


class Recombiner:
    def __init__(self, graphs: Sequence[Graph]) -> None:
        self._determiners = _find_determiners(graphs)
        frames = [frame for graph in graphs for frame in self._clauses(graph)]
        # News is mostly reported speech, which the gold sentences seldom have.
        self._frames = frames + [frame for frame in frames if _reports(frame)] * _REPORT_WEIGHT
        self._nouns: dict[str, list[Phrase]] = collections.defaultdict(list)
        self._adjuncts: list[tuple[Phrase, str]] = []
        for graph in graphs:
            for phrase, roles in self._noun_phrases(graph):
                size = sum(phrase.start <= node.word < phrase.end for node in graph.nodes)
                if _category(graph, phrase.head) not in _UNSWAPPED and not _is_pronoun(phrase):
                    self._nouns[_category(graph, phrase.head)] += [phrase] * min(size * size, 16)
                if roles[0] in _ADJUNCTS and phrase.start - 1 in bare_words(graph) - {0}:
                    self._adjuncts.append((phrase._replace(start=phrase.start - 1), roles[0]))

    def grow(self, graph: Graph, chance: np.random.Generator) -> Graph:
        """Returns a sentence with longer noun phrases, more adjuncts, or a clause around it."""
        graph = self._enrich(graph, chance)
        while self._frames and graph.words[-1].text == "." and chance.random() < _EMBEDDED_SHARE:
            frame = _pick(self._frames, chance)
            graph = self._enrich(_embed(frame, graph), chance, adjuncts=False)
        return graph

    def _enrich(self, graph: Graph, chance: np.random.Generator, adjuncts: bool = True) -> Graph:
        for _ in range(chance.integers(3) if adjuncts and self._adjuncts else 0):
            graph = _attach(graph, *_pick(self._adjuncts, chance))
        for _ in range(chance.integers(1, 4)):
            hosts = [
                phrase
                for phrase, _ in self._noun_phrases(graph)
                if self._nouns.get(_category(graph, phrase.head)) and phrase.end - phrase.start < 4
            ]
            if hosts:
                host = _pick(hosts, chance)
                graph = splice(host, _pick(self._nouns[_category(graph, host.head)], chance))
        return graph

    def _start(self, graph: Graph, word: int) -> int:
        """Moves the start of a phrase back over its determiner."""
        is_bare = word - 1 in bare_words(graph)
        return word - (is_bare and graph.words[word - 1].text.lower() in self._determiners)

    def _noun_phrases(self, graph: Graph) -> Iterator[tuple[Phrase, list[str]]]:
        """Yields the whole phrase of each noun that a verb or adjective has a role to."""
        nodes, neighbours = graph.nodes, collections.defaultdict(list)
        for edge in graph.edges:
            neighbours[edge.source].append((edge.target, edge.label))
            neighbours[edge.target].append((edge.source, edge.label))
        tensed = {
            e.source for e in graph.edges if e.label == "Time" and _pos(nodes[e.source]) != "n"
        }
        for head, node in enumerate(nodes):
            roles = [e.label for e in graph.edges if e.target == head and e.source in tensed]
            if _pos(node) != "n" or not roles:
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
                and not any(_pos(nodes[m]) == "v" and m < head - 1 for m in inside)
                and all(nodes[member].parent == node.parent for member in inside)
                and not any(value in ("now", "?") for m in inside for _, value in nodes[m].item[2])
            ):
                yield Phrase(graph, self._start(graph, first), graph.phrase_end(last), head), roles

    def _clauses(self, graph: Graph) -> Iterator[Phrase]:
        """Yields each reported or conjoined clause that ends at a mark. Its head is its box."""
        nodes = graph.nodes
        for box, (item, parent, _, _) in enumerate(nodes):
            if not box or item.kind not in BOXES or item.head in _SCOPES:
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
                and all(edge.label == "ANA" for edge in crossing)
                and any(edge.label == "Time" and edge.source in inside for edge in graph.edges)
            ):
                yield Phrase(graph, start, end, box)


def _reports(frame: Phrase) -> bool:
    item, parent, _, _ = frame.graph.nodes[frame.head]
    return item.kind is Kind.HELD and _category(frame.graph, parent) == _COMMUNICATION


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


def _pick(options: Sequence[_Option], chance: np.random.Generator) -> _Option:
    return options[int(chance.integers(len(options)))]


def _pos(node: Node) -> str:
    return node.item.head.split(".")[-2] if node.item.kind is Kind.REFERENT else ""


def _category(graph: Graph, node: int) -> str:
    concept = graph.nodes[node].item.head
    sense = wordnet.find_sense("man.n.01" if concept in _PEOPLE else concept)
    return wordnet.synset(sense.synset).category if sense else ""


def _is_pronoun(phrase: Phrase) -> bool:
    item = phrase.graph.nodes[phrase.head].item
    is_bare = item.head in (*_PEOPLE, "entity.n.01") and "Name" not in dict(item.attributes)
    return is_bare and phrase.end - phrase.start == 1


def _attach(graph: Graph, adjunct: Phrase, role: str) -> Graph:
    """Adds a prepositional phrase at the end, as a role of the last verb if that can take it."""
    verbs = [index for index, node in enumerate(graph.nodes) if _pos(node) == "v"]
    if not verbs or graph.words[-1].text != "." or graph.nodes[-1].word == len(graph.words) - 1:
        return graph
    verb, end = verbs[-1], len(graph.words) - 1
    taken = sum(edge.source == verb and edge.label == role for edge in graph.edges)
    if taken > (role == "Time") or graph.nodes[verb].parent != graph.nodes[-1].parent:
        return graph
    hole = len(graph.nodes)
    nodes = [*graph.nodes, Node(graph.nodes[verb].item, graph.nodes[verb].parent, end)]
    words = [*graph.words[:-1], graph.words[-1], graph.words[-1]]
    host = Graph(words, nodes, [*graph.edges, Edge(verb, role, hole)], graph.joined)
    return splice(Phrase(host, end, end + 1, hole), adjunct)


def _embed(frame: Phrase, graph: Graph) -> Graph:
    """Puts a whole sentence in the place of a frame's last clause."""
    nodes = list(frame.graph.nodes)
    is_inside = nodes[frame.head].word >= frame.start
    host = frame._replace(graph=frame.graph._replace(nodes=nodes))
    nodes[frame.head] = nodes[frame.head]._replace(word=-1)  # So that it is not replaced.
    grown = splice(host, Phrase(graph, 0, len(graph.words) - 1, 0))
    word = frame.start if is_inside else frame.graph.nodes[frame.head].word
    grown.nodes[frame.head] = grown.nodes[frame.head]._replace(word=word)
    return grown
