import dataclasses

import numpy as np
import pytest

import drsparse
from drsparse.corpora.pairs import with_raw_texts
from drsparse.formats import read_file
from drsparse.logic.checking import failures
from drsparse.logic.clauses import Dialect
from drsparse.parsers.lexical import sbn
from drsparse.parsers.lexical.graph import Kind
from drsparse.parsers.lexical.inventory import Inventory, abstract, slots
from drsparse.parsers.lexical.spelling import spelt_by
from drsparse.tasks.lexical import examples
from drsparse.tasks.lexical.alignment import align
from drsparse.tasks.lexical.recombination import Recombiner

pytestmark = pytest.mark.xdist_group("lexical examples")


def windows(entries, dialect):
    graphs = examples.read_graphs(entries, dialect, own_roles=False)
    inventory = Inventory(dialect, examples.find_literals(graphs))
    groups = examples.aligned_windows(graphs, inventory, lambda word: 1)
    return [window for group in groups for window in group], inventory


def test_learned_alignments_agree_with_the_corpus(corpora):
    file = corpora / "pmb/2.2.0/en/gold/dev.txt"
    entries = with_raw_texts(read_file(file), file.with_suffix(".txt.raw").read_text(), file)
    gold, inventory = windows(entries, Dialect.PMB2)
    bare = [g._replace(nodes=[node._replace(word=-1) for node in g.nodes]) for g in gold]
    agreed = [
        ours.word == theirs.word
        for learned, graph in zip(align(bare, inventory), gold, strict=True)
        for ours, theirs in zip(learned.nodes, graph.nodes, strict=True)
        if theirs.item.kind is Kind.REFERENT
    ]
    assert np.mean(agreed) > 0.9


def test_clauses_without_alignments_are_aligned_too():
    entry = drsparse.read_one(
        '%%% The cat purrs.\nb1 REF x1\nb1 cat "n.01" x1\n'
        'b2 REF e1\nb2 purr "v.01" e1\nb2 Agent e1 x1'
    )
    [graph], _ = windows([dataclasses.replace(entry, id="1")], Dialect.PMB2)
    assert [node.word for node in graph.nodes if node.item.kind is Kind.REFERENT] == [1, 2]


def test_a_long_document_is_cut_into_windows_that_keep_its_concepts(corpora):
    entries = drsparse.read(corpora / "pmb/long-dev/long-dev.sbn")[:5]
    graphs, _ = windows(entries, Dialect.SBN)
    concepts = sum(c.symbol == "REF" for entry in entries for c in entry.meaning.clauses)
    assert len(graphs) > 2 * len(entries)
    assert sum(n.item.kind is Kind.REFERENT for g in graphs for n in g.nodes) == concepts


def test_recombined_sentences_are_longer_well_formed_and_still_aligned(corpora):
    entries = drsparse.read(corpora / "pmb/5.1.0/seq2seq/en/dev/standard.sbn")
    graphs, inventory = windows(entries, Dialect.SBN)
    recombiner, chance = Recombiner(graphs), np.random.default_rng(0)
    grown = [recombiner.grow(graph, chance) for graph in graphs]
    assert sum(len(g.words) for g in grown) > 1.5 * sum(len(g.words) for g in graphs)
    spelt = []
    for graph in grown:
        assert failures(sbn.write(graph)[0]) == []
        for node in graph.nodes:
            item, values = abstract(node.item, inventory.literals)
            for slot, value in zip(slots(item), values, strict=True):
                spelt.append(spelt_by(graph.words, slot, value)[node.word] > 0)
    assert np.mean(spelt) > 0.9
