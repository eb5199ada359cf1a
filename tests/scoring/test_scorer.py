import io
import random
import types

import pytest
from hypothesis import given
from hypothesis import strategies as st

import drsparse
from drsparse.formats import Entry, read_file, read_string, write
from drsparse.formats.pmb.sbn_syntax import parse_sbn
from drsparse.formats.term import parse_term
from tests.gold import scrambled

CAT = 'b1 REF x1\nb1 cat "n.01" x1\nb2 REF e1\nb2 sleep "v.01" e1\nb2 Agent e1 x1'
TERM = parse_term("drs([x1, e1], [pred(x1, cat, n.00), pred(e1, purr, v.00), role(e1, x1, agent)])")


def counts(score):
    return score.matched, score.predicted, score.gold


@pytest.mark.parametrize(
    ("predicted", "gold", "ours", "official"),
    [
        ("a.n.01 b.v.01 Agent -1 Theme -1", "a.n.01 b.v.01 Theme -1", (6, 7, 6), (6, 6, 6)),
        ("a.n.01 CONTINUATION <0 b.n.01", "a.n.01", (3, 6, 3), (3, 3, 3)),
        ("a.n.01 PartOf +1 b.n.01", "a.n.01 b.n.01 Part -1", (6, 6, 6), (4, 6, 6)),
        ("a.n.01 NEGATION speaker", "a.n.01", (3, 4, 3), (3, 3, 3)),
        ("member.n.01 box.n.01", "box.n.01 member.n.01", (5, 5, 5), (5, 5, 5)),
    ],
)
def test_smatch_is_without_the_official_faults(predicted, gold, ours, official):
    score = drsparse.score([predicted], [gold])
    assert (counts(score), counts(score.official)) == (ours, official)


@pytest.mark.parametrize("name", ["2.2.0/en/gold/dev.txt", "long-dev/long-dev.sbn"])
def test_renaming_and_order_do_not_count_in_real_gold(corpora, name):
    gold = [entry.meaning for entry in read_file(corpora / "pmb" / name)]
    assert drsparse.score(map(scrambled, gold), gold).f1 == 1


def test_a_large_meaning_with_symmetric_comparisons_scores_1_however_it_is_written():
    rng = random.Random(0)
    pairs = [rng.sample(range(300), 2) for _ in range(400)]
    start = "".join(f'b1 REF x{n}\nb1 cat "n.01" x{n}\n' for n in range(300))
    [predicted], [gold] = (
        read_string(start + "\n".join("b1 NEQ x{} x{}".format(*pair[::way]) for pair in pairs))
        for way in (1, -1)
    )
    assert drsparse.score(scrambled(predicted.meaning), gold).f1 == 1


@st.composite
def small_graphs(draw):
    tokens = []
    for place in range(draw(st.integers(1, 3))):
        tokens += [draw(st.sampled_from(["", "", "NEGATION <1"])), "a.n.01"]
        targets = st.sampled_from(["now", *(f"-{n}" for n in range(1, place + 1))])
        tokens += [f"Theme {target}" for target in draw(st.lists(targets, max_size=2))]
    return parse_sbn(" ".join(tokens))


@given(small_graphs(), small_graphs())
def test_f1_is_1_exactly_for_a_renaming(one, other):
    renamings = (scrambled(one, seed) for seed in range(2000))
    same_size = sorted(c.symbol for c in one.clauses) == sorted(c.symbol for c in other.clauses)
    equal = same_size and any(renaming == other for renaming in renamings)
    f1 = drsparse.score(one, other).f1
    assert f1 == 1 if equal else f1 < 1


@pytest.mark.parametrize(
    ("predicted", "gold"),
    [
        (CAT.replace("b1 REF x1", "b2 REF x1"), CAT),
        (f"{CAT}\nb2 REF x1\nb1 NOT b2", f"{CAT}\nb1 NOT b2"),
        ("drs([x1], [named(x1, oslo, geo)])", "lam(v1, drs([], [named(v1, oslo, geo)]))"),
    ],
)
def test_meanings_that_differ_only_in_a_declaration_do_not_score_1(predicted, gold):
    score = drsparse.score([predicted], [gold])
    assert score.ill_formed == 0 and score.f1 < score.official.f1 == 1


