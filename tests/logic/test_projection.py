import pytest

from drsparse import DrsparseError
from drsparse.logic.projection import project
from tests.gold import meaning

NEGATED = "drs([], [not(drs([x1, e1], [pred(x1, king, n.01), eq(e1, x1)]))])"
PROJECTED = "drs([x1], [pred(x1, king, n.01), not(drs([e1], [eq(e1, x1)]))])"


def test_what_points_at_no_box_is_projected_to_the_outermost():
    assert project(meaning(NEGATED), [None, "b3", None, "b3", None]) == meaning(PROJECTED)


def test_what_points_at_a_box_moves_there():
    moved = project(meaning(NEGATED), [None, "b1", "b2", "b1", None])
    assert moved == meaning(PROJECTED)


def test_a_condition_cannot_point_into_itself():
    with pytest.raises(DrsparseError, match="points at b2, which is a box inside it"):
        project(meaning(NEGATED), ["b2", None, None, None, None])
