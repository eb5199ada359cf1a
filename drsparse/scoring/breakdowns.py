"""A score split by the kind of fact, and by the length of the document."""

import collections
import functools
from collections.abc import Iterable
from typing import Any

from drsparse.logic.clausal.clauses import Meaning, is_concept, is_sense
from drsparse.logic.clausal.signatures import COMPARISONS
from drsparse.logic.flattening import to_clauses
from drsparse.scoring.matching import Fact
from drsparse.scoring.scorer import Score
from drsparse.scoring.tally import Tally, Totals, add_up

_BY_LETTER = {
    "n": ("nouns",),
    "v": ("verbs", "events"),
    "a": ("adjectives", "events"),
    "r": ("adverbs",),
}
_NEGATION = ("NOT", "NEGATION")
_LOGICAL = COMPARISONS | {"REF", "PRP", "POS", "NEC", "IMP", "DIS", "DUP", "PRESUPPOSITION"}
_LOGICAL |= {"POSSIBILITY", "NECESSITY"}
_CONCEPTS = ("concepts", "nouns", "verbs", "adjectives", "adverbs", "events")
KINDS = ("operators", "negation", "discourse", "roles", *_CONCEPTS, "structure")


def by_kind(score: Score) -> dict[str, Tally]:
    """Returns the counts of each kind of fact that occurs, under the mappings of `score`.

    Operators, roles, concepts and structure add up to the whole. `senses` needs no mapping: of
    the words that both meanings have, it counts those whose senses are the same too.
    """
    pairs = [pair for pair in score.comparisons if pair.tally.counts]
    matched = _count(fact for pair in pairs for fact in pair.matched())
    predicted = _count(fact for pair in pairs for fact in pair.predicted)
    gold = _count(fact for pair in pairs for fact in pair.gold)
    rows = {kind: Tally(matched[kind], predicted[kind], gold[kind]) for kind in KINDS}
    senses = [_senses(p.prediction.meaning, p.reference.meaning) for p in pairs if not p.fault]
    words = sum(shared for _, shared in senses)
    rows["senses"] = Tally(sum(right for right, _ in senses), words, words)
    return {kind: row for kind, row in rows.items() if row.predicted or row.gold}


def _count(facts: Iterable[Fact]) -> collections.Counter[str]:
    return collections.Counter(kind for label, _ in facts for kind in _kinds(label))


@functools.lru_cache(maxsize=1 << 14)
def _kinds(label: tuple[Any, ...]) -> tuple[str, ...]:
    """Returns the members of `KINDS` that a fact with this label counts under."""
    symbol, first = (*label, None)[1:3]
    if isinstance(first, str) and is_sense(first):
        return "concepts", *_BY_LETTER.get(first[1], ())
    if symbol in (None, "box", "member"):
        return ("structure",)
    if not symbol.isupper():
        return ("roles",)
    if symbol in _NEGATION:
        return "operators", "negation"
    return ("operators",) if symbol in _LOGICAL else ("operators", "discourse")


def _senses(*meanings: Meaning) -> tuple[int, int]:
    """Returns how many concepts agree in lemma and sense, and how many in lemma."""
    senses, words = [], []
    for meaning in meanings:
        concepts = list(filter(is_concept, dict.fromkeys(to_clauses(meaning).clauses)))
        senses.append(collections.Counter((c.symbol, c.arguments[0]) for c in concepts))
        words.append(collections.Counter((c.symbol, c.arguments[0][1]) for c in concepts))
    return (senses[0] & senses[1]).total(), (words[0] & words[1]).total()


def by_length(score: Score) -> dict[str, Totals]:
    """Returns the score of each range of document lengths.

    Length is in words or, if some document has no text, in gold facts.
    """
    texts = [pair.reference.text or pair.prediction.text for pair in score.comparisons]
    in_words = all(
        text or not pair.gold for text, pair in zip(texts, score.comparisons, strict=True)
    )
    ranges = collections.defaultdict(list)
    for text, pair in zip(texts, score.comparisons, strict=True):
        ranges[_range(_words(text or "") if in_words else len(pair.gold))].append(pair.tally)
    unit = "words" if in_words else "facts"
    return {
        f"{low}-{high} {unit}": add_up(tallies, score.signature, macro=score.macro)
        for (low, high), tallies in sorted(ranges.items())
    }


def _words(text: str) -> int:
    """Counts the words of a text, without punctuation or the `ø` of the PMB's tokenised texts."""
    return sum(word != "ø" and any(map(str.isalnum, word)) for word in text.split())


def _range(length: int) -> tuple[int, int]:
    """Returns one of 0-4, 5-6, 7-8, 9-12, 13-16, 17-24 and so on: two for each doubling."""
    if length <= 4:
        return 0, 4
    width = 1 << ((length - 1).bit_length() - 2)
    low = (length - 1) // width * width
    return low + 1, low + width
