import contextlib
import io
import json

import jax
import numpy as np
import pytest

import drsparse
from drsparse.cli.main import main
from drsparse.errors import DrsparseError
from drsparse.generation import generator as generation
from drsparse.parsers.seq2seq.beams import Found
from drsparse.tasks.configuration import configure
from tests import small

pytestmark = pytest.mark.xdist_group("generation")
AWAKE = "cat.n.01 NEGATION <1 time.n.08 TPR now sleep.v.01 Agent -2 Time -1"
LEFT = 'female.n.02 Name "{}" leave.v.01 Theme -1 Time +1 time.n.08 TPR now'
PAIRS = {"The cat didn't sleep.": AWAKE, "Ada Byron left.": LEFT.format("Ada Byron")}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """A tiny generator that has learned two sentences, and the scores that training gave."""
    folder = tmp_path_factory.mktemp("generation")
    lines = "".join(f"{text}\t{sbn}\n" for text, sbn in PAIRS.items())
    (folder / "mine.sbn").write_text(lines * 90)
    (folder / "dev.sbn").write_text(lines.replace("Ada Byron", "Chidi Okafor"))
    files = [f"--source={folder}/mine.sbn", f"--dev={folder}/dev.sbn", f"--data-dir={folder}"]
    with contextlib.redirect_stdout(io.StringIO()):
        assert main(["data", "own", *files]) == 0
    small.cached("google-t5/t5-small", "spiece.model")
    settings = [s for s in small.TINY_RUN if "Search" not in s]
    settings += ["GenerationTask.t5=None", "GenerationTask.extra_corpora=[]", "TRAIN_STEPS=80"]
    settings += ["MIXTURE_OR_TASK_NAME=own", f"MODEL_DIR={folder}/run", "Partitioning.devices=1"]
    settings += ["TASK_FEATURE_LENGTHS={'inputs': 16, 'targets': 16}", "BATCH_SIZE=1"]
    settings += [
        "Optimizer.learning_rate=0.05",
        "Optimizer.warmup_steps=2",
        "Optimizer.rate_scales={}",
    ]
    settings += ["GenerationConfig.beams=2", "GenerationConfig.max_length=24"]
    settings += ["TransformerConfig.hint_gain=1.0"]
    return folder / "run", configure(
        ["runs/pmb5_generate.gin"], settings, data_dir=str(folder)
    ).train()


@pytest.fixture(scope="module")
def generator(run):
    return generation.load(run[0])


def test_training_learns_its_texts_and_copies_a_name_that_it_never_saw(run, generator):
    assert [run[1][name] for name in ("bleu", "negations_kept")] == pytest.approx([1, 1])
    assert str(drsparse.generate(LEFT.format("Zoë Ōta-王"), generator)) == "Zoë Ōta-王 left."


@pytest.mark.parametrize("seed", range(3))
def test_whatever_the_weights_each_name_and_number_is_in_the_text(generator, seed, monkeypatch):
    monkeypatch.setattr(generator, "params", small.random_params(generator.model, seed, 1.0))
    sbn = 'city.n.01 Name "Łódź" time.n.08 YearOfCentury 1823 '
    sbn += "cat.n.01 Quantity 17 dog.n.01 Quantity 4096"
    generated = drsparse.generate(sbn, generator)
    assert all(mention in generated.text for mention in ("Łódź", "1823", "17", "4,096"))
    assert not generated.missing
    assert generated.doubt


def test_a_text_that_is_kept_from_ending_does_not_ramble_on_to_the_limit(generator):
    generated = drsparse.generate("cat.n.01 Quantity 4096", generator)  # It has learned no number.
    assert "4,096" in generated.text
    assert not generated.is_cut


@pytest.mark.parametrize(
    ("texts", "chosen", "doubt"),
    [
        (["The cat slept.", "The cat didn't sleep."], 1, None),
        (["The dog won't sleep.", "The cat didn't sleep."], 1, None),
        (["The cat slept.", "The dog slept."], 0, "the parser reads fewer negations"),
        (["The cat won't sleep.", "The kitten didn't sleep."], 1, None),
        (["The cat won't sleep.", "The cat slept."], 0, "the parser reads another tense"),
    ],
)
def test_the_beam_that_reads_back_best_is_preferred(generator, monkeypatch, texts, chosen, doubt):
    classes = np.zeros((1, 2, 24), np.int32)
    for row, ids in zip(classes[0], map(generator.model.codec.split, texts), strict=True):
        row[: len(ids)] = ids
    found = Found(classes, np.array([[-1.0, -2.0]]))
    monkeypatch.setattr(generator, "_search", lambda params, batches: [found] * len(batches))
    generated = drsparse.generate(AWAKE, generator)
    assert (generated.text, generated.doubt) == (texts[chosen], doubt)


def test_the_command_writes_a_line_for_each_meaning(run, generator, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(generation, "load", lambda *_, **__: generator)  # Which is compiled.
    monkeypatch.setattr("drsparse.cli.generate.keep_compiled_code", lambda: None)
    lines = [AWAKE, "cat.n.01 Agent -7", "cat.n.01 " * 30, LEFT.format("Bo Ek")]
    (file := tmp_path / "a.sbn").write_text("\r\n".join(lines) + "\r\n", "utf-8-sig", newline="")
    words = ["generate", str(file), f"--model={run[0]}"]
    assert main(words) == 2
    assert capsys.readouterr().err.startswith(f"{file}:2:")
    assert main([*words, "--keep-going", "--json"]) == 0
    out, err = capsys.readouterr()
    texts = [json.loads(line)["text"] for line in out.splitlines()]
    assert texts == ["The cat didn't sleep.", "", "", "Bo Ek left."]
    assert f"{file}:3: takes 31 pieces, and this model reads 24" in err


def test_a_parser_and_a_generator_are_not_taken_for_each_other(run, generator):
    with pytest.raises(DrsparseError, match="give it to `drsparse generate`"):
        drsparse.load(run[0])
    with pytest.raises(DrsparseError, match=r"writes no text; train .* runs/pmb5_generate\.gin"):
        drsparse.generate(AWAKE, "english")
    with pytest.raises(DrsparseError, match="meaning 2: is ill-formed"):
        drsparse.generate([AWAKE, 'b1 cat "n.01" x1'], generator)


def test_a_symbol_starts_from_t5s_embedding_of_a_word(generator):
    small.cached("google-t5/t5-small", "model.safetensors")
    task = configure(["runs/pmb5_generate.gin"], ["MODEL_DIR=unused"]).task
    model = type(generator.model)(task.network, task.search, codec := generator.model.codec)
    weights, shapes = task.pretrained(model), jax.eval_shape(model.init, jax.random.key(0))
    table = weights["embedding/embedding"]
    negation = len(codec.pieces) + codec.symbols.index("NEGATION")
    np.testing.assert_array_equal(table[[negation]], table[codec.split("not")])
    assert len(weights) == len(jax.tree.leaves(shapes))
