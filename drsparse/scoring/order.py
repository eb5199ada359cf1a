"""Tells when predictions and gold are plainly not of the same documents, in the same order."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import NamedTuple

from drsparse.formats import Entry
from drsparse.formats.lines import are_ids

# What tokenisers add: the Penn Treebank's brackets, the PMB's absent determiner, and entities.
_TOKENISER_MARKS = re.compile(r"-[lr][rsc]b-|(?<!\S)ø(?!\S)|&(?:apos|quot|amp|lt|gt);")
_NO_LETTER = re.compile(r"[\W_]+")
_ALIKE = 0.6  # How similar two spellings of one text are at least, by `difflib`'s ratio.
_COMPARED = 200  # Characters.


class Pair(NamedTuple):
    """The two texts, or the two ids, that stand at one position of the predictions and of gold."""

    at: int
    ours: str
    theirs: str


def first_out_of_step(predicted: Sequence[Entry], gold: Sequence[Entry]) -> Pair | None:
    """Returns the first pair that shows two files to be out of step, or `None` if none does.

    Files are out of step if a document of one is at another place in the other, or if most pairs
    differ. A corrected text does not count, nor do ids of two schemes, nor translations that
    share their ids.
    """
    (our_ids, our_texts), (their_ids, their_texts) = _labels(predicted), _labels(gold)
    ids, texts = _both(our_ids, their_ids), _both(our_texts, their_texts)
    other_texts = [pair for pair in texts if not _is_same_text(pair.ours, pair.theirs)]
    # Where the texts agree, the ids may be numbered in any way.
    same_texts = {pair.at for pair in texts} - {pair.at for pair in other_texts}
    other_ids = [pair for pair in ids if pair.ours != pair.theirs and pair.at not in same_texts]
    same_ids = {at for at, ours, theirs in ids if ours == theirs}
    found = _moved(other_texts, _letters) + _moved(other_ids, str)
    if not found:
        unlike = [
            p for p in other_texts if p.at not in same_ids and not _are_alike(p.ours, p.theirs)
        ]
        renumbered = [p for p in other_ids if _scheme(p.ours) == _scheme(p.theirs)]
        found = unlike * (2 * len(unlike) > len(texts))
        found += renumbered * (2 * len(renumbered) > len(ids))
    return min(found, key=lambda pair: pair.at, default=None)


def _labels(entries: Sequence[Entry]) -> tuple[list[str | None], list[str | None]]:
    """Returns the ids and the texts. A file may have its ids where texts usually are."""
    ids, texts = [entry.id for entry in entries], [entry.text for entry in entries]
    return (texts, ids) if not any(ids) and are_ids(texts) else (ids, texts)


def _both(ours: Sequence[str | None], theirs: Sequence[str | None]) -> list[Pair]:
    pairs = enumerate(zip(ours, theirs, strict=False))
    return [Pair(at, one, other) for at, (one, other) in pairs if one and other]


def _moved(differing: list[Pair], key: Callable[[str], str]) -> list[Pair]:
    """Returns the pairs in which a text or id stands at another position of the other file.

    Such pairs show that the two files are in different orders. `key` normalises each text or id.
    """
    keys = [(key(ours), key(theirs)) for _, ours, theirs in differing]
    shared = {ours for ours, _ in keys} & {theirs for _, theirs in keys} - {""}
    return [pair for pair, own in zip(differing, keys, strict=True) if shared.intersection(own)]


def _is_same_text(one: str, other: str) -> bool:
    return one == other or _letters(one) == _letters(other)


def _are_alike(one: str, other: str) -> bool:
    one, other = _letters(one)[:_COMPARED], _letters(other)[:_COMPARED]
    return difflib.SequenceMatcher(None, one, other, autojunk=False).ratio() >= _ALIKE


def _letters(text: str) -> str:
    """Returns the letters and digits of a text, which are what no tokeniser changes.

    >>> _letters("Tom didn't (really).") == _letters("ø tom did n't -LRB- really -RRB- .")
    True
    """
    return _NO_LETTER.sub("", unicodedata.normalize("NFKD", _TOKENISER_MARKS.sub("", text.lower())))


def _scheme(identifier: str) -> str:
    """Returns an id with `0` for each number in it, so that ids of one scheme are equal."""
    return re.sub(r"\d+", "0", identifier)
