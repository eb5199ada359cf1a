"""The task of writing a sentence's ULF: the seq2seq task, with another grammar and other scores."""

import dataclasses
import functools
import random
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from drsparse.corpora import pipeline
from drsparse.corpora.corpus import Corpus
from drsparse.parsers.seq2seq import storage
from drsparse.parsers.seq2seq.codec import Codec, fit_codec
from drsparse.parsers.seq2seq.parser import Seq2SeqParser
from drsparse.parsers.seq2seq.ulf import NeuralParser
from drsparse.settings import Share
from drsparse.tasks.seq2seq import Seq2SeqTask
from drsparse.text.lemmas import learn_lemmas
from drsparse.text.vocabulary import Vocabulary
from drsparse.text.words import split_words
from drsparse.training import hosts
from drsparse.ulf import alignment, metrics
from drsparse.ulf.checking import restore_shifters
from drsparse.ulf.grammar import ULF_GRAMMAR, to_tokens
from drsparse.ulf.notation import read, write
from drsparse.ulf.splicing import Splicer
from drsparse.ulf.trees import Ulf

_read = functools.lru_cache(maxsize=1 << 16)(read)


@dataclasses.dataclass(frozen=True)
class UlfTask(Seq2SeqTask):
    """Trains the seq2seq parser on sentences and their ULFs.

    Attributes:
        spliced: The share of examples in which phrases are swapped for others of their class.
    """

    KIND = storage.ULF_KIND

    corpus: Corpus
    spliced: Share = 0.0

    def _pairs(self, split: str) -> list[tuple[str, Ulf]]:
        records = sorted(self.corpus.split(split, ("id", "text", "ulf")), key=lambda r: r["id"])
        return [(record["text"], _read(record["ulf"])) for record in records]

    def _records(self) -> Any:
        return self.corpus.split("train", ("text", "ulf"))

    def _tokens(self, record: Mapping[str, Any]) -> Sequence[str]:
        return _tokens(_read(record["ulf"])) or ()

    def _learn_codec(self, records: Any) -> Codec:
        pairs = self._pairs("train")
        examples = [(text, tokens) for text, ulf in pairs if (tokens := _tokens(ulf))]
        vocabulary = self.vocabulary.build(w for text, _ in pairs for w in split_words(text))
        lemmas = _lemmas(pairs, vocabulary)
        return fit_codec(self.codec, vocabulary, lemmas, examples, ULF_GRAMMAR)

    def examples(self, prepared: Seq2SeqParser) -> Any:
        splicer = Splicer(self._pairs("train"))
        return [record | {"splicer": splicer} for record in self._records()]

    def features(
        self, prepared: Seq2SeqParser, example: Any, rng: np.random.Generator | None = None
    ) -> pipeline.Arrays | None:
        pair = example["text"], _read(example["ulf"])
        if rng is not None and rng.random() < self.spliced:
            spliced = example["splicer"].splice(*pair, random.Random(rng.random()))
            return self._features(prepared, *spliced) or self._features(prepared, *pair)
        return self._features(prepared, *pair)

    def _features(self, parser: Seq2SeqParser, text: str, ulf: Ulf) -> pipeline.Arrays | None:
        tokens = _tokens(ulf)
        return self._augmented(parser.model, text, tokens) if tokens else None

    def evaluate(self, prepared: Seq2SeqParser, params: Any, split: str) -> dict[str, float]:
        prepared.params = params
        parser, (texts, gold) = NeuralParser(prepared), zip(*self._pairs(split), strict=True)
        lines = hosts.shared_out(texts, lambda own: [write(u or "") for u in parser.attempt(own)])
        score = metrics.score([read(line) if line else None for line in lines], gold)
        return {
            "el_smatch": score.el_smatch,
            "sembleu": score.sembleu,
            "ill_formed": score.totals.ill_formed,
            "documents": score.totals.documents,
        }


def _tokens(ulf: Ulf) -> tuple[str, ...] | None:
    return to_tokens(ulf) or to_tokens(restore_shifters(ulf))


def _lemmas(pairs: Sequence[tuple[str, Ulf]], vocabulary: Vocabulary) -> dict[str, str]:
    """Returns the lemmas that the corpus shows, and WordNet's for the vocabulary's other words."""
    known = (piece.lstrip("▁") for piece in vocabulary.pieces)
    guesses = {word: alignment.forms(word)[:2][-1] for word in known if word.isalpha()}
    seen = [
        (words[place], stem)
        for text, ulf in pairs
        for words in [split_words(text)]
        for place, (_, stem) in alignment.align(words, ulf).items()
    ]
    changed = {word: lemma for word, lemma in learn_lemmas(seen).items() if word != lemma}
    return {word: lemma for word, lemma in guesses.items() if word.islower()} | changed
