"""What a released version wrote must keep opening. Never rewrite the files under `stored/`."""

import shutil
from pathlib import Path

import drsparse
from drsparse.tasks.configuration import configure

RUN = Path(__file__).with_name("stored") / "run-1"


def test_a_model_of_version_1_gives_the_same_parse():
    assert drsparse.load(RUN).parse("Tom saw a dog.").to("term") == (
        "lam(v1, alfa(nam, drs([x1], [named(x1, tom, per)]), drs([], [pred(x1, dog, n.00)])))"
    )


def test_a_run_of_version_1_resumes(tmp_path):
    folder = shutil.copytree(RUN, tmp_path / "run")
    configure([str(RUN / "config.gin")], [f"MODEL_DIR={folder}", "TRAIN_STEPS=121"]).train()
    assert [path.name for path in (folder / "checkpoints").iterdir()] == ["121"]
    assert (folder / "metrics.jsonl").read_text().startswith((RUN / "metrics.jsonl").read_text())
