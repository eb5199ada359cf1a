import functools
import shutil

import jax.numpy as jnp
import numpy as np
import pytest
import tensorstore

from drsparse.errors import DrsparseError
from drsparse.models.t5x import read_t5x
from tests import tiny_t5

EMBEDDING = "token_embedder/embedding"
FEW = dict(list(tiny_t5.t5x_arrays().items())[:6])
WRITERS = [
    tiny_t5.write_msgpack,
    tiny_t5.write_inline,
    tiny_t5.write_orbax,
    functools.partial(tiny_t5.write_orbax, use_ocdbt=False),
    functools.partial(tiny_t5.write_orbax, use_zarr3=True),
    tiny_t5.write_early_orbax,
]


def refusal(path):
    with pytest.raises(DrsparseError) as caught:
        read_t5x(path)
    [line] = str(caught.value).splitlines()
    return line


@pytest.mark.parametrize("write", WRITERS)
def test_each_layout_gives_back_its_parameters_and_nothing_else(write, tmp_path):
    np.testing.assert_equal(read_t5x(write(tmp_path, FEW)), FEW)


@pytest.mark.parametrize(("version", "stored"), [(2, np.uint16), (3, jnp.bfloat16)])
def test_bfloat16_is_read_in_both_its_forms(version, stored, tmp_path):
    values = np.array([[1.5, -3], [0.25, 1024]], jnp.bfloat16)
    folder = tiny_t5.write_msgpack(tmp_path, {EMBEDDING: values.view(stored)}, version)
    assert np.float32(read_t5x(folder)[EMBEDDING]).tolist() == [[1.5, -3], [0.25, 1024]]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda array: (array / "1.0").unlink(), "is missing, or lacks a chunk"),
        (shutil.rmtree, "is missing, or lacks a chunk"),
        (lambda array: (array / "0.0").write_bytes(b"\x1f\x8b"), "is damaged"),
        (lambda array: (array / ".zarray").write_text("{"), "is damaged"),
    ],
)
def test_an_array_that_is_not_whole_is_named_and_not_read_as_zeros(damage, cause, tmp_path):
    folder = tiny_t5.write_msgpack(tmp_path, FEW)
    damage(folder / "target.token_embedder.embedding")
    assert refusal(folder) == (
        f"{folder}: the array 'target.token_embedder.embedding/' {cause}; "
        "copy the whole checkpoint again"
    )


def test_a_chunk_that_orbax_lacks_is_not_read_as_zeros(tmp_path):
    folder = tiny_t5.write_orbax(tmp_path, FEW)
    store = tensorstore.KvStore.open({"driver": "ocdbt", "base": f"file://{folder}/state/"})
    del store.result()["target.token_embedder.embedding/1.0"]
    assert "'target.token_embedder.embedding' is missing, or lacks a chunk" in refusal(folder)


@pytest.mark.parametrize(
    ("write", "file"),
    [
        (tiny_t5.write_msgpack, "checkpoint"),
        (tiny_t5.write_orbax, "state/_METADATA"),
        (tiny_t5.write_orbax, "state/manifest.ocdbt"),
    ],
)
def test_a_file_that_was_cut_short_is_called_damaged(write, file, tmp_path, capfd):
    folder = write(tmp_path, FEW)
    (folder / file).write_bytes((folder / file).read_bytes()[:40])
    capfd.readouterr()
    assert "is damaged" in refusal(folder)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("route", ["dots", "absolute", "link", "placeholder"])
def test_an_array_outside_the_folder_is_refused(route, tmp_path):
    outside = tiny_t5.write_msgpack(tmp_path, FEW) / "target.token_embedder.embedding"
    (folder := tmp_path / "checkpoint_8").mkdir()
    (folder / "link").symlink_to(outside)
    dots = f"../checkpoint_7/{outside.name}"
    path = {"absolute": str(outside), "link": "link"}.get(route, dots)
    spec = {"driver": "zarr", "kvstore": {"driver": "file", "path": path}}
    leaf = f"PLACEHOLDER://{dots}" if route == "placeholder" else spec
    tiny_t5.write_inline(folder, {EMBEDDING: leaf})
    assert f"the array {path!r} lies outside the checkpoint" in refusal(folder)


def test_what_is_no_finished_checkpoint_is_told_what_to_give(tmp_path):
    assert "holds no model; give" in refusal(tmp_path)
    old = tiny_t5.write_msgpack(tmp_path, FEW, version=1)
    assert "has t5x's format version 1" in refusal(old)
    assert "never finished" in refusal(shutil.copytree(old, tmp_path / "checkpoint_20.tmp-16"))
    shutil.copytree(old, tmp_path / "checkpoint_10")
    assert refusal(tmp_path).endswith(f"give one checkpoint, as {tmp_path / 'checkpoint_10'}")
