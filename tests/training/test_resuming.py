import contextlib
import json
import math
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import time

import filelock
import jax.numpy as jnp
import pytest

from drsparse.corpora.corpus import Corpus
from drsparse.errors import DrsparseError
from drsparse.training import run_directory
from drsparse.training.metrics import MetricsWriter
from drsparse.training.optimizer import Optimizer
from drsparse.training.stopping import uninterrupted
from tests import small

KILLS = int(os.environ.get("DRSPARSE_TEST_KILLS", 2))
STEPS = 24 + 9 * KILLS


def launch(folder):
    bindings = [*small.TINY_RUN, f"MODEL_DIR={folder}", f"TRAIN_STEPS={STEPS}", "DROPOUT_RATE=0.1"]
    bindings += ["CHECKPOINT_PERIOD=6", f"EVAL_PERIOD={STEPS}", "Trainer.log_period=1"]
    command = [
        sys.executable,
        "-m",
        "drsparse",
        "train",
        "--gin_file=runs/demo.gin",
        "--cpu_devices=2",
    ]
    with folder.with_suffix(".log").open("a") as log:
        flags = [f"--gin.{binding}" for binding in bindings]
        return subprocess.Popen(command + flags, stdout=log, stderr=log)


def wait_for(process, moment):
    while not moment():
        assert process.poll() is None, "the run ended before it could be killed"
        time.sleep(0.003)


def losses(folder):
    lines = map(json.loads, (folder / "metrics.jsonl").read_text().splitlines())
    return [(line["step"], line["split"], line.get("loss")) for line in lines]


def finished(folder):
    return max((int(p.name) for p in folder.glob("checkpoints/*") if p.name.isdigit()), default=0)


def test_kills_at_random_moments_lose_no_checkpoint_and_end_in_the_same_weights(tmp_path):
    Corpus("gmb_demo/sentence").digest("train")
    steady, killed = tmp_path / "steady", tmp_path / "killed"
    assert launch(steady).wait() == 0
    rng, log, resumed = random.Random(0), killed.with_suffix(".log"), []

    def start():
        process = launch(killed)
        resumed.append(finished(killed))
        wait_for(process, lambda: log.read_text().count(" mesh ") == len(resumed))
        return process, resumed[-1]

    def is_saving():
        return any(killed.glob("checkpoints/*.*tmp*"))

    for _ in range(KILLS):
        process, before = start()
        moments = [lambda: True, is_saving, lambda before=before: finished(killed) > before]
        wait_for(process, rng.choice(moments))
        time.sleep(rng.uniform(0, 0.05))
        process.kill()
        assert process.wait() == -signal.SIGKILL
        assert finished(killed) >= before
    process, before = start()
    process.terminate()
    assert process.wait() == 143
    assert finished(killed) == losses(killed)[-1][0] > before
    assert start()[0].wait() == 0

    said = re.findall(r"resuming from step (\d+)", log.read_text())
    assert list(map(int, said)) == list(filter(None, resumed))
    assert "Traceback" not in log.read_text()
    weights = "model/weights.safetensors"
    assert (killed / weights).read_bytes() == (steady / weights).read_bytes()
    assert losses(killed) == losses(steady)
    assert len(losses(killed)) == STEPS + 1


def test_divergence_keeps_the_last_good_checkpoint_and_the_log_shows_speeds(tmp_path, monkeypatch):
    trainer = small.trainer(
        tmp_path, "CHECKPOINT_PERIOD=5", "Partitioning.devices=1", "Trainer.profile=True"
    )
    rate = Optimizer.rate
    monkeypatch.setattr(
        Optimizer, "rate", lambda o, step, n: jnp.where(step > 11, jnp.nan, rate(o, step, n))
    )
    with pytest.raises(DrsparseError, match=r"at step 13: .* left the parameter .* of step 10$"):
        trainer.train()
    assert finished(tmp_path) == 10
    last = json.loads((tmp_path / "metrics.jsonl").read_text().splitlines()[-1])
    assert all(0 <= last[name] < 1 for name in ("padding", "input_wait", "flop_utilisation"))
    assert min(last["tokens_per_second"], last["flop_utilisation"], last["padding"]) > 0
    assert list(tmp_path.glob("tensorboard/plugins/profile/*/*.xplane.pb"))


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


def test_a_damaged_record_is_named(run):
    (run / "run.json").write_text("{")
    with pytest.raises(DrsparseError, match=r"run\.json: is damaged"):
        small.trainer(run).train()


