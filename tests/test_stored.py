"""What a released version wrote must keep opening. Never rewrite the files under `stored/`."""

import json
import shutil
from pathlib import Path

import pytest

import drsparse
from drsparse.corpora.corpus import Corpus
from drsparse.tasks.configuration import configure

STORED = Path(__file__).with_name("stored")
RUN, DATA = STORED / "run-1", str(STORED / "data-1")


def test_a_model_of_version_1_gives_the_same_parse():
    assert drsparse.load(RUN).parse("Tom saw a dog.").to("term") == (
        "lam(v1, alfa(nam, drs([x1], [named(x1, tom, per)]), drs([], [pred(x1, dog, n.00)])))"
    )


def test_a_run_of_version_1_resumes(tmp_path):
    folder = shutil.copytree(RUN, tmp_path / "run")
    configure([str(RUN / "config.gin")], [f"MODEL_DIR={folder}", "TRAIN_STEPS=121"]).train()
    assert [path.name for path in (folder / "checkpoints").iterdir()] == ["121"]
    assert (folder / "metrics.jsonl").read_text().startswith((RUN / "metrics.jsonl").read_text())


def test_a_run_of_version_2_resumes_with_the_batch_that_was_next(tmp_path):
    folder = shutil.copytree(STORED / "run-2", tmp_path / "run")
    bindings = [f"MODEL_DIR={folder}", "TRAIN_STEPS=21", "Partitioning.devices=1"]
    configure([str(folder / "config.gin")], bindings, data_dir=DATA).train()
    *_, step, _ = map(json.loads, (folder / "metrics.jsonl").read_text().splitlines())
    assert (step["step"], step["loss"]) == (21, pytest.approx(1.46867, abs=1e-4))


@pytest.mark.parametrize("lost", ["state/ocdbt.process_0/d", "position"])
def test_a_checkpoint_that_was_copied_in_part_is_named(tmp_path, lost):
    folder = shutil.copytree(STORED / "run-2", tmp_path / "run")
    shutil.rmtree(folder / "checkpoints/20" / lost)
    bindings = [f"MODEL_DIR={folder}", "Partitioning.devices=1"]
    with pytest.raises(drsparse.DrsparseError, match="checkpoints/20: cannot be restored"):
        configure([str(folder / "config.gin")], bindings, data_dir=DATA).train()


def test_a_data_set_of_version_1_opens():
    corpus = Corpus("gmb/sentence", DATA)
    first, *others = corpus.entries("dev")
    assert (first.id, first.text, len(others)) == ("p10/d0010/1", "Dev didn't paint Mary.", 8)
    assert first.meaning == {e.id: e.meaning for e in Corpus("gmb_demo").entries("dev")}[first.id]
    assert corpus.digest("dev").startswith("6ecf014b80dcf492")
