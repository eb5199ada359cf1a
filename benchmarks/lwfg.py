"""Measures how well Lexicalized Well-Founded Grammars are learned, and how fast they run.

FOLDER holds lexicon.jsonl, examples.jsonl, ontology.json, sublanguage.tsv, rejected.tsv,
definitions.txt and questions.tsv. Times are CPU time.

example:
  python benchmarks/lwfg.py --data FOLDER --random 50
"""

import argparse
import dataclasses
import random
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any

from machine import announce_cpu
from random_grammars import RandomGrammar, phrases

from drsparse import lwfg
from drsparse.lwfg.storage import Phrase, read_lines

FOLDS = 10
UNSEEN = 20  # Strings for each random grammar.


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    """Returns a call's result and its CPU time in seconds."""
    start = time.process_time()
    return function(*arguments), time.process_time() - start


def milliseconds(function: Callable[[str], Any], inputs: Collection[str], repeats: int = 5) -> str:
    """Returns the mean time of a function on one of `inputs`, in the median of several runs."""
    runs = [timed(lambda: [*map(function, inputs)])[1] for _ in range(repeats)]
    return f"{1000 * statistics.median(runs) / len(inputs):.1f} ms"


def parsed(grammar: lwfg.Grammar, strings: Iterable[Phrase]) -> int:
    """Returns how many phrases of a sublanguage parse as their categories."""
    return sum(not lwfg.parse(grammar, line.text, category).fault for category, line, _ in strings)


def accuracy(folder: Path) -> None:
    """Prints the figures for a folder of data."""
    lexicon, examples = (
        lwfg.read_syntagmas(folder / f"{n}.jsonl") for n in ("lexicon", "examples")
    )
    strings, rejected = (
        lwfg.read_phrases(folder / f"{n}.tsv") for n in ("sublanguage", "rejected")
    )
    ontology = lwfg.read_ontology(folder / "ontology.json")
    grammar, seconds = timed(lwfg.learn, lexicon, examples, strings, ontology)
    print(f"{len(grammar.rules)} rules from {len(examples)} examples in {seconds:.2f} s")
    print(f"sublanguage strings that parse: {parsed(grammar, strings)} of {len(strings)}")
    specific = lwfg.learn(lexicon, examples, [], ontology)
    print(f"  learning with no sublanguage: {parsed(specific, strings)}")
    held_out = 0
    for fold in range(FOLDS):
        rest = [one for at, one in enumerate(strings) if at % FOLDS != fold]
        held_out += parsed(lwfg.learn(lexicon, examples, rest, ontology), strings[fold::FOLDS])
    print(f"  each held out of learning, in {FOLDS} folds: {held_out}")
    print(f"bad strings that parse: {parsed(grammar, rejected)} of {len(rejected)}")

    terminology = lwfg.Terminology(grammar)
    definitions = [line.text for line in read_lines(folder / "definitions.txt")]
    for definition in definitions:
        terminology.tell(definition)
    questions = dict(line.text.split("\t") for line in read_lines(folder / "questions.tsv"))
    right = sum((" ".join(terminology.ask(q)) or "-") == gold for q, gold in questions.items())
    again = sum(
        text in lwfg.generate(grammar, body, "s")
        for text, body in zip(definitions, terminology.text, strict=True)
    )
    print(f"definitions with one graph that are generated again: {again} of {len(definitions)}")
    print(f"questions answered exactly: {right} of {len(questions)}")
    words = statistics.mean(len(text.split()) for text in definitions)
    parsing = milliseconds(lambda text: lwfg.parse(grammar, text, "s"), definitions)
    print(f"parse a definition of {words:.0f} words: {parsing}")
    print("generate from one:", milliseconds(lambda b: lwfg.generate(grammar, b), terminology.text))
    print("answer a question:", milliseconds(terminology.ask, questions))


