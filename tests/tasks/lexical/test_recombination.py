"""Quantifiers' boxes, and the examples that are put together from others."""

import numpy as np
import pytest

import drsparse
from drsparse.formats import format_meaning
from drsparse.logic.checks.checking import failures
from drsparse.logic.clausal.clauses import Dialect
from drsparse.parsers.lexical import sbn
from drsparse.parsers.lexical.graph import BOXES
from drsparse.parsers.lexical.inventory import abstract, slots
from drsparse.parsers.lexical.spelling import spelt_by
from drsparse.tasks.lexical.phrases import PhraseFinder
from drsparse.tasks.lexical.quantifiers import gather_scope_boxes
from drsparse.tasks.lexical.recombination import Recombiner
from drsparse.text.tokens import read_words
from tests.tasks.lexical.aligning import windows

pytestmark = pytest.mark.xdist_group("lexical recombination")


def aligned(text, meaning, words):
    graph = sbn.read(drsparse.read_one(meaning, "sbn").meaning)
    nodes = [node._replace(word=word) for node, word in zip(graph.nodes, [-1, *words], strict=True)]
    return graph._replace(words=read_words(text), nodes=nodes)


def written(graph):
    return " ".join(word.text for word in graph.words), format_meaning(sbn.write(graph)[0], "sbn")


def box_words(graph):
    return [graph.words[n.word].text for n in graph.nodes[1:] if n.item.kind in BOXES]


@pytest.mark.parametrize(
    ("text", "meaning", "words", "expected"),
    [
        (
            "All dogs bark.",
            "NEGATION <1 dog.n.01 NEGATION <1 bark.v.04 Agent -1",
            [0, 1, 2, 2],
            ["All", "All"],
        ),
        (
            "Dogs bark.",
            "NEGATION <1 dog.n.01 NEGATION <1 bark.v.04 Agent -1",
            [0, 0, 1, 1],
            ["Dogs", "Dogs"],
        ),
        (
            "It rains or snows.",
            "NEGATION <1 NEGATION <1 rain.v.01 NEGATION <2 snow.v.01",
            [0, 1, 1, 2, 3],
            ["or", "or", "or"],
        ),
        ("If it rains, it pours.", "rain.v.01 CONSEQUENCE <1 pour.v.05", [2, 4, 5], ["If"]),
        ("It is not red.", "NEGATION <1 time.n.08 red.a.01 Time -1", [1, 1, 3], ["not"]),
        ("It can't rain.", "NEGATION <1 POSSIBILITY <1 rain.v.01", [1, 1, 3], ["n't", "n't"]),
        (
            "No dog never barks.",
            "NEGATION <1 dog.n.01 NEGATION <1 bark.v.04 Agent -1",
            [0, 1, 2, 3],
            ["No", "never"],
        ),
    ],
)
def test_a_quantifier_brings_all_its_boxes_and_means_the_same(text, meaning, words, expected):
    graph = gather_scope_boxes(aligned(text, meaning, words))
    assert box_words(graph) == expected
    assert written(graph)[1] == meaning


@pytest.fixture(scope="module")
def gold(corpora):
    return windows(drsparse.read(corpora / "pmb/5.1.0/seq2seq/en/dev/standard.sbn"), Dialect.SBN)


def test_a_subject_that_sbn_writes_after_always_goes_back_to_its_word():
    meaning = "NEGATION <1 time.n.08 NEGATION <1 male.n.02 lie.v.05 Agent -1"
    graph = gather_scope_boxes(aligned("He always lies.", meaning, [1, 1, 1, 1, 2]))
    assert [node.item.head for node in graph.nodes if node.word == 0] == ["male.n.02"]
    assert written(graph)[1] == meaning


def test_a_subject_and_a_tense_that_sbn_writes_after_not_go_back_to_their_words():
    meaning = "NEGATION <1 entity.n.01 time.n.08 rain.v.01 EQU -2 Time -1"
    graph = gather_scope_boxes(aligned("It is not raining.", meaning, [2, 3, 3, 3]))
    heads = [(node.word, node.item.head) for node in graph.nodes[1:]]
    assert heads == [(0, "entity.n.01"), (1, "time.n.08"), (2, "NEGATION"), (3, "rain.v.01")]


def assert_well_formed_and_aligned(graphs, inventory):
    spelt = []
    for graph in graphs:
        assert failures(sbn.write(graph)[0]) == []
        for node in graph.nodes:
            item, values = abstract(node.item, inventory.literals)
            for slot, value in zip(slots(item), values, strict=True):
                spelt.append(spelt_by(graph.words, slot, value)[node.word] > 0)
    assert np.mean(spelt) > 0.9


def test_recombined_sentences_are_longer_well_formed_and_still_aligned(gold):
    graphs, inventory = gold
    recombiner, rng = Recombiner(graphs, PhraseFinder(graphs)), np.random.default_rng(0)
    grown = [recombiner.grow(graph, rng) for graph in graphs]
    assert sum(len(g.words) for g in grown) > 1.5 * sum(len(g.words) for g in graphs)
    assert_well_formed_and_aligned(grown, inventory)
