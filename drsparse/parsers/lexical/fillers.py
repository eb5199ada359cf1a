"""The candidates for a slot: senses from WordNet, constants from the text, and recalled ones."""

import collections
import functools
import re
from collections.abc import Callable, Container, Iterator
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int

from drsparse.logic.clausal.clauses import Dialect
from drsparse.models.lexical import LexicalConfig
from drsparse.parsers.lexical import spelling
from drsparse.parsers.lexical.graph import Graph
from drsparse.parsers.lexical.inventory import CONSTANT, SLOT, Inventory, memory_keys
from drsparse.parsers.lexical.pieces import Pieces
from drsparse.parsers.lexical.word_features import hashed
from drsparse.text import times, wordnet
from drsparse.text.words import join_words

FILLER_FEATURES = 14
MAX_CANDIDATES = 24
_NO_FEATURES = np.zeros((0, FILLER_FEATURES), np.int32)
_COMMONEST = 8
_NAME_KINDS = 14  # How many of the commonest concepts are offered for an English name.
_AMOUNTS = ("Quantity", "Order", CONSTANT)
_TAGGED = 3  # A sense is its own feature if SemCor has it this often.
# A value is its own feature only if it is this frequent. A rarer one would reveal the answer to the
# training example whose counts are left out.
_FREQUENT = 6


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
    """A slot's possible values. They have features and synsets only if there is a choice."""

    values: list[str]
    features: Int[np.ndarray, "candidates features"]
    synsets: list[str]


class _DateRole(NamedTuple):
    """How the constant of a role such as `MonthOfYear` is found.

    Attributes:
        pattern: What a value must match.
        compute: Returns the value, if the slot's words allow only one.
        may_recall: Whether a value seen in training may be offered though no word spells it.
    """

    pattern: str
    compute: Callable[[Slot], str | None] | None = None
    may_recall: bool = True


def _month(slot: Slot) -> str | None:
    return next(filter(None, map(times.month, [*slot.phrase.split(), *slot.others])), None)


def _clock_time(slot: Slot) -> str | None:
    clocks = [time for _, time in times.clock_times(spelling.number_words(slot.phrase))]
    return clocks[0] if len(clocks) == 1 else None


_DATE_ROLES = {
    "ClockTime": _DateRole("[0-9]{2}:[0-9]{2}", _clock_time),
    "DayOfMonth": _DateRole("[12]?[0-9]|3[01]", may_recall=False),
    "MonthOfYear": _DateRole("[1-9]|1[0-2]", _month),
    "YearOfCentury": _DateRole("[0-9]+X*", may_recall=False),
}


def find_slot(graph: Graph, filled: Container[int], word: int, item: int, name: str) -> Slot:
    """Describes the slot `name` of an item on `word`. `filled` holds the words with nodes."""
    words, end = graph.words, graph.phrase_end(word)
    phrase = words[word].text if end == word + 1 else join_words(words[word:end])
    if name.islower():
        reach = range(end, min(end + spelling.PARTICLE_REACH, len(words)))
        later = [words[at].text.lower() for at in reach if at not in filled]
        return Slot(name, item, phrase, spelling.particles(phrase.lower(), later))
    near = (words[at].text if 0 <= at < len(words) else "" for at in (word - 1, end))
    return Slot(name, item, phrase, () if name == "Name" else tuple(near))


