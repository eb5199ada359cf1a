"""Times the bundled parser on the sentences of EWT dev, beside that of another checkout.

Each round parses them in a new process, once the code is compiled, so the parser has seen none of
their words. The checkouts take turns, and each figure is the median of the rounds.

example:
  git worktree add ../released da43094
  python -m benchmarks.real_text.speed DATA --beside ../released
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

from benchmarks.machine import describe_cpu
from drsparse.corpora.annotated.sources import SOURCES

# It uses only what every version offers. The first four calls compile each shape.
_PROGRAM = """
import json, sys, time, drsparse
parser, texts = drsparse.load(), json.load(sys.stdin)
for warm_up in (["It rained."], ["It rained."] * 9, ["It rained."] * 300, ["it " * 80]):
    parser.parse(warm_up)
start = time.perf_counter(), time.process_time()
parser.parse(texts)
print(time.perf_counter() - start[0], time.process_time() - start[1])
"""
_CLOCKS = ("words a second", "words a CPU second")


def _rates(checkout: Path, texts: list[str]) -> list[float]:
    printed = subprocess.check_output(
        [sys.executable, "-c", _PROGRAM],
        input=json.dumps(texts),
        text=True,
        cwd=checkout,
        env=os.environ | {"PYTHONPATH": str(checkout.resolve())},
    )
    words = sum(len(text.split()) for text in texts)
    return [words / float(seconds) for seconds in printed.split()]


def main() -> None:
    options = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    options.add_argument("data", type=Path, metavar="DATA")
    options.add_argument("--beside", type=Path, metavar="CHECKOUT", required=True)
    options.add_argument("--rounds", type=int, default=3)
    arguments = options.parse_args()
    documents = SOURCES["ewt"].documents(arguments.data / "text")["dev"]
    texts = [own.text[slice(*span)] for own in documents for span in own.sentences]
    checkouts = Path(__file__).parents[2], arguments.beside
    rounds = [[_rates(own, texts) for own in checkouts] for _ in range(arguments.rounds)]
    print(describe_cpu())
    for at, clock in enumerate(_CLOCKS):
        ours, theirs = (statistics.median(own[side][at] for own in rounds) for side in (0, 1))
        print(f"{clock}: {ours:,.0f} beside {theirs:,.0f}, a ratio of {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
