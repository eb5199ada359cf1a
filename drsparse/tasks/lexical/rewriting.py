"""Rewrites English sentences, with their graphs, into ones with more logic in them.

Of the PMB's gold sentences, under 1 in 100 has `every`, `all` or `each` before a noun, and fewer
have `or`, `if` or a relative clause. They are the first that a semanticist tries.
"""

import collections
from collections.abc import Sequence

import numpy as np

from drsparse.parsers.lexical.graph import BOXES, NEGATION, Graph
from drsparse.tasks.lexical.connectives import conditional, either_noun, either_predicate
from drsparse.tasks.lexical.phrases import (
    MEASURES,
    PERSON,
    SCOPES,
    Phrase,
    PhraseFinder,
    category,
    has_box,
    is_plural,
    is_pronoun,
    pick,
    pos,
    scope_start,
)
from drsparse.tasks.lexical.quantifiers import CONJUNCTION
from drsparse.tasks.lexical.splicing import DONOR, HOST, Draft

_ARTICLES = ("a", "an", "the")
_CONDITIONAL_SHARE, _DISJUNCTIVE_SHARE, _RELATIVE_SHARE, _NEGATIVE_SHARE = 0.15, 0.3, 0.35, 0.15


class Rewriter:
    def __init__(self, graphs: Sequence[Graph], finder: PhraseFinder) -> None:
        self._finder = finder
        self._nouns: dict[str, list[Phrase]] = collections.defaultdict(list)
        # The subjects of sentences with no box, by their kind and whether they are plural.
        self._subjects: dict[tuple[str, bool | None], list[Phrase]] = collections.defaultdict(list)
        self._hosts: list[Graph] = []
        statements = list(filter(_is_statement, graphs))
        self._statements = list(filter(_has_tense, statements))
        for graph in statements:
            phrases = self._phrases(graph)
            for phrase in phrases:
                if not is_pronoun(phrase):
                    self._nouns[category(graph, phrase.head)].append(phrase)
                if _opens_plain_sentence(phrase):
                    self._subjects[_agreement(phrase)].append(phrase)
            # Few subjects are common nouns, and most quantifiers are subjects.
            for phrase in filter(_is_common, phrases):
                self._hosts += [graph] * (4 if phrase.start == 0 or _is_existential(phrase) else 1)

    @property
    def is_english(self) -> bool:
        return self._finder.determiners.issuperset(("a", "the")) and bool(self._hosts)

    def rewrite(self, graph: Graph, chance: np.random.Generator) -> Graph:
        """Returns the sentence with an `or`, or else another that is rewritten."""
        if chance.random() < _CONDITIONAL_SHARE and self._statements:
            first = pick(pick((self._statements, self._hosts), chance), chance)
            return conditional(first, pick(self._statements, chance), chance)
        if chance.random() < _DISJUNCTIVE_SHARE:
            return self._disjoined(graph, chance)
        graph = pick(self._hosts, chance)
        phrases = list(filter(_is_common, self._phrases(graph)))
        phrase = phrases[0] if phrases[0].start == 0 else pick(phrases, chance)
        if chance.random() < _RELATIVE_SHARE and self._subjects.get(_agreement(phrase)):
            phrase = _relativised(phrase, pick(self._subjects[_agreement(phrase)], chance), chance)
            if chance.random() < 0.5:  # Or a relative clause would be a sign of a quantifier.
                return phrase.graph
        return _quantified(phrase, chance)

    def _phrases(self, graph: Graph) -> list[Phrase]:
        found = (phrase for phrase, _ in self._finder.noun_phrases(graph))
        return [phrase for phrase in found if category(graph, phrase.head) not in MEASURES]

    def _disjoined(self, graph: Graph, chance: np.random.Generator) -> Graph:
        phrases = self._phrases(graph) if _is_statement(graph) else []
        if not phrases:
            return graph
        phrase = pick(phrases, chance)
        if _opens_plain_sentence(phrase) and chance.random() < 0.6:
            other = pick(self._subjects.get(_agreement(phrase), [phrase]), chance)
            return either_predicate(phrase, other, chance)
        others = self._nouns.get(category(graph, phrase.head))
        if is_pronoun(phrase) or not others:
            return graph
        return either_noun(phrase, pick(others, chance), chance)


def _is_statement(graph: Graph) -> bool:
    """Tells whether a graph is one clause that ends in a full stop, and has no quantifier yet."""
    boxes = [node for node in graph.nodes[1:] if node.item.kind in BOXES]
    return (
        graph.words[-1].text == "."
        and graph.nodes[-1].word < len(graph.words) - 1
        and all(box.item.head in SCOPES for box in boxes)
        and sum(box.item == NEGATION for box in boxes) < 2
        and not any(word.text in ",.!?;:" for word in graph.words[:-1])
    )


