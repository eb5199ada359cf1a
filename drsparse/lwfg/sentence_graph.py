"""Reduces a reading to a graph of its concepts and the roles between them."""

import dataclasses
from typing import NamedTuple

from drsparse.errors import DrsparseError
from drsparse.lwfg.coordination import CONJUNCTIONS, MODALITY, Coordinations, flattened
from drsparse.lwfg.molecules import Body, Molecule, Term
from drsparse.lwfg.ontology import PRONOUNS, UNKNOWN

_GRAMMATICAL = ("det", "nr", "tense", "vft", "voice", "and", "but")
_RAISED, _COMPLEMENT = "no_ag", "prop"


@dataclasses.dataclass(eq=False)
class Node:
    """What one sentence says of one variable.

    Attributes:
        word: Its concept, from an `isa` triple.
        name: The term that it is called by, from a `name` triple.
        is_unknown: Whether it is what a question asks for.
        edges: Each role or property, with the node or the value that it leads to.
    """

    word: str | None = None
    name: str | None = None
    is_unknown: bool = False
    edges: list[tuple[str, "Node | str"]] = dataclasses.field(default_factory=list)

    def targets(self, label: str | None = None) -> list["Node"]:
        return [t for own, t in self.edges if isinstance(t, Node) and label in (None, own)]


class SentenceGraph(NamedTuple):
    """The nodes of a sentence, and those among them that head it."""

    nodes: list[Node]
    roots: list[Node]


def sentence_graph(reading: Molecule) -> SentenceGraph:
    """Returns the graph of a reading, whose slots must be filled.

    Grammatical triples, such as tense, and raising verbs are dropped. An edge of a coordination is
    given to each of its members.
    """
    body = flattened(reading).body
    groups = Coordinations(body)
    nodes = _nodes(body, groups)
    tensed = {concept for concept, label, _ in body if label in ("tense", "mod")}
    for at, (concept, label, value) in enumerate(body):
        if not isinstance(label, str):
            raise DrsparseError("a slot has no role; the concept graph needs an ontology")
        if label in (*_GRAMMATICAL, "isa", "name"):
            continue
        sources, targets = groups.concepts(concept, at), groups.values(value, at)
        if label in CONJUNCTIONS:
            sources, targets = [concept], [value]
        elif label in MODALITY:  # In "can swim and dive", the bare verb shares the auxiliary.
            sources += [one for one in groups.concepts(concept, len(body)) if one not in tensed]
        ends = [one if isinstance(one, str) else nodes.get(one) for one in targets]
        for node in filter(None, map(nodes.get, sources)):
            node.edges += [(label, end) for end in ends if end and end is not node]
    head = dict(reading.head).get("head", body[0][0])
    roots = [nodes[one] for one in groups.concepts(head, len(body)) if one in nodes]
    result = SentenceGraph(list(nodes.values()), roots)
    for node in nodes.values():
        if node.targets(_RAISED) and node.targets(_COMPLEMENT):
            _lower(node, result)
    return result


def _nodes(body: Body, groups: Coordinations) -> dict[Term, Node]:
    """Returns a node for each variable that a word describes. A passive's silent agent has none."""
    nodes: dict[Term, Node] = {}
    for at, (concept, label, value) in enumerate(body):
        if label in ("isa", "name") and isinstance(concept, int) and isinstance(value, str):
            if label == "name":
                nodes.setdefault(concept, Node()).name = value
            elif value == UNKNOWN:
                nodes.setdefault(concept, Node()).is_unknown = True
            elif value not in PRONOUNS:
                for member in groups.concepts(concept, at):
                    node = nodes.setdefault(member, Node())
                    node.word = node.word or value
    return nodes


def _lower(verb: Node, within: SentenceGraph) -> None:
    """Replaces a raising verb, such as *tend*, by its complements."""
    complements = verb.targets(_COMPLEMENT)
    for complement in complements:
        complement.edges += [edge for edge in verb.edges if edge[0] not in (_RAISED, _COMPLEMENT)]
    within.nodes.remove(verb)
    for node in within.nodes:
        moved = [(label, one) for label, end in node.edges if end is verb for one in complements]
        node.edges = [edge for edge in node.edges if edge[1] is not verb] + moved
    if verb in within.roots:
        within.roots.remove(verb)
        within.roots.extend(complements)
