import random
import re

import pytest

import drsparse
from drsparse.cli.main import main
from drsparse.formats import Entry, box_sbn
from drsparse.formats.conversion import losses
from drsparse.formats.drawings import latex_sbn
from drsparse.formats.drawings.drawing import drawn_term
from drsparse.logic.checks.checking import failures
from drsparse.logic.equality import equal
from drsparse.logic.first_order import to_first_order
from drsparse.logic.terms import Drs, Lab, Literal, Sdrs
from tests import random_meanings
from tests.gold import meaning, pmb_sample
from tests.models import truth_values

NOT = "NEGATION <1"
TOM = 'male.n.02 Name "Tom"'
EVERY_CAT_PURRS = f"{NOT} cat.n.01 {NOT} purr.v.01 Agent -1"


def outline(term):
    """Returns the boxes with their lemmas and operators, and nothing else."""
    match term:
        case Drs(_, conditions):
            return f"[{' '.join(filter(None, map(outline, conditions)))}]"
        case Sdrs(segments):
            return " ".join(map(outline, segments))
        case Lab(label, body):
            return f"{label}:{outline(body)}"
        case Literal("pred", (_, lemma, _)):
            return str(lemma)
        case Literal("imp" | "or" as name, boxes):
            return {"imp": "⇒", "or": "∨"}[name].join(map(outline, boxes))
        case Literal("not" | "pos" | "nec" as name, (box,)):
            return {"not": "¬", "pos": "◇", "nec": "□"}[name] + outline(box)
        case Literal("content", (_, box, _)):
            return f"that{outline(box)}"
    return ""


@pytest.mark.parametrize(
    ("sbn", "shape"),
    [
        (EVERY_CAT_PURRS, "[[cat]⇒[purr]]"),
        (f"{NOT} {EVERY_CAT_PURRS}", "[¬[[cat]⇒[purr]]]"),
        (f"{NOT} cat.n.01 {NOT} {NOT} purr.v.01 Agent -1", "[[cat]⇒[¬[purr]]]"),
        (f"{NOT} dog.n.01 {EVERY_CAT_PURRS}", "[¬[dog [cat]⇒[purr]]]"),
        (f"{NOT} dog.n.01 {NOT} {EVERY_CAT_PURRS}", "[[dog]⇒[[cat]⇒[purr]]]"),
        (f"{NOT} man.n.01 {NOT} own.v.01 dog.n.01 {NOT} bark.v.01", "[[man]⇒[own dog ¬[bark]]]"),
        (f"{NOT} {NOT} purr.v.01 Agent +1 CONJUNCTION <2 cat.n.01", "[[cat]⇒[purr]]"),
        (f"{NOT} {NOT} rain.v.01", "[¬[¬[rain]]]"),
        (f"{NOT} {NOT} rain.v.01 NEGATION <2 snow.v.01", "[[rain]∨[snow]]"),
        (
            f"{NOT} {NOT} rain.v.01 NEGATION <2 snow.v.01 NEGATION <3 hail.v.02",
            "[[rain]∨[[snow]∨[hail]]]",
        ),
        ("rain.v.01 ALTERNATION <1 snow.v.01", "[[rain]∨[snow]]"),
        ("rain.v.01 CONSEQUENCE <1 stay.v.01", "[[rain]⇒[stay]]"),
        ("stay.v.01 PRECONDITION <1 rain.v.01", "[[rain]⇒[stay]]"),
        (f"CONDITION <1 {TOM} ill.a.01 CONSEQUENCE <1 stay.v.01", "[male [ill]⇒[stay]]"),
        (f"{NOT} POSSIBILITY <1 {TOM} swim.v.01 Agent -1", "[male ¬[◇[swim]]]"),
        (f"{NOT} rain.v.01 CONTRAST <1 snow.v.01", "b1:[¬[rain]] b3:[snow]"),
        (f"rain.v.01 RESULT <1 {NOT} {TOM} go.v.01 Agent -1", "b1:[rain] b2:[male ¬[go]]"),
        (
            f"rain.v.01 CONTINUATION <1 {NOT} go.v.01 CONJUNCTION <1 {TOM}",
            "b1:[rain] b2:[male ¬[go]]",
        ),
        (f"say.v.01 Proposition >1 CONTINUATION <0 {EVERY_CAT_PURRS}", "[say that[[cat]⇒[purr]]]"),
        (
            "POSSIBILITY <1 wolf.n.01 come.v.01 Theme -1 CONTINUATION <2 entity.n.01 ANA -2",
            "b1:[wolf ◇[come]] b3:[entity]",
        ),
    ],
)
def test_sbn_is_drawn_as_kamp_and_reyle_would(sbn, shape):
    source = meaning(sbn)
    assert outline(drawn_term(source)) == shape
    for notation in ("box", "latex"):
        back = drsparse.read_one(Entry(source).to(notation)).meaning
        assert failures(back) == []
        assert truth_values(to_first_order(back)) == truth_values(to_first_order(source))


