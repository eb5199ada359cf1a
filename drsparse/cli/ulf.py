"""Checks, parses, scores and reasons with Unscoped Logical Forms.

A file of ULFs has one after another, each from the start of a line, or is the corpus's JSON.

actions:
  check    list the ill-typed ULFs, each with its faulty subtree; exit 1 if there are any
  parse    turn sentences into ULFs
  infer    draw conclusions from sentences or ULFs
  english  turn ULFs into sentences
  scope    list the scoped readings of ULFs
  score    give the EL-Smatch and SemBLEU of predicted ULFs
  learn    learn a grammar to parse with from sentences and their ULFs

examples:
  drsparse ulf check "(i.pro ((past sleep.v) (adv-e (in.p bed.n))))"
  drsparse ulf parse "The boy wants to go."
  drsparse ulf infer "I wish I were rich."
  drsparse ulf learn train.json -o grammar.json
  drsparse ulf parse --model grammar.json -i sentences.txt -o predicted.ulf
  drsparse ulf english "(|Mary| (past speak_up.v))"
  drsparse ulf scope "((every.d dog.n) ((past see.v) (a.d cat.n)))"
  drsparse ulf score predicted.ulf dev.json
"""

import argparse
import dataclasses
import io
import itertools
import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from drsparse import buckets, ulf
from drsparse.cli import texts
from drsparse.cli.logs import show_logs
from drsparse.cli.paths import Input, Model, Output
from drsparse.errors import DrsparseError, suggestion
from drsparse.files import STANDARD_STREAM, read_text, writing
from drsparse.ulf.records import Record, from_argument, read_records
from drsparse.ulf.treebank.derivations import derive
from drsparse.ulf.trees import Ulf

ILL_FORMED = 1
_has_ulfs = re.compile(r"\A\s*[(|]|\((?:pres|past|cf|\S+\.(?:pro|d))\s", re.IGNORECASE).search


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("action", metavar="ACTION", help="one of the above")
    given = "ULFs or their files; for parse and infer, sentences"
    add("inputs", nargs="*", type=Input, metavar="INPUT", help=given)
    add("-i", "--input", type=Input, metavar="FILE", help="in place of INPUT; default: stdin")
    add("-o", "--output", type=Output, metavar="FILE", help="default: standard output")
    model = "parse, infer: a grammar or a trained model; default: the bundled grammar"
    add("--model", type=Model, metavar="PATH", help=model)
    add("--beams", type=_positive, metavar="N", help="parse, infer: a trained model's beams")
    add("--strict", action="store_true", help="check: let no mod-n or mod-a be left out")
    add("--facts", type=Input, metavar="FILE", help="infer: ULFs, as of 'France is a country'")
    add("--rules", metavar="LIST", help="infer: only these, such as request,counterfactual")
    add("--limit", type=_positive, default=100, metavar="N", help="scope: readings of each (100)")
    add("--method", default="stsg", help="learn: stsg (the default) or pcfg")
    add("--json", action="store_true", help="infer, score: print JSON")
    texts.add_text_flags(parser)
    texts.add_language_flag(parser)


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


def run(arguments: argparse.Namespace) -> int:
    show_logs()
    if arguments.inputs and arguments.input:
        raise DrsparseError("give either INPUT or -i, not both")
    if arguments.action == "check":
        return _check(arguments)
    if arguments.action == "learn":
        return _learn(arguments)
    if arguments.action not in _PRINTERS:
        advice = suggestion(arguments.action, ["check", "learn", *_PRINTERS]) or "; see --help"
        raise DrsparseError(f"unknown action {arguments.action!r}{advice}")
    arguments.are_texts = arguments.action == "parse" or (
        arguments.action == "infer" and (bool(arguments.model) or _are_sentences(arguments))
    )
    tally = texts.Tally(unit="text" if arguments.are_texts else "ULF")
    with writing(arguments.output) as stream:
        for line in _PRINTERS[arguments.action](arguments, tally):
            print(line, file=stream)
    return tally.report()


def _are_sentences(arguments: argparse.Namespace) -> bool:
    """Whether the input is English, rather than ULFs or the names of their files."""
    if arguments.inputs:
        are_sentences = {_is_sentence(text) for text in arguments.inputs}
        if len(are_sentences) > 1 and any(map(_has_ulfs, arguments.inputs)):
            raise DrsparseError("give either sentences or ULFs, not both")
        return any(are_sentences)
    path = arguments.input or STANDARD_STREAM
    if path != STANDARD_STREAM and buckets.is_folder(path):
        return True
    text = read_text(path)
    if path == STANDARD_STREAM or Path(path).is_fifo():  # A stream cannot be read twice.
        sys.stdin, arguments.input = io.TextIOWrapper(io.BytesIO(text.encode())), STANDARD_STREAM
    return not _has_ulfs(text)


def _is_sentence(argument: str) -> bool:
    is_prose = " " in argument.strip() or argument.endswith((".", "?", "!"))
    return is_prose and not _has_ulfs(argument) and not os.path.exists(argument)  # noqa: PTH110


def _records(arguments: argparse.Namespace) -> list[Record]:
    """Returns the ULFs of the arguments or the input. One that cannot be read has an `error`."""
    reading = texts.reading(arguments)
    records = (
        [] if arguments.inputs else read_records(arguments.input or STANDARD_STREAM, True, reading)
    )
    for number, text in enumerate(arguments.inputs, 1):
        is_ulf = text.lstrip().startswith(("(", "|"))
        records += (
            [from_argument(text, number, True)] if is_ulf else read_records(text, True, reading)
        )
    return records


