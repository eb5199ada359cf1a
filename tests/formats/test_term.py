import pytest

from drsparse import DrsparseError
from drsparse.formats.term import format_term, parse_term
from drsparse.formats.typed import format_typed, parse_typed


def test_spaces_do_not_matter_and_odd_constants_are_quoted():
    term = parse_term(' drs ( [x1],[ pred(x1,"23,",n.01) ] ) ')
    assert format_term(term) == 'drs([x1], [pred(x1, "23,", n.01)])'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("drs([x1 x2], [])", "column 9: a comma is missing"),
        ("drs([x1,], [])", "column 9: a stray comma"),
        ("drs([x1], [pred(x1, dog)])", "column 24: 'pred' takes 3 arguments"),
        ("drs([x1], [", "the term is cut off"),
        ("drs([], []) drs([], [])", "column 13: .* expected the end of the term"),
    ],
)
def test_a_mistake_is_pointed_at(text, message):
    with pytest.raises(DrsparseError, match=message):
        parse_term(text)


def test_the_typed_notation_marks_the_end_of_a_list_only_where_it_must():
    inside = parse_term("drs([x1], [not(drs([], [eq(x1, x1)]))])")
    after = parse_term("drs([x1], [not(drs([], [])), eq(x1, x1)])")
    start, end = "drs:drs x1:referent not:predicate drs:drs", "eq:predicate x1:variable x1:variable"
    assert (format_typed(inside), format_typed(after)) == (f"{start} {end}", f"{start} ] ] {end}")


def test_a_type_that_does_not_fit_its_position_is_refused():
    with pytest.raises(DrsparseError, match="column 9: as a variable"):
        parse_typed("drs:drs x1:variable")
