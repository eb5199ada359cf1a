"""What a seq2seq model keeps in its directory, besides its weights."""

import dataclasses
from pathlib import Path
from typing import NamedTuple

from drsparse.errors import DrsparseError
from drsparse.files import replacing
from drsparse.logic.clausal.clauses import Dialect
from drsparse.logic.drs_grammar import DRS_GRAMMAR
from drsparse.logic.syntax.grammar import Grammar
from drsparse.models.transformer import TransformerConfig
from drsparse.parsers import directory
from drsparse.parsers.seq2seq.codec import Codec, CodecConfig, Inventory
from drsparse.parsers.seq2seq.dialects import grammar_of
from drsparse.parsers.seq2seq.model import Seq2Seq
from drsparse.parsers.seq2seq.search import SearchConfig
from drsparse.text.vocabulary import KINDS, Kind
from drsparse.ulf.grammar import ULF_GRAMMAR

KIND, ULF_KIND = "seq2seq", "ulf"


@dataclasses.dataclass(frozen=True)
class StoredCodec:
    """The part of a model's settings that, with the vocabulary's own file, makes its codec."""

    codec: CodecConfig
    vocabulary: Kind
    lower_case: bool
    inventory: Inventory

    @staticmethod
    def write(folder: Path, codec: Codec) -> tuple[CodecConfig, Kind, bool, Inventory]:
        """Writes the vocabulary's file, and returns the fields."""
        vocabulary = codec.vocabulary
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(folder / vocabulary.file_name) as partial:
            partial.write_bytes(vocabulary.content)
        return codec.config, vocabulary.kind, vocabulary.lower_case, codec.inventory

    def read(self, folder: Path, grammar: Grammar = DRS_GRAMMAR) -> Codec:
        kind = KINDS[self.vocabulary]
        try:
            vocabulary = kind((folder / kind.file_name).read_bytes(), self.lower_case)
        except (RuntimeError, ValueError):
            raise DrsparseError("is damaged", path=folder / kind.file_name) from None
        return Codec(self.codec, vocabulary, self.inventory, grammar)


@dataclasses.dataclass(frozen=True)
class _Stored(StoredCodec):
    network: TransformerConfig
    search: SearchConfig
    by_sentence: bool = True
    dialect: Dialect = Dialect.GMB


class Parts(NamedTuple):
    """A model, and how to parse with it.

    Attributes:
        by_sentence: Whether it is given one sentence at a time, and their meanings are joined.
        dialect: What its terms stand for.
    """

    model: Seq2Seq
    search: SearchConfig
    by_sentence: bool = True
    dialect: Dialect = Dialect.GMB


def write(folder: Path, parts: Parts) -> None:
    model, search, by_sentence, dialect = parts
    codec = _Stored.write(folder, model.codec)
    kind = ULF_KIND if model.codec.grammar is ULF_GRAMMAR else KIND
    directory.write_settings(
        folder, kind, _Stored(*codec, model.config, search, by_sentence, dialect)
    )


def read(folder: Path, kind: str = KIND) -> Parts:
    stored = directory.read_settings(folder, kind, _Stored)
    codec = stored.read(folder, ULF_GRAMMAR if kind == ULF_KIND else grammar_of(stored.dialect))
    return Parts(Seq2Seq(stored.network, codec), stored.search, stored.by_sentence, stored.dialect)
