"""The concept graph of a terminology.

Equal subgraphs are one vertex, and a fact that a concept inherits is stored only on its ancestor.
"""

import collections
import dataclasses
import functools
import json
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from drsparse.lwfg.facts import HOST, SUB, Facts, Vertex, replace

VERSION = 1
_SHAPES = {"concept": "box", "instance": "ellipse", "value": "plaintext"}


class Edge(NamedTuple):
    """A role, a property, or `sub`, which leads from a concept down to a kind of it."""

    source: str
    label: str
    target: str


class Description(NamedTuple):
    """A vertex's word, and its kind: `concept`, `instance` or `value`."""

    word: str
    kind: str


@dataclasses.dataclass(frozen=True)
class ConceptGraph:
    """The vertices and edges of a terminology.

    A vertex's id is like `#owl` for a concept, `#owl.1` for an instance, and `yes` for a value.
    """

    vertices: Mapping[str, Description]
    edges: tuple[Edge, ...]

    def targets(self, source: str, label: str) -> list[str]:
        """Returns the ids that edges with this label lead to from a vertex."""
        return self._neighbours.get((source, label, True), [])

    def sources(self, target: str, label: str) -> list[str]:
        """Returns the ids from which edges with this label lead to a vertex."""
        return self._neighbours.get((target, label, False), [])

    def to_json(self) -> str:
        vertices = [{"id": key, **value._asdict()} for key, value in self.vertices.items()]
        edges = [edge._asdict() for edge in self.edges]
        whole = {"version": VERSION, "vertices": vertices, "edges": edges}
        return json.dumps(whole, ensure_ascii=False, indent=1)

    def to_dot(self) -> str:
        lines = [f'"{key}" [shape={_SHAPES[kind]}]' for key, (_, kind) in self.vertices.items()]
        lines += [f'"{a}" -> "{b}" [label="{label}"]' for a, label, b in self.edges]
        return "digraph concepts {\n" + "".join(f"  {line};\n" for line in lines) + "}"

    @functools.cached_property
    def _neighbours(self) -> dict[tuple[str, str, bool], list[str]]:
        neighbours: dict[tuple[str, str, bool], list[str]] = {}
        for source, label, target in self.edges:
            neighbours.setdefault((source, label, True), []).append(target)
            neighbours.setdefault((target, label, False), []).append(source)
        return neighbours


def ancestors(concept: str, parents: Mapping[str, Iterable[str]]) -> list[str]:
    """Returns all that lies above `concept`, nearest first."""
    found = dict.fromkeys(parents.get(concept, ()))
    waiting = list(found)
    for one in waiting:
        new = [parent for parent in parents.get(one, ()) if parent not in found]
        found.update(dict.fromkeys(new))
        waiting += new
    return waiting


def build_graph(sentences: Iterable[Facts]) -> ConceptGraph:
    """Returns the graph of some sentences' facts, which does not depend on their order."""
    kinds, properties, statements = _most_general(list(sentences))
    ids: dict[Vertex, str] = {}
    vertices: dict[str, Description] = {}
    edges: list[Edge] = []
    counts: collections.Counter[str] = collections.Counter()

    def add(vertex: Vertex) -> str:
        if vertex in ids:
            return ids[vertex]
        key, kind = (vertex.word, "value") if vertex.is_value else (f"#{vertex.word}", "concept")
        if vertex.edges or vertex.clauses:
            counts[key] += 1
            key, kind = f"{key}.{counts[key]}", "instance"
        ids[vertex], vertices[key] = key, Description(vertex.word, kind)
        edges.extend([Edge(key, label, add(end)) for label, end in vertex.edges])
        for clause in vertex.clauses:
            add(replace(clause, HOST, vertex))
        return key

    for concept, parent in kinds:
        edges.append(Edge(add(Vertex(parent)), SUB, add(Vertex(concept))))
    for concept, label, end in properties:
        edges.append(Edge(add(Vertex(concept)), label, add(end)))
    for statement in statements:
        add(statement)
    return ConceptGraph(dict(sorted(vertices.items())), tuple(sorted(edges)))


def _most_general(
    sentences: list[Facts],
) -> tuple[list[tuple[str, str]], list[tuple[str, str, Vertex]], list[Vertex]]:
    """Returns the sorted kinds, properties and statements, without those that are inherited."""
    kinds = {kind for facts in sentences for kind in facts.kinds}
    properties = {one for facts in sentences for one in facts.properties}
    statements = {one for facts in sentences for one in facts.statements}
    parents: dict[str, list[str]] = {}
    for concept, parent in kinds:
        parents.setdefault(concept, []).append(parent)
    above = functools.cache(lambda concept: ancestors(concept, parents))

    def is_inherited(statement: Vertex) -> bool:
        return any(
            replace(statement, concept, Vertex(ancestor)) in statements
            for concept in _concepts(statement)
            for ancestor in above(concept.word)
        )

    return (
        sorted((c, p) for c, p in kinds if not any(p in above(other) for other in parents[c])),
        sorted(p for p in properties if not any((a, *p[1:]) in properties for a in above(p[0]))),
        sorted(statement for statement in statements if not is_inherited(statement)),
    )


def _concepts(vertex: Vertex) -> Iterator[Vertex]:
    for _, end in vertex.edges:
        yield from [end] if end == Vertex(end.word) else _concepts(end)
