"""Calibrates the model's probabilities, so that of the facts given 0.9, nine in ten are right."""

import dataclasses
import math
from collections.abc import Sequence
from typing import NamedTuple

from drsparse.parsers.lexical.graph import Edge, Graph, Node
from drsparse.parsers.lexical.model import PICKED, Links

_TINY = 1e-30


def log_odds(probability: float) -> float:
    return math.log(max(probability, _TINY) / max(1 - probability, 1e-6))


class Scaling(NamedTuple):
    """Platt's scaling: a line through the log-odds of a probability."""

    slope: float = 1.0
    intercept: float = 0.0

    def __call__(self, probability: float) -> float:
        return 1 / (1 + math.exp(min(-self.slope * log_odds(probability) - self.intercept, 500)))


@dataclasses.dataclass(frozen=True)
class Calibration:
    """The scaling of each kind of confidence, as `scripts/calibrate.py` fits it.

    The default changes nothing.

    Attributes:
        nodes: For a concept with its constants, or a box.
        edges: For a role between two nodes.
        sentences: For a sentence's having the right nodes, boxes and links.
    """

    nodes: Scaling = Scaling()  # noqa: RUF009
    edges: Scaling = Scaling()  # noqa: RUF009
    sentences: Scaling = Scaling()  # noqa: RUF009

    def of_facts(self, graph: Graph, templates: Sequence[float]) -> Graph:
        """Returns a linked graph with calibrated confidences.

        An edge's probability is first multiplied by those of its two nodes' `templates`.
        """
        return graph._replace(
            nodes=[
                Node(item, parent, word, self.nodes(own)) for item, parent, word, own in graph.nodes
            ],
            edges=[
                Edge(source, label, target, self.edges(own * templates[source] * templates[target]))
                for source, label, target, own in graph.edges
            ],
        )

    def of_sentence(self, templates: Sequence[Sequence[float]], links: Links) -> float:
        """Returns the confidence that a whole sentence is right.

        It is the calibrated product of the probabilities of its templates, parents and edges.
        """
        total = math.prod(word[PICKED] for word in templates)
        total *= math.prod(own[0] for own in links.parent_confidences if own[0] > 0)
        edges = (p for own in links.edge_confidences for p in own if p > 0.02)
        return self.sentences(total * math.prod(max(p, 1 - p) for p in edges))
