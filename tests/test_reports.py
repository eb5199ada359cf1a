"""The kinds of fault that users of other tools for DRS, AMR and logic have reported."""

import functools
import json
import os
import random
import re
import subprocess
import sys
import xml.etree.ElementTree as ET

import pytest
from nltk.sem import drt, logic

import drsparse
from drsparse import formats
from drsparse.cli.main import main
from drsparse.files import shipped
from drsparse.formats.notations import READABLE
from drsparse.logic.flattening import to_clauses
from drsparse.logic.nesting import to_term
from drsparse.logic.terms import Literal, children
from tests.gold import meaning, scrambled

english = pytest.mark.xdist_group("english")
PICTURES = ["svg", "svg-sbn", "svg-graph", "svg-tree"]
_load_once = functools.cache(drsparse.load)


@pytest.fixture
def parse(tmp_path, capsys, monkeypatch):
    """Runs `drsparse parse` on a text file."""
    monkeypatch.setattr(drsparse, "load", _load_once)

    def run(text, notation):
        (tmp_path / "in.txt").write_text(text)
        assert main(["parse", "-i", str(tmp_path / "in.txt"), "--to", notation]) == 0
        return capsys.readouterr().out

    return run


@english
def test_one_command_gives_a_drs_with_no_gpu_and_no_other_program(tmp_path):
    bare = {"PATH": str(tmp_path), "HOME": str(tmp_path), "CUDA_VISIBLE_DEVICES": ""}
    bare |= {name: value for name, value in os.environ.items() if name.startswith("PYTHON")}
    command = [sys.executable, "-m", "drsparse", "parse", "A cat sleeps."]
    done = subprocess.run(command, env=bare, capture_output=True, encoding="utf-8", check=True)
    assert re.search(r"(?s)cat\.n\.01\(x1\).*sleep\.v\.01\(e1\)", done.stdout)


@english
def test_one_command_takes_a_text_file_to_meanings(parse):
    lines = parse("A cat sleeps.\nA dog barked.\nA bird sings.\n", "json").splitlines()
    assert [json.loads(line)["clauses"][1]["symbol"] for line in lines] == ["cat", "dog", "bird"]


@english
@pytest.mark.parametrize("notation", [n for n in formats.NOTATIONS if n != "xml-1.0"])
def test_a_blank_line_keeps_input_and_output_in_step(parse, notation):
    output = parse("It rains.\n\nIt snows.\n", notation)
    if notation in READABLE:
        outputs = [entry.to("term") for entry in formats.read_string(output, notation)]
    elif notation in PICTURES:
        # The blank has no text, and in a graph no mark either.
        assert re.search(r"rain.*snow", "".join(ET.fromstring(output).itertext()))
        return
    elif notation == "csv":
        outputs = ["".join(re.findall(rf"(?m)^{number},.*", output)) for number in (1, 2, 3)]
        assert all(outputs)
    else:
        pattern = {"fol": r".*\n", "tptp": r"fof.*", "smtlib": r"\(assert.*"}[notation]
        outputs = re.findall(pattern, output)
    assert [set(re.findall("rain|snow", each)) for each in outputs] == [{"rain"}, set(), {"snow"}]


@pytest.mark.parametrize("command", ["check {}", "convert {} --to box", "score {} {}", "view {}"])
def test_sbn_where_clauses_are_expected_is_named_for_what_it_is(tmp_path, capsys, command):
    (path := tmp_path / "a.clf").write_text("% on top\ncat.n.01 sleep.v.01 Agent -1\n")
    assert main([word.format(path) for word in command.split()]) == 2
    output, errors = capsys.readouterr()
    assert not output and errors.startswith(f"{path}:2: expected clf, but this looks like sbn")


