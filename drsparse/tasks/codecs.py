"""Learns a codec from a corpus's training split."""

from collections.abc import Iterator

from drsparse.corpora.corpus import Corpus
from drsparse.logic.terms import Constant, subterms
from drsparse.logic.tokens import to_tokens
from drsparse.parsers.seq2seq.codec import Codec, CodecConfig, fit_codec
from drsparse.tasks.evaluation import gold_term
from drsparse.tasks.vocabularies import VocabularySource
from drsparse.text.lemmas import learn_lemmas
from drsparse.text.words import split_words


def learn_codec(corpus: Corpus, vocabulary: VocabularySource, config: CodecConfig) -> Codec:
    records = list(corpus.split("train", ("id", "text", "term", "tokens", "lemmas")))
    pairs = (pair for r in records for pair in zip(r["tokens"], r["lemmas"], strict=True))

    def words() -> Iterator[str]:
        for record in records:
            yield from split_words(record["text"])
            yield from (t.text for t in subterms(gold_term(record)) if isinstance(t, Constant))

    examples = ((record["text"], to_tokens(gold_term(record))) for record in records)
    return fit_codec(config, vocabulary.build(words()), learn_lemmas(pairs), examples)
