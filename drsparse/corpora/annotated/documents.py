"""A text with whatever a corpus says of it. Every span counts characters, end excluded."""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from drsparse.logic.sbn.anchors import Span
from drsparse.text.words import lookup_form

_CLINGS_LEFT = {*".,;:!?)]”’%", "n't", "'s", "'re", "'ve", "'ll", "'d", "'m", "''"}
_CLINGS_RIGHT = {*"([“‘$", "``"}


class Token(NamedTuple):
    """A word of a treebank.

    Attributes:
        tag: Its universal part of speech.
        heads: Its enhanced dependencies: each head's index in the document, and the relation.
    """

    start: int
    end: int
    tag: str
    heads: list[tuple[int, str]]


class Sense(NamedTuple):
    """The span of a word, and its WordNet sense, such as `job.n.01`."""

    start: int
    end: int
    concept: str


class Choice(NamedTuple):
    """A pronoun's span, and those of candidate names, each with whether it is the antecedent."""

    pronoun: Span
    names: list[tuple[Span, bool]]


class Document(msgspec.Struct, omit_defaults=True):
    """A text with its layers of annotation. A layer that the corpus lacks is empty.

    Attributes:
        senses: WordNet's senses of some words. A word without one is not annotated.
        chains: The mentions of each entity.
    """

    id: str
    text: str
    sentences: list[Span] = []
    tokens: list[Token] = []
    senses: list[Sense] = []
    chains: list[list[Span]] = []
    choices: list[Choice] = []

    def append(self, sentence: str, gap: str = " ") -> int:
        """Adds a sentence to the text, and returns where it starts."""
        start = len(self.text) + len(gap) * bool(self.text)
        self.text += gap * bool(self.text) + sentence
        self.sentences.append((start, len(self.text)))
        return start


def detokenise(tokens: Iterable[str]) -> tuple[str, list[Span]]:
    """Joins tokens into a sentence, and returns it with the span of each token.

    >>> detokenise(["Do", "n't", "(", "ever", ")", "!"])[0]
    "Don't (ever)!"
    """
    text, spans, clings, in_quotes = "", [], True, False
    for token in tokens:
        closes = lookup_form(token) in _CLINGS_LEFT or token == "’"
        text += " " * (not (clings or closes or (token == '"' and in_quotes)))
        spans.append((len(text), len(text) + len(token)))
        text += token
        in_quotes ^= token == '"'
        clings = token in _CLINGS_RIGHT or (token == '"' and in_quotes)
    return text, spans
