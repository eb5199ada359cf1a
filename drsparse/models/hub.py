"""Finds and reads a pretrained model's files, on the Hugging Face hub or in a folder."""

import json
import re
from pathlib import Path
from typing import Any

import huggingface_hub
import numpy as np
import safetensors
import safetensors.numpy
from huggingface_hub.errors import GatedRepoError, RemoteEntryNotFoundError

from drsparse import buckets
from drsparse.errors import DrsparseError

_WEIGHTS = "model.safetensors"
_is_hub_name = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?").fullmatch
_ADVICE: dict[type, str] = {
    GatedRepoError: "accept its terms on the hub and run `hf auth login`",
    RemoteEntryNotFoundError: "the hub has no such file, so have `transformers` save the model",
}


def pretrained_file(model: str, name: str) -> Path:
    """Returns a file of a model, given its folder or its name on the hub.

    The hub is asked only for what is not in its cache yet.
    """
    if (folder := buckets.local_once(model)).is_dir():
        return folder / name
    if not _is_hub_name(model):
        raise DrsparseError("is neither a local folder nor a model's name on the hub", path=model)
    try:
        cached = huggingface_hub.try_to_load_from_cache(model, name)
        return Path(
            cached if isinstance(cached, str) else huggingface_hub.hf_hub_download(model, name)
        )
    except Exception as error:  # The hub passes on whatever its HTTP and Xet clients raise.
        advice = _ADVICE.get(type(error), "check the name and the network")
        raise DrsparseError(
            f"cannot fetch {name} of {model!r} ({type(error).__name__}); "
            f"{advice}, or give a folder that holds the model"
        ) from None


def pretrained_settings(model: str, name: str = "config.json") -> dict[str, Any]:
    file = pretrained_file(model, name)
    try:
        return dict(json.loads(file.read_bytes()))
    except (TypeError, ValueError):
        raise _damaged(file) from None


def _damaged(file: Path) -> DrsparseError:
    return DrsparseError("is damaged; delete it and fetch it again", path=file)


def pretrained_arrays(model: str) -> dict[str, np.ndarray]:
    """Returns a model's weights in float32, whatever they were saved in."""
    arrays: dict[str, np.ndarray] = {}
    for file in _weight_files(model):
        try:
            arrays |= safetensors.numpy.load_file(file)
        except FileNotFoundError:
            raise DrsparseError(
                "is missing; fetch it, or have `transformers` save the model as safetensors",
                path=file,
            ) from None
        except safetensors.SafetensorError:
            raise _damaged(file) from None
    return {name: array.astype(np.float32, copy=False) for name, array in arrays.items()}


def _weight_files(model: str) -> list[Path]:
    """Returns the files of a model's weights. A large model has several, which an index names."""
    index = f"{_WEIGHTS}.index.json"
    if has_file(model, _WEIGHTS) or not has_file(model, index):
        return [pretrained_file(model, _WEIGHTS)]
    names = sorted(set(pretrained_settings(model, index).get("weight_map", {}).values()))
    if outside := [name for name in names if Path(name).name != name]:
        raise DrsparseError(
            f"{outside[0]!r} lies outside the folder; give a model that holds all its files",
            path=pretrained_file(model, index),
        )
    return [pretrained_file(model, name) for name in names]


def has_file(model: str, name: str) -> bool:
    try:
        return pretrained_file(model, name).is_file()
    except DrsparseError:
        return False
