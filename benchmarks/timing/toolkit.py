"""Reading, converting, checking, scoring and viewing, on gold sets and on published outputs.

The files hold many meanings. The cases of "one meaning" show how time grows within a meaning.
"""

import functools
import lzma
import re
import warnings
from collections.abc import Callable
from pathlib import Path

import drsparse
from benchmarks.timing.case import Case, Job, lines_file, repeated
from drsparse.formats import read_string

_GRAPHS = "sbn/dev-de.byt5.sbn", "sbn/dev-de.gold.sbn"


def _lines(path: Path) -> list[str]:
    return path.read_text("utf-8").splitlines()


def _silver(data: Path, size: int) -> list[str]:
    """Returns lines of Italian silver SBN that can be read."""
    packed = (data / "pmb/5.1.0/seq2seq/it/train/silver.sbn.xz").read_bytes()
    lines = lzma.decompress(packed).decode().splitlines()[:size]
    entries = read_string("\n".join(lines), "sbn")
    return repeated((lines[entry.line - 1] for entry in entries if not entry.fault), size)


def _file(data: Path, size: int) -> Path:
    return lines_file("silver.sbn", _silver(data, size))


def _graphs(data: Path, size: int) -> list[Path]:
    paths = (data / "pmb/oracles" / name for name in _GRAPHS)
    return [lines_file(path.name, repeated(_lines(path), size)) for path in paths]


def _clauses(data: Path, size: int) -> list[Path]:
    files = []
    for name in ("oracles/clf/dev.boxer.txt", "2.2.0/en/gold/dev.txt"):
        blocks = re.split(r"\n\s*\n", (data / "pmb" / name).read_text("utf-8").strip())
        files.append(lines_file(Path(name).name, (f"{b}\n" for b in repeated(blocks, size))))
    return files


def _discourse(data: Path, size: int) -> str:
    """Returns one meaning, in which each sentence continues the last."""
    meanings = (line.rpartition("\t")[2] for line in _lines(data / "pmb/oracles" / _GRAPHS[1]))
    plain = (meaning for meaning in meanings if not {"<", ">"} & set(meaning))
    return " CONTINUATION <1 ".join(repeated(plain, size))


def _one(data: Path, size: int) -> Path:
    return lines_file("one.sbn", [_discourse(data, size)])


def _one_as_clauses(data: Path, size: int) -> Path:
    warnings.simplefilter("ignore")
    return lines_file("one.clf", [drsparse.convert(_discourse(data, size), "clf", "sbn")])


def _command(words: str, files: Callable[[Path, int], Path | list[Path]], large: int) -> Case:
    def prepare(data: Path, size: int) -> Job:
        name, *options = words.partition(" (")[0].split()
        made = files(data, size)
        return [name, *(made if isinstance(made, list) else [made]), *options]

    unit = "sentences" if "one meaning" in words else "meanings"
    return Case(f"drsparse {words}", unit, 10, large, prepare)


def _read(data: Path, size: int) -> Job:
    return functools.partial(drsparse.read, _file(data, size))


def _read_one(data: Path, size: int) -> Job:
    return functools.partial(drsparse.read_one, _discourse(data, size))


def _write(data: Path, size: int) -> Job:
    return functools.partial(drsparse.write, drsparse.read(_file(data, size)), "silver.json")


def _convert(data: Path, size: int) -> Job:
    return functools.partial(drsparse.convert, "\n".join(_silver(data, size)), "penman")


def _table(data: Path, size: int) -> Job:
    return functools.partial(drsparse.table, drsparse.read(_file(data, size)))


def _score(data: Path, size: int) -> Job:
    return functools.partial(drsparse.score, *_graphs(data, size))


CASES = [
    _command("convert --to clf", _file, 1000),
    _command("convert --to box", _file, 1000),
    _command("convert --to fol", _file, 1000),
    _command("convert --to csv", _file, 1000),
    _command("convert --to svg", _file, 100),
    _command("convert --to fol (one meaning)", _one, 200),
    _command("convert --to svg-graph (one meaning)", _one, 200),
    _command("convert --to sbn (one meaning)", _one_as_clauses, 200),
    _command("check", _file, 1000),
    _command("check (one meaning)", _one_as_clauses, 200),
    _command("score (SBN)", _graphs, 1000),
    _command("score (clauses)", _clauses, 1000),
    _command("score --by-kind --ngrams --interval", _graphs, 500),
    _command("view -o report.html", _graphs, 500),
    Case("drsparse.read", "meanings", 10, 1000, _read),
    Case("drsparse.read_one", "sentences", 1, 1000, _read_one),
    Case("drsparse.write", "meanings", 10, 1000, _write),
    Case("drsparse.convert", "meanings", 10, 1000, _convert),
    Case("drsparse.table", "meanings", 10, 1000, _table),
    Case("drsparse.score", "meanings", 10, 1000, _score),
]
