import io

import pytest
import sentencepiece
from hypothesis import given
from hypothesis import strategies as st

from drsparse.errors import DrsparseError
from drsparse.logic.tokens import to_tokens
from drsparse.parsers.seq2seq.codec import CodecConfig, fit_codec
from drsparse.tasks.vocabularies import T5Vocabulary
from drsparse.text.vocabulary import T5Pieces
from drsparse.text.words import split_words
from tests import small

UNKNOWN = 2


@pytest.fixture(scope="module")
def t5():
    return T5Vocabulary(small.cached("google-t5/t5-small", "spiece.model")).build([])


def normalising_model(*words, **options):
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(words),
        model_writer=model,
        model_type="char",
        hard_vocab_limit=False,
        minloglevel=2,
        **options,
    )
    return model.getvalue()


@given(st.text(min_size=1) | st.sampled_from(["¬{}<~\\^", "ﬁne", "½", "a  b", "</s>", "%41", "▁"]))
def test_any_constant_is_spelt_exactly(t5, constant):
    ids = t5.spell(constant)
    assert t5.read(ids) == constant
    assert min(ids) > UNKNOWN
    assert [t5.continues(index) for index in ids] == [False] + [True] * (len(ids) - 1)


def test_known_characters_that_the_normaliser_would_compose_stay_apart():
    vocabulary = T5Pieces(normalising_model("%0123456789abcdef", "q\u0301", "\xe9"), False)
    assert {"e", "\u0301"} <= vocabulary.ids.keys()
    for constant in ("e\u0301", "\xe9"):
        assert vocabulary.read(vocabulary.spell(constant)) == constant


def test_text_is_split_as_in_pre_training(t5):
    text = "Müller's ﬁrm grew 5.5 percent, so why sell? It's a gift; keep it."
    theirs = sentencepiece.SentencePieceProcessor(model_proto=t5.content).encode(text)
    assert [index for word in split_words(text) for index in t5.split_word(word)] == theirs


@pytest.mark.parametrize("word", ["¬", "{", "naïve", "\u200b"])
def test_a_word_that_t5_would_lose_keeps_its_characters(t5, word):
    assert t5.read(t5.split_word(word)) == word


def test_every_gmb_sentence_survives(t5, gmb_terms):
    terms = gmb_terms["sentences"]
    codec = fit_codec(CodecConfig(), t5, {}, [("", to_tokens(term)) for term in terms[:200]])
    source = codec.source("")
    assert len(terms) > 4000
    for term in terms:
        assert codec.decode(codec.encode(to_tokens(term), source).ids, source) == term


@pytest.mark.parametrize(
    ("words", "ids"), [("%0123456789abcdef", {}), ("abc", {"pad_id": 0, "unk_id": 3})]
)
def test_a_vocabulary_that_cannot_pad_or_escape_is_refused(words, ids, tmp_path):
    (file := tmp_path / "other.model").write_bytes(normalising_model(words, **ids))
    with pytest.raises(DrsparseError, match="lacks <pad> at id 0"):
        T5Vocabulary(str(file)).build([])
