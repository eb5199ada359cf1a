"""The words that a grammar sees in a text, however that was typed."""

import re
from collections.abc import Sequence

from drsparse.text.tokens import read_words
from drsparse.text.words import split_words, straighten

# Verbs whose past and participle are their base form, and those whose participle alone is.
UNCHANGING = frozenset(
    "beat bet burst cast cost cut hit hurt let put quit read set shut split spread upset".split()  # noqa: SIM905
)
BARE_PARTICIPLES = UNCHANGING | {"become", "come", "overcome", "run"}
_QUOTE = re.compile("[“”„«»]|``|''")
_QUESTION_MARKS = re.compile(r"[?!]*\?[?!]*")
_TAG = re.compile(
    r""", (?:am|is|are|was|were|do|does|did|ha(?:ve|s|d)|can?|will|wo|[cw]ould|shall|should|must)
    (?:n't)?(?:i|you|he|she|it|we|they|there)\?""",
    re.VERBOSE | re.IGNORECASE,
)


def words_of(text: str) -> list[str]:
    """Returns a text's words in their usual spellings, without a last full stop.

    >>> words_of("“I’m late, so dont wait.”"), words_of("IT RAINED.")
    (['"', 'I', "'m", 'late', ',', 'so', 'do', "n't", 'wait', '.', '"'], ['it', 'rained'])
    """
    text = straighten(_QUESTION_MARKS.sub("?", _QUOTE.sub('"', text)))
    if text.isupper() and " " in text.strip():
        text = text.lower()
    words: list[str] = []
    for word in split_words(text):
        words += [part.text for part in read_words(word)] if word.isalnum() else [word]
    return (words[:-1] if words[-1:] == ["."] else words) or words


def is_question_tag(words: Sequence[str]) -> bool:
    """Tells whether words are a tag such as `, is n't it ?`, which is the one atom `.?`."""
    return 4 <= len(words) <= 5 and bool(_TAG.fullmatch("".join(words)))
