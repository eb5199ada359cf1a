"""Turns a document with dependencies, senses or coreference, but no meaning, into passages."""

import bisect
import itertools
from collections.abc import Callable, Iterator

from drsparse.corpora.annotated.documents import Document, Span
from drsparse.parsers.lexical import documents
from drsparse.parsers.lexical.graph import Graph
from drsparse.tasks.lexical.passages import ROW, UNKNOWN, Passage, Sentence, Syntax, gather
from drsparse.text.function_words import FUNCTION_WORDS, PRONOUNS
from drsparse.text.tokens import read_words
from drsparse.text.words import Word

_SPARSE = 0.2  # Sense tags per word. A sentence with fewer is not worth training on.
_SPEAKERS = "i me my mine myself we us our ours ourselves you your yours yourself thou thee thy"
_PERSONAL = frozenset(_SPEAKERS.split())
_DETERMINERS = ("a", "an", "the", "this", "that", "these", "those", "some", "any", "each", "such")


def read_passages(document: Document, count: Callable[[Word], int]) -> Iterator[Passage]:
    """Yields a document's training passages. `count` gives the pieces of a word."""
    text = _Text(document)
    text.add_syntax()
    text.add_senses()
    text.add_chains()
    if document.choices:
        return text.with_choices(count)
    sentences = text.sentences
    if document.senses:
        sentences = [s for s in sentences if len(s.senses) >= _SPARSE * len(s.graph.words)]
    passages = gather(sentences, count)
    # Without coreference, sentences are independent, and short examples pack better.
    return passages if document.chains else ((one,) for run in passages for one in run)


class _Text:
    """A document in the parser's own words and sentences, onto which its annotations are moved."""

    def __init__(self, document: Document) -> None:
        self._document, self._words = document, read_words(document.text)
        self._word_ends = [word.end for word in self._words]
        ends = sorted({self._index(end - 1) + 1 for _, end in document.sentences})
        self._ends = ends or documents.last_words(document.text, self._words)
        self.sentences = [
            Sentence.of(Graph(self._words[start:end], [], []))
            for start, end in itertools.pairwise([0, *self._ends])
        ]

    def _index(self, character: int) -> int:
        """Returns the index of the word that has a character, or else of the next word."""
        return min(bisect.bisect_right(self._word_ends, character), len(self._words) - 1)

    def _place(self, word: int) -> tuple[Sentence, int]:
        """Returns the sentence of one of the document's words, and the word's index in it."""
        at = bisect.bisect_right(self._ends, word)
        return self.sentences[at], word - (self._ends[at - 1] if at else 0)

    def add_syntax(self) -> None:
        """Gives each word its part of speech, relation and heads from the treebank.

        Where several of the treebank's tokens are one word, the one whose head is outside it
        counts.
        """
        tokens = self._document.tokens
        words = [self._index(token.start) for token in tokens]
        for token, word in zip(tokens, words, strict=True):
            sentence, own = self._place(word)
            outside = [(words[at], name) for at, name in token.heads if words[at] != word]
            places = (self._place(head) for head, _ in outside)
            heads = [at for other, at in places if other is sentence]
            if (
                token.end > token.start
                and (outside or not token.heads)
                and own not in sentence.syntax
            ):
                relation = outside[0][1] if outside else "root"
                sentence.syntax[own] = Syntax(token.tag, relation, heads)

    def add_senses(self) -> None:
        for start, end, concept in self._document.senses:
            (sentence, first), (other, last) = (
                self._place(self._index(c)) for c in (start, end - 1)
            )
            if other is sentence:
                sentence.senses.append((first, last + 1, concept))

    def add_chains(self) -> None:
        """Gives the head word of each mention its entity. The smallest mention of a word wins."""
        mentions = [(span, n) for n, chain in enumerate(self._document.chains) for span in chain]
        for span, entity in sorted(mentions, key=lambda pair: pair[0][0] - pair[0][1]):
            sentence, word = self._place(self._head(span))
            if sentence.graph.words[word].text.lower() not in _PERSONAL:
                sentence.entities[word] = entity
                sentence.anaphors.add(word)

    def _head(self, span: Span) -> int:
        """Returns the word that a mention's node would end in: its `and`, or its noun or name."""
        first, last = self._index(span[0]), self._index(span[1] - 1)
        for at in range(first + 1, last + 1):
            text, (sentence, own) = self._words[at].text.lower(), self._place(at)
            before = sentence.syntax.get(own - 1)
            is_modifier = bool(before and before.relation in ("amod", "compound", "det", "advmod"))
            if text in ("and", "or") and not is_modifier:
                return at
            is_clitic = text in ("'s", "’s", "'", "’")
            is_break = text in FUNCTION_WORDS and text not in _DETERMINERS and not is_clitic
            starts_clause = own in sentence.syntax and sentence.syntax[own].relation.startswith(
                "acl"
            )
            is_after_noun = (
                self._words[at - 1].text.lower() not in FUNCTION_WORDS and not is_modifier
            )
            if is_after_noun and (
                is_break or starts_clause or text in (",", "(", "that", "—", "--")
            ):
                return at - 1
        while last > first and not self._words[last].text[0].isalnum():
            last -= 1
        return last

    def with_choices(self, count: Callable[[Word], int]) -> Iterator[Passage]:
        """Yields a passage for each pronoun that is annotated with a choice between names.

        It ends with the pronoun's sentence, and is left out unless it has the right name.
        """
        for pronoun, names in self._document.choices:
            word = self._index(pronoun[0])
            right = [self._index(end - 1) for (_, end), is_right in names if is_right]
            if not right:
                continue
            spelt = {self._words[at].text for at in right}
            for at, other in enumerate(self._words):
                sentence, own = self._place(at)
                if at == word or other.text in spelt:
                    sentence.entities[own] = 0
                elif other.text.lower() in PRONOUNS or at + 1 in right:
                    sentence.entities[own] = UNKNOWN
            sentence, own = self._place(word)
            sentence.anaphors.add(own)
            run = self.sentences[: bisect.bisect_right(self._ends, word) + 1]
            while sum(2 + sum(map(count, each.graph.words)) for each in run) > ROW:
                del run[0]
            if sum(entity == 0 for each in run for entity in each.entities.values()) > 1:
                yield tuple(run)
