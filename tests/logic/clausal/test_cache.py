from drsparse.logic.clausal import cache
from drsparse.logic.clausal.clauses import Clause


def test_a_clause_is_worked_out_once_and_the_cache_stays_bounded(monkeypatch):
    monkeypatch.setattr(cache, "_MOST_CLAUSES", 3)
    asked = []
    boxes = cache.ClauseCache(lambda clause: asked.append(clause.box) or clause.box)
    names = ["b1", "b2", "b1", "b3", "b2", "b4", "b5"]
    assert list(boxes.map(Clause(name, "REF", ("x1",)) for name in names)) == names
    assert asked == ["b1", "b2", "b3", "b4", "b5"] and len(boxes) <= 3
