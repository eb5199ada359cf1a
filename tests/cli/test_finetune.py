import json

import pytest

import drsparse
from drsparse.cli.main import main
from drsparse.parsers.parser import Parse
from drsparse.tasks import finetuning
from drsparse.tasks.evaluation import metrics
from tests.commands import command

pytestmark = pytest.mark.xdist_group("finetune")

THINGS = {"bell": "bell.n.01", "drum": "drum.n.01", "horn": "horn.n.01", "gong": "gong.n.01"}


def example(name, thing):
    """The PMB has neither the role `Noisemaker` nor a template with `Volume`."""
    return (
        f'{name} sounded the {thing}.\tmale.n.02 Name "{name}" sound.v.06 Volume + Noisemaker -1 '
        f"Time +1 Theme +2 time.n.08 TPR now {THINGS[thing]}"
    )


def test_a_model_learns_new_roles_and_templates_and_keeps_the_old(tmp_path, capsys):
    lines = [example(name, thing) for name in ("Tom", "John", "Bill") for thing in list(THINGS)[:3]]
    lines.insert(3, "It rains.\train.v.01 Time +1")
    (tmp_path / "mine.sbn").write_text("% My examples\r\n" + "\r\n".join(lines) + "\r\n\r\n")
    flags = [str(tmp_path / "mine.sbn"), "-o", str(tmp_path / "model"), "--steps=40"]
    result = command("finetune", *flags, optimised=True)
    scores, err = json.loads(result.stdout), result.stderr
    assert (scores["documents"], scores["ill_formed"], scores["f1"] > 0.95) == (9, 0, True)
    assert scores["general_f1_after"] > scores["general_f1_before"] - 0.03 > 0.9
    assert "mine.sbn:5:26: +1 points past" in err and "skipping 1 of 10 examples" in err
    text, meaning = example("Peter", "gong").split("\t")
    new, old = drsparse.load(tmp_path / "model").parse([text, "Mary is not sleeping."])
    assert new.to("sbn") == meaning
    assert "NEGATION <1 time.n.08 EQU now sleep.v.01" in old.to("sbn")
    assert drsparse.load(tmp_path / "model").language == "en"
    assert main(["finetune", *flags]) == 2
    assert "is not empty" in capsys.readouterr().err


def test_clauses_can_tune_an_sbn_model(tmp_path, monkeypatch, caplog):
    caplog.set_level("WARNING", "absl")
    monkeypatch.setattr(finetuning, "_f1", lambda *_: None)  # The test above scores that.
    (file := tmp_path / "mine.clf").write_text(
        '%%% ø Rain fell .\nb1 REF x1\nb1 rain "n.01" x1\nb1 REF e1\nb1 fall "v.01" e1\n'
        "b1 Theme e1 x1\n"
    )
    scores = drsparse.finetune(file, tmp_path / "model", dev=file, steps=2, replay=False)
    assert (scores["split"], scores["ill_formed"]) == ("dev", 0)
    assert scores["f1"] > 0.4
    assert not [record.message for record in caplog.records if record.name == "absl"]


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ("rain.v.01", "mine.sbn:2: needs both a text and its meaning"),
        ("It rains.\train.v.01 Time +1", "mine.sbn:2:26: +1 points past the last concept"),
    ],
)
def test_a_file_with_no_good_example_is_refused_and_nothing_is_written(
    tmp_path, capsys, second, message
):
    (tmp_path / "mine.sbn").write_text(f"% Mine\n{second}\n")
    assert main(["finetune", str(tmp_path / "mine.sbn"), "-o", str(tmp_path / "model")]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize(("role", "deciding"), [("Agent", "official_f1"), ("Noisemaker", "f1")])
def test_the_best_weights_are_chosen_by_a_score_that_credits_the_users_roles(role, deciding):
    meaning = drsparse.read_one(f"bell.n.01 ring.v.01 {role} -1").meaning
    scores = metrics([Parse("Bells ring.", meaning)], [meaning])
    assert next(iter(scores.items())) == (deciding, 1)
