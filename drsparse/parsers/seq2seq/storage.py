"""What a seq2seq model keeps in its directory, besides its weights."""

import dataclasses
from pathlib import Path

from drsparse.errors import DrsparseError
from drsparse.files import replacing
from drsparse.models.transformer import TransformerConfig
from drsparse.parsers import directory
from drsparse.parsers.seq2seq.codec import Codec, CodecConfig, Inventory
from drsparse.parsers.seq2seq.model import Seq2Seq
from drsparse.parsers.seq2seq.search import SearchConfig
from drsparse.text.vocabulary import KINDS, Kind

KIND = "seq2seq"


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

    def read(self, folder: Path) -> Codec:
        kind = KINDS[self.vocabulary]
        try:
            vocabulary = kind((folder / kind.file_name).read_bytes(), self.lower_case)
        except (RuntimeError, ValueError):
            raise DrsparseError("is damaged", path=folder / kind.file_name) from None
        return Codec(self.codec, vocabulary, self.inventory)


@dataclasses.dataclass(frozen=True)
class _Stored(StoredCodec):
    network: TransformerConfig
    search: SearchConfig
    by_sentence: bool = True


def write(folder: Path, model: Seq2Seq, search: SearchConfig, by_sentence: bool) -> None:
    stored = _Stored(*_Stored.write(folder, model.codec), model.config, search, by_sentence)
    directory.write_settings(folder, KIND, stored)


def read(folder: Path) -> tuple[Seq2Seq, SearchConfig, bool]:
    stored = directory.read_settings(folder, KIND, _Stored)
    return Seq2Seq(stored.network, stored.read(folder)), stored.search, stored.by_sentence
