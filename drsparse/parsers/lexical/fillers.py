"""The candidates for a slot: senses from WordNet, constants from the text, and recalled ones."""

import collections
import functools
import re
from collections.abc import Container, Iterator
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int

from drsparse.logic.clausal.clauses import Dialect
from drsparse.models.lexical import LexicalConfig
from drsparse.parsers.lexical import spelling
from drsparse.parsers.lexical.clues import hashed
from drsparse.parsers.lexical.graph import Graph
from drsparse.parsers.lexical.inventory import CONSTANT, SLOT, Inventory, memory_keys
from drsparse.parsers.lexical.pieces import Pieces
from drsparse.text import times, wordnet
from drsparse.text.words import join_words

FILLER_CLUES = 14
MAX_CANDIDATES = 24
_NO_CLUES = np.zeros((0, FILLER_CLUES), np.int32)
_COMMONEST = 8
_NAME_KINDS = 14  # How many of the commonest a model with word heads chooses from.
_AMOUNTS = ("Quantity", "Order", CONSTANT)
_TAGGED = 3  # A sense that SemCor has this often has a clue of its own.
_ALWAYS_SPELT = ("DayOfMonth", "YearOfCentury")
_DATE_PARTS = {
    "ClockTime": "[0-9]{2}:[0-9]{2}",
    "DayOfMonth": "[12]?[0-9]|3[01]",
    "MonthOfYear": "[1-9]|1[0-2]",
    "YearOfCentury": "[0-9]+X*",
}
_FREQUENT = 6  # A rarer value has no clue of its own, which would give the left-out example away.


class Slot(NamedTuple):
    """All that a slot's candidates depend on.

    Attributes:
        name: A part of speech, or the role of a constant.
        item: The id of the item that has the slot.
        others: For a concept, the particles that may belong to it. For a constant, the words
            before and after its phrase.
    """

    name: str
    item: int
    phrase: str
    others: tuple[str, ...]


class Candidates(NamedTuple):
    """A slot's possible values. They have clues and synsets only if there is a choice."""

    values: list[str]
    clues: Int[np.ndarray, "candidates clues"]
    synsets: list[str]


def find_slot(graph: Graph, filled: Container[int], word: int, item: int, name: str) -> Slot:
    """Returns a slot of a node of `word`, given the words that have nodes."""
    words, end = graph.words, graph.phrase_end(word)
    phrase = words[word].text if end == word + 1 else join_words(words[word:end])
    if name.islower():
        reach = range(end, min(end + spelling.PARTICLE_REACH, len(words)))
        later = [words[at].text.lower() for at in reach if at not in filled]
        return Slot(name, item, phrase, spelling.particles(phrase.lower(), later))
    near = (words[at].text if 0 <= at < len(words) else "" for at in (word - 1, end))
    return Slot(name, item, phrase, () if name == "Name" else tuple(near))


