import itertools

import numpy as np
import pytest

from drsparse.ccg.formats.conll import read_sentences
from drsparse.ccg.markov import Markov
from drsparse.errors import DrsparseError


def test_forward_backward_equals_the_sum_over_all_sequences():
    tags, allowed = range(3), [None, [0, 2], None, [1]]
    history = [f"tag {a}" for a in tags] + [f"tags {a} {b}" for a in tags for b in tags]
    rows = {name: number for number, name in enumerate([*"wxyz", *history])}
    weights = np.vstack([np.random.default_rng(0).normal(size=(len(rows), 3)), np.zeros(3)])
    expected = np.zeros((4, 3))
    for sequence in itertools.product(*(own or tags for own in allowed)):
        probability, padded = 1, (-1, -1, *sequence)
        for word, a, b, tag in zip("wxyz", padded, padded[1:], sequence, strict=False):
            odds = np.exp(
                sum(weights[rows.get(n, -1)] for n in (word, f"tag {b}", f"tags {a} {b}"))
            )
            probability *= odds[tag] / odds.sum()
        expected[range(4), sequence] += probability
    found = Markov(rows, weights).marginals([[word] for word in "wxyz"], allowed)
    assert found == pytest.approx(expected / expected[0].sum(), abs=1e-3)


def test_a_tag_can_be_learned_from_the_one_two_before():
    features = [[["a"], ["x"], ["x"]], [["b"], ["x"], ["x"]]]
    model = Markov.train(list(zip(features, [[0, 2, 0], [1, 2, 1]], strict=True)) * 20, 3, 20)
    found = [model.marginals(own, [None] * 3).argmax(axis=1).tolist() for own in features]
    assert found == [[0, 2, 0], [1, 2, 1]]


def test_conll_keeps_a_hash_sign_that_is_a_word_and_names_a_short_line():
    [leaves] = read_sentences("# newdoc\n#\t#\t#\tCON\tn/n\nNew~York\t-\t-\tGPE\tn\tO\n\n\n")
    assert [(leaf.word, str(leaf.category)) for leaf in leaves] == [("#", "N/N"), ("New York", "N")]
    with pytest.raises(DrsparseError, match="dev:2: expected at least five columns"):
        read_sentences("\ncat cat cat CON n\n", "dev")
