"""Where a task's vocabulary comes from."""

import abc
import dataclasses
from collections.abc import Iterable

from drsparse.models.pretrained import pretrained_file, pretrained_settings
from drsparse.settings import Positive, Settings
from drsparse.text.vocabulary import SentencePiece, Vocabulary, WordPiece


class VocabularySource(abc.ABC):
    @abc.abstractmethod
    def build(self, words: Iterable[str]) -> Vocabulary:
        """Returns a vocabulary for a corpus that has these words."""


@dataclasses.dataclass(frozen=True)
class BertVocabulary(Settings, VocabularySource):
    """The WordPieces of a model on the Hugging Face hub, or in a folder."""

    model: str = "google-bert/bert-base-uncased"

    def build(self, words: Iterable[str]) -> Vocabulary:
        settings = pretrained_settings(self.model, "tokenizer_config.json")
        content = pretrained_file(self.model, WordPiece.file_name).read_bytes()
        return WordPiece(content, settings.get("do_lower_case", True))


@dataclasses.dataclass(frozen=True)
class TrainedVocabulary(Settings, VocabularySource):
    """A SentencePiece model of at most `size` pieces, trained on the corpus."""

    size: Positive = 4000
    lower_case: bool = True

    def build(self, words: Iterable[str]) -> Vocabulary:
        return SentencePiece.train(words, self.size, self.lower_case)
