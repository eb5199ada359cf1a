"""The seq2seq parser of ULFs."""

from collections.abc import Sequence
from pathlib import Path

from drsparse.errors import DrsparseError
from drsparse.parsers.seq2seq import parser, storage
from drsparse.ulf.grammar import from_term
from drsparse.ulf.parser import UlfParser
from drsparse.ulf.trees import Ulf


class NeuralParser(UlfParser):
    """Reads ULFs off the terms that a seq2seq parser writes under `ULF_GRAMMAR`."""

    def __init__(self, decoder: parser.Seq2SeqParser) -> None:
        self._decoder = decoder

    def refusal(self, text: str) -> str | None:
        return super().refusal(text) or self._decoder.refusal(text)

    def _parse(self, texts: Sequence[str]) -> list[Ulf]:
        ulfs = []
        for text, term in zip(texts, self._decoder.decode(texts), strict=True):
            if isinstance(term, str):
                raise DrsparseError(f"{text[:30]!r}...: {term}; set SearchConfig.typed = True")
            ulfs.append(from_term(term, text))
        return ulfs


def load(folder: Path, beams: int | None) -> NeuralParser:
    return NeuralParser(parser.load(folder, beams, storage.ULF_KIND))