@pytest.mark.parametrize("clause", ["b1 Owner x1 x1", 'b1 LES "2" "3"', "b1 EQU x1 x1"])
def test_a_clause_that_counter_misreads_matches_itself_and_no_other(clause):
    start = 'b1 REF x1\nb1 cat "n.01" x1\n'
    assert counts(drsparse.score([start + clause], [start + clause])) == (2, 2, 2)
    assert drsparse.score([start + 'b1 LES "2" "7"'], [start + clause]).matched == 1


def test_an_ill_formed_prediction_is_wrong_unless_it_is_left_out():
    unbound = parse_term("drs([], [pred(x1, cat, n.00)])")
    predicted = [None, TERM, unbound]
    wrong, skipped = (drsparse.score(predicted, [TERM] * 3, skip_ill_formed=s) for s in (0, 1))
    assert (counts(wrong), wrong.ill_formed, wrong.f1) == ((3, 5, 9), 2, 3 / 7)
    assert (counts(skipped), skipped.ill_formed, skipped.f1) == ((3, 3, 3), 2, 1)
    assert counts(skipped.official) == (3, 3, 3) and wrong.signature != skipped.signature


def test_an_empty_prediction_matches_nothing_and_is_officially_ill_formed():
    score = drsparse.score(["a.n.01", "", "b.n.01"], ["a.n.01", "c.n.01", "b.n.01"])
    assert [tally.f1 for tally in score.tallies] == [1, 0, 1]
    assert (score.f1, score.ill_formed, score.official.ill_formed) == (2 / 3, 0, 1)


def test_nothing_against_nothing_leaves_the_mean_alone():
    assert drsparse.score(["a.n.01", ""], ["a.n.01", ""]).f1 == 1


def test_smatch_is_a_mean_over_documents_and_counter_a_ratio_of_sums():
    graphs = drsparse.score(["a.n.01", "a.n.01 b.n.01"], ["a.n.01", "c.n.01"])
    assert (graphs.f1, graphs.precision) == ((1 + 4 / 8) / 2, (1 + 2 / 5) / 2)
    assert drsparse.score([CAT, 'b1 REF x1\nb1 dog "n.01" x1'], [CAT, CAT]).f1 == 6 / 10


def test_every_kind_of_input_is_taken(tmp_path):
    path = tmp_path / "gold.terms"
    with path.open("w") as stream:
        write([Entry(TERM)], "term", stream)
    parse = types.SimpleNamespace(meaning=TERM)
    for predicted in (TERM, [TERM], iter([Entry(TERM)]), [parse], parse, path, str(path)):
        assert counts(drsparse.score(predicted, path)) == (3, 3, 3)


@pytest.mark.parametrize("kind", ["sentences", "documents"])
def test_gmb_terms_score_as_their_clause_files_do(gmb_terms, tmp_path, kind):
    terms = gmb_terms[kind][: 200 if kind == "sentences" else 8]
    sides = {"predicted": terms[:-1], "gold": terms[1:]}
    for name, meanings in sides.items():
        write(map(Entry, meanings), "clf", stream := io.StringIO())
        (tmp_path / name).write_text(stream.getvalue())
    from_terms = drsparse.score(**sides)
    from_files = drsparse.score(tmp_path / "predicted", tmp_path / "gold")
    assert from_files == from_terms and from_files.official == from_terms.official
    assert 0 < from_terms.f1 < 1 and from_terms.ill_formed == from_terms.unproved == 0
    assert drsparse.score(tmp_path / "gold", sides["gold"]).f1 == 1


@pytest.mark.parametrize(
    "meaning",
    [
        "bell.n.01 ring.v.01 {} -1",
        'b1 REF x1\nb1 bell "n.01" x1\nb1 REF e1\nb1 ring "v.01" e1\nb1 {} e1 x1\n',
    ],
)
def test_a_role_that_gold_uses_is_accepted_but_not_by_the_official_script(meaning):
    own, usual, slip = map(meaning.format, ("Noisemaker", "Theme", "Noisemakr"))
    score = drsparse.score([own, own, slip], [own, usual, own], dialect="5.1.0")
    assert [tally.ill_formed for tally in score.tallies] == [False, False, True]
    assert score.tallies[0].f1 == 1 > score.tallies[1].f1 > 0
    assert score.official.matched == 0
    assert drsparse.score([own], [usual], dialect="5.1.0").ill_formed == 1
