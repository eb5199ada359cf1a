"""A long `parse` goes on after a kill, and gives what one whole run would have."""

import json
import shutil
from pathlib import Path

import pytest

import drsparse
from drsparse.ccg.notations import DERIVATION_NOTATIONS
from drsparse.cli import parse as command
from drsparse.cli.main import main
from drsparse.formats import NOTATIONS
from drsparse.parsers.ccg import storage
from drsparse.parsers.ccg.parser import CcgParser
from drsparse.parsers.parser import Origin, Parse, Parser
from drsparse.text.words import Word

WORDS = ["cat", "dog", "café", "", "owl", "elk", "fox", "hen"]
RESUMABLE = [name for name in NOTATIONS if "svg" not in name and name != "xml-1.0"]
CCG = Path(__file__).parents[1] / "stored/ccg-1"


class Nouns(Parser):
    """Takes each text for a noun. `on_text` can stop it."""

    origin = Origin("nouns", None, "first weights")

    def __init__(self):
        self.seen, self.on_text = [], {}

    def stream(self, texts):
        for parse in super().stream(texts):
            self.seen.append(parse.text)
            self.on_text.pop(parse.text, lambda: None)()
            yield parse

    def _parse(self, texts):
        meanings = (drsparse.read_one(f"{text}.n.01").meaning for text in texts)
        return [Parse(t, m, dropped=(Word(t, 0, 3),)) for t, m in zip(texts, meanings, strict=True)]


@pytest.fixture(autouse=True)
def _small_batches(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(command, "_BATCH_TEXTS", 3)
    Path("in.txt").write_text("\n".join(WORDS), "utf-8")


@pytest.fixture
def parser(monkeypatch):
    monkeypatch.setattr(drsparse, "load", lambda path, beams: nouns)
    return (nouns := Nouns())


def run(notation="json", output="out", *flags):
    return main(["parse", "-i", "in.txt", "--to", notation, "-o", output, *flags])


def interrupt():
    raise KeyboardInterrupt


def names():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize("notation", RESUMABLE)
def test_what_a_kill_leaves_resumes_to_the_same_bytes_and_counts(parser, capsys, notation):
    parser.on_text["elk"] = lambda: shutil.copytree(".out.resume", ".again.resume")
    assert run(notation) == 0
    counts = capsys.readouterr().err.splitlines()[-1]
    with Path(".again.resume/output").open("a") as unfinished:
        unfinished.write("half a mean")
    parser.seen.clear()
    assert run(notation, "again") == 0
    assert parser.seen == WORDS[3:]
    assert Path("again").read_bytes() == Path("out").read_bytes()
    first, *_, last = capsys.readouterr().err.splitlines()
    assert first == "again: resuming after 3 texts"
    assert last == counts == "with words that got no node: 7 of 8 texts"
    assert names() == ["again", "in.txt", "out"]


def test_derivations_resume_too(monkeypatch):
    parts = storage.read(CCG)
    ccg = CcgParser(parts.log_linear, parts.chart)  # It has nothing to compile.
    monkeypatch.setattr(drsparse, "load", lambda path, beams: ccg)
    derive = ccg.derive

    def stopping(texts, count):
        return interrupt() if "fox" in texts else derive(texts, count)

    for notation in DERIVATION_NOTATIONS:
        assert run(notation, "whole", "--n-best", "2") == 0
        with monkeypatch.context() as patch:
            patch.setattr(ccg, "derive", stopping)
            assert run(notation, "out", "--n-best", "2") == 130
        assert Path(".out.resume").exists() == ("svg" not in notation)
        assert run(notation, "out", "--n-best", "2") == 0
        assert Path("out").read_bytes() == Path("whole").read_bytes()


@pytest.mark.parametrize("change", ["text", "notation", "weights", "record", "output"])
def test_nothing_is_kept_of_another_job_or_of_damaged_files(parser, capsys, change):
    Path("out").write_text("old")
    parser.on_text["fox"] = interrupt
    assert run("clf" if change == "notation" else "json") == 130
    assert capsys.readouterr().err.endswith("interrupted; the same command resumes\n")
    assert Path("out").read_text() == "old"
    match change:
        case "text":
            Path("in.txt").write_text("\n".join(["bat", *WORDS[1:]]), "utf-8")
        case "weights":
            parser.origin = Origin("nouns", None, "later weights")
        case "record" | "output":
            Path(".out.resume", "progress.json" if change == "record" else "output").write_text("{")
    parser.seen.clear()
    assert run() == 0
    assert "out: starting again" in capsys.readouterr().err
    texts = [json.loads(line).get("text", "") for line in Path("out").read_bytes().splitlines()]
    assert texts == parser.seen and len(texts) == len(WORDS)


def test_a_run_that_finished_no_batch_leaves_nothing(parser):
    parser.on_text["cat"] = interrupt
    assert (run(), names()) == (130, ["in.txt"])


def test_two_commands_do_not_share_an_output(parser, capsys):
    statuses = []
    parser.on_text["owl"] = lambda: statuses.append(run())
    assert [run(), *statuses] == [0, 2]
    assert "out: is being written by another command" in capsys.readouterr().err
    assert len(drsparse.read("out")) == len(WORDS)


def test_a_few_long_documents_are_batches_too(parser, monkeypatch):
    monkeypatch.setattr(command, "_BATCH_CHARACTERS", 2)
    parser.on_text["dog"] = interrupt
    assert (run(), run()) == (130, 0)
    assert parser.seen == ["cat", "dog", *WORDS[1:]]