@pytest.mark.parametrize(("splits", "is_scored"), [(["train"], False), (["train", "train"], True)])
def test_resuming_knows_whether_its_step_was_scored(tmp_path, splits, is_scored):
    with contextlib.closing(MetricsWriter(tmp_path, 0)) as writer:
        for step, split in [(1, "dev"), *((2, split) for split in splits), (3, "train")]:
            writer.write(step, split, {"loss": 1})
    with contextlib.closing(MetricsWriter(tmp_path, 2)) as writer:
        assert writer.is_start_scored == is_scored
    assert losses(tmp_path)[-1][0] == 2


def test_a_folder_of_other_files_is_refused(tmp_path):
    (tmp_path / "thesis.tex").touch()
    with pytest.raises(DrsparseError, match="not a run's"):
        small.trainer(tmp_path).train()


def test_a_run_that_another_process_holds_is_refused(run):
    with filelock.FileLock(run / ".lock"), pytest.raises(DrsparseError, match="another process"):
        small.trainer(run).train()


def foreign_files(run, stack):
    (run / "run.json").rename(run / "thesis.tex")


def another_config(run, stack):
    (run / "run.json").write_text('{"format_version": 2, "identity": {"batch_size": "3"}}')


def another_process(run, stack):
    stack.enter_context(filelock.FileLock(run / ".lock"))


def a_file(run, stack):
    shutil.rmtree(run)
    run.touch()


def damaged_metrics(run, stack):
    (run / "metrics.jsonl").write_text("oops\n")


def damaged_checkpoint(run, stack):
    (run / "checkpoints/5/state").mkdir(parents=True)
    (run / "checkpoints/5/commit_success.txt").touch()


@pytest.mark.parametrize(
    "spoil",
    [foreign_files, another_config, another_process, a_file, damaged_metrics, damaged_checkpoint],
)
def test_a_dry_run_refuses_what_the_run_would_and_writes_nothing(run, spoil):
    with contextlib.ExitStack() as stack:
        spoil(run, stack)
        before = {path: path.is_file() and path.read_bytes() for path in run.rglob("*")}
        with pytest.raises(DrsparseError) as dry:
            small.trainer(run).dry_run()
        assert {path: path.is_file() and path.read_bytes() for path in run.rglob("*")} == before
        with pytest.raises(DrsparseError) as real:
            small.trainer(run).train()
    assert str(dry.value) == str(real.value)


def test_a_dry_run_of_a_good_config_makes_no_folder(tmp_path):
    small.trainer(tmp_path / "run").dry_run()
    assert not list(tmp_path.iterdir())


def test_ctrl_c_waits_for_the_end_of_a_checkpoints_step():
    done = []
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt), uninterrupted():
        signal.raise_signal(signal.SIGINT)
        done.append(True)
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler
    assert done


def test_tensorboard_gets_each_figure_and_is_told_where_the_run_resumed(tmp_path):
    from tensorboard.backend.event_processing.event_file_loader import LegacyEventFileLoader

    with contextlib.closing(MetricsWriter(tmp_path, 70_000)) as writer:
        writer.write(70_001, "train", {"loss": 0.5, "huge": 1e40})
    [file] = tmp_path.glob("tensorboard/events.out.tfevents.*")
    first, start, figures = LegacyEventFileLoader(str(file)).Load()
    assert (first.file_version, first.wall_time) == ("brain.Event:2", pytest.approx(time.time()))
    assert (start.step, start.session_log.status) == (70_001, start.session_log.START)
    assert [(figures.step, v.tag, v.simple_value) for v in figures.summary.value] == [
        (70_001, "train/loss", 0.5),
        (70_001, "train/huge", math.inf),
    ]


def test_training_imports_no_other_framework():
    script = "import sys, drsparse.tasks.configuration; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"tensorflow", "torch", "transformers"} & set(modules)


def test_a_start_that_failed_does_not_block_the_corrected_config(tmp_path):
    with pytest.raises(DrsparseError, match="no training example fits"):
        small.trainer(tmp_path, "TASK_FEATURE_LENGTHS={'inputs': 2, 'targets': 2}").train()
    with run_directory.claim(tmp_path, small.trainer(tmp_path).identity()):
        assert json.loads((tmp_path / "run.json").read_text())["identity"]["batch_size"] == "8"
