"""Tiny T5s with random weights, written out as t5x and Hugging Face write theirs."""

import functools
import json

import jax
import numpy as np
import orbax.checkpoint as ocp
import safetensors.numpy
import tensorstore
from flax import serialization, traverse_util

from drsparse.parsers.seq2seq.codec import fit_codec
from drsparse.parsers.seq2seq.model import Seq2Seq
from drsparse.tasks.configuration import configure
from drsparse.tasks.t5 import PretrainedT5
from drsparse.text.vocabulary import T5Pieces
from tests import small

ROWS, WIDTH, HEADS, HEAD_WIDTH, MLP_WIDTH, LAYERS = 64, 16, 2, 12, 32, 2
MODEL_FILES = {"1.0": "models/t5_small.gin", "1.1": "models/t5_1_1_small.gin"}
BINDINGS = [
    f"TransformerConfig.embedding_width={WIDTH}",
    f"StackConfig.width={WIDTH}",
    f"StackConfig.heads={HEADS}",
    f"StackConfig.head_width={HEAD_WIDTH}",
    f"StackConfig.mlp_width={MLP_WIDTH}",
    f"StackConfig.layers={LAYERS}",
]
_BLOCKS = {
    "encoder": [("attention", "attention", "SelfAttention")],
    "decoder": [
        ("self_attention", "self_attention", "SelfAttention"),
        ("cross_attention", "encoder_decoder_attention", "EncDecAttention"),
    ],
}


def _parameters(version):
    """Yields each parameter's name and shape in t5x, and its name in `transformers`."""
    joined = HEADS * HEAD_WIDTH
    yield "token_embedder/embedding", (ROWS, WIDTH), "shared"
    if version == "1.1":
        yield "decoder/logits_dense/kernel", (WIDTH, ROWS), "lm_head"
    for side, blocks in _BLOCKS.items():
        bias = f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias"
        yield f"{side}/relpos_bias/rel_embedding", (HEADS, 32), bias
        yield f"{side}/{side}_norm/scale", (WIDTH,), f"{side}.final_layer_norm"
        for index in range(LAYERS):
            layer, block = f"{side}/layers_{index}", f"{side}.block.{index}.layer"
            for place, (norm, name, theirs) in enumerate(blocks):
                yield (
                    f"{layer}/pre_{norm}_layer_norm/scale",
                    (WIDTH,),
                    f"{block}.{place}.layer_norm",
                )
                for part in ("query", "key", "value", "out"):
                    shape = (joined, WIDTH) if part == "out" else (WIDTH, joined)
                    yield (
                        f"{layer}/{name}/{part}/kernel",
                        shape,
                        f"{block}.{place}.{theirs}.{part[0]}",
                    )
            block += f".{len(blocks)}"
            yield f"{layer}/pre_mlp_layer_norm/scale", (WIDTH,), f"{block}.layer_norm"
            for part in ("wi", "wo") if version == "1.0" else ("wi_0", "wi_1", "wo"):
                shape = (MLP_WIDTH, WIDTH) if part == "wo" else (WIDTH, MLP_WIDTH)
                yield f"{layer}/mlp/{part}/kernel", shape, f"{block}.DenseReluDense.{part}"


def t5x_arrays(version="1.1"):
    generator = np.random.default_rng(0)
    return {
        name: np.float32(generator.normal(0, 0.5, shape)) for name, shape, _ in _parameters(version)
    }


def hugging_face_arrays(version="1.1"):
    arrays = t5x_arrays(version)
    return {
        f"{theirs}.weight": np.ascontiguousarray(
            arrays[name] if theirs == "shared" else arrays[name].T
        )
        for name, _, theirs in _parameters(version)
    }


@functools.cache
def vocabulary():
    return T5Pieces(small.codec().vocabulary.content, lower_case=False)


