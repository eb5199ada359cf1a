"""SBN and the PMB's clauses as the seq2seq parser's terms."""

import functools

import jax
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import drsparse
from drsparse.cli.main import main
from drsparse.formats import format_meaning, read_file
from drsparse.logic.checks.checking import failures
from drsparse.logic.clausal.clauses import Clauses, Dialect
from drsparse.logic.tokens import to_tokens
from drsparse.parsers.seq2seq import dialects
from drsparse.parsers.seq2seq.classes import Classes
from drsparse.parsers.seq2seq.codec import CodecConfig
from drsparse.parsers.seq2seq.constraint import Constraint
from drsparse.tasks.codecs import learn_codec_of_pairs
from drsparse.tasks.vocabularies import TrainedVocabulary
from tests import small

SBN = {
    "Ann McKay didn't wake up.": 'female.n.02 Name "Ann McKay" NEGATION <1 time.n.08 TPR now '
    "wake_up.v.02 Patient -2 Time -1",
    "Nobody said it rained.": "NEGATION <1 person.n.01 say.v.01 Agent -1 Proposition >1 "
    "CONTINUATION <0 rain.v.01",
    "Twenty dogs barked.": "dog.n.01 Quantity 20 bark.v.04 Agent -1 Time +1 time.n.08 TPR now",
}
_CAT = 'b1 REF x1;b1 cat "n.01" x1;b1 Name x1 "miep";b2 REF e1;b2 purr "v.01" e1;b2 Agent e1 x1;'
_RAIN = 'b3 REF e2;b3 rain "v.01" e2;b3 TPR e2 "now";'
CLAUSES = {
    Dialect.PMB2: [f"{_CAT}b0 NOT b2", f"{_CAT}{_RAIN}b0 DRS b2;b0 DRS b3;b0 RESULT b2 b3"],
    Dialect.PMB4: [
        f"{_CAT}b1 PRESUPPOSITION b0;b0 NEGATION b2",
        f"{_CAT}{_RAIN}b1 PRESUPPOSITION b2;b2 RESULT b3",
        f"{_CAT}{_RAIN}b1 PRESUPPOSITION b2;b2 Proposition e1 b3",
    ],
}
STEPS = 96


def examples(dialect):
    if dialect in CLAUSES:
        lines = (clauses.replace(";", "\n") for clauses in CLAUSES[dialect])
        return [("Miep purred.", drsparse.read_one(own, "clf").meaning) for own in lines]
    return [(text, drsparse.read_one(sbn, "sbn").meaning) for text, sbn in SBN.items()]


@pytest.mark.parametrize(("text", "sbn"), SBN.items())
def test_sbn_comes_back_as_it_was_written(text, sbn):
    term = dialects.to_term(drsparse.read_one(sbn, "sbn").meaning, Dialect.SBN)
    meaning, is_mended = dialects.from_terms([term], [text], Dialect.SBN)
    assert (format_meaning(meaning, "sbn"), is_mended) == (sbn, False)


@pytest.mark.parametrize(
    ("file", "dialect"),
    [("5.1.0/seq2seq/en/dev/standard.sbn", Dialect.SBN), ("2.2.0/en/gold/dev.txt", Dialect.PMB2)],
)
def test_the_pmbs_gold_comes_back_from_its_terms(corpora, file, dialect):
    gold = list(read_file(corpora / "pmb" / file))[::4]
    terms = (([dialects.to_term(e.meaning, dialect)], [e.text or ""]) for e in gold)
    meanings, mended = zip(*(dialects.from_terms(*own, dialect) for own in terms), strict=True)
    assert drsparse.score(meanings, gold).official.f1 > 0.998
    assert not any(mended)