def _has_tense(graph: Graph) -> bool:
    return any(value == "now" for node in graph.nodes for _, value in node.item.attributes)


def _opens_plain_sentence(phrase: Phrase) -> bool:
    """Tells whether a phrase is the subject of a sentence that has no box, and no anaphor."""
    graph = phrase.graph
    return (
        phrase.start == 0
        and graph.words[phrase.end].text.isalpha()
        and is_plural(phrase) is not None
        and not has_box(graph)
        and not any(edge.label == "ANA" for edge in graph.edges)
    )


def _agreement(phrase: Phrase) -> tuple[str, bool | None]:
    return category(phrase.graph, phrase.head), is_plural(phrase)


def _is_common(phrase: Phrase) -> bool:
    """Tells whether a phrase is a common noun, after an article or in the bare plural."""
    graph, start, end, head = phrase
    nodes = [node for node in graph.nodes if start <= node.word < end]
    plural = is_plural(phrase)
    return (
        plural is not None
        and not is_pronoun(phrase)
        and (_has_article(phrase) or bool(plural and _is_bare_noun(phrase)))
        and "Name" not in dict(graph.nodes[head].item.attributes)
        and not any(edge.label == "Quantity" and edge.source == head for edge in graph.edges)
        and not any("Quantity" in dict(node.item.attributes) for node in nodes)
        and (phrase.box == 0 if start == 0 else _is_object(phrase) or _is_existential(phrase))
    )


def _has_article(phrase: Phrase) -> bool:
    graph, start, _, _ = phrase
    is_bare = all(node.word != start for node in graph.nodes)
    return is_bare and graph.words[start].text.lower() in _ARTICLES


def _is_bare_noun(phrase: Phrase) -> bool:
    graph, start, _, head = phrase
    before = graph.words[start - 1].text.lower() if start else ""
    return graph.nodes[head].word == start and before not in ("all", "any", "some", "no", "of")


def _is_existential(phrase: Phrase) -> bool:
    graph = phrase.graph
    return graph.words[0].text.lower() == "there" and phrase.start == 2 and not has_box(graph)


def _is_object(phrase: Phrase) -> bool:
    """Tells whether a phrase ends its sentence, in the box of a verb that is no copula."""
    graph = phrase.graph
    verbs = [graph.nodes[e.source] for e in graph.edges if e.target == phrase.head]
    verbs = [node for node in verbs if pos(node) == "v" and node.word < phrase.start]
    return phrase.end == len(graph.words) - 1 and any(
        v.parent == phrase.box and not v.item.head.startswith("be.") for v in verbs
    )


def _relativised(host: Phrase, subject: Phrase, chance: np.random.Generator) -> Phrase:
    """Adds to a noun phrase what another sentence says of its subject."""
    graph, said = host.graph, subject.graph
    draft = Draft(graph, said)
    draft.copy(HOST, 0, host.end)
    is_person = category(graph, host.head) == PERSON
    draft.say(pick(("who", "who", "that") if is_person else ("that", "that", "which"), chance))
    draft.copy(DONOR, subject.end, len(said.words) - 1, {0: (HOST, host.box)})
    draft.copy(HOST, host.end, len(graph.words))
    draft.redirect((DONOR, subject.head), (HOST, host.head))
    return host._replace(graph=draft.finish(), end=host.end + len(said.words) - subject.end)


def _quantified(phrase: Phrase, chance: np.random.Generator) -> Graph:
    """Puts `every`, `each`, `all` or `no` in the place of a phrase's article."""
    graph, start, end, _ = phrase
    box, draft = phrase.box, Draft(graph)
    is_negative = chance.random() < _NEGATIVE_SHARE or _is_existential(phrase)
    restriction = "outer" if is_negative or not start else "late"
    scope = "outer" if is_negative else "inner"
    verb = 0 if _is_existential(phrase) else scope_start(phrase)
    draft.copy(HOST, 0, verb)
    draft.copy(HOST, verb, start, {box: scope})
    draft.add("outer", NEGATION, (HOST, box))
    if not is_negative:
        draft.add("inner", NEGATION, "outer")
    if restriction == "late":
        draft.add("late", CONJUNCTION, "outer")
    universals = ("all",) if is_plural(phrase) else ("every", "every", "each")
    draft.say("no" if is_negative else pick(universals, chance))
    draft.copy(HOST, start + _has_article(phrase), end, {box: restriction})
    draft.copy(HOST, end, len(graph.words), {box: scope})
    return draft.finish()
