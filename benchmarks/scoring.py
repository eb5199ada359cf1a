"""Times Smatch against the `smatch` package on the same graphs, and the commands as wholes.

    python benchmarks/scoring.py --data DIR
    python benchmarks/scoring.py --pair predicted.sbn gold.sbn --json

DIR holds `pmb/oracles/totals.json`, which names parsers' outputs and their gold files; it defaults
to DRSPARSE_TEST_DATA. With neither, the graphs are generated. `ratio` is the package's CPU time
over ours. The package is handed ready triples, while our time includes checking each prediction,
building its triples and importing the solver.
"""

import argparse
import gc
import json
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import smatch
from machine import announce_cpu

import drsparse
from drsparse.formats import read_file
from drsparse.formats.pmb.sbn_syntax import parse_sbn
from drsparse.logic.checks.checking import failures
from drsparse.logic.checks.sbn_rules import EDGES_TO_CHECK
from drsparse.logic.clausal.clauses import Clauses, Meaning
from drsparse.logic.flattening import to_clauses
from drsparse.scoring.smatch import graph_facts

Pair = tuple[Meaning, Meaning]
LONG = 30  # Concepts in the gold graph.
RUNS = 5


def read_pairs(predicted: Path, gold: Path) -> Iterator[Pair]:
    """Yields the documents in which both graphs are well-formed; the others cost neither side."""
    for entries in zip(read_file(predicted), read_file(gold), strict=True):
        if all(e.meaning != Clauses() and not failures(e.meaning) for e in entries):
            yield entries[0].meaning, entries[1].meaning


def generated_pairs() -> Iterator[Pair]:
    """Yields sentences and long texts, each with about a tenth of its tokens changed."""
    rng = random.Random(0)
    concepts = ["person.n.01", "time.n.08"] * 40 + [f"word{n}.n.01" for n in range(200)]
    roles = ["Agent", "Theme", "Time", "Patient", "Attribute", "Location", "Role"]

    def concept(place: int) -> str:
        if not place or rng.random() < 0.2:
            return f"{rng.choice(concepts)} EQU now"
        index = rng.randint(1, min(place, 4))
        box = "NEGATION <1 " if rng.random() < 0.05 else ""
        return f"{box}{rng.choice(concepts)} {rng.choice(roles)} -{index}"

    for size in [rng.randint(3, 9) for _ in range(1000)] + [60] * 10:
        gold = list(map(concept, range(size)))
        predicted = [concept(n) if rng.random() < 0.15 else row for n, row in enumerate(gold)]
        yield parse_sbn(" ".join(predicted)), parse_sbn(" ".join(gold))


def triples(meaning: Meaning, prefix: str) -> tuple[list[Any], list[Any], list[Any]]:
    """Returns our facts as the package wants them: instances, attributes and relations."""
    nodes: dict[str, str] = {}
    instances, attributes, relations = [], [], []
    facts = graph_facts(to_clauses(meaning))
    for label, variables in sorted(facts, key=lambda fact: len(fact[1])):
        text = " ".join(str(part) for part in label if part is not None)
        if len(variables) == 2:
            relations.append((text, *map(nodes.get, variables)))
        elif variables[0] in nodes:
            attributes.append((text, nodes[variables[0]], ""))
        else:  # The package numbers nodes by their instances, and any one fact will do as that.
            nodes[variables[0]] = f"{prefix}{len(nodes)}"
            instances.append(("instance", nodes[variables[0]], text))
    return instances, attributes, relations


def time_both(pairs: list[Pair]) -> dict[str, float]:
    """Returns the CPU time that each scorer takes on the pairs, and the triples that it matches."""
    EDGES_TO_CHECK.clear()  # `read_pairs` has filled it, and the check must not start warm.
    gc.collect()  # Neither side is to pay for collecting what was made before its turn.
    start = time.process_time()
    ours = drsparse.score(*zip(*pairs, strict=True))
    our_time = time.process_time() - start
    graphs = [(*triples(predicted, "a"), *triples(gold, "b")) for predicted, gold in pairs]
    found = []
    gc.collect()
    start = time.process_time()
    for graph in graphs:
        found.append(smatch.get_best_match(*graph, "a", "b")[1])
        smatch.match_triple_dict.clear()
    their_time = time.process_time() - start
    return {
        "documents": len(pairs),
        "drsparse_seconds": our_time,
        "smatch_seconds": their_time,
        "ratio": their_time / our_time,
        "drsparse_matched": ours.matched,
        "smatch_matched": sum(found),
        "unproved": ours.unproved,
    }


