import itertools
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drsparse.scoring.matching import Matching, engine, match
from drsparse.scoring.matching.problem import group_by_label
from drsparse.scoring.matching.search import search
from drsparse.scoring.matching.solver import solve


def count(predicted, gold, mapping):
    assert len(set(mapping.values())) == len(mapping), "the mapping is not one to one"
    return len({(label, tuple(map(mapping.get, names))) for label, names in predicted} & set(gold))


def brute_force(predicted, gold):
    ours, theirs = (sorted({v for _, names in side for v in names}) for side in (predicted, gold))
    theirs += [f"spare{n}" for n in range(len(ours) - len(theirs))]
    images = itertools.permutations(theirs, len(ours))
    return max(count(predicted, gold, dict(zip(ours, image, strict=True))) for image in images)


@st.composite
def graphs(draw):
    """Few labels and few variables, so that there are many ways to match."""
    names = st.sampled_from("uvwxy")
    fact = st.integers(1, 3).flatmap(
        lambda arity: st.tuples(
            st.sampled_from([("p", arity), ("q", arity)]), st.tuples(*[names] * arity)
        )
    )
    facts = draw(st.lists(fact, min_size=2, max_size=12, unique=True))
    if draw(st.booleans()):
        facts += [(("member",), (draw(st.sampled_from("uv")), name)) for name in "wxyz"]
    return facts


def random_graph(rng, nodes, edges):
    facts = [(("node", rng.randrange(2)), (f"n{n}",)) for n in range(nodes)]
    facts += [(("member",), (f"b{rng.randrange(2)}", f"n{n}")) for n in range(nodes)]
    for _ in range(edges):
        facts.append((("edge",), tuple(f"n{n}" for n in rng.sample(range(nodes), 2))))
    return list(dict.fromkeys(facts))


def shuffled(facts, rng):
    names = sorted({name for _, variables in facts for name in variables})
    new = dict(zip(names, rng.sample(names, len(names)), strict=True))
    return rng.sample([(label, tuple(map(new.get, vs))) for label, vs in facts], len(facts))


def rings(*sizes):
    return [
        (("next",), (f"r{ring}.{n}", f"r{ring}.{(n + 1) % size}"))
        for ring, size in enumerate(sizes)
        for n in range(size)
    ]


@given(graphs(), graphs())
def test_the_engine_agrees_with_brute_force(predicted, gold):
    mapping, matched, bound = match(predicted, gold)
    assert count(predicted, gold, mapping) == matched == bound == brute_force(predicted, gold)


@given(graphs(), st.data())
def test_the_engine_agrees_with_brute_force_on_a_near_copy(gold, data):
    """A parser's output is often gold itself, with a few labels changed."""
    labels = (
        data.draw(st.sampled_from([own, own, own, ("p", len(vs)), ("r",)])) for own, vs in gold
    )
    predicted = list(dict.fromkeys(zip(labels, (names for _, names in gold), strict=True)))
    mapping, matched, bound = match(predicted, gold)
    assert count(predicted, gold, mapping) == matched == bound == brute_force(predicted, gold)


@given(graphs(), graphs())
def test_the_search_and_the_solver_each_agree_with_brute_force(predicted, gold):
    groups, best = group_by_label(predicted, gold), brute_force(predicted, gold)
    mapping, matched, exhaustive = search(groups, 0, 10**6)
    assert exhaustive and count(predicted, gold, mapping or {}) == matched == best
    if groups:
        mapping, matched, bound = solve(groups, Matching({}, 0, len(predicted)), 10**9)
        assert count(predicted, gold, mapping) == matched == bound == best


@pytest.mark.parametrize("seed", range(15))
def test_the_solver_agrees_with_the_search_where_brute_force_cannot_go(seed):
    rng = random.Random(seed)
    predicted, gold = random_graph(rng, 7, 9), random_graph(rng, 8, 9)
    groups = group_by_label(predicted, gold)
    mapping, _, exhaustive = search(groups, 0, 10**8)
    solved = solve(groups, Matching({}, 0, len(predicted)), 10**9)
    assert exhaustive and solved.proved
    assert count(predicted, gold, solved.mapping) == count(predicted, gold, mapping)


@pytest.mark.parametrize("budget", [0, 10_000, 100_000])
def test_a_spent_budget_leaves_a_true_mapping_and_a_true_bound(monkeypatch, budget):
    rng = random.Random(1)
    predicted, gold = random_graph(rng, 14, 22), random_graph(rng, 14, 22)
    best = match(predicted, gold)
    monkeypatch.setattr(engine, "SOLVER_BUDGET", budget)
    hurried = match(predicted, gold)
    assert best.proved and not hurried.proved
    assert count(predicted, gold, hurried.mapping) == hurried.matched <= best.matched
    assert best.matched <= hurried.bound
    assert match(predicted, gold) == hurried


def test_a_renaming_is_found_in_a_graph_too_large_for_the_solver():
    rng = random.Random(0)
    gold = random_graph(rng, 600, 700)
    assert match(shuffled(gold, rng), gold).matched == len(gold)


@pytest.mark.parametrize("seed", range(3))
def test_a_renaming_is_found_where_all_variables_look_alike(seed):
    gold = rings(150, 100, 50, 25)
    assert match(shuffled(gold, random.Random(seed)), gold).matched == len(gold)


def test_graphs_that_only_look_alike_do_not_match_in_full():
    assert match(rings(6), rings(3, 3))[1:] == (4, 4)
