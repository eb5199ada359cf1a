"""Splits raw text into sentences, and into words in the Penn Treebank's manner, as the GMB does."""

import itertools
import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

_TITLES = "mr|mrs|ms|dr|prof|st|mt|gen|lt|col|sgt|sen|rep|gov|jr|sr|inc|corp|co|ltd|vs"
# What text that is copied from a page or a PDF holds, and no reader sees: control characters, soft
# hyphens, joiners, marks of direction, and selectors of a glyph.
_UNSEEN = r"\x00-\x08\x0e-\x1b\x7f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff"
_LETTER = r"[\w\u0300-\u036f]"  # With combining accents, which `\w` leaves out.
_CLITIC = rf"(?:n['’]t|['’](?:s|re|ve|ll|d|m))(?!{_LETTER})"
_WORD = re.compile(
    rf"""
      (?:[^\W\d_]\.){{2,8}}(?:-\w+)*(?!\w)      # U.S.
    | (?:{_TITLES})\.(?=\s+\S|,)
    | (?:jan|feb|aug|sept?|oct|nov|dec)\.(?=\s+\d)
    | (?-i:[A-Z])\.(?=\s+(?-i:[A-Z]))           # An initial.
    | {_CLITIC}
    | {_LETTER}(?:(?!{_CLITIC})(?:{_LETTER}|[-'’&/.\xad](?=\w)|(?<=\d)[,:](?=\d)))*
      (?:(?<=\.[^\W\d_])\.)?                    # anti-U.S.
    | \.{{2,}} | -{{2,}}
    | [^\s{_UNSEEN}]
    """,
    re.VERBOSE | re.IGNORECASE,
)
_WIDE_FORMS = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
_LOOK_ALIKES = _WIDE_FORMS | str.maketrans("‐‑ʼ", "--'")
_ACCENT_AS_APOSTROPHE = re.compile(r"(?<=\w)[`´‘](?=\w)")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_TYPESETTING = _LIGATURES | {0xAD: ""}
# After a closing quote or bracket, the sentence goes on if a lower-case letter follows.
_SENTENCE_END = re.compile(r"""(?:.|.["'”’)\]]{1,3}(?!\s+[a-z]))\s++(?=\S{0,3}\w)""")


class Word(NamedTuple):
    """A word or punctuation mark, and where it lies in its text."""

    text: str
    start: int
    end: int


def find_words(text: str) -> list[Word]:
    """Returns the words and punctuation marks of a text, with their spans.

    Ligatures and soft hyphens are normalised, so a word may not be as long as its span.

    >>> find_words("a ﬁsh")
    [Word(text='a', start=0, end=1), Word(text='fish', start=2, end=5)]
    """
    text = _ACCENT_AS_APOSTROPHE.sub("'", text.translate(_LOOK_ALIKES))
    return [Word(_as_typed(match[0]), *match.span()) for match in _WORD.finditer(text)]


def _as_typed(word: str) -> str:
    return word if word.isascii() else unicodedata.normalize("NFC", word.translate(_TYPESETTING))


def straighten(text: str) -> str:
    """Returns `text` with a straight apostrophe in place of each curly one."""
    return text.replace("’", "'")


def lookup_form(word: str) -> str:
    """Returns a word as word lists spell it: in lower case, with straight apostrophes.

    >>> lookup_form("N’T")
    "n't"
    """
    return straighten(word.lower())


def is_blank(text: str) -> bool:
    """Tells whether a text has only white space and invisible characters."""
    return not _WORD.search(text)


def join_words(words: Iterable[Word]) -> str:
    """Returns words as they stood in their text, with one space for any gap."""
    text, end = "", None
    for word in words:
        text, end = text + " " * (end not in (None, word.start)) + word.text, word.end
    return text


def split_words(text: str) -> list[str]:
    """Returns the words and punctuation marks of `text`, less any invisible characters.

    >>> split_words("Mr. Lee didn't pay $1,300 to the U.S.-led force.")
    ['Mr.', 'Lee', 'did', "n't", 'pay', '$', '1,300', 'to', 'the', 'U.S.-led', 'force', '.']
    """
    return [word.text for word in find_words(text)]


def split_sentences(text: str) -> list[str]:
    """Splits after each full stop that is a word of its own, and each `!` and `?`.

    >>> split_sentences('Mr. Lee said, "Go." "Why?" she asked. it rained')
    ['Mr. Lee said, "Go."', '"Why?" she asked.', 'it rained']
    """
    ends = sentence_ends(text, find_words(text))
    return [text[start:end].strip() for start, end in itertools.pairwise([0, *ends, len(text)])]


def sentence_ends(text: str, words: Iterable[Word]) -> list[int]:
    """Returns where each sentence of `text` but the first starts, given its words."""
    stops = (word for word in words if word.text in ".!?")
    return [end.end() for stop in stops if (end := _SENTENCE_END.match(text, stop.start))]