def write_hugging_face(folder, version="1.1", **changes):
    settings = {
        "model_type": "t5",
        "vocab_size": ROWS,
        "d_model": WIDTH,
        "d_kv": HEAD_WIDTH,
        "d_ff": MLP_WIDTH,
        "num_heads": HEADS,
        "num_layers": LAYERS,
    }
    if version == "1.1":
        settings |= {"feed_forward_proj": "gated-gelu", "tie_word_embeddings": False}
    folder.mkdir(exist_ok=True)
    (folder / "config.json").write_text(json.dumps(settings | changes))
    (folder / "spiece.model").write_bytes(vocabulary().content)
    safetensors.numpy.save_file(hugging_face_arrays(version), folder / "model.safetensors")
    return folder


def _state(leaves):
    slots = {"token_embedder": {"embedding": {"v_row": np.zeros(ROWS, np.float32)}}}
    target = traverse_util.unflatten_dict(leaves, sep="/")
    return {"target": target, "state": {"step": np.array(7), "param_states": slots}}


def _write_zarr(folder, name, array, compressor="gzip"):
    """Writes an array in two chunks, and returns its spec without the path."""
    metadata = {
        "shape": list(array.shape),
        "chunks": [len(array) // 2, *array.shape[1:]],
        "compressor": {"id": compressor},
    }
    spec = {"driver": "zarr", "dtype": array.dtype.name, "metadata": metadata}
    store = {"driver": "file", "path": str(folder / name)}
    tensorstore.open(spec | {"kvstore": store}, create=True).result().write(array).result()
    return spec


def write_msgpack(parent, arrays, version=3):
    """The older layout. Vectors are inline, and the specs take turns at each known form."""
    folder, leaves = parent / "checkpoint_7", dict(arrays)
    folder.mkdir()
    for turn, (name, array) in enumerate(x for x in arrays.items() if x[1].ndim > 1):
        path = "target." + name.replace("/", ".")
        forms = [
            {"kvstore": {"driver": "file", "path": f"{path}/"}},
            {"kvstore": {"driver": "gfile"}, "path": path},
            {"kvstore": {"driver": "gcs", "bucket": "t5x-dummy-bucket", "path": path}},
        ]
        leaves[name] = _write_zarr(folder, path, array) | forms[turn % 3]
    write_inline(folder, leaves, version)
    return folder


def write_inline(parent, leaves, version=3):
    content = serialization.msgpack_serialize({"version": version, "optimizer": _state(leaves)})
    (parent / "checkpoint").write_bytes(content)
    return parent / "checkpoint"


def write_early_orbax(parent, arrays):
    folder, leaves = parent / "checkpoint_7" / "state", {}
    for name, array in arrays.items():
        path = "target." + name.replace("/", ".")
        _write_zarr(folder, path, array, "zstd")
        leaves[name] = f"PLACEHOLDER://{path}"
    (folder / "checkpoint").write_bytes(serialization.msgpack_serialize(_state(leaves)))
    return folder.parent


def write_orbax(parent, arrays, use_ocdbt=True, use_zarr3=False):
    """The newer layout, with each array split over two devices."""
    mesh = jax.make_mesh((2,), ("model",), devices=jax.devices()[:2])
    state = _state(jax.device_put(arrays, jax.NamedSharding(mesh, jax.P("model"))))
    options = ocp.CheckpointManagerOptions(step_prefix="checkpoint")
    handlers = {"state": ocp.PyTreeCheckpointHandler(use_ocdbt=use_ocdbt, use_zarr3=use_zarr3)}
    with ocp.CheckpointManager(parent, options=options, item_handlers=handlers) as manager:
        manager.save(7, args=ocp.args.Composite(state=ocp.args.PyTreeSave(state)))
    return parent / "checkpoint_7"


def task(model_file, *bindings):
    return configure(["runs/gmb_t5.gin", model_file], ["MODEL_DIR=unused", *bindings]).task


def model(version="1.1", *bindings):
    settings = task(MODEL_FILES[version], *BINDINGS, *bindings)
    return Seq2Seq(settings.network, fit_codec(settings.codec, vocabulary(), {}, small.TOKENS))


def load(path, version="1.1", *bindings):
    return PretrainedT5(str(path)).weights(model(version, *bindings))
