"""A graph must hold nearly all of a gold meaning, or no model could reach it."""

import pytest

import drsparse
from drsparse.formats import format_meaning, read_file
from drsparse.logic.clausal.clauses import Dialect
from drsparse.parsers.lexical import clf, clf_reader, sbn


def test_sbn_comes_back_with_a_full_official_score(corpora):
    gold = drsparse.read(corpora / "pmb/5.1.0/seq2seq/en/dev/standard.sbn")
    written = [format_meaning(sbn.write(sbn.read(e.meaning))[0], "sbn") for e in gold]
    assert drsparse.score(written, gold, notation="sbn").official.f1 == 1


def test_a_quotation_before_its_verb_hangs_from_that_verb():
    quoted = drsparse.read_one("rain.v.01 CONTINUATION <0 say.v.01 Proposition <1").meaning
    written = format_meaning(sbn.write(sbn.read(quoted))[0], "sbn")
    assert written == "say.v.01 Proposition >1 CONTINUATION <0 rain.v.01"


@pytest.mark.parametrize(
    ("files", "dialect", "least"),
    [
        ("2.2.0/en/gold/dev.txt", Dialect.PMB2, 0.995),
        ("4.0.0-samples/*/*/*.clf", Dialect.PMB4, 0.98),
    ],
)
def test_clauses_come_back_nearly_whole(corpora, files, dialect, least):
    gold = [entry for file in sorted((corpora / "pmb").glob(files)) for entry in read_file(file)]
    written = [clf.write(clf_reader.read(e.meaning, e.notes)[0], dialect)[0] for e in gold]
    assert len(gold) >= 7
    assert drsparse.score(written, gold, dialect=dialect.value).f1 > least
