import pytest

import drsparse
from drsparse.formats import Note
from drsparse.parsers.parser import Parse

MEANING = drsparse.read_one('b1 REF x1\nb1 cat "n.01" x1').meaning
PARSE = Parse("A cat.", MEANING, notes=(Note(((0, 1),)), Note(((2, 5),))))


@pytest.mark.parametrize("notation", ["clf", "json", "xml", "sbn-multiline"])
def test_a_parse_keeps_its_text_and_spans_in_each_notation_that_has_room(notation):
    entry = drsparse.read_one(PARSE.to(notation), notation)
    assert entry.text == "A cat."
    assert (2, 5) in [span for note in entry.notes for span in note.spans]


def test_any_other_notation_has_the_meaning_alone():
    assert (PARSE.to("sbn"), PARSE.to("fol")) == ("cat.n.01", "∃x1 cat.n.01(x1)")