def clocks() -> tuple[float, float]:
    """Returns the wall clock, and the CPU time of the child processes so far."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter(), usage.ru_utime + usage.ru_stime


def command_seconds(*arguments: object) -> dict[str, float]:
    """Returns the median times of a whole command, start-up included."""
    times = []
    for _ in range(RUNS):
        start = clocks()
        command = [sys.executable, "-m", "drsparse", *map(str, arguments)]
        subprocess.run(command, capture_output=True, check=True)
        times.append([now - then for now, then in zip(clocks(), start, strict=True)])
    return dict(zip(("wall", "cpu"), map(statistics.median, zip(*times, strict=True)), strict=True))


def commands(clause_files: list[tuple[Path, Path]]) -> dict[str, dict[str, float]]:
    """Returns the times of three commands on one meaning, and of `score` on each pair of files."""
    with tempfile.TemporaryDirectory() as folder:
        one = Path(folder, "one.clf")
        one.write_text('b1 REF x1\nb1 cat "n.01" x1\n', encoding="utf-8")
        seconds = {
            "score, one meaning": command_seconds("score", one, one),
            "check, one meaning": command_seconds("check", one),
            "convert, one meaning": command_seconds("convert", one, "--to", "sbn"),
        }
    return seconds | {f"score, {p.name}": command_seconds("score", p, g) for p, g in clause_files}


def main() -> None:
    formatter = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=formatter)
    parser.add_argument("--data", type=Path, default=os.environ.get("DRSPARSE_TEST_DATA") or None)
    parser.add_argument("--pair", type=Path, nargs=2, action="append", metavar=("PRED", "GOLD"))
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    announce_cpu()
    graph_files = arguments.pair or []
    clause_files: list[tuple[Path, Path]] = []
    if arguments.data and not arguments.pair:
        folder = arguments.data / "pmb/oracles"
        for name, about in json.loads((folder / "totals.json").read_text()).items():
            files = graph_files if name.endswith(".sbn") else clause_files
            files.append((folder / name, folder / about["gold_file"]))
    pairs = [pair for files in graph_files for pair in read_pairs(*files)] or [*generated_pairs()]
    sizes: dict[str, list[Pair]] = {}
    for pair in pairs:
        concepts = sum(clause.symbol == "REF" for clause in to_clauses(pair[1]).clauses)
        sizes.setdefault("long" if concepts > LONG else "short", []).append(pair)
    rows = {size: time_both(members) for size, members in sizes.items()}
    whole = {key: sum(row[key] for row in rows.values()) for key in next(iter(rows.values()))}
    whole["ratio"] = whole["smatch_seconds"] / whole["drsparse_seconds"]
    graphs, seconds = "files" if graph_files else "generated", commands(clause_files)
    if arguments.json:
        print(json.dumps({"graphs": graphs, **whole, **rows, "command_seconds": seconds}, indent=2))
        return
    print(f"| Graphs ({graphs}) | Pairs | drsparse, s | `smatch`, s | Ratio | Matches it misses |")
    print("|---|--:|--:|--:|--:|--:|")
    for size, row in (rows | {"all": whole}).items():
        missed = row["drsparse_matched"] - row["smatch_matched"]
        times = f"{row['drsparse_seconds']:.2f} | {row['smatch_seconds']:.2f}"
        print(f"| {size} | {row['documents']:,} | {times} | {row['ratio']:.1f} | {missed} |")
    print("\n| Whole command | Wall clock, s | CPU, s |\n|---|--:|--:|")
    for name, times_of in seconds.items():
        print(f"| {name} | {times_of['wall']:.2f} | {times_of['cpu']:.2f} |")


if __name__ == "__main__":
    main()
