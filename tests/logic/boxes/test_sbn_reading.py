"""The truth conditions of SBN, each against the same meaning with its scope spelt out."""

import pytest

from drsparse.formats import Entry
from drsparse.logic.first_order import to_first_order
from tests.gold import meaning
from tests.models import TRUE, truth_values

PEDRO = 'male.n.02 Name "Pedro"'
DONKEY = (
    "own.v.01 Pivot -1 Theme +1 donkey.n.01 {} male.n.02 ANA -3 "
    "beat.v.01 Agent -1 Patient +1 entity.n.01 ANA -3"
)
SPELT_OUT = (
    f"{PEDRO} male.n.02 EQU -1 NEGATION <1 own.v.01 Pivot -2 Theme +1 donkey.n.01 "
    "NEGATION <1 beat.v.01 Agent -3 Patient -1"
)
RAIN, SNOW, HAIL = "rain.v.01", "snow.v.01", "hail.v.01"
IF_RAIN_THEN_SNOW = f"NEGATION <1 {RAIN} NEGATION <1 {SNOW}"


def truth(text):
    values = truth_values(to_first_order(meaning(text)))
    assert 0 < values < TRUE
    return values


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"NEGATION <1 {PEDRO} {DONKEY.format('NEGATION <1')}", SPELT_OUT),
        (f"{PEDRO} {DONKEY.format('CONSEQUENCE <1')}", SPELT_OUT),
        (f"CONDITION <1 {PEDRO} {DONKEY.format('CONSEQUENCE <1')}", SPELT_OUT),
        (
            f"{PEDRO} {DONKEY.format('CONSEQUENCE <1')} "
            "CONTINUATION <2 male.n.02 ANA -6 sin.v.01 Agent -1",
            f"sin.v.01 Agent +1 {SPELT_OUT}",
        ),
        *(
            (
                f"{operator} <1 {trigger} sin.v.01 Agent -1",
                f"{trigger} {operator} <1 sin.v.01 Agent -1",
            )
            for operator in ("NEGATION", "POSSIBILITY", "NECESSITY")
            for trigger in (
                PEDRO,
                "person.n.01 EQU hearer",
                "person.n.01 Sub speaker",
                "female.n.02",
            )
        ),
        (
            f"NEGATION <1 doctor.n.01 {PEDRO} Title -1 sin.v.01 Agent -1",
            f"doctor.n.01 {PEDRO} Title -1 NEGATION <1 sin.v.01 Agent -1",
        ),
        (
            f"say.v.01 Proposition >1 CONTINUATION <0 {PEDRO} sin.v.01 Agent -1",
            f"say.v.01 Proposition >1 {PEDRO} CONTINUATION <0 sin.v.01 Agent -1",
        ),
    ],
)
def test_a_presupposition_projects(text, expected):
    assert truth(text) == truth(expected)


