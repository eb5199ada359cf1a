from pathlib import Path

import pytest

import drsparse
from drsparse.errors import DrsparseError, LimitError
from drsparse.inference.pairs import read_pairs
from drsparse.parsers.parser import Parse

pytestmark = pytest.mark.xdist_group("english")

GUITAR = "A man is playing an electric guitar", "A person is playing a guitar"
ENTAILMENTS = [
    ("Every man died. Tom is a man.", "Tom died."),
    ("Socrates is a man. All men are mortal.", "Socrates is mortal."),
    ("All dogs are animals. All animals sleep.", "All dogs sleep."),
    ("If it rains, Tom sleeps. It rains.", "Tom sleeps."),
    ("The milk is being drunk by a cat", "The cat is drinking some milk"),
    ("No animal barked.", "No dog barked."),
    ("Few people came.", "Few people came early."),
    ("Three dogs barked.", "At least two dogs barked."),
    ("Tom and Mary danced.", "Mary danced."),
    ("Tom gave Mary a book.", "Tom gave a book to Mary."),
    ("Tom bought a car. He sold a bicycle.", "Tom sold a bike."),
    ("Tom believes that Mary bought a dog.", "Tom believes that Mary bought an animal."),
    ("A group of nurses is singing.", "Some nurses are singing."),
    ("A cat is sleeping beside a stove.", "A cat is sleeping near a stove."),
    ("Tom is in Paris.", "Tom is in London or Paris."),
    GUITAR,
]
CONTRADICTIONS = [
    ("There is no girl dancing", "A girl in white is dancing"),
    ("Tom didn't buy a car.", "Tom bought a car."),
    ("At most two dogs barked.", "Three dogs barked."),
    ("The door is open.", "The door is closed."),
    ("The nurse is singing and is dancing.", "The nurse is not singing and is not dancing."),
    ("The piano is being played by nobody.", "A woman is playing the piano."),
]
NEUTRALS = [
    GUITAR[::-1],
    ("A man is playing a guitar", "A man is playing a trumpet"),
    ("Tom loves Mary.", "Mary loves Tom."),
    ("A dog is licking a baby.", "A baby is licking a dog."),
    ("A cat on a mat is watching a dog.", "A dog is on a mat."),
    ("The cat is under the table.", "The cat is on the table."),
    ("Tom went to Paris.", "Tom came from Paris."),
    ("Tom believes that Mary left.", "Mary left."),
    ("Tom may leave.", "Tom left."),
    ("Tom wants to buy a car.", "Tom buys a car."),
    ("Tom was sleeping.", "Tom is sleeping."),
    ("Tom was a doctor.", "Tom is a doctor."),
    ("Tom is in London or Paris.", "Tom is in Paris."),
    ("Few people came early.", "Few people came."),
    ("Most students passed.", "Most French students passed."),
    ("Two dogs barked.", "At least three dogs barked."),
    ("A man is eating a hot dog.", "A man is eating a dog."),
    ("A dog is barking.", "A person is barking."),
    ("A man is holding a fake gun.", "A man is holding a gun."),
    ("A man is cutting a tomato.", "A man is slicing a tomato."),
    ("The owner of the dog barked.", "The dog barked."),
    ("A man is pouring oil into a pan.", "A man is in a pan."),
    ("Some birds fly.", "Some birds do not fly."),
    ("A man with a knife is eating.", "A man is eating with a knife."),
]


@pytest.fixture(autouse=True)
def _one_device(monkeypatch):
    """Spares compiling the parser again for eight devices, which `test_devices.py` covers."""
    monkeypatch.setattr("jax.local_device_count", lambda: 1)


@pytest.mark.parametrize(
    ("premise", "hypothesis", "label"),
    [
        *((*pair, "entailment") for pair in ENTAILMENTS),
        *((*pair, "contradiction") for pair in CONTRADICTIONS),
        *((*pair, "neutral") for pair in NEUTRALS),
    ],
)
def test_a_pair_gets_its_label(premise, hypothesis, label):
    assert drsparse.entail(premise, hypothesis).label == label


@pytest.mark.parametrize(
    ("pair", "options", "label"),
    [
        (GUITAR, {"wordnet": "none"}, "neutral"),
        (("A dog is barking.", "A person is barking."), {"wordnet": "any"}, "entailment"),
        (("A man is running.", "A man is not running."), {"same": "things"}, "contradiction"),
        (("A man is running.", "A man is not running."), {}, "neutral"),
        (("A boy is sitting.", "A boy is standing."), {"same": "things"}, "neutral"),
        (GUITAR, {"confidence": 1}, "unknown"),
        (("A boy is sitting.", "A boy is standing."), {"same": "events"}, "contradiction"),
    ],
)
def test_an_option_changes_what_is_assumed(pair, options, label):
    assert drsparse.entail(*pair, **options).label == label


