"""Where a task's vocabulary comes from."""

import abc
import dataclasses
from collections.abc import Iterable

from drsparse import buckets
from drsparse.errors import DrsparseError
from drsparse.files import read_text
from drsparse.models.hub import has_file, pretrained_file, pretrained_settings
from drsparse.settings import Positive, Settings
from drsparse.text.vocabulary import (
    ESCAPE_CHARACTERS,
    PAD_ID,
    SentencePiece,
    T5Pieces,
    Vocabulary,
    WordPiece,
)

_TOKENIZER = "tokenizer.json"


class VocabularySource(abc.ABC):
    """Supplies a task's vocabulary, either pretrained or learnt from the corpus."""

    @abc.abstractmethod
    def build(self, words: Iterable[str]) -> Vocabulary:
        """Returns a vocabulary for a corpus that has these words."""


@dataclasses.dataclass(frozen=True)
class BertVocabulary(Settings, VocabularySource):
    """The WordPieces of a model on the Hugging Face hub, or in a folder."""

    model: str = "google-bert/bert-base-uncased"

    def build(self, words: Iterable[str]) -> Vocabulary:
        settings = pretrained_settings(self.model, "tokenizer_config.json")
        try:
            return WordPiece(self._pieces().encode(), settings.get("do_lower_case", True))
        except (AttributeError, LookupError, ValueError):
            raise DrsparseError(
                f"has no WordPieces with [CLS] and [SEP], in {WordPiece.file_name} or "
                f"{_TOKENIZER}; give a BERT",
                path=self.model,
            ) from None

    def _pieces(self) -> str:
        if has_file(self.model, WordPiece.file_name):
            return read_text(pretrained_file(self.model, WordPiece.file_name))
        # Version 5 of `transformers` saves only this file.
        ids = pretrained_settings(self.model, _TOKENIZER)["model"]["vocab"]
        return "".join(f"{piece}\n" for piece in sorted(ids, key=ids.get))


@dataclasses.dataclass(frozen=True)
class T5Vocabulary(Settings, VocabularySource):
    """The SentencePiece model of a T5 on the Hugging Face hub or in a folder, or that file."""

    model: str = "google-t5/t5-small"

    def build(self, words: Iterable[str]) -> Vocabulary:
        file = buckets.local_once(self.model)
        if not file.is_file():
            file = pretrained_file(self.model, T5Pieces.file_name)
        advice = "set T5Vocabulary.model to the T5's SentencePiece file, or its name on the hub"
        if not file.is_file():
            raise DrsparseError(
                f"is missing, as t5x and transformers 5 do not save it; {advice}", path=file
            )
        try:
            vocabulary = T5Pieces(file.read_bytes(), lower_case=False)
        except (RuntimeError, ValueError):
            raise DrsparseError(
                f"is not a whole SentencePiece model; {advice}", path=file
            ) from None
        needed = {*ESCAPE_CHARACTERS, "</s>"}
        if vocabulary.ids.get("<pad>") != PAD_ID or not needed <= vocabulary.ids.keys():
            raise DrsparseError(
                f"lacks <pad> at id {PAD_ID}, </s>, or one of {ESCAPE_CHARACTERS}; {advice}",
                path=file,
            )
        return vocabulary


@dataclasses.dataclass(frozen=True)
class TrainedVocabulary(Settings, VocabularySource):
    """A SentencePiece model of at most `size` pieces, trained on the corpus."""

    size: Positive = 4000
    lower_case: bool = True

    def build(self, words: Iterable[str]) -> Vocabulary:
        return SentencePiece.train(words, self.size, self.lower_case)
