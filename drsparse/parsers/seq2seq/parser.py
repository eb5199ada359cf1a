"""The seq2seq parser: batches texts, searches, and reads terms off the result."""

import dataclasses
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jax
import numpy as np

from drsparse.errors import DrsparseError
from drsparse.logic.wellformed import term_fault
from drsparse.parsers import directory
from drsparse.parsers.parser import Parse, Parser
from drsparse.parsers.seq2seq import storage
from drsparse.parsers.seq2seq.model import Seq2Seq
from drsparse.parsers.seq2seq.search import Search, SearchConfig
from drsparse.parsers.seq2seq.source import Source

_ROWS = 16
_SHORTEST_ROW = 64  # Rows come in few shapes, since each shape is compiled.
_log = logging.getLogger(__name__)


class Seq2SeqParser(Parser):
    """A model with weights. `params` can be replaced without compiling anything again."""

    def __init__(self, model: Seq2Seq, config: SearchConfig, params: Any = None) -> None:
        self.model, self.params = model, params
        self._search = Search(model, config)

    def refusal(self, text: str) -> str | None:
        limit = self.model.config.encoder.max_positions
        # Counting words first keeps the refusal of a huge text quick.
        if len(text.split()) <= limit and len(self.model.codec.source(text).ids) <= limit:
            return None
        return (
            f"the text is longer than the {limit} word pieces that this model reads; "
            "give it a sentence at a time"
        )

    def _parse(self, texts: Sequence[str]) -> list[Parse]:
        sources = list(map(self.model.codec.source, texts))
        order = sorted(range(len(texts)), key=lambda index: len(sources[index].ids))
        rows = _ROWS if len(texts) > 4 else 1
        parses, squeezed = {}, []
        for start in range(0, len(order), rows):
            group = order[start : start + rows]
            length = max(_SHORTEST_ROW, 1 << (len(sources[group[-1]].ids) - 1).bit_length())
            batch = self.model.source_batch([sources[index] for index in group], rows, length)
            classes, _ = self._search(self.params, batch)
            for index, row in zip(group, classes, strict=False):
                parses[index] = self._read(texts[index], sources[index], row)
                squeezed += [texts[index]] * bool(row[self._search.config.max_length - 1 :].any())
        if squeezed:
            _log.warning(
                "%d term(s) reached the length limit and may be incomplete, such as that of %.60r",
                len(squeezed),
                squeezed[0],
            )
        return [parses[index] for index in range(len(texts))]

    def _read(self, text: str, source: Source, classes: np.ndarray) -> Parse:
        try:
            term = self.model.codec.decode(self.model.classes.to_ids(classes), source)
        except DrsparseError as error:
            return Parse(text, fault=error.cause)
        fault = term_fault(term, self.model.codec.grammar)
        return Parse(text, fault=fault) if fault else Parse(text, term)


def load(folder: Path, beams: int | None) -> Seq2SeqParser:
    model, search = storage.read(folder)
    search = search if beams is None else dataclasses.replace(search, beams=beams)
    return Seq2SeqParser(model, search, jax.device_put(directory.read_weights(folder)))
