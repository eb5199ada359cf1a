import json
import subprocess
import sys

import pytest

from drsparse.cli.main import main

WEATHER = "It rains.\train.v.01\n\nIt snows.\tsnow.v.01\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.sbn").write_text(WEATHER)
    (tmp_path / "bad.sbn").write_text(WEATHER.replace("rain.v.01", "rain.v.01 Time"))
    return tmp_path


def test_the_extension_of_the_output_names_its_format(folder):
    assert main(["convert", "a.sbn", "-o", "a.json"]) == 0
    lines = (folder / "a.json").read_text().splitlines()
    assert [json.loads(line).get("text") for line in lines] == ["It rains.", None, "It snows."]


def test_what_is_lost_goes_to_standard_error(folder, capsys):
    (folder / "a.terms").write_text("lam(v1, drs([x1], []))\ndrs([x1], [])\n")
    assert main(["convert", "a.terms", "--to", "CLF"]) == 0
    assert capsys.readouterr() == (
        "b1 REF x1\n\nb1 REF x1\n",
        "note: clf cannot keep λ and application (1 of 2 meanings)\n",
    )


def test_a_bad_meaning_stops_the_run_and_leaves_the_output_as_it_was(folder, capsys):
    assert main(["convert", "bad.sbn", "-o", "a.sbn"]) == 2
    assert capsys.readouterr().err.startswith("bad.sbn:1:")
    assert (folder / "a.sbn").read_text() == WEATHER


def test_keep_going_leaves_a_blank_for_a_bad_meaning(folder, capsys):
    assert main(["convert", "bad.sbn", "--to", "sbn", "--keep-going"]) == 0
    output, errors = capsys.readouterr()
    assert output == WEATHER.replace("rain.v.01", "")
    assert errors.startswith("bad.sbn:1:")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.sbn", "name the format to write, with --to"),
        ("a.sbn --to box --from clf", "a.sbn:1: expected clf, but this looks like sbn"),
        ("a.sbn --to box --from fol", "fol can be written but not read"),
        ("a.sbn --to xml-1.0", "a.sbn:1: the XML of GMB 1.0.0 cannot hold"),
        ("none.sbn --to box", "none.sbn: No such file"),
    ],
)
def test_bad_usage_gets_a_message(folder, capsys, arguments, message):
    (folder / "a.sbn").write_text("rain.v.01 Time now\n")
    assert main(["convert", *arguments.split()]) == 2
    assert message in capsys.readouterr().err


def test_standard_input_is_converted_without_loading_any_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "drsparse", "convert", "--to", "fol"]
    done = subprocess.run(command, input="cat.n.01", capture_output=True, encoding="utf-8")
    assert done.stdout == "∃x1 cat.n.01(x1)\n"
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "drsparse.logic.first_order" in loaded
    assert not loaded & {"jax", "numpy", "lxml", "highspy", "penman"}


def test_half_a_character_is_written_as_its_escape(folder):
    (folder / "a.terms").write_text(r'drs([x1], [pred(x1, "a\ud800", n.01)])')
    assert main(["convert", "a.terms", "-o", "a.clf"]) == 0
    assert r'b1 a\ud800 "n.01" x1' in (folder / "a.clf").read_text()
