import lzma

import pytest

from drsparse.formats import Entry, read_string
from drsparse.formats.pmb import clf
from drsparse.formats.pmb.sbn_syntax import parse_sbn
from drsparse.formats.term import parse_term
from drsparse.logic.checks.checking import failures
from drsparse.logic.clausal.clauses import Dialect
from drsparse.logic.flattening import to_clauses


def rejected(path):
    text = lzma.decompress(path.read_bytes()).decode() if path.suffix == ".xz" else path.read_text()
    return [entry.line for entry in read_string(text) if entry.fault or failures(entry.meaning)]


def test_the_pmbs_gold_passes_but_for_what_the_official_tools_reject(corpora):
    patterns = "2.2.0/en/gold/dev.txt", "2.2.0/en/gold/train.txt.xz", "5.1.0/seq2seq/*/*/*.sbn"
    patterns += "long-dev/*.sbn", "4.0.0-samples/*/*/*.clf"
    paths = [path for pattern in patterns for path in (corpora / "pmb").glob(pattern)]
    found = {path.parts[-3:]: lines for path in paths if (lines := rejected(path))}
    assert len(paths) == 19
    assert found == {("en", "train", "gold.sbn"): [3006, 3650, 6922, 7736, 8507]}


def test_the_gmbs_clauses_pass(gmb_terms):
    for term in gmb_terms["sentences"] + gmb_terms["documents"]:
        assert failures(to_clauses(term), Dialect.GMB) == []


@pytest.mark.parametrize(
    ("text", "dialect", "line", "reason"),
    [
        ('b1 REF x1; b1 cat "n.00" x2', "gmb", 2, "x2 is used undeclared"),
        ('b1 NOT b2; b2 REF x1; b1 cat "n.00" x1', "gmb", 3, "not accessible"),
        ("b1 REF x1; b1 NOT b2; b2 REF x1", "gmb", 3, "declared twice"),
        ("b1 REF x1; b2 REF x2", "gmb", 2, "not inside the main box"),
        ("b1 REF x1; b1 Named_geo x1 x1", "gmb", 2, "takes a referent and a constant"),
        ('b1 REF x1; b1 a "n.01" x1; b1 b "n.01" x1', "5.1.0", 3, "two concepts"),
        ('b1 REF x1; b1 a "n.01" x1; b1 Agent x1 x2', "5.1.0", 3, "x2 has no concept"),
        ('b1 REF x1; b1 a "n.01" x1; b2 EQU x1 "now"', "5.1.0", 3, "no concept in b2"),
        ('b1 a "n.01" x1', "5.1.0", 1, "not declared"),
    ],
)
def test_a_failure_has_the_line_of_its_clause(text, dialect, line, reason):
    [entry] = clf.read(text.replace("; ", "\n"))
    [failure] = failures(entry.meaning, Dialect(dialect))
    assert failure.line == line and reason in failure.reason


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("a.n.01 Agnet now", "no role or operator 'Agnet'; did you mean 'Agent'"),
        ("a.n.01 REF now", "no role or operator 'REF'"),
        ("a.n.01 EQU >1 NEGATION <1", "only a role can point at a box"),
        ("a.n.01 Agent +1 b.n.01 Theme +1 c.n.01 Of -1", "cycle: b.n.01 Theme → c.n.01 Of → back"),
        ("a.n.01 NEGATION <1 b.n.01 Theme <1", "cycle: box NEGATION → box member → b.n.01 Theme"),
        ("a.n.01 Proposition <0", "cycle: box member → a.n.01 Proposition → back"),
    ],
)
def test_a_graph_that_can_be_read_may_still_break_a_rule(text, reason):
    [failure] = failures(parse_sbn(text))
    assert reason in failure.reason


def test_a_term_is_held_to_the_scope_rule_unless_it_stands_for_the_pmbs_clauses():
    twice = "drs([x1, x1], [pred(x1, cat, n.01){}])"
    assert failures(parse_term(twice.format(""))) == [("x1 is declared twice", None)]
    assert failures(parse_term(twice.format(", role(x1, const(speaker), Owner)"))) == []
    assert failures(parse_term(twice.format(", role(x1, const(speaker), Onwer)"))) != []


@pytest.mark.parametrize("notation", ["clf", "term", "nltk"])
@pytest.mark.parametrize(
    "text",
    [
        "purr.v.01 Agent +1 NEGATION <1 cat.n.01",
        "time.n.08 TSU now NEGATION <1 cat.n.01 Bearer speaker",
        "say.v.01 Proposition >1 CONTINUATION <0 cat.n.01",
    ],
)
def test_sbn_is_not_held_to_the_rules_of_a_release_that_it_only_resembles(text, notation):
    [entry] = read_string(Entry(parse_sbn(text)).to(notation), notation)
    assert failures(entry.meaning) == []
    [clauses] = read_string(entry.to("clf"))
    assert failures(clauses.meaning) == []
