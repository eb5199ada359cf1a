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


@dataclasses.dataclass(frozen=True)
class _Stored:
    network: TransformerConfig
    codec: CodecConfig
    search: SearchConfig
    vocabulary: Kind
    lower_case: bool
    inventory: Inventory


def write(folder: Path, model: Seq2Seq, search: SearchConfig) -> None:
    codec, vocabulary = model.codec, model.codec.vocabulary
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / vocabulary.file_name) as partial:
        partial.write_bytes(vocabulary.content)
    stored = _Stored(
        model.config, codec.config, search, vocabulary.kind, vocabulary.lower_case, codec.inventory
    )
    directory.write_settings(folder, "seq2seq", stored)


def read(folder: Path) -> tuple[Seq2Seq, SearchConfig]:
    stored = directory.decode_settings(folder, directory.read_header(folder).settings, _Stored)
    kind = KINDS[stored.vocabulary]
    try:
        vocabulary = kind((folder / kind.file_name).read_bytes(), stored.lower_case)
    except (RuntimeError, ValueError):
        raise DrsparseError("is damaged", path=folder / kind.file_name) from None
    return Seq2Seq(stored.network, Codec(stored.codec, vocabulary, stored.inventory)), stored.search
