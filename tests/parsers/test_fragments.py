"""Fragments shorten the decoder's targets, and change neither the terms nor what is allowed."""

import dataclasses

import jax
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from drsparse.errors import DrsparseError
from drsparse.formats.term import parse_term
from drsparse.logic.tokens import to_tokens
from drsparse.logic.wellformed import term_fault
from drsparse.parsers.seq2seq.classes import Classes
from drsparse.parsers.seq2seq.codec import CodecConfig, fit_codec
from drsparse.parsers.seq2seq.fragment_constraint import constraint_for
from tests import small
from tests.strategies import terms

STEPS = 120
CONFIGS = [
    CodecConfig(fragments=60),
    CodecConfig(fragments=60, late_referents=True),
    CodecConfig(fragments=60, skip_forced=False),
    dataclasses.replace(small.PLAIN, fragments=60),
]


@pytest.fixture(scope="module")
def real(gmb_terms):
    """A codec with the fragments of some real terms, whose constants are all spelt out."""
    examples = [("", to_tokens(term)) for term in gmb_terms["sentences"][:300]]
    return fit_codec(CodecConfig(fragments=300), small.codec().vocabulary, {}, examples)


@pytest.fixture(scope="module")
def walk(real):
    """Takes the best allowed class of each row of scores, with `limit` steps to finish in."""
    constraint = constraint_for(real, classes := Classes(real))

    def step(position, inputs):
        index, left, scores = inputs
        allowed = jax.numpy.asarray(classes.table)[position.slot]
        allowed &= constraint.allowed(position, left, 0)
        chosen = jax.numpy.where(allowed, scores, -np.inf).argmax()
        return constraint.advance(position, chosen, index + 1), chosen

    run = jax.jit(lambda *inputs: jax.lax.scan(step, constraint.start(), inputs)[1])
    steps = np.arange(STEPS)
    return classes, lambda limit, scores: np.asarray(run(steps, limit - steps, scores))


def test_a_noun_phrase_that_recurs_takes_one_step_and_one_for_its_noun():
    def example(noun):
        term = f"alfa(def, drs([x1], [pred(x1, {noun}, n.01)]), drs([], []))"
        return f"The {noun}", to_tokens(parse_term(term))

    examples = list(map(example, ["cat", "dog", "cow", "pig", "hen", "ox", "bee", "ant"]))
    codec = fit_codec(CodecConfig(fragments=50), small.codec().vocabulary, {}, examples)
    text, tokens = example("owl")
    fragment, noun, end = codec.encode(tokens, source := codec.source(text)).ids
    assert (source.forms[noun - codec.size], end) == ("owl", codec.vocabulary.end_id)
    with pytest.raises(DrsparseError, match="cut off"):
        codec.decode([fragment], source)


@pytest.mark.parametrize("codec", list(map(small.codec, CONFIGS)))
@given(term=terms(st.sampled_from(["dog", "oslo", "thingummy"]), depth=3))
def test_any_term_comes_back_exactly(codec, term):
    known = {"def": "nam", "of": "in", "continuation": "result", "not": "result"}
    tokens, source = [known.get(t, t) for t in to_tokens(term)], codec.source("Dogs saw Oslo")
    assert codec.fragments.runs
    assert to_tokens(codec.decode(codec.encode(tokens, source).ids, source)) == tokens


def test_real_terms_that_it_has_not_seen_come_back_exactly(real, gmb_terms):
    source, unseen = real.source(""), gmb_terms["sentences"][300:600]
    assert [real.decode(real.encode(to_tokens(t), source).ids, source) for t in unseen] == unseen


def test_the_constraint_allows_real_terms(real, walk, gmb_terms):
    classes, walked = walk
    targets = (real.encode(to_tokens(t), real.source("")) for t in gmb_terms["sentences"][:300])
    short = [classes.of_ids(target.ids) for target in targets if len(target.ids) <= STEPS]
    assert len(short) > 50
    for wanted in short:
        scores = np.zeros((STEPS, len(classes)))
        scores[range(len(wanted)), wanted] = 1
        assert walked(1000, scores)[: len(wanted)].tolist() == wanted.tolist()


@given(seed=st.integers(0, 2**31), limit=st.integers(4, STEPS))
def test_any_walk_through_real_fragments_is_well_formed_in_time(real, walk, seed, limit):
    classes, walked = walk
    rng = np.random.default_rng(seed)
    chosen = walked(limit, rng.gumbel(size=(STEPS, len(classes))) + rng.normal(size=len(classes)))
    assert classes.end in chosen[:limit]
    assert term_fault(real.decode(classes.to_ids(chosen), real.source(""))) is None
