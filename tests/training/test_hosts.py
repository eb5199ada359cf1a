"""Real processes on loopback, beside one process with as many devices."""

import json
import shutil
import signal
import subprocess
import sys
import time

import jax
import numpy as np
import portpicker
import pytest

from drsparse.cli.main import main
from drsparse.corpora.corpus import Corpus
from drsparse.parsers import directory
from tests import small

STEPS = 16
SETTINGS = ["DROPOUT_RATE=0.1", "Trainer.log_period=1", "SearchConfig.max_length=48"]
SETTINGS += ["Optimizer.warmup_steps=2", f"TRAIN_STEPS={STEPS}"]
# On a TPU slice, the process that JAX numbers 0 need not be the coordinator's, which leads.
PROGRAM = """
import sys
from drsparse.cli.main import main
from drsparse.training import hosts

is_first = hosts.is_leader
hosts.is_leader = lambda: not is_first()
sys.exit(main())
"""


def start(*words):
    """Starts a command on two hosts of four devices, and returns the leader first."""
    address = f"--coordinator_address=127.0.0.1:{portpicker.pick_unused_port()}"
    command = [
        sys.executable,
        "-c",
        PROGRAM,
        *words,
        "--cpu_devices=4",
        address,
        "--process_count=2",
    ]
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    return [
        subprocess.Popen([*command, f"--process_index={n}"], text=True, **pipes) for n in (1, 0)
    ]


def train(folder, *more):
    bindings = [*small.TINY_RUN, *SETTINGS, f"MODEL_DIR={folder}", *more]
    return start("train", "--gin_file=runs/demo.gin", *(f"--gin.{b}" for b in bindings))


def ends(hosts, status):
    try:
        said = [host.communicate(timeout=300) for host in hosts]
    finally:
        for host in hosts:
            host.kill()
    assert [host.returncode for host in hosts] == [status] * 2, said
    assert "Traceback" not in str(said)
    return said


def lines(folder, split):
    text = (folder / "metrics.jsonl").read_text() if (folder / "metrics.jsonl").exists() else ""
    return [line for line in map(json.loads, text.split("\n")[:-1]) if line["split"] == split]


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("alone")
    small.trainer(folder, *SETTINGS).train()
    return folder


def test_two_hosts_match_one_and_stop_together_for_one_to_resume(alone, tmp_path):
    hosts = train(folder := tmp_path / "run")
    while len(lines(folder, "train")) < 3:
        assert hosts[0].poll() is None, hosts[0].communicate()
        time.sleep(0.01)
    hosts[1].send_signal(signal.SIGTERM)
    ends(hosts, 143)
    [saved] = (int(path.name) for path in (folder / "checkpoints").iterdir())
    assert 3 <= saved == len(lines(folder, "train")) < STEPS

    small.trainer(folder, *SETTINGS, "Partitioning.num_partitions=2").train()
    ours, theirs = ([line["loss"] for line in lines(each, "train")] for each in (folder, alone))
    np.testing.assert_allclose(ours, theirs, rtol=1e-4)
    ours, theirs = (jax.tree.leaves(directory.read_weights(f / "model")) for f in (folder, alone))
    assert np.abs(np.concatenate(ours, None) - np.concatenate(theirs, None)).mean() < 1e-3


def test_two_hosts_resume_a_run_of_one_and_score_each_example_once(alone, tmp_path, capsys):
    folder = tmp_path / "run"
    shutil.copytree(alone, folder)
    (printed, log), (silence, _) = ends(
        train(folder, f"TRAIN_STEPS={STEPS + 1}", "Partitioning.fully_sharded=True"), 0
    )
    assert f"resuming from step {STEPS}" in log
    assert ("f1" in silence, "f1" in printed) == (False, True)
    assert lines(folder, "dev")[-1]["documents"] == len(Corpus("gmb_demo/sentence").entries("dev"))

    (printed, _), _ = ends(start("eval", f"--model={folder}", f"-o{tmp_path}/two.terms"), 0)
    assert main(["eval", f"--model={folder}", f"-o{tmp_path}/one.terms"]) == 0
    assert json.loads(printed.splitlines()[-1]) == json.loads(capsys.readouterr().out)
    assert (tmp_path / "two.terms").read_text() == (tmp_path / "one.terms").read_text()


def test_the_leaders_refusal_ends_every_host(alone):
    for _, said in ends(train(alone, "RANDOM_SEED=5"), 2):
        assert "holds another config's run" in said


@pytest.mark.parametrize("words", [["train", "--gin_file=runs/demo.gin"], ["eval", "--model=m"]])
def test_the_hosts_of_a_slice_wait_an_hour_for_one_another(monkeypatch, capsys, words):
    asked = {}

    def wait_until_interrupted(**options):
        asked.update(options)
        raise KeyboardInterrupt

    monkeypatch.setattr(jax.distributed, "initialize", wait_until_interrupted)
    assert main([*words, "--tpu_slice"]) == 130
    assert asked == {"initialization_timeout": 3600}
    assert "waiting up to 60 minutes" in capsys.readouterr().err
