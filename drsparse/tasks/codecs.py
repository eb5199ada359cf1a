"""Learns a codec from a corpus's training split."""

import functools
from collections.abc import Iterator, Sequence

from drsparse.corpora.corpus import Corpus
from drsparse.logic.syntax.grammar import Grammar
from drsparse.logic.terms import Constant, subterms
from drsparse.logic.tokens import to_tokens
from drsparse.logic.typer import type_tokens
from drsparse.parsers.seq2seq.codec import Codec, CodecConfig, fit_codec
from drsparse.tasks.evaluation import gold_term
from drsparse.tasks.vocabularies import VocabularySource
from drsparse.text import numbers, wordnet
from drsparse.text.lemmas import learn_lemmas
from drsparse.text.words import split_words


def learn_codec(corpus: Corpus, vocabulary: VocabularySource, config: CodecConfig) -> Codec:
    """Returns the codec of a corpus that has terms, and a lemma for each token."""
    records = list(corpus.split("train", ("id", "text", "term", "tokens", "lemmas")))
    pairs = (pair for r in records for pair in zip(r["tokens"], r["lemmas"], strict=True))

    parsed = [(record["text"], gold_term(record)) for record in records]

    def words() -> Iterator[str]:
        for text, term in parsed:
            yield from split_words(text)
            yield from (node.text for node in subterms(term) if isinstance(node, Constant))

    examples = ((text, to_tokens(term)) for text, term in parsed)
    return fit_codec(config, vocabulary.build(words()), learn_lemmas(pairs), examples)


def learn_codec_of_pairs(
    pairs: Sequence[tuple[str, Sequence[str]]],
    grammar: Grammar,
    source: VocabularySource,
    config: CodecConfig,
) -> Codec:
    """Returns the codec of texts, each with the tokens of its term, that have no lemmas.

    A word's lemma is the base form, or the number, that its terms have most often. For the
    vocabulary's other words it is the first that WordNet offers.
    """
    seen, spelt = [], []
    for text, tokens in pairs:
        words, typed = (
            split_words(text),
            zip(tokens, type_tokens(tokens, grammar).classes, strict=True),
        )
        constants = dict.fromkeys(token for token, kind in typed if kind and kind.open)
        spelt += [*words, *constants]
        seen += [(w, base) for w in words for base in _base_forms(w.lower()) if base in constants]
    vocabulary = source.build(spelt)
    known = (piece.lstrip("▁") for piece in vocabulary.pieces)
    guesses = {word: _base_forms(word)[0] for word in known if word.isalpha() and word.islower()}
    changed = {word: lemma for word, lemma in learn_lemmas(seen).items() if word != lemma}
    return fit_codec(config, vocabulary, guesses | changed, pairs, grammar)


@functools.lru_cache(maxsize=1 << 16)
def _base_forms(word: str) -> list[str]:
    """Returns all that a lower-case word can be a form of, and last the word itself."""
    lemmas = [lemma for pos in "vna" for lemma in wordnet.lemmas(word, pos)]
    forms = dict.fromkeys([*lemmas, numbers.amount([word])])
    return [*(form for form in forms if form and form != word), word]
