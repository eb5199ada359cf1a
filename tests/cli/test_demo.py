"""The main job from end to end: train the demo over 8 devices, then use the model."""

import io
import json
import shutil
import subprocess
import sys

import pytest

import drsparse
from drsparse.cli.main import main
from drsparse.parsers import directory
from tests.commands import command

TEXT = "Every farmer saw a donkey."
TERM = (
    "lam(v1, drs([], [imp(drs([x1], [pred(x1, farmer, n.00)]), merge(drs([x2, e1], [pred(x2, "
    "donkey, n.00), pred(e1, see, v.00), role(e1, x1, agent), role(e1, x2, patient)]), alfa(dei, "
    "drs([t1], [pred(t1, now, a.01)]), merge(drs([t2], [rel(e1, t2, temp_included), "
    "rel(t2, t1, temp_before)]), app(v1, e1)))))]))"
)


@pytest.fixture(scope="module")
def training(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo") / "run"
    flags = ["--gin_file=runs/demo.gin", f"--gin.MODEL_DIR={folder}", "--cpu_devices=8"]
    # Short rows, so that some examples are over the limit.
    flags.append("--gin.TASK_FEATURE_LENGTHS={'inputs': 32, 'targets': 80}")
    return folder, command("train", *flags, optimised=True)


@pytest.fixture(scope="module")
def run(training):
    return training[0]


def test_training_learns_and_leaves_its_records(training):
    run, result = training
    best = json.loads(result.stdout)
    assert best["f1"] > 0.9
    assert (best["ill_formed"], best["documents"]) == (0, 90)
    for shown in ("8x1 mesh", "tokens/s", "are over the length limit"):
        assert shown in result.stderr
    assert "step/s" not in result.stderr  # A pipe gets no bar.
    assert "training on 720 of 720" not in result.stderr
    lines = list(map(json.loads, (run / "metrics.jsonl").read_text().splitlines()))
    assert best["f1"] == max(line["f1"] for line in lines if line["split"] == "dev")
    assert "TRAIN_STEPS = " in (run / "config.gin").read_text()
    assert "Optimizer.beta2 = 0.98" in (run / "operative_config.gin").read_text()
    assert any((run / "tensorboard").glob("events.out.tfevents.*"))


def test_eval_and_score_agree(run, tmp_path, capsys):
    files = [str(tmp_path / name) for name in ("predicted.clf", "gold.terms")]
    assert (
        main(["eval", "--model", str(run), "--split=test", "-o", files[0], "--gold", files[1]]) == 0
    )
    evaluated = json.loads(capsys.readouterr().out)
    assert main(["score", *files, "--json"]) == 0
    scored = json.loads(capsys.readouterr().out)
    assert scored["documents"] == 90
    assert scored["f1"] == pytest.approx(evaluated["f1"])


def test_eval_reads_the_corpus_from_where_its_config_says(run, tmp_path, capsys):
    flags = [f"--gin.MODEL_DIR={run}", f"--gin.Corpus.data_dir={tmp_path}", "--corpus=gmb"]
    assert main(["eval", "--gin_file=runs/demo.gin", *flags]) == 2
    assert f"is not in {tmp_path}" in capsys.readouterr().err


def test_an_exported_model_parses_without_the_training_libraries(run, tmp_path, capsys):
    assert main(["export", str(run), "-o", str(tmp_path / "model")]) == 0
    assert main(["export", str(run), "-o", str(tmp_path / "model")]) == 2
    assert "is not empty" in capsys.readouterr().err
    script = (
        "import sys, drsparse; assert 'jax' not in sys.modules; "
        f"[parse] = drsparse.load('model').parse([{TEXT!r}]); print(parse.to('term')); "
        "assert not {'gin', 'grain', 'orbax', 'tensorflow_datasets'} & set(sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert output == TERM + "\n"


def test_a_parse_has_each_notation(run):
    parse = drsparse.load(run, beams=2).parse(TEXT)
    assert "│" in str(parse)
    assert "farmer:constant" in parse.to("typed")
    assert "b1 IMP b2 b3" in parse.to("clf")


def test_each_sentence_of_a_text_is_parsed(run):
    clauses = drsparse.load(run).parse(f"{TEXT} Tom slept.").to("clf")
    assert all(word in clauses for word in ("donkey", '"tom"', "sleep", "b1 CONTINUATION b2"))


def test_parse_keeps_a_file_in_step_however_it_was_saved(run, monkeypatch, capsys):
    content = f"\ufeff{TEXT}\r\n\r\n  {TEXT}".encode()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert main(["parse", "--model", str(run), "--to", "term"]) == 0
    assert capsys.readouterr().out == f"{TERM}\n\n{TERM}\n"


def test_a_text_past_the_limit_names_its_line_and_spoils_no_file(run, tmp_path, capsys):
    (tmp_path / "in.txt").write_text(long := f"{'and so on ' * 200}\n")
    (tmp_path / "out.clf").write_text("precious")
    flags = ["-i", str(tmp_path / "in.txt"), "-o", str(tmp_path / "out.clf")]
    assert main(["parse", "--model", str(run), *flags]) == 2
    assert "in.txt:1: 'and so on and so on and so on '... is longer than" in capsys.readouterr().err
    assert (tmp_path / "out.clf").read_text() == "precious"
    (tmp_path / "in.txt").write_text(f"{TEXT}\n{long}")
    assert main(["parse", "--model", str(run), *flags]) == 1
    assert "in.txt:2: skipped: 'and so on" in capsys.readouterr().err
    assert [bool(e.meaning.clauses) for e in drsparse.read(tmp_path / "out.clf")] == [True, False]


@pytest.mark.parametrize(
    ("file", "damage", "cause"),
    [
        (directory.WEIGHTS, lambda content: content[:500], "is damaged"),
        (directory.SETTINGS, lambda content: content[:500], "is damaged"),
        (
            directory.SETTINGS,
            lambda c: c.replace(b'version": 1', b'version": 9'),
            "upgrade drsparse",
        ),
        ("spiece.model", lambda content: content[:500], "is damaged"),
    ],
)
def test_a_damaged_model_gets_its_cause(run, tmp_path, file, damage, cause):
    folder = shutil.copytree(run / "model", tmp_path / "model")
    (folder / file).write_bytes(damage((folder / file).read_bytes()))
    with pytest.raises(drsparse.DrsparseError, match=cause):
        drsparse.load(folder)


def test_debug_compiles_nothing(tmp_path):
    script = (
        "import argparse, jax; from drsparse.cli.gin_flags import set_up_jax; "
        "set_up_jax(argparse.Namespace(cpu_devices=3, debug=True)); "
        "jax.jit(lambda x: print(jax.device_count(), float(x)))(1.0)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "3 1.0\n"
