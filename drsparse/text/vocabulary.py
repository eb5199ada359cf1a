"""WordPiece and SentencePiece vocabularies that can spell any constant exactly."""

import abc
import functools
import io
import itertools
import re
import urllib.parse
from collections.abc import Iterable, Sequence
from typing import Literal

import sentencepiece
import tokenizers

PAD_ID = 0
ESCAPE_CHARACTERS = "%0123456789abcdef"  # What `spell` needs in order to write any constant.

Kind = Literal["wordpiece", "sentencepiece", "t5"]


def _escaped(text: str) -> str:
    return "%" + text.encode(errors="replace").hex("%")


class Vocabulary(abc.ABC):
    """The pieces that text and constants are made of.

    Attributes:
        pieces: Each piece, by id.
        lower_case: Whether text is lower-cased. Constants never are.
        start_ids: What goes before a text.
        end_id: What ends a text or a term.
    """

    kind: Kind
    file_name: str
    _RESERVED: str  # Characters that the pieces' own notation gives a meaning to.

    def __init__(
        self, content: bytes, pieces: list[str], lower_case: bool, start: list[int], end: int
    ) -> None:
        self.content = content
        self.pieces = pieces
        self.lower_case = lower_case
        self.start_ids = start
        self.end_id = end
        self.ids = {piece: index for index, piece in enumerate(pieces)}
        self.split_word = functools.lru_cache(maxsize=1 << 16)(self._split_word)

    @property
    def spare_ids(self) -> list[int]:
        """The slots that hold no piece of text."""
        return [i for i, piece in enumerate(self.pieces) if re.fullmatch(r"\[unused\d+\]", piece)]

    def spell(self, constant: str) -> list[int]:
        """Returns pieces that `read` turns back into `constant`.

        A character that the vocabulary lacks is percent-encoded, so that nothing is unknown.
        """
        return self._split(
            "".join(
                character
                if character not in self._RESERVED and self._has(character)
                else _escaped(character)
                for character in constant
            )
        )

    def read(self, ids: Sequence[int]) -> str:
        """Returns the constant that `ids` spell. A bare word boundary spells itself."""
        pieces = [self.pieces[index] for index in ids]
        return urllib.parse.unquote("".join(map(self._text, pieces))) or pieces[0]

    def is_word(self, word: str) -> bool:
        """Tells whether the vocabulary spells a word with one piece."""
        return len(self.spell(word)) == 1

    @abc.abstractmethod
    def continues(self, index: int) -> bool:
        """Whether a piece carries on a word, as opposed to starting one."""

    @abc.abstractmethod
    def _split_word(self, word: str) -> list[int]:
        """Returns the pieces of one word of a text: at least one."""

    @abc.abstractmethod
    def _split(self, text: str) -> list[int]: ...

    @abc.abstractmethod
    def _has(self, character: str) -> bool: ...

    @abc.abstractmethod
    def _text(self, piece: str) -> str: ...


class WordPiece(Vocabulary):
    """BERT's vocabulary, given the content of its `vocab.txt`."""

    kind = "wordpiece"
    file_name = "vocab.txt"
    _RESERVED = "%#["

    def __init__(self, content: bytes, lower_case: bool) -> None:
        pieces = content.decode().removesuffix("\n").split("\n")
        super().__init__(
            content, pieces, lower_case, [pieces.index("[CLS]")], pieces.index("[SEP]")
        )
        self._model = tokenizers.models.WordPiece(self.ids, unk_token="[UNK]")
        self._normaliser = tokenizers.normalizers.BertNormalizer(lowercase=lower_case)
        self._splitter = tokenizers.pre_tokenizers.BertPreTokenizer()

    def continues(self, index: int) -> bool:
        return self.pieces[index].startswith("##")

    def _split_word(self, word: str) -> list[int]:
        parts = self._splitter.pre_tokenize_str(self._normaliser.normalize_str(word))
        ids = [token.id for part, _ in parts for token in self._model.tokenize(part)]
        return ids or [self.ids["[UNK]"]]

    def _split(self, text: str) -> list[int]:
        ids = [token.id for token in self._model.tokenize(text)]
        if ids != [self.ids["[UNK]"]]:
            return ids
        # The library gives up on a word of over 100 characters.
        return [self.ids[text[0]], *(self.ids["##" + character] for character in text[1:])]

    def _has(self, character: str) -> bool:
        return character in self.ids and "##" + character in self.ids

    def _text(self, piece: str) -> str:
        return piece.removeprefix("##")


class SentencePiece(Vocabulary):
    """A SentencePiece vocabulary, given the content of its model file."""

    kind: Kind = "sentencepiece"
    file_name = "spiece.model"
    _RESERVED = "%▁"

    def __init__(self, content: bytes, lower_case: bool) -> None:
        self._model = sentencepiece.SentencePieceProcessor(model_proto=content)
        pieces = self._model.id_to_piece(list(range(len(self._model))))
        super().__init__(content, pieces, lower_case, [], self._model.eos_id())

    @classmethod
    def train(cls, words: Iterable[str], size: int, lower_case: bool) -> "SentencePiece":
        """Learns at most `size` pieces. The same words give the same vocabulary."""
        model = io.BytesIO()
        texts = (word.lower() if lower_case else word for word in words)
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=itertools.chain(texts, ESCAPE_CHARACTERS),
            model_writer=model,
            model_type="bpe",
            vocab_size=size,
            hard_vocab_limit=False,
            normalization_rule_name="identity",
            character_coverage=1.0,
            pad_id=PAD_ID,
            eos_id=1,
            unk_id=2,
            bos_id=-1,
            num_threads=1,
            minloglevel=2,
        )
        return cls(model.getvalue(), lower_case)

    def continues(self, index: int) -> bool:
        return index != self.end_id and not self.pieces[index].startswith("▁")

    def _split_word(self, word: str) -> list[int]:
        return self.spell(word.lower() if self.lower_case else word)

    def _split(self, text: str) -> list[int]:
        return list(self._model.encode(text))

    def _has(self, character: str) -> bool:
        return character in self.ids

    def _text(self, piece: str) -> str:
        return piece.removeprefix("▁")


class T5Pieces(SentencePiece):
    """A pretrained SentencePiece model, which normalises what it splits.

    Text is split as it was in pre-training, as far as that loses no character. Constants are
    kept from the normaliser.
    """

    kind = "t5"
    _ATTACHED = re.compile(r"[,.;:!?%)”'’]|n['’]t$")  # Written with no space before them.

    def spell(self, constant: str) -> list[int]:
        ids = super().spell(constant)
        # Characters that each have a piece may still be composed into another.
        return ids if ids and self.read(ids) == constant else self._split(_escaped(constant))

    def _split_word(self, word: str) -> list[int]:
        text = word.lower() if self.lower_case else word
        ids = self._split(text.encode(errors="replace").decode())
        if not ids or self._model.unk_id() in ids:
            return self.spell(text)
        is_spaced = len(ids) > 1 and self.pieces[ids[0]] == "▁"
        return ids[1:] if is_spaced and self._ATTACHED.match(text) else ids


KINDS: dict[str, type[WordPiece | SentencePiece]] = {
    vocabulary.kind: vocabulary for vocabulary in (WordPiece, SentencePiece, T5Pieces)
}
