"""Takes gold meanings through each notation and back, and scores them against themselves.

For each corpus and notation it counts the meanings that come back with a score of 1, those that
do not and were said to lose something, and those that lose something unannounced.

example:
  python benchmarks/notations.py dev.clf dev.sbn sentences.terms --every 10
"""

import argparse
import functools
import io
import statistics
import subprocess
import sys
import time
import timeit
from typing import NamedTuple

from machine import announce_cpu

import drsparse
from drsparse import formats
from drsparse.files import read_text
from drsparse.formats.conversion import losses
from drsparse.formats.notations import GRAPH_NOTATIONS, READABLE
from drsparse.logic.checks.checking import failures

# What a score cannot see, and so cannot excuse a score below 1.
UNSCORED = ("the text", "the document", "comments", "alignments", "any span", "λ", "which segm")


class RoundTrip(NamedTuple):
    """What became of a corpus in one notation, and the CPU seconds that it took."""

    whole: int
    announced: int
    silent: int
    write_seconds: float
    read_seconds: float


def through(
    entries: list[formats.Entry], notation: str
) -> tuple[list[formats.Entry], float, float]:
    """Returns `entries` written and read again, and the CPU seconds of each step."""
    stream, start = io.StringIO(), time.process_time()
    formats.write(entries, notation, stream)
    written = time.process_time()
    back = list(formats.read_string(stream.getvalue(), notation))
    return back, written - start, time.process_time() - written


def round_trip(entries: list[formats.Entry], notation: str, home: str) -> RoundTrip:
    """Takes entries that were read from the notation `home` through `notation` and back."""
    back, *seconds = through(entries, notation)
    if (notation in GRAPH_NOTATIONS) != (home in GRAPH_NOTATIONS):  # They have different scores.
        back, *_ = through(back, home)
    whole = announced = silent = 0
    for entry, tally in zip(entries, drsparse.score(back, entries).tallies, strict=True):
        if tally.matched == tally.predicted == tally.gold:
            whole += 1
        elif any(not lost.startswith(UNSCORED) for lost in losses(entry, notation)):
            announced += 1
        else:
            silent += 1
    return RoundTrip(whole, announced, silent, *seconds)


def start_up(notation: str) -> float:
    """Returns the median seconds that `drsparse convert` takes on one small meaning."""
    command = [sys.executable, "-m", "drsparse", "convert", "--to", notation]
    meaning = b"cat.n.01 purr.v.01 Agent -1\n"
    run = functools.partial(subprocess.run, command, input=meaning, capture_output=True, check=True)
    return statistics.median(timeit.repeat(run, number=1, repeat=7))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="*", metavar="FILE")
    parser.add_argument("--start-up", action="store_true", help="time the command as a whole")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth meaning")
    parser.add_argument("--notations", nargs="+", default=sorted(set(READABLE) - {"xml-1.0"}))
    arguments = parser.parse_args()
    announce_cpu()
    for notation in arguments.notations if arguments.start_up else ():
        print(f"convert --to {notation:14}{start_up(notation):.3f} s")
    for path in arguments.files:
        entries = list(formats.read_file(path))[:: arguments.every]
        home = formats.identify(read_text(path), path=path).name
        gold = [entry for entry in entries if not entry.fault and not failures(entry.meaning)]
        print(f"{path}: {len(gold)} well-formed meanings of {len(entries)}")
        print(
            f"  {'':14}{'score 1':>9}{'announced':>11}{'silent':>8}{'write ms':>10}{'read ms':>9}"
        )
        for notation in arguments.notations:
            trip = round_trip(gold, notation, home)
            write, read = (1000 * s / len(gold) for s in (trip.write_seconds, trip.read_seconds))
            counts = f"{trip.whole:9}{trip.announced:11}{trip.silent:8}"
            print(f"  {notation:14}{counts}{write:10.2f}{read:9.2f}", flush=True)


if __name__ == "__main__":
    main()
