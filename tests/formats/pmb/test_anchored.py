import re
from pathlib import Path

import pytest

from drsparse.errors import DrsparseError
from drsparse.formats.pmb.anchored import read_label, split_labels
from scripts.bank import checks, offsets

TEXT = "Ada's cat didn't see the third cat. But it ran."
LABEL = """\
Ada female.n.02 Name "Ada"
cat cat.n.01 Owner @Ada
n't NEGATION
  see see.v.01 Experiencer @cat Time past@did Stimulus @cat#2
  cat#2 cat.n.01 Order 3@third
--
But CONTRAST
  it entity.n.01 ANA @cat
  ran run.v.01 Theme @it Time past
""".splitlines()


def test_a_label_is_the_sbn_that_counting_indices_would_give():
    assert read_label(TEXT, LABEL).to("sbn") == (
        'female.n.02 Name "Ada" cat.n.01 Owner -1 NEGATION <1 time.n.08 TPR now see.v.01 '
        "Experiencer -2 Time -1 Stimulus +1 cat.n.01 Order 3 CONTRAST <2 entity.n.01 ANA -4 "
        "run.v.01 Theme -1 Time +1 time.n.08 TPR now"
    )


def test_each_clause_has_the_span_of_its_own_word():
    entry = read_label(TEXT, LABEL)
    spans = [
        (c.symbol, n.spans[0]) for c, n in zip(entry.meaning.clauses, entry.notes, strict=True)
    ]
    assert [span for symbol, span in spans if symbol == "cat"] == [(6, 9), (31, 34)]
    words = {symbol: TEXT[slice(*span)] for symbol, span in reversed(spans)}
    assert [words[s] for s in ("NEGATION", "TPR", "Order", "CONTRAST")] == [
        "n't",
        "did",
        "third",
        "But",
    ]


def test_offsets_hold_no_word_of_the_text_and_lose_nothing():
    stored = offsets.to_offsets(TEXT, LABEL)
    assert not re.search("did|third|But|ran", "\n".join(stored))
    for lines in (stored, offsets.to_words(TEXT, stored)):
        assert read_label(TEXT, lines) == read_label(TEXT, LABEL)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["dog dog.n.01"], "the text has 'dog' 0 times"),
        (["cat#3 cat.n.01"], "the text has 'cat' 2 times"),
        (["cat cat.n.01", "cat cat.n.01"], "cat names two nodes"),
        (["see see.v.01 Stimulus @cat"], "no node is named cat"),
        (["see see.v.01 Stimulus -1"], "looks like an index"),
        (["see see.v.01 Stimulus"], "each role needs one target"),
        (["cat cat.n.01", "  see see.v.01"], "not by two spaces below a box"),
        (["cat cat.n.01", "n't NEGATION"], "a NEGATION box is empty"),
    ],
)
def test_a_slip_is_named(lines, message):
    with pytest.raises(DrsparseError, match=message):
        read_label(TEXT, lines)


def test_the_checks_find_a_missing_sense_a_role_into_a_box_and_a_dropped_word():
    lines = ["see see.v.99 Stimulus @cat", "n't NEGATION", "  cat cat.n.01"]
    labelled = checks.LabelledText(read_label("I didn't see a black cat.", lines))
    faults = list(checks.faults(labelled))
    assert "see.v.99 does not exist" in faults[0] and "points into a box" in faults[1]
    assert list(checks.doubts(labelled, [])) == ["no node for: I, black"]


def test_the_examples_of_the_guidelines_pass_the_checks():
    page = (Path(__file__).parents[3] / "docs/guidelines.md").read_text("utf-8")
    labels = list(split_labels("".join(re.findall(r"(?s)```anchored\n(.*?)```", page))))
    assert len(labels) == 5
    for heading, lines, _ in labels:
        labelled = checks.LabelledText(read_label(heading.split(" ", 1)[1], lines))
        assert [*checks.faults(labelled), *checks.doubts(labelled, [])] == []
