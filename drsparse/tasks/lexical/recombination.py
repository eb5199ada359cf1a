"""Builds long sentences, with their graphs, out of the phrases of short ones.

The PMB's gold sentences average six words, and the news has twenty-five. This works for any
language.
"""

import collections
from collections.abc import Sequence

import numpy as np

from drsparse.parsers.lexical.graph import NEGATION, Graph, Kind
from drsparse.tasks.lexical.phrases import (
    MEASURES,
    Phrase,
    PhraseFinder,
    bare_words,
    category,
    is_pronoun,
    pick,
    pos,
)
from drsparse.tasks.lexical.quantifiers import CONJUNCTION
from drsparse.tasks.lexical.splicing import DONOR, HOST, Draft, splice

_ADJUNCTS = ("Location", "Time", "Duration", "Context", "Co-Agent", "Instrument", "Beneficiary")
_COMMUNICATION = "32"  # WordNet's verbs of saying.
_REPORT_WEIGHT = 6
_EMBEDDED_SHARE = 0.35


class Recombiner:
    """Augments a training sentence with phrases and clauses of the other `graphs`."""

    def __init__(self, graphs: Sequence[Graph], finder: PhraseFinder) -> None:
        self._finder = finder
        frames = [frame for graph in graphs for frame in finder.clauses(graph)]
        # News is mostly reported speech, which the gold sentences seldom have.
        self._frames = frames + [frame for frame in frames if _reports(frame)] * _REPORT_WEIGHT
        self._nouns: dict[str, list[Phrase]] = collections.defaultdict(list)
        self._adjuncts: list[tuple[Phrase, str]] = []
        for graph in graphs:
            for phrase, roles in self._finder.noun_phrases(graph):
                size = sum(phrase.start <= node.word < phrase.end for node in graph.nodes)
                if category(graph, phrase.head) not in MEASURES and not is_pronoun(phrase):
                    self._nouns[category(graph, phrase.head)] += [phrase] * min(size * size, 16)
                if roles[0] in _ADJUNCTS and phrase.start - 1 in bare_words(graph) - {0}:
                    self._adjuncts.append((phrase._replace(start=phrase.start - 1), roles[0]))

    def grow(self, graph: Graph, rng: np.random.Generator) -> Graph:
        """Returns a sentence with longer noun phrases, more adjuncts, or a clause around it."""
        graph = self._enrich(graph, rng)
        while self._frames and graph.words[-1].text == "." and rng.random() < _EMBEDDED_SHARE:
            frame = pick(self._frames, rng)
            graph = self._enrich(_embed(frame, graph), rng, adjuncts=False)
        return graph

    def _enrich(self, graph: Graph, rng: np.random.Generator, adjuncts: bool = True) -> Graph:
        """Adds prepositional phrases, and swaps short noun phrases for others of their kind."""
        for _ in range(rng.integers(3) if adjuncts and self._adjuncts else 0):
            graph = _attach(graph, *pick(self._adjuncts, rng))
        for _ in range(rng.integers(1, 4)):
            quantifiers = {n.word for n in graph.nodes if n.item in (NEGATION, CONJUNCTION)}
            hosts = [
                phrase
                for phrase, _ in self._finder.noun_phrases(graph)
                if self._nouns.get(category(graph, phrase.head))
                and phrase.end - phrase.start < 4
                and phrase.start - 1 not in quantifiers
            ]
            if hosts:
                host = pick(hosts, rng)
                graph = splice(host, pick(self._nouns[category(graph, host.head)], rng))
        return graph


def _reports(frame: Phrase) -> bool:
    """Tells whether a clause is the complement of a verb of saying."""
    item, parent, _, _ = frame.graph.nodes[frame.head]
    return item.kind is Kind.HELD and category(frame.graph, parent) == _COMMUNICATION


def _attach(graph: Graph, adjunct: Phrase, role: str) -> Graph:
    """Adds a prepositional phrase at the end, as a role of the last verb if that can take it."""
    verbs = [index for index, node in enumerate(graph.nodes) if pos(node) == "v"]
    if not verbs or graph.words[-1].text != "." or graph.nodes[-1].word == len(graph.words) - 1:
        return graph
    verb, end = verbs[-1], len(graph.words) - 1
    taken = sum(edge.source == verb and edge.label == role for edge in graph.edges)
    if taken > (role == "Time") or graph.nodes[verb].parent != graph.nodes[-1].parent:
        return graph
    draft = Draft(graph, adjunct.graph)
    draft.copy(HOST, 0, end)
    draft.copy(DONOR, adjunct.start, adjunct.end, {adjunct.box: (HOST, graph.nodes[verb].parent)})
    draft.copy(HOST, end, end + 1)
    draft.edges.append(((HOST, verb), role, (DONOR, adjunct.head)))
    return draft.finish()


def _embed(frame: Phrase, graph: Graph) -> Graph:
    """Puts a whole sentence in the place of a frame's clause. The clause's box stays."""
    box, draft = frame.graph.nodes[frame.head], Draft(frame.graph, graph)
    draft.copy(HOST, 0, frame.start)
    if box.word >= frame.start:
        draft.add((HOST, frame.head), box.item, (HOST, box.parent))
    draft.copy(DONOR, 0, len(graph.words) - 1, {0: (HOST, frame.head)})
    draft.copy(HOST, frame.end, len(frame.graph.words))
    return draft.finish()
