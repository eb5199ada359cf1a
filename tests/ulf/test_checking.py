import pytest
from hypothesis import given
from hypothesis import strategies as st

from drsparse import ulf
from drsparse.logic.syntax.grammar import Type
from drsparse.logic.tokens import from_tokens
from drsparse.logic.typer import type_tokens
from drsparse.ulf.checking import without_first_shifter
from drsparse.ulf.grammar import NAME, STEM, ULF_GRAMMAR, from_term, to_tokens
from drsparse.ulf.mending import mend
from drsparse.ulf.trees import atoms, canonical, suffix


@pytest.fixture(scope="module")
def gold(corpora):
    return [u for split in ("train", "dev") for u in ulf.read_file(corpora / f"ulf/{split}.json")]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("((the.d boy.n) ((pres want.v) (to go.v)))", "St"),
        ("(|Tom| (not go.v))", "S"),
        ("((pres can.aux-v) not (go.v fast.adv-a))", "Vt"),
        ("((pres be.v) it.pro red.a)", "St"),
        ("(red.a and.cc (in.p |Rome|))", "A"),
        ("(|Tom| 's)", "DET"),
        ("(if.ps (it.pro (pres rain.v)))", "F"),
        ('(ds currency "$5")', "T"),
        ("(sub (in.p |Rome|) (adv-a *h))", "MV"),
    ],
)
def test_a_list_has_the_class_that_its_children_compose_to(text, kind):
    assert ulf.typed(ulf.read(text)).kind == kind


@pytest.mark.parametrize(
    ("text", "subtree", "cause"),
    [
        ("(i.pro ((pres eat.v) (in.p bed.n)))", "(in.p bed.n)", r"try (k bed.n)"),
        ("(i.pro (psat go.v))", "psat", "did you mean 'past'"),
        ("(i.pro ((past see.v) *h))", "*h", "outside the body of any sub"),
        ("(sub it.pro (i.pro (past go.v)))", "(sub it.pro (i.pro (past go.v)))", "has no *h"),
        ("(a.d ((big.a (k go.v)) dog.n))", "(k go.v)", "cannot combine k with go.v"),
        ("(a.d (big.a (n+preds (red.a dog.n) (in.p bed.n))))", "(in.p bed.n)", "cannot"),
    ],
)
def test_a_fault_names_its_subtree_and_cause(text, subtree, cause):
    [fault] = ulf.check(ulf.read(text))
    assert ulf.write(fault.subtree) == subtree
    assert cause in fault.cause


def test_dropped_shifters_are_restored():
    dropped = ulf.read("((burning.a hot.a) (melting.n pot.n))")
    full = "((mod-n ((mod-a burning.a) hot.a)) ((mod-n melting.n) pot.n))"
    assert ulf.write(ulf.restore_shifters(dropped)) == full
    assert not ulf.check(dropped)
    assert ulf.check(dropped, restore=False)


def test_the_corpus_is_accepted_but_not_without_its_shifters(gold):
    accepted = [tree for tree in gold if not ulf.check(tree)]
    damaged = list(filter(None, map(without_first_shifter, accepted)))
    assert len(accepted) >= 0.975 * len(gold)
    assert sum(bool(ulf.check(tree, restore=False)) for tree in damaged) >= 0.665 * len(damaged)


def test_the_typer_tells_stems_from_names():
    tokens = to_tokens(ulf.read("(|New York| (pres wake_up.v))"))
    types, classes = type_tokens(tokens, ULF_GRAMMAR)
    constants = [
        (t, c) for t, k, c in zip(tokens, types, classes, strict=True) if k is Type.CONSTANT
    ]
    assert constants == [("new", NAME), ("york", NAME), ("wake", STEM), ("up", NAME)]


def test_the_corpus_comes_back_from_its_tokens(gold):
    covered = [(tree, tokens) for tree in gold if (tokens := to_tokens(tree))]
    assert len(covered) > 0.93 * len(gold)
    for tree, tokens in covered:
        back = from_term(from_tokens(tokens, ULF_GRAMMAR), " ".join(atoms(tree)))
        assert canonical(back) == canonical(tree)


def test_each_rule_of_the_grammar_composes_to_its_category():
    samples = {
        "T": "it.pro",
        "N": "dog.n",
        "A": "red.a",
        "V": "go.v",
        "MV": "fast.adv-a",
        "F": "not",
    }
    samples |= {"St": "ref.sent", "DET": "a.d", "MN": "ex.mod-n", "MA": "very.mod-a", "AUX": "perf"}
    samples |= {"P": "(in.p it.pro)", "Vt": "(past go.v)", "S": "(it.pro go.v)", "CC": "or.cc"}
    samples |= {"AUXt": "(past perf)", "ARG": "(to.p-arg it.pro)", "BE": "(pres be.v)"}
    samples |= {
        "PREP": "in.p",
        "PARG": "to.p-arg",
        "PS": "if.ps",
        "DOMAIN": "time",
        "STRING": '"1"',
    }
    samples |= dict.fromkeys(("PREDICATE", "POST", "FILLER", "COMPLEMENT", "LOOSE"), "red.a")
    samples |= {"OBJECT": "it.pro", "ANY": "it.pro", "ASIDE": "fast.adv-a", "SENTENCE": "ref.sent"}
    for production in ULF_GRAMMAR.productions:
        category, _, pattern = production.operator.partition(":")
        if pattern and not any(word in pattern for word in ("HOLE", "sub", "rep")):
            items = (samples.get(item.rstrip("*+"), item) for item in pattern.split("_"))
            kind = ulf.typed(ulf.read(f"({' '.join(items)})")).kind
            assert kind == {"BE": "Vt"}.get(category, category), production.operator


PIECES = "sub rep *h *p pres k not and.cc dog.n go.v it.pro a.d pu ds n+preds ? odd who.rel".split()  # noqa: SIM905
TREES = st.recursive(
    st.sampled_from(PIECES), lambda t: st.lists(t, min_size=1, max_size=4).map(tuple), max_leaves=12
)


@given(TREES)
def test_any_tree_is_mended_and_keeps_its_words(tree):
    mended = mend(tree)
    assert not ulf.check(mended, restore=False)
    words = [[a for a in atoms(t) if suffix(a) and a != "ref.pro"] for t in (tree, mended)]
    assert words[0] == words[1]


@given(TREES)
def test_no_tree_makes_a_tool_crash(tree):
    for result in (ulf.expand(tree), ulf.normalise(tree), next(ulf.readings(tree))):
        assert ulf.read(ulf.write(result)) == result
    assert isinstance(ulf.to_english(tree), str)
    assert tree not in [found.ulf for found in ulf.infer(tree)]
