"""Fits a lexical model's confidences to the meaning bank's dev passages, and stores them in it.

It takes the even passages, and leaves the odd ones for `benchmarks/real_text` to measure on. DATA
is a folder that holds the passages' corpora.

example:
  python scripts/calibrate.py english DATA
"""

import argparse
import dataclasses
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
import scipy.optimize
import scipy.special

from drsparse.corpora import bank_files
from drsparse.formats.entry import to_entry
from drsparse.formats.pmb.anchored import read_label
from drsparse.parsers import directory
from drsparse.parsers.lexical import parser as lexical
from drsparse.parsers.lexical import storage
from drsparse.parsers.lexical.confidence import Calibration, Scaling, log_odds
from drsparse.scoring.facts import Verdict, verdicts


def fit(judged: Sequence[Verdict]) -> Scaling:
    """Returns the Platt scaling under which the verdicts are likeliest."""
    odds = np.array([log_odds(verdict.confidence) for verdict in judged])
    signs = np.array([1 if verdict.is_right else -1 for verdict in judged])
    best = scipy.optimize.minimize(
        lambda line: -scipy.special.log_expit(signs * (line[0] * odds + line[1])).mean(), [1, 0]
    )
    return Scaling(*best.x.round(4).tolist())


def main() -> None:
    options = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    options.add_argument("model", type=Path, metavar="DIR", help="an exported model")
    options.add_argument("data", type=Path, metavar="DATA")
    arguments = options.parse_args()
    parser = lexical.load(arguments.model, beams=None)
    parser.calibration = Calibration()
    passages = [own for own in bank_files.all_passages(arguments.data) if own.split == "dev"][::2]
    judged = [
        verdict
        for own, parse in zip(passages, parser.parse([own.text for own in passages]), strict=True)
        for verdict in verdicts(to_entry(parse), read_label(own.text, own.lines))
    ]
    kinds = (field.name for field in dataclasses.fields(Calibration))
    calibration = Calibration(*(fit([v for v in judged if v.kind == kind]) for kind in kinds))
    stored = dataclasses.replace(storage.read_settings(arguments.model), calibration=calibration)
    header = directory.read_header(arguments.model)
    header.settings = msgspec.Raw(msgspec.json.encode(stored))
    (arguments.model / directory.SETTINGS).write_bytes(msgspec.json.encode(header))
    print(calibration)


if __name__ == "__main__":
    main()
