"""What a model with word heads trains on: runs of sentences, with whatever is known of each."""

import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from drsparse.parsers.lexical import anaphora
from drsparse.parsers.lexical.graph import ANA, CONTINUATION, Graph
from drsparse.text.function_words import PRONOUNS
from drsparse.text.words import Word

ROW = 128  # Pieces in a passage, with the two around each sentence.
_TIES = (CONTINUATION, "Proposition")
UNKNOWN = -1  # The entity of a mention that may or may not be the anaphor's.


class Syntax(NamedTuple):
    """A word's part of speech, its enhanced relation to its first head, and all its heads."""

    tag: str
    relation: str
    heads: list[int]


class Sentence(NamedTuple):
    """A sentence's words, and its annotations under their indices.

    Attributes:
        graph: It has no nodes if only the words are known.
        senses: The concept of the words from a start up to an end.
        entities: For the last word of each mention, the number of what it refers to.
        anaphors: The mentions of which it is known whether they have an antecedent.
    """

    graph: Graph
    syntax: dict[int, Syntax]
    senses: list[tuple[int, int, str]]
    entities: dict[int, int]
    anaphors: set[int]

    @classmethod
    def of(cls, graph: Graph) -> "Sentence":
        return cls(graph, {}, [], {}, set())


Passage: TypeAlias = tuple[Sentence, ...]


def gather(sentences: Iterable[Sentence], count: Callable[[Word], int]) -> Iterator[Passage]:
    """Yields runs of sentences that fill a row. One that is longer on its own is left out."""
    run: list[Sentence] = []
    size = nodes = 0
    for sentence in sentences:
        own = 2 + sum(map(count, sentence.graph.words))
        size, nodes = size + own, nodes + len(sentence.graph.nodes)
        if max(size, nodes) > ROW:
            if run:
                yield tuple(run)
            run, size, nodes = [], own, len(sentence.graph.nodes)
        if max(size, nodes) <= ROW:
            run.append(sentence)
    if run:
        yield tuple(run)


def split_graph(graph: Graph, ends: Sequence[int]) -> list[Sentence]:
    """Cuts an aligned graph into sentences, as the parser reads them.

    Anaphoric edges become entities. Other edges between sentences, and the boxes that only
    continue the text, are left out.
    """
    mentions = {mention.node: mention for mention in anaphora.find_mentions(graph)}
    entities = {node: node for node in mentions}
    for source, label, target, _ in graph.edges:
        if label == ANA and source in mentions and target in mentions:
            old, new = entities[source], entities[target]
            entities = {node: new if own == old else own for node, own in entities.items()}
    inner = graph._replace(edges=[edge for edge in graph.edges if edge.label != ANA])
    sentences = [Sentence.of(_part(inner, run)) for run in map(range, [0, *ends], ends)]
    lost = {e.source for e in graph.edges if e.label == ANA and e.target not in mentions}
    for node, mention in mentions.items():
        at = bisect.bisect_right(ends, mention.word)
        word = mention.word - (ends[at - 1] if at else 0)
        sentences[at].entities[word] = entities[node]
        if node not in lost:
            sentences[at].anaphors.add(word)
    return sentences


def only_pronouns(sentence: Sentence) -> Sentence:
    """Keeps only the pronouns as anaphors, since the PMB does not link repeated nouns or names."""
    words = sentence.graph.words
    return sentence._replace(
        anaphors={a for a in sentence.anaphors if words[a].text.lower() in PRONOUNS}
    )


def _part(graph: Graph, run: range) -> Graph:
    """Returns the graph of one sentence of a document, given its run of words."""
    inside = [at for at, node in enumerate(graph.nodes) if not at or node.word in run]
    is_tied = {
        at: node.parent not in inside or (not node.parent and run.start > 0)
        for at, node in enumerate(graph.nodes)
    }
    # A box that only ties the sentence to another is left out, but one that says how is kept.
    kept = [at for at in inside if not (is_tied[at] and graph.nodes[at].item.head in _TIES)]
    return graph.keeping(kept).narrowed(run)