def test_random_sbn_keeps_the_truth_conditions_that_it_was_made_with():
    for seed in range(60):
        boxes = random_meanings.random_meaning(rng := random.Random(seed))
        entry = drsparse.read_one(random_meanings.sbn(boxes, rng))
        back = drsparse.read_one(entry.to("box")).meaning
        expected = truth_values(random_meanings.truth_conditions(boxes))
        assert truth_values(to_first_order(back)) == expected, seed


@pytest.mark.parametrize("name", ["5.1.0", "long"])
def test_gold_boxes_pass_the_check_and_say_when_they_are_not_the_same_graph(
    corpora, tmp_path, name
):
    gold = [entry for entry in pmb_sample(corpora, name) if len(entry.meaning.boxes) > 1]
    with pytest.warns(drsparse.formats.conversion.LossWarning):
        drsparse.write(gold, tmp_path / "gold.box")
    assert main(["check", str(tmp_path / "gold.box")]) == 0
    for entry, back in zip(gold, drsparse.read(tmp_path / "gold.box"), strict=True):
        is_same = equal(meaning(back.to("sbn")), entry.meaning)
        assert is_same or any("shape of SBN" in lost for lost in losses(entry, "box"))


@pytest.mark.parametrize("notation", [box_sbn, latex_sbn])
def test_the_shape_of_sbn_comes_back_as_the_same_graph(notation):
    entry = drsparse.read_one(f"{EVERY_CAT_PURRS} CONTINUATION <3 {NOT} {TOM}")
    assert (written := notation.format_entry(entry)).count("NEGATION") == 3
    assert drsparse.read_one(written).to("sbn") == entry.to("sbn")


@pytest.mark.parametrize("notation", ["box", "latex", "term", "nltk", "fol", "tptp", "smtlib"])
def test_a_referent_has_one_name_in_every_notation(notation):
    text = (
        f'{TOM} {NOT} buy.v.01 car.n.01 CONTINUATION <2 female.n.02 Name "Mary" get.v.01 bike.n.01'
    )
    written = re.sub(r"_\{(\d)\}", r"\1", drsparse.read_one(text).to(notation)).lower()
    for lemma, name in {"car": "x2", "female": "x3", "bike": "x4", "buy": "e1"}.items():
        assert re.search(rf"{lemma}[._]\w[._]\d\d\W+{name}\b|\({name}, {lemma},", written)


def test_a_segment_has_the_number_of_its_box():
    entry = drsparse.read_one(f"{NOT} rain.v.01 CONTRAST <2 snow.v.01")
    assert "b1 CONTRAST b3" in entry.to("clf")
    assert "b1 CONTRAST b3" in entry.to("box")
    assert "drel(k1, k3, CONTRAST)" in entry.to("term")


def test_a_term_keeps_its_names_in_a_formula():
    king = "alfa(def, drs([x7], [pred(x7, king, n.01)]), drs([e3], [role(e3, x7, agent)]))"
    assert drsparse.read_one(f"drs([], [not({king})])").to("fol") == (
        "∃x7 (¬∃e3 Agent(e3, x7) ∧ king.n.01(x7))"
    )