def recovery(count: int, size: int) -> None:
    """Prints how many random grammars come back exactly, and how unseen strings fare."""
    rows = {}
    for seed in range(count):
        target = RandomGrammar(seed, size)
        lexicon, examples, characteristic = (
            target.lexicon(),
            target.examples(),
            target.characteristic(),
        )
        drawn = [target.sample(depth=2) for _ in characteristic]
        seen = {one.text for one in (*examples, *characteristic, *drawn)}
        unseen = []
        while len(unseen) < UNSEEN:
            one = target.sample(depth=2)
            unseen += [one] * (one.text not in seen)
            seen.add(one.text)
        for name, strings in {
            "none": [],
            "random strings": phrases(drawn),
            "characteristic strings": phrases(characteristic),
            "characteristic syntagmas": phrases(characteristic, with_molecules=True),
        }.items():
            grammar = lwfg.learn(lexicon, examples, strings)
            right = sum(
                one.molecule in lwfg.parse(grammar, one.text, one.molecule.category).readings
                for one in unseen
            )
            rows.setdefault(name, []).append((grammar.rules == target.rules(), right))
    print(f"{count} random grammars of {size} non-terminals, by sublanguage:")
    for name, results in rows.items():
        exact, right = map(sum, zip(*results, strict=True))
        print(f"  {name:26}{exact:4} exact; {right} of {count * UNSEEN} unseen strings right")


def scale(count: int) -> None:
    """Prints times for the embedded example, and for it with `count` made-up definitions."""
    grammar, choose = lwfg.load(), random.Random(0).choice
    terms = [f"t{n} : term[head=X, nr=sg] : X.name=t{n}" for n in range(count)]
    grammar = dataclasses.replace(
        grammar, lexicon=(*grammar.lexicon, *map(lwfg.read_syntagma, terms))
    )
    definitions = [
        f"a t{n} is a {choose(['small', 'large', 'grey'])} {choose(['bird', 'mammal', 'fish'])}"
        f" that lives in caves and {choose(['eats', 'hunts'])} a t{choose(range(count))}"
        for n in range(count)
    ]
    terminology = lwfg.Terminology(grammar)
    _, seconds = timed(lambda: [*map(terminology.tell, definitions), terminology.ask("what swims")])
    print(f"{count} definitions into {len(terminology.graph.edges)} edges: {seconds:.1f} s")
    questions = [f"what does a t{n} eat" for n in range(10)]
    print("  a question with few answers:", milliseconds(terminology.ask, questions, 3))
    wide = "what is a grey bird that lives in caves"
    print(f"  one with {len(terminology.ask(wide))}:", milliseconds(terminology.ask, [wide], 3))
    for items in (5, 20):
        text = "an owl eats " + " and ".join(["mice"] * items)
        print(
            f"parse a list of {items}:", milliseconds(lambda t: lwfg.parse(grammar, t), [text], 3)
        )


def commands() -> None:
    """Prints the median CPU time of three commands on the embedded example, with start-up."""
    for words in (["learn"], ["parse", "owls hunt mice"], ["ask", "what eats seeds"]):
        runs = []
        for _ in range(5):
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            command = [sys.executable, "-m", "drsparse", "lwfg", *words]
            subprocess.run(command, capture_output=True, check=True)
            runs.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
        print(f"drsparse lwfg {words[0]}, embedded example: {statistics.median(runs):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, metavar="FOLDER")
    parser.add_argument("--random", type=int, default=50, metavar="N", help="grammars to draw")
    parser.add_argument("--size", type=int, default=5, metavar="N", help="non-terminals in each")
    parser.add_argument("--terms", type=int, default=5000, metavar="N", help="definitions to time")
    arguments = parser.parse_args()
    announce_cpu()
    if arguments.data:
        accuracy(arguments.data)
    recovery(arguments.random, arguments.size)
    scale(arguments.terms)
    commands()


if __name__ == "__main__":
    main()
