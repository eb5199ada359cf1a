"""The launcher against a fake gcloud, with a short script in the place of training."""

import shlex
import tarfile
from pathlib import Path

import jax
import pytest
from drsparse.tpu import bundle, gcloud, launch, request, slices, supervisor

from drsparse.cli.main import main
from tests.tpu import fake_gcloud

WHERE = ["--name=job", "--project=p", "--zone=z"]
DEMO = ["--accelerator-type=v3-8", "--gin_file=runs/demo.gin"]
TRAIN = [*DEMO, "--gin.MODEL_DIR=gs://bucket/run"]
WAITS = 'echo working; until [ -e "$CLOUD/go" ]; do sleep 0.1; done'


@pytest.fixture(autouse=True)
def _quick(cloud, monkeypatch):
    cloud.job("echo working")
    monkeypatch.setattr(request, "_rehearse", lambda *_: None)
    monkeypatch.setattr(launch, "write_bundle", lambda path, _: tarfile.open(path, "w:gz").close())


def tpu(action, *words):
    return main(["tpu", action, *WHERE, *words])


def interrupt(monkeypatch, when, then=lambda: None):
    """Presses Ctrl-C once, just after the first call of gcloud for which `when` holds."""
    run = gcloud.run

    def running(*words, **options):
        try:
            return run(*words, **options)
        finally:
            if when(words):
                monkeypatch.setattr(gcloud, "run", run)
                then()
                raise KeyboardInterrupt

    monkeypatch.setattr(gcloud, "run", running)


@pytest.mark.parametrize("kind", [[], ["--queued", "--spot"]])
def test_overrides_reach_the_job_unchanged_and_the_slice_goes(cloud, capsys, kind):
    odd = "Trainer.eval_split='a b \"c\" $(touch x) `id`; \\\\ é *'"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("drsparse.corpora.corpus.Corpus.digest", lambda *_: "")
        assert tpu("launch", *TRAIN, f"--gin.{odd}", *kind) == 0
    assert f"--gin_bindings={odd}" in (cloud.root / "words").read_text().split("\0")
    assert not list(Path().rglob("x"))
    assert "working" in capsys.readouterr().err
    assert cloud.slices() == []
    assert (tpu("status"), tpu("logs")) == (0, 0)
    said = capsys.readouterr().out
    assert "job: deleted; its job finished" in said
    assert "working" in said


def test_a_dry_run_calls_nothing_and_prints_what_a_launch_runs(cloud, capsys, monkeypatch):
    monkeypatch.setattr("drsparse.buckets.scratch", lambda: Path.cwd())
    assert tpu("launch", *TRAIN, "--dry-run") == 0
    assert cloud.calls() == []
    lines = [shlex.split(line, comments=True)[1:] for line in capsys.readouterr().out.splitlines()]
    stage, create, delete = filter(None, lines)
    cloud.fault("vm-tpus")  # So that it falls to the launcher to delete.
    assert tpu("launch", *TRAIN) == 1
    assert "could not delete itself" in capsys.readouterr().err
    assert [*cloud.calls("cp"), *cloud.calls("create"), *cloud.calls("delete")] == [
        stage,
        create,
        delete,
    ]


@pytest.mark.parametrize(
    ("script", "words", "ending"),
    [("exit 3", [], "failed with exit status 3"), (WAITS, ["--max-duration=2s"], "--max-duration")],
)
def test_with_the_laptop_closed_a_slice_deletes_itself(cloud, capsys, script, words, ending):
    cloud.job(script)
    assert tpu("launch", *TRAIN, "--detach", *words) == 0
    assert "STILL RUNNING" in capsys.readouterr().err
    cloud.wait(lambda: not cloud.slices())
    assert cloud.calls("delete") == []
    tpu("status")
    assert ending in capsys.readouterr().out


def test_launching_again_reattaches_and_a_finished_job_is_not_paid_for_twice(
    cloud, capsys, monkeypatch
):
    cloud.job(WAITS)
    interrupt(
        monkeypatch, lambda words: "describe" in words and "working" in capsys.readouterr().err
    )
    assert tpu("launch", *TRAIN) == 130
    assert "drsparse tpu stop --name=job --project=p --zone=z" in capsys.readouterr().err
    assert tpu("launch", *TRAIN, "--gin.TRAIN_STEPS=7") == 2
    assert "another drsparse job's" in capsys.readouterr().err
    assert tpu("launch", *TRAIN, "--detach") == 0
    assert cloud.slices() == ["job"]
    (cloud.root / "go").touch()
    assert (tpu("launch", *TRAIN), tpu("launch", *TRAIN)) == (0, 0)
    assert "already finished" in capsys.readouterr().err
    assert (len(cloud.calls("create")), cloud.slices()) == (1, [])


