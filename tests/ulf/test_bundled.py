import json
import pickle
import re
from pathlib import Path

import pytest

from drsparse import ulf
from drsparse.errors import DrsparseError
from drsparse.parsers.ulf import BUNDLED
from drsparse.ulf.records import read_records
from drsparse.ulf.treebank import learning, storage
from drsparse.ulf.treebank.derivations import derive


@pytest.fixture(scope="module")
def records():
    files = sorted((Path(__file__).parents[2] / "data/ulf").glob("*.tsv"))
    return [record for file in files for record in read_records(file)]


def test_the_sentences_are_distinct_and_their_ulfs_strictly_well_typed(records):
    assert len({record.sentence for record in records}) == len(records) >= 2000
    assert [fault for record in records for fault in record.faults(restore=False)] == []


def test_the_grammar_is_learned_from_those_sentences_alone(records):
    """If this fails, learn the grammar again, as data/ulf/README.md says."""
    derivations = [derive(record.sentence, record.ulf) for record in records]
    stored = storage.read(BUNDLED)
    assert set(stored.lexicon.observations) == set(learning.learn_lexicon(derivations).observations)
    assert stored.priors == pytest.approx(learning.label_priors(derivations), abs=1e-4)


def test_no_sentence_is_in_the_public_corpus_or_close_to_one_there(records, corpora):
    def words(text):
        return frozenset(re.findall(r"[a-z0-9]+", text.lower().replace(" n't", "n't")))

    folder = corpora / "ulf"
    pilot = (folder / "inference_pilot.jsonl").read_text(encoding="utf-8").splitlines()
    public = {words(json.loads(line)["sentence"]) for line in pilot} | {
        words(record.sentence)
        for split in ("train", "dev")
        for record in read_records(folder / f"{split}.json")
    }
    for ours in (words(record.sentence) for record in records):
        related = (theirs for theirs in public if len(ours & theirs) >= 0.6 * len(ours))
        assert all(len(ours & theirs) < 0.6 * len(ours | theirs) for theirs in related), ours


def test_it_parses_the_public_dev_set_well(corpora):
    dev = read_records(corpora / "ulf/dev.json")
    score = ulf.score(ulf.load().parse([r.sentence for r in dev]), [r.ulf for r in dev])
    assert score.el_smatch >= 0.805
    assert score.sembleu >= 0.675
    assert score.totals.ill_formed == 0


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I'll do it.", "(i.pro ((pres will.aux-s) (do.v it.pro)))"),
        ("He put it down.", "(he.pro ((past put.v) it.pro down.adv-a))"),
        (
            "I said I would go.",
            "(i.pro ((past say.v) (tht (i.pro ((past will.aux-s) go.v)))))",
        ),
        ("She has run.", "(she.pro ((pres perf) run.v))"),
        ("It rained, didn't it?", "((it.pro (past rain.v)) .?)"),
        ("THE DOG BARKED", "((the.d dog.n) (past bark.v))"),
        ("i dont know", "(i.pro ((pres do.aux-s) not know.v))"),
        ("We paid $20.", '(we.pro ((past pay.v) (ds currency "$20")))'),
        ("“I won,” he said.", '(sub (|"| (i.pro (past win.v)) |"|) (he.pro ((past say.v) *h)))'),
    ],
)
def test_new_sentences_are_parsed(records, text, expected):
    assert text not in {record.sentence for record in records}
    assert ulf.write(ulf.parse(text)) == expected


@pytest.mark.parametrize("sign", "❤&<°#+=")
def test_a_sign_that_is_no_punctuation_is_not_passed_over(sign):
    assert sign in ulf.write(ulf.parse(f"Tom {sign} Mary left."))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I wish I were rich.", ["I am not rich."]),
        ("She did not manage to quit smoking.", ["She did not quit smoking."]),
        ("If you had told me, I would have come.", ["You did not tell me.", "I did not come."]),
        ("If I am rich, I will pay.", []),
        ("If it rained, the street was wet.", []),
        ("If he had a key, he opened the door.", []),
        ("If he didn't come, I am sorry.", []),
    ],
)
def test_conclusions_follow_from_plain_text(text, expected):
    assert [ulf.to_english(found.ulf) for found in ulf.infer(ulf.parse(text))] == expected


def test_text_is_not_taken_for_a_ulf():
    with pytest.raises(DrsparseError, match=r"give ulf\.parse\(text\)"):
        ulf.infer("I wish I were rich.")


def test_one_parser_s_language_is_not_another_s():
    ulf.load().language = None
    with pytest.raises(DrsparseError, match="English"):
        ulf.parse("Die Katze schläft nicht gern.")


def test_the_parser_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(ulf.load())).parse("Cats purr.") == ulf.parse("Cats purr.")
