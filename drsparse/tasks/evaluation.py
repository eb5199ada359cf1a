"""Scores a parser on every example of a split."""

from collections.abc import Mapping

import drsparse
from drsparse.corpora.corpus import Corpus
from drsparse.errors import DrsparseError
from drsparse.formats.term import parse_term
from drsparse.logic.terms import Term
from drsparse.parsers.parser import Parse, Parser


def gold_term(record: Mapping[str, str]) -> Term:
    try:
        return parse_term(record["term"])
    except DrsparseError as error:
        raise error.at(path=record["id"]) from None


def predict(parser: Parser, corpus: Corpus, split: str) -> tuple[list[Parse], list[Term]]:
    """Returns each example's parse and gold term. A text that is refused has a fault."""
    records = sorted(corpus.split(split, ("id", "text", "term")), key=lambda record: record["id"])
    texts = [(record["text"], parser.refusal(record["text"])) for record in records]
    parses = parser.stream(text for text, refusal in texts if not refusal)
    predictions = [
        Parse(text, fault=refusal) if refusal else next(parses) for text, refusal in texts
    ]
    return predictions, list(map(gold_term, records))


def metrics(
    parses: list[Parse], gold: list[Term], skip_ill_formed: bool = False
) -> dict[str, float]:
    """Returns Counter's score, in which a parse with a fault counts as wrong unless skipped."""
    predicted = [None if parse.fault else parse.meaning for parse in parses]
    score = drsparse.score(predicted, gold, skip_ill_formed=skip_ill_formed)
    names = ("f1", "precision", "recall", "ill_formed", "documents")
    return {name: getattr(score, name) for name in names}
