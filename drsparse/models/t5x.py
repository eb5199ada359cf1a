"""Reads the parameters of a t5x checkpoint, in either of its layouts, without t5x."""

import json
import re
from pathlib import Path
from typing import Any

import jax.numpy as jnp
import numpy as np
import tensorstore
from flax import serialization, traverse_util

from drsparse.errors import DrsparseError

_MSGPACK_INDEX, _ORBAX_INDEX = "checkpoint", "_METADATA"
_PLACEHOLDER = "PLACEHOLDER://"
_OLDEST_VERSION = 2
_COPY_AGAIN = "copy the whole checkpoint again"
# What an index raises if it cannot be decoded, or is not the tree that it should be.
_DAMAGE = (AttributeError, LookupError, TypeError, ValueError)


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
        if (folder / _MSGPACK_INDEX).is_file():
            return _read_msgpack(folder / _MSGPACK_INDEX)
        if (folder / _ORBAX_INDEX).is_file():
            return _read_orbax(folder / _ORBAX_INDEX)
    except _DAMAGE:
        cause = f"is damaged, or is not a t5x checkpoint; {_COPY_AGAIN}"
        raise DrsparseError(cause, path=path) from None
    saves = [save for save in path.iterdir() if re.fullmatch(r"checkpoint_\d+", save.name)]
    if saves:
        latest = max(saves, key=lambda save: int(save.name.partition("_")[2]))
        raise DrsparseError(
            f"is the folder of a whole run; give one checkpoint, as {latest}", path=path
        )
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
    arrays = {name: _read_leaf(index.parent, leaf) for name, leaf in leaves.items()}
    # Version 2 kept bfloat16 as its bits.
    return {name: x.view(jnp.bfloat16) if x.dtype == np.uint16 else x for name, x in arrays.items()}


def _read_leaf(folder: Path, leaf: Any) -> np.ndarray:
    if isinstance(leaf, str):
        return _read_array(folder, leaf.removeprefix(_PLACEHOLDER))
    if isinstance(leaf, dict):
        # Only the path is taken from the spec: its driver may name a bucket.
        return _read_array(folder, leaf.get("path") or leaf["kvstore"]["path"])
    return np.asarray(leaf)


def _read_orbax(index: Path) -> dict[str, np.ndarray]:
    """Returns the parameters of a checkpoint in Orbax's layout, read one array at a time.

    Orbax's own reader leaves reads running when one fails, and each prints a traceback.
    """
    content = json.loads(index.read_bytes())
    driver = "zarr3" if content.get("use_zarr3") else "zarr"
    leaves = content["tree_metadata"].values()
    paths = ([part["key"] for part in leaf["key_metadata"]] for leaf in leaves)
    return {
        "/".join(path[1:]): _read_array(index.parent, ".".join(path), driver)
        for path in paths
        if path[0] == "target"
    }


def _read_array(folder: Path, name: str, driver: str = "zarr") -> np.ndarray:
    """Reads an array from a folder of its own, or from the database that Orbax keeps."""
    root, array = folder.resolve(), (folder / name).resolve()
    if not array.is_relative_to(root):
        raise DrsparseError(
            f"the array {name!r} lies outside the checkpoint; give one that holds all its arrays",
            path=folder,
        )
    store: dict[str, Any] = {"driver": "file", "path": f"{array}/"}
    if (root / "manifest.ocdbt").exists():
        store = {"driver": "ocdbt", "base": {"driver": "file", "path": f"{root}/"}, "path": name}
    # By default, a missing chunk reads as zeros.
    spec = {"driver": driver, "kvstore": store, "fill_missing_data_reads": False}
    try:
        return np.asarray(tensorstore.open(spec, read=True).result().read().result())
    except ValueError as error:
        missing = str(error).startswith("NOT_FOUND")
        cause = "is missing, or lacks a chunk" if missing else "is damaged"
        raise DrsparseError(f"the array {name!r} {cause}; {_COPY_AGAIN}", path=folder) from None
