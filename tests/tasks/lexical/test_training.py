"""The lexical task from a pretrained encoder, on clauses, through the trainer."""

import json

import pytest

import drsparse
from drsparse.cli.main import main
from drsparse.logic.checks.checking import failures
from tests.small import MINILM, cached, shrunk_lexical


@pytest.mark.usefixtures("optimised")
def test_a_clause_parser_trains_on_a_mesh_and_exports_in_8_bits(corpora, tmp_path, capsys):
    cached(MINILM, "tokenizer.json")
    source = corpora / "pmb/2.2.0/en/gold/dev.txt"
    assert main(["data", "own", "--source", str(source), "--data-dir", str(tmp_path)]) == 0
    flags = [*shrunk_lexical(tmp_path / "run", "own", 60), "--gin.Trainer.eval_split=train"]
    capsys.readouterr()
    assert (
        main(["train", "--gin_file=runs/pmb2_clauses.gin", f"--tfds_data_dir={tmp_path}", *flags])
        == 0
    )
    best = json.loads(capsys.readouterr().out)
    assert best["official_f1"] > 0.55  # One fixed DRS scores 0.41.
    assert (best["ill_formed"], best["documents"]) == (0, 682)
    assert main(["export", str(tmp_path / "run"), "-o", str(tmp_path / "small"), "--int8"]) == 0
    sizes = [(tmp_path / f / "weights.safetensors").stat().st_size for f in ("small", "run/model")]
    assert sizes[0] < 0.3 * sizes[1]
    parse = drsparse.load(tmp_path / "small").parse("Tom opened the door. " * 12)
    assert failures(parse.meaning) == []
    assert parse.to("clf").count(" open ") == 12