def _readable(arguments: argparse.Namespace, tally: texts.Tally) -> list[Record]:
    """Returns all the records, after reporting those that cannot be read. Raises if none can."""
    records = _records(arguments)
    errors = [record.error for record in records if record.error]
    if len(errors) == len(records):
        raise errors[0]
    tally.total = len(records)
    for error in errors:
        tally.skip(error.cause, str(error.path), error.line)
    return records


def _ulfs(arguments: argparse.Namespace, tally: texts.Tally) -> Iterator[Ulf | None]:
    """Yields each input's ULF, or `None` if it is unreadable. An ill-typed one gets a warning."""
    for record in _readable(arguments, tally):
        for error in [] if record.error else record.faults()[:1]:
            print(f"warning: {error}", file=sys.stderr)
        yield record.ulf


def _parsed(
    arguments: argparse.Namespace, tally: texts.Tally
) -> list[tuple[Ulf | None, str | None]]:
    """Returns each text's ULF and id. A text that is blank or left out has no ULF."""
    documents = texts.documents(arguments.inputs, arguments)
    tally.total = len(documents)
    parser = ulf.load(arguments.model, beams=arguments.beams)
    if arguments.any_language:
        parser.language = None
    documents = texts.without_foreign(documents, parser, tally)
    documents = texts.without_refused(documents, parser, tally)
    trees = parser.attempt([document.text for document in documents])
    return [(tree, document.id) for tree, document in zip(trees, documents, strict=True)]


def _check(arguments: argparse.Namespace) -> int:
    verdicts = [r.faults(not arguments.strict) for r in _records(arguments)]
    with writing(arguments.output) as stream:
        for error in itertools.chain.from_iterable(verdicts):
            print(error, file=stream)
    failed = sum(map(bool, verdicts))
    print(f"{failed:,} of {len(verdicts):,} ill-formed", file=sys.stderr)
    return ILL_FORMED if failed else 0


def _learn(arguments: argparse.Namespace) -> int:
    pairs, tally = [], texts.Tally(unit="example")
    for record in _readable(arguments, tally):
        if record.error:
            continue
        if record.sentence is None:
            cause = "has no sentences; give a JSON list of [id, sentence, ULF]"
            raise DrsparseError(cause, path=record.path)
        pairs.append((record.sentence, record.ulf or ""))
    ulf.GrammarParser.learn(pairs, arguments.method).save(arguments.output or STANDARD_STREAM)
    left_out = sum(derive(*pair) is None for pair in pairs)
    reasons = "ill-typed, or sharing no word with their ULF"
    print(f"read {len(pairs):,} sentences; left out {left_out:,} as {reasons}", file=sys.stderr)
    tally.report()
    return 0


def _parse(arguments: argparse.Namespace, tally: texts.Tally) -> Iterator[str]:
    """Yields a line for each text: its ULF, and then its id as a comment."""
    for tree, identifier in _parsed(arguments, tally):
        comment = f" ; id: {' '.join(identifier.split())}" if identifier else ""
        yield (ulf.write(tree or "") + comment).lstrip()


def _english(arguments: argparse.Namespace, tally: texts.Tally) -> Iterator[str]:
    return (ulf.to_english(tree) if tree else "" for tree in _ulfs(arguments, tally))


def _infer(arguments: argparse.Namespace, tally: texts.Tally) -> Iterator[str]:
    facts = ulf.read_file(arguments.facts) if arguments.facts else []
    rules = arguments.rules and arguments.rules.replace(",", " ").split()
    given = (
        _parsed(arguments, tally)
        if arguments.are_texts
        else ((u, None) for u in _ulfs(arguments, tally))
    )
    for premise, identifier in given:
        if not premise:
            continue
        conclusions = [
            {"rule": found.rule, "english": ulf.to_english(found.ulf), "ulf": ulf.write(found.ulf)}
            for found in ulf.infer(premise, facts, rules)
        ]
        if arguments.json:
            record = {"ulf": ulf.write(premise), "inferences": conclusions}
            yield json.dumps(
                {"id": identifier} | record if identifier else record, ensure_ascii=False
            )
        else:
            yield ulf.write(premise)
            yield from (f"  {found['rule']}: {found['english']}" for found in conclusions)


def _scope(arguments: argparse.Namespace, tally: texts.Tally) -> Iterator[str]:
    for number, tree in enumerate(_ulfs(arguments, tally), 1):
        yield from [""] * (number > 1)
        readings = ulf.readings(tree) if tree else iter(())
        yield from map(ulf.write, itertools.islice(readings, arguments.limit))
        if next(readings, None):
            print(f"ULF {number} has more readings; raise --limit", file=sys.stderr)


def _score(arguments: argparse.Namespace, _: texts.Tally) -> Iterator[str]:
    if len(arguments.inputs) != 2:
        raise DrsparseError("give two files: the predicted ULFs, then the gold ones")
    predicted, gold = arguments.inputs
    score = ulf.score([r.ulf for r in read_records(predicted, lenient=True)], ulf.read_file(gold))
    totals = score.totals
    if arguments.json:
        figures = {"el_smatch": score.el_smatch, "sembleu": score.sembleu}
        yield json.dumps(figures | dataclasses.asdict(totals))
        return
    yield f"EL-Smatch  {100 * score.el_smatch:.1f}"
    yield f"SemBLEU    {100 * score.sembleu:.1f}"
    yield f"ill-formed {totals.ill_formed:,} of {totals.documents:,}, counted as wrong"
    if totals.unproved:
        yield f"unproved   {totals.unproved:,}: EL-Smatch may be {100 * totals.f1_upper_bound:.1f}"


_PRINTERS: dict[str, Callable[[argparse.Namespace, texts.Tally], Iterable[str]]] = {
    "parse": _parse,
    "infer": _infer,
    "english": _english,
    "scope": _scope,
    "score": _score,
}