def test_the_bundled_models_recipe_reads_the_corpus_as_it_is_released(tmp_path):
    from drsparse.corpora.corpus import Corpus

    [name] = set(re.findall(r"pmb/[\w.]+", (shipped("gin") / "runs/pmb5_english.gin").read_text()))
    (folder := tmp_path / "pmb-5.1.0/split/en/train").mkdir(parents=True)
    (folder / "gold.sbn").write_text("p00/d0001\nA cat.\ncat.n.01\n\n")
    source, prepared = str(tmp_path / "pmb-5.1.0"), str(tmp_path / "data")
    assert main(["data", name, "--source", source, "--data-dir", prepared]) == 0
    [entry] = Corpus(name, prepared).entries("train")
    assert (entry.text, entry.to("sbn")) == ("A cat.", "cat.n.01")


def test_a_dog_called_e_is_no_event_to_nltk():
    entry = drsparse.read_one('b1 REF e\nb1 dog "n.01" e\nb1 Name e "e"', "clf")
    referent, name = drt.DrtExpression.fromstring(entry.to("nltk")).conds[-1].args
    assert logic.is_indvar(referent.variable.name)
    assert isinstance(name, logic.ConstantExpression)


def test_a_disjunction_inside_a_proposition_is_drawn():
    entry = drsparse.read_one("drs([p1], [prop(p1, drs([], [or(drs([x1], []), drs([x2], []))]))])")
    assert entry.to("box").split("\n")[7] == "│     │ │ x1 │ ∨ │ x2 │ │ │"
    assert drsparse.read_one(entry.to("box")).meaning == entry.meaning
    assert "".join(ET.fromstring(entry.to("svg")).itertext()) == "p1p1:x1∨x2"


def nestings(term, outer=None):
    """Yields each predicate, with the nearest one around it."""
    if isinstance(term, Literal):
        inner = str(term.arguments[-1]) if term.predicate == "link" else term.predicate
        yield outer, inner
        outer = inner
    for child in children(term):
        yield from nestings(child, outer)


def test_every_way_that_a_corpus_nests_its_operators_is_drawn(corpora, gmb_terms):
    paths = "2.2.0/en/gold/dev.txt", "5.1.0/seq2seq/en/dev/standard.sbn", "long-dev/long-dev.sbn"
    pmb = [entry.meaning for path in paths for entry in drsparse.read(corpora / "pmb" / path)]
    examples = {}
    for each in pmb + gmb_terms["sentences"]:
        examples |= dict.fromkeys(set(nestings(to_term(each))) - examples.keys(), each)
    assert ("prop", "or") in examples
    for each in {id(each): each for each in examples.values()}.values():
        words = {c.symbol for c in to_clauses(each).clauses if c.symbol.islower()}
        for notation in PICTURES:
            shown = "".join(ET.fromstring(formats.format_meaning(each, notation)).itertext())
            assert [word for word in words if word not in shown] == []


def test_a_long_graph_of_few_concepts_always_scores_1_against_itself():
    rng = random.Random(0)
    rows = (f"person.n.01 time.n.08 be.v.01 Theme -{rng.randint(2, 5)} Time -1" for _ in range(60))
    gold = meaning(" ".join(["person.n.01"] * 3 + list(rows)))
    assert drsparse.score(gold, gold).official.f1 == 1
    assert drsparse.score([scrambled(gold, seed) for seed in range(3)], [gold] * 3).f1 == 1


@pytest.mark.parametrize(
    ("predicted", "gold", "ours", "official"),
    [
        ("time.n.08 EQU now EQU now EQU now", "time.n.08 EQU now EQU now", (5, 6, 5), (9, 6, 5)),
        ('city.n.01 Name "New Delhi"', 'city.n.01 Name "New Haven"', (3, 4, 4), (4, 4, 4)),
        ("hand.n.01 PartOf speaker", "hand.n.01", (3, 4, 3), (2, 3, 3)),
    ],
    ids=["a triple matches once", "the whole name is compared", "an edge to a constant counts"],
)
def test_a_score_is_not_inflated(predicted, gold, ours, official):
    score = drsparse.score([predicted], [gold])
    assert [(s.matched, s.predicted, s.gold) for s in (score, score.official)] == [ours, official]
