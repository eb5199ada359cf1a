"""Reads the parameters of a t5x checkpoint, in either of its layouts, without t5x."""

import re
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import orbax.checkpoint as ocp
import tensorstore
from flax import serialization, traverse_util

from drsparse.errors import DrsparseError

_INDEX = "checkpoint"
_PLACEHOLDER = "PLACEHOLDER://"
_OLDEST_VERSION = 2
_COPY_AGAIN = "copy the whole checkpoint again"
# What msgpack, TensorStore and Orbax raise between them, on bytes that they did not write.
_DAMAGE = (AttributeError, KeyError, OSError, RuntimeError, TypeError, ValueError)


def read_t5x(path: Path) -> dict[str, np.ndarray]:
    """Returns each parameter under its path in t5x. The optimiser's slots are not read.

    Args:
        path: A folder `checkpoint_<step>`, or a msgpack file that holds its arrays itself.
    """
    if re.fullmatch(r"checkpoint_\d+.*tmp.*", path.name):
        raise DrsparseError("is a save that never finished; give an earlier one", path=path)
    folder = path / "state" if (path / "state").is_dir() else path
    try:
        if path.is_file():
            return _read_msgpack(path)
        if (folder / "_METADATA").is_file():
            return _read_orbax(folder)
        if (folder / _INDEX).is_file():
            return _read_msgpack(folder / _INDEX)
    except _DAMAGE as error:
        cause = f"is damaged, or is not a t5x checkpoint ({type(error).__name__})"
        raise DrsparseError(f"{cause}; {_COPY_AGAIN}", path=path) from error
    saves = [save for save in path.iterdir() if re.fullmatch(r"checkpoint_\d+", save.name)]
    if saves:
        latest = max(saves, key=lambda save: int(save.name.partition("_")[2]))
        raise DrsparseError(f"holds several steps' checkpoints; give one, as {latest}", path=path)
    raise DrsparseError(
        "holds no model; give a folder with Hugging Face's config.json, "
        "or t5x's checkpoint_<step> folder",
        path=path,
    )


def _read_msgpack(index: Path) -> dict[str, np.ndarray]:
    tree: Any = serialization.msgpack_restore(index.read_bytes())
    if "target" not in tree:  # Orbax's first saves have a msgpack file too, without this wrapper.
        if (version := tree.get("version", 0)) < _OLDEST_VERSION:
            raise DrsparseError(
                f"has t5x's format version {version}; give a checkpoint of version "
                f"{_OLDEST_VERSION} or later",
                path=index,
            )
        tree = tree["optimizer"]
    leaves = traverse_util.flatten_dict(
        tree["target"], is_leaf=lambda _, node: "kvstore" in node, sep="/"
    )
    arrays = {name: _read_leaf(index, leaf) for name, leaf in leaves.items()}
    # Version 2 kept bfloat16 as its bits.
    return {name: x.view(jnp.bfloat16) if x.dtype == np.uint16 else x for name, x in arrays.items()}


def _read_leaf(index: Path, leaf: Any) -> np.ndarray:
    if isinstance(leaf, str):
        name = leaf.removeprefix(_PLACEHOLDER)
    elif isinstance(leaf, dict):
        # Only the path is taken from the spec: its driver may name a bucket.
        name = leaf.get("path") or leaf["kvstore"]["path"]
    else:
        return np.asarray(leaf)
    array = _inside(index.parent, name)
    spec = {
        "driver": "zarr",
        "kvstore": {"driver": "file", "path": f"{array}/"},
        "fill_missing_data_reads": False,  # Or a missing chunk would read as zeros.
    }
    try:
        return np.asarray(tensorstore.open(spec, read=True).result().read().result())
    except ValueError as error:
        missing = str(error).startswith("NOT_FOUND")
        cause = "is missing, or lacks a chunk" if missing else "is damaged"
        raise DrsparseError(f"{cause}; {_COPY_AGAIN}", path=array) from None


def _inside(folder: Path, name: str) -> Path:
    path = (folder / name).resolve()
    if not path.is_relative_to(folder.resolve()):
        raise DrsparseError(
            f"the array {name!r} lies outside the checkpoint; give one that holds all its arrays",
            path=folder,
        )
    return path


def _read_orbax(folder: Path) -> dict[str, np.ndarray]:
    with ocp.PyTreeCheckpointer() as reader:
        metadata: Any = reader.metadata(folder.resolve()).item_metadata
        wanted = {"target": metadata["target"]}
        for name in traverse_util.flatten_dict(wanted, sep="."):
            _inside(folder, name)
        # As NumPy arrays, so that the mesh which saved them does not matter.
        types = jax.tree.map(lambda _: ocp.RestoreArgs(restore_type=np.ndarray), wanted)
        arguments = ocp.args.PyTreeRestore(wanted, restore_args=types, partial_restore=True)
        tree = reader.restore(folder.resolve(), args=arguments)
    return dict(traverse_util.flatten_dict(tree["target"], sep="/"))