def test_a_crash_is_reported_and_not_retried_until_asked(cloud, capsys):
    cloud.job("echo broken; exit 2")
    assert tpu("launch", *TRAIN) == 1
    assert "job failed with exit status 2" in capsys.readouterr().err
    assert (len(cloud.calls("create")), cloud.slices()) == (1, [])
    cloud.job("echo mended")
    assert tpu("launch", *TRAIN) == 0
    assert "broken" not in capsys.readouterr().err


@pytest.mark.parametrize(
    ("faults", "words", "status", "message"),
    [
        ({"quota": ""}, [], 2, "ask for more quota"),
        ({"capacity": ""}, [], 2, "try another --zone"),
        ({"capacity": 2}, [], 0, "no capacity now"),
        ({"capacity": 2}, ["--queued"], 0, "WAITING_FOR_RESOURCES"),
        ({"expired": ""}, ["--queued"], 1, "got no machine: expired"),
        ({"taken": ""}, [], 2, "choose another --name"),
        ({"offline": ""}, [], 2, "auth tokens"),
        ({}, ["--gin.MODEL_DIR=gs://other/run"], 2, "gs://other not found"),
        ({"vm-storage": "", "vm-tpus": ""}, [], 1, "cannot manage TPUs"),
        ({"vm-storage": "", "vm-tpus": "", "ssh": ""}, [], 1, "SSH failed too"),
    ],
)
def test_no_trouble_leaves_a_slice_behind(
    cloud, capsys, monkeypatch, faults, words, status, message
):
    monkeypatch.setattr(supervisor, "_CAPACITY_TRIES", 3)
    monkeypatch.setattr(supervisor, "_SILENT_POLLS", 12 if "vm-storage" in faults else 1000)
    for name, times in faults.items():
        cloud.fault(name, times)
    assert tpu("launch", *TRAIN, *words) == status
    assert message in capsys.readouterr().err
    assert cloud.slices() == []


@pytest.mark.parametrize(
    ("stage", "words"), [("cp", []), ("create", []), ("describe", ["--queued"])]
)
def test_ctrl_c_before_the_job_starts_deletes_the_slice(cloud, monkeypatch, stage, words):
    cloud.job(WAITS)
    if words:
        cloud.fault("capacity")
    interrupt(monkeypatch, lambda call: stage in call and (stage == "cp" or cloud.slices()))
    assert tpu("launch", *TRAIN, *words) == 130
    assert cloud.slices() == []


@pytest.mark.parametrize("pressed", [False, True])
def test_a_slice_that_cannot_be_deleted_is_announced(cloud, capsys, monkeypatch, pressed):
    cloud.fault("delete")
    if pressed:
        interrupt(monkeypatch, lambda words: "delete" in words)
    assert tpu("launch", *TRAIN) == 1
    said = capsys.readouterr().err
    assert "job MAY STILL EXIST" in said
    assert "gcloud compute tpus tpu-vm delete job --project=p --zone=z" in said


def test_a_request_that_is_being_provisioned_is_deleted_once_it_can_be(cloud, monkeypatch):
    cloud.job(WAITS)
    cloud.fault("provisioning", 5)
    monkeypatch.setattr(slices, "_DELETIONS", 2)
    interrupt(monkeypatch, lambda call: "describe" in call and cloud.slices())
    assert tpu("launch", *TRAIN, "--queued") == 130
    assert cloud.slices() == []


def test_a_slice_that_is_slowly_deleting_itself_is_no_failure(cloud, monkeypatch):
    monkeypatch.setattr(slices, "_DELETIONS", 2)
    cloud.fault("deleting", 4)
    facts = {"name": "nodes/job", "state": "DELETING", "labels": {slices.JOB_LABEL: "ours"}}
    fake_gcloud.save(fake_gcloud.VM, "job", facts)
    assert slices.Slice(gcloud.Place("p", "z"), slices.VM, "job").delete("ours")
    assert (cloud.slices(), cloud.calls("delete")) == ([], [])


