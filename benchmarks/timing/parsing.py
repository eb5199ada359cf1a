"""The bundled parsers, on the sentences of SICK, which they were neither trained nor tuned on.

No generator is bundled, so `generate` is timed only if DRSPARSE_GENERATOR has the path of one.
"""

import functools
import os
from pathlib import Path

import drsparse
from benchmarks.timing.case import Case, Job, lines_file, own_examples, repeated, without

_GENERATOR = os.environ.get("DRSPARSE_GENERATOR")


def _sentences(data: Path, count: int) -> list[str]:
    rows = (data / "nli" / "SICK_train.txt").read_text("utf-8").splitlines()[1:]
    return repeated(dict.fromkeys(f"{s}." for row in rows for s in row.split("\t")[1:3]), count)


def _parse_command(data: Path, size: int) -> Job:
    return ["parse", "-i", lines_file("texts.txt", _sentences(data, size)), "--to", "sbn"]


def _table_command(data: Path, size: int) -> Job:
    rows = (f'{number},"{text}"' for number, text in enumerate(_sentences(data, size)))
    return ["parse", "-i", lines_file("texts.csv", ["id,text", *rows]), "--to", "csv"]


def _ccg_command(data: Path, size: int) -> Job:
    return ["parse", "-i", lines_file("texts.txt", _sentences(data, size)), "--model", "ccg"]


def _parse(data: Path, size: int) -> Job:
    return lambda: drsparse.load().parse(_sentences(data, size))


def _document(data: Path, size: int) -> Job:
    text = " ".join(_sentences(data, size))
    return ["parse", "-i", lines_file("document.txt", [text]), "--to", "json"]


def _finetune_command(data: Path, size: int) -> Job:
    return ["finetune", own_examples(data, size), "-o", without("model"), "--steps", "20"]


def _finetune(data: Path, size: int) -> Job:
    return functools.partial(
        drsparse.finetune, own_examples(data, size), without("model"), steps=20
    )


def _generate_command(data: Path, size: int) -> Job:
    meanings = (parse.to("sbn") for parse in drsparse.load().parse(_sentences(data, size)))
    return ["generate", lines_file("meanings.sbn", meanings), f"--model={_GENERATOR}"]


CASES = [
    Case("drsparse parse", "sentences", 1, 1000, _parse_command),
    Case("drsparse parse (one document)", "sentences", 5, 1000, _document),
    Case("drsparse parse (CSV to CSV)", "sentences", 1, 1000, _table_command),
    Case("drsparse parse --model ccg", "sentences", 1, 1000, _ccg_command),
    Case("drsparse.load().parse", "sentences", 1, 1000, _parse),
    Case("drsparse finetune --steps 20", "examples", 10, 1000, _finetune_command),
    Case("drsparse.finetune(steps=20)", "examples", 10, 1000, _finetune),
]
if _GENERATOR:
    CASES.append(Case("drsparse generate", "meanings", 1, 30, _generate_command))
