import functools

import jax
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from drsparse.errors import DrsparseError
from drsparse.logic.checks.gmb_rules import clause_faults
from drsparse.logic.flattening import to_clauses
from drsparse.logic.tokens import to_tokens
from drsparse.logic.wellformed import term_fault
from drsparse.parsers.seq2seq.codec import CodecConfig
from drsparse.parsers.seq2seq.fragment_constraint import constraint_for
from drsparse.parsers.seq2seq.parser import Seq2SeqParser
from drsparse.parsers.seq2seq.search import Search, SearchConfig
from drsparse.parsers.seq2seq.storage import Parts
from tests import small
from tests.strategies import terms

TEXTS = [text for text, _ in small.EXAMPLES]
FEW_NAMES = CodecConfig(False, False, False, False, max_variables=2)
FRAGMENTS = CodecConfig(fragments=60, late_referents=True)


@functools.cache
def parser(config, beams):
    return Seq2SeqParser(Parts(small.model(config), SearchConfig(beams=beams, max_length=60)))


@pytest.mark.parametrize(
    ("config", "beams"), [(CodecConfig(), 1), (CodecConfig(), 3), (FRAGMENTS, 3), (FEW_NAMES, 2)]
)
@settings(max_examples=25)
@given(
    seed=st.integers(0, 2**31),
    scale=st.sampled_from([0.0, 0.1, 1.0, 30.0, np.nan]),
    texts=st.lists(st.text(max_size=5).map("Dogs {}".format), min_size=5, max_size=5),
)
def test_any_weights_and_any_text_give_a_well_formed_term(config, beams, seed, scale, texts):
    subject = parser(config, beams)
    subject.params = small.random_params(subject.model, seed, scale)
    for parse in subject.parse(texts):
        assert parse.fault is None
        assert term_fault(parse.meaning) is None
        assert not list(clause_faults(to_clauses(parse.meaning)))


@functools.cache
def walker(config, limit):
    """Returns a model, and a function that takes the best allowed class of each row of scores."""
    model = small.model(config)
    constraint, source = constraint_for(model.codec, model.classes), model.codec.source(TEXTS[0])
    copyable, pointers = np.array([[source.copyable]]), model.classes.forms * len(source.ids)

    def step(position, inputs):
        index, scores = inputs
        typed = model.classes.allowed(position.slot[None, None], copyable)[0, 0]
        allowed = typed & constraint.allowed(position, limit - index, pointers)
        chosen = jax.numpy.where(allowed, scores, -np.inf).argmax()
        return constraint.advance(position, chosen, index + 1), chosen

    walk = jax.jit(lambda x: jax.lax.scan(step, constraint.start(), (np.arange(limit), x))[1])
    return model, source, walk, (limit, len(model.classes) + pointers)


@pytest.mark.parametrize("config", [CodecConfig(max_variables=3), FEW_NAMES, FRAGMENTS])
@pytest.mark.parametrize("limit", [9, 400])
@given(seed=st.integers(0, 2**31), closes_gladly=st.booleans())
def test_any_walk_through_the_constraint_closes_in_time(config, limit, seed, closes_gladly):
    model, source, walk, shape = walker(config, limit)
    generator = np.random.default_rng(seed)
    scores = generator.gumbel(size=shape) + 2 * generator.normal(size=shape[1])
    scores[:, model.classes.of_ids([model.codec.inventory.symbols["]"]])] += 4 * closes_gladly
    classes = np.asarray(walk(scores))
    assert model.classes.end in classes
    term = model.codec.decode(model.classes.to_ids(classes), source)
    assert term_fault(term) is None
    assert not list(clause_faults(to_clauses(term)))


@pytest.mark.parametrize("config", [CodecConfig(), small.PLAIN, FRAGMENTS])
@given(terms(st.just("thingummy"), depth=2))
def test_the_constraint_forbids_no_well_formed_term(config, term):
    model, source, walk, shape = walker(config, 400)
    known = {"def": "nam", "of": "in", "continuation": "result", "not": "result", "2.5": "2"}
    tokens = [known.get(token, token) for token in to_tokens(term)]
    wanted = model.classes.of_ids(model.codec.encode(tokens, source).ids)[:380]
    scores = np.zeros(shape)
    scores[range(len(wanted)), wanted] = 1
    assert np.asarray(walk(scores))[: len(wanted)].tolist() == wanted.tolist()


