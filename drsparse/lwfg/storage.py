"""The files: a lexicon or examples, a sublanguage, an ontology, and a saved grammar."""

import contextlib
import dataclasses
import json
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from drsparse.errors import DrsparseError
from drsparse.files import STANDARD_STREAM, display_name, read_text, shipped, split_lines, writing
from drsparse.lwfg import ontology_notation
from drsparse.lwfg.grammar import Grammar
from drsparse.lwfg.molecules import Molecule, Syntagma
from drsparse.lwfg.notation import Scanner, read_rule, read_syntagma
from drsparse.lwfg.ontology import Ontology
from drsparse.lwfg.rules import Rule
from drsparse.text.cells import cells

VERSION = 1
File = str | os.PathLike[str]
_TITLE = "drsparse lwfg grammar"
_SECTIONS = ("[rules]", "[lexicon]", "[ontology]")


class Line(NamedTuple):
    """A line of text, and the place that messages name it by."""

    text: str
    path: str | None = None
    number: int | None = None

    @contextlib.contextmanager
    def blamed(self) -> Iterator[None]:
        """Gives this line's place to an error that has none."""
        try:
            yield
        except DrsparseError as error:
            error.at(self.path, self.number)
            raise


class Phrase(NamedTuple):
    """A string of the sublanguage, with the category that it should parse as.

    A `molecule`, where there is one, keeps a parse with the wrong meaning from counting.
    """

    category: str
    line: Line
    molecule: Molecule | None = None


def example_file(name: str) -> Path:
    """Returns a file of the bundled example, such as its `lexicon` or its `definitions`."""
    return shipped("data") / "lwfg" / f"{name}.txt"


def read_lines(path: File) -> list[Line]:
    """Returns the lines of a file, but for blank ones and those that start with `#`."""
    return _content_lines(_normalised_text(path), display_name(path))


def read_syntagmas(path: File) -> tuple[Syntagma, ...]:
    """Reads a lexicon, or representative examples."""
    return _syntagmas(read_lines(path))


def read_phrases(path: File) -> list[Phrase]:
    """Reads a sublanguage: on each line a category, a tab and a string, or else a syntagma."""
    return [_phrase(line) for line in read_lines(path)]


def read_ontology(path: File) -> Ontology:
    """Reads an ontology as JSON, or as the lines that a saved grammar has."""
    text, name = _normalised_text(path), display_name(path)
    if not text.lstrip().startswith("{"):
        return _ontology(_content_lines(text, name))
    with Line(text, name).blamed():
        return ontology_notation.from_json(text)


def load(path: File | None = None, ontology: File | None = None) -> Grammar:
    """Reads a saved LWFG, by default the bundled example, with another `ontology` if given."""
    path = example_file("grammar") if path is None else path
    title, *lines = read_lines(path) or [Line("", display_name(path))]
    with title.blamed():
        _check_title(title.text)
    sections: dict[str, list[Line]] = {}
    section = None
    for line in lines:
        if line.text.strip().lower() in _SECTIONS:
            section = sections.setdefault(line.text.strip().lower(), [])
        elif section is None or re.fullmatch(r"\s*\[\w*\]\s*", line.text):
            with line.blamed():
                raise Scanner(line.text).expected(" or ".join(_SECTIONS))
        else:
            section.append(line)
    own = _ontology(sections["[ontology]"]) if "[ontology]" in sections else None
    return Grammar(
        tuple(map(_rule, sections.get("[rules]", ()))),
        _syntagmas(sections.get("[lexicon]", ())),
        own if ontology is None else read_ontology(ontology),
    )


def save(grammar: Grammar, path: File | None) -> None:
    """Writes a grammar as text, with its lexicon and ontology; to standard output for None."""
    lines = [f"{_TITLE} {VERSION}", "", "[rules]"]
    lines += [f"{rule}  # {rule.comment}" if rule.comment else str(rule) for rule in grammar.rules]
    lines += ["", "[lexicon]", *map(_format_entry, grammar.lexicon)]
    if grammar.ontology is not None:
        lines += ["", "[ontology]", *ontology_notation.format_rows(grammar.ontology)]
    with writing(path) as stream:
        print(*lines, sep="\n", file=stream)


def _normalised_text(path: File) -> str:
    """Returns a file's text with one spelling for each accented letter, as names must match."""
    text = unicodedata.normalize("NFC", read_text(path))
    if not text.strip() and path != STANDARD_STREAM:
        raise DrsparseError("is empty", path=path)
    return text


def _content_lines(text: str, path: str) -> list[Line]:
    lines = (Line(line, path, number) for number, line in enumerate(split_lines(text), 1))
    return [line for line in lines if line.text.strip() and line.text.lstrip()[0] != "#"]


def _check_title(text: str) -> None:
    title, _, version = " ".join(text.lower().split()).rpartition(" ")
    if title != _TITLE:
        raise DrsparseError(f"not a saved grammar, which starts with '{_TITLE} {VERSION}'")
    if version != str(VERSION):
        raise DrsparseError(f"has version {version}, and this drsparse reads {VERSION}; upgrade it")


def _syntagmas(lines: Iterable[Line]) -> tuple[Syntagma, ...]:
    syntagmas = []
    for line in lines:
        with line.blamed():
            read = read_syntagma(line.text)
        syntagmas.append(Syntagma(read.text, read.molecule, line.path, line.number))
    return tuple(syntagmas)


def _phrase(line: Line) -> Phrase:
    with line.blamed():
        if "=" in line.text and ":" in line.text:
            read = read_syntagma(line.text)
            return Phrase(read.molecule.category, line._replace(text=read.text), read.molecule)
        row = cells(line.text.strip(), "\t")
        if len(list(filter(None, row))) > 2:
            raise DrsparseError("expected a category, a tab and a string, but there are more tabs")
        scanner = Scanner("\t".join(row))
        category = scanner.take("a category")
        text = scanner.line[scanner.at :]
        if not (text.strip() and text[0].isspace()):
            raise scanner.expected("a tab and then a string")
    return Phrase(category, line._replace(text=text.strip()))


def _rule(line: Line) -> Rule:
    with line.blamed():
        return dataclasses.replace(read_rule(line.text), path=line.path, line=line.number)


def _ontology(lines: Iterable[Line]) -> Ontology:
    tables: dict[str, dict[str, Any]] = {}
    for line in lines:
        with line.blamed():
            ontology_notation.add_row(tables, ontology_notation.read_row(line.text))
    return Ontology(**tables)


def _format_entry(entry: Syntagma) -> str:
    """Returns a lexical entry's line, in JSON if its words would be taken for a comment or JSON."""
    if not re.search(r"^[\[{]|#", entry.text):
        return str(entry)
    head, body = str(entry.molecule).split(" : ")
    features = dict(re.findall(r"([^\[ ]+)=([^,\]]+)", head))
    head_object = {"cat": entry.molecule.category, **features}
    return json.dumps({"words": entry.text, "head": head_object, "body": body})
