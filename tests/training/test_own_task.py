"""Follows docs/own-task.md, then varies its task. The module lies outside the checkout."""

import contextlib
import csv
import inspect
import json
import shlex
import sys

import gin
import jax
import numpy as np
import optax
import pytest

import drsparse
from drsparse.cli.main import main
from drsparse.errors import DrsparseError
from drsparse.tasks.configuration import configure
from drsparse.training.config import Config
from drsparse.training.feed import Feed
from drsparse.training.task import PreparedTask
from tests.docs.pages import ROOT, blocks

PAGE = ROOT / "docs/own-task.md"
VARIANTS = """
import dataclasses, flax.linen as nn, gin, jax.numpy as jnp, numpy as np, optax
import drsparse, negation
from drsparse.training.optimizer import Optimizer

@gin.configurable
def scale(by=1):
    return by

@gin.register
class Pairs(drsparse.BaseCorpus):
    def entries(self, split):
        lines = ["It rains.\\train.v.01", "It never rains.\\tNEGATION <1 rain.v.01"]
        return [drsparse.read_one(line, "sbn") for line in lines * 150]

@gin.register
class Head(nn.Module):
    fault: str = ""

    @nn.compact
    def __call__(self, bag):
        hidden = nn.Dense(2)(bag)
        masked = jnp.where(jnp.arange(2) > 0, hidden, -jnp.inf).max(-1, keepdims=True)
        if self.fault == "value":
            hidden += jnp.log(0 * hidden)
        if self.fault == "gradient":
            hidden += jnp.sqrt(0 * hidden)
        return hidden + masked

@gin.register
@dataclasses.dataclass(frozen=True)
class Task(negation.Negation):
    model: nn.Module = None

    def network(self):
        return self.model

    def features(self, words, entry, rng):
        features = super().features(words, entry, rng)
        return features | {"bag": scale() * features["bag"]}

@gin.register
@dataclasses.dataclass(frozen=True)
class Spiking(Optimizer):
    def rate(self, step, total_steps):
        return jnp.where((step == 13) & (self.learning_rate > 0.01), jnp.inf, self.learning_rate)
"""
VARIED = """
import variants
include 'negation.gin'
Trainer.task = @variants.Task()
variants.Task.corpus = @Pairs()
variants.Task.model = @Head()
Partitioning.devices = 1
TRAIN_STEPS = 20
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("researcher")
    files = {block.title: block.text for block in blocks(PAGE) if block.title}
    for name, text in (files | {"variants.py": VARIANTS, "varied.gin": VARIED}).items():
        (folder / name).write_text(text)
    # The manual's own test imports a copy of the same module from another folder.
    with pytest.MonkeyPatch.context() as patch, gin.config.interactive_mode():
        patch.chdir(folder)
        patch.setattr(sys, "path", [str(folder), *sys.path])
        patch.delitem(sys.modules, "negation", raising=False)
        yield folder


def varied(folder, *bindings):
    return configure(["varied.gin"], [f"MODEL_DIR={folder}", *bindings])


def test_the_page_trains_scores_and_sweeps_in_under_80_lines(home, capsys, monkeypatch):
    assert len(PAGE.read_text().splitlines()) < 80
    [script] = (block.text for block in blocks(PAGE) if block.language == "text")
    train, score, sweep = (shlex.split(line)[1:] for line in script.splitlines())
    monkeypatch.setenv("JAX_NUM_CPU_DEVICES", "1")
    for words in (train, score):
        assert main(words) == 0
        assert json.loads(capsys.readouterr().out)["accuracy"] > 0.95
    assert main(["eval", "--model=runs/negation"]) == 2
    assert "add the --gin_file that trained it" in capsys.readouterr().err
    assert main([*score, "--gin.negation.Negation.width=3"]) == 2
    assert "holds another config's weights" in capsys.readouterr().err
    # Each job is a process, and one width is enough to show that those find the module.
    assert main([word.replace("=2,16", "=16") for word in sweep]) == 0
    [row] = csv.DictReader((home / "runs/widths/results.csv").read_text().splitlines())
    assert float(row["dev_accuracy_mean"]) > 0.95


def test_a_model_directory_never_has_its_config_or_its_modules_run(home, tmp_path):
    trainer = varied(tmp_path)
    PreparedTask.prepare(trainer.task, tmp_path)
    trainer.task.save(tmp_path, {"kernel": np.ones(1)}, {})
    (tmp_path / "config.gin").write_text("import planted")
    (tmp_path / "planted.py").write_text("")
    with pytest.raises(DrsparseError, match="not a parser"):
        drsparse.load(tmp_path)
    assert main(["eval", f"--model={tmp_path}"]) == 2
    assert "planted" not in sys.modules


def test_a_worker_has_the_prepared_value_and_the_gin_of_the_users_functions(home, tmp_path):
    task = PreparedTask.prepare(varied(tmp_path, "scale.by=7").task, tmp_path)
    feed = Feed(task, 4, 0, range(4), None, workers=1)
    bags = next(feed)["bag"]
    feed.close()
    assert (bags.shape, bags.max()) == ((4, len(task.value)), 7)


def test_the_modules_to_ship_are_the_users_own_and_what_they_import(home):
    own, installed = Config(["varied.gin"]).modules()
    assert own == {name: home / name for name in ("negation.py", "variants.py")}
    assert installed == {"flax", "jax", "numpy", "optax"}
    assert Config(["runs/demo.gin"]).modules() == ({}, set())


def test_dynamic_registration_works_across_includes_and_survives_as_one_file(home, tmp_path):
    (tmp_path / "plain.py").write_text("def halved(step, top):\n    return top / 2\n")
    (tmp_path / "a.gin").write_text(
        "from __gin__ import dynamic_registration\nimport plain as mine\n"
        "from drsparse.training import optimizer\ninclude 'runs/demo.gin'\n"
        "optimizer.Optimizer.schedule = @mine.halved\nmine.halved.top = 0.5\n"
    )
    (tmp_path / "whole.gin").write_text(Config([str(tmp_path / "a.gin")]).text())
    for name in ("a.gin", "whole.gin"):
        assert configure([str(tmp_path / name)], ["MODEL_DIR=x"]).optimizer.rate(1, 9) == 0.25


@pytest.mark.parametrize(
    ("code", "cause"),
    [("x = 1\ny = z", "2: NameError: name 'z'"), ("def f(:", "1: SyntaxError: invalid syntax")],
)
def test_a_slip_in_the_users_module_names_both_places(home, tmp_path, code, cause):
    (tmp_path / "slip.py").write_text(code)
    (tmp_path / "a.gin").write_text("include 'runs/demo.gin'\nimport slip\n")
    with pytest.MonkeyPatch.context() as patch, pytest.raises(DrsparseError) as raised:
        patch.setattr(sys, "path", list(sys.path))
        configure([str(tmp_path / "a.gin")])
    assert str(raised.value).startswith(f"{tmp_path}/a.gin:2: {tmp_path}/slip.py:{cause}")


def test_every_optimiser_of_optax_makes_a_step_that_can_be_sharded(home, tmp_path):
    task = PreparedTask.prepare((trainer := varied(tmp_path)).task, tmp_path)
    batch, functions = trainer.batch_shapes(task), inspect.getmembers(optax, inspect.isfunction)
    names = [name for name, f in functions if f.__module__ == optax.adam.__module__]
    assert {"adafactor", "lbfgs", "sgd", "sm3", "polyak_sgd"} < set(names)
    for name in names:
        trainer = varied(tmp_path, f"Optimizer.rule=@optax.{name}", "optax.noisy_sgd.key=0")
        with pytest.deprecated_call() if name == "optimistic_adam" else contextlib.nullcontext():
            stepper = trainer.stepper(task)
            assert jax.eval_shape(stepper.step, stepper.shapes, batch)[0].step.shape == ()


def test_an_optimisers_own_settings_are_part_of_a_runs_identity(home):
    one, other = (varied("unused", f"optax.lion.b1={b1}").identity() for b1 in (0.9, 0.8))
    assert {name for name in one if one[name] != other[name]} == {"optimizer.rule.b1"}
    assert "0x" not in str(one)
    assert one["optimizer.learning_rate"] == "0.01"


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("value", r"`log` in Head \(variants\.py:\d+\) first gives an infinity, and the largest"),
        ("gradient", r"`sqrt`|`div` in Head \(variants\.py:\d+\) .* gradient of Dense_0/bias"),
    ],
)
def test_a_loss_that_is_not_finite_names_the_step_and_the_operation(home, tmp_path, fault, cause):
    advice = "starts again, as there is no checkpoint yet$"
    with pytest.raises(DrsparseError, match=f"not finite at step 1: .*({cause}).*{advice}"):
        varied(tmp_path, f"Head.fault={fault}").train()


def test_a_diverged_run_resumes_at_a_lower_rate_and_records_it(home, tmp_path):
    def train(rate, *more):
        settings = ["OPTIMIZER=@Spiking()", f"Spiking.learning_rate={rate}", "CHECKPOINT_PERIOD=5"]
        return varied(tmp_path, *settings, *more).train()

    said = "at step 14: the step before left the parameter Dense_0/bias not finite.* of step 10$"
    with pytest.raises(DrsparseError, match=said):
        train(0.1)
    with pytest.raises(DrsparseError, match=r"learning_rate is 0\.1, not 0\.2; .* or a lower rate"):
        train(0.2)
    assert train(0.01)["step"] == 20
    assert json.loads((tmp_path / "run.json").read_text())["changes"] == [
        {"step": 10, "name": "optimizer.learning_rate", "old": "0.1", "new": "0.01"}
    ]
    with pytest.raises(DrsparseError, match="taken 20 steps already, more than TRAIN_STEPS = 7"):
        train(0.01, "TRAIN_STEPS=7")
    with pytest.raises(DrsparseError, match="taken 20 steps already, all at another rate"):
        train(0.001)
