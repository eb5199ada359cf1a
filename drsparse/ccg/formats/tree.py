"""Derivations as text trees: a node a line, with its rule or word, its category and its term."""

import re
from collections.abc import Iterator

from drsparse.ccg.categories import parse_category
from drsparse.ccg.composition import annotate
from drsparse.ccg.derivations import LEXICAL, Derivation
from drsparse.ccg.formats.records import Builder, Record
from drsparse.errors import DrsparseError
from drsparse.files import split_lines
from drsparse.formats.lines import one_line
from drsparse.formats.term import STRING, format_term, parse_term, quote, unquote

_NODE = re.compile(
    rf"(?P<indent>(?:[│\s]\s\s)*[├└]─\s)?(?:(?P<word>{STRING})|(?P<rule>[a-z]+))\s+(?P<category>\S+)"
    r"(?:\s+=\s(?P<term>.*))?"
)
_INDENT = 3


def format_tree(derivation: Derivation) -> str:
    """Returns a derivation as an indented tree, with the term of each node."""
    return "\n".join(_lines(annotate(derivation), "", ""))


def _lines(node: Derivation, first: str, rest: str) -> Iterator[str]:
    term = f" = {format_term(node.term)}" if node.term else ""
    yield f"{first}{node.rule if node.children else quote(node.word)} {node.category}{term}"
    for place, child in enumerate(node.children, 1):
        branch, stem = ("└─ ", "   ") if place == len(node.children) else ("├─ ", "│  ")
        yield from _lines(child, rest + branch, rest + stem)


def format_record(record: Record) -> str:
    """Returns a line with the record's id, and its tree below."""
    tree = f"{format_tree(record.derivation)}\n" if record.derivation else ""
    return f"ID {one_line(record.id)}\n{tree}"


def read(text: str) -> Iterator[Record]:
    """Yields a record for each tree, and an empty one for each `ID` line that has none."""
    builder, name, count = Builder(), None, 0
    for number, line in enumerate([*map(str.rstrip, split_lines(text)), "ID end"], 1):
        if not line or line.lstrip().startswith(("#", "%")):
            continue
        try:
            match, is_header = _NODE.fullmatch(line), line.split()[0] == "ID"
            if not match and not is_header:
                raise DrsparseError("expected a rule or a quoted word, and then a category")
            depth = len(match["indent"] or "") // _INDENT if match else 0
            while len(builder.open_nodes) > depth:
                if root := builder.close():
                    yield Record(name or str(count + 1), root)
                    name, count = None, count + 1
            if len(builder.open_nodes) < depth:
                raise DrsparseError("the node is indented further than a child of the one above")
            if match:
                builder.open(_node(match))
                continue
        except DrsparseError as error:
            error.column = None  # It would count from the start of the term.
            raise error.at(line=min(number, len(split_lines(text)))) from None
        if name:
            yield Record(name)
        name = line.removeprefix("ID").strip()


def _node(match: re.Match[str]) -> Derivation:
    term = parse_term(match["term"]) if match["term"] else None
    word, category = unquote(match["word"] or '""'), parse_category(match["category"])
    return Derivation(match["rule"] or LEXICAL, category, (), word, (), term)
