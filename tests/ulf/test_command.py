import json

import pytest

from drsparse.cli.main import main


@pytest.fixture
def run(capsys):
    def run(*words):
        status = main(["ulf", *map(str, words)])
        return status, *capsys.readouterr()

    return run


@pytest.fixture(scope="module")
def grammar(tiny_corpus):
    path = tiny_corpus / "grammar.json"
    assert main(["ulf", "learn", str(tiny_corpus / "train.json"), "-o", str(path)]) == 0
    return path


def test_check_underlines_each_fault_and_goes_on(run, tmp_path):
    path = tmp_path / "a.ulf"
    path.write_text("(k dog.n)\n(a.d (cat.n\n(i.pro\n  ((past sleep.v) (in.p bed.n)))\n")
    status, out, err = run("check", path)
    assert (status, err) == (1, "2 of 3 ill-formed\n")
    assert out.startswith(f"{path}:2:6: this '(' is never closed")
    assert f"{path}:4:19: cannot combine in.p (a preposition) with bed.n" in out
    assert out.endswith("\n" + " " * 22 + "^" * 12 + "\n")


def test_a_sentence_leads_to_its_inferences_in_english(run, grammar):
    status, out, _ = run("infer", "--model", grammar, "Tom managed to swim.")
    assert (status, out.splitlines()[1:]) == (0, ["  implicative: Tom swam."])


def test_parses_score_against_the_corpus(run, grammar, tiny_corpus, tmp_path):
    rows = json.loads((tiny_corpus / "dev.json").read_text())
    (tmp_path / "in.txt").write_text("\r\n\r\n".join(row[1] for row in rows))
    assert run("parse", "--model", grammar, "-i", tmp_path / "in.txt", "-o", tmp_path / "p")[0] == 0
    assert (tmp_path / "p").read_text().splitlines()[:2] == [rows[0][2], ""]
    figures = json.loads(run("score", tmp_path / "p", tiny_corpus / "dev.json", "--json")[1])
    assert (figures["el_smatch"], figures["sembleu"], figures["documents"]) == (1, 1, 6)


def test_english_and_scope_take_a_ulf(run):
    assert run("english", "(|Mary| (past speak_up.v))") == (0, "Mary spoke up.\n", "")
    _, out, err = run("scope", "((a.d dog.n) (past go.v))", "--limit", 1)
    assert out == "(past (a.d x (x dog.n) (x go.v)))\n"
    assert "more readings" in err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["english", "(k dog.n"], "<argument 1>:1:1: this '(' is never closed"),
        (["parse", "Hello."], "give --model"),
        (["chek"], "did you mean 'check'"),
        (["infer", "(k dog.n)", "--rules", "requests"], "did you mean 'request'"),
        (["parse", "Hello.", "--model", __file__], "is not a grammar"),
        (["learn", "(k dog.n)"], "has no sentences"),
    ],
)
def test_bad_input_gets_its_cause(run, words, message):
    status, _, err = run(*words)
    assert status == 2
    assert message in err
