import collections
import json

import jax
import numpy as np
import pytest

from drsparse.cli.main import main
from drsparse.errors import DrsparseError
from drsparse.formats.term import parse_term
from drsparse.models.bert import layer_states
from drsparse.parsers import directory
from drsparse.tasks import masking
from drsparse.tasks.configuration import configure
from drsparse.tasks.distillation import min_max
from drsparse.tasks.masking import KINDS, Masking
from drsparse.tasks.mlm import read_mlm
from tests import small

TINY_MLM = [
    "MIXTURE_OR_TASK_NAME=gmb_demo/sentence",
    "VOCABULARY=@TrainedVocabulary()",
    "MlmTask.pretrained_model=None",
    "MlmTask.length=128",
    "Partitioning.devices=1",
    "StackConfig.layers=2",
    "StackConfig.width=16",
    "StackConfig.heads=2",
    "StackConfig.mlp_width=32",
    "Optimizer.learning_rate=1e-2",
    "StackConfig.positions=rotary",
    "StackConfig.norm_first=True",
    "DROPOUT_RATE=0.0",
]


def masked(kinds, draws=300, **options):
    codec = small.codec(small.PLAIN)
    [window] = masking.windows(codec, parse_term(small.EXAMPLES[0][1]), 512)
    rng = np.random.default_rng(0)
    examples = [Masking(kinds, **options).apply(codec, window, rng) for _ in range(draws)]
    return codec, window.ids, examples


@pytest.mark.parametrize(
    ("kinds", "expected"),
    [
        (("thematic_role",), {"constant agent"}),
        (("sense", "year"), {"constant n.01", "constant v.01", "constant 2003"}),
        (("referent",), {f"symbol {name}" for name in ("[", "]", "x1", "x2", "e1")}),
    ],
)
def test_only_the_chosen_types_and_classes_are_masked(kinds, expected):
    codec, ids, examples = masked(kinds)
    assert {codec.name(i) for example in examples for i in example["masked_tokens"]} == expected
    for example in examples:
        changed = np.flatnonzero(example["encoder_tokens"] != ids)
        assert set(changed) <= set(example["masked_places"])


def test_uniform_masking_hides_its_share_in_berts_proportions():
    codec, ids, examples = masked(("any",))
    assert {len(example["masked_places"]) for example in examples} == {round(0.15 * (len(ids) - 1))}
    fates = collections.Counter(
        "mask" if shown == masking.mask_id(codec) else "same" if shown == true else "random"
        for e in examples
        for shown, true in zip(
            e["encoder_tokens"][e["masked_places"]], e["masked_tokens"], strict=True
        )
    )
    shares = [fates[fate] / fates.total() for fate in ("mask", "random", "same")]
    assert shares == pytest.approx([0.8, 0.1, 0.1], abs=0.02)
    assert len(masked(("any",), 1, most=3)[2][0]["masked_places"]) == 3


def test_a_long_term_is_split_into_windows_and_loses_nothing():
    codec, term = small.codec(small.PLAIN), parse_term(small.EXAMPLES[0][1])
    [(whole, _)], parts = masking.windows(codec, term, 512), masking.windows(codec, term, 20)
    assert max(len(ids) for ids, _ in parts) <= 20
    assert np.concatenate([ids[:-1] for ids, _ in parts]).tolist() == whole[:-1].tolist()


def test_a_misspelt_class_is_refused():
    with pytest.raises(DrsparseError, match="did you mean 'thematic_role'"):
        Masking(("thematic role",))


@pytest.mark.parametrize("unit", ["MlmTask.terms=words", "MIXTURE_OR_TASK_NAME=gmb_demo/document"])
def test_words_and_documents_give_batches_whose_places_hold_their_masks(unit, tmp_path):
    trainer = configure(["runs/mlm_laptop.gin"], [*TINY_MLM, "MODEL_DIR=unused", unit])
    batches = iter(small.prepared(trainer, tmp_path).batches(4, 0, 0, 1))
    batch = next(batches)
    batches.close()
    real = batch["masked_segment_ids"] > 0
    assert {KINDS[kind] for kind in batch["masked_kinds"][real]} <= set(masking._CLASSES)
    hidden = batch["encoder_tokens"] == masking.mask_id(read_mlm(tmp_path).codec)
    assert 0.5 * real.sum() < hidden.sum() <= real.sum()


