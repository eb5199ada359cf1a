import json
import os
import random
import subprocess
import sys
import time

import filelock
import pytest

from drsparse.corpora.corpus import Corpus
from drsparse.errors import DrsparseError
from drsparse.training import run_directory
from tests import small

STEPS = 40


def launch(folder, cache):
    bindings = [*small.TINY_RUN, f"MODEL_DIR={folder}", f"TRAIN_STEPS={STEPS}", "DROPOUT_RATE=0.1"]
    bindings += ["CHECKPOINT_PERIOD=3", "Trainer.log_period=1"]
    command = [
        sys.executable,
        "-m",
        "drsparse",
        "train",
        "--gin_file=runs/demo.gin",
        "--cpu_devices=2",
    ]
    environment = {**os.environ, "JAX_COMPILATION_CACHE_DIR": str(cache)}
    with folder.with_suffix(".log").open("a") as log:
        flags = [f"--gin.{binding}" for binding in bindings]
        return subprocess.Popen(command + flags, stdout=log, stderr=log, env=environment)


def kill_when(process, moment):
    while not moment():
        assert process.poll() is None, "the run ended before it could be killed"
        time.sleep(0.001)
    process.kill()
    process.wait()


def losses(folder):
    lines = map(json.loads, (folder / "metrics.jsonl").read_text().splitlines())
    return [(line["step"], line["split"], line.get("loss")) for line in lines]


def test_a_killed_run_resumes_to_the_weights_of_one_never_stopped(tmp_path):
    Corpus("gmb_demo/sentence").digest("train")
    steady, killed, cache = tmp_path / "steady", tmp_path / "killed", tmp_path / "cache"
    assert launch(steady, cache).wait() == 0

    def saving(after):
        names = (path.name.split(".") for path in killed.glob("checkpoints/*.*tmp*"))
        return any(int(name[0]) > after for name in names)

    step = random.Random(0).randrange(20, 30)
    kill_when(launch(killed, cache), lambda: saving(after=0))
    kill_when(launch(killed, cache), lambda: saving(after=10))
    kill_when(
        launch(killed, cache), lambda: (killed / "metrics.jsonl").read_text().count("\n") > step
    )
    assert launch(killed, cache).wait() == 0
    assert killed.with_suffix(".log").read_text().count("resuming from step") >= 2
    weights = "model/weights.safetensors"
    assert (killed / weights).read_bytes() == (steady / weights).read_bytes()
    assert losses(killed) == losses(steady)
    assert len(losses(killed)) == STEPS + 1


@pytest.fixture
def run(tmp_path):
    """A folder in which the tiny run has begun to train."""
    with run_directory.claim(tmp_path, small.trainer(tmp_path).identity()):
        (tmp_path / "metrics.jsonl").write_text('{"step": 1}\n')
    return tmp_path


def test_another_configs_run_is_refused_and_left_as_it_is(run):
    before = {path: path.read_bytes() for path in run.glob("[!.]*")}
    with pytest.raises(DrsparseError, match=r"whose task\.network\.decoder\.layers is 1, not 2"):
        small.trainer(run, "decoder/StackConfig.layers=2").train({"config.gin": "new"})
    assert {path: path.read_bytes() for path in run.glob("[!.]*")} == before


def test_a_run_may_go_on_for_longer_or_on_another_mesh(run):
    changes = ["TRAIN_STEPS=9999", "Partitioning.num_partitions=2", "SearchConfig.beams=2"]
    assert small.trainer(run, *changes).identity() == small.trainer(run).identity()


def test_a_folder_of_other_files_is_refused(tmp_path):
    (tmp_path / "thesis.tex").touch()
    with pytest.raises(DrsparseError, match="not a run's"):
        small.trainer(tmp_path).train()


def test_a_run_that_another_process_holds_is_refused(run):
    with filelock.FileLock(run / ".lock"), pytest.raises(DrsparseError, match="another process"):
        small.trainer(run).train()


def test_a_start_that_failed_does_not_block_the_corrected_config(tmp_path):
    with pytest.raises(DrsparseError, match="no training example fits"):
        small.trainer(tmp_path, "TASK_FEATURE_LENGTHS={'inputs': 2, 'targets': 2}").train()
    with run_directory.claim(tmp_path, small.trainer(tmp_path).identity()):
        assert json.loads((tmp_path / "run.json").read_text())["identity"]["batch_size"] == "8"
