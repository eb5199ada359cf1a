"""Times the typer on one core, over the training terms of a prepared corpus.

example:
  python benchmarks/typing_speed.py --tfds_data_dir corpora
"""

import argparse
import time

from machine import show

from drsparse.corpora.corpus import Corpus
from drsparse.logic.tokens import to_tokens
from drsparse.logic.typer import type_tokens
from drsparse.tasks.evaluation import gold_term


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", default="gmb/sentence")
    parser.add_argument("--tfds_data_dir")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    records = Corpus(arguments.corpus, arguments.tfds_data_dir).split("train", ("id", "term"))
    terms = [to_tokens(gold_term(record)) for record in records]
    seconds = []
    for _ in range(5):
        start = time.perf_counter()
        tokens = sum(len(type_tokens(term).types) for term in terms)
        seconds.append(time.perf_counter() - start)
    speed = round(tokens / sorted(seconds)[2])
    figures = {"tokens": tokens, "tokens_per_second": speed}
    show(figures, arguments.json)


if __name__ == "__main__":
    main()