@pytest.mark.parametrize(
    "text",
    [
        f"NEGATION <1 man.n.01 NEGATION <1 {PEDRO} Of -1",
        "NEGATION <1 man.n.01 NEGATION <1 male.n.02 ANA -1 male.n.02 ANA -1",
        "NEGATION <1 male.n.02 NEGATION <1 sin.v.01 Agent -1",
        "NEGATION <1 male.n.02 Quantity 2",
        "NEGATION <1 person.n.01 Name ?",
        "NEGATION <1 dog.n.01",
    ],
)
def test_what_is_local_stays_so(text):
    assert Entry(meaning(text)).to("fol").startswith("¬∃")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{SNOW} PRECONDITION <1 {RAIN}", IF_RAIN_THEN_SNOW),
        (f"CONDITION <1 {RAIN} CONSEQUENCE <2 {SNOW}", IF_RAIN_THEN_SNOW),
        (f"{RAIN} ALTERNATION <1 {SNOW}", f"NEGATION <1 NEGATION <1 {RAIN} NEGATION <2 {SNOW}"),
        *(
            (text, f"NEGATION <1 {HAIL} {RAIN} NEGATION <1 {SNOW}")
            for text in (
                f"CONDITION <1 {HAIL} CONTINUATION <1 {RAIN} CONSEQUENCE <1 {SNOW}",
                f"CONDITION <1 {HAIL} CONTINUATION <1 {RAIN} CONSEQUENCE <2 {SNOW}",
                f"{HAIL} CONJUNCTION <1 {RAIN} CONSEQUENCE <2 {SNOW}",
            )
        ),
        *(
            (text, f"{HAIL} {IF_RAIN_THEN_SNOW}")
            for text in (
                f"{HAIL} CONTINUATION <1 {RAIN} CONSEQUENCE <1 {SNOW}",
                f"{RAIN} CONSEQUENCE <1 {SNOW} CONTINUATION <1 {HAIL}",
                f"{RAIN} CONSEQUENCE <1 {SNOW} CONTINUATION <2 {HAIL}",
                f"{RAIN} CONSEQUENCE <1 {SNOW} CONTINUATION <0 {HAIL}",
                f"{SNOW} PRECONDITION <1 {RAIN} CONTINUATION <1 {HAIL}",
                f"{SNOW} PRECONDITION <1 {RAIN} CONTINUATION <2 {HAIL}",
                f"CONDITION <1 {RAIN} CONSEQUENCE <1 {SNOW} CONTINUATION <1 {HAIL}",
                f"CONDITION <1 {RAIN} CONSEQUENCE <1 {SNOW} CONTINUATION <3 {HAIL}",
                f"{IF_RAIN_THEN_SNOW} CONTRAST <1 {HAIL}",
            )
        ),
        (
            f"{RAIN} CONSEQUENCE <1 {SNOW} CONJUNCTION <1 {HAIL}",
            f"{IF_RAIN_THEN_SNOW} {HAIL}",
        ),
        (
            f"NEGATION <1 {RAIN} CONSEQUENCE <1 {SNOW}",
            f"NEGATION <1 NEGATION <1 {RAIN} NEGATION <2 {SNOW}",
        ),
        (
            f"NEGATION <1 {SNOW} PRECONDITION <1 {RAIN}",
            f"NEGATION <1 {RAIN} {SNOW}",
        ),
        (  # A clause that needs the farmer cannot leave the conditional.
            f"farmer.n.01 CONSEQUENCE <1 {SNOW} CONTINUATION <1 male.n.02 ANA -2",
            f"NEGATION <1 farmer.n.01 NEGATION <1 {SNOW} male.n.02 EQU -2",
        ),
        (  # Two verbs with one subject are one sentence.
            "cat.n.01 NEGATION <1 eat.v.01 Agent -1 CONTINUATION <1 drink.v.01 Agent -2",
            "cat.n.01 NEGATION <1 eat.v.01 Agent -1 drink.v.01 Agent -2",
        ),
    ],
)
def test_a_clause_attaches_where_it_is_meant_to(text, expected):
    assert truth(text) == truth(expected)


def test_pedro_is_not_quantified_over_in_any_notation_of_formulas():
    entry = Entry(meaning(f"NEGATION <1 {PEDRO} {DONKEY.format('NEGATION <1')}"))
    assert entry.to("fol").startswith("∃x1 ∃x3 (")
    assert entry.to("tptp").startswith("fof('meaning', axiom, ? [X1, X3] :")
    assert "(assert (exists ((x1 Entity) (x3 Entity))" in entry.to("smtlib")


def test_clauses_that_mark_presuppositions_are_read_as_they_stand():
    local = 'b1 NOT b2 | b2 REF x1 | b2 male "n.02" x1 | b2 Name x1 "pedro"'
    assert Entry(meaning(local)).to("fol") == '¬∃x1 (male.n.02(x1) ∧ Name(x1, "pedro"))'
    assert (
        Entry(meaning(local)).to("sbn") == 'NEGATION <1 male.n.02 Name "pedro" EQU +1 entity.n.01'
    )
