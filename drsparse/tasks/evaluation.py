"""Scores a parser, or the model of any task, on every example of a split."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import flax.linen as nn
import jax
from flax import traverse_util

import drsparse
from drsparse.errors import DrsparseError
from drsparse.formats import Entry
from drsparse.formats.term import parse_term
from drsparse.logic.clausal.clauses import Dialect, Meaning
from drsparse.logic.clausal.signatures import unknown_roles
from drsparse.logic.terms import Term
from drsparse.parsers import directory
from drsparse.parsers.parser import Parse, Parser
from drsparse.training import hosts
from drsparse.training.task import PreparedTask, Task


def gold_term(record: Mapping[str, str]) -> Term:
    """Returns the term of a corpus record. If it cannot be read, the error names the record."""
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
    """Returns each text's parse. A refused text gets an empty one, whose fault is the refusal."""
    parses = zip(texts, parser.attempt(texts), strict=True)
    return [parse or Parse(text, fault=parser.refusal(text)) for text, parse in parses]


def metrics(
    parses: list[Parse], gold: list[Meaning], skip_ill_formed: bool = False
) -> dict[str, float]:
    """Returns F1, precision and recall, and the counts of documents and of ill-formed parses.

    A parse with a fault counts as wrong, unless `skip_ill_formed`. The first figure chooses a run's
    best weights. For the PMB that is `official_f1`, unless gold has roles that the PMB lacks: the
    official scripts give no credit for a meaning with one.
    """
    predicted = [None if parse.fault else parse.meaning for parse in parses]
    score = drsparse.score(predicted, gold, skip_ill_formed=skip_ill_formed)
    names = ("f1", "precision", "recall", "ill_formed", "documents")
    official = {} if score.dialect is Dialect.GMB else {"official_f1": score.official.f1}
    ours = {name: getattr(score, name) for name in names}
    return ours | official if unknown_roles(gold, score.dialect) else official | ours


def task_scores(task: Task[Any], folder: Path, split: str) -> dict[str, float]:
    """Returns the scores that a task's `evaluate` gives the weights in a model directory."""
    hosts.on_leader(lambda: task.fingerprint(split))  # Which raises if there is no such split.
    prepared, params = PreparedTask.load(task, folder), directory.read_weights(folder)
    wanted = nn.unbox(jax.eval_shape(prepared.init, jax.random.key(0)))
    ours, theirs = (
        {path: array.shape for path, array in traverse_util.flatten_dict(tree, sep="/").items()}
        for tree in (wanted, params)
    )
    for path, _ in sorted(ours.items() ^ theirs.items()):
        raise DrsparseError(
            f"holds another config's weights, whose {path} is {theirs.get(path, 'missing')}, not "
            f"{ours.get(path, 'missing')}; give the gin flags that trained them",
            path=folder,
        )
    return prepared.evaluate(params, split)
