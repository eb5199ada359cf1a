"""Turns a passage into the arrays that a model with word heads learns from."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from drsparse.corpora.pipeline import Arrays
from drsparse.models.word_heads import SYNTAX_TAGS
from drsparse.parsers.lexical import anaphora
from drsparse.parsers.lexical.fillers import find_slot
from drsparse.parsers.lexical.graph import ROOT, Graph
from drsparse.parsers.lexical.model import Lexical
from drsparse.parsers.lexical.sources import Source
from drsparse.parsers.lexical.word_features import hashed
from drsparse.tasks.lexical import features
from drsparse.tasks.lexical.features import Choice, Noise
from drsparse.tasks.lexical.passages import ROW, UNKNOWN, Passage, Sentence
from drsparse.text.function_words import FUNCTION_WORDS, PRONOUNS

MAX_HEADS = 3  # Of one word, in enhanced dependencies.
_CANDIDATES, _ANAPHORS = 3 * ROW, 24
_SIDES = {
    "encoder": ("templates", "shown", "vectors", "features", "words", "heads", "tags"),
    "node": features.NODE_ARRAYS,
    "filler": features.FILLER_ARRAYS,
}
LENGTHS = {
    **{
        f"{side}_{name}": _CANDIDATES if side == "filler" else ROW
        for side, names in _SIDES.items()
        for name in (*names, "sentences", "offsets")
    },
    **{f"anaphor_{name}": _ANAPHORS for name in ("pieces", "features", "right")},
}


def featurise(
    model: Lexical, passage: Passage, noise: Noise, rng: np.random.Generator
) -> Arrays | None:
    """Returns the training arrays of a passage, or `None` if noise has made it too long.

    Each array of a side has the passage's sentences one after another. `sentences` numbers them,
    and `offsets` counts from the start of each.
    """
    case = features.draw_case(noise, rng)
    parts, sources, room = [], [], _CANDIDATES
    for number, sentence in enumerate(passage, 1):
        graph = features.recase(sentence.graph, case)
        if number == len(passage) and not sentence.syntax:
            graph = features.unpunctuated(graph, noise, rng)
        sources.append(source := model.source(graph.words))
        arrays = _sentence(
            model, sentence._replace(graph=graph), source, room - len(passage), noise, rng
        )
        room -= len(arrays["filler_slots"])
        for side, (leader, *_) in _SIDES.items():
            arrays[f"{side}_offsets"] = offsets = np.arange(
                len(arrays[f"{side}_{leader}"]), dtype=np.int32
            )
            arrays[f"{side}_sentences"] = np.full_like(offsets, number)
        parts.append(arrays)
    joined = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    if any(len(array) > LENGTHS[name] for name, array in joined.items()):
        return None
    return joined | _anaphors(passage, sources)


def _sentence(
    model: Lexical,
    sentence: Sentence,
    source: Source,
    room: int,
    noise: Noise,
    rng: np.random.Generator,
) -> Arrays:
    graph, firsts = sentence.graph, source.firsts
    is_labelled = bool(graph.nodes)
    graph = graph if is_labelled else graph._replace(nodes=[ROOT])
    items, templates = model.index.encode(graph)
    choices = [
        choice._replace(place=firsts[graph.nodes[choice.place].word])
        for choice in features.node_choices(model, graph, items)
    ]
    for start, end, concept in sentence.senses:
        if end <= len(firsts):
            phrase = Graph(graph.words, [], [], frozenset(range(start + 1, end)))
            slot = find_slot(phrase, range(len(firsts)), start, 0, concept[-4])
            choices.append(Choice(firsts[start], model.fillers.candidates(slot), concept))
    words, heads, tags = (np.zeros((len(source.ids), n), np.int32) for n in (1, MAX_HEADS, 2))
    words[firsts, 0] = range(1, len(firsts) + 1)
    for word, (tag, relation, own) in sentence.syntax.items():
        heads[firsts[word], : len(own)] = [head + 1 for head in own[:MAX_HEADS]]
        tags[firsts[word]] = hashed((tag, relation), 2, SYNTAX_TAGS)
    templates = [template * is_labelled for template in templates]
    return {
        **features.tagger_features(source, graph.words, templates, model.pieces, noise, rng),
        "encoder_words": words[:, 0],
        "encoder_heads": heads,
        "encoder_tags": tags,
        **features.node_features(model, graph, items, source),
        **features.filler_features(model, graph.words, choices, room),
    }


def _anaphors(passage: Passage, sources: Sequence[Source]) -> Arrays:
    """Returns each anaphor's piece, the kind of its pair with each piece, and its antecedents."""
    rows = list(itertools.islice(_anaphor_rows(passage, sources), _ANAPHORS))
    none = np.zeros(ROW, np.int32)
    columns = zip(*rows or [(0, none, none)], strict=True)  # Packing needs one.
    names = ("anaphor_pieces", "anaphor_features", "anaphor_right")
    return {name: np.array(own, np.int32) for name, own in zip(names, columns, strict=True)}


def _anaphor_rows(
    passage: Passage, sources: Sequence[Source]
) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """Yields the row of `_anaphors` for each anaphor that has a candidate."""
    if not any(sentence.anaphors for sentence in passage):
        return
    rows, piece, place = [], 0, 0
    for number, (sentence, source) in enumerate(zip(passage, sources, strict=True)):
        for word, first in enumerate(source.firsts):
            text, entity = sentence.graph.words[word].text.lower(), sentence.entities.get(word)
            is_noun = text[0].isalnum() and (text not in FUNCTION_WORDS or text == "and")
            if entity != UNKNOWN and (entity is not None or is_noun):
                is_anaphor = word in sentence.anaphors
                entity = UNKNOWN if entity is None else entity
                rows.append((piece + first, place + word, number, entity, text, is_anaphor))
        piece, place = piece + len(source.ids), place + len(source.firsts)
    if not rows:
        return
    pieces, places, sentences, entities, texts, anaphors = map(np.array, zip(*rows, strict=True))
    for at in np.flatnonzero(anaphors):
        distances = places[at] - places
        kinds = anaphora.pair_features(
            texts[at] in PRONOUNS, distances, sentences[at] - sentences, texts == texts[at]
        )
        right = (entities == entities[at]) & (kinds > 0)
        if (earlier := right & (distances > 0)).any():
            kinds, right = np.where(right & ~earlier, 0, kinds), earlier
        elif right.any():  # A first mention may refer ahead only to a noun.
            right &= ~np.isin(texts, list(PRONOUNS))
        if kinds.any():
            by_piece = np.zeros((2, ROW), np.int32)
            by_piece[:, pieces] = kinds, right
            yield pieces[at], *by_piece
