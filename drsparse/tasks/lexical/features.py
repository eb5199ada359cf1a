"""Turns an aligned graph into the arrays that the model learns from, with noise."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from drsparse.corpora.pipeline import Arrays
from drsparse.parsers.lexical import spelling
from drsparse.parsers.lexical.documents import WINDOW
from drsparse.parsers.lexical.fillers import FILLER_FEATURES, Candidates, find_slot
from drsparse.parsers.lexical.graph import Graph
from drsparse.parsers.lexical.inventory import abstract, slots
from drsparse.parsers.lexical.model import MAX_EDGES, Lexical
from drsparse.parsers.lexical.pieces import Pieces
from drsparse.parsers.lexical.sources import Source
from drsparse.settings import Settings, Share
from drsparse.text.words import Word

_CANDIDATES = 3 * WINDOW
NODE_ARRAYS = ("items", "words", "pieces", "parents", "targets", "labels")
FILLER_ARRAYS = ("slots", "nodes", "right", "features", "glosses", "overlaps")
LENGTHS = {
    **{f"encoder_{name}": WINDOW for name in ("templates", "shown", "vectors", "features")},
    **{f"node_{name}": WINDOW for name in NODE_ARRAYS},
    **{f"filler_{name}": _CANDIDATES for name in FILLER_ARRAYS},
}


class Choice(NamedTuple):
    """A slot's candidates and its right value. `place` is the node or piece that asks for it."""

    place: int
    options: Candidates
    value: str


@dataclasses.dataclass(frozen=True)
class Noise(Settings):
    """Data augmentation: the share of examples, or of words, that are changed in each way.

    Attributes:
        recombined: Made longer with phrases of other examples. Only SBN is.
        unpunctuated: Without their last punctuation mark.
        hidden_words: Words of which the encoder gets only the features.
    """

    recombined: Share = 0.35
    lower_case: Share = 0.06
    upper_case: Share = 0.02
    unpunctuated: Share = 0.08
    hidden_words: Share = 0.08


def featurise(
    model: Lexical, graph: Graph, noise: Noise, rng: np.random.Generator
) -> Arrays | None:
    """Returns the training arrays of a graph, with noise.

    A graph that is too long, or has a template that the model lacks, gives `None`.
    """
    graph = unpunctuated(recase(graph, draw_case(noise, rng)), noise, rng)
    source, (items, templates) = model.source(graph.words), model.index.encode(graph)
    if len(source.ids) > WINDOW or len(graph.nodes) > WINDOW or 0 in templates:
        return None
    return {
        **tagger_features(source, graph.words, templates, model.pieces, noise, rng),
        **node_features(model, graph, items, source),
        **filler_features(model, graph.words, node_choices(model, graph, items), _CANDIDATES),
    }


def node_features(model: Lexical, graph: Graph, items: list[int], source: Source) -> Arrays:
    """Returns what the linker reads of each node, and its parent and edges."""
    targets, labels = np.zeros((2, len(graph.nodes), MAX_EDGES), np.int32)
    counts = [0] * len(graph.nodes)
    for node, label, target, _ in graph.edges:
        if counts[node] < MAX_EDGES:
            targets[node, counts[node]], labels[node, counts[node]] = (
                target,
                model.index.labels[label] + 1,
            )
            counts[node] += 1
    words = np.array([node.word + 1 for node in graph.nodes], np.int32)
    return {
        "node_items": np.array(items, np.int32),
        "node_words": words,
        "node_pieces": np.array([0, *source.firsts], np.int32)[words],
        "node_parents": np.array([node.parent for node in graph.nodes], np.int32),
        "node_targets": targets,
        "node_labels": labels,
    }


def tagger_features(
    source: Source,
    words: Sequence[Word],
    templates: Sequence[int],
    pieces: Pieces,
    noise: Noise,
    rng: np.random.Generator,
) -> Arrays:
    """Returns the arrays that train the tagger on one text: its inputs and its gold templates.

    `encoder_shown` is a random part of the gold templates. The tagger's later pass is given those,
    and learns to predict the others. `noise` hides the vectors of some words.
    """
    by_piece, vectors = np.zeros(len(source.ids), np.int32), pieces.vectors(source.ids)
    by_piece[source.firsts] = templates
    for word, start, end in zip(words, source.firsts, [*source.firsts[1:], -1], strict=True):
        if len(word.text) > 3 and rng.random() < noise.hidden_words:
            vectors[start:end] = 0
    return {
        "encoder_templates": by_piece,
        "encoder_shown": by_piece * (rng.random(len(by_piece)) < rng.uniform(0.3, 0.8)),
        "encoder_vectors": vectors,
        "encoder_features": np.array(source.features, np.int32),
    }


def draw_case(noise: Noise, rng: np.random.Generator) -> Callable[[str], str] | None:
    """Draws the function that changes an example's letter case, or `None` to keep it."""
    if (draw := rng.random()) >= noise.lower_case + noise.upper_case:
        return None
    return str.lower if draw < noise.lower_case else str.upper


def recased(words: list[Word], case: Callable[[str], str] | None) -> list[Word]:
    return [word._replace(text=case(word.text)) for word in words] if case else words


def recase(graph: Graph, case: Callable[[str], str] | None) -> Graph:
    return graph._replace(words=recased(graph.words, case))


def unpunctuated(graph: Graph, noise: Noise, rng: np.random.Generator) -> Graph:
    """Sometimes removes a graph's final punctuation mark, if no node belongs to it."""
    last = len(graph.words) - 1
    is_bare = last and all(node.word < last for node in graph.nodes) and last not in graph.joined
    if is_bare and graph.words[-1].text in ".!?" and rng.random() < noise.unpunctuated:
        return graph._replace(words=graph.words[:-1])
    return graph


def node_choices(model: Lexical, graph: Graph, items: list[int]) -> Iterator[Choice]:
    """Yields the candidates and the right value of each slot of each node."""
    filled = {node.word for node in graph.nodes}
    for index, (node, item) in enumerate(zip(graph.nodes, items, strict=True)):
        shape, values = abstract(node.item, model.inventory.literals)
        for name, value in zip(slots(shape), values, strict=True):
            slot = find_slot(graph, filled, node.word, item, name)
            yield Choice(index, model.fillers.candidates(slot, value), value)


def filler_features(
    model: Lexical, words: Sequence[Word], choices: Iterable[Choice], room: int
) -> Arrays:
    """Returns the arrays of the slots' candidates, up to `room` of them.

    A slot is left out unless it has several candidates, with the right one among them.
    """
    rows, synsets = [(0, 0, 0)], [""]  # Packing needs one, and slot 0 counts as none.
    features = [np.zeros((1, FILLER_FEATURES), np.int32)]
    for place, options, value in choices:
        if 1 < len(options.values) <= room - len(rows):
            wanted = spelling.comparable(value)
            if any(right := [wanted == spelling.comparable(own) for own in options.values]):
                rows += [(len(features), place, is_right) for is_right in right]
                synsets += options.synsets
                features.append(options.features)
    glosses, columns = model.fillers.glosses(synsets), np.array(rows, np.int32).T
    return {
        **dict(zip(("filler_slots", "filler_nodes", "filler_right"), columns, strict=True)),
        "filler_features": np.concatenate(features),
        "filler_glosses": glosses,
        "filler_overlaps": glosses
        @ model.pieces.mean_direction([word.text.lower() for word in words]),
    }