class Fillers:
    """Lists the values that may fill a slot, with the features that the model scores them by.

    `candidates(slot, left_out)` counts as if one example with the value `left_out` were absent.
    Training leaves out the right value, so that it meets rare words as parsing will.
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
        """Returns a vector of each synset's definition, or zeros for an empty key."""
        return np.array(list(map(self._gloss, synsets)), np.float32).reshape(-1, self._pieces.width)

    def _read_gloss(self, key: str) -> np.ndarray:
        return self._pieces.mean_direction(wordnet.synset(key).keywords if key else [])

    def _recalled(self, key: str, left_out: str | None) -> dict[str, int]:
        """Returns how often training had each value under `key`, the commonest first."""
        counts = sorted(self._inventory.fillers.get(key, {}).items(), key=lambda pair: -pair[1])
        return {value: left for value, count in counts if (left := count - (value == left_out))}

    def _find_commonest(self, key: str) -> list[str]:
        return list(self._recalled(key, None))[: _NAME_KINDS if self._is_english else _COMMONEST]

    def _computed(self, slot: Slot) -> str | None:
        """Returns a month, time or amount if the slot's words allow only that one."""
        if (role := _DATE_ROLES.get(slot.name)) and role.compute:
            return role.compute(slot)
        is_quantity = self._inventory.items[slot.item].head == "quantity.n.01"
        if self._inventory.dialect is Dialect.SBN and (is_quantity or slot.name in _AMOUNTS):
            return spelling.amount(slot.phrase)
        return None

    def _candidates(self, slot: Slot, left_out: str | None = None) -> Candidates:
        if not slot.name.islower() and (computed := self._computed(slot)):
            return Candidates([computed], _NO_FEATURES, [])
        whole, stem = memory_keys(slot.name, slot.phrase)
        recalled = self._recalled(whole, left_out)
        is_concept, role = slot.name.islower(), _DATE_ROLES.get(slot.name)
        found: dict[str, tuple[str, str]] = {}
        for value, source in (
            self._concepts(slot, stem, left_out) if is_concept else self._constants(slot)
        ):
            found.setdefault(spelling.comparable(value), (value, source))
        seen: dict[str, int] = collections.Counter()
        for value, count in recalled.items():
            key = spelling.comparable(value)
            if key not in found and role and not role.may_recall:
                continue
            spelt, source = found.get(key, (value, "recalled"))
            found[key] = spelt if slot.name == "Name" else value, source
            seen[key] += count
        keys = sorted(found, key=lambda key: -seen[key])[:MAX_CANDIDATES]
        values = [found[key][0] for key in keys]
        if len(keys) < 2:
            return Candidates(values, _NO_FEATURES, [])
        totals = [self._inventory.totals.get(value, 0) - (value == left_out) for value in values]
        most, most_seen = max(totals, default=0), max(seen.values(), default=0)
        features, synsets = [], []
        for key, total in zip(keys, totals, strict=True):
            value, source = found[key]
            is_frequent = self._inventory.totals.get(value, 0) >= _FREQUENT
            sense = wordnet.find_sense(value) if is_concept else None
            is_frequent |= bool(self._is_english and sense and sense.frequency >= _TAGGED)
            own_features = [
                f"{slot.name} {source}",
                f"seen {_size(seen[key])} of {_size(most_seen)}",
                f"total {_size(total)} of {_size(most)} {source == 'common'}",
                *([value] if is_frequent and (is_concept or source != "text") else []),
                *(_sense_features(sense, source) if sense else []),
            ]
            features.append(hashed(own_features, FILLER_FEATURES, self._rows))
            synsets.append(sense.synset if sense else "")
        return Candidates(values, np.array(features, np.int32), synsets)

    def _concepts(self, slot: Slot, stem: str, left_out: str | None) -> Iterator[tuple[str, str]]:
        """Yields each concept that a phrase may stand for, with the name of how it was found."""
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
            yield from (
                (value, "stem") for value in list(self._recalled(stem, left_out))[:_COMMONEST]
            )
        if is_named or (attributes and not senses and not self._is_english):
            yield from ((value, "common") for value in self._commonest(f"{pos}#{slot.item}"))

    def _constants(self, slot: Slot) -> Iterator[tuple[str, str]]:
        """Yields each constant that the text spells, with the name of how it does.

        A date or an amount is never guessed.
        """
        found = list(spelling.constants(slot.phrase).items())
        for word, side in zip(slot.others, ("before", "after"), strict=False):
            readings = spelling.constants(word).items() if word else ()
            found += [(value, f"{side} {how}") for value, how in readings if how != "text"]
        if slot.name == "Name":
            yield from ((value, how) for value, how in found if not how.endswith("apart"))
        elif role := _DATE_ROLES.get(slot.name):
            yield from ((value, how) for value, how in found if re.fullmatch(role.pattern, value))
        else:
            yield from found
            yield from ((lemma, "lemma") for lemma in spelling.lemmas(slot.phrase.lower(), "n"))


@functools.cache
def _size(count: int) -> int:
    """Returns a count's order of magnitude in base 2, up to 6."""
    return min(max(count, 0).bit_length(), 6)


@functools.lru_cache(maxsize=1 << 15)
def _sense_features(sense: wordnet.Sense, source: str) -> list[str]:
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
