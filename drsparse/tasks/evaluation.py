"""Scores a parser on every example of a split."""

from collections.abc import Mapping, Sequence

import jax

import drsparse
from drsparse.errors import DrsparseError
from drsparse.formats import Entry
from drsparse.formats.term import parse_term
from drsparse.logic.clauses import Dialect, Meaning
from drsparse.logic.terms import Term
from drsparse.parsers.parser import Parse, Parser
from drsparse.training import hosts


def gold_term(record: Mapping[str, str]) -> Term:
    try:
        return parse_term(record["term"])
    except DrsparseError as error:
        raise error.at(path=record["id"]) from None


def predict(parser: Parser, entries: Sequence[Entry]) -> tuple[list[Parse], list[Meaning]]:
    """Returns each example's parse and gold meaning. Each host of a job parses its share."""
    texts, gold = [entry.text or "" for entry in entries], [entry.meaning for entry in entries]
    if jax.process_count() == 1:
        return _parse(parser, texts), gold
    sent = hosts.shared_out(
        texts, lambda own: [(p.to("json"), p.fault) for p in _parse(parser, own)]
    )
    read = ((drsparse.read_one(line, "json"), fault) for line, fault in sent)
    return [
        Parse(t, e.meaning, fault, e.notes) for t, (e, fault) in zip(texts, read, strict=True)
    ], gold


def _parse(parser: Parser, texts: Sequence[str]) -> list[Parse]:
    """A text that is refused has a fault."""
    parses = zip(texts, parser.attempt(texts), strict=True)
    return [parse or Parse(text, fault=parser.refusal(text)) for text, parse in parses]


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