class Fillers:
    """Lists candidates. With `own`, the counts are as if one example with that value were absent.

    That makes training meet rare words as parsing will.
    """

    def __init__(self, inventory: Inventory, pieces: Pieces, config: LexicalConfig) -> None:
        self._inventory, self._pieces, heads = inventory, pieces, config.word_heads
        self._rows = heads.sense_rows if heads else config.clue_rows
        # Without word heads a model may be of another language, whose concepts must be guessed.
        self._is_english = heads is not None
        self.candidates = functools.lru_cache(maxsize=1 << 17)(self._candidates)
        self._gloss = functools.lru_cache(maxsize=1 << 16)(self._read_gloss)
        self._commonest = functools.cache(self._find_commonest)

    def glosses(self, synsets: list[str]) -> Float[np.ndarray, "candidates width"]:
        return np.array(list(map(self._gloss, synsets)), np.float32).reshape(-1, self._pieces.width)

    def _read_gloss(self, key: str) -> np.ndarray:
        return self._pieces.gist(wordnet.synset(key).keywords if key else [])

    def _recalled(self, key: str, own: str | None) -> dict[str, int]:
        counts = sorted(self._inventory.fillers.get(key, {}).items(), key=lambda pair: -pair[1])
        return {value: left for value, count in counts if (left := count - (value == own))}

    def _find_commonest(self, key: str) -> list[str]:
        return list(self._recalled(key, None))[: _NAME_KINDS if self._is_english else _COMMONEST]

    def _computed(self, slot: Slot) -> str | None:
        """Returns the value that a slot's words leave no doubt of."""
        if slot.name == "MonthOfYear":
            return next(filter(None, map(times.month, [*slot.phrase.split(), *slot.others])), None)
        if slot.name == "ClockTime":
            clocks = list(times.clock_times(spelling.number_words(slot.phrase)))
            return clocks[0][1] if len(clocks) == 1 else None
        is_quantity = self._inventory.items[slot.item].head == "quantity.n.01"
        if self._inventory.dialect is Dialect.SBN and (is_quantity or slot.name in _AMOUNTS):
            return spelling.amount(slot.phrase)
        return None

    def _candidates(self, slot: Slot, own: str | None = None) -> Candidates:
        if not slot.name.islower() and (computed := self._computed(slot)):
            return Candidates([computed], _NO_CLUES, [])
        whole, stem = memory_keys(slot.name, slot.phrase)
        recalled = self._recalled(whole, own)
        is_concept = slot.name.islower()
        found: dict[str, tuple[str, str]] = {}
        for value, source in (
            self._concepts(slot, stem, own) if is_concept else self._constants(slot)
        ):
            found.setdefault(spelling.comparable(value), (value, source))
        seen: dict[str, int] = collections.Counter()
        for value, count in recalled.items():
            key = spelling.comparable(value)
            if key not in found and slot.name in _ALWAYS_SPELT:
                continue
            spelt, source = found.get(key, (value, "recalled"))
            found[key] = spelt if slot.name == "Name" else value, source
            seen[key] += count
        keys = sorted(found, key=lambda key: -seen[key])[:MAX_CANDIDATES]
        if len(keys) < 2:
            return Candidates([found[key][0] for key in keys], _NO_CLUES, [])
        totals = [self._inventory.totals.get(found[k][0], 0) - (found[k][0] == own) for k in keys]
        most, most_seen = max(totals, default=0), max(seen.values(), default=0)
        clues, synsets = [], []
        for key, total in zip(keys, totals, strict=True):
            value, source = found[key]
            is_frequent = self._inventory.totals.get(value, 0) >= _FREQUENT
            sense = wordnet.find_sense(value) if is_concept else None
            is_frequent |= bool(self._is_english and sense and sense.frequency >= _TAGGED)
            own_clues = [
                f"{slot.name} {source}",
                f"seen {_size(seen[key])} of {_size(most_seen)}",
                f"total {_size(total)} of {_size(most)} {source == 'common'}",
                *([value] if is_frequent and (is_concept or source != "text") else []),
                *(_sense_clues(sense, source) if sense else []),
            ]
            clues.append(hashed(own_clues, FILLER_CLUES, self._rows))
            synsets.append(sense.synset if sense else "")
        return Candidates([found[key][0] for key in keys], np.array(clues, np.int32), synsets)

    def _concepts(self, slot: Slot, stem: str, own: str | None) -> Iterator[tuple[str, str]]:
        pos, phrase = slot.name, slot.phrase.lower()
        lemmas = spelling.lemmas(phrase, pos, slot.others)
        senses = [
            (s, source) for lemma, source in lemmas.items() for s in wordnet.senses(lemma, pos)
        ]
        senses.sort(key=lambda pair: pair[0].name[-2:])  # So that a cut spares every lemma.
        attributes = self._inventory.items[slot.item].attributes
        is_named = ("Name", SLOT) in attributes
        yield from ((sense.name, source) for sense, source in senses[: 4 if is_named else None])
        if is_named:
            kinds = (kind for sense, _ in senses[:3] for kind in wordnet.synset(sense.synset).kinds)
            yield from ((kind, "kind") for kind in kinds)
        if " " in phrase and (is_named or not senses):
            for word, place in ((phrase.split()[-1], "last"), (phrase.split()[0], "first")):
                for lemma in spelling.lemmas(word, pos):
                    yield from ((sense.name, place) for sense in wordnet.senses(lemma, pos)[:4])
        if not senses:
            for lemma, source in spelling.coined(phrase, pos).items():
                yield f"{lemma}.{pos}.01", source
        if not senses and not self._is_english:
            yield from ((value, "stem") for value in list(self._recalled(stem, own))[:_COMMONEST])
        if is_named or (attributes and not senses and not self._is_english):
            yield from ((value, "common") for value in self._commonest(f"{pos}#{slot.item}"))

    def _constants(self, slot: Slot) -> Iterator[tuple[str, str]]:
        """Yields only what the text gives: a date or an amount is never guessed."""
        found = list(spelling.constants(slot.phrase).items())
        for word, side in zip(slot.others, ("before", "after"), strict=False):
            readings = spelling.constants(word).items() if word else ()
            found += [(value, f"{side} {how}") for value, how in readings if how != "text"]
        if slot.name == "Name":
            yield from ((value, how) for value, how in found if not how.endswith("apart"))
        elif pattern := _DATE_PARTS.get(slot.name):
            yield from ((value, how) for value, how in found if re.fullmatch(pattern, value))
        else:
            yield from found
            yield from ((lemma, "lemma") for lemma in spelling.lemmas(slot.phrase.lower(), "n"))


@functools.cache
def _size(count: int) -> int:
    return min(max(count, 0).bit_length(), 6)


@functools.lru_cache(maxsize=1 << 15)
def _sense_clues(sense: wordnet.Sense, source: str) -> list[str]:
    lemma, pos, number = sense.name.rsplit(".", 2)
    synset, first = wordnet.synset(sense.synset), wordnet.senses(lemma, pos)[0]
    return [
        f"{pos} sense {min(int(number), 8)}",
        f"frequency {_size(sense.frequency)} of {_size(first.frequency)}",
        f"category {synset.category} {bool(synset.kinds)}",
        f"named {synset.keywords[:1] == lemma.split('_')[:1]}",
        *synset.ancestors,
        *(f"frame {frame}" for frame in synset.frames),
    ]
