import pytest

import drsparse
from drsparse.errors import LimitError
from drsparse.scoring import ngrams
from drsparse.scoring.ngrams import ngram_score

CAT = 'b1 REF x1\nb1 cat "n.01" x1\nb1 Name x1 "miep"'


def test_a_case_worked_by_hand():
    # Edges: b→x by REF, cat and Name; x→b by cat and Name; x→"miep" and back. That is 7.
    # Paths of two: b→x→"miep" in 3 ways, and back in 2. None is longer.
    result = ngram_score(drsparse.score([CAT.replace("cat", "dog")], [CAT]))
    assert result.f1s == [5 / 7, 3 / 5, 0, 0] and result.size_ratio == 1
    assert result.score == pytest.approx((5 / 7 * 3 / 5) ** 0.45)


def test_a_missing_node_lowers_the_size_ratio():
    result = ngram_score(drsparse.score([CAT.rpartition("\n")[0]], [CAT]))
    assert result.score == pytest.approx((2 / 3) ** 0.1 * (6 / 10 * 0.001) ** 0.45)


def test_names_of_variables_and_synonyms_do_not_count():
    renamed = CAT.replace("b1", "k").replace("x1", "b7").replace("cat", "true_cat")
    assert ngram_score(drsparse.score([renamed], [CAT], notation="clf")).score == 1


def test_too_many_paths_are_refused(monkeypatch):
    monkeypatch.setattr(ngrams, "MOST_PATHS", 10)
    with pytest.raises(LimitError, match="more than 10 paths"):
        ngram_score(drsparse.score([CAT], [CAT]))


def test_an_empty_box_is_a_box_and_no_referent():
    score = drsparse.score(["b1 NOT b2"], ["b1 NOT b2\nb2 REF x1"])
    assert ngram_score(score).f1s[0] == 2 / 3
