"""The graph of SBN in Penman notation, as the PMB's scorer gives it to Smatch.

    # ::snt Miep sleeps.
    (b1 / "box"
        :member (x1 / "cat.n.01"
            :Name "Miep")
        :member (e1 / "sleep.v.01"
            :Agent x1))

A Penman graph is connected, so a box that no relation opens hangs from the first by `:unlinked`.
So does one that would be nested too deeply, as in a discourse of a hundred sentences.

UD-Boxer's graphs are read too. There a concept is `(s0 / "synset" :lemma "cat" :pos "n")`, with or
without its `:sense`, and a constant is a node.
"""

import collections
import itertools
import logging
import re
from collections.abc import Iterator
from typing import Any

import penman

from drsparse.errors import DrsparseError, LimitError
from drsparse.formats.entry import Entry
from drsparse.formats.escapes import percent_encoded
from drsparse.formats.lines import one_line
from drsparse.formats.pmb.sbn_syntax import format_concept, split_concept
from drsparse.logic.clausal.clauses import Clause, Clauses, Dialect, is_constant, quoted, unquoted
from drsparse.logic.clausal.signatures import SBN_INVERSE_ROLES, SIGNATURES
from drsparse.logic.sbn.sbn_graph import BOX, MEMBER, to_graph
from drsparse.logic.sbn.sbn_shaping import losses as losses
from drsparse.logic.sbn.sbn_shaping import to_sbn
from drsparse.logic.syntax.cursor import MAX_DEPTH

_UNLINKED, _EMPTY = "unlinked", "()"
_SYMBOLS = {symbol.lower(): symbol for symbol in SIGNATURES[Dialect.SBN]}
_BRACKET = re.compile(r'"(?:[^"\\\n]|\\.)*"|([()])')
_NEXT_FIELD = r"\s::[\w-]+(?:\s|$)"
_FIELD = re.compile(rf"::(snt)\s(.+)|::(id)\s(.+?)(?={_NEXT_FIELD}|$)")  # A text may hold `::`.
_SPLIT_LABELS = frozenset({"sense", "synset"})
_CONCEPT_PARTS = ("lemma", "pos", "sense")
_ALIGNMENT = re.compile(r"~(?:[a-z]\.?)?[0-9]+(?:,[0-9]+)*$")

# It would print a missing target, which the reader reports as a fault with its line.
logging.getLogger("penman").addHandler(logging.NullHandler())


def read(text: str) -> Iterator[Entry]:
    """Yields each graph. One ends at a blank line, or with the line that closes its brackets."""
    lines: list[str] = []
    metadata: dict[str, str] = {}
    depth = deepest = 0
    for number, line in enumerate(f"{text}\n".split("\n"), 1):
        if not lines and line.lstrip().startswith(("#", "%")):
            metadata.update(
                (field[1] or field[3], field[2] or field[4])
                for field in _FIELD.finditer(line.strip())
            )
        elif lines or line.strip():
            lines.append(line)
            for bracket in filter(None, _BRACKET.findall(line)):
                depth += 1 if bracket == "(" else -1
                deepest = max(deepest, depth)
            if depth <= 0 or not line.strip():
                yield _entry("\n".join(lines).rstrip(), number + 1 - len(lines), deepest, metadata)
                lines, metadata, depth, deepest = [], {}, 0, 0


def _entry(source: str, line: int, depth: int, metadata: dict[str, str]) -> Entry:
    meaning, fault = Clauses(), None
    try:
        if depth > MAX_DEPTH:
            raise LimitError(f"the graph is nested more than {MAX_DEPTH} levels deep")
        if source.strip() != _EMPTY:
            meaning = _to_clauses(_parse(source, line))
    except DrsparseError as error:
        fault = error.at(line=line)
    return Entry(meaning, line, metadata.get("snt"), fault, metadata.get("id"))


def _parse(source: str, line: int) -> Any:
    try:
        # Brackets around it all, so that whatever follows the graph is not passed over.
        _, branches = penman.parse(f"(_ :_\n{source}\n)").node
    except penman.DecodeError as error:
        lines = source.split("\n")
        row = min(max(0, (error.lineno or 0) - 2), len(lines) - 1)
        raise DrsparseError(f"not a Penman graph: {error.message}", line=line + row) from None
    if len(branches) != 1 or not isinstance(branches[0][1], tuple):
        raise DrsparseError("expected one graph, in brackets")
    return branches[0][1]


def _unquote(atom: str) -> str:
    return re.sub(r'\\(["\\])', r"\1", unquoted(atom)) if is_constant(atom) else atom


def _walk(node: Any, labels: dict[str, str], edges: list[tuple[str, str, str]]) -> None:
    """Adds the label of each node of a Penman tree to `labels`, and its edges to `edges`."""
    name, branches = node
    if name in labels:
        raise DrsparseError(f"the node {name} is defined twice")
    if not branches or branches[0][0] != "/" or branches[0][1] is None:
        raise DrsparseError(f"the node {name or '()'} has no label")
    labels[name] = _unquote(_ALIGNMENT.sub("", branches[0][1]))
    for role, target in branches[1:]:
        if target is None:
            raise DrsparseError(f"{role} has no target")
        role, end = _ALIGNMENT.sub("", role[1:]), target[0] if isinstance(target, tuple) else target
        if not role.removesuffix("-of"):
            raise DrsparseError(f"a role of {name} has no name")
        edges.append((name, role, _ALIGNMENT.sub("", end or "")))
        if isinstance(target, tuple):
            _walk(target, labels, edges)


