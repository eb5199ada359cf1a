"""Scores a parser on files of the PMB: it parses each file's texts, and compares with its meanings.

A file is SBN with its texts, or clauses with the texts in a `.raw` file beside it. `official` is
what the PMB's own scorers print, and `ours` is the figure without their faults.

examples:
  python benchmarks/accuracy.py DATA/pmb/5.1.0/seq2seq/en/dev/standard.sbn --cases
  python benchmarks/accuracy.py DATA/pmb/long-dev/long-dev.sbn --finetune
  python benchmarks/accuracy.py DATA/pmb/2.2.0/en/gold/dev.txt --model runs/clauses
"""

import argparse
import dataclasses
import json
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import drsparse
from drsparse.corpora.corpus import Corpus, prepare
from drsparse.corpora.own import Own
from drsparse.formats import Entry
from drsparse.parsers.parser import Parser
from drsparse.tasks.evaluation import metrics, predict

_CASES = {"lower case": str.lower, "capitals": str.upper}
Figures = dict[str, float]


def examples(file: Path) -> list[Entry]:
    """Reads a file as `drsparse finetune` does."""
    with tempfile.TemporaryDirectory() as folder:
        prepare(Own(data_dir=folder, source=file))
        return Corpus("own", folder).entries("train")


def scores(parser: Parser, entries: Sequence[Entry]) -> Figures:
    figures = metrics(*predict(parser, entries))
    return {
        "official": round(100 * figures["official_f1"], 2),
        "ours": round(100 * figures["f1"], 2),
        "ill_formed": figures["ill_formed"],
        "documents": figures["documents"],
    }


def in_each_case(parser: Parser, entries: Sequence[Entry]) -> Iterator[tuple[str, Figures]]:
    for name, change in _CASES.items():
        changed = [dataclasses.replace(entry, text=change(entry.text or "")) for entry in entries]
        yield name, scores(parser, changed)


def finetuning(model: str | None, entries: Sequence[Entry]) -> Iterator[tuple[str, Figures]]:
    """Trains on the first half. The second plays no part in choosing the weights."""
    first, second = entries[: len(entries) // 2], entries[len(entries) // 2 :]
    yield "second half, before", scores(drsparse.load(model), second)
    with tempfile.TemporaryDirectory() as folder:
        drsparse.write(first, train := Path(folder, "train.json"))
        start = time.perf_counter()
        drsparse.finetune(train, tuned := Path(folder, "model"), model=model)
        seconds = round(time.perf_counter() - start)
        yield "second half, after", scores(drsparse.load(tuned), second) | {"seconds": seconds}


def main() -> None:
    options = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    options.add_argument("files", nargs="+", type=Path, metavar="GOLD")
    options.add_argument("--model", metavar="DIR", help="default: the bundled one")
    options.add_argument("--cases", action="store_true", help="also in lower case and capitals")
    options.add_argument(
        "--finetune", action="store_true", help="also train on a file's first half"
    )
    arguments = options.parse_args()
    parser = drsparse.load(arguments.model)
    for file in arguments.files:
        entries = examples(file)
        rows = [("all", scores(parser, entries))]
        rows += in_each_case(parser, entries) if arguments.cases else []
        rows += finetuning(arguments.model, entries) if arguments.finetune else []
        for texts, figures in rows:
            print(json.dumps({"file": str(file), "texts": texts, **figures}), flush=True)


if __name__ == "__main__":
    main()
