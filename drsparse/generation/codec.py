"""Encodes prompts and texts as T5's word pieces, and decodes the pieces again.

A name or a number takes one piece on both sides: its own if it has one, and otherwise a stand-in of
its kind, such as `Peter` for `Charlotte Brontë`. The search must write each such piece, and
decoding replaces the stand-ins. So a name is never misspelt, whatever its letters.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import sentencepiece

from drsparse.errors import DrsparseError
from drsparse.generation.mentions import Kind, Mention
from drsparse.generation.prompt import Item, Symbol

_PEOPLE = """Peter David Michael Sarah James Paul Anna Robert Laura Daniel Susan Thomas Linda Carl
Karen George Lisa Steve Emma Kevin Julie Brian Nancy Eric Helen Jason Amy Simon Rachel Andrew"""
_PLACES = """Chicago Toronto Sydney Berlin Denver Dallas Seattle Atlanta Houston Vienna Dublin Miami
Madrid Ottawa Austin Portland Detroit Melbourne Vancouver Montreal Munich Orlando Phoenix Oxford"""
_FIGURES: dict[Kind, str] = {"year": r"19\d\d", "clock": r"\d\d?:\d\d", "number": r"[1-9]\d\d"}
_NO_SPACE_AFTER = r"""(?:(?:^|\s)["'“‘(\[]|[$£€¥#]|\w[-/])"""


class Source(NamedTuple):
    """The encoder's input for one prompt.

    Attributes:
        ids: The pieces.
        hints: For each piece, the `Item.hint` of its item.
        copied: The mentions that the text must copy, each under the piece that stands for it.
    """

    ids: list[int]
    hints: list[int]
    copied: dict[int, Mention]


class Codec:
    """Encodes with a SentencePiece model. The ids after its pieces are those of `symbols`."""

    def __init__(self, content: bytes, symbols: Sequence[str]) -> None:
        self.content, self.symbols = content, list(symbols)
        self._model = model = sentencepiece.SentencePieceProcessor(model_proto=content)
        self.pieces: list[str] = model.id_to_piece(list(range(len(model))))
        self.end, self.unknown = model.eos_id(), model.unk_id()
        self._symbol_ids = {name: index for index, name in enumerate(symbols, len(self.pieces))}
        words = {p[1:]: index for index, p in enumerate(self.pieces) if p.startswith("▁")}
        people, places = ([words[w] for w in n.split() if w in words] for n in (_PEOPLE, _PLACES))
        self._words = words
        self._stand_ins: dict[Kind, list[int]] = {
            "person": people + places,
            "name": places + people,
        }
        for kind, pattern in _FIGURES.items():
            self._stand_ins[kind] = [
                words[word] for word in filter(re.compile(pattern).fullmatch, words)
            ]

    def split(self, text: str) -> list[int]:
        """Returns the ids of a text's pieces."""
        return list(self._model.encode(text))

    def source(self, items: Sequence[Item], is_copied: Callable[[Mention], bool]) -> Source:
        """Encodes a prompt. A mention that is not copied is spelt out, for the model to reword."""
        contents = [self._content(item, is_copied) for item in items]
        mentions = {c.text: c for c in contents if isinstance(c, Mention)}
        own = {text: self._words[text] for text in mentions if text in self._words}
        taken = {*own.values(), *(i for c in contents if isinstance(c, list) for i in c)}
        for text, mention in mentions.items():
            if text not in own:
                free = (index for index in self._stand_ins[mention.kind] if index not in taken)
                if (index := next(free, None)) is None:
                    raise DrsparseError("has too many names and numbers for one text; split it")
                own[text] = index
                taken.add(index)
        ids, hints = [], []
        for item, content in zip(items, contents, strict=True):
            pieces = [own[content.text]] if isinstance(content, Mention) else content
            ids += pieces
            hints += [item.hint] * len(pieces)
        return Source([*ids, self.end], [*hints, 0], {own[t]: m for t, m in mentions.items()})

    def _content(self, item: Item, is_copied: Callable[[Mention], bool]) -> Mention | list[int]:
        """Returns an item's pieces, or its mention if that must be copied."""
        match content := item.content:
            case Symbol(name):
                return [self._symbol_ids[name]] if name in self._symbol_ids else self.split(name)
            case Mention():
                return content if is_copied(content) else self.split(content.text)
        ids = self.split(content)
        # A word with letters that T5 lacks can only be copied.
        return Mention(content, "name") if self.unknown in ids else ids

    def target(self, text: str, source: Source) -> list[int] | None:
        """Returns a text's pieces, unless it lacks a copied mention or has unknown letters."""
        pieces = {mention.text: index for index, mention in source.copied.items()}
        longest_first = sorted(source.copied.values(), key=lambda mention: -len(mention.text))
        pattern = "|".join(mention.pattern.pattern for mention in longest_first)
        first, *parts = re.split(f"({pattern})", text) if pattern else [text]
        ids = self.split(first)
        for mention, after in zip(parts[::2], parts[1::2], strict=True):
            # Behind a word, so that it starts with no space of its own.
            ids += [pieces[mention], *self.split(f"the{after}")[len(self.split("the")) :]]
        is_whole = self.unknown not in ids and source.copied.keys() <= set(ids)
        return [*ids, self.end] if is_whole else None

    def text(self, ids: Sequence[int], source: Source) -> str:
        """Returns what pieces spell, up to the end, with each copied mention in its place."""
        text = ""
        for index in ids:
            if index in (self.end, 0):
                break
            if mention := source.copied.get(index):
                text += " " * (not re.search(f"{_NO_SPACE_AFTER}$", text)) + mention.text
            elif not (self.pieces[index] == "." and re.search(r"[^.]\.\w+\.$|\b[JS]r\.$", text)):
                text += self.pieces[index].replace("▁", " ")
        return " ".join(text.split())
