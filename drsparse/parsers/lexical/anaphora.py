"""Finds the antecedents of pronouns, and of repeated names and nouns, across a document.

A mention is represented by its last word. It looks back a fixed number of words, so the time
stays linear in the document's length.
"""

import bisect
import collections
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float, Int

from drsparse.models.word_heads import antecedent_scores
from drsparse.parsers.lexical.bound_referents import is_bound
from drsparse.parsers.lexical.graph import ANA, Edge, Graph, Kind
from drsparse.text.function_words import PRONOUNS

REACH = 110  # Words.
_DISTANCES = np.array([-8, -3, 0, 2, 3, 4, 5, 7, 9, 12, 16, 21, 28, 36, 48, 64, 85])
_SENTENCES = 4
_NO_ENTITIES = ("time.n.08", "quantity.n.01", "day.n.03")
_ROLES = ("Role", "Title")  # What these point at is no second entity.


def pair_features(
    is_pronoun: bool,
    distances: Int[np.ndarray, " candidates"],
    sentences: Int[np.ndarray, " candidates"],
    repeats: Bool[np.ndarray, " candidates"],
) -> Int[np.ndarray, " candidates"]:
    """Returns the kind of each pair of an anaphor and a candidate, or 0 if it cannot be one.

    A pronoun may refer ahead within its sentence. A noun or name only repeats an earlier one.

    Args:
        distances: How many words each candidate is before the anaphor.
        sentences: How many sentences.
        repeats: Whether they have a word in common.
    """
    allowed = (distances > 0) | ((distances < 0) & (sentences == 0) & is_pronoun)
    kinds = np.searchsorted(_DISTANCES, distances, "right") * _SENTENCES
    kinds = 1 + 2 * (kinds + np.clip(sentences, 0, _SENTENCES - 1)) + repeats
    return np.where(allowed & (distances <= REACH) & (repeats | is_pronoun), kinds, 0)


class Mention(NamedTuple):
    """A node that can corefer, its last word, and the words (`keys`) that a repetition shares."""

    node: int
    word: int
    keys: frozenset[str]


def find_mentions(graph: Graph) -> Iterator[Mention]:
    """Yields a mention for each word that brings a noun's node, but for `I`, `you` and times."""
    roles = {edge.target for edge in graph.edges if edge.label in _ROLES}
    latest = -1
    for index, ((kind, head, attributes), _, word, _) in enumerate(graph.nodes):
        if kind is not Kind.REFERENT or ".n." not in head or head in _NO_ENTITIES:
            continue
        if (
            word == latest
            or index in roles
            or any(v in ("speaker", "hearer") for _, v in attributes)
        ):
            continue
        latest, end = word, graph.phrase_end(word)
        texts = [own.text.lower() for own in graph.words[word:end]]
        is_person = head in ("male.n.02", "female.n.02", "person.n.01")
        yield Mention(index, end - 1, frozenset({texts[-1], texts[0] if is_person else texts[-1]}))


def resolve(
    graph: Graph,
    starts: Sequence[int],
    vectors: Float[np.ndarray, "words mention"],
    table: Float[np.ndarray, "features width"],
    threshold: float,
) -> list[Edge]:
    """Returns the anaphoric edges of a document, given the first word of each sentence.

    The mentions of one entity pool their probability, and the edge goes to the likeliest of them.
    An anaphor gets none if that entity is bound inside an earlier sentence.
    """
    mentions = list(find_mentions(graph))
    words = np.array([mention.word for mention in mentions])
    sentences, places = np.searchsorted(starts, words, "right"), words.tolist()
    entities, latest = np.arange(len(mentions)), dict[str, int]()
    targets: dict[int, list[int]] | None = None
    edges = []
    for at, (node, word, keys) in enumerate(mentions):
        is_pronoun = graph.words[word].text.lower() in PRONOUNS
        is_repeated = any(word - latest.get(key, -2 * REACH) <= REACH for key in keys)
        latest.update(dict.fromkeys(keys, word))
        if len(mentions) < 2 or not (is_pronoun or (is_repeated and _is_phrase(graph, node))):
            continue
        near = slice(*(bisect.bisect_left(places, word + step) for step in (-REACH, REACH // 4)))
        repeats = np.array([not keys.isdisjoint(other.keys) for other in mentions[near]])
        features = pair_features(
            is_pronoun, word - words[near], sentences[at] - sentences[near], repeats
        )
        scores = antecedent_scores(vectors[word], vectors[words[near]], features, table)
        weights = np.where(features > 0, np.exp(np.minimum(scores, 50)), 0)
        together = entities[near, None] == entities[near]
        probabilities = together @ weights / (weights.sum() + 1)
        best = int(np.lexsort((weights, probabilities))[-1])
        first = entities[near][best]
        if probabilities[best] <= threshold or first == entities[at]:
            continue
        if sentences[first] < sentences[at] and is_bound(graph, mentions[first].node):
            continue
        targets = _targets(graph) if targets is None else targets
        antecedent = mentions[near][best].node
        if sentences[near][best] < sentences[at] or not _reaches(
            targets, antecedent, node, graph, starts[sentences[at] - 1]
        ):
            edges.append(Edge(node, ANA, antecedent, float(probabilities[best])))
            targets[node].append(antecedent)
            entities[near][together[at - near.start]] = first
    return edges


def _is_phrase(graph: Graph, node: int) -> bool:
    """Tells whether a node comes from a name or noun, not from a word such as `and` or `who`."""
    _, head, attributes = graph.nodes[node].item
    return head != "entity.n.01" and all(value != "?" for _, value in attributes)


def _targets(graph: Graph) -> dict[int, list[int]]:
    """Returns, for each node, the nodes that its edges lead to and those whose parent it is."""
    targets = collections.defaultdict(list)
    for edge in graph.edges:
        targets[edge.source].append(edge.target)
    for index, node in enumerate(graph.nodes[1:], 1):
        targets[node.parent].append(index)
    return targets


def _reaches(
    targets: dict[int, list[int]], start: int, goal: int, graph: Graph, first: int
) -> bool:
    """Tells whether an edge from `goal` to `start` closes a cycle in the sentence at `first`."""
    seen, waiting = {start}, [start]
    while waiting:
        fresh = {
            n for n in targets[waiting.pop()] if n not in seen and graph.nodes[n].word >= first
        }
        seen |= fresh
        waiting += fresh
    return goal in seen
