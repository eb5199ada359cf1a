"""Fills each open slot of a window's nodes with the candidate that the model scores highest."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np
from jaxtyping import Float

from drsparse.models.lexical import filler_scores
from drsparse.parsers.lexical.fillers import Candidates, find_slot
from drsparse.parsers.lexical.graph import Graph, Item, Kind, Node
from drsparse.parsers.lexical.inventory import fill, slots
from drsparse.parsers.lexical.model import Lexical
from drsparse.text import times


def fill_slots(
    graph: Graph,
    model: Lexical,
    queries: Float[np.ndarray, "nodes query"],
    table: Float[np.ndarray, "features width"],
) -> Graph:
    """Returns the graph with every slot filled.

    Each node's confidence is multiplied by the probabilities of its fillers.

    Args:
        queries: Each node's vector, with which the candidates for its slots are scored.
        table: The vectors of the candidates' features.
    """
    nodes, filled = list(graph.nodes), {node.word for node in graph.nodes}
    open_slots: dict[int, list[Candidates]] = {}
    for at, (item, _, word, confidence) in enumerate(nodes):
        if item.kind is Kind.REFERENT and (date := times.date_parts(graph.words[word].text)):
            # Its figures say which parts it has, whatever template the word picked.
            nodes[at] = Node(Item(item.kind, "time.n.08", tuple(date.items())), 0, word, confidence)
        elif names := slots(item):
            found = (find_slot(graph, filled, word, model.index.items[item], n) for n in names)
            open_slots[at] = list(map(model.fillers.candidates, found))
    choices = [(at, own) for at, each in open_slots.items() for own in each if len(own.values) > 1]
    picks = _picks(graph, model, choices, queries, table)
    for at, each in open_slots.items():
        (item, _, word, confidence), values = nodes[at], []
        for options in each:
            best, probability = next(picks) if len(options.values) > 1 else (0, 1.0)
            values.append(options.values[best] if options.values else "")
            confidence *= probability
        nodes[at] = Node(fill(item, values), 0, word, confidence)
    return graph._replace(nodes=nodes)


def _picks(
    graph: Graph,
    model: Lexical,
    choices: Sequence[tuple[int, Candidates]],
    queries: np.ndarray,
    table: np.ndarray,
) -> Iterator[tuple[int, float]]:
    """Scores all slots at once, and yields the best candidate of each with its probability."""
    sizes = [len(options.values) for _, options in choices]
    glosses = model.fillers.glosses([key for _, options in choices for key in options.synsets])
    scores = filler_scores(
        queries[np.repeat([node for node, _ in choices], sizes)],
        table,
        np.concatenate([options.features for _, options in choices]),
        glosses,
        glosses @ model.pieces.mean_direction([word.text.lower() for word in graph.words]),
    )
    for start, end in itertools.pairwise(itertools.accumulate(sizes, initial=0)):
        best = int((own := scores[start:end]).argmax())
        yield best, 1 / float(np.exp(own - own[best]).sum())
