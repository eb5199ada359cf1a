"""Splits text into the lexical parser's words, which are finer than the Penn Treebank's."""

import functools
import itertools
import re
from collections.abc import Iterator

from drsparse.text import wordnet
from drsparse.text.words import Word, find_words, lookup_form

_JOINT = re.compile(r"(-|(?<=[^\W\d])['’](?=\w{3})|(?<=[^\W\d])/)")
_AUXILIARIES = "do|does|did|is|are|was|were|has|have|had|would|could|should|must|need|ca|wo|ai"
_FIGURE, _UNIT = r"\d[\d.,:]*", r"(?!(?:st|nd|rd|th|s)$)(?:[a-z]{1,3}|[ap]\.m\.?)"
# Words that are typed as one and mean what two do. Each group is a word.
_FUSED = re.compile(
    rf"""
      ({_AUXILIARIES})(nt) | (can)(not) | (gon|wan)(na) | (got)(ta)
    | (i)(m|ve) | (you|they)(re|ve|ll) | (that|there|what|he|she)(s)
    | ({_FIGURE})({_UNIT})                                          # 5km, 9p.m.
    | (?!\d{{3}}-\d{{4}}$)({_FIGURE})(-)({_FIGURE})({_UNIT})?       # A range, and no phone number.
    """,
    re.VERBOSE | re.IGNORECASE,
)
_USUAL = {"nt": "n't", "m": "'m", "ve": "'ve", "re": "'re", "ll": "'ll", "s": "'s"}
_USUAL |= {"gon": "going", "wan": "want", "na": "to", "ta": "to"}
# A minus sign or decimal point before a figure. After another figure, a dash marks a range.
_SIGN = re.compile(r"(?<![^\s(=$£€])(?<!\d )[-−–.](?=\d)")
_LOOSE_NOT = re.compile(rf"\b({_AUXILIARIES})(n(?: ['’] ?|['’] | )t)\b", re.IGNORECASE)


def read_words(text: str) -> list[Word]:
    """Finds the words, and takes apart contractions, measures and compounds that WordNet lacks.

    A contraction gets its usual spelling, however it was typed.

    >>> [word.text for word in read_words("I dont want a well-known two-day 5km trip")]
    ['I', 'do', "n't", 'want', 'a', 'well-known', 'two', '-', 'day', '5', 'km', 'trip']
    """
    words: list[Word] = []
    for word in _mend_spaces(text):
        if len(parts := _parts(word.text)) == 1:
            words.append(word)
        else:
            starts = itertools.accumulate((size for _, size in parts[:-1]), initial=word.start)
            places = [*(min(start, word.end - 1) for start in starts), word.end]
            words += map(Word, (part for part, _ in parts), places, places[1:])
        at = len(words) - len(parts)
        if at and word.text[0].isdigit() and _SIGN.match(text, words[at - 1].start):
            sign, (figure, _, end) = words[at - 1 : at + 1]
            words[at - 1 : at + 1] = [
                Word(("." if sign.text == "." else "-") + figure, sign.start, end)
            ]
    return words


def _mend_spaces(text: str) -> Iterator[Word]:
    """Yields the words, with `didn 't` and `didn t` as `did` and `n't`."""
    loose, end = {found.start(): found for found in _LOOSE_NOT.finditer(text)}, 0
    for word in find_words(text):
        if found := loose.get(word.start):
            yield from (Word(found[1], *found.span(1)), Word("n't", *found.span(2)))
            end = found.end()
        elif word.start >= end:
            yield word


@functools.lru_cache(maxsize=1 << 16)
def _parts(word: str) -> list[tuple[str, int]]:
    """Returns each part's usual spelling, and its length as it was typed."""
    is_acronym = word.isalpha() and word.isupper() and len(word) < 4
    if not is_acronym and (fused := _FUSED.fullmatch(word)):
        usual = {} if word[0].isdigit() else _USUAL
        return [(usual.get(part.lower(), part), len(part)) for part in fused.groups() if part]
    if word.isalnum() or word[0] == "-" or _is_one_word(word):
        return [(word, len(word))]
    return [(part, len(part)) for part in _JOINT.split(word) if part]


def _is_one_word(text: str) -> bool:
    lower = lookup_form(text)
    return text[-1].isdigit() or any(wordnet.lemmas(lower, pos) for pos in wordnet.PARTS_OF_SPEECH)
