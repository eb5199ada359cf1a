"""The model directory: settings as JSON, a vocabulary, and weights. It holds no code."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np
import safetensors
import safetensors.numpy
from flax import traverse_util

from drsparse import buckets
from drsparse.errors import DrsparseError
from drsparse.files import replacing
from drsparse.settings import decode_stored

FORMAT_VERSION = 1
DRS_PARSERS = ("ccg", "lexical", "seq2seq")  # Kinds of model, each a package in `parsers`.
SETTINGS = "model.json"
WEIGHTS = "weights.safetensors"
IN_RUN = "model"  # Where a run's MODEL_DIR keeps its best model.
BUNDLED = Path(__file__).with_name("english")
BY_NAME = {"english": BUNDLED, "ccg": BUNDLED.with_name("english_ccg")}  # The models that ship.
_SCALE = "@scale"  # Ends the name of the scales of a matrix that is stored in 8 bits.

_Settings = TypeVar("_Settings")


def find(path: str | os.PathLike[str]) -> Path:
    """Returns the model directory that `path` is or names, or that the run at `path` holds."""
    if is_bundled_name(path):
        return BY_NAME[str(path)]
    # Of a run in a bucket, only its best model and its config are fetched.
    home = buckets.local(path, lambda name: Path(name).parent.name in ("", IN_RUN))
    for folder in (home, home / IN_RUN):
        if (folder / WEIGHTS).is_file():
            return folder
        if (folder / SETTINGS).is_file():
            raise DrsparseError(
                f"has no {WEIGHTS}; a run writes it at its first evaluation",
                path=buckets.join(path, *folder.relative_to(home).parts),
            )
    cause = "holds no model" if home.exists() else "no such folder"
    advice = f"give an exported model, a run's MODEL_DIR, or one of {', '.join(BY_NAME)}"
    raise DrsparseError(f"{cause}; {advice}", path=path)


def is_bundled_name(path: str | os.PathLike[str]) -> bool:
    """Whether `path` stands for a model that ships. A user's own model of that name comes first."""
    if not isinstance(path, str) or path not in BY_NAME:
        return False
    return not any(Path(path, folder, SETTINGS).exists() for folder in ("", IN_RUN))


def digest(folder: Path) -> str:
    """Returns a hash of a model's settings and weights."""
    hashed = hashlib.sha256((folder / SETTINGS).read_bytes())
    with (folder / WEIGHTS).open("rb") as weights:
        return hashlib.file_digest(weights, lambda: hashed).hexdigest()


def write_settings(folder: Path, parser: str, settings: Any, indent: int = 2) -> None:
    """Writes a model's JSON. `parser` names the kind of model that the `settings` are for."""
    content = {"format_version": FORMAT_VERSION, "parser": parser, "settings": settings}
    encoded = msgspec.json.encode(content)
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / SETTINGS) as partial:
        partial.write_bytes(msgspec.json.format(encoded, indent=indent))


class Header(msgspec.Struct, omit_defaults=True):
    """What every model's JSON has. The `settings` are for the parser that it names.

    Attributes:
        language: The ISO 639 code of the only language that the model reads, if it has one.
    """

    format_version: int
    parser: str
    settings: msgspec.Raw
    language: str | None = None


def read_header(folder: Path) -> Header:
    return decode_stored(
        (folder / SETTINGS).read_bytes(), Header, FORMAT_VERSION, folder / SETTINGS
    )


def read_settings(folder: Path, parser: str, kind: type[_Settings]) -> _Settings:
    """Returns a model's settings as `kind`, and raises unless it is a model of that `parser`."""
    header = read_header(folder)
    if header.parser != parser:
        raise DrsparseError(f"holds a model of kind {header.parser!r}, not {parser!r}", path=folder)
    try:
        return msgspec.json.decode(header.settings, type=kind)
    except msgspec.DecodeError as error:
        raise DrsparseError(f"is damaged: {error}", path=folder / SETTINGS) from None


def write_weights(folder: buckets.Location, params: Any, facts: dict[str, Any]) -> None:
    """Replaces the weights in one step, along with `facts` such as their step and score."""
    flat = traverse_util.flatten_dict(params, sep="/")
    arrays = {name: np.ascontiguousarray(array) for name, array in flat.items()}
    with replacing(buckets.join(folder, WEIGHTS)) as partial:
        partial.write_bytes(safetensors.numpy.save(arrays, {"facts": json.dumps(facts)}))


def read_weights(folder: Path) -> Any:
    """Returns a model's nested parameters, with any 8-bit matrices restored to floats."""
    with _open_weights(folder) as weights:
        arrays = weights.get_tensors()
    for name in [name for name in arrays if name.endswith(_SCALE)]:
        arrays[name.removesuffix(_SCALE)] = arrays[name.removesuffix(_SCALE)] * arrays.pop(name)
    return traverse_util.unflatten_dict(arrays, sep="/")


def quantise(matrix: np.ndarray, axis: int) -> tuple[np.ndarray, np.ndarray]:
    """Returns a matrix as 8-bit integers, and the scales to multiply them by.

    The values along `axis` share a scale.
    """
    scales = np.maximum(np.abs(matrix).max(axis, keepdims=True), 1e-12).astype(np.float32) / 127
    return np.round(matrix / scales).astype(np.int8), scales


def quantised(params: Any) -> dict[str, np.ndarray]:
    """Returns flat weights in which each matrix has 8 bits a number, and scales beside it."""
    arrays = traverse_util.flatten_dict(params, sep="/")
    for name, array in list(arrays.items()):
        if array.ndim == 2:
            arrays[name], arrays[name + _SCALE] = quantise(array, int(name.endswith("embedding")))
    return dict(arrays)


def read_facts(folder: Path) -> dict[str, Any]:
    """Returns the facts that were written with the weights, or none before there are weights."""
    if not (folder / WEIGHTS).exists():
        return {}
    with _open_weights(folder) as weights:
        if "facts" not in (metadata := weights.metadata() or {}):
            raise DrsparseError("was not written by drsparse", path=folder / WEIGHTS)
        return dict(json.loads(metadata["facts"]))


def _open_weights(folder: Path) -> Any:
    try:
        return safetensors.safe_open(folder / WEIGHTS, "numpy")
    except safetensors.SafetensorError as error:
        raise DrsparseError(f"is damaged: {error}", path=folder / WEIGHTS) from None
