import contextlib
import shutil
from pathlib import Path

import numpy as np
import pytest

from drsparse.training.feed import Feed
from drsparse.training.task import PreparedTask, first_batch
from tests import small


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    data = tmp_path_factory.mktemp("data")
    task = small.prepared(small.trainer("unused", f"Corpus.data_dir={data}"), folder)

    def read(count, rows=range(16), positions=None, workers=0):
        with contextlib.closing(Feed(task, 16, 0, rows, positions, workers)) as feed:
            batches = [next(feed)["decoder_target_tokens"] for _ in range(count)]
            return np.stack(batches), feed.positions()

    return read


@pytest.mark.parametrize("hosts", [2, 8])
def test_a_batch_is_the_same_on_any_number_of_hosts(read, hosts):
    size = 16 // hosts
    parts = [read(3, range(start, start + size))[0] for start in range(0, 16, size)]
    np.testing.assert_array_equal(np.concatenate(parts, axis=1), read(3)[0])


def test_a_host_reads_only_its_own_shards(read):
    assert (len(read(1, range(8, 16))[1]), len(read(1)[1])) == (2, 4)


def test_a_worker_writes_nothing_to_the_models_folder(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "stored/run-1/model", tmp_path / "model")
    before = {file: file.stat().st_mtime_ns for file in folder.iterdir()}
    task = PreparedTask.load(small.trainer("unused").task, folder)
    assert first_batch(task.batches)["encoder_input_tokens"].shape == (1, 32)
    assert {file: file.stat().st_mtime_ns for file in folder.iterdir()} == before


@pytest.mark.parametrize("workers", [0, 2])
def test_positions_resume_the_same_batches_with_or_without_workers(read, workers):
    np.testing.assert_array_equal(
        read(10, positions=read(5)[1], workers=workers)[0], read(15)[0][5:]
    )
