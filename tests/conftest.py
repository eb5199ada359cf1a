import gc
import importlib.metadata
import os
import shutil
import socket
import tarfile
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

# Before JAX is imported. Commands that the tests start inherit all of these.
os.environ.update(JAX_PLATFORMS="cpu", JAX_NUM_CPU_DEVICES="8", HF_HUB_OFFLINE="1")
# Most tests run a tiny network for a moment, so compiling it is what takes their time.
os.environ.update(
    JAX_DISABLE_MOST_OPTIMIZATIONS="1",
    JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS="0",
    JAX_TRACEBACK_IN_LOCATIONS_LIMIT="0",
)
# Beside another worker, the threads of these libraries only wait for a core, and they wait busily.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
if importlib.metadata.version("jaxlib").startswith("0.10."):  # XLA aborts at a flag that it lacks.
    os.environ.setdefault("XLA_FLAGS", "--xla_cpu_use_fusion_emitters=false")
gc.set_threshold(100_000)

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("quick")


def pytest_configure(config):
    """Gives all workers, and the commands that they start, one new cache of compiled code."""
    if not hasattr(config, "workerinput"):  # Workers inherit the variable.
        os.environ["JAX_COMPILATION_CACHE_DIR"] = folder = tempfile.mkdtemp(prefix="drsparse-")
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))


@pytest.hookimpl(tryfirst=True)  # Before xdist reads the marks.
def pytest_collection_modifyitems(items):
    """Keeps on one worker the tests of a file, and all that need `gmb_terms`.

    Each worker would otherwise build their fixtures and trace their networks again. Files that
    share something else name an `xdist_group` of their own.
    """
    for item in items:
        if not item.get_closest_marker("xdist_group"):
            file = f"{item.path.parent.name}.{item.path.stem}"
            group = "gmb" if "gmb_terms" in item.fixturenames else file
            item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(scope="module", autouse=True)
def _short_collections():
    """Hides from the garbage collector what earlier files left, such as corpora and JAX's caches.

    Closing a `Feed` makes a full collection, which would take seconds to walk them.
    """
    gc.collect()
    gc.freeze()


def _host_of(own, address):
    return "127.0.0.1" if own.family == socket.AF_UNIX else address[0]


@pytest.fixture(scope="session", autouse=True)
def _isolated(tmp_path_factory):
    """Keeps the tests from the network, the real gcloud and the user's own folders."""

    def guarded(function, host):
        def call(*arguments, **options):
            if host(*arguments) != "127.0.0.1":
                pytest.fail(f"a test tried to reach the network: {arguments}")
            return function(*arguments, **options)

        return call

    from huggingface_hub.constants import HF_HOME

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket, "getaddrinfo", guarded(socket.getaddrinfo, lambda host, *_: host))
        patch.setattr(socket.socket, "connect", guarded(socket.socket.connect, _host_of))
        patch.setenv("TFDS_DATA_DIR", str(tmp_path_factory.mktemp("tfds")))
        patch.setenv("HF_HOME", HF_HOME)  # Which would follow the next.
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        gcloud = tmp_path_factory.mktemp("bin") / "gcloud"
        gcloud.write_text("#!/bin/sh\necho 'ERROR: a test tried to run gcloud' >&2\nexit 1\n")
        gcloud.chmod(0o755)
        patch.setenv("PATH", str(gcloud.parent), prepend=os.pathsep)
        yield


@pytest.fixture
def bucket(tmp_path, monkeypatch):
    """The folder behind a fake gs://bucket, for this process and those that it starts."""
    import fsspec

    from tests import fake_storage

    (root := tmp_path / "storage").mkdir()
    with fake_storage.serving(root) as environment:
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setitem(fsspec.config.conf, "gcs", {"token": "anon"})
        yield root


@pytest.fixture(scope="session")
def corpora():
    """The folder of real corpora, which are not part of the repository."""
    folder = os.environ.get("DRSPARSE_TEST_DATA")
    if not folder:
        pytest.skip("set DRSPARSE_TEST_DATA to the folder of real corpora")
    return Path(folder)


@pytest.fixture(scope="session")
def gmb_terms(corpora):
    """Every sentence term and document term of GMB 1.0.0."""
    from drsparse.formats.boxer.gmb_xml import parse_xml, read_term

    terms = {"sentences": [], "documents": []}
    with tarfile.open(corpora / "gmb/gmb-1.0.0.tar.xz", "r|xz") as archive:
        for member in archive:
            if member.name.endswith(".xml"):
                root = parse_xml(archive.extractfile(member).read())
                terms["sentences"] += [read_term(sem[0]) for sem in root.iterfind("der/*/sem")]
                terms["documents"] += [read_term(xdrs[-1]) for xdrs in root.iterfind("xdrs")]
    return terms
