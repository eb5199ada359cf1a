"""What `pip install` gives works outside the checkout, offline, with no model named."""

import os
import shutil
import site
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SOURCES = ["drsparse", "gin", "data", "tpu", "pyproject.toml", "setup.py", "README.md", "LICENSE"]
OFFLINE = """
import sys
def refuse(event, _):
    assert event not in ("socket.connect", "socket.getaddrinfo"), "it reached for the network"
sys.addaudithook(refuse)
from drsparse.cli.main import main
sys.exit(main())
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    copy = tmp_path_factory.mktemp("source")
    for name in SOURCES:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, copy)
    build = "from setuptools import build_meta; build_meta.build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=copy, check=True, capture_output=True)
    [built] = (copy / "dist").iterdir()
    return built


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder := tmp_path_factory.mktemp("installed"))
    return folder


def test_the_wheel_is_under_80_megabytes(wheel):
    assert wheel.stat().st_size < 80e6


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["parse", "The dog did not bark.", "--to", "sbn"], "NEGATION <1"),
        (["parse", "Every dog barked.", "--to", "auto"], "(<T S[dcl]"),
        (["ulf", "parse", "The dog barked."], "((the.d dog.n) (past bark.v))"),
        (["lwfg", "ask", "What does a kestrel hunt?"], "mouse"),
        (["entail", "A dog barked.", "An animal barked."], "entailment\n"),
    ],
)
def test_each_formalism_works_straight_from_the_wheel(installed, tmp_path, words, expected):
    # Without `site`, an editable install cannot supply a file that the wheel lacks.
    path = os.pathsep.join([str(installed), *site.getsitepackages()])
    command = [sys.executable, "-S", "-c", OFFLINE, *words]
    environment = os.environ | {"PYTHONPATH": path}
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (result.returncode, expected in result.stdout) == (0, True), result
