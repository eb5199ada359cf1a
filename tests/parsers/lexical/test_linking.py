"""Whatever nodes the tagger picks, and whatever the linker prefers, the meaning is well-formed."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import drsparse
from drsparse.formats import format_meaning
from drsparse.logic.checking import failures
from drsparse.logic.clauses import Dialect
from drsparse.parsers.lexical import clf, documents, sbn
from drsparse.parsers.lexical.graph import ARGUMENTS, BOXES, NEGATION, Graph, Item, Kind, Node
from drsparse.parsers.lexical.inventory import Inventory
from drsparse.parsers.lexical.model import Links
from drsparse.parsers.lexical.search import LinkConfig, link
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


def random_window(inventory, chance):
    """Returns what the model could: parents and targets of the right kinds, in any order."""
    options = [*REFERENTS, *REFERENTS, *ITEMS[inventory.dialect]]
    items = [CAT, *(options[i] for i in chance.integers(len(options), size=chance.integers(9)))]
    chance.shuffle(order := np.arange(len(items)))
    nodes = [*inventory.preamble, *(Node(items[i], 0, word) for word, i in enumerate(order))]
    kinds = [node.item.kind for node in nodes]

    def ranked(own, wanted, count):
        others = [i for i, kind in enumerate(kinds) if kind in wanted and i != own]
        places = chance.permutation(others)[:count].astype(int).tolist()
        return places, sorted(chance.random(len(places)), reverse=True)

    parents, edges = [], []
    for index, kind in enumerate(kinds):
        holders = {Kind.REFERENT} if kind is Kind.HELD else BOXES
        places, chances = ranked(index, () if kind in (Kind.ROOT, Kind.DEICTIC) else holders, 3)
        parents.append(([*places, 0], [*chances, -1]))
        edges.append(ranked(index, ARGUMENTS if kind in ARGUMENTS else (), 2))
    labels = chance.integers(len(inventory.labels), size=(len(nodes), 2, 2)).tolist()
    links = Links(
        *zip(*parents, strict=True),
        *zip(*edges, strict=True),
        labels,
        chance.random((len(nodes), 2, 2)),
        None,
    )
    words = [Word("w", 2 * word, 2 * word + 1) for word in range(len(items))]
    return link(Graph(words, nodes, []), links, inventory, LinkConfig())


@pytest.mark.parametrize("dialect", ITEMS)
@settings(max_examples=400)
@given(seed=st.integers(0, 2**32), windows=st.integers(1, 3))
def test_any_choices_give_a_well_formed_document(dialect, seed, windows):
    inventory, chance = inventory_of(dialect), np.random.default_rng(seed)
    graph = documents.join([random_window(inventory, chance) for _ in range(windows)], inventory)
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


def test_a_verb_goes_into_the_negation_of_its_argument():
    inventory = inventory_of(Dialect.SBN)
    nodes = [Node(item, 0, 0) for item in (Item(Kind.REFERENT, "be.v.03"), NEGATION, CAT)]
    graph = Graph([Word("a", 0, 1)], [*inventory.preamble, *nodes], [])
    parents, targets, chances = [[0], [0], [0], [2]], [[], [3], [], []], [[], [0.9], [], []]
    links = Links(parents, [[1]] * 4, targets, chances, [[[0]]] * 4, [[[1]]] * 4, None)
    meaning, _ = sbn.write(link(graph, links, inventory, LinkConfig()))
    assert format_meaning(meaning, "sbn") == "NEGATION <1 be.v.03 Agent +1 cat.n.01"