def uncached_beam_search(model, params, source, config):
    """A plain search that runs the whole decoder again for every step of every hypothesis."""
    length, end = config.max_length, model.classes.end
    batch = model.source_batch([source], 1, 32)

    @jax.jit
    def log_probabilities(prefix):
        ones, positions = np.ones((1, length), np.int32), np.arange(length)[None]
        names = ("input_tokens", "segment_ids", "slots", "positions")
        decoder = {
            f"decoder_{n}": x for n, x in zip(names, (prefix, ones, ones, positions), strict=True)
        }
        return jax.nn.log_softmax(model.network.apply({"params": params}, batch | decoder)[0])

    beams = [([], 0.0)]
    for step in range(length):
        options = [beam for beam in beams if end in beam[0]]
        for classes, total in (beam for beam in beams if end not in beam[0]):
            row = log_probabilities(np.array([[0, *classes, *[0] * (length - step - 1)]]))
            row = np.asarray(row)[step]
            options += [([*classes, int(c)], total + row[c]) for c in np.argsort(-row)[:4]]
        options.sort(key=lambda o: -o[1] / ((5 + len(o[0])) / 6) ** config.length_penalty)
        beams = options[: config.beams]
    return beams[0]


@pytest.mark.parametrize(("beams", "positions"), [(1, "sinusoidal"), (3, "rotary")])
def test_cached_and_uncached_decoding_agree(beams, positions):
    model = small.model(small.PLAIN, positions, type_embeddings=False)
    params = small.random_params(model, 1, 0.7)
    config = SearchConfig(beams=beams, max_length=140, typed=False)  # The cache grows at 128.
    sources = list(map(model.codec.source, TEXTS))
    [(found, totals)] = Search(model, config)(params, [model.source_batch(sources, 3, 32)])
    for source, (row, *_), (total, *_) in zip(sources, found, totals, strict=False):
        expected, expected_total = uncached_beam_search(model, params, source, config)
        assert len(expected) > 128
        assert row[: len(expected)].tolist() == expected
        assert total == pytest.approx(expected_total, rel=1e-4)


def test_the_search_tracks_copied_words_as_training_does():
    model = small.model(CodecConfig(split_softmax=False), type_embeddings=False, coverage=True)
    params = small.random_params(model, 2, 0.5)
    params["coverage"]["copy_bias"]["bias"] += 10
    batch = model.source_batch([source := model.codec.source(TEXTS[0])], 1, 32)
    config = SearchConfig(beams=3, max_length=30, typed=False)
    [([beams], [totals])] = Search(model, config)(params, [batch])
    assert (beams >= len(model.classes)).sum() > 10  # Or nothing was copied.

    ones = np.ones_like(beams)
    logits = jax.jit(model.network.apply)(
        {"params": params},
        model.source_batch([source] * 3, 3, 32)
        | {
            "decoder_input_tokens": np.pad(beams, ((0, 0), (1, 0)))[:, :-1],
            "decoder_segment_ids": ones,
            "decoder_slots": ones,
            "decoder_positions": ones.cumsum(axis=1) - 1,
        },
    )
    allowed = model.classes.untyped(batch["encoder_copyable"][:, None])
    scores = np.asarray(jax.nn.log_softmax(np.where(allowed, logits, -1e9)))
    has_ended = (beams == model.classes.end).cumsum(axis=1) > (beams == model.classes.end)
    chosen = np.take_along_axis(scores, beams[..., None], axis=-1)[..., 0]
    assert totals == pytest.approx(chosen.sum(axis=1, where=~has_ended), rel=1e-4)


def test_a_blank_text_keeps_its_place_and_a_parse_ignores_its_batch():
    subject = parser(CodecConfig(), 1)
    subject.params = small.random_params(subject.model, 0, 0.5)
    parses = subject.parse([TEXTS[0], " ", *[TEXTS[1]] * 5])
    assert [parse.to("clf") == "% empty" for parse in parses] == [False, True, *[False] * 5]
    assert parses[0] == subject.parse(TEXTS[0])


def test_a_text_that_is_too_long_is_refused_and_not_cut():
    with pytest.raises(DrsparseError, match=r"line 2: 'Dogs Dogs.* is longer than the 512"):
        parser(CodecConfig(), 1).parse(["Dogs", "Dogs " * 600])
