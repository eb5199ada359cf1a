"""The CCG model and the grammars that version 1 wrote. Never rewrite the files under `stored/`."""

from pathlib import Path

import drsparse
from drsparse import lwfg, ulf

STORED = Path(__file__).with_name("stored")


def test_both_taggers_of_a_ccg_model_of_version_1_give_the_same_parse():
    parser = drsparse.load(STORED / "ccg-1")
    for tagger in (parser.tagger.first, parser.tagger.second):
        [tagging] = tagger.tag([["Tom", "saw", "a", "dog", "."]])
        assert " ".join(map(str, tagging.best())) == r"N[nam] (S[dcl]\NP)/NP NP/N N S\S"
    assert parser.parse("Every dog barked.").to("term") == (
        "lam(v1, drs([], [imp(drs([x1], [pred(x1, dog, n.00)]), "
        "merge(drs([e1], [pred(e1, bark, v.00), role(e1, x1, agent)]), "
        "alfa(dei, drs([t1], [pred(t1, now, a.01)]), "
        "merge(drs([t2], [rel(e1, t2, temp_included), rel(t2, t1, temp_before)]), "
        "app(v1, e1)))))]))"
    )


def test_a_ulf_grammar_of_version_1_gives_the_same_parse():
    parsed = ulf.load(STORED / "ulf-1.json").parse("What did Mary see?")
    assert ulf.write(parsed) == "((sub what.pro ((past do.aux-s) | Mary| (see.v *h))) ?)"


def test_an_lwfg_grammar_of_version_1_gives_the_same_parse():
    assert str(lwfg.parse(lwfg.load(STORED / "lwfg-1.txt"), "small bird")) == (
        "small bird : n[head=B, nr=sg] : A.isa=small, B.size=A, B.isa=bird"
    )
