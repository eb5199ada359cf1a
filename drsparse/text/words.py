"""Splits raw text into words, in the Penn Treebank's manner, as the GMB does."""

import re

_TITLES = "mr|mrs|ms|dr|prof|st|mt|gen|lt|col|sgt|sen|rep|gov|jr|sr|inc|corp|co|ltd|vs"
_LETTER = r"[\w\u0300-\u036f]"  # With combining accents, which `\w` leaves out.
_CLITIC = rf"(?:n['’]t|['’](?:s|re|ve|ll|d|m))(?!{_LETTER})"
_WORD = re.compile(
    rf"""
      (?:[^\W\d_]\.){{2,8}}(?:-\w+)*(?!\w)      # U.S.
    | (?:{_TITLES})\.(?=\s+\S|,)
    | (?-i:[A-Z])\.(?=\s+(?-i:[A-Z]))           # An initial.
    | {_CLITIC}
    | {_LETTER}(?:(?!{_CLITIC})(?:{_LETTER}|[-'’&/.](?=\w)|(?<=\d)[,:](?=\d)))*
    | \.{{2,}} | -{{2,}}
    | \S
    """,
    re.VERBOSE | re.IGNORECASE,
)


def split_words(text: str) -> list[str]:
    """Returns the words and punctuation marks of `text`. Only white space is left out.

    >>> split_words("Mr. Lee didn't pay $1,300 to the U.S.-led force.")
    ['Mr.', 'Lee', 'did', "n't", 'pay', '$', '1,300', 'to', 'the', 'U.S.-led', 'force', '.']
    """
    return _WORD.findall(text)
