"""Reads the corpora of a model with word heads into passages."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence

from drsparse.corpora.corpus import Corpus
from drsparse.formats import Entry
from drsparse.logic.clausal.clauses import Dialect
from drsparse.logic.sbn.anchors import DISCOURSE
from drsparse.parsers.lexical import documents
from drsparse.parsers.lexical.graph import Graph
from drsparse.parsers.lexical.inventory import Inventory
from drsparse.tasks.lexical import annotations, examples, passages
from drsparse.tasks.lexical.alignment import align
from drsparse.tasks.lexical.anchoring import ConstantSplitter, in_word_order, read_anchored
from drsparse.tasks.lexical.passages import Passage
from drsparse.tasks.lexical.quantifiers import gather_scope_boxes
from drsparse.text.tokens import read_words
from drsparse.text.words import Word

# The concepts and constants that a template may hold outright, since often no word spells them.
LITERALS = frozenset(
    {
        *("entity.n.01", "person.n.01", "male.n.02", "female.n.02", "location.n.01", "time.n.08"),
        *("quantity.n.01", "measure.n.02", "reason.n.01", "manner.n.01", "day.n.03", "name.n.01"),
        *("more.r.01", "most.r.01", '"now"', '"speaker"', '"hearer"', '"+"', '"-"', '"?"'),
    }
)
_REPLACED = ("CONJUNCTION", "CONSEQUENCE", "PRECONDITION", "ALTERNATION")
_log = logging.getLogger(__name__)


def read_mixture(
    corpora: Sequence[Corpus], inventory: Inventory, count: Callable[[Word], int]
) -> Mapping[Corpus, list[Passage]]:
    """Returns each corpus's training passages. What `inventory` has counted guides alignment."""
    anchored = {
        corpus: [(e, read_anchored(e, read_words(e.text or ""))) for e in corpus.entries("train")]
        for corpus in corpora
        if corpus.has("label")
    }
    graphs = [graph for pairs in anchored.values() for _, graph in pairs]
    splitter = ConstantSplitter(graphs)
    if not inventory.picks:
        inventory = Inventory(inventory.dialect, inventory.literals)
        inventory.learn(graphs)
    read = {}
    for corpus in corpora:
        if corpus.has("document"):
            own = (annotations.read_passages(each, count) for each in corpus.documents("train"))
        else:
            pairs = anchored.get(corpus) or _aligned(corpus, inventory, splitter)
            own = (_passages(corpus, entry, graph, count) for entry, graph in pairs)
        read[corpus] = [passage for group in own for passage in group]
    return read


def _passages(
    corpus: Corpus, entry: Entry, graph: Graph, count: Callable[[Word], int]
) -> Iterator[Passage]:
    """Yields the passages of one example, or none for PMB gold that breaks the guidelines."""
    sentences = passages.split_graph(graph, documents.last_words(entry.text or "", graph.words))
    if not corpus.has("label"):
        sentences = list(map(passages.only_pronouns, sentences))
    if corpus.is_pmb and not all(_follows_guidelines(own.graph) for own in sentences):
        return iter(())
    runs = list(passages.gather(sentences, count))
    if corpus.release == "own" and sum(map(len, runs)) < len(sentences):
        cause = f"it has over {passages.ROW - 2} word pieces or {passages.ROW} nodes"
        _log.warning("left out a sentence of example %s: %s", (entry.id or "").lstrip("0"), cause)
    return iter(runs)


def _aligned(
    corpus: Corpus, inventory: Inventory, splitter: ConstantSplitter
) -> list[tuple[Entry, Graph]]:
    """Returns a corpus's training examples, aligned by EM and then as the bank's labels are."""
    pairs = examples.read_pairs(corpus.entries("train"), Dialect.SBN, not corpus.is_pmb)
    aligned = align([splitter.without_constants(graph) for _, graph in pairs], inventory)
    if lost := aligned.count(None):
        _log.warning("left out %d examples with more nodes than their words can bring", lost)
    return [
        (
            entry,
            in_word_order(_on_connectives(gather_scope_boxes(splitter.with_constants(own, graph)))),
        )
        for (entry, graph), own in zip(pairs, aligned, strict=True)
        if own
    ]


def _on_connectives(graph: Graph) -> Graph:
    """Moves a CONTINUATION off the last sentence's stop, and onto a free comma, as in the bank."""
    nodes, taken = list(graph.nodes), {node.word for node in graph.nodes} | graph.joined
    for at, (item, _, word, _) in enumerate(graph.nodes):
        if item.head not in DISCOURSE:
            continue
        inside = min((node.word for node in graph.nodes if node.parent == at), default=word)
        between = (graph.words[place].text for place in range(word, inside))
        if any(text in ".!?" for text in between):
            nodes[at] = nodes[at]._replace(word=inside)
        elif word == inside and word - 1 not in taken and graph.words[word - 1].text in ",;:":
            nodes[at] = nodes[at]._replace(word=word - 1)
    return graph._replace(nodes=nodes)


def _follows_guidelines(graph: Graph) -> bool:
    """Tells whether a PMB graph has only forms that the meaning bank's guidelines allow.

    The PMB writes conditionals and late quantifiers in other ways, and sometimes puts a following
    sentence inside a negation or modal.
    """
    for item, parent, _, _ in graph.nodes:
        is_captured = item.head in DISCOURSE and graph.nodes[parent].item.is_embedded_box
        if item.head in _REPLACED or is_captured:
            return False
    return True
