import math

import pytest

import drsparse
from drsparse.formats import read_string
from drsparse.formats.pmb.sbn_syntax import parse_sbn
from drsparse.scoring.significance import confidence_interval, p_value

GRAPH = parse_sbn("cat.n.01")
CLAUSES = next(read_string('b1 REF x1\nb1 cat "n.01" x1')).meaning


def system(results, meaning=GRAPH, **options):
    """Each document is wholly right or wholly wrong, so the binomial distribution applies."""
    predicted = [meaning if right else None for right in results]
    return drsparse.score(predicted, [meaning] * len(results), **options)


@pytest.mark.parametrize("meaning", [GRAPH, CLAUSES])
def test_the_interval_is_that_of_a_proportion(meaning):
    score = system([1] * 300 + [0] * 100, meaning)
    margin = 1.96 * math.sqrt(0.75 * 0.25 / 400)
    assert confidence_interval(score) == pytest.approx((0.75 - margin, 0.75 + margin), abs=0.004)
    assert confidence_interval(score) == confidence_interval(score)


def test_documents_that_are_left_out_are_not_drawn():
    assert confidence_interval(system([1] * 30 + [0] * 10, skip_ill_formed=True)) == (1, 1)


@pytest.mark.parametrize("meaning", [GRAPH, CLAUSES])
def test_the_p_value_is_that_of_the_sign_test(meaning):
    one, other = system([1] * 9 + [0] * 3 + [1] * 8, meaning), system([0] * 9 + [1] * 11, meaning)
    exact = 2 * sum(math.comb(12, wins) for wins in range(4)) / 2**12
    assert p_value(one, other) == p_value(other, one) == pytest.approx(exact, abs=0.012)
    assert p_value(one, one) == 1


def test_scores_on_different_gold_cannot_be_paired():
    with pytest.raises(drsparse.DrsparseError, match="same gold"):
        p_value(system([1]), system([1], parse_sbn("dog.n.01")))
