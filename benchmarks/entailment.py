"""Scores `drsparse.entail` on the trap pairs, MED, FraCaS and SICK, and times it in CPU seconds.

`unknown` counts as `neutral`. Precision and recall are those of the proved answers: entailment and
contradiction. MED has no contradictions, so there they count as `neutral`. SICK is run with `--same
things`. FraCaS lacks its 12 problems that have no answer. Times include parsing.

example:
  python benchmarks/entailment.py DATA
  python benchmarks/entailment.py DATA --only "SICK trial" --ablations
"""

import argparse
import bisect
import json
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from machine import announce_cpu

import drsparse
from drsparse.formats.boxer.gmb_xml import parse_xml
from drsparse.inference.options import SAME, WORDNET
from drsparse.inference.pairs import read_pairs

_ANSWERS = {"yes": "entailment", "no": "contradiction", "unknown": "neutral"}
_SECTIONS = {
    1: "1 quantifiers",
    81: "2 plurals",
    114: "3 anaphora",
    142: "4 ellipsis",
    197: "5 adjectives",
    220: "6 comparatives",
    251: "7 time",
    326: "8 verbs",
    334: "9 attitudes",
}
_USUAL = "125689"  # The sections that most papers report.
_FILES = {
    "traps": Path(__file__).parents[1] / "tests/inference/traps.tsv",
    "pairs": Path("probes/pairs-dev.tsv"),
    "MED dev": Path("nli/MED-dev.tsv"),
    "FraCaS": Path("nli/fracas.xml"),
    "SICK trial": Path("nli/SICK_trial.txt"),
    "SICK train": Path("nli/SICK_train.txt"),
}
_ABLATIONS = {"wordnet": WORDNET, "same": SAME, "confidence": (0, 0.5)}


class Problem(NamedTuple):
    premise: str
    hypothesis: str
    label: str | None
    section: str = ""


def read_fracas(path: Path) -> Iterator[Problem]:
    starts = list(_SECTIONS)
    for problem in parse_xml(path.read_bytes(), path).iter("problem"):
        if label := _ANSWERS.get(problem.get("fracas_answer", "")):
            texts = " ".join(p.text or "" for p in problem.iter("p")), problem.findtext("h", "")
            start = starts[bisect.bisect(starts, int(problem.attrib["id"])) - 1]
            premise, hypothesis = (" ".join(text.split()) for text in texts)
            yield Problem(premise, hypothesis, label, _SECTIONS[start])


def scores(results: Sequence[tuple[Problem, str]]) -> dict[str, float]:
    """Returns the figures of one row, given each problem with the label that it got."""
    proved = [p.label == label for p, label in results if label not in ("neutral", "unknown")]
    right = sum(p.label == label.replace("unknown", "neutral") for p, label in results)
    provable = sum(problem.label != "neutral" for problem, _ in results)
    return {
        "pairs": len(results),
        "accuracy": 100 * right / len(results),
        "proved": len(proved),
        "precision": 100 * sum(proved) / max(len(proved), 1),
        "recall": 100 * sum(proved) / max(provable, 1),
        "unknown": sum(label == "unknown" for _, label in results),
    }


def read_problems(path: Path) -> list[Problem]:
    if path.suffix == ".xml":
        return list(read_fracas(path))
    if path.parent.name == "nli":
        return [Problem(p.premise, p.hypothesis, p.label) for p in read_pairs(str(path))]
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    return [Problem(row[0], row[1], row[2]) for row in rows if len(row) > 2]


def run(name: str, problems: list[Problem], **options: Any) -> dict[str, dict[str, float]]:
    """Decides some problems, and returns their row of figures. FraCaS has one for each section."""
    start = time.process_time()
    verdicts = drsparse.entail_all([(p.premise, p.hypothesis) for p in problems], **options)
    labels = [verdict.label.value for verdict in verdicts]
    milliseconds = 1000 * (time.process_time() - start) / len(problems)
    if name.startswith("MED"):
        labels = [label.replace("contradiction", "neutral") for label in labels]
    results = list(zip(problems, labels, strict=True))
    rows = {name: scores(results) | {"ms a pair": milliseconds}}
    if name == "FraCaS":
        for section in dict.fromkeys(problem.section for problem in problems):
            rows[f"  {section}"] = scores([pair for pair in results if pair[0].section == section])
        usual = [pair for pair in results if pair[0].section[0] in _USUAL]
        rows[f"  {' '.join(_USUAL)}"] = scores(usual)
    return rows


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("data", type=Path, help="the folder that has probes/ and nli/")
    flags.add_argument("--only", nargs="+", choices=_FILES, default=list(_FILES), metavar="SET")
    flags.add_argument("--most", type=int, metavar="N", help="sample larger sets evenly down to N")
    flags.add_argument("--model", help="another parser than the bundled one")
    flags.add_argument("--ablations", action="store_true", help="try each other setting too")
    flags.add_argument("--json", action="store_true")
    arguments = flags.parse_args()
    announce_cpu()
    parser = drsparse.load(arguments.model)
    # Compiles the parser, on none of the sets' sentences.
    warm_up = [("It rained.", f"It rained {n} times.") for n in range(200)]
    list(drsparse.entail_all(warm_up, parser=parser))
    rows: dict[str, dict[str, float]] = {}
    for name in arguments.only:
        problems = read_problems(arguments.data / _FILES[name])
        count = min(arguments.most or len(problems), len(problems))
        problems = [problems[at * len(problems) // count] for at in range(count)]
        options: dict[str, Any] = {"same": "things"} if name.startswith("SICK") else {}
        rows |= run(name, problems, parser=parser, **options)
        for option, values in _ABLATIONS.items() if arguments.ablations else ():
            for value in values:
                changed = options | {option: value}
                rows |= run(f"{name} --{option} {value}", problems, parser=parser, **changed)
    if arguments.json:
        print(json.dumps(rows))
        return
    print(" " * 32 + "".join(f"{column:>10}" for column in next(iter(rows.values()))))
    for name, row in rows.items():
        print(f"{name:32}" + "".join(f"{round(value, 1):>10}" for value in row.values()))


if __name__ == "__main__":
    main()
