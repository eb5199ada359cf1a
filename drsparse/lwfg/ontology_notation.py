"""Reads an ontology from JSON or from lines of text, and writes those lines."""

import dataclasses
from collections.abc import Iterator
from typing import Any

from drsparse.errors import DrsparseError, suggestion
from drsparse.json_text import load_json
from drsparse.lwfg.notation import NAME, Scanner
from drsparse.lwfg.ontology import Fillers, Ontology

_TABLES = {
    "class": "classes",
    "modifier": "modifiers",
    "frame": "frames",
    "preposition": "prepositions",
}
Row = tuple[str, str, Any]  # A table, a word, and what the table holds for it.


def read_row(line: str) -> Row:
    """Reads a line such as `frame eat : ag(animal) th(*)`."""
    scanner = Scanner(line)
    found = scanner.peek(NAME)
    if not found or found[0].lower() not in _TABLES:
        raise scanner.expected("'class', 'modifier', 'frame' or 'preposition'")
    kind, word = scanner.take("a kind").lower(), scanner.take("a word")
    scanner.need(":")
    value: Any
    if kind == "class":
        value = scanner.names()
    elif kind == "modifier":
        value = _role(scanner, 1)
    else:
        value = ()
        while scanner.peek(NAME):
            value += (_role(scanner, 1 if kind == "frame" else 2),)
            scanner.skip(",")
    scanner.finish("a comment")
    return _TABLES[kind], word, value


def add_row(tables: dict[str, dict[str, Any]], row: Row) -> None:
    """Adds a row to the tables of an ontology, and raises if its word has another row there."""
    table, word, value = row
    if tables.setdefault(table, {}).setdefault(word, value) != value:
        raise DrsparseError(f"{word!r} is among the {table} already; give it one line")


def format_rows(ontology: Ontology) -> Iterator[str]:
    """Yields the lines of an ontology, as `read_row` reads them."""
    for name, members in ontology.classes.items():
        yield f"class {name} : {' '.join(members)}"
    for word, row in ontology.modifiers.items():
        yield f"modifier {word} : {_format_role(*row)}"
    for kind, table in (("frame", ontology.frames), ("preposition", ontology.prepositions)):
        for word, rows in table.items():
            yield f"{kind} {word} : {' '.join(_format_role(*row) for row in rows)}"


def from_json(text: str) -> Ontology:
    import msgspec

    tables = load_json(text)
    for key in tables:
        if key.lower() not in _TABLES.values():
            raise DrsparseError(f"unknown table {key!r}{suggestion(key, _TABLES.values())}")
    tables = {key.lower(): table for key, table in tables.items()}
    for key, table in tables.items():
        if not isinstance(table, dict):
            raise DrsparseError(f"expected {key!r} to be an object")
        for word, value in table.items():
            try:  # Row by row, to name the word. What is read must also be fit to be saved.
                one = msgspec.convert({key: {word: value}}, Ontology)
                table[word] = dataclasses.asdict(one)[key][word]
                if read_row(next(format_rows(one))) != (key, word, table[word]):
                    raise DrsparseError("a name cannot hold spaces or punctuation")
            except (msgspec.ValidationError, DrsparseError) as error:
                raise DrsparseError(f"{word!r} of the {key}: {error.args[0]}") from None
    return Ontology(**tables)


def _role(scanner: Scanner, lists: int) -> tuple[Any, ...]:
    """Reads a role and so many bracketed lists of fillers, as in `ag(animal)`."""
    if (found := scanner.peek(NAME)) and found[0][0].isupper():
        raise scanner.fault("a role starts in lower case, since a capital marks a variable")
    row: list[str | Fillers] = [scanner.take("a role")]
    for _ in range(lists):
        scanner.need("(")
        row.append(None if scanner.skip("*") else scanner.names())
        scanner.need(")")
    return tuple(row)


def _format_role(role: str, *lists: Fillers) -> str:
    return role + "".join(f"({'*' if names is None else ' '.join(names)})" for names in lists)
