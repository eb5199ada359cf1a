"""CCG, ULF, LWFG and entailment.

The ULF tools get the whole corpus, and its parser gets PMB sentences, which it never saw. The LWFG
gets the medical grammar with any number of new terms. The CCG model is a log-linear one that has
learned from 30 GMB documents, and it gets other documents.
"""

import functools
import io
import itertools
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import drsparse
from benchmarks.timing.case import Case, Job, lines_file, repeated
from drsparse import lwfg, ulf
from drsparse.ccg import formats
from drsparse.ccg.composition import compose
from drsparse.ccg.dependencies import dependencies
from drsparse.inference.pairs import read_pairs
from drsparse.logic.discourse import resolve_discourse

_Prepare = Callable[[Path, int], Job]
_LWFG_FILES = {
    "examples": "examples.jsonl",
    "sublanguage": "sublanguage.tsv",
    "ontology": "ontology.json",
}
_TRAINING_DOCUMENTS, _DOCUMENTS = 30, 80


def _each(function: Callable[[Any], object], inputs: Callable[[Path, int], list[Any]]) -> _Prepare:
    def prepare(data: Path, size: int) -> Job:
        items = inputs(data, size)
        return lambda: list(map(function, items))

    return prepare


def _sentences(data: Path, size: int) -> list[str]:
    lines = (data / "ccg" / "train.conll").read_text("utf-8").splitlines()
    texts = (line.partition(" = ")[2] for line in lines if line.startswith("# raw sent"))
    return repeated(texts, size)


def _rows(data: Path, size: int) -> list[list[str]]:
    files = (data / "ulf" / f"{split}.json" for split in ("dev", "train"))
    return repeated((row for file in files for row in json.loads(file.read_bytes())), size)


def _corpus(data: Path, size: int) -> Path:
    return lines_file("ulfs.json", [json.dumps(_rows(data, size))])


def _ulfs(data: Path, size: int) -> list[Any]:
    return [ulf.read(row[2]) for row in _rows(data, size)]


def _long_ulf(data: Path, size: int) -> Path:
    """One ULF whose every sentence has a fault."""
    sentences = " ".join(f"(dog{number}.n (past bark.v))" for number in range(size))
    return lines_file("long.ulf", [f"(multi-sent {sentences})"])


def _on_ulfs(action: str, file: Callable[[Path, int], Path] = _corpus) -> _Prepare:
    return lambda data, size: ["ulf", action, file(data, size)]


def _ulf_grammar(data: Path) -> Path:
    if not (path := Path("grammar.json")).exists():
        rows = json.loads((data / "ulf" / "train.json").read_bytes())
        ulf.GrammarParser.learn((row[1], ulf.read(row[2])) for row in rows).save(path)
    return path


def _ulf_parse_command(data: Path, size: int) -> Job:
    texts = lines_file("texts.txt", _sentences(data, size))
    return ["ulf", "parse", "--model", _ulf_grammar(data), "-i", texts]


def _ulf_parse_long(data: Path, size: int) -> Job:
    words = " and ".join(text.rstrip(".?!") for text in _sentences(data, size)).split()
    return functools.partial(ulf.load(_ulf_grammar(data)).parse, " ".join(words[:size]))


def _ulf_score_command(data: Path, size: int) -> Job:
    """Each prediction is its gold ULF with the tenses and articles swapped for others."""
    swaps = {"(pres ": "(past ", "the.d": "a.d", "(plur ": "(mod-n "}
    texts = (ulf.write(tree) for tree in _ulfs(data, size))
    wrong = (functools.reduce(lambda t, s: t.replace(*s), swaps.items(), text) for text in texts)
    return ["ulf", "score", lines_file("predicted.ulf", wrong), _corpus(data, size)]


def _terms(size: int) -> list[str]:
    return [f"fever{number}" for number in range(size)]


def _lexicon(data: Path, size: int) -> Path:
    own = (data / "lwfg" / "lexicon.jsonl").read_text("utf-8").splitlines()
    model = next(line for line in own if '"hepatitis b"' in line)
    new = (model.replace("hepatitis b", t).replace("hepatitisB", t) for t in _terms(size))
    return lines_file("lexicon.jsonl", [*own, *new])


def _definitions(data: Path, size: int) -> list[str]:
    lines = (data / "lwfg" / "definitions.txt").read_text("utf-8").splitlines()
    bodies = (line[line.index(" is ") :] for line in lines if line.startswith("hepatitis "))
    return [term + body for term, body in zip(_terms(size), itertools.cycle(bodies))]


def _lwfg_grammar(data: Path, size: int) -> Path:
    if not (path := Path(f"grammar-{size}.txt")).exists():
        files = {name: data / "lwfg" / file for name, file in _LWFG_FILES.items()}
        lwfg.save(lwfg.learn(_lexicon(data, size), **files), path)
    return path


def _lwfg_learn(data: Path, size: int) -> Job:
    flags = (f"--{name}={data / 'lwfg' / file}" for name, file in _LWFG_FILES.items())
    return ["lwfg", "learn", "--lexicon", _lexicon(data, size), *flags]


def _lwfg_parse(data: Path, size: int) -> Job:
    texts = lines_file("definitions.txt", _definitions(data, size))
    return ["lwfg", "parse", "-g", _lwfg_grammar(data, size), "-i", texts]


