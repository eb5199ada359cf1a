import functools
import tarfile
from pathlib import Path

import pytest
from drsparse.tpu import agent, launch, request, slices, supervisor

from tests.tpu import fake_cloud, fake_gcloud, real_hosts, virtual_hosts


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def quick(monkeypatch):
    """For a job that is not drsparse, so that it needs no model and no code."""
    monkeypatch.setattr(request, "_dry_run", lambda *_: None)
    monkeypatch.setattr(launch, "write_bundle", lambda path, *_: tarfile.open(path, "w:gz").close())


@pytest.fixture
def job(tmp_path):
    return virtual_hosts.Job(tmp_path)


@pytest.fixture
def cloud(job, monkeypatch):
    """The cloud in virtual time."""
    cloud = fake_cloud.Cloud(fake_cloud.Clock(), job.make_hosts)
    fake_gcloud.install(monkeypatch, cloud, cloud.clock)
    return cloud


@pytest.fixture
def site(tmp_path):
    if not Path("/proc/self").exists():
        pytest.skip("the slice's scripts need Linux")
    return real_hosts.Site(tmp_path / "site")


@pytest.fixture
def real_cloud(site, monkeypatch):
    """The cloud in real time, whose hosts run the scripts. Nobody runs out of patience."""
    (storage := site.root / "storage").mkdir()
    cloud = fake_cloud.Cloud(real_hosts.Clock(), site.make_hosts, real_hosts.Bucket(storage))
    fake_gcloud.install(monkeypatch, cloud)
    monkeypatch.setattr(agent, "Settings", functools.partial(agent.Settings, pause=0.1, notice=0))
    monkeypatch.setattr(slices, "POLL_SECONDS", 0.05)
    monkeypatch.setattr(supervisor, "_SILENT_POLLS", 10_000)
    with site.serving(cloud):
        yield cloud
    assert not (site.root / "gcloud-was-run").exists()
