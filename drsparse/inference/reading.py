"""From a parse to the formula that the prover gets, with needless differences taken out."""

import dataclasses
from collections.abc import Sequence

from drsparse.inference import attachment, quantities, referents, repairs, roles, scope, tense
from drsparse.inference.agreement import reconcile
from drsparse.inference.graph import NO_SENSE, Concept, Graph
from drsparse.logic.first_order import Atom, Formula, map_atoms, to_first_order
from drsparse.parsers.parser import Parse


@dataclasses.dataclass(frozen=True)
class Reading:
    """What a text says.

    Attributes:
        concepts: Those behind the formula's one-place predicates, with their predicted senses.
        facts: What kind of thing the parser takes each name to stand for.
    """

    formula: Formula
    concepts: tuple[Concept, ...]
    facts: tuple[Atom, ...]


def read(premises: Sequence[Parse], hypothesis: Parse) -> list[Reading]:
    """Returns a reading of each parse. Tense is left out if they all have the same one."""
    graphs = [Graph.of(parse) for parse in (*premises, hypothesis)]
    tenses = {each for graph in graphs for each in tense.tenses(graph)}
    for graph in graphs:
        _standardise(graph, tensed=len(tenses) > 1)
    for graph in graphs[:-1]:
        reconcile(graph, graphs[-1])
    return list(map(_translate, graphs))


def _standardise(graph: Graph, *, tensed: bool) -> None:
    repairs.repair(graph)
    scope.drop_unlicensed(graph)
    scope.part_negations(graph)
    tense.take(graph, keep=tensed)
    quantities.count(graph)
    referents.unify(graph, "Role")
    referents.skip_places(graph)
    referents.distribute(graph)
    roles.relabel(graph)
    attachment.standardise(graph)
    scope.suspend_infinitives(graph)
    referents.drop_copulas(graph)
    referents.drop_containers(graph)
    referents.drop_dimensions(graph)


def _translate(graph: Graph) -> Reading:
    scope.deny_absences(graph)
    scope.restore_negation(graph)
    names = referents.take_names(graph)
    referents.unify(graph, "EQU", "ANA")
    graph.concepts = [concept for concept in graph.concepts if concept.name != referents.ANYTHING]
    formula = map_atoms(_without_sense, to_first_order(graph.to_clauses()))
    facts = tuple(Atom(concept.symbol, (concept.referent,)) for concept in names)
    return Reading(formula, (*graph.concepts, *names), facts)


def _without_sense(atom: Atom) -> Atom:
    return dataclasses.replace(atom, predicate=atom.predicate.removesuffix(f".{NO_SENSE}"))
