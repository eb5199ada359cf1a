import numpy as np
import pytest

from drsparse.corpora import treebank
from drsparse.corpora.corpus import Corpus
from drsparse.logic.typer import type_tokens
from drsparse.logic.wellformed import tokens_fault
from drsparse.tasks.constituent_swaps import ConstituentSwapper


@pytest.fixture(scope="module")
def sentences():
    return treebank.sentences(Corpus("gmb_demo/sentence"), "train")[:200]


@pytest.fixture(scope="module")
def swapped(sentences):
    swapper = ConstituentSwapper([sentence.derivation for sentence in sentences])
    return [swapper.swap(index, np.random.default_rng(index)) for index in range(len(sentences))]


def test_most_sentences_are_new_and_each_term_is_well_formed(sentences, swapped):
    known = {" ".join(sentence.words) for sentence in sentences}
    assert sum(text not in known for text, _ in swapped) > len(swapped) / 2
    assert [tokens_fault(tokens) for _, tokens in swapped] == [None] * len(swapped)


def test_a_term_has_the_nouns_of_its_new_text_and_no_others(sentences, swapped):
    leaves = (leaf for sentence in sentences for leaf in sentence.leaves)
    lemmas = {leaf.word.lower(): leaf.tag("lemma") for leaf in leaves if leaf.tag("pos") == "NN"}
    checked = 0
    for text, tokens in swapped:
        typed = zip(tokens, type_tokens(tokens).classes, strict=True)
        named = {token for token, kind in typed if kind and kind.open} & set(lemmas.values())
        words = text.lower().split()
        assert {lemmas[word] for word in words if word in lemmas} <= named
        assert all(any(word.startswith(noun[:-2]) for word in words) for noun in named)
        checked += len(named)
    assert checked > len(swapped)
