import drsparse
from drsparse.scoring.diff import diff


def test_clauses_keep_their_spelling_and_take_golds_names():
    predicted = 'k REF y\nk auto "n.01" y\nk REF z\nk need "v.02" z\nk PartOf y z\nk Name y "a"'
    gold = 'b1 REF x1\nb1 car "n.01" x1\nb1 Name x1 "a"\nb1 Name x1 "b"'
    [pair] = drsparse.score([predicted], [gold], notation="clf").comparisons
    assert diff(pair) == (['b1 Name x1 "b"'], ['b1 need "v.02" z\'', "b1 PartOf x1 z'"])


def test_a_comparison_that_is_turned_round_is_no_difference():
    start = 'b1 REF x1\nb1 REF x2\nb1 cat "n.01" x1\nb1 dog "n.01" x2\n'
    [pair] = drsparse.score([start + "b1 NEQ x1 x2"], [start + "b1 NEQ x2 x1"]).comparisons
    assert diff(pair) == ([], [])


def test_a_graphs_diff_lists_triples():
    [pair] = drsparse.score(["cat.n.02 EQU now EQU now"], ["cat.n.01 EQU now"]).comparisons
    assert diff(pair) == (['x1 cat "n.01"'], ['x1 cat "n.02"', 'x1 EQU "now"'])
