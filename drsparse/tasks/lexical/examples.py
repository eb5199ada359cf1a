"""Turns a corpus's texts and meanings into aligned graphs, each the size of a window."""

import bisect
import collections
import logging
from collections.abc import Callable, Iterator, Sequence

from drsparse.corpora.examples import MAX_WORDS
from drsparse.errors import DrsparseError
from drsparse.formats import Entry, Note
from drsparse.logic.checks.checking import failures
from drsparse.logic.clausal.clauses import Clauses, Dialect, is_concept, quoted
from drsparse.logic.clausal.signatures import with_known_roles
from drsparse.logic.flattening import to_clauses
from drsparse.logic.sbn.anchors import DISCOURSE
from drsparse.logic.sbn.sbn_shaping import to_sbn
from drsparse.parsers.lexical import clf_reader, documents, sbn
from drsparse.parsers.lexical.graph import Graph, Kind, Node
from drsparse.parsers.lexical.inventory import MAX_ITEMS, Inventory, abstract, slots
from drsparse.parsers.lexical.spelling import spelt_by
from drsparse.tasks.lexical.alignment import align
from drsparse.tasks.lexical.quantifiers import gather_scope_boxes
from drsparse.text.tokens import read_words
from drsparse.text.words import Word

_LITERAL_SHARE = 1 / 500  # Of all examples, in which a literal is spelt by no word.
_MAX_LITERALS = 48
_log = logging.getLogger(__name__)


def read_pairs(
    entries: Sequence[Entry], dialect: Dialect, own_roles: bool
) -> list[tuple[Entry, Graph]]:
    """Returns the well-formed examples with their graphs, which are aligned if their clauses are.

    Args:
        entries: Texts with meanings.
        dialect: That of the model.
        own_roles: Whether to keep meanings with roles that the PMB does not have.
    """
    graphs = []
    for entry in entries:
        words = read_words(entry.text or "")
        if len(words) > 2 * MAX_WORDS:  # These words are finer than those that the limit counts.
            raise DrsparseError(f"example {entry.id} has over {MAX_WORDS:,} words; split it")
        meaning = (
            to_sbn(entry.meaning, own_roles).meaning
            if dialect is Dialect.SBN
            else to_clauses(entry.meaning)
        )
        if failures(with_known_roles(meaning, dialect) if own_roles else meaning, dialect):
            continue
        if words and any(map(is_concept, meaning.clauses)):
            is_sbn = dialect is Dialect.SBN
            graph = sbn.read(meaning) if is_sbn else _clauses(entry, meaning, words)
            graphs.append((entry, graph._replace(words=words)))
    if len(graphs) < len(entries):
        _log.warning(
            "left out %d of %d examples as ill-formed", len(entries) - len(graphs), len(entries)
        )
    return graphs


def _clauses(entry: Entry, meaning: Clauses, words: list[Word]) -> Graph:
    """Returns the graph of clauses, aligned by the corpus's own spans if they fit the text."""
    graph, spans = clf_reader.read(meaning, entry.notes or _in_order(meaning))
    if not _fits(entry.text or "", meaning, entry.notes):
        return graph._replace(words=words)
    ends = [word.end for word in words]
    nodes, covered = [], set[int]()
    for node, (start, end) in zip(graph.nodes, spans, strict=True):
        if node.item.kind not in (Kind.ROOT, Kind.DEICTIC):
            node = node._replace(word=min(bisect.bisect_right(ends, start), len(words) - 1))
            covered.update(range(node.word + 1, min(bisect.bisect_left(ends, end) + 1, len(words))))
        nodes.append(node)
    return Graph(words, nodes, graph.edges, frozenset(covered - {node.word for node in nodes}))


def _in_order(meaning: Clauses) -> list[Note]:
    """Makes up spans that only order the clauses, by the first clause about each subject."""
    places: dict[str, int] = {}
    subjects = [c.arguments[-1] if is_concept(c) else c.arguments[0] for c in meaning.clauses]
    return [Note(((places.setdefault(name, len(places)),) * 2,)) for name in subjects]


def _fits(text: str, meaning: Clauses, notes: Sequence[Note]) -> bool:
    """Tells whether most alignments point at the word that they name."""
    checks = [
        text[note.spans[0][0] :].startswith(comment[:2])
        for comment, note in zip(meaning.comments, notes, strict=False)
        if note.spans
    ]
    return sum(checks) > 0.8 * len(checks)


def find_literals(graphs: Sequence[Graph]) -> frozenset[str]:
    """Returns the concepts and constants that most often stand where no word spells them."""
    unspelt, totals = collections.Counter[str](), collections.Counter[str]()
    for graph in graphs:
        for node in graph.nodes:
            item, values = abstract(node.item, frozenset())
            for slot, value in zip(slots(item), values, strict=True):
                totals[name := value if slot.islower() else quoted(value)] += 1
                unspelt[name] += not any(spelt_by(graph.words, slot, value))
    least = max(2, _LITERAL_SHARE * len(graphs))
    commonest = unspelt.most_common(_MAX_LITERALS)
    return frozenset(name for name, count in commonest if count >= max(least, totals[name] / 3))


def aligned_windows(
    graphs: Sequence[Graph], inventory: Inventory, count: Callable[[Word], int]
) -> list[list[Graph]]:
    """Aligns the graphs that need it, and returns the windows of each.

    `count` gives the pieces of a word.
    """
    learned = iter(align([graph for graph in graphs if graph.nodes[-1].word < 0], inventory))
    groups = []
    for graph in graphs:
        aligned = next(learned) if graph.nodes[-1].word < 0 else graph
        windows = _cut(aligned, count) if aligned else []
        is_sbn = inventory.dialect is Dialect.SBN
        groups.append(list(filter(fits, map(gather_scope_boxes, windows) if is_sbn else windows)))
    if lost := groups.count([]):
        _log.warning("left out %d examples with more nodes than their words can bring", lost)
    return groups


def fits(graph: Graph) -> bool:
    """Tells whether a graph has nodes, and no more than a window or any one template can hold."""
    runs = collections.Counter(node.word for node in graph.nodes if node.word >= 0)
    return 0 < max(runs.values(), default=0) <= MAX_ITEMS and len(graph.nodes) <= documents.WINDOW


def _cut(graph: Graph, count: Callable[[Word], int]) -> Iterator[Graph]:
    """Cuts a document as the parser will, without the relations and edges between its windows."""
    if sum(map(count, graph.words)) <= documents.WINDOW - 2:
        yield graph
        return
    text = [" "] * graph.words[-1].end
    for spelling, start, end in graph.words:
        text[start:end] = spelling.ljust(end - start, "_")[: end - start]
    for run in documents.windows("".join(text), graph.words, count):
        inside = [index for index, n in enumerate(graph.nodes) if n.word < 0 or n.word in run]
        kept = [index for index in inside if not _leads_in(graph.nodes[index], run, inside)]
        yield graph.keeping(kept).narrowed(run)


def _leads_in(node: Node, run: range, inside: list[int]) -> bool:
    """Tells whether a node is a box that ties its window to another."""
    if node.item.kind is Kind.HELD:
        return node.parent not in inside
    return node.item.head in DISCOURSE and node.word <= run.start + 1
