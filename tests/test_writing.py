"""Outputs replace no input, are whole or absent, and leave nothing behind."""

import errno
import os
import shutil
import sys
from pathlib import Path

import pytest

import drsparse
from drsparse.cli.main import main
from drsparse.files import writing
from drsparse.scratch import scratch_folder

SBN = "A cat.\tcat.n.01\n"
MODEL = Path(__file__).with_name("stored") / "ccg-1"


@pytest.fixture(autouse=True)
def gold(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    (tmp_path / "in/model.json").write_text(SBN)
    return tmp_path / "in/model.json"


def names(folder="."):
    return sorted(path.name for path in Path(folder).iterdir())


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
@pytest.mark.parametrize(
    "command",
    [
        "parse -i {0} -o {1}",
        "parse -i in -o {1}",
        "parse Go. --model in -o {1}",
        "convert {0} --to box -o {1}",
        "entail -i {0} -o {1}",
        "score other.sbn {0} --per-document {1}",
        "view {0} -o {1}",
        "eval --model in --gold {1}",
        "ulf learn {0} -o {1}",
        "ulf parse Go. --model {0} -o {1}",
        "lwfg learn --lexicon other --examples {0} -o {1}",
        "lwfg ask --definitions {0} --graph {1}",
    ],
)
def test_no_command_replaces_its_input(gold, capsys, command, link):
    if link:
        link(gold, "link")
    assert main(command.format(gold, "link" if link else "in/../in/model.json").split()) == 2
    assert "would overwrite an input" in capsys.readouterr().err
    assert gold.read_text() == SBN


def test_standard_input_is_an_input_too(gold, monkeypatch):
    with gold.open() as stream:
        monkeypatch.setattr(sys, "stdin", stream)
        assert main(["convert", "--to", "box", "-o", str(gold)]) == 2
    assert gold.read_text() == SBN


def test_two_outputs_need_two_files(capsys):
    assert main(["eval", "--model", "in", "-o", "a.sbn", "--gold", "./a.sbn"]) == 2
    assert "two outputs" in capsys.readouterr().err


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_mode_and_its_link(mode):
    Path("out.sbn").touch()
    Path("out.sbn").chmod(mode)
    Path("link.sbn").symlink_to("out.sbn")
    drsparse.write([drsparse.read_one(SBN)], "link.sbn")
    assert (Path("out.sbn").read_text(), Path("out.sbn").stat().st_mode & 0o777) == (SBN, mode)


def test_the_next_write_removes_stale_files_but_not_what_is_in_use():
    for name in (".out.sbn.4242.partial", ".notes.partial"):
        Path(name).write_text("half")
    with scratch_folder(Path.cwd()) as folder, writing("slow.sbn") as slow:
        slow.write(SBN)
        drsparse.write([], "other.sbn")
        assert folder.exists()
    assert names() == [".notes.partial", "in", "other.sbn", "slow.sbn"]
    assert Path("slow.sbn").read_text() == SBN


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_one_line_that_names_the_output(gold, capsys):
    gold.rename("a.sbn")
    assert main(["convert", "a.sbn", "--to", "box", "-o", "/dev/full"]) == 2
    assert capsys.readouterr().err == "/dev/full: No space left on device\n"


@pytest.mark.parametrize("name", names(MODEL))
def test_export_refuses_a_model_with_a_file_cut_short(capsys, name):
    file = Path(shutil.copytree(MODEL, "model"), name)
    file.write_bytes(file.read_bytes()[:-40])
    assert main(["export", "model", "-o", "copy"]) == 2
    assert "damaged" in capsys.readouterr().err
    assert names() == ["in", "model"]


@pytest.mark.parametrize("target", ["copy", "."])
def test_an_export_that_fails_does_not_block_the_next(monkeypatch, capsys, target):
    def copy_until_full(source, copy):
        if source.suffix == ".safetensors":
            raise OSError(errno.ENOSPC, "No space left on device", str(source), None, str(copy))
        copy.write_bytes(source.read_bytes())

    Path("empty/.copy.99.partial").mkdir(parents=True)
    Path("empty/.copy.99.partial/model.json").touch()
    monkeypatch.chdir("empty")
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "copyfile", copy_until_full)
        assert main(["export", str(MODEL), "-o", target]) == 2
    assert (capsys.readouterr().err, names()) == (f"{target}: No space left on device\n", [])
    assert main(["export", str(MODEL), "-o", target]) == 0
    assert names(target) == names(MODEL)


def test_a_model_reads_any_language_unless_it_states_one():
    assert main(["export", str(MODEL), "-o", "english", "--language", "en"]) == 0
    assert main(["export", "english", "-o", "small", "--int8"]) == 0
    german = "Die Katze schläft nicht auf dem alten Sofa."
    assert drsparse.load(MODEL).language_fault(german) is None
    assert "English" in drsparse.load("small").language_fault(german)
