"""The lexical task from a pretrained encoder, on clauses, through the trainer."""

import json

import drsparse
from drsparse.cli.main import main
from drsparse.logic.checks.checking import failures
from tests.commands import command
from tests.small import MINILM, cached, shrunk_lexical


def split_examples(source, folder):
    """Writes every fourth example to `dev.txt` and the others to `train.txt`, with their texts."""
    meanings = source.read_text("utf-8").strip().split("\n\n")
    texts = source.with_suffix(".txt.raw").read_text("utf-8").splitlines()
    for split in ("train", "dev"):
        chosen = [at for at in range(len(texts)) if (at % 4 == 0) == (split == "dev")]
        (folder / f"{split}.txt").write_text(
            "".join(f"{meanings[at]}\n\n" for at in chosen), "utf-8"
        )
        (folder / f"{split}.txt.raw").write_text(
            "".join(f"{texts[at]}\n" for at in chosen), "utf-8"
        )


def test_a_clause_parser_trains_on_a_mesh_and_exports_in_8_bits(corpora, tmp_path):
    cached(MINILM, "tokenizer.json")
    split_examples(corpora / "pmb/2.2.0/en/gold/dev.txt", tmp_path)
    files = [f"--source={tmp_path / 'train.txt'}", f"--dev={tmp_path / 'dev.txt'}"]
    assert main(["data", "own", *files, f"--data-dir={tmp_path}"]) == 0
    flags = shrunk_lexical(tmp_path / "run", "own", 60)
    flags += ["--gin_file=runs/pmb2_clauses.gin", f"--tfds_data_dir={tmp_path}", "--cpu_devices=2"]
    best = json.loads(command("train", *flags, optimised=True).stdout)
    assert best["official_f1"] > 0.57  # One fixed DRS scores 0.41.
    assert (best["split"], best["ill_formed"], best["documents"]) == ("dev", 0, 171)
    assert main(["export", str(tmp_path / "run"), "-o", str(tmp_path / "small"), "--int8"]) == 0
    sizes = [(tmp_path / f / "weights.safetensors").stat().st_size for f in ("small", "run/model")]
    assert sizes[0] < 0.3 * sizes[1]
    parse = drsparse.load(tmp_path / "small").parse("Tom opened the door. " * 12)
    assert failures(parse.meaning) == []
    assert parse.to("clf").count(" open ") == 12
