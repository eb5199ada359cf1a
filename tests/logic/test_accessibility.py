import pytest

from drsparse import DrsparseError
from drsparse.logic.accessibility import accessibility, attach, right_frontier
from drsparse.logic.terms import Drs, Variable
from drsparse.logic.wellformed import term_fault
from tests.gold import meaning


def test_an_antecedent_is_accessible_to_its_consequent_and_to_nothing_else():
    term = meaning(
        "drs([x1], [imp(drs([x2], []), drs([x3], [eq(x3, x3)])),"
        " or(drs([x4], []), drs([x5], [eq(x5, x5)])), eq(x1, x1)])"
    )
    seen = [" ".join(map(str, names)) for c, names in accessibility(term) if c.predicate == "eq"]
    assert seen == ["x1 x2 x3", "x1 x5", "x1"]


def frontier(discourse):
    return " ".join(map(str, right_frontier(discourse)))


def test_the_salmon_is_closed_off_once_max_has_won_the_dancing():
    """An evening (k1), a meal (k2), salmon (k3), cheese (k4), dancing (k5)."""
    discourse = meaning("sdrs([lab(k1, drs([], []))], [])")
    discourse = attach(discourse, Drs(), "elaboration", subordinating=True)
    discourse = attach(discourse, Drs(), "elaboration", subordinating=True)
    assert frontier(discourse) == "k3 k2 k1"
    discourse = attach(discourse, Drs(), "narration")
    assert frontier(discourse) == "k4 k2 k1"
    discourse = attach(discourse, Drs(), "narration", Variable("k", 2))
    assert frontier(discourse) == "k5 k1"
    assert term_fault(discourse) is None
    assert [" ".join(map(str, r.arguments[:2])) for r in discourse.relations] == [
        "k1 k2",
        "k2 k3",
        "k3 k4",
        "k2 k5",
    ]
    with pytest.raises(DrsparseError, match="k3 is not on the right frontier"):
        attach(discourse, Drs(), "elaboration", Variable("k", 3))


def test_a_segment_can_be_attached_anywhere_on_the_frontier_of_a_real_document(gmb_terms):
    box = meaning("drs([x1], [pred(x1, end, n.01)])")
    for document in gmb_terms["documents"][::100]:
        for label in right_frontier(document):
            longer = attach(document, box, "continuation", label)
            assert term_fault(longer) is None
            assert label not in right_frontier(longer)