@pytest.mark.parametrize("dialect", [Dialect.SBN, Dialect.PMB2, Dialect.PMB4])
def test_sentences_are_joined_by_continuation_with_nothing_to_mend(dialect):
    texts, meanings = zip(*examples(dialect)[:2], strict=True)
    terms = [dialects.to_term(meaning, dialect) for meaning in meanings]
    joined, is_mended = dialects.from_terms(terms, texts, dialect)
    assert (failures(joined, dialect), is_mended) == ([], False)
    symbols = [clause.symbol for clause in joined.clauses]
    assert symbols.count("CONTINUATION") == 1
    assert symbols.count("REF") == sum(c.symbol == "REF" for m in meanings for c in m.clauses)


@functools.cache
def walker(dialect):
    """Returns a codec, and a function that takes the best allowed class of each row of scores."""
    pairs = [(text, to_tokens(dialects.to_term(m, dialect))) for text, m in examples(dialect)]
    config, grammar = CodecConfig(max_variables=4), dialects.grammar_of(dialect)
    codec = learn_codec_of_pairs(pairs, grammar, TrainedVocabulary(80), config)
    constraint = Constraint(codec, classes := Classes(codec))

    def step(copyable, position, inputs):
        index, scores = inputs
        typed = classes.allowed(position.slot[None, None], copyable[None, None])[0, 0]
        allowed = typed & constraint.allowed(position, STEPS - index, len(scores) - len(classes))
        chosen = jax.numpy.where(allowed, scores, -np.inf).argmax()
        return constraint.advance(position, chosen, index + 1), chosen

    def walk(copyable, scores):
        inputs = np.arange(STEPS), scores
        return jax.lax.scan(functools.partial(step, copyable), constraint.start(), inputs)[1]

    return codec, classes, jax.jit(walk)


@pytest.mark.parametrize("dialect", [Dialect.SBN, Dialect.PMB5, Dialect.PMB2, Dialect.PMB4])
@settings(max_examples=60)
@given(seed=st.integers(0, 2**31), eagerness=st.sampled_from([-2, 0, 2]))
def test_whatever_the_decoder_picks_is_well_formed_and_can_be_written(dialect, seed, eagerness):
    codec, classes, walk = walker(Dialect.SBN if dialect is Dialect.PMB5 else dialect)
    source = codec.source(text := 'NEGATION " a.n.01 -1 % Miep')
    rng, size = np.random.default_rng(seed), len(classes) + classes.forms * len(source.ids)
    scores = rng.gumbel(size=(STEPS, size)) + rng.normal(size=size)
    scores[:, classes.of_ids([codec.inventory.symbols["]"]])] += eagerness
    term = codec.decode(classes.to_ids(np.asarray(walk(np.array(source.copyable), scores))), source)
    meaning, _ = dialects.from_terms([term], [text], dialect)
    notation = "sbn" if dialect is Dialect.SBN else "clf"
    written = drsparse.read_one(format_meaning(meaning, notation), notation).meaning
    assert written == meaning != Clauses()
    assert not failures(written, dialect)


def test_a_number_word_and_an_inflected_one_can_be_copied():
    codec = walker(Dialect.SBN)[0]
    assert {"20", "dog", "bark"} <= set(codec.source("Twenty dogs barked.").forms.values())


def test_a_users_files_train_a_parser_that_writes_their_sbn(tmp_path):
    lines = [f"{text}\t{sbn}\n" for text, sbn in SBN.items()]
    (tmp_path / "mine.sbn").write_text("".join(lines * 90))
    (tmp_path / "dev.sbn").write_text(lines[0])
    files = [f"--source={tmp_path}/mine.sbn", f"--dev={tmp_path}/dev.sbn"]
    assert main(["data", "own", *files, f"--data-dir={tmp_path}"]) == 0
    settings = ["MIXTURE_OR_TASK_NAME=own", f"Corpus.data_dir={tmp_path}", "TRAIN_STEPS=100"]
    settings += ["Partitioning.devices=1", "BATCH_SIZE=2", "Optimizer.learning_rate=0.03"]
    best = small.trainer(tmp_path / "run", *settings, "SearchConfig.max_length=48").train()
    assert (best["official_f1"], best["ill_formed"], best["documents"]) == (1, 0, 1)
    assert drsparse.load(tmp_path / "run").parts.dialect is Dialect.SBN
