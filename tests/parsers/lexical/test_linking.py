"""Whatever nodes the tagger picks, and whatever the linker prefers, the meaning is well-formed."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import drsparse
from drsparse.formats import format_meaning
from drsparse.logic.checks.checking import failures
from drsparse.logic.clausal.clauses import Dialect
from drsparse.logic.sbn.anchors import AnchoredMeaning
from drsparse.models.word_heads import PAIR_FEATURES
from drsparse.parsers.lexical import anaphora, clf, documents, sbn
from drsparse.parsers.lexical.graph import ARGUMENTS, BOXES, NEGATION, ROOT, Graph, Item, Kind, Node
from drsparse.parsers.lexical.inventory import Inventory
from drsparse.parsers.lexical.model import Links
from drsparse.parsers.lexical.search import LinkConfig, link, pruned
from drsparse.text.words import Word

CAT = Item(Kind.REFERENT, "cat.n.01")
REFERENTS = [
    CAT,
    Item(Kind.REFERENT, "male.n.02"),
    Item(Kind.REFERENT, "male.n.02", (("Name", "Al"),)),
]
ITEMS = {
    Dialect.SBN: [
        *(Item(Kind.BOX, name) for name in ("NEGATION", "CONTINUATION", "CONTRAST")),
        Item(Kind.HELD, "Proposition"),
        Item(Kind.CONSTANT, "3"),
    ],
    Dialect.PMB2: [
        *(Item(Kind.BOX, name) for name in ("NOT", "IMP", "DIS", "CONTINUATION", "RESULT")),
        *(Item(Kind.SECOND, name) for name in ("IMP", "DIS")),
        Item(Kind.HELD, "PRP"),
        Item(Kind.PRESUPPOSED),
        Item(Kind.PRESUPPOSED),
        Item(Kind.REFERENT),
        Item(Kind.CONSTANT, "3"),
    ],
    Dialect.PMB4: [
        *(Item(Kind.BOX, name) for name in ("NEGATION", "CONTINUATION")),
        Item(Kind.HELD, "Proposition"),
        Item(Kind.PRESUPPOSED, "PRESUPPOSITION"),
    ],
}


def inventory_of(dialect):
    labels = ["Agent", "EQU"] if dialect is Dialect.SBN else ["Agent", "Theme@", "="]
    return Inventory(dialect, frozenset(), labels=labels, label_counts={n: [1, 1] for n in labels})


def random_window(inventory, rng):
    """Returns what the model could: parents and targets of the right kinds, in any order."""
    options = [*REFERENTS, *REFERENTS, *ITEMS[inventory.dialect]]
    items = [CAT, *(options[i] for i in rng.integers(len(options), size=rng.integers(9)))]
    rng.shuffle(order := np.arange(len(items)))
    nodes = [*inventory.preamble, *(Node(items[i], 0, word) for word, i in enumerate(order))]
    kinds = [node.item.kind for node in nodes]

    def ranked(own, wanted, count):
        others = [i for i, kind in enumerate(kinds) if kind in wanted and i != own]
        places = rng.permutation(others)[:count].astype(int).tolist()
        return places, sorted(rng.random(len(places)), reverse=True)

    parents, edges = [], []
    for index, kind in enumerate(kinds):
        holders = {Kind.REFERENT} if kind is Kind.HELD else BOXES
        places, probabilities = ranked(
            index, () if kind in (Kind.ROOT, Kind.DEICTIC) else holders, 3
        )
        parents.append(([*places, 0], [*probabilities, -1]))
        edges.append(ranked(index, ARGUMENTS if kind in ARGUMENTS else (), 2))
    labels = rng.integers(len(inventory.labels), size=(len(nodes), 2, 2)).tolist()
    links = Links(
        *zip(*parents, strict=True),
        *zip(*edges, strict=True),
        labels,
        rng.random((len(nodes), 2, 2)),
        None,
    )
    words = [Word("w", 2 * word, 2 * word + 1) for word in range(len(items))]
    return link(Graph(words, nodes, []), links, inventory, LinkConfig())


@pytest.mark.parametrize("dialect", ITEMS)
@settings(max_examples=400)
@given(seed=st.integers(0, 2**32), windows=st.integers(1, 3))
def test_any_choices_give_a_well_formed_document(dialect, seed, windows):
    inventory, rng = inventory_of(dialect), np.random.default_rng(seed)
    graph = documents.join([random_window(inventory, rng) for _ in range(windows)], inventory)
    is_sbn = dialect is Dialect.SBN
    meaning, notes = sbn.write(graph) if is_sbn else clf.write(graph, dialect)
    notation = "sbn" if is_sbn else "clf"
    assert len(notes) == len(meaning.clauses)
    assert (
        failures(drsparse.read_one(format_meaning(meaning, notation), notation).meaning, dialect)
        == []
    )
    assert sum(clause.symbol == "cat" for clause in meaning.clauses) >= windows


def test_of_two_edges_that_close_a_cycle_the_surer_stays():
    inventory = inventory_of(Dialect.SBN)
    graph = Graph([Word("a", 0, 1)], [*inventory.preamble, Node(CAT, 0, 0), Node(CAT, 0, 0)], [])
    links = Links(
        [[0]] * 3, [[1]] * 3, [[], [2], [1]], [[], [0.7], [0.9]], [[[0]]] * 3, [[[1]]] * 3, None
    )
    assert link(graph, links, inventory, LinkConfig()).edges == [(2, "Agent", 1, 0.9)]


@settings(max_examples=300)
@given(seed=st.integers(0, 2**32), count=st.integers(1, 4))
def test_any_choices_of_antecedents_give_a_well_formed_document_of_separate_scopes(seed, count):
    inventory, rng = inventory_of(Dialect.SBN), np.random.default_rng(seed)
    sentences = [pruned(random_window(inventory, rng)) for _ in range(count)]
    graph = documents.join_sentences(sentences, inventory)
    graph.words[:] = [word._replace(text=rng.choice(["he", "cat"])) for word in graph.words]
    starts = np.cumsum([0, *(len(own.words) for own in sentences[:-1])]).tolist()
    vectors, table = rng.normal(size=(len(graph.words), 8)), rng.normal(size=(PAIR_FEATURES, 2))
    graph.edges.extend(anaphora.resolve(graph, starts, vectors, table, 0.2))
    meaning, notes = sbn.write(graph)
    assert failures(drsparse.read_one(format_meaning(meaning, "sbn"), "sbn").meaning) == []
    depths = [
        len(own.scopes(box)) for own in [anchored(meaning, notes)] for box in own.homes.values()
    ]
    alone = [anchored(*sbn.write(own)) for own in sentences]
    assert sorted(depths) == sorted(len(a.scopes(box)) for a in alone for box in a.homes.values())


def anchored(meaning, notes):
    return AnchoredMeaning(meaning, (note.spans for note in notes))


def test_an_empty_negation_is_left_out_and_does_not_make_the_meaning_false():
    graph = Graph([Word("a", 0, 1)], [ROOT, Node(CAT, 0, 0), Node(NEGATION, 0, 0)], [])
    assert format_meaning(sbn.write(pruned(graph))[0], "sbn") == "cat.n.01"
