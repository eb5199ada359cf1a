import lzma

import pytest

from drsparse.text.wordnet import synset_name


@pytest.mark.parametrize("sense", ["", "!.n.01", "zzzz.n.01", "car.n.99", "auto.n.0"])
def test_what_wordnet_lacks_stays_as_it_is(sense):
    assert synset_name(sense) == sense


def test_every_sense_has_the_synset_that_an_independent_table_gives(corpora):
    with lzma.open(corpora / "pmb/wordnet/senses.tsv.xz", "rt") as table:
        for sense, name in map(str.split, table):
            lemma, letter, number = name.rsplit(".", 2)
            assert synset_name(sense) == f"{lemma}.{letter.replace('s', 'a')}.{number}"
