"""The seq2seq parser: batches texts, searches, and reads terms off the result."""

import dataclasses
import itertools
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jax
import numpy as np

from drsparse.errors import DrsparseError
from drsparse.logic.terms import Term
from drsparse.logic.wellformed import term_fault
from drsparse.parsers import directory
from drsparse.parsers.parser import Parse, Parser
from drsparse.parsers.seq2seq import storage
from drsparse.parsers.seq2seq.beams import batch_shapes
from drsparse.parsers.seq2seq.dialects import from_terms
from drsparse.parsers.seq2seq.search import Search
from drsparse.parsers.seq2seq.source import Source
from drsparse.text.words import split_sentences

_SHORTEST_ROW = 64
_log = logging.getLogger(__name__)


class Seq2SeqParser(Parser):
    """The seq2seq parser. Its weights, `params`, can be replaced without compiling again."""

    def __init__(self, parts: storage.Parts, params: Any = None) -> None:
        self.parts, self.model, self.params = parts, parts.model, params
        self._search = Search(parts.model, parts.search)
        self._split = split_sentences if parts.by_sentence else lambda text: [text]

    def refusal(self, text: str) -> str | None:
        limit = self.model.config.encoder.max_positions
        if refusal := super().refusal(text):
            return refusal
        for part in self._split(text):
            # Counting words first keeps the refusal of a huge text quick.
            if len(part.split()) > limit or len(self.model.codec.source(part).ids) > limit:
                return (
                    f"{part[:30]!r}... is longer than the {limit} word pieces that this model "
                    "reads at once; split it"
                )
        return None

    def _parse(self, texts: Sequence[str]) -> list[Parse]:
        groups = list(map(self._split, texts))
        parts = iter(self.decode([part for group in groups for part in group]))
        parses, mended = [], []
        for text, group in zip(texts, groups, strict=True):
            own = list(itertools.islice(parts, len(group)))
            if faults := [part for part in own if isinstance(part, str)]:
                parses.append(Parse(text, fault=faults[0]))
                continue
            terms = [part for part in own if not isinstance(part, str)]
            meaning, is_mended = from_terms(terms, group, self.parts.dialect)
            parses.append(Parse(text, meaning))
            mended += [text] * is_mended
        _warn(mended, "meaning(s) had to be mended to be well-formed")
        return parses

    def decode(self, texts: Sequence[str]) -> list[Term | str]:
        """Returns each text's term, or why it has none."""
        sources = list(map(self.model.codec.source, texts))
        groups = list(batch_shapes([len(source.ids) for source in sources], _SHORTEST_ROW))
        batches = [
            self.model.source_batch([sources[index] for index in group], *shape)
            for group, shape in groups
        ]
        parses, at_limit = {}, []
        for (group, _), found in zip(groups, self._search(self.params, batches), strict=True):
            for index, (best, *_) in zip(group, found.classes, strict=False):
                parses[index] = self._read(sources[index], best)
                at_limit += [texts[index]] * bool(best[self.parts.search.max_length - 1 :].any())
        _warn(at_limit, "term(s) reached the length limit and may be incomplete")
        return [parses[index] for index in range(len(texts))]

    def _read(self, source: Source, classes: np.ndarray) -> Term | str:
        """Returns the term that a beam's classes spell, or why they spell no well-formed one."""
        try:
            term = self.model.codec.decode(self.model.classes.to_ids(classes), source)
        except DrsparseError as error:
            return error.cause
        return term_fault(term, self.model.codec.term_grammar) or term


def _warn(texts: Sequence[str], trouble: str) -> None:
    if texts:
        _log.warning("%d %s, such as that of %.60r", len(texts), trouble, texts[0])


def load(folder: Path, beams: int | None, kind: str = storage.KIND) -> Seq2SeqParser:
    parts = storage.read(folder, kind)
    if beams is not None:
        parts = parts._replace(search=dataclasses.replace(parts.search, beams=beams))
    return Seq2SeqParser(parts, jax.device_put(directory.read_weights(folder)))
