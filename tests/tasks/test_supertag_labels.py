import json

import pytest

from drsparse.ccg.categories import parse_category
from drsparse.ccg.derivations import LEXICAL, Derivation
from drsparse.tasks.supertag_labels import SupertagLabeller
from tests import small


def leaves(tagged):
    triples = (word.split("|") for word in tagged.split())
    return [Derivation(LEXICAL, parse_category(c), (), w, (("pos", p),)) for w, p, c in triples]


LEAVES = leaves(r"Dogs|NNS|N chase|VBP|(S\NP)/NP cats|NNS|N ,|,|, rats|NNS|N ,|,|, mice|NNS|N")


def test_supertags_are_numbered_by_frequency_and_the_rare_ones_share_the_last_label():
    assert SupertagLabeller(LEAVES, 3)("Dogs chase cats, rats, mice", LEAVES) == [
        1,
        3,
        1,
        2,
        1,
        2,
        1,
    ]


@pytest.mark.parametrize(
    ("text", "tagged", "labels"),
    [
        ("cats,rats", "cats,|NNS|N rats|NNS|N", [1, 0, 1]),
        ("dogs cats", "do|NNS|N gs|,|, cats|NNS|N", [1, 1]),
        ("7E7 cats", "70000000.0|NNS|N cats|NNS|N", [0, 0]),
    ],
)
def test_a_word_that_starts_no_leaf_has_no_label(text, tagged, labels):
    assert SupertagLabeller(LEAVES, 3)(text, leaves(tagged)) == labels


def test_an_encoder_learns_supertags_from_real_and_recombined_sentences(tmp_path):
    settings = ["TransformerConfig.supertags=16", "Seq2SeqTask.recombined=0.5", "TRAIN_STEPS=60"]
    settings += ["Optimizer.warmup_steps=5", "Optimizer.learning_rate=0.02"]
    small.trainer(tmp_path, *settings, "Partitioning.devices=1").train()
    lines = map(json.loads, (tmp_path / "metrics.jsonl").read_text().splitlines())
    accuracies = [line["accuracy/supertag"] for line in lines if line["split"] == "train"]
    assert accuracies[0] < 0.7 < 0.9 < accuracies[-1]
