import itertools
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from drsparse.formats.pmb import clf
from drsparse.logic.checks.referee import referee_faults
from drsparse.logic.clausal.clauses import Clause, Clauses, Dialect

WORDS = {
    "unknown-symbol": ("no role or operator", "needs a sense"),
    "arity": ("two arguments",),
    "type-clash": ("both a box and a referent",),
    "unbound-referent": ("no REF clause",),
    "subordination-loop": ("subordinate to itself",),
    "no-main-box": ("no main box",),
    "segment-mismatch": ("the segment",),
}


def reasons(text, dialect):
    [entry] = clf.read(text.replace("; ", "\n"))
    return [reason for _, reason in referee_faults(entry.meaning, Dialect(dialect))]


def test_the_official_cases_fail_for_the_official_reasons(corpora):
    for line in (corpora / "pmb/scorer-checks/clf.jsonl").read_text().splitlines():
        case = json.loads(line)
        for name in case["official"].get("reasons", ()):
            *_, entry = clf.read(case["pred"])
            faults = referee_faults(entry.meaning, Dialect(case["release"]))
            reason = entry.fault.cause if entry.fault else faults[0][1]
            assert any(words in reason for words in WORDS[name]), case["id"]


@pytest.mark.parametrize(
    ("text", "dialect", "reason"),
    [
        ('b1 REF "x1"', "2.2.0", "where a referent belongs"),
        ('b1 NOT "b2"', "2.2.0", "where a box belongs"),
        ('b1 REF x1; b1 Name x1 ""', "2.2.0", "is not a constant"),
        ("b1 REF x1; b1 Name x1 x1", "3.0.0", "where a constant belongs"),
        ('b1 REF x1; b1 $ "n.01" x1', "3.0.0", "a lemma starts"),
        ("b1 CONTINUATION b2 b3", "4.0.0", "takes one argument"),
        ("b1 DRS b2", "2.2.0", "in no discourse relation"),
        ("b1 NEGATION b2; b3 NEGATION b4", "3.0.0", "nothing connects the box b3"),
        ('b1 NOT b2; b2 REF x1; b1 cat "n.01" x1', "2.2.0", "subordinate to itself"),
    ],
)
def test_a_broken_rule_is_named(text, dialect, reason):
    [found] = reasons(text, dialect)
    assert reason in found


@pytest.mark.parametrize(
    ("text", "dialect"),
    [
        ('b1 REF x1; b1 REF x1; b1 REF x2; b1 $ "n.01" x1', "2.2.0"),
        ('b0 NOT b1; b1 cat "n.01" x1; b2 REF x1', "2.2.0"),
        ("b0 IMP b1 b2; b1 REF x1; b3 REF x2; b3 Of x2 x1; b2 Of x1 x2; b1 NOT b3", "2.2.0"),
        ("b1 REF x1; b1 AgentOf x1 x1", "4.0.0"),
    ],
)
def test_what_referee_allows_passes(text, dialect):
    assert reasons(text, dialect) == []


def passes_by_the_letter(negations, uses):
    """The rules of 2.2.0 on sets of pairs, with no thought for speed."""
    above = set(negations) | {(home, box) for box, home in uses if home != box}
    while True:
        while (
            new := {(a, d) for (a, b), (c, d) in itertools.product(above, above) if b == c} - above
        ):
            above |= new
        pairs = itertools.product(negations, above)
        new = {(c, a) for (a, b), (c, d) in pairs if b == d and c != a and (a, c) not in above}
        if new <= above:
            break
        above |= new
    tops = {box for pair in (*negations, *uses) for box in pair} - {b for _, b in negations}
    mains = [box for box in tops if all((other, box) in above for other in tops - {box})]
    return all(a != b for a, b in above) and len(mains) == 1


PAIRS = st.lists(
    st.permutations(range(6)).map(lambda boxes: tuple(boxes[:2])), min_size=1, max_size=4
)


@settings(max_examples=400)
@given(PAIRS, PAIRS)
def test_subordination_agrees_with_a_plain_reading_of_the_rules(negations, uses):
    clauses = [Clause(f"b{outer}", "NOT", (f"b{inner}",)) for outer, inner in negations]
    for box, home in uses:
        clauses.append(Clause(f"b{home}", "REF", (f"x{home}",)))
        clauses.append(Clause(f"b{box}", "cat", ('"n.01"', f"x{home}")))
    faults = referee_faults(Clauses(tuple(clauses)), Dialect.PMB2)
    assert (not faults) == passes_by_the_letter(negations, uses)
