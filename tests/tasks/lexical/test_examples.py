import dataclasses

import numpy as np
import pytest

import drsparse
from drsparse.corpora.pairs import with_raw_texts
from drsparse.formats import read_file
from drsparse.logic.clausal.clauses import Dialect
from drsparse.parsers.lexical.graph import Kind
from drsparse.tasks.lexical.alignment import align
from drsparse.tasks.lexical.examples import read_pairs
from tests.tasks.lexical.aligning import windows

pytestmark = pytest.mark.xdist_group("lexical examples")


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
    assert np.mean(agreed) > 0.97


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


def test_a_role_of_the_users_own_keeps_its_name_when_clauses_become_sbn():
    entry = drsparse.read_one(
        '%%% ø Bells ring .\nb1 REF x1\nb1 bell "n.01" x1\nb1 REF e1\nb1 ring "v.01" e1\n'
        "b1 Noisemaker e1 x1\n",
        "clf",
    )
    [(_, graph)] = read_pairs([entry], Dialect.SBN, own_roles=True)
    assert [edge.label for edge in graph.edges] == ["Noisemaker"]
