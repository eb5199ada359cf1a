"""Scores a parser on every example of a split."""

from collections.abc import Mapping, Sequence

import drsparse
from drsparse.errors import DrsparseError
from drsparse.formats import Entry
from drsparse.formats.term import parse_term
from drsparse.logic.clauses import Dialect, Meaning
from drsparse.logic.terms import Term
from drsparse.parsers.parser import Parse, Parser


def gold_term(record: Mapping[str, str]) -> Term:
    try:
        return parse_term(record["term"])
    except DrsparseError as error:
        raise error.at(path=record["id"]) from None


def predict(parser: Parser, entries: Sequence[Entry]) -> tuple[list[Parse], list[Meaning]]:
    """Returns each example's parse and gold meaning. A text that is refused has a fault."""
    texts = [(text, parser.refusal(text)) for text in (entry.text or "" for entry in entries)]
    parses = parser.stream(text for text, refusal in texts if not refusal)
    predictions = [
        Parse(text, fault=refusal) if refusal else next(parses) for text, refusal in texts
    ]
    return predictions, [entry.meaning for entry in entries]


def metrics(
    parses: list[Parse], gold: list[Meaning], skip_ill_formed: bool = False
) -> dict[str, float]:
    """Returns the scores, in which a parse with a fault counts as wrong unless skipped.

    The PMB has an official figure, and that comes first.
    """
    predicted = [None if parse.fault else parse.meaning for parse in parses]
    score = drsparse.score(predicted, gold, skip_ill_formed=skip_ill_formed)
    names = ("f1", "precision", "recall", "ill_formed", "documents")
    official = {} if score.dialect is Dialect.GMB else {"official_f1": score.official.f1}
    return official | {name: getattr(score, name) for name in names}
