"""Reads a BERT, RoBERTa or XLM-R, from the Hugging Face hub or a folder, into our modules."""

import dataclasses
import re
from typing import Any, NoReturn

import numpy as np

from drsparse.errors import DrsparseError
from drsparse.models.hub import pretrained_arrays, pretrained_settings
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
# The masked language model's output layer, as BERT and RoBERTa name it.
_HEAD = {
    "cls.predictions.transform.dense": "transform",
    "cls.predictions.transform.LayerNorm": "transform_norm",
    "lm_head.dense": "transform",
    "lm_head.layer_norm": "transform_norm",
}
_OUTPUT_BIASES = ("cls.predictions.bias", "lm_head.bias")


class _Entries(dict[str, Any]):
    """A model's settings or arrays, which name the one that is missing."""

    def __init__(self, model: str, entries: dict[str, Any]) -> None:
        super().__init__(entries)
        self._model = model

    def __missing__(self, name: str) -> NoReturn:
        raise DrsparseError(f"has no {name}; give a whole BERT", path=self._model)


def bert_config(model: str) -> StackConfig:
    """Returns the shape of a pretrained encoder."""
    theirs = _Entries(model, pretrained_settings(model))
    if theirs.get("model_type") not in ("bert", "roberta", "xlm-roberta"):
        raise DrsparseError(f"{model} is a {theirs.get('model_type')} model; expected a BERT")
    if (positions := theirs.get("position_embedding_type", "absolute")) != "absolute":
        raise DrsparseError(f"has {positions} positions; give a plain BERT", path=model)
    return StackConfig(
        layers=theirs["num_hidden_layers"],
        width=theirs["hidden_size"],
        heads=theirs["num_attention_heads"],
        mlp_width=theirs["intermediate_size"],
        activation=theirs["hidden_act"],
        positions="learned",
        max_positions=theirs["max_position_embeddings"] - _first_position(model),
        norm_first=False,
        norm_epsilon=theirs.get("layer_norm_eps", 1e-12),
    )


def _first_position(model: str) -> int:
    """Returns the first row of the position embeddings that a model uses.

    RoBERTa counts positions from just after the id of its padding.
    """
    theirs = pretrained_settings(model)
    return 0 if theirs["model_type"] == "bert" else int(theirs.get("pad_token_id", 1)) + 1


def bert_weights(model: str, config: StackConfig, with_head: bool = False) -> dict[str, np.ndarray]:
    """Returns the token embedding and the encoder's weights, under the paths of our parameters.

    An encoder with fewer layers than the model takes its lowest ones. `with_head` adds the masked
    language model's output layer, if the model has one; MiniLM has none.
    """
    _check_shape(model, config)
    stored = _Entries(model, {_plain(name): x for name, x in pretrained_arrays(model).items()})
    positions = stored["embeddings.position_embeddings.weight"][_first_position(model) :]
    weights = {
        "embedding/embedding": stored["embeddings.word_embeddings.weight"],
        # All our text is of BERT's first segment, so that embedding joins the positions.
        "encoder/positions/embedding": positions
        + stored["embeddings.token_type_embeddings.weight"][0],
    }
    modules = {"embeddings.LayerNorm": "encoder/input_norm"} | {
        f"encoder.layer.{index}.{theirs}": f"encoder/layers_{index}/{ours}"
        for index in range(config.layers)
        for theirs, ours in _LAYER.items()
    }
    if with_head:
        modules |= {theirs: ours for theirs, ours in _HEAD.items() if f"{theirs}.bias" in stored}
        for name in stored.keys() & _OUTPUT_BIASES:
            weights["output_bias"] = stored[name]
    for theirs, ours in modules.items():
        weight = "scale" if ours.endswith("norm") else "kernel"
        weights[f"{ours}/{weight}"] = stored[f"{theirs}.weight"].T
        weights[f"{ours}/bias"] = stored[f"{theirs}.bias"]
    return weights


def _plain(name: str) -> str:
    """Returns an array's name without its model's prefix, or the words of TensorFlow's BERT."""
    name = re.sub(r"^(bert|roberta)\.", "", name)
    return name.replace(".gamma", ".weight").replace(".beta", ".bias")


def _check_shape(model: str, config: StackConfig) -> None:
    theirs = bert_config(model)
    needed = dataclasses.replace(theirs, layers=min(config.layers, theirs.layers))
    for name, value in dataclasses.asdict(needed).items():
        if "dropout" not in name and getattr(config, name) != value:
            raise DrsparseError(
                f"the encoder does not fit {model}; set encoder/StackConfig.{name} = {value!r}"
            )
