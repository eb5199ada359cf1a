import random
import time

import numpy as np
import pytest

from drsparse.ccg import forest, model
from drsparse.ccg.categories import parse_category
from drsparse.ccg.chart import Chart
from drsparse.ccg.composition import compose
from drsparse.ccg.dependencies import dependencies
from drsparse.ccg.estimation import Forests, Objective
from drsparse.ccg.formats.conll import read_sentences
from drsparse.ccg.grammar import Grammar
from drsparse.ccg.search import ChartParser
from drsparse.files import read_text
from tests.toy_ccg import derivations, every_derivation, log_sum, tagging

AMBIGUOUS = "alice chases rabbits with hats with bob"


def rules_of(tree):
    return [node.rule for node in tree.nodes() if node.children]


def test_a_classic_grammar_has_application_only():
    lexicon = {"x": "A", "y": r"S\A/B", "z": "B"}

    def parse(words):
        choices = [[(parse_category(lexicon[word]), 0.0)] for word in words]
        return [tree for _, tree in forest.n_best(Chart(choices, Grammar.classic()), words, 9)]

    assert list(map(rules_of, parse("xyz"))) == [["ba", "fa"]]
    assert parse("xzy") == []


def test_normal_form_drops_the_derivations_that_mean_the_same():
    every = derivations("alice chases bob", Grammar(normal_form=False))
    assert ["fa", "fc", "tr"] in map(rules_of, every)
    assert len(set(map(compose, every))) == 1
    assert list(map(rules_of, derivations("alice chases bob"))) == [["ba", "fa"]]


def test_a_relative_clause_needs_raising_and_composition():
    [tree] = derivations("rabbits that alice chases", Grammar(roots=("N",)))
    assert rules_of(tree) == ["ba", "fa", "fc", "tr"]
    assert derivations("rabbits that alice chases", Grammar.classic("N")) == []


def test_two_sentences_that_lack_their_object_can_be_coordinated():
    trees = derivations("alice chases and bob feeds rabbits", Grammar(roots=("S",)))
    halves = {str(n.children[1].category) for t in trees for n in t.nodes() if n.rule == "conj"}
    assert halves == {"S[dcl]/NP"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("alice chases rabbits", "chases 1 alice, chases 2 rabbits"),
        ("every man will sleep", "every 1 man, will 1 man, will 2 sleep, sleep 1 man"),
        (
            "rabbits that alice chases",
            "that 1 rabbits, that 2 chases, chases 1 alice, chases 2 rabbits",
        ),
        ("alice and bob died .", "died 1 alice, died 1 bob"),
        (
            "alice chases and bob feeds rabbits",
            "chases 1 alice, chases 2 rabbits, feeds 1 bob, feeds 2 rabbits",
        ),
    ],
)
def test_dependencies_reach_through_auxiliaries_relatives_and_coordination(text, expected):
    words, [tree, *_] = text.split(), derivations(text, Grammar(roots=("S", "N")))
    found = [f"{words[d.functor]} {d.slot} {words[d.argument]}" for d in dependencies(tree)]
    assert ", ".join(found) == expected


@pytest.mark.parametrize("seed", range(4))
def test_viterbi_n_best_and_z_equal_brute_force(seed):
    rng, grammar, words = random.Random(seed), Grammar(), AMBIGUOUS.split()[: 5 + seed // 2 * 2]
    others = list(map(parse_category, ["N", "N/N", r"((S\NP)\(S\NP))/NP"]))
    choices = [
        list({own: -rng.random(), rng.choice(others): -rng.random()}.items())
        for [(own, _)] in tagging(" ".join(words)).choices(1)
    ]
    weights, scored = {}, []
    for tree, score in every_derivation(words, choices, grammar):
        names = [name for use in model.steps(tree) for name in model.features(words, *use)]
        scored.append((score + sum(weights.setdefault(n, rng.gauss()) for n in names), tree))
    scored.sort(key=lambda pair: -pair[0])
    assert len(scored) > 1
    chart = Chart(choices, grammar, model.ParsingModel(weights, True).scorer(words), True)
    assert forest.best(chart, words) == scored[0][1]
    for count in (2, 7, 10_000):
        ours = [score for score, _ in forest.n_best(chart, words, count)]
        assert ours == pytest.approx([score for score, _ in scored[:count]])
    numbers = {name: number for number, name in enumerate(weights)}
    forests = Forests([(Chart(choices, grammar, lexicalised=True), words)], numbers)
    [normaliser], _ = forests.expect(np.array(list(weights.values())))
    assert normaliser == pytest.approx(log_sum(score for score, _ in scored))


def test_the_gradient_matches_finite_differences():
    texts = [AMBIGUOUS, "alice chases rabbits with hats and bob"]
    objective = Objective([(tagging(t, 0.01), derivations(t)[1]) for t in texts], Grammar())
    weights = np.random.default_rng(0).normal(0, 0.3, len(objective.features))
    nudges = 1e-5 * np.eye(len(weights))[::5]
    slopes = [(objective(weights + n)[0] - objective(weights - n)[0]) / 2e-5 for n in nudges]
    assert objective(weights)[1][::5] == pytest.approx(slopes, abs=1e-5)


@pytest.mark.parametrize("reading", [0, 1])
def test_training_teaches_either_attachment(reading):
    gold = derivations(AMBIGUOUS)[reading]
    learned = Objective([(tagging(AMBIGUOUS), gold)], Grammar()).fit()
    assert ChartParser(model=learned).parse(tagging(AMBIGUOUS)) == [gold]


def test_the_beam_widens_only_until_the_chart_spans():
    doubtful = tagging("alice man", 0.02)
    assert [len(own) for own in ChartParser().chart(tagging("bob died", 0.02)).choices] == [1, 1]
    assert ChartParser().chart(doubtful).choices == doubtful.choices(0.01)
    assert ChartParser().parse(doubtful)[0].rule != "frag"


def test_a_sentence_with_no_derivation_falls_into_the_fewest_fragments():
    [tree] = ChartParser().parse(tagging("alice chases bob every man died"))
    assert tree.rule == "frag"
    assert [len(piece.leaves()) for piece in tree.children] == [3, 3]


def test_an_unguided_chart_of_250_words_stops_growing_and_covers_them_all():
    start, long = time.process_time(), tagging("alice chases" + " rabbits with hats and" * 62)
    [tree] = ChartParser().parse(long)
    assert [leaf.word for leaf in tree.leaves()] == long.words
    assert time.process_time() - start < 10


def test_gold_tags_span_99_percent_of_the_pmb(corpora):
    sentences, grammar = read_sentences(read_text(corpora / "ccg/dev.conll")), Grammar()
    charts = [Chart([[(leaf.category, 0.0)] for leaf in own], grammar) for own in sentences]
    assert len(charts) == 1058
    assert sum(bool(chart.root) for chart in charts) >= 0.99 * 1058
