import pytest

import drsparse
from drsparse.formats import read_file
from drsparse.formats.pmb import clf
from drsparse.formats.pmb.sbn import format_sbn
from drsparse.formats.pmb.sbn_syntax import parse_sbn
from drsparse.logic.checks.checking import failures
from drsparse.logic.sbn.sbn_shaping import to_sbn

CAT = 'b1 REF x1; b1 cat "n.01" x1'
PURR = 'b2 REF e1; b2 purr "v.01" e1'


@pytest.mark.parametrize(
    ("clauses", "sbn", "loss"),
    [
        (f'{CAT}; b1 Name x1 "tom~poes"', 'cat.n.01 Name "tom poes"', None),
        (f"{CAT}; b1 NEGATION b2; {PURR}", "cat.n.01 NEGATION <1 purr.v.01", None),
        (f"{CAT}; b1 NOT b2; {PURR}", "cat.n.01 NEGATION <1 purr.v.01", "calls otherwise"),
        (f"{CAT}; {PURR}; b2 Agent e1 x1", "cat.n.01 purr.v.01 Agent -1", "presuppositions"),
        (f"{CAT}; b1 PRESUPPOSITION b2; {PURR}", "cat.n.01 purr.v.01", "presuppositions"),
        (f"b0 IMP b1 b2; {CAT}; {PURR}", "CONDITION <1 cat.n.01 CONSEQUENCE <1 purr.v.01", "IMP"),
        (
            f"b0 DIS b1 b2; {CAT}; {PURR}",
            "NEGATION <1 NEGATION <1 cat.n.01 NEGATION <2 purr.v.01",
            "DIS",
        ),
        (
            f"b0 DRS b1; b0 DRS b2; b0 RESULT b1 b2; {CAT}; {PURR}",
            "cat.n.01 RESULT <1 purr.v.01",
            "discourses",
        ),
        (f'{CAT}; b1 pet "n.01" x1', "cat.n.01 pet.n.01 EQU -1", "equal referent"),
        (f"{CAT}; b1 Owner x1 x1", "cat.n.01 entity.n.01 EQU -1 Owner -1", "equal referent"),
        (f'{CAT}; b1 TPR "now" x1', "cat.n.01 TSU now", "turned round"),
        (f"{CAT}; b1 REF x2; b1 Of x1 x2", "cat.n.01 Of +1 entity.n.01", "without a concept"),
        (f'{CAT}; b1 Named_per x1 "tom"', 'cat.n.01 Name "tom"', "calls otherwise"),
    ],
)
def test_clauses_become_sbn_and_say_what_is_lost(clauses, sbn, loss):
    [entry] = clf.read(clauses.replace("; ", "\n"))
    assert format_sbn(entry.meaning) == sbn
    assert [loss in said for said in to_sbn(entry.meaning).losses] == [True] * bool(loss)


def test_a_presupposition_stays_where_the_referent_that_it_needs_is():
    text = f'b0 NOT b1; {CAT}; b3 REF x2; b3 tail "n.01" x2; b3 Of x2 x1'
    [entry] = clf.read(text.replace("; ", "\n"))
    assert format_sbn(entry.meaning) == "NEGATION <1 cat.n.01 tail.n.01 Of -1"


def test_real_clauses_and_terms_become_well_formed_sbn(corpora, gmb_terms):
    meanings = [entry.meaning for entry in read_file(corpora / "pmb/2.2.0/en/gold/dev.txt")]
    for meaning in meanings + gmb_terms["sentences"][::20] + gmb_terms["documents"][:60]:
        assert failures(parse_sbn(format_sbn(meaning))) == []


def test_the_result_is_close_to_the_pmbs_own_sbn(corpora):
    folders = sorted(corpora.glob("pmb/4.0.0-samples/*/*"))
    ours = [format_sbn(e.meaning) for path in folders for e in read_file(path / "en.drs.clf")]
    score = drsparse.score(ours, [e for path in folders for e in read_file(path / "en.drs.sbn")])
    assert score.documents == 7 and score.f1 > 0.95


def test_a_box_that_is_presupposed_from_inside_keeps_its_negations():
    text = f"b0 NEGATION b1; b0 PRESUPPOSITION b2; {CAT}; b1 NEGATION b2; {PURR}; b2 Agent e1 x1"
    [entry] = clf.read(text.replace("; ", "\n"))
    assert format_sbn(entry.meaning) == "NEGATION <1 cat.n.01 NEGATION <1 purr.v.01 Agent -1"


def test_a_referent_that_two_boxes_declare_becomes_two():
    text = f'b0 DIS b1 b2; {CAT}; b2 REF x1; b2 dog "n.01" x1'
    [entry] = clf.read(text.replace("; ", "\n"))
    assert format_sbn(entry.meaning) == "NEGATION <1 NEGATION <1 cat.n.01 NEGATION <2 dog.n.01"
