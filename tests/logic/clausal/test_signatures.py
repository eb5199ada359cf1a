import csv

import pytest

from drsparse.errors import DrsparseError
from drsparse.formats.pmb import clf
from drsparse.logic.clausal.clauses import Dialect
from drsparse.logic.clausal.signatures import (
    COMPARISONS,
    SBN_BOX_RELATIONS,
    SBN_INVERSE_ROLES,
    SIGNATURES,
    find_dialect,
)


def table(corpora, name):
    lines = (corpora / f"pmb/signature/{name}.tsv").read_text().splitlines()
    return list(csv.DictReader(lines, delimiter="\t"))


@pytest.mark.parametrize("dialect", [Dialect.PMB2, Dialect.PMB3, Dialect.PMB4])
def test_a_releases_symbols_are_the_official_ones(corpora, dialect):
    rows = table(corpora, f"clf-{dialect}")
    expected = {row["symbol"]: row["arguments"][1:] for row in rows}
    if dialect is Dialect.PMB4:
        expected |= {f"{row['symbol']}Of": "tt" for row in rows if row["class"].endswith("RO")}
    assert {s: kinds.replace("r", "b") for s, kinds in SIGNATURES[dialect].items()} == expected


def test_sbns_symbols_are_the_official_ones(corpora):
    classes = {row["symbol"]: row["class"] for row in table(corpora, "sbn-5.1.0")}
    ours = dict.fromkeys(SIGNATURES[Dialect.SBN].keys() - {"REF"}, "role")
    ours |= dict.fromkeys(SBN_BOX_RELATIONS, "box-relation") | dict.fromkeys(
        COMPARISONS, "operator"
    )
    assert ours | dict.fromkeys(SBN_INVERSE_ROLES, "inverted-role") == classes


@pytest.mark.parametrize(
    ("text", "dialect"),
    [
        ('b1 cat "n.01" x1', "2.2.0"),
        ("b1 NOT b2\nb2 Bearer e1 x1\nb2 NOT b3", "2.2.0"),
        ("b0 CONTINUATION b1 b2", "2.2.0"),
        ("b1 CONTINUATION b2\nb1 Sleeper e1 x1", "3.0.0"),
        ("b1 PRESUPPOSITION b2\nb2 Proposition e1 b3", "4.0.0"),
        ("b1 NEGATION b2\nb2 ANA x2 x1", "5.1.0"),
        ('b1 cat "n.00" x1\nb1 NOT b2', "gmb"),
        ('b1 Named_geo x1 "oslo"', "gmb"),
        ('b1 cat "n.00" x1\n\nb1 cat "n.01" x1\n\nb1 dog "n.01" x1', "2.2.0"),
    ],
)
def test_a_files_dialect_is_told_from_its_symbols(text, dialect):
    assert next(clf.read(text)).meaning.dialect == dialect


def test_an_unknown_dialect_gets_a_suggestion():
    with pytest.raises(DrsparseError, match=r"did you mean '4.0.0'"):
        find_dialect("4.0")
