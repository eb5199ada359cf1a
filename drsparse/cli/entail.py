"""Says whether a premise entails a hypothesis, contradicts it, or is neutral, by first-order proof.

One pair gets its label, then the axioms used or a counter-model. A file gets one label a line: each
of its lines has a premise, a tab and a hypothesis, unless it names its columns or keys. The label
is `unknown` if a parse is doubtful, the prover reaches a limit or the premise is inconsistent. So
it is for a pair that cannot be read, and then the exit status is 1.

example:
  drsparse entail "A man is playing an electric guitar." "A person is playing a guitar."
  drsparse entail -i pairs.tsv -o labels.txt
"""

import argparse
import json
from typing import TYPE_CHECKING

import tqdm

import drsparse
from drsparse.cli.compiled_code import keep_compiled_code
from drsparse.cli.logs import show_logs
from drsparse.cli.paths import Input, Model, Output
from drsparse.cli.texts import Tally, add_text_flags, reading, refuse_file_names
from drsparse.errors import DrsparseError
from drsparse.files import display_name, writing
from drsparse.inference.options import NOTATIONS, SAME, WORDNET, Options
from drsparse.inference.pairs import Pair, read_pairs

if TYPE_CHECKING:
    from drsparse.parsers.parser import Parser


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("premise", nargs="?", metavar="PREMISE")
    add("hypothesis", nargs="?", metavar="HYPOTHESIS")
    add("-i", "--input", type=Input, metavar="FILE", help="a table of pairs; - is standard input")
    add_text_flags(parser, "the hypotheses")
    add("-o", "--output", type=Output, metavar="FILE", help="default: standard output")
    add("--json", action="store_true", help="an object a line, with the formulas and the grounds")
    add("--to", choices=NOTATIONS, help="write one pair's problem for another prover instead")
    add(
        "--model",
        type=Model,
        metavar="DIR",
        help="an exported model or a MODEL_DIR; default: English",
    )
    senses = "which senses of each word give axioms; default: %(default)s"
    add("--wordnet", choices=WORDNET, default=Options.wordnet, help=senses)
    shared = "what both texts are about, in the test for a contradiction; default: %(default)s"
    add("--same", choices=SAME, default=Options.same, help=shared)
    sure = "how sure the parser must be of each sentence; default: %(default)s"
    add("--confidence", type=float, default=Options.confidence, metavar="P", help=sure)
    limit = "the prover's limit on each question; default: %(default)s"
    add("--steps", type=int, default=Options.steps, metavar="N", help=limit)
    add("--seconds", type=float, default=Options.seconds, metavar="S", help=limit)


def run(arguments: argparse.Namespace) -> int:
    texts = [text for text in (arguments.premise, arguments.hypothesis) if text is not None]
    if len(texts) != (0 if arguments.input else 2):
        raise DrsparseError("give a premise and a hypothesis, each in quotes, or else -i FILE")
    if arguments.to and (arguments.input or arguments.json):
        raise DrsparseError(
            "--to writes the problem of one pair, so it takes neither -i nor --json"
        )
    refuse_file_names(texts)
    options = Options(**{name: getattr(arguments, name) for name in vars(Options())})
    show_logs()
    pairs = read_pairs(arguments.input, reading(arguments)) if arguments.input else []
    keep_compiled_code()
    parser = drsparse.load(arguments.model) if arguments.model else None
    if pairs:
        return _label(pairs, parser, options, arguments)
    verdict = drsparse.entail(*texts, parser=parser, **vars(options))
    answer = verdict.to(arguments.to) if arguments.to else verdict
    with writing(arguments.output) as stream:
        print(_json(verdict.to_dict()) if arguments.json else answer, file=stream)
    return 0


def _label(
    pairs: list[Pair], parser: "Parser | None", options: Options, arguments: argparse.Namespace
) -> int:
    """Writes a label or a JSON object for each pair of a file, and returns the exit status."""
    from drsparse.inference.entailment import attempt_all
    from drsparse.inference.problem import Label, Verdict

    path, tally = display_name(arguments.input), Tally(len(pairs), "pair")
    outcomes = attempt_all([(pair.premise, pair.hypothesis) for pair in pairs], parser, options)
    bar = tqdm.tqdm(pairs, unit="pair", delay=3, leave=False, disable=None)
    with writing(arguments.output) as stream:
        for pair, verdict in zip(bar, outcomes, strict=True):
            if isinstance(verdict, DrsparseError):
                tally.skip(cause := pair.fault or verdict.cause, path, pair.line)
                verdict = Verdict(Label.UNKNOWN, cause)
            elif verdict.reason:
                tally.add("unknown", verdict.reason, path, pair.line)
            named = {"id": pair.id} if pair.id else {}
            print(
                _json(named | verdict.to_dict()) if arguments.json else verdict.label, file=stream
            )
    return tally.report()


def _json(record: object) -> str:
    return json.dumps(record, ensure_ascii=False)
