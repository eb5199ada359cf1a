"""Scores a parser on real text: every accuracy figure of the model card, all on dev sets.

DATA holds `probes/probes-dev.tsv`, the PMB in `pmb/`, GMB 1.0.0 in `gmb/`, and in `text/` the
files of EWT, GUM, SemCor, GAP and LitBank.

example:
  python -m benchmarks.real_text DATA --only probes ewt --failures
"""

import argparse
import json
import statistics
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

import drsparse
from drsparse.corpora import bank_files
from drsparse.corpora.annotated.documents import Document
from drsparse.corpora.annotated.sources import SOURCES
from drsparse.formats import Entry
from drsparse.formats.entry import to_entry
from drsparse.formats.pmb.anchored import read_label
from drsparse.parsers.parser import Parser
from drsparse.scoring.facts import Verdict, verdicts

from . import annotated, probes

Figures = dict[str, float]
_BINS = 10
_EXAMPLES = """\
The culture grew.\tculture.n.04 grow.v.02 Patient -1 Time +1 time.n.08 TPR now
The wound did not heal.\twound.n.01 NEGATION <1 time.n.08 TPR now heal.v.02 Patient -2 Time -1
"""


def _shares(counts: annotated.Counts) -> Figures:
    return {name: 100 * statistics.mean(own) for name, own in counts.items()}


def _dev(corpus: str, data: Path) -> list[Document]:
    return SOURCES[corpus].documents(data / "text")["dev"]


def _smatch(parser: Parser, gold: Sequence[Entry]) -> Figures:
    parses = parser.parse([entry.text or "" for entry in gold])
    score = drsparse.score([parse.meaning for parse in parses], [entry.meaning for entry in gold])
    return {
        "official": 100 * score.official.f1,
        "ours": 100 * score.f1,
        "ill-formed": score.ill_formed,
    }


def _pmb(parser: Parser, data: Path) -> Figures:
    return _smatch(parser, drsparse.read(data / "pmb/5.1.0/seq2seq/en/dev/standard.sbn"))


def _calibration_error(own: Sequence[Verdict]) -> float:
    """Returns the mean gap between confidence and accuracy, over bins of equal width."""
    confidences, right = np.array([verdict[1:] for verdict in own], float).T
    bins = np.minimum(confidences * _BINS, _BINS - 1).astype(int)
    return float(100 * np.abs(np.bincount(bins, confidences - right)).sum() / len(own))


def _bank(parser: Parser, data: Path) -> Figures:
    """The model's calibration is fitted to the even passages, and measured on the odd ones."""
    labels = [
        read_label(own.text, own.lines)
        for own in bank_files.all_passages(data)
        if own.split == "dev"
    ]
    parses = parser.parse([label.text or "" for label in labels[1::2]])
    judged = [
        v for pair in zip(map(to_entry, parses), labels[1::2], strict=True) for v in verdicts(*pair)
    ]
    figures = _smatch(parser, labels) | {"passages": len(labels)}
    for kind in sorted({verdict.kind for verdict in judged}):
        own = [verdict for verdict in judged if verdict.kind == kind]
        figures[f"{kind} right"] = 100 * statistics.mean(verdict.is_right for verdict in own)
        figures[f"{kind}, calibration error"] = _calibration_error(own)
    return figures


def _finetuned(model: str | None, data: Path) -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "two.sbn")).write_text(_EXAMPLES, "utf-8")
        drsparse.finetune(file, Path(folder, "model"), model=model)
        return _pmb(drsparse.load(Path(folder, "model")), data)


def _probes(data: Path) -> list[probes.Probe]:
    return probes.read_probes((data / "probes/probes-dev.tsv").read_text("utf-8"))


def _measures(
    parser: Parser, model: str | None, data: Path
) -> Iterator[tuple[str, Callable[[], Figures]]]:
    yield "probes", lambda: _shares(probes.passes(parser, _probes(data)))
    yield "ewt", lambda: _shares(annotated.links(parser, _dev("ewt", data)))
    yield "gap", lambda: {"f1": 100 * annotated.pronouns(parser, _dev("gap", data))}
    yield "semcor", lambda: _shares(annotated.senses(parser, _dev("semcor", data)))
    yield "pmb", lambda: _pmb(parser, data)
    yield "long", lambda: _smatch(parser, drsparse.read(data / "pmb/long-dev/long-dev.sbn"))
    yield "bank", lambda: _bank(parser, data)
    yield "finetuned", lambda: _finetuned(model, data)


def main() -> None:
    options = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    options.add_argument("data", type=Path, metavar="DATA")
    options.add_argument("--model", metavar="DIR", help="default: the bundled one")
    options.add_argument("--only", nargs="+", metavar="NAME", help="default: every measure")
    options.add_argument("--failures", action="store_true", help="list the probes that fail")
    arguments = options.parse_args()
    parser = drsparse.load(arguments.model)
    for name, measure in _measures(parser, arguments.model, arguments.data):
        if name in (arguments.only or [name]):
            figures = {key: round(value, 1) for key, value in measure().items()}
            print(json.dumps({"measure": name, **figures}), flush=True)
    for probe, failed in (
        probes.failures(parser, _probes(arguments.data)) if arguments.failures else ()
    ):
        if failed:
            print(probe.kind, probe.text, *failed, sep="\t")


if __name__ == "__main__":
    main()
