import functools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drsparse.errors import DrsparseError
from drsparse.formats.term import parse_term
from drsparse.logic.terms import Constant, subterms
from drsparse.logic.tokens import to_tokens
from drsparse.parsers.seq2seq.codec import CodecConfig, fit_codec
from drsparse.tasks.vocabularies import BertVocabulary, TrainedVocabulary
from tests import small
from tests.strategies import terms, words

small_codec = functools.cache(small.codec)


def round_trip(codec, term, text=""):
    source = codec.source(text)
    return codec.decode(codec.encode(to_tokens(term), source).ids, source)


def shown(config):
    codec, (text, tokens) = small_codec(config), small.TOKENS[0]
    source, inventory = codec.source(text), codec.inventory
    names = {i: name for name, i in [*inventory.symbols.items(), *inventory.constants.items()]}
    names |= {codec.size + pointer: f"@{form}" for pointer, form in source.forms.items()}
    return " ".join(names.get(i, "_") for i in codec.encode(tokens, source).ids)


def test_the_default_codec_skips_forced_brackets_counts_back_and_copies():
    assert shown(CodecConfig()).startswith(
        "lam( v+ alfa( nam drs( x+ ] named( x-1 @oslo geo ] merge( drs( x+ e+ ] "
        "pred( x-1 @dog n.01 pred( e-1 @see v.01 role( e-1 x-1 agent rel( e-1 x-2 @in "
    )


def test_the_plain_codec_writes_the_token_notation():
    assert shown(small.PLAIN).startswith("lam( v1 alfa( nam drs( [ x1 ] [ named( x1 _ ")


@pytest.mark.parametrize("config", [CodecConfig(), small.PLAIN])
@given(terms(words | st.text(min_size=1)))
def test_any_term_survives_exactly(config, term):
    assert round_trip(small_codec(config), term, "Dogs saw Oslo of ( %") == term


@pytest.fixture(scope="module")
def bert():
    return BertVocabulary(small.cached(small.MINILM, "vocab.txt")).build([])


@given(st.text(min_size=1) | st.sampled_from(["[SEP]", "[unused1]", "##s", "XX", "z" * 200]))
def test_wordpiece_spells_any_constant(bert, constant):
    ids = bert.spell(constant)
    assert bert.read(ids) == constant
    assert [bert.continues(index) for index in ids] == [False] + [True] * (len(ids) - 1)


def test_operators_take_the_unused_slots_of_bert(bert):
    codec = fit_codec(CodecConfig(), bert, {}, small.TOKENS)
    assert codec.size == 30_522
    assert all(bert.pieces[i].startswith("[unused") for i in codec.inventory.symbols.values())


@pytest.mark.parametrize("kind", ["wordpiece", "sentencepiece"])
def test_every_gmb_sentence_survives_a_codec_that_has_seen_few(kind, gmb_terms, request):
    seen = gmb_terms["sentences"][:200]
    constants = [node.text for term in seen for node in subterms(term) if type(node) is Constant]
    if kind == "wordpiece":
        vocabulary, config = request.getfixturevalue("bert"), small.PLAIN
    else:
        vocabulary, config = TrainedVocabulary(1000).build(constants), CodecConfig()
    codec = fit_codec(config, vocabulary, {}, [("", to_tokens(term)) for term in seen])
    for term in gmb_terms["sentences"]:
        assert round_trip(codec, term) == term


def test_ids_that_spell_no_term_raise():
    codec = small_codec(small.PLAIN)
    source = codec.source("")
    ids = codec.encode(to_tokens(parse_term("drs([x1], [pred(x1, dog, n.01)])")), source).ids
    for broken in (ids[:-3], ids[1:], [*ids[:7], ids[0], *ids[8:]], [0, *ids]):
        with pytest.raises(DrsparseError):
            codec.decode(broken, source)