def _join_concepts(
    labels: dict[str, str], edges: list[tuple[str, str, str]]
) -> list[tuple[str, str, str]]:
    """Labels each node that has its concept in parts, and returns the other edges."""
    parts: dict[str, dict[str, str]] = collections.defaultdict(dict)
    others = []
    for source, role, target in edges:
        if role in _CONCEPT_PARTS and labels[source] in _SPLIT_LABELS:
            parts[source][role] = labels.get(target) or _unquote(target)
        else:
            others.append((source, role, target))
    for name, found in parts.items():
        labels[name] = ".".join(({"sense": "00"} | found).get(key, "") for key in _CONCEPT_PARTS)
        if not split_concept(labels[name]):
            raise DrsparseError(f'{name} needs a :lemma, and a :pos such as "n"')
    return others


def _to_clauses(tree: Any) -> Clauses:
    labels: dict[str, str] = {}
    written: list[tuple[str, str, str]] = []
    _walk(tree, labels, written)
    if not _SPLIT_LABELS.isdisjoint(labels.values()):
        written = _join_concepts(labels, written)
    names = {target for _, role, target in written if role == "Name"}  # One may be called Box.
    boxes = dict.fromkeys(
        name
        for name, label in labels.items()
        if label.lower() == BOX and not (name in names and name.startswith("c"))
    )
    concepts = {name: parts for name, label in labels.items() if (parts := split_concept(label))}
    homes: dict[str, str] = {}
    edges = []
    for source, role, target in map(_oriented, written):
        if source not in boxes and source not in concepts:
            label = labels.get(source, source)
            raise DrsparseError(f"{label!r} is neither a box nor a concept such as cat.n.01")
        if role == MEMBER:
            if source not in boxes or target not in concepts or target in homes:
                raise DrsparseError(f"{target} must be a concept, and a member of one box")
            homes[target] = source
        elif target not in boxes and target not in concepts:
            target = quoted(labels.get(target) or _unquote(target))
        elif source in boxes and target in concepts:
            raise DrsparseError(f"only :member leads from a box to a concept, not :{role}")
        edges.append((source, role, target))
    for name, label in labels.items():
        if name not in homes and (name in concepts or not boxes):
            raise DrsparseError(f"{label} is in no box")
    clauses: list[Clause] = []
    for source, role, target in edges:
        if role == MEMBER:
            lemma, sense, _ = concepts[target]
            clauses += Clause(source, "REF", (target,)), Clause(source, lemma, (sense, target))
        elif source in concepts:
            clauses.append(Clause(homes[source], role, (source, target)))
        elif role != _UNLINKED:
            clauses.append(Clause(source, role, (target,)))
    return Clauses(tuple(clauses), Dialect.SBN, boxes=tuple(boxes))


def _oriented(edge: tuple[str, str, str]) -> tuple[str, str, str]:
    """Returns an edge with its role spelt as in SBN.

    SBN has inverses of six roles only, so for any other `-of` role the two ends swap.
    """
    source, role, target = edge
    base = role[:-3] if role.lower().endswith("-of") else role
    symbol = base if base in SIGNATURES[Dialect.SBN] else _SYMBOLS.get(base.lower(), base)
    if base == role:
        return source, symbol, target
    if f"{symbol}Of" in SBN_INVERSE_ROLES:
        return source, f"{symbol}Of", target
    return target, symbol, source


def entry_losses(entry: Entry) -> Iterator[str]:
    """Yields what Penman's metadata cannot keep of an entry."""
    if entry.id and re.search(_NEXT_FIELD, entry.id):
        yield "what follows :: in an id"


def format_entry(entry: Entry) -> str:
    """Returns one graph, under its text and id."""
    fields = (("id", entry.id), ("snt", entry.text))
    header = [f"# ::{key} {one_line(value)}" for key, value in fields if value and value.strip()]
    meaning = to_sbn(entry.meaning).meaning
    graph = penman.format(penman.Tree(_tree(meaning)), indent=4) if meaning.clauses else _EMPTY
    return "\n".join([*header, graph])


def _tree(meaning: Clauses) -> Any:
    """Returns the Penman tree of clauses that have SBN's shape.

    Each concept is defined in its box, so the order of SBN is kept and nesting stays low.
    """
    graph = to_graph(meaning)
    outgoing = collections.defaultdict(list)
    for edge in graph.edges:
        outgoing[edge.source].append(edge)
    concepts = {e.target: format_concept(e.clause) for e in graph.edges if e.label == MEMBER}
    defined: set[str] = set()

    def variable(name: str) -> str:
        return percent_encoded(name, r'["()/:~#]')

    def is_new_box(name: str) -> bool:
        return name not in concepts and name not in defined

    def node(name: str, depth: int) -> Any:
        defined.add(name)
        branches = [("/", _string(concepts.get(name, BOX)))]
        for _, label, target, _ in outgoing[name]:
            role = f":{label[:-2]}-of" if label in SBN_INVERSE_ROLES else f":{label}"
            if is_constant(target):
                branches.append((role, _string(unquoted(target))))
            elif label == MEMBER or (is_new_box(target) and depth < MAX_DEPTH - 1):
                branches.append((role, node(target, depth + 1)))
            else:
                branches.append((role, variable(target)))
        return variable(name), branches

    pointed_at = {edge.target for edge in graph.edges}
    first, *others = sorted(meaning.boxes, key=pointed_at.__contains__)
    top = node(first, 1)
    for box in itertools.filterfalse(defined.__contains__, others):
        top[1].append((f":{_UNLINKED}", node(box, 2)))
    return top


def _string(text: str) -> str:
    return quoted(re.sub(r'["\\]', r"\\\g<0>", text))
