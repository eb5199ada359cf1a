"""Trades the PMB's roles for labels that two parses of like sentences agree on.

The parser often gives one phrase two different roles, and gives `on` and `beside` the same one. So
a role becomes the preposition that marks it, or else `Actor`, `Undergoer`, `Attribute` or `Of`.
"""

from drsparse.inference.graph import Concept, Edge, Graph
from drsparse.inference.words import ARTICLES, AUXILIARIES, BE, OPENERS, PREPOSITIONS, RELATIVES

ACTOR, UNDERGOER, ATTRIBUTE, OF = "Actor", "Undergoer", "Attribute", "Of"
_BOUNDARIES = AUXILIARIES | RELATIVES | set(";:.!?")
# The roles of subjects and objects, from the most active to the least.
_CORE = ("Agent", "Causer", "Experiencer", "Pivot", "Theme", "Patient", "Stimulus")
KEPT = {"EQU", "NEQ", "ANA", "Sub", "SubOf", "Name", "Degree"}


def relabel(graph: Graph) -> None:
    # A participle after an article, as in `on a moving train`, is inside a noun phrase.
    verbs = {
        c.word for c in graph.concepts if c.pos == "v" and graph.before(c.word) not in ARTICLES
    }
    graph.edges = [_relabelled(graph, edge, verbs) for edge in graph.edges]


def preposition(graph: Graph, word: int, stops: set[int]) -> str:
    """Returns the preposition of the noun phrase with that word, looking no further than a stop."""
    found: list[str] = []
    for at in range(word - 1, -1, -1):
        text = graph.words[at]
        if at in stops:
            break
        if (text in PREPOSITIONS and not found) or _opens(text, found):
            found.insert(0, text)
        elif found or text in _BOUNDARIES:
            break
    return "_".join(found).capitalize()


def _opens(word: str, rest: list[str]) -> bool:
    return rest in (["of"], ["to"], ["from"]) and word in OPENERS


def _relabelled(graph: Graph, edge: Edge, verbs: set[int]) -> Edge:
    source, target = graph.heads.get(edge.source), graph.heads.get(edge.target)
    if not source or not target or min(source.word, target.word) < 0:
        return edge
    first, last = sorted((source, target), key=lambda concept: concept.word)
    marker = preposition(graph, last.word, verbs | {first.word}) if last.pos == "n" else ""
    is_misread = marker == OF and graph.is_spelt_out(source) and graph.is_spelt_out(target)
    if (edge.label in KEPT and not is_misread) or (source.pos, edge.label) == ("v", "Time"):
        return edge
    if source.pos == "v" and target.pos in "nv":
        return edge._replace(label=_verbal(graph, edge, marker if last is target else None))
    if marker:
        return Edge(edge.box, marker, first.referent, last.referent)
    if (source.pos in "ar") != (target.pos in "ar"):
        holder, state = (target, source) if source.pos in "ar" else (source, target)
        return Edge(edge.box, ATTRIBUTE, holder.referent, state.referent)
    if source.pos == target.pos == "n":
        return Edge(edge.box, OF, last.referent, first.referent)
    return edge


def is_participle(graph: Graph, verb: Concept) -> bool:
    """Tells a passive participle, by the `be` before it or the `by` after it."""
    if graph.word(verb).endswith("ing"):
        return False
    return graph.before(verb.word) in BE or graph.after(verb.word) == "by"


def _verbal(graph: Graph, edge: Edge, marker: str | None) -> str:
    """Labels a role of a verb. `marker` is `None` if the filler comes before the verb."""
    verb = graph.heads[edge.source]
    is_passive = is_participle(graph, verb)
    if marker == "By" and is_passive:
        return ACTOR
    is_particle = verb.lemma.endswith(f"_{marker}".lower()) and edge.label in (*_CORE, "Result")
    if marker and not is_particle:
        return marker
    if marker is not None:
        objects = [e for e in graph.leaving(edge.source) if graph.place(e.target) > verb.word]
        is_indirect = edge.label in ("Recipient", "Beneficiary") and len(objects) > 1
        return "To" if is_indirect else UNDERGOER
    if edge.label not in _CORE:
        return preposition(graph, graph.heads[edge.target].word, set()) or UNDERGOER
    rivals = [
        other.label
        for other in graph.leaving(edge.source)
        if other.label in _CORE[: _CORE.index(edge.label)]
        and other.target in graph.heads
        and graph.heads[other.target].word < verb.word
    ]
    is_past = not graph.word(verb).endswith("ing") and edge.label == "Patient"
    return UNDERGOER if is_passive or rivals or is_past else ACTOR
