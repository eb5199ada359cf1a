"""A parser in other processes: pickled, forked, and on a Dask cluster."""

import copy
import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import drsparse
from drsparse.parsers import directory
from drsparse.tasks.export import export

pytestmark = pytest.mark.xdist_group("processes")

STORED = Path(__file__).parents[1] / "stored"
TEXTS = ["Tom saw a dog.", "", "Every farmer slept.", "Mary didn't paint Tom."]
FORKS = """
import json, multiprocessing, sys
import drsparse

parser, texts = drsparse.load(sys.argv[1]), sys.argv[2:]
with multiprocessing.get_context("fork").Pool(2) as pool:
    forked = pool.map_async(parser.parse, texts, chunksize=1).get(200)
print(json.dumps([[parse.to("json") for parse in each] for each in (forked, parser.parse(texts))]))
with multiprocessing.get_context("fork").Pool(1) as pool:
    try:
        pool.map_async(parser.parse, texts).get(200)
    except drsparse.DrsparseError as error:
        print(error)
"""


@pytest.mark.parametrize("name", directory.BY_NAME)
def test_a_bundled_parser_pickles_by_name_and_keeps_its_language(name):
    parser = drsparse.load(name)
    parser.language = None
    pickled = pickle.dumps(parser)
    assert len(pickled) < 500 and str(directory.BUNDLED.parent).encode() not in pickled
    restored = pickle.loads(pickled)
    assert (type(restored), restored.language) == (type(parser), None)
    assert restored.origin == parser.origin


def test_a_worker_reads_a_model_once_wherever_it_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(STORED)
    pickled = pickle.dumps(drsparse.load("run-1", beams=3))
    monkeypatch.chdir(tmp_path)
    one, other = pickle.loads(pickled), pickle.loads(pickled)
    assert one.model is other.model is copy.copy(one).model
    assert one._search._width == 3


@pytest.mark.parametrize("message", ["has changed since the parser was loaded", "no such folder"])
def test_a_model_that_changed_fails_in_the_task_and_not_in_unpickling(tmp_path, message):
    folder = shutil.copytree(STORED / "ccg-1", tmp_path / "model")
    pickled = pickle.dumps(drsparse.load(folder).parse)
    shutil.rmtree(folder)
    if "changed" in message:
        export(STORED / "ccg-1", folder, int8=True)
    parse = pickle.loads(pickled)
    with pytest.raises(drsparse.DrsparseError, match=message):
        parse("Tom slept.")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
def test_forks_before_the_first_parse_agree_with_it_and_later_ones_name_the_way_out():
    command = [sys.executable, "-c", FORKS, str(STORED / "ccg-1"), *TEXTS]
    meanings, error = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    forked, alone = json.loads(meanings)
    assert forked == alone and len(set(alone)) == len(TEXTS)
    assert b"forked after JAX had started" in error and b"get_context('spawn')" in error


def test_two_workers_of_a_dask_cluster_give_the_same_meanings_in_order():
    import dask.bag
    from distributed import Client, LocalCluster

    parser = drsparse.load(STORED / "ccg-1")
    local = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": False}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        Client(cluster) as own,
    ):
        bag = dask.bag.from_sequence(TEXTS, npartitions=3).map_partitions(parser.parse)
        assert bag.compute() == (alone := parser.parse(TEXTS))
        by_worker = own.run(parser.parse, TEXTS)
    assert list(by_worker.values()) == [alone, alone]
    assert [parse.to("auto") for parse in by_worker.popitem()[1]] == [p.to("auto") for p in alone]
