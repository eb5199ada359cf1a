"""Measures the ULF tools on the corpus: the ULF figures of docs/figures.md. Times are CPU time.

python benchmarks/ulf.py FOLDER [--model MODEL_DIR] [--only PART ...]

FOLDER holds train.json and dev.json, and for `inference` also inference_pilot.jsonl.
"""

import argparse
import json
import re
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from machine import announce_cpu
from nltk.translate.bleu_score import corpus_bleu

from drsparse import ulf
from drsparse.files import read_text, split_lines
from drsparse.ulf.checking import without_first_shifter
from drsparse.ulf.grammar import to_tokens
from drsparse.ulf.metrics import score_conclusions
from drsparse.ulf.parser import UlfParser
from drsparse.ulf.records import Record, read_records

FIXED = "(you.pro ((pres can.aux-v) (see.v (the.d dog.n))))"


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def checker(folder: Path) -> None:
    """Prints how many gold ULFs the checker accepts, and how many damaged ones it rejects."""
    gold = [tree for name in ("train", "dev") for tree in ulf.read_file(folder / f"{name}.json")]
    accepted = [tree for tree in gold if not ulf.check(tree)]
    strictly = [tree for tree in gold if not ulf.check(tree, restore=False)]
    damaged = list(filter(None, map(without_first_shifter, accepted)))
    caught = sum(bool(ulf.check(tree, restore=False)) for tree in damaged)
    covered = sum(bool(to_tokens(ulf.restore_shifters(tree))) for tree in gold)
    print(f"accepted {len(accepted) / len(gold):.1%}, strictly {len(strictly) / len(gold):.1%}")
    print(f"rejected {caught / len(damaged):.1%} of {len(damaged)} without their first shifter")
    print(f"the decoder's grammar covers {covered / len(gold):.1%}")


def speed(folder: Path) -> None:
    gold = ulf.read_file(folder / "train.json")
    texts = list(map(ulf.write, gold))
    ulf.to_english(("past", "go.v"))  # Loads the table of inflections.
    for name, tool, inputs in (
        ("read", ulf.read, texts),
        ("check", ulf.check, gold),
        ("english", ulf.to_english, gold),
        ("infer", ulf.infer, gold),
        ("first reading", lambda tree: next(ulf.readings(tree)), gold),
    ):
        _, seconds = timed(lambda: list(map(tool, inputs)))  # noqa: B023
        print(f"{name}: {len(inputs) / seconds:,.0f} ULFs a second")


def inference(folder: Path) -> None:
    pairs = []
    for row in map(json.loads, split_lines(read_text(folder / "inference_pilot.jsonl"))):
        found = ulf.infer(ulf.read(row["ulf"]), rules=["request", "counterfactual"])
        pairs.append(([each.ulf for each in found], map(ulf.read, row["inferences"])))
    tally = score_conclusions(pairs)
    print(f"inference: precision {tally.precision:.1%}, recall {tally.recall:.1%}, {tally[:3]}")


def english(folder: Path) -> None:
    def words(text: str) -> list[str]:
        return re.findall(r"\w+", text.lower())

    dev = read_records(folder / "dev.json")
    made = [words(ulf.to_english(record.ulf)) for record in dev]
    print(f"English: BLEU {100 * corpus_bleu([[words(r.sentence)] for r in dev], made):.1f}")


def grammars(folder: Path) -> None:
    """Prints the scores of the PCFG and the tree substitution grammar, learned from train."""
    pairs = [(record.sentence, record.ulf) for record in read_records(folder / "train.json")]
    dev = read_records(folder / "dev.json")
    report("one fixed ULF", [ulf.read(FIXED)] * len(dev), dev)
    for method in ("pcfg", "stsg"):
        parser, seconds = timed(lambda: ulf.GrammarParser.learn(pairs, method))  # noqa: B023
        print(f"{method}: learned in {seconds:.1f} s")
        parsing(method, parser, dev)


def bundled(folder: Path) -> None:
    parser, seconds = timed(ulf.load)
    print(f"bundled: loaded in {seconds:.1f} s")
    parsing("bundled", parser, read_records(folder / "dev.json"))


def parsing(name: str, parser: UlfParser, dev: Sequence[Record]) -> None:
    predicted, seconds = timed(lambda: parser.parse([record.sentence for record in dev]))
    pieces = sum(tree[0] == "pu" for tree in predicted)
    print(f"{name}: {len(dev) / seconds:.1f} sentences a second; {pieces} of {len(dev)} under pu")
    report(name, predicted, dev)


def report(name: str, predicted: Sequence[Any], dev: Sequence[Record]) -> None:
    score, seconds = timed(lambda: ulf.score(predicted, [record.ulf for record in dev]))
    print(
        f"{name}: EL-Smatch {100 * score.el_smatch:.1f}, SemBLEU {100 * score.sembleu:.1f}, "
        f"{score.totals.ill_formed} ill-formed; scored in {seconds:.1f} s, "
        f"{score.totals.unproved} unproved"
    )


PARTS = {part.__name__: part for part in (checker, speed, inference, english, grammars, bundled)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", help="a trained seq2seq model, to measure as well")
    parser.add_argument("--only", nargs="*", choices=PARTS, default=PARTS)
    arguments = parser.parse_args()
    announce_cpu()
    for name in arguments.only:
        PARTS[name](arguments.folder)
    if arguments.model:
        dev = read_records(arguments.folder / "dev.json")
        for beams in (1, 4):
            model = ulf.load(arguments.model, beams=beams)
            model.parse([record.sentence for record in dev])  # Compiles.
            parsing(f"seq2seq, {beams} beam(s)", model, dev)


if __name__ == "__main__":
    main()
