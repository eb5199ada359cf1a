"""Tells which referents end with their scope, so that no later sentence can refer to them.

After *Tom has no car*, linking *it* to the car would move the car out of the negation, and the text
would come to say that there is one.
"""

from drsparse.logic.sbn.anchors import CONJUNCTION
from drsparse.parsers.lexical.graph import Graph, Kind
from drsparse.text.function_words import DEFINITE_DETERMINERS, INDEFINITE_DETERMINERS, PRONOUNS
from drsparse.text.words import lookup_form


def is_bound(graph: Graph, node: int) -> bool:
    """Tells whether a node is an indefinite in a negation, a conditional, a modal or a disjunct."""
    box = graph.nodes[graph.nodes[node].parent]
    while box.item.head == CONJUNCTION:
        box = graph.nodes[box.parent]
    return box.item.is_embedded_box and not _is_definite(graph, node)


def _is_definite(graph: Graph, node: int) -> bool:
    """Tells whether a node is a name or a pronoun, or its noun follows *the*, *her* or the like.

    The search for the determiner ends at a verb, and at a word that opens a box.
    """
    (_, _, attributes), _, word, _ = graph.nodes[node]
    if graph.words[word].text.lower() in PRONOUNS or "Name" in dict(attributes):
        return True
    earlier = (graph.nodes[index] for index in range(node - 1, 0, -1))
    stop = next((n.word for n in earlier if n.item.kind is Kind.BOX or ".v." in n.item.head), 0)
    before = (lookup_form(own.text) for own in graph.words[stop:word][::-1])
    determiners = DEFINITE_DETERMINERS | INDEFINITE_DETERMINERS
    return next((text for text in before if text in determiners), "") in DEFINITE_DETERMINERS
