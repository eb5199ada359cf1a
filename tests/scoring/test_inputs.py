import pytest

import drsparse
from drsparse.errors import DrsparseError, LimitError

SBN = 'cat.n.01 Name "Miep"\nNEGATION <1 rain.v.01 Time +1 time.n.08\n'
CLF = 'b1 REF x1\nb1 cat "n.01" x1\n\nb1 REF x1\nb1 dog "n.01" x1\nb1 Name x1 "rex"\n'
TERMS = "drs([x1], [pred(x1, cat, n.00)])\ndrs([x1], [pred(x1, dog, n.00)])\n"
PENMAN = '(b / "box" :member (c / "cat.n.01"))\n\n(b / "box"\n  :member (c / "dog.n.01"))\n'
FILES = {"sbn": SBN, "clf": CLF, "terms": TERMS, "penman": PENMAN}


@pytest.fixture
def score(tmp_path):
    def run(predicted, gold, *extensions):
        paths = tmp_path / f"pred.{extensions[0]}", tmp_path / f"gold.{extensions[-1]}"
        for path, text in zip(paths, (predicted, gold), strict=True):
            path.write_bytes(text.encode())
        return drsparse.score(*paths)

    return run


@pytest.mark.parametrize("extension", FILES)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "  \n").replace(" ", "  "),
        lambda text: " " + text.replace("\n", "\t\n "),
        lambda text: "% run 3\n" + text,
        lambda text: "%%% run 3\n\n" + text,
        lambda text: "# run 3\n" + text,
        lambda text: text.rstrip(),
        lambda text: text + "\n\n",
    ],
)
def test_a_file_as_people_save_it_scores_as_a_clean_one(score, extension, save):
    text = FILES[extension]
    clean = score(text, text, extension)
    assert clean.f1 == 1 and clean.documents == 2
    assert score(save(text), text, extension) == score(text, save(text), extension) == clean


def test_files_of_unequal_length_are_refused_with_both_lengths(score):
    with pytest.raises(DrsparseError, match=r"differ: 3 in .*pred.sbn and 2 in .*gold.sbn"):
        score(SBN + "dog.n.01\n", SBN, "sbn")


def test_empty_files_are_refused(score):
    with pytest.raises(DrsparseError, match="nothing to score"):
        score("", "", "sbn")


@pytest.mark.parametrize("pair", [("sbn", "clf"), ("clf", "sbn"), ("terms", "penman")])
def test_graphs_are_not_scored_against_clauses(score, pair):
    with pytest.raises(DrsparseError, match=r"(clf|terms):1: .* Counter .* Smatch"):
        score(*map(FILES.get, pair), *pair)


@pytest.mark.parametrize(
    ("extension", "cut"), [("sbn", 13), ("clf", 3), ("clf", 7), ("terms", 5), ("penman", 4)]
)
def test_a_cut_off_file_is_refused(score, extension, cut):
    whole = FILES[extension]
    for sides in ((whole[:-cut], whole), (whole, whole[:-cut])):
        with pytest.raises(DrsparseError, match="looks cut off"):
            score(*sides, extension)
    assert score(whole[:-cut] + "\n", whole, extension).ill_formed == 1


@pytest.mark.parametrize(
    ("extension", "text"),
    [
        ("terms", "drs([], [not(" * 200 + "drs([], [])" + ")])" * 200),
        ("penman", "".join(f'(b{n} / "box" :NEGATION ' for n in range(200)) + "b0" + ")" * 200),
        ("clf", "\n".join(f"b{n} NOT b{n + 1}" for n in range(1500))),
        ("clf", "\n".join(f"b0 NOT b{n + 1}" for n in range(1500))),
    ],
    ids=["terms", "penman", "deep clf", "wide clf"],
)
def test_nesting_past_the_limit_is_an_error_and_no_wrong_answer(score, extension, text):
    with pytest.raises(LimitError, match=rf"{extension}:1.* more than"):
        score(text + "\n", text + "\n", extension)


def test_unreadable_gold_keeps_its_place_and_matches_nothing(score):
    result = score(SBN, SBN.replace('"Miep"', ""), "sbn")
    assert (result.f1, result.ill_formed, result.ill_formed_gold) == (0.5, 0, 1)


def test_what_is_no_meaning_is_refused():
    with pytest.raises(DrsparseError, match="of type int"):
        drsparse.score([1], ["cat.n.01"])
    with pytest.raises(DrsparseError, match="holds 2 meanings"):
        drsparse.score([SBN], ["cat.n.01"])
