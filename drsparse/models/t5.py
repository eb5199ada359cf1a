"""Reads a T5 1.0 or 1.1, of Hugging Face's or of t5x's, into our encoder-decoder."""

import dataclasses
import re
from collections.abc import Callable, Iterator, Mapping

import numpy as np

from drsparse import buckets
from drsparse.errors import DrsparseError
from drsparse.models.hub import pretrained_arrays, pretrained_settings
from drsparse.models.t5x import read_t5x
from drsparse.models.transformer import TransformerConfig

EMBEDDING, OUTPUT_EMBEDDING = "embedding/embedding", "output_embedding/embedding"

_SIDES = ("encoder", "decoder")
_ACTIVATIONS = {"relu": "relu", "gated-gelu": "gated_gelu"}
_ARCHITECTURE = {
    "positions": "relative",
    "norm": "rms",
    "norm_first": True,
    "biases": False,
    "scale_scores": False,
}


@dataclasses.dataclass(frozen=True)
class _Checkpoint:
    """A T5's stored arrays, with the settings that cannot be read off their shapes.

    Attributes:
        name: Gives the stored name of one of our parameters.
        is_transposed: Whether one of our parameters is stored as its transpose.
        is_tied: Whether the embedding scores the output.
    """

    model: str
    arrays: Mapping[str, np.ndarray]
    name: Callable[[str], str]
    is_transposed: Callable[[str], bool]
    is_tied: bool
    scale_logits: bool
    activation: str
    max_distance: int = 128
    norm_epsilon: float = 1e-6

    def __contains__(self, path: str) -> bool:
        return self.name(path) in self.arrays

    def array(self, path: str, *shape: int | None) -> np.ndarray:
        """Returns a parameter in our layout. `None` in its expected shape allows any size."""
        if path not in self:
            raise self.fault(f"has no {self.name(path)}")
        stored = self.arrays[self.name(path)]
        stored_shape = shape[::-1] if self.is_transposed(path) else shape
        if stored.ndim != len(shape) or any(
            size not in (None, found) or not found
            for size, found in zip(stored_shape, stored.shape, strict=True)
        ):
            expected = str(stored_shape).replace("None", "any")
            raise self.fault(f"{self.name(path)} has shape {stored.shape}, not {expected}")
        return stored.T if self.is_transposed(path) else stored

    def fault(self, cause: str) -> DrsparseError:
        return DrsparseError(f"{cause}; give a whole T5 1.0 or 1.1", path=self.model)


def is_t5x(model: str) -> bool:
    """Whether `model` is neither a name on the hub nor a folder in Hugging Face's layout."""
    path = buckets.local_once(model)
    return path.exists() and not (path / "config.json").exists()


def t5_weights(
    model: str, config: TransformerConfig, shapes: Mapping[str, tuple[int, ...]]
) -> dict[str, np.ndarray]:
    """Returns a T5's weights in float32, under the paths of our parameters.

    Args:
        model: A name on the hub, a Hugging Face folder, or a t5x checkpoint.
        config: The network to fill. If it does not fit, the error says what to set.
        shapes: Each of its parameters' shapes. The embeddings keep the rows that T5 has.
    """
    stored = _from_t5x(model) if is_t5x(model) else _from_hugging_face(model)
    if changes := list(_changes(stored, config)):
        raise DrsparseError(f"the network does not fit {model}; set {', '.join(changes)}")
    weights = {}
    for path, shape in shapes.items():
        if path in (EMBEDDING, OUTPUT_EMBEDDING):
            shape = stored.array(EMBEDDING, None, None).shape
        elif path.partition("/")[0] not in _SIDES:
            continue
        weights[path] = np.asarray(stored.array(path, *shape), np.float32)
        if not np.isfinite(weights[path]).all():
            raise stored.fault(f"{stored.name(path)} holds numbers that are not finite")
    if is_t5x(model):  # Nothing else there says which network was saved.
        for name in sorted(stored.arrays.keys() - set(map(stored.name, weights))):
            raise stored.fault(f"has {name}, which T5 does not")
    return weights


def _changes(stored: _Checkpoint, config: TransformerConfig) -> Iterator[str]:
    """Yields the gin bindings that would make `config` fit."""
    network = {
        "embedding_width": stored.array(EMBEDDING, None, None).shape[1],
        "tying": "three_way" if stored.is_tied else "inputs",
        "scale_embeddings": False,
        "scale_logits": stored.scale_logits,
    }
    for name, value in network.items():
        if getattr(config, name) != value:
            yield f"TransformerConfig.{name} = {value!r}"
    wrong = {}
    for side in _SIDES:
        stack = getattr(config, side)
        ours = dataclasses.asdict(stack) | {"head_width": stack.kv_width}
        wrong[side] = [item for item in _stack(stored, side).items() if ours[item[0]] != item[1]]
    if wrong["encoder"] == wrong["decoder"]:
        wrong = {"": wrong["encoder"]}
    for side, items in wrong.items():
        yield from (f"{side}/StackConfig.{name} = {value!r}".lstrip("/") for name, value in items)


