"""From labels and annotations to what a model with word heads trains on."""

import itertools

import drsparse
from drsparse.corpora import bank_files
from drsparse.corpora.annotated.sources import SOURCES
from drsparse.formats.pmb.anchored import read_label
from drsparse.logic.clausal.clauses import Dialect
from drsparse.parsers.lexical import documents, sbn
from drsparse.parsers.lexical.graph import Kind
from drsparse.parsers.lexical.inventory import Inventory
from drsparse.tasks.lexical.anchoring import ConstantSplitter, read_anchored
from drsparse.tasks.lexical.annotations import read_passages
from drsparse.tasks.lexical.passages import ROW, Sentence, gather, split_graph
from drsparse.text.tokens import read_words
from tests.annotated_files import FILES
from tests.formats.pmb.test_anchored import LABEL, TEXT


def anchored(text, lines):
    return read_anchored(read_label(text, lines), read_words(text))


def passage_of(corpus):
    [document] = SOURCES[corpus].read(FILES[corpus][1])
    [passage] = read_passages(document, lambda word: 1)
    return passage


def mentions(passage):
    return [(s.graph.words[at].text, n) for s in passage for at, n in sorted(s.entities.items())]


def test_a_constant_from_another_word_is_a_node_on_that_word():
    graph = anchored(TEXT, LABEL)
    [constant] = [node for node in graph.nodes if node.item.kind is Kind.CONSTANT]
    assert (constant.item.head, graph.words[constant.word].text) == ("3", "third")


def test_a_name_and_a_compound_take_their_later_words():
    lines = ['Ada female.n.02 Name "Ada van Lowe"', "hot hot_dog.n.02 User @Ada"]
    assert anchored("Ada van Lowe's hot dog", lines).joined == {1, 2, 5}


def test_anaphora_becomes_entities_and_each_sentence_stands_alone():
    graph = anchored(TEXT, LABEL)
    first, second = split_graph(graph, documents.last_words(TEXT, graph.words))
    entities = [entity for _, entity in mentions((first, second))]
    assert entities[1] == entities[3] and len(set(entities)) == 3
    assert [(node.item.head, node.parent) for node in second.graph.nodes[1:3]] == [
        ("CONTRAST", 0),
        ("entity.n.01", 1),
    ]


def test_the_parsers_joining_gives_the_banks_labels_back_but_for_anaphora():
    written, gold, bare = [], [], Inventory(Dialect.SBN, frozenset())
    for own in itertools.islice(bank_files.constructions(), 0, None, 8):
        graph = anchored(own.text, own.lines)
        sentences = split_graph(graph, documents.last_words(own.text, graph.words))
        written.append(sbn.write(documents.join_sentences([s.graph for s in sentences], bare))[0])
        gold.append(
            sbn.write(graph._replace(edges=[e for e in graph.edges if e.label != "ANA"]))[0]
        )
    assert drsparse.score(written, gold).f1 > 0.998


def test_unaligned_examples_get_the_constant_nodes_that_anchored_ones_have():
    splitter = ConstantSplitter([anchored("many cats", ["cats cat.n.01 Quantity +@many"])] * 2)
    meaning = drsparse.read_one("big.a.01 AttributeOf +1 dog.n.01 Quantity +", "sbn").meaning
    graph = sbn.read(meaning)._replace(words=read_words("many big dogs"))
    bare = splitter.without_constants(graph)
    bare.nodes[1:] = [node._replace(word=word) for word, node in enumerate(bare.nodes[1:], 1)]
    whole = splitter.with_constants(bare, graph)
    assert [node.item.head for node in whole.nodes[1:]] == ["+", "big.a.01", "dog.n.01"]
    assert sbn.write(whole)[0] == meaning


def test_dependencies_and_mentions_land_on_our_words():
    passage = passage_of("gum")
    assert passage[0].syntax[1] == ("NOUN", "nsubj", [4, 6])
    assert mentions(passage) == [("cook", 0), ("She", 0)]
    assert mentions(passage_of("litbank")) == [("Ada", 0), ("aunt", 1), ("she", 0)]
    assert mentions(passage_of("gap")) == [("Ada", 0), ("She", 0)]
    assert passage_of("semcor")[0].senses[0] == (2, 4, "give_up.v.02")


def test_passages_keep_every_sentence_that_fits_a_row_in_order():
    graph = anchored(TEXT, LABEL)._replace(nodes=[])
    sizes = [50, 60, 30, ROW, 10, ROW - 2]
    sentences = [Sentence.of(graph._replace(words=graph.words[:1] * size)) for size in sizes]
    runs = [[len(own.graph.words) for own in run] for run in gather(sentences, lambda word: 1)]
    assert runs == [[50, 60], [30], [10], [ROW - 2]]
