import json
import random

import flax.linen as nn
import jax
import numpy as np
import pytest

import drsparse
from drsparse import ulf
from drsparse.cli.main import main
from drsparse.corpora.ulf import read_splits
from drsparse.errors import DrsparseError
from drsparse.tasks.configuration import configure
from drsparse.text.words import split_words
from drsparse.training.task import PreparedTask
from drsparse.ulf.records import read_records
from drsparse.ulf.splicing import Splicer

TINY = [
    "VOCABULARY=@TrainedVocabulary()",
    "UlfTask.starts=[]",
    "Optimizer.rate_scales={}",
    "TransformerConfig.embedding_width=16",
    "SearchConfig.max_length=40",
    "SearchConfig.beams=1",
    *(
        f"{side}/StackConfig.{setting}"
        for side in ("encoder", "decoder")
        for setting in ("layers=1", "width=16", "heads=2", "mlp_width=16")
    ),
]


def test_one_file_is_split_as_its_authors_split_it(tmp_path):
    (tmp_path / "all.json").write_text(json.dumps([[n, "Dogs", "(k dog.n)"] for n in range(115)]))
    ids = {
        name: [int(r.id) for r in rows] for name, rows in read_splits(tmp_path / "all.json").items()
    }
    assert ids["test"] == [*range(10), *range(100, 110)]
    assert ids["dev"] == [*range(10, 20), *range(110, 115)]
    assert ids["train"] == [*range(20, 100)]


def test_a_spliced_ulf_still_says_its_sentence(tiny_corpus):
    def unagreed(text):
        return [{"likes": "like", "an": "a"}.get(word, word) for word in split_words(text.lower())]

    pairs = [(record.sentence, record.ulf) for record in read_records(tiny_corpus / "train.json")]
    splicer, rng = Splicer(pairs), random.Random(0)
    spliced = {splicer.splice(*pair, rng) for pair in pairs * 20}
    assert len(spliced) > 30
    for text, tree in spliced:
        assert not ulf.check(tree)
        assert unagreed(ulf.to_english(tree)) == unagreed(text)


def test_the_gin_run_has_a_loss_and_its_model_parses_whatever_its_weights(tiny_corpus, tmp_path):
    assert main(["data", "ulf", "--source", str(tiny_corpus), "--data-dir", str(tmp_path)]) == 0
    bindings = [*TINY, f"MODEL_DIR={tmp_path / 'run'}"]
    trainer = configure(["runs/ulf_laptop.gin"], bindings, data_dir=str(tmp_path))
    task = PreparedTask.prepare(trainer.task, folder := tmp_path / "model")
    generator = np.random.default_rng(0)
    shapes = nn.unbox(jax.eval_shape(task.init, jax.random.key(0)))
    params = jax.tree.map(lambda x: np.float32(generator.normal(size=x.shape) / 4), shapes)
    total, count = jax.jit(task.loss)(params, next(iter(task.batches(1, 0, 0, 1))), None)["loss"]
    assert 0 < total / count < 20  # A token that its slot forbids would cost far more.

    trainer.task.save(folder, params, {})
    for parsed in ulf.load(folder).parse(["Tom saw a (big) cat|dog.", "Who?", "猫"]):
        assert ulf.read(ulf.write(parsed)) == parsed
        assert not ulf.check(parsed, restore=False)
    with pytest.raises(DrsparseError, match="'ulf' model"):
        drsparse.load(folder)