def test_a_request_that_its_user_withdraws_is_not_replaced(cloud, capsys):
    cloud.fault("capacity")
    assert tpu("launch", *TRAIN, "--queued", "--detach") == 0
    withdrawn = {"state": {"state": "SUSPENDED", "stateInitiator": "USER"}}
    fake_gcloud.save(slices.QUEUED, "job", fake_gcloud.load(slices.QUEUED, "job") | withdrawn)
    (cloud.root / "faults/capacity").unlink()
    assert tpu("launch", *TRAIN, "--queued") == 1
    assert "deleted by someone else" in capsys.readouterr().err
    assert (len(cloud.calls("create")), cloud.slices()) == (1, [])


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"notes/thesis.tex": ""}, "not a run's"),
        (
            {"run.json": '{"format_version": 2, "identity": {"seed": "7"}}', "metrics.jsonl": "{}"},
            "whose seed is 7, not 0",
        ),
    ],
)
def test_no_slice_is_made_for_a_folder_that_it_would_refuse(cloud, capsys, files, message):
    for name, text in files.items():
        fake_gcloud.blob(f"gs://bucket/run/{name}").write_text(text)
    assert tpu("launch", *TRAIN) == 2
    assert message in capsys.readouterr().err
    assert cloud.calls("create") == []


def test_a_folder_that_the_console_made_is_empty(cloud):
    fake_gcloud.blob("gs://bucket/run/").touch()
    assert gcloud.names("gs://bucket/run") == []


def test_a_slice_that_is_not_ours_is_never_touched(cloud, capsys):
    fake_gcloud.save(fake_gcloud.VM, "job", {"name": "nodes/job", "state": "PREEMPTED"})
    assert [tpu("launch", *TRAIN), tpu("launch", *TRAIN, "--queued"), tpu("stop")] == [2, 2, 0]
    assert "not drsparse's" in capsys.readouterr().err
    assert (cloud.slices(), cloud.calls("delete")) == (["job"], [])


def test_a_sweep_gets_its_slices_and_stop_deletes_them_all(cloud, capsys):
    cloud.job(WAITS)
    sweep = [*DEMO, "--grid=TRAIN_STEPS=1,2", "-o", "gs://bucket/grid", "--slices=2", "--queued"]
    assert tpu("launch", *sweep, "--detach") == 0
    assert cloud.slices() == ["job-1", "job-2"]
    assert tpu("stop") == 0
    assert (cloud.slices(), tpu("status")) == ([], 0)
    assert capsys.readouterr().out.count("was stopped") == 2


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([*DEMO, "--gin.MODEL_DIR=runs/a"], "would vanish"),
        ([*DEMO, "--seeds=0,1"], "would vanish"),
        ([*TRAIN, "--gin.TRAIN_STEP=1"], "did you mean 'TRAIN_STEPS'"),
        ([*TRAIN, "--accelerator-type=v3-32"], "multiple of 32"),
        ([*TRAIN, "--accelerator-type=h100"], "unknown accelerator type"),
        ([*TRAIN, "--gin.MIXTURE_OR_TASK_NAME=gmb/sentence"], "run `drsparse data gmb"),
        ([*TRAIN, "--gin_file=tasks/distilled.gin", "--gin.DISTILLED=cloud"], "only this machine"),
        ([*TRAIN, "--slices=2"], "is for sweeps"),
        ([*TRAIN, "--name=A;b"], "--name cannot be"),
        ([*TRAIN, "--max-duration=long"], "--max-duration cannot be"),
        ([*DEMO, "-o", "gs://bucket/a", "--accelerator-type=v4-16"], "single-host"),
    ],
)
def test_a_bad_job_is_refused_before_gcloud_is_called(cloud, capsys, words, message):
    assert tpu("launch", *words) == 2
    assert message in capsys.readouterr().err
    assert cloud.calls() == []


def test_the_bundle_has_this_code_and_pins_what_is_installed():
    bundle.write_bundle(Path("b.tar.gz"), {"0-a.gin": "A = 1"})
    with tarfile.open("b.tar.gz") as archive:
        shipped = {
            "code/drsparse/cli/main.py",
            "code/drsparse/gin/runs/demo.gin",
            "configs/0-a.gin",
        }
        assert shipped <= set(archive.getnames())
        assert (
            f"\njax=={jax.__version__}\n".encode() in archive.extractfile("constraints.txt").read()
        )
        assert b"torch" not in archive.extractfile("requirements.txt").read()
