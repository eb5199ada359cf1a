"""Both supertaggers from training to the command line, on the demo corpus."""

import json

import pytest

import drsparse
from drsparse.ccg import formats
from drsparse.ccg.measures import tagging_scores
from drsparse.cli.main import main
from drsparse.corpora import treebank
from drsparse.corpora.corpus import Corpus
from drsparse.errors import DrsparseError
from drsparse.logic.discourse import PASSAGE
from drsparse.logic.wellformed import term_fault
from drsparse.tasks import ccg_log_linear
from drsparse.tasks.evaluation import metrics, predict
from tests.small import MINILM, cached, shrunk_lexical

CONLL = "Tom\t-\t-\tPER\tn\nsleeps\t-\t-\tENS\ts:dcl\\np\n.\t-\t-\tNIL\t.\n\n"

NARROW_HEADS = ["StackConfig.width=64", "StackConfig.mlp_width=64", "LexicalConfig.clue_rows=512"]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ccg")
    ccg_log_linear.train(Corpus("gmb_demo/sentence"), folder)
    return folder


@pytest.fixture(scope="module")
def texts():
    return [entry.text for entry in Corpus("gmb_demo/sentence").entries("dev")]


def test_the_log_linear_parser_learns_the_demo_grammar(model):
    scores = metrics(*predict(drsparse.load(model), Corpus("gmb_demo/sentence").entries("dev")))
    assert scores["f1"] > 0.98


def test_a_document_is_resolved_and_keeps_every_sentence(model, texts):
    sentences = texts[: 2 * PASSAGE + 1]
    parse = drsparse.load(model).parse(" ".join(sentences))
    assert (len(parse.derivations), term_fault(parse.meaning)) == (len(sentences), None)
    assert "alfa(" not in parse.to("term")
    assert parse.to("term").count(", now, ") == 3  # One for each passage.


@pytest.mark.parametrize("text", ["?", "the " * 20, "Tom " * 9, "🐈 \x00 (a,b) x1", "did n't"])
def test_any_text_gets_a_well_formed_meaning_and_keeps_its_words(model, text):
    parse = drsparse.load(model).parse(text)
    assert term_fault(parse.meaning) is None
    words = [leaf.word for tree in parse.derivations for leaf in tree.leaves()]
    assert "".join(words) == "".join(text.replace("\x00", " ").split())


def test_the_command_prints_a_record_for_each_sentence_and_each_blank(model, texts, capsys):
    arguments = [texts[0], "", f"{texts[1]} {texts[2]}", "--model", str(model)]
    assert main(["parse", *arguments, "--to", "derivation"]) == 0
    records = list(formats.read_string(capsys.readouterr().out))
    assert [record.id for record in records] == ["1", "2", "3.1", "3.2"]
    assert records[0].derivation.term == drsparse.load(model).parse(texts[0]).meaning
    assert all(node.term for node in records[0].derivation.nodes())
    assert main(["parse", texts[0], "--model", str(model), "--to", "term", "--resolve"]) == 0
    assert "alfa(" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--to", "auto", "--model", "english"], "only a CCG model"),
        (["--n-best", "2"], "needs a format of derivations"),
    ],
)
def test_the_default_model_has_no_derivations(flags, message, capsys):
    assert main(["parse", "Tom left.", *flags]) == 2
    assert message in capsys.readouterr().err


def test_a_model_of_categories_alone_gives_derivations_but_no_meanings(tmp_path):
    (tmp_path / "train.conll").write_text(CONLL * 20)
    assert main(["data", "pmb_tags", "--source", str(tmp_path), "--data-dir", str(tmp_path)]) == 0
    parser = ccg_log_linear.train(Corpus("pmb_tags", str(tmp_path)), tmp_path / "model")
    [[[tree]]] = parser.derive(["Tom sleeps."])
    assert str(tree.category) == "S[dcl]"
    with pytest.raises(DrsparseError, match="no meanings"):
        parser.parse("Tom sleeps.")


def test_the_neural_parser_trains_on_a_mesh_and_loads(tmp_path, texts, capsys, monkeypatch):
    cached(MINILM, "tokenizer.json")
    # Twenty steps see few sentences, and a third of them is enough for the log-linear parts.
    monkeypatch.setattr(treebank, "sentences", lambda *a, read=treebank.sentences: read(*a)[::3])
    flags = shrunk_lexical(tmp_path, "gmb_demo/sentence", 20)
    flags += [f"--gin.{binding}" for binding in NARROW_HEADS]
    assert main(["train", "--gin_file=runs/gmb_ccg.gin", *flags]) == 0
    best = json.loads(capsys.readouterr().out)
    assert (best["f1"] > 0.98, best["ill_formed"], best["documents"]) == (True, 0, 90)
    parser = drsparse.load(tmp_path)
    assert parser.parse(texts[:60])[7] == parser.parse(texts[7])
    assert term_fault(parser.parse("Tom saw a dog, " * 50).meaning) is None
    # The log-linear tagger could reach that F1 by itself, so the network is also scored alone.
    dev = [sentence.leaves for sentence in treebank.sentences(Corpus("gmb_demo/sentence"), "dev")]
    assert tagging_scores(parser.tagger.first, dev)["tag_accuracy"] > 0.98
