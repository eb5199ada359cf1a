"""Puts in the negations and modals that the words call for and the parse lacks."""

from drsparse.inference.graph import Graph
from drsparse.inference.roles import ATTRIBUTE
from drsparse.inference.words import (
    AUXILIARIES,
    CONJUNCTIONS,
    DETERMINERS,
    NEGATIVES,
    RELATIVES,
    UNIVERSALS,
)
from drsparse.logic.clauses import Clause

NEGATION = "NEGATION"
_PLAIN = AUXILIARIES | DETERMINERS | RELATIVES  # Words that bring no negation.
_GAP = 4  # The most words from `and` to the `not` of its clause.


def drop_unlicensed(graph: Graph) -> None:
    """The parser may negate a box at a word such as `a`, in a text with no cause for it."""
    if (NEGATIVES | UNIVERSALS | {"any", "both", "if", "or", "without"}) & {*graph.words}:
        return
    verbs = (concept for concept in graph.concepts if concept.pos == "v")
    is_progressive = any(graph.before(verb.word) in {"is", "being"} for verb in verbs)
    for box, at in graph.openers.items():
        clause = next(clause for clause in graph.structure if clause.arguments[-1] == box)
        is_plain = graph.words[at] in _PLAIN or (is_progressive and graph.before(at) in _PLAIN)
        if clause.symbol == NEGATION and at >= 0 and is_plain:
            graph.dissolve(clause)


def part_negations(graph: Graph) -> None:
    """In `is not singing and is not dancing`, the second `not` is outside the first."""
    negations = {c.arguments[0]: c for c in graph.structure if c.symbol == NEGATION}
    for box, clause in negations.items():
        outer = next((other for other in graph.around(clause.box) if other in negations), None)
        if outer is None or min(graph.openers[box], graph.openers[outer]) < 0:
            continue
        first, second = graph.openers[outer], graph.openers[box]
        are_explicit = all({graph.words[at], graph.after(at)} & NEGATIVES for at in (first, second))
        if are_explicit and CONJUNCTIONS & {*graph.words[max(first, second - _GAP) : second]}:
            negations[box] = clause._replace(box=negations[outer].box)
            graph.structure[graph.structure.index(clause)] = negations[box]


def deny_clause(graph: Graph, noun: str) -> None:
    """Negates the clause of a noun. The nouns before its verb keep wide scope over an object."""
    box = graph.homes[noun]
    verb = min((c.word for c in graph.concepts if c.pos == "v" and c.box == box), default=0)
    start = verb if verb < graph.place(noun) else 0
    scope = {r for r, home in graph.homes.items() if home == box and graph.place(r) >= start}
    within = [c for c in graph.structure if c.box == box and c.symbol == NEGATION]
    inner = graph.enclose(box, scope, NEGATION)
    graph.structure = [Clause(inner, *c[1:]) if c in within else c for c in graph.structure]


def deny_absences(graph: Graph) -> None:
    """`Without a hat` and `with no hat` deny that there is one to be with."""
    for edge in [edge for edge in graph.edges if edge.label in ("With", "Without")]:
        parts = {e.target for e in graph.leaving(edge.target) if e.label == ATTRIBUTE}
        parts.add(edge.target)
        is_absent = edge.label == "Without" or graph.before(min(map(graph.place, parts))) == "no"
        if not is_absent or edge not in graph.edges:
            continue
        is_local = {graph.homes.get(end) for end in (edge.source, *parts)} == {edge.box}
        is_denied = any(c[1:] == (NEGATION, (edge.box,)) for c in graph.structure)
        label = "With" if is_local or is_denied else "Without"
        graph.edges[graph.edges.index(edge)] = edge._replace(label=label)
        if is_local:
            graph.enclose(edge.box, parts, NEGATION)


def restore_negation(graph: Graph) -> None:
    """Negates the clause of `nobody` or of `no dog`, in a parse that has no negation at all."""
    for noun in [c for c in graph.concepts if c.pos == "n" and c.referent in graph.homes]:
        is_negative = graph.word(noun) in ("nobody", "nothing") or graph.before(noun.word) == "no"
        if is_negative and all(clause.symbol != NEGATION for clause in graph.structure):
            deny_clause(graph, noun.referent)


def suspend_infinitives(graph: Graph) -> None:
    """The PMB asserts the buying of `wants to buy a car`. Here it is only possible."""
    for verb in [c for c in graph.concepts if c.pos == "v" and graph.before(c.word) == "to"]:
        box = graph.homes.get(verb.referent)
        if box is None or graph.word(verb) != verb.lemma.partition("_")[0]:
            continue
        later = enumerate(graph.words[verb.word :], verb.word)
        end = next((at for at, word in later if word in CONJUNCTIONS | {"."}), len(graph.words))
        scope = {r for r, home in graph.homes.items() if home == box}
        graph.enclose(box, {r for r in scope if verb.word <= graph.place(r) < end}, "POSSIBILITY")