def _lwfg_generate(data: Path, size: int) -> Job:
    grammar = lwfg.load(path := _lwfg_grammar(data, size))
    bodies = (str(lwfg.parse(grammar, text, "s").readings[0]) for text in _definitions(data, size))
    return ["lwfg", "generate", "-g", path, "-i", lines_file("bodies.txt", bodies)]


def _lwfg_ask(data: Path, size: int) -> Job:
    rows = (data / "lwfg" / "questions.tsv").read_text("utf-8").splitlines()
    questions = lines_file("questions.txt", (row.split("\t")[0] for row in rows))
    told = ["--definitions", lines_file("definitions.txt", _definitions(data, size))]
    return ["lwfg", "ask", "-g", _lwfg_grammar(data, size), *told, "-i", questions]


def _pairs(data: Path, size: int) -> list[tuple[str, str]]:
    pairs = read_pairs(str(data / "nli" / "SICK_train.txt"))
    return [pair[:2] for pair in pairs[::-10][:size]]


def _entail_command(data: Path, size: int) -> Job:
    return ["entail", "-i", lines_file("pairs.tsv", map("\t".join, _pairs(data, size)))]


def _entail_long(data: Path, size: int) -> Job:
    pairs = _pairs(data, size)
    *premises, hypothesis = drsparse.load().parse([*(f"{p}." for p, _ in pairs), pairs[0][1]])
    return lambda: str(drsparse.entail(premises, hypothesis, confidence=0))


def _records(data: Path, size: int) -> list[formats.Record]:
    """The derivations to learn from come first, and are kept in a file of their own."""
    paths = Path("train.der.xml"), Path("rest.derivation")
    if not paths[1].exists():
        from drsparse.corpora.archive import read_files

        files = read_files(data / "gmb" / "gmb-1.0.0.tar.xz", lambda n: n.endswith("der.xml"))
        for path, count in zip(paths, (_TRAINING_DOCUMENTS, _DOCUMENTS), strict=True):
            texts = (content.decode() for _, content in itertools.islice(files, count))
            records = (r for text in texts for r in formats.read_string(text) if r.derivation)
            with path.open("w", encoding="utf-8") as stream:
                formats.write(records, formats.by_extension(path) or "", stream)
    return list(itertools.islice(formats.read_file(paths[1]), size))


def _trees(data: Path, size: int) -> list[Any]:
    return [record.derivation for record in _records(data, size)]


def _read_derivations(notation: str, data: Path, size: int) -> Job:
    formats.write(_records(data, size), notation, stream := io.StringIO())
    return lambda: list(formats.read_string(stream.getvalue()))


def _write_derivations(notation: str, data: Path, size: int) -> Job:
    return functools.partial(formats.write, _records(data, size), notation, io.StringIO())


def _resolve(data: Path, size: int) -> Job:
    terms = [compose(tree, as_sentence=True) for tree in _trees(data, size)]
    return functools.partial(resolve_discourse, terms)


def _first_formulas(tree: Any) -> object:
    return ulf.deindex(next(ulf.readings(tree)))


CASES = [
    Case("drsparse ulf check", "ULFs", 1, 150, _on_ulfs("check")),
    Case("drsparse ulf check (one ULF)", "faults", 1, 150, _on_ulfs("check", _long_ulf)),
    Case("drsparse ulf english", "ULFs", 1, 150, _on_ulfs("english")),
    Case("drsparse ulf scope", "ULFs", 1, 50, _on_ulfs("scope")),
    Case("drsparse ulf infer", "ULFs", 1, 150, _on_ulfs("infer")),
    Case("drsparse ulf score", "ULFs", 1, 100, _ulf_score_command),
    Case("drsparse ulf learn", "sentences", 1, 100, _on_ulfs("learn")),
    Case("drsparse ulf parse", "sentences", 1, 50, _ulf_parse_command),
    Case("ulf.load().parse (one sentence)", "words", 3, 11, _ulf_parse_long),
    Case("ulf.expand", "ULFs", 1, 150, _each(ulf.expand, _ulfs)),
    Case("ulf.normalise", "ULFs", 1, 150, _each(ulf.normalise, _ulfs)),
    Case("ulf.deindex, of a first reading", "ULFs", 1, 50, _each(_first_formulas, _ulfs)),
    Case("drsparse lwfg learn", "new words", 1, 1000, _lwfg_learn),
    Case("drsparse lwfg parse", "definitions", 1, 100, _lwfg_parse),
    Case("drsparse lwfg generate", "definitions", 1, 100, _lwfg_generate),
    Case("drsparse lwfg ask (20 questions)", "definitions", 1, 100, _lwfg_ask),
    Case("drsparse entail", "pairs", 1, 30, _entail_command),
    Case("drsparse.entail, with its grounds", "parsed premises", 1, 4, _entail_long),
    *(
        Case(
            f"ccg.formats.{verb} ({notation})", "derivations", 1, 30, functools.partial(f, notation)
        )
        for verb, f in (("read_string", _read_derivations), ("write", _write_derivations))
        for notation in ("auto", "derivation", "der-xml", "pmb-ccg")
    ),
    Case("ccg.composition.compose", "derivations", 1, 30, _each(compose, _trees)),
    Case("ccg.dependencies.dependencies", "derivations", 1, 30, _each(dependencies, _trees)),
    Case("logic.discourse.resolve_discourse", "sentences", 1, 30, _resolve),
]
