"""Scores a trained model on a split of a corpus, and prints the scores as JSON.

Name the model with --model, or give the same gin flags as to train. A model that is no parser, such
as that of a task of your own, needs the gin flags.

example:
  drsparse eval --model runs/demo --split test -o predicted.terms --gold gold.terms
"""

import argparse
import json
from pathlib import Path
from typing import Any

from drsparse.cli.gin_flags import add_gin_flags, configured, set_up_jax
from drsparse.cli.host_flags import add_host_flags, join_hosts
from drsparse.cli.paths import Model, Output
from drsparse.errors import DrsparseError
from drsparse.files import writing
from drsparse.formats import Entry, write
from drsparse.formats.notations import by_extension

_PARSERS_FLAGS = ("corpus", "beams", "skip_ill_formed", "skip_long", "output", "gold")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", type=Model, metavar="DIR", help="an exported model, or a run's MODEL_DIR")
    add("--corpus", metavar="NAME", help="default: the one that the model was trained on")
    add("--split", default="dev", help="default: dev")
    add("--beams", type=int, metavar="N", help="how wide to search; 1 is greedy")
    add("--skip-ill-formed", action="store_true", help="leave them out, as the thesis does")
    add("--skip-long", action="store_true", help="and the examples too long to train on")
    add(
        "-o",
        "--output",
        type=Output,
        metavar="FILE",
        help="also write the parses, as the extension says",
    )
    add(
        "--gold",
        type=Output,
        metavar="FILE",
        help="also write the gold meanings, in the same order",
    )
    add_gin_flags(parser)
    add_host_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    if not arguments.model and not arguments.gin_file:
        raise DrsparseError("no model; give --model DIR")
    if arguments.gin_bindings and not arguments.gin_file:
        raise DrsparseError("gin bindings need a --gin_file to apply to")
    set_up_jax(arguments)
    join_hosts(arguments)
    model, task = arguments.model, None
    if arguments.gin_file:
        from drsparse.tasks import configuration

        trainer: Any = configured(configuration.configure, arguments)
        model, task = model or trainer.model_dir, trainer.task

    from drsparse.corpora.corpus import Corpus
    from drsparse.parsers import directory
    from drsparse.parsers.parser import load
    from drsparse.tasks.evaluation import metrics, predict
    from drsparse.training import hosts

    model = directory.find(model)
    if directory.read_header(model).parser not in directory.DRS_PARSERS:
        return _run_task(task, model, arguments)
    parser = load(model, beams=arguments.beams)
    name = arguments.corpus or directory.read_facts(model)["corpus"]
    corpus: Any = getattr(task, "corpus", None)
    if not corpus or corpus.name != name:
        corpus = Corpus(name, getattr(corpus, "data_dir", arguments.tfds_data_dir))
    if isinstance(corpus, Corpus):
        hosts.on_leader(lambda: corpus.splits)  # Which builds a bundled corpus, once.
    entries = corpus.entries(arguments.split)
    if arguments.skip_long:
        from drsparse.tasks.seq2seq import fitting

        entries = list(filter(fitting(model), entries))
    parses, gold = predict(parser, entries)
    if not hosts.is_leader():
        return 0
    for path, meanings in ((arguments.output, [p.meaning for p in parses]), (arguments.gold, gold)):
        if path:
            written = [Entry(m, text=p.text) for m, p in zip(meanings, parses, strict=True)]
            notation = by_extension(path)
            with writing(path) as stream:
                write(written, notation.name if notation else corpus.notation, stream)
    scores = metrics(parses, gold, skip_ill_formed=arguments.skip_ill_formed)
    print(json.dumps({"corpus": name, "split": arguments.split, **scores}))
    return 0


def _run_task(task: Any, model: Path, arguments: argparse.Namespace) -> int:
    """Scores a model that is no parser into DRSs, by the task that the config names."""
    from drsparse.tasks.evaluation import task_scores
    from drsparse.training import hosts

    if not task:
        cause = "holds no parser, so only its task can score it; add the --gin_file that trained it"
        raise DrsparseError(cause, path=model)
    for name in (name for name in _PARSERS_FLAGS if getattr(arguments, name)):
        raise DrsparseError(f"--{name.replace('_', '-')} is for parsers into DRSs", path=model)
    scores = task_scores(task, model, arguments.split)
    if hosts.is_leader():
        print(json.dumps({"split": arguments.split, **scores}))
    return 0
