import json

import pytest

import drsparse
from drsparse import DrsparseError, formats
from drsparse.formats import Entry, Note
from drsparse.formats.records.json_lines import format_entry
from tests.gold import meaning

CAT = {"type": "pred", "referent": "x1", "word": "cat", "sense": "n.01"}
DOCUMENT = {
    "version": 1,
    "id": "d1",
    "text": "A cat",
    "term": {
        "type": "drs",
        "referents": [{"name": "x1", "spans": [[0, 1]], "pointer": "b2"}],
        "conditions": [CAT | {"spans": [[2, 5]], "confidence": 0.5}],
    },
}
ENTRY = Entry(
    meaning("drs([x1], [pred(x1, cat, n.01)])"),
    line=1,
    text="A cat",
    id="d1",
    notes=(Note(((0, 1),), pointer="b2"), Note(((2, 5),), 0.5)),
)


def test_each_node_has_its_span_and_confidence():
    assert json.loads(format_entry(ENTRY)) == DOCUMENT


@pytest.mark.parametrize(
    "text", [json.dumps([DOCUMENT] * 2, indent=2), json.dumps(DOCUMENT, indent=1) * 2]
)
def test_other_layouts_are_read(text):
    assert [entry.notes for entry in formats.read_string(text)] == [ENTRY.notes] * 2


def test_a_clause_file_comes_back_with_its_comments():
    text = (
        '%%% A cat\nb1 REF x1         % A [0...1]\nb1 cat "n.01" x1  % cat [2...5]\n% . [5...6]\n'
    )
    assert drsparse.convert(drsparse.convert(text, "json"), "clf") == text


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "version 2 of the JSON format"),
        ({"text": 3}, "'text' cannot be 3"),
        ({"term": {"type": "drss"}}, "did you mean 'drs'"),
        ({"term": {"type": "drs", "referents": []}}, "'conditions' is missing"),
        (
            {"term": {"type": "drs", "referents": [{"spans": [1]}]}},
            "'spans' must be a list of pairs",
        ),
        ({"term": CAT}, "expected lam"),
    ],
)
def test_a_wrong_field_is_named(change, message):
    with pytest.raises(DrsparseError, match=message):
        drsparse.read_one(json.dumps(DOCUMENT | change))
