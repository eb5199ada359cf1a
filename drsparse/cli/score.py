"""Scores predicted meanings against gold ones, in the same order.

Clauses and terms are scored by Counter, and SBN and Penman by Smatch. The row `drsparse` is the
metric without the faults of its official script; `official` is what that script would print.

examples:
  drsparse score predicted.sbn dev.sbn
  drsparse score predicted.clf dev.txt --by-kind --interval --versus baseline.clf
  drsparse score predicted.terms gold.terms --json --per-document scores.jsonl
"""

import argparse
import functools
import json
import sys

from drsparse.cli.meaning_flags import add_dialect_flags, add_order_flag
from drsparse.cli.paths import Input, Output
from drsparse.files import writing
from drsparse.scoring.report import documents, figures, format_diff, format_report
from drsparse.scoring.scorer import Score, score


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "predicted", type=Input, metavar="PRED", help="the predictions; - is standard input"
    )
    parser.add_argument("gold", type=Input, metavar="GOLD", help="the gold meanings")
    add_dialect_flags(parser)
    add_order_flag(parser)
    add = parser.add_argument
    flag = functools.partial(add, action="store_true")
    flag("--skip-ill-formed", help="leave ill-formed predictions out; by default they are wrong")
    flag("--by-kind", help="add scores for operators, roles, concepts, senses and so on")
    flag("--by-length", help="add scores by the length of the text")
    flag("--ngrams", help="add Dscorer's n-gram score")
    flag("--interval", help="add a 95%% bootstrap confidence interval for F1")
    add(
        "--versus",
        type=Input,
        metavar="OTHER",
        help="add a paired significance test against these predictions",
    )
    add(
        "--per-document",
        type=Output,
        metavar="FILE",
        help="write each document's figures, as JSON lines",
    )
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print the figures as JSON")
    output.add_argument("--diff", action="store_true", help="first list the facts that differ")


def run(arguments: argparse.Namespace) -> int:
    scored = functools.partial(
        score,
        notation=arguments.notation,
        dialect=arguments.dialect,
        skip_ill_formed=arguments.skip_ill_formed,
        by_position=arguments.by_position,
    )
    result = scored(arguments.predicted, arguments.gold)
    _warn_of_gold(result)
    report = figures(result) | {"official": figures(result.official)}
    if arguments.by_kind or arguments.by_length:
        from drsparse.scoring.breakdowns import by_kind, by_length
    if arguments.by_kind:
        report["by_kind"] = {kind: figures(row) for kind, row in by_kind(result).items()}
    if arguments.by_length:
        report["by_length"] = {size: figures(row) for size, row in by_length(result).items()}
    if arguments.ngrams:
        from drsparse.scoring.ngrams import ngram_score

        report["ngrams"] = ngram_score(result)._asdict()
    if arguments.interval or arguments.versus:
        from drsparse.scoring.significance import confidence_interval, p_value  # Needs NumPy.
    if arguments.interval:
        report["interval"] = confidence_interval(result)
    if arguments.versus:
        other = scored(arguments.versus, [pair.reference for pair in result.comparisons])
        test = {"path": arguments.versus, "p_value": p_value(result, other)}
        report["versus"] = test | figures(other)
    if arguments.per_document:
        with writing(arguments.per_document) as stream:
            stream.writelines(f"{json.dumps(d, ensure_ascii=False)}\n" for d in documents(result))
    for document in documents(result) if arguments.diff else ():
        if document["missed"] or document["wrong"] or document["fault"]:
            print(format_diff(document), end="\n\n")
    print(json.dumps(report, indent=2) if arguments.json else format_report(report))
    return 0


def _warn_of_gold(result: Score) -> None:
    faults = [pair.reference.fault for pair in result.comparisons if pair.reference.fault]
    if faults:
        print(
            f"warning: {len(faults)} of the gold meanings cannot be read, and match nothing; "
            f"the first is\n{faults[0]}",
            file=sys.stderr,
        )
