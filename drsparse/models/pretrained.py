"""Reads BERT's weights, from the Hugging Face hub or from a folder, into our encoder."""

import json
from pathlib import Path
from typing import Any

import huggingface_hub
import numpy as np
import safetensors.numpy

from drsparse.errors import DrsparseError
from drsparse.models.layers import StackConfig

_LAYER = {
    "attention.self.query": "attention/query",
    "attention.self.key": "attention/key",
    "attention.self.value": "attention/value",
    "attention.output.dense": "attention/out",
    "attention.output.LayerNorm": "attention_norm",
    "intermediate.dense": "mlp/wi",
    "output.dense": "mlp/wo",
    "output.LayerNorm": "mlp_norm",
}


def pretrained_file(model: str, name: str) -> Path:
    """Returns a file of a model, given its folder or its name on the hub.

    The hub is asked only for what is not in its cache yet.
    """
    if Path(model).is_dir():
        return Path(model, name)
    try:
        cached = huggingface_hub.try_to_load_from_cache(model, name)
        return Path(
            cached if isinstance(cached, str) else huggingface_hub.hf_hub_download(model, name)
        )
    except (OSError, ValueError) as error:
        raise DrsparseError(
            f"cannot fetch {name} of {model!r} ({type(error).__name__}); "
            "check the name and the network, or give a folder that holds the model"
        ) from None


def pretrained_settings(model: str, name: str = "config.json") -> dict[str, Any]:
    return dict(json.loads(pretrained_file(model, name).read_bytes()))


def bert_weights(model: str, config: StackConfig) -> dict[str, np.ndarray]:
    """Returns the token embedding and the encoder's weights, under the paths of our parameters.

    An encoder with fewer layers than the model takes its lowest ones.
    """
    _check_shape(model, config)
    stored = {
        name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias"): array
        for name, array in safetensors.numpy.load_file(
            pretrained_file(model, "model.safetensors")
        ).items()
    }
    weights = {
        "embedding/embedding": stored["embeddings.word_embeddings.weight"],
        # All our text is of BERT's first segment, so that embedding joins the positions.
        "encoder/positions/embedding": stored["embeddings.position_embeddings.weight"]
        + stored["embeddings.token_type_embeddings.weight"][0],
    }
    modules = {"embeddings.LayerNorm": "input_norm"} | {
        f"encoder.layer.{index}.{theirs}": f"layers_{index}/{ours}"
        for index in range(config.layers)
        for theirs, ours in _LAYER.items()
    }
    for theirs, ours in modules.items():
        weight = "scale" if ours.endswith("norm") else "kernel"
        weights[f"encoder/{ours}/{weight}"] = stored[f"{theirs}.weight"].T
        weights[f"encoder/{ours}/bias"] = stored[f"{theirs}.bias"]
    return weights


def _check_shape(model: str, config: StackConfig) -> None:
    theirs = pretrained_settings(model)
    if theirs.get("model_type") != "bert":
        raise DrsparseError(f"{model} is a {theirs.get('model_type')} model; expected a BERT")
    needed = {
        "layers": min(config.layers, theirs["num_hidden_layers"]),
        "width": theirs["hidden_size"],
        "heads": theirs["num_attention_heads"],
        "mlp_width": theirs["intermediate_size"],
        "activation": theirs["hidden_act"],
        "max_positions": theirs["max_position_embeddings"],
        "positions": "learned",
        "norm_first": False,
    }
    for name, value in needed.items():
        if getattr(config, name) != value:
            raise DrsparseError(
                f"the encoder does not fit {model}; set encoder/StackConfig.{name} = {value!r}"
            )
