import pytest

from drsparse.cli.main import main


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(name, text, *options):
        (tmp_path / name).write_text(text)
        return main(["check", name, *options]), *capsys.readouterr()

    return run


def test_well_formed_and_empty_meanings_pass(check):
    assert check("a.sbn", "cat.n.01\n\ndog.n.01\n") == (
        0,
        "",
        "a.sbn: 0 of 3 ill-formed (rules: sbn)\n",
    )
    assert check("a.clf", "% empty\n\nb1 REF x1\n")[0] == 0


def test_each_failure_has_its_line_and_reason(check):
    status, out, err = check("a.clf", 'b1 REF x1\n\nb1 REF x1\nb1 Agnet x1 x1\nb1 cat "n.1" x1\n')
    assert status == 1 and "1 of 2 ill-formed" in err
    assert out.splitlines() == [
        "a.clf:4: PMB 2.2.0 has no role or operator 'Agnet'; did you mean 'Agent'?",
        'a.clf:5: the concept cat needs a sense such as "n.01", with two digits',
    ]


def test_terms_and_graphs_are_reported_by_their_lines(check):
    _, out, _ = check("a.terms", "drs([], [])\ndrs([], [pred(x1, cat, n.00)])\n")
    assert out == "a.terms:2: x1 is used undeclared\n"
    _, out, _ = check("a.sbn", "a.n.01 b.n.01\na.n.01 Owner +0\na.n.01 Owner\n")
    assert out.startswith("a.sbn:2: the graph has a cycle") and "a.sbn:3:8: Owner has no" in out


def test_the_dialect_can_be_stated(check):
    text = "b1 REF x1\nb2 REF x2\n"
    assert [check("a.clf", text, *flag)[0] for flag in ([], ["--dialect", "4.0.0"])] == [1, 0]
    assert check("a.clf", text, "--dialect", "6")[0] == 2


def test_a_text_without_its_tab_is_told_so_under_the_rules_of_sbn(check):
    _, out, err = check("a.sbn", "The cat.    cat.n.01\n")
    assert "put a tab between a text and its meaning" in out and "(rules: sbn)" in err


@pytest.mark.parametrize(
    ("dialect", "clause", "reason"),
    [
        ("5.1.0", 'b1 Name x1 "tom', '"tom does not end in a double quote'),
        ("gmb", 'b1 Named_per x1 "tom', '"tom does not end in a double quote'),
        ("gmb", "b1 of x1 x1", "of is no role"),
        ("5.1.0", 'b1 REF x2\nb1 dog "q.01" x2', "names no part of speech"),
    ],
)
def test_a_misspelt_clause_is_ill_formed(check, dialect, clause, reason):
    text = f'b1 REF x1\nb1 cat "n.01" x1\n{clause}\n'
    status, out, _ = check("a.clf", text, "--dialect", dialect)
    assert status == 1 and reason in out