def _stack(stored: _Checkpoint, side: str) -> dict[str, object]:
    """Returns the `StackConfig` fields of the stored encoder or decoder."""
    width = stored.array(EMBEDDING, None, None).shape[1]
    buckets, heads = stored.array(f"{side}/relative_bias/embedding", None, None).shape
    joined = stored.array(f"{side}/layers_0/attention/query/kernel", width, None).shape[1]
    indices = (re.match(rf"{side}(?:/layers_|\.block\.)(\d+)", name) for name in stored.arrays)
    return {
        "layers": 1 + max(int(index[1]) for index in indices if index),
        "width": width,
        "heads": heads,
        "head_width": joined // heads,
        "mlp_width": stored.array(f"{side}/layers_0/mlp/wo/kernel", None, width).shape[0],
        "activation": stored.activation,
        "position_buckets": buckets,
        "max_distance": stored.max_distance,
        "norm_epsilon": stored.norm_epsilon,
        **_ARCHITECTURE,
    }


def _renamer(*rules: tuple[str, str]) -> Callable[[str], str]:
    """Returns a function that applies each substitution in turn."""

    def rename(path: str) -> str:
        for pattern, replacement in rules:
            path = re.sub(pattern, replacement, path)
        return path

    return rename


def _from_t5x(model: str) -> _Checkpoint:
    arrays = read_t5x(buckets.local_once(model))
    # Its layers are stacked under one name or, if not, have a table of biases each.
    if any(re.match(r"(en|de)coder/[^/]+/(relpos_bias|relative_posemb)/", name) for name in arrays):
        raise DrsparseError(
            "is a scalable_t5 checkpoint, with position biases for each layer; "
            "give one of t5x's plain T5 1.0 or 1.1",
            path=model,
        )
    is_gated = "encoder/layers_0/mlp/wi_0/kernel" in arrays
    name = _renamer(
        (f"^{EMBEDDING}", "token_embedder/embedding"),
        (f"^{OUTPUT_EMBEDDING}", "decoder/logits_dense/kernel"),
        ("relative_bias/embedding", "relpos_bias/rel_embedding"),
        (r"^(decoder/\w+)/attention", r"\1/self_attention"),
        ("cross_attention/", "encoder_decoder_attention/"),
        (r"(layers_\d+)/(\w+)_norm", r"\1/pre_\2_layer_norm"),
        (r"^(\w+)/output_norm", r"\1/\1_norm"),
        ("/wi/", "/wi_0/" if is_gated else "/wi/"),
        ("wi_linear", "wi_1"),
    )
    is_tied = name(OUTPUT_EMBEDDING) not in arrays
    return _Checkpoint(
        model,
        arrays,
        name,
        is_transposed=lambda path: path == OUTPUT_EMBEDDING or "relative_bias" in path,
        is_tied=is_tied,
        scale_logits=is_tied,
        activation="gated_gelu" if is_gated else "relu",
    )


def _from_hugging_face(model: str) -> _Checkpoint:
    settings = pretrained_settings(model)
    kind, activation = settings.get("model_type"), settings.get("feed_forward_proj", "relu")
    if kind != "t5" or activation not in _ACTIVATIONS:
        found = f"a T5 with {activation}" if kind == "t5" else f"a {kind} model"
        raise DrsparseError(f"is {found}; give a T5 1.0 or 1.1", path=model)
    name = _renamer(
        (f"^{EMBEDDING}", "shared/kernel"),
        (f"^{OUTPUT_EMBEDDING}", "lm_head/kernel"),
        ("relative_bias/embedding", "layers_0/attention/relative_attention_bias/kernel"),
        ("output_norm", "final_layer_norm"),
        ("/attention", "/layer/0/SelfAttention"),
        ("/cross_attention", "/layer/1/EncDecAttention"),
        (r"^(encoder/\w+)/mlp", r"\1/layer/1/DenseReluDense"),
        ("/mlp", "/layer/2/DenseReluDense"),
        (r"(layer/\d)/\w+_norm", r"\1/layer_norm"),
        (r"/([qkvo])(uery|ey|alue|ut)/", r"/\1/"),
        ("/wi/", "/wi/" if activation == "relu" else "/wi_0/"),
        ("wi_linear", "wi_1"),
        ("layers_", "block/"),
        ("(kernel|scale)$", "weight"),
        ("/", "."),
    )
    arrays = pretrained_arrays(model)
    shared, head = arrays.get(name(EMBEDDING)), arrays.get(name(OUTPUT_EMBEDDING))
    # Version 5 of `transformers` calls every T5 tied, and stores a second matrix if it is not.
    says_tied = settings.get("tie_word_embeddings", True)
    return _Checkpoint(
        model,
        arrays,
        name,
        is_transposed=lambda path: path.endswith("kernel"),
        is_tied=says_tied and (head is None or np.array_equal(head, np.asarray(shared))),
        scale_logits=settings.get("scale_decoder_outputs", says_tied),
        activation=_ACTIVATIONS[activation],
        max_distance=settings.get("relative_attention_max_distance", _Checkpoint.max_distance),
        norm_epsilon=settings.get("layer_norm_epsilon", _Checkpoint.norm_epsilon),
    )