@pytest.fixture(scope="module")
def mlm(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mlm")
    return folder, configure(["runs/mlm_laptop.gin"], [*TINY_MLM, f"MODEL_DIR={folder}"]).train()


def test_the_mlm_learns_and_reports_each_class(mlm):
    _, scores = mlm
    assert scores["accuracy"] > 0.35
    assert scores["accuracy/sense"] > scores["accuracy/free_form"]
    assert "accuracy/predicate" not in scores


def distil(experiment, folder, encoder):
    bindings = [
        "MIXTURE_OR_TASK_NAME=gmb_demo/sentence",
        f"MODEL_DIR={folder}",
        f"ENCODER={encoder}",
    ]
    return main(
        ["distil", f"--gin_file=runs/distil_{experiment}.gin", *(f"--gin.{b}" for b in bindings)]
    )


def stored_vectors(folder):
    names = json.loads((folder / "model/model.json").read_text())["settings"]["tokens"]
    return {
        p: dict(zip(names, rows, strict=True))
        for p, rows in directory.read_weights(folder / "model").items()
    }


def test_a_tokens_vector_is_the_mean_of_its_pooled_states(mlm, tmp_path):
    assert distil("a", tmp_path, mlm[0]) == 0
    (bert, codec), params = read_mlm(mlm[0] / "model"), directory.read_weights(mlm[0] / "model")
    corpus = small.trainer("unused").task.corpus
    texts = [r["text"] for r in corpus.split("train", ["text"]) if "Oslo" in r["text"]]
    states, oslo = [], codec.vocabulary.ids["▁oslo"]
    encode = jax.jit(lambda batch: layer_states(bert, params, batch))
    for ids in (codec.source(text).ids for text in texts):
        row = np.pad([ids], ((0, 0), (0, 32 - len(ids))))
        places = {"encoder_segment_ids": np.sign(row), "encoder_positions": np.arange(32)[None]}
        states.append(np.asarray(encode({"encoder_tokens": row, **places}))[:, 0, ids.index(oslo)])
    first, last = np.mean(states, axis=0)
    expected = {"first": first, "penultimate": first, "last": last}
    vectors = stored_vectors(tmp_path)
    assert len(vectors) == 5
    assert not any(name.startswith("symbol") for name in vectors["last"])
    for pooling, found in vectors.items():
        np.testing.assert_allclose(
            found["piece ▁oslo"], expected.get(pooling, first + last), atol=1e-4
        )


def test_experiment_b_starts_the_tied_matrix_and_leaves_unseen_tokens_random(mlm, tmp_path):
    assert distil("b", tmp_path / "b", mlm[0]) == 0
    bindings = [*small.TINY_RUN, "MODEL_DIR=unused", f"DISTILLED={tmp_path / 'b'}", "POOLING=first"]
    trainer = configure(["runs/demo.gin", "tasks/distilled.gin"], bindings)
    task = small.prepared(trainer, tmp_path / "parser")
    table = np.asarray(trainer.stepper(task).first_state().params["embedding"]["embedding"])
    symbols = task.value.model.codec.inventory.symbols
    vector = stored_vectors(tmp_path / "b")["first"]["symbol pred("]
    np.testing.assert_allclose(table[symbols["pred("]], min_max(vector[None], 0.25)[0], atol=1e-6)
    assert table[[symbols[f"k-{n}"] for n in range(1, 9)]].std() == pytest.approx(0.25, rel=0.25)


def test_min_max_scaling_reaches_both_bounds():
    assert min_max(np.array([[1.0, 2.0, 5.0]]), 2).tolist() == [[-2, -1, 2]]


def test_experiment_a_runs_on_a_plain_bert_and_b_refuses_one(tmp_path, capsys):
    encoder = small.cached(small.MINILM, "model.safetensors")
    assert distil("b", tmp_path, encoder) == 2
    assert "cannot read terms" in capsys.readouterr().err
    assert distil("a", tmp_path, encoder) == 0
    last = stored_vectors(tmp_path)["last"]
    cat, dog, oslo = (last[f"piece {word}"] for word in ("cat", "dog", "oslo"))
    assert np.linalg.norm(cat - dog) < np.linalg.norm(cat - oslo)
