"""The spaCy component `drsparse`, which gives a Doc and its sentences their meanings.

spaCy imports this module whenever it builds any pipeline, so all else is imported on first use.
Meanings are kept on the Doc as JSON, which lets it go through `DocBin` and between processes.
"""

import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch

import drsparse

if TYPE_CHECKING:
    from drsparse.formats.entry import Entry
    from drsparse.parsers.parser import Parser

_STORED = "drsparse_json"


class Referent(NamedTuple):
    """A referent of the Doc's meaning. The fields are those of its row in `drsparse.table`."""

    name: str
    concept: str
    polarity: str
    scope: str
    confidence: float | None


class Component:
    """Sets `doc._.meaning`, `sentence._.meaning` and `token._.referents`."""

    def __init__(self, parser: "Parser", sentences: bool = True) -> None:
        self.parser, self.sentences = parser, sentences
        set_extensions()

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            self._annotate(batch)
            yield from batch

    def _annotate(self, docs: Sequence[Doc]) -> None:
        parts: list[Doc | Span] = list(docs)
        for doc in docs if self.sentences else ():
            if not doc.has_annotation("SENT_START"):
                _set_sentences(doc)
            parts += doc.sents
        texts = [part.text for part in parts]
        distinct = list(dict.fromkeys(texts))  # A Doc is often its only sentence.
        stored = {parse.text: parse.to("json") for parse in self.parser.stream(distinct)}
        for part, text in zip(parts, texts, strict=True):
            part._.set(_STORED, stored[text])


@Language.factory(
    "drsparse",
    default_config={"model": None, "sentences": True},
    assigns=["doc._.meaning", "span._.meaning", "token._.referents"],
)
def make_component(nlp: Language, name: str, model: str | None, sentences: bool) -> Component:
    """Loads `model` as `drsparse.load` does. With `sentences`, each is parsed on its own too."""
    return Component(drsparse.load(model), sentences)


def set_extensions() -> None:
    """Registers the attributes. Call it to read saved Docs without a pipeline."""
    for kind in (Doc, Span):
        _extend(kind, _STORED, default=None)
        _extend(kind, "meaning", getter=_meaning)
    _extend(Token, "referents", getter=_referents)


def _extend(kind: type[Doc | Span | Token], name: str, **how: object) -> None:
    """Registers an attribute, or registers ours again. spaCy raises if another has its name."""
    known = kind.get_extension(name)
    kind.set_extension(name, force=bool(known and known[2] is how.get("getter")), **how)


def _set_sentences(doc: Doc) -> None:
    """Splits the Doc where the parser does, as far as a token starts there."""
    from drsparse.parsers.lexical.documents import last_words
    from drsparse.text.words import find_words

    words = find_words(text := doc.text)
    starts = {words[end].start for end in last_words(text, words) if end < len(words)}
    for token in doc:
        token.is_sent_start = token.i == 0 or token.idx in starts


def _meaning(part: Doc | Span) -> "Entry | None":
    stored = part._.get(_STORED)
    return None if stored is None else _entry(stored)


@functools.lru_cache(maxsize=16)
def _entry(stored: str) -> "Entry":
    return drsparse.read_one(stored, "json")


def _referents(token: Token) -> list[Referent]:
    by_character = _referents_by_character(token.doc._.get(_STORED))
    found = (by_character.get(place, ()) for place in range(token.idx, token.idx + len(token)))
    return [] if token.is_space else list(dict.fromkeys(itertools.chain.from_iterable(found)))


@functools.lru_cache(maxsize=16)
def _referents_by_character(stored: str | None) -> dict[int, list[Referent]]:
    """Returns the referents at each character of a Doc, given its meaning as JSON.

    Characters, unlike tokens, stay where they are when a later component merges tokens.
    """
    from drsparse.formats.records.table import table

    referents: dict[int, list[Referent]] = {}
    for row in table(_entry(stored)) if stored else ():
        if row["kind"] == "concept":
            fields = (row["referent"], row["concept"], row["polarity"], row["scope"])
            referent = Referent._make((*fields, row["confidence"]))
            for place in range(row["start"] or 0, row["end"] or 0):
                referents.setdefault(place, []).append(referent)
    return referents
