"""A pretrained encoder's tokeniser, with the frozen vector of each of its pieces."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
import tokenizers
from jaxtyping import Float

from drsparse.errors import DrsparseError
from drsparse.files import replacing
from drsparse.parsers.directory import quantise
from drsparse.text.words import Word, straighten

TOKENIZER, VECTORS = "tokenizer.json", "pieces.npy"
MAX_PIECES = 6  # Of a longer word, the encoder reads the start and the end.


class Pieces:
    """Splits words into a pretrained encoder's pieces, and looks up their 8-bit embeddings.

    The vectors are looked up on the host, so training keeps no gradients or moments of them.
    """

    def __init__(self, tokenizer: bytes, table: np.ndarray) -> None:
        self._content, self._table = tokenizer, table
        self._values, self._scales = np.asarray(table["values"]), np.asarray(table["scale"])
        self._tokenizer = tokenizers.Tokenizer.from_buffer(tokenizer)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        if isinstance(self._tokenizer.pre_tokenizer, tokenizers.pre_tokenizers.ByteLevel):
            self._tokenizer.pre_tokenizer.add_prefix_space = True  # As within RoBERTa's sentences.
        self.start, self.end = self._tokenizer.encode("").ids
        self.width = self._values.shape[1]
        self._centre = self.vectors(range(0, len(table), 1 + len(table) // 2000)).mean(axis=0)
        self.split = functools.lru_cache(maxsize=1 << 16)(self._split)
        self.direction = functools.lru_cache(maxsize=1 << 15)(self._direction)

    @classmethod
    def from_vectors(cls, tokenizer: bytes, vectors: Float[np.ndarray, "pieces width"]) -> Self:
        table = np.empty(len(vectors), [("scale", "<f4"), ("values", "i1", vectors.shape[1:])])
        values, scales = quantise(vectors, axis=1)
        table["values"], table["scale"] = values, scales[:, 0]
        return cls(tokenizer, table)

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            return cls((folder / TOKENIZER).read_bytes(), np.load(folder / VECTORS, mmap_mode="r"))
        except (ValueError, EOFError):
            raise DrsparseError(f"its {TOKENIZER} or {VECTORS} is damaged", path=folder) from None

    def write(self, folder: Path) -> None:
        with replacing(folder / TOKENIZER) as partial:
            partial.write_bytes(self._content)
        with replacing(folder / VECTORS) as partial, partial.open("wb") as stream:
            np.save(stream, self._table)

    def _split(self, word: str) -> list[int]:
        text = straighten(word[:200])
        ids = self._tokenizer.encode(text, add_special_tokens=False).ids or [self.end]
        return ids if len(ids) <= MAX_PIECES else [*ids[: MAX_PIECES - 1], ids[-1]]

    def count(self, word: Word) -> int:
        return len(self.split(word.text))

    def vectors(self, ids: Sequence[int] | np.ndarray) -> Float[np.ndarray, "... width"]:
        return self._values[ids] * self._scales[ids, None]

    def _direction(self, word: str) -> Float[np.ndarray, " width"]:
        """Returns the unit vector of a word's pieces, each less the mean of the vocabulary."""
        ids = self.split(word)
        total = sum(self._values[piece] * self._scales[piece] for piece in ids)
        return unit(total - len(ids) * self._centre)

    def mean_direction(self, words: Sequence[str]) -> Float[np.ndarray, " width"]:
        """Returns a unit vector for a bag of words, or zeros for none."""
        return unit(sum(map(self.direction, words), np.zeros(self.width, np.float32)))


def unit(vector: np.ndarray) -> np.ndarray:
    return vector / (float(vector @ vector) ** 0.5 + 1e-9)