def test_a_proof_names_the_axioms_that_it_needs_and_no_others():
    verdict = drsparse.entail("A man is feeding a poodle near a car.", "A person is feeding a dog.")
    assert sorted(map(str, verdict.axioms)) == [
        "∀x (man.n.01(x) → person.n.01(x))  [hypernym]",
        "∀x (poodle.n.01(x) → dog.n.01(x))  [hypernym]",
    ]


def test_premises_may_be_several_and_parsed_already():
    parse = Parse("", drsparse.read_one('man.n.01 Name "Tom"').meaning)
    assert drsparse.entail(["Every man died.", parse], "Tom died.").label == "entailment"


def test_an_inconsistent_premise_proves_nothing():
    verdict = drsparse.entail("Tom slept. Tom didn't sleep.", "Mary sang.")
    assert verdict.label == "unknown"
    assert "contradicts itself" in str(verdict)


def test_reaching_the_limit_is_unknown_and_never_neutral():
    verdict = drsparse.entail(*GUITAR[::-1], steps=1)
    assert (verdict.label, verdict.reason) == ("unknown", "the prover reached its limit")


@pytest.mark.parametrize(
    ("pair", "options", "message"),
    [
        ((" ", "It rains."), {}, "^the premise has no words"),
        (("It rains.", "?"), {}, "^the hypothesis has no words"),
        (("It rains\udc80", "It rains."), {}, "^the text is not valid Unicode"),
        (GUITAR, {"same": "scene"}, "choose from nothing, things, events"),
        (GUITAR, {"confidence": 50}, "`confidence` must be from 0 to 1"),
        (GUITAR, {"seconds": float("nan")}, "`seconds` must be above 0"),
    ],
)
def test_bad_input_is_refused(pair, options, message):
    with pytest.raises(DrsparseError, match=message):
        drsparse.entail(*pair, **options)


def test_a_pair_that_is_too_long_is_refused_by_its_number():
    with pytest.raises(LimitError, match="line 2: the pair has over"):
        list(drsparse.entail_all([GUITAR, ("It rains. " * 1000, "It rains.")]))


def test_a_gold_meaning_with_no_spans_and_a_real_sentence_each_entail_themselves(corpora):
    entries = list(drsparse.read(corpora / "pmb/5.1.0/seq2seq/en/dev/standard.sbn"))[::40]
    texts = [*(entry.text for entry in entries), *(Parse(e.text, e.meaning) for e in entries)]
    verdicts = drsparse.entail_all(zip(texts, texts, strict=True))
    assert {verdict.label for verdict in verdicts} == {"entailment"}


def test_sick_trial_is_proved_accurately(corpora):
    pairs = read_pairs(str(corpora / "nli/SICK_trial.txt"))
    verdicts = drsparse.entail_all((pair[:2] for pair in pairs), same="things")
    labels = [verdict.label.replace("unknown", "neutral") for verdict in verdicts]
    right = [label == pair.label for label, pair in zip(labels, pairs, strict=True)]
    proved = [each for each, label in zip(right, labels, strict=True) if label != "neutral"]
    assert sum(right) / len(right) >= 0.795
    assert sum(proved) / len(proved) >= 0.97


def test_valid_pairs_are_proved_and_traps_are_not(corpora):
    rows = [
        line.split("\t") for line in (corpora / "probes/pairs-dev.tsv").read_text().splitlines()
    ]
    verdicts = drsparse.entail_all(row[:2] for row in rows)
    answers = [(verdict.label, row[2]) for verdict, row in zip(verdicts, rows, strict=True)]
    proofs = [own == label for own, label in answers if own in ("entailment", "contradiction")]
    assert proofs.count(False) == 0
    assert proofs.count(True) >= 99


def test_no_trap_is_proved():
    pairs = read_pairs(str(Path(__file__).with_name("traps.tsv")))
    verdicts = zip(pairs, drsparse.entail_all(pair[:2] for pair in pairs), strict=True)
    assert len(pairs) == 200
    assert [pair for pair, verdict in verdicts if verdict.label not in ("neutral", "unknown")] == []
