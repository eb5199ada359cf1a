from drsparse.formats.term import parse_term
from drsparse.logic.flattening import to_clauses


def clauses(text):
    return set(map(str, to_clauses(parse_term(text)).clauses))


def test_lambda_merge_and_alfa_leave_one_box():
    assert clauses(
        "lam(v1, alfa(nam, drs([x1], [named(x1, oslo, geo)]), merge(drs([e1], "
        "[pred(e1, grow, v.01), role(e1, x1, agent), rel(e1, x1, in), card(x1, 2, eq), "
        "eq(x1, x1), eq(x1, x1), timex(e1, date(2003, XX, 05))]), app(v1, e1))))"
    ) == {
        "b1 REF x1",
        'b1 Named_geo x1 "oslo"',
        "b1 REF e1",
        'b1 grow "v.01" e1',
        "b1 Agent e1 x1",
        "b1 Rel_in e1 x1",
        'b1 Card x1 "2"',
        "b1 EQU x1 x1",
        'b1 Timex e1 "+2003XX05"',
    }


def test_nested_boxes_get_labels_of_their_own():
    found = clauses("drs([p1], [prop(p1, drs([], [or(drs([x1], []), drs([x2], []))]))])")
    assert found == {"b1 REF p1", "b1 PRP p1 b2", "b2 DIS b3 b4", "b3 REF x1", "b4 REF x2"}


def test_a_loose_box_joins_the_next_segment_or_else_the_last():
    assert clauses(
        "merge(drs([x1], []), merge(sdrs([sub(lab(k1, drs([], [])), lab(k2, drs([], [])))],"
        " [rel(k1, k2, when)]), drs([x2], [])))"
    ) == {"b1 DRS b2", "b1 DRS b3", "b1 WHEN b2 b3", "b2 REF x1", "b3 REF x2"}


def test_the_gmb_has_its_known_number_of_clauses(gmb_terms):
    found = [clause for term in gmb_terms["sentences"] for clause in to_clauses(term).clauses]
    assert (len(found), sum(clause.symbol == "REF" for clause in found)) == (170_512, 55_380)
