import pytest

from drsparse import ulf
from drsparse.errors import DrsparseError
from drsparse.ulf.records import read_records
from drsparse.ulf.treebank.derivations import derive, fill
from drsparse.ulf.trees import atoms, parts


def pairs(path):
    return [(record.sentence, record.ulf) for record in read_records(path)]


@pytest.fixture(scope="module", params=["pcfg", "stsg"])
def parser(request, tiny_corpus, tmp_path_factory):
    path = tmp_path_factory.mktemp("grammar") / "grammar.json"
    ulf.GrammarParser.learn(pairs(tiny_corpus / "train.json"), request.param).save(path)
    return ulf.load(path)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("What did Mary see?", "((sub what.pro ((past do.aux-s) | Mary| (see.v *h))) ?)"),
        ("Mary saw the foxes.", "(| Mary| ((past see.v) (the.d (plur fox.n))))"),
        ("The cat jumped", "((the.d cat.n) (past jump.v))"),
    ],
)
def test_new_sentences_and_words_are_parsed(parser, text, expected):
    assert ulf.write(parser.parse(text)) == expected


@pytest.mark.parametrize("text", ["dog the the", '( | ) " ; #0', "猫 ?", ",", "a.N #"])
def test_any_text_gets_a_readable_and_well_typed_ulf(parser, text):
    parsed = parser.parse(text)
    assert ulf.read(ulf.write(parsed)) == parsed
    assert not ulf.check(parsed, restore=False)


def test_a_sentence_with_no_parse_keeps_its_words(parser):
    stems = [parts(atom).stem for atom in atoms(parser.parse("cat cat cat dog"))]
    assert stems[0] == "pu"
    assert [stem for stem in stems if stem in ("cat", "dog")] == ["cat", "cat", "cat", "dog"]


def test_a_long_text_is_refused(parser):
    with pytest.raises(DrsparseError, match="one sentence at a time"):
        parser.parse("The dog barked. " * 100)


def test_a_rule_may_reorder():
    top = derive("Gone is Tom", ulf.read("(|Tom| ((pres be.v) gone.a))"))
    sentence = top.children[0]
    assert sentence.rule.template == ("#1", "#0")


def test_each_derivation_of_the_corpus_rebuilds_its_ulf(corpora):
    def rebuilt(step):
        return (
            fill(step.rule.template, [*map(rebuilt, step.children)])
            if step.rule.items
            else step.ulf
        )

    for text, gold in pairs(corpora / "ulf/dev.json"):
        if not ulf.check(gold):
            assert rebuilt(derive(text, gold)) == ulf.restore_shifters(gold)


def test_the_pcfg_parses_short_dev_sentences_well(corpora):
    parser = ulf.GrammarParser.learn(pairs(corpora / "ulf/train.json"), "pcfg")
    texts, gold = zip(*(p for p in pairs(corpora / "ulf/dev.json") if len(p[0]) < 40), strict=True)
    score = ulf.score(parser.parse(texts), gold)
    assert score.el_smatch > 0.85
    assert score.sembleu > 0.755


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"priors": {"TOP"', '"priors": {"TIP"', "a rule of 'TOP' has no prior"),
        ("#1", "#7", "wrong slots"),
        ('], "#0", -', '], "#0", ', "Expected `float` <= 0"),
        ('"format_version": 1', '"format_version": 2', "newer format"),
    ],
)
def test_a_damaged_grammar_is_refused_as_it_is_loaded(parser, tmp_path, old, new, message):
    parser.save(path := tmp_path / "grammar.json")
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(DrsparseError, match=message):
        ulf.load(path)


def test_a_document_is_not_learned_from():
    with pytest.raises(DrsparseError, match="over 250 words"):
        ulf.GrammarParser.learn([("I went. " * 100, ulf.read("(i.pro (past go.v))"))])
