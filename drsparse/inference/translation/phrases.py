"""Finds each noun's phrase, whose words say what the meaning leaves out, such as `the`."""

from drsparse.inference.lexicon import ENGLISH
from drsparse.inference.translation.graph import Node
from drsparse.inference.translation.reading import Text


def phrase(text: Text, noun: Node) -> list[Node]:
    """Returns a noun with the referents of its modifiers and relative clauses."""
    for node in (nodes := [noun]):
        found = [r.target for r in node.roles() if r.label not in ("ANA", "EQU", "NEQ", "Context")]
        found += [other for other in node.sources() if _modifies(text, other, node)]
        nodes += [other for other in dict.fromkeys(found) if other.box and other not in nodes]
    return nodes


def _modifies(text: Text, other: Node, noun: Node) -> bool:
    """Tells whether an adjective or verb that points at a noun is part of its phrase."""
    if other.pos not in ("a", "v") or noun.pos != "n" or other.sentence != noun.sentence:
        return False
    is_bare = not other.tense and (other.box is noun.box or noun.has("Name"))
    is_reduced = is_bare and (other.pos == "a" or other.is_participle)
    if other.place < noun.place:
        is_apart = any(word in ENGLISH["definite"] for word in text.words[other.place : noun.place])
        return is_reduced and not is_apart and (other.pos == "a" or len(other.roles()) == 1)
    between = range(noun.place + 1, other.place)
    if any(each.pos in ("v", "a") and each.place in between for each in noun.sources()):
        return False  # Only the first clause after a noun can be told to be its own.
    has_subject = other.pos == "v" and any(each.place in between for each in other.targets())
    return is_reduced or has_subject or any(text.at(at) in ENGLISH["relative"] for at in between)


def find_openings(text: Text) -> None:
    """Sets each noun's `start` and `opening`: the words of its phrase that come before it."""
    anchored = {node.place: node for node in text.nodes("nvar")}
    for noun in text.nodes("n"):
        members = [n for n in (*noun.targets("Sub"), *noun.sources("EQU")) if n.place < noun.place]
        is_list = members and noun.word in ENGLISH["coordinator"]
        noun.start = min(n.start for n in members) if is_list else _start(text, noun, anchored)
        noun.opening = tuple(text.words[noun.start : noun.place])


def _start(text: Text, noun: Node, anchored: dict[int, Node]) -> int:
    """Returns the position where a noun's phrase starts. `anchored` has each word's referent."""
    own = {node.place for node in phrase(text, noun)}
    for place in range(noun.place, 0, -1):
        first, word, earlier = (text.at(place - step) for step in range(3))
        is_closed = first in ENGLISH["determiner"] and first not in ("'s", "'", "other", "own")
        is_determiner = word in ENGLISH["determiner"] or word in ENGLISH["amount"]
        if word == "that":  # It may start a clause.
            head = anchored.get(place - 2)
            is_determiner = not (noun.is_plural or (head and (head.pos == "n" or head.held())))
        is_determiner &= place - 1 not in anchored or word.endswith("other")
        is_ordinal = noun.has("Order") and place - 1 in text.taken - anchored.keys()
        joints = {f"{word}_{first}", f"{earlier}_{word}", word if place - 2 in own else ""}
        is_joint = not joints.isdisjoint(ENGLISH["inside_phrase"])
        is_inside = place - 1 in own or is_determiner or is_ordinal or is_joint
        if not is_inside or (is_closed and word not in ("all", "both", "of", "such")):
            return place
    return min(noun.place, 0)


def describe(text: Text, nodes: list[Node]) -> tuple[str, ...]:
    """Returns the words of a phrase less its articles, with a name for each pronoun."""
    if (noun := nodes[0]).place < 0:
        return tuple(sorted(node.lemma for node in nodes))
    names = {n.place: a.constant for n in nodes if not n.constant for a in n.targets("ANA")}
    end = max(node.place + node.lemma.count("_") for node in nodes) + 1
    end = next((at for at in range(noun.place, end) if text.at(at) == ","), end)
    words = " ".join(names.get(at, text.at(at)).strip('"') for at in range(noun.start, end))
    return tuple(word for word in words.split() if word not in ("the", "a", "an", "'s", "both"))
