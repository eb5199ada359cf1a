"""The answers to the live page's requests."""

import dataclasses
import functools
import io
import threading
from typing import TYPE_CHECKING, Annotated, Any

import msgspec

from drsparse.errors import DrsparseError
from drsparse.formats import NOTATIONS, Entry
from drsparse.formats.conversion import convert_entries
from drsparse.formats.entry import to_entry
from drsparse.formats.notations import find_notation
from drsparse.formats.pictures.boxes import WIDTH
from drsparse.text.words import is_blank
from drsparse.viewer import corrections
from drsparse.viewer.cards import Cards
from drsparse.viewer.document import Document
from drsparse.viewer.page import page

if TYPE_CHECKING:
    from drsparse.parsers.parser import Parser

MOST_CHARACTERS = 20_000
MOST_SECONDS = 60  # How long the page waits for an answer. A first parse has to compile.


class Request(msgspec.Struct):
    """What the live page sends to the server: a text to parse, and how to show its meaning.

    Attributes:
        corrections: The SBN that the user typed, under the text of its sentence.
        width: How wide the boxes may be, in pixels.
    """

    text: str = ""
    corrections: dict[str, str] = {}
    width: Annotated[int, msgspec.Meta(ge=0, le=10_000)] = WIDTH
    sbn_shape: bool = False
    notation: str = "sbn"


class Live:
    """Answers the live page's requests with a parser.

    It parses one text at a time, and keeps the last few parses, so a correction needs no new one.
    """

    def __init__(self, parser: "Parser") -> None:
        self._parser, self._turn = parser, threading.Lock()
        self._parsed = functools.lru_cache(maxsize=8)(self._parse)

    def page(self) -> str:
        """Returns the HTML of the page."""
        limits = {"characters": MOST_CHARACTERS, "seconds": MOST_SECONDS}
        return page("live", limits | {"notations": list(NOTATIONS)})

    def sentences(self, request: Request) -> dict[str, Any]:
        """Returns a card for each sentence. One whose correction cannot be read has no pictures."""
        if is_blank(request.text):
            return {"cards": []}
        parsed, corrected = self._with_corrections(request)
        stretches = [parsed.sentences[number] for number in corrected]
        dropped = [
            word
            for word in parsed.entry.diagnostics.dropped
            if not any(each.start <= word.start < each.end for each in stretches)
        ]
        cards = Cards(parsed.corrected(corrected), dropped)
        return {
            "cards": [
                cards.card(number, request.width, request.sbn_shape)
                | {"faults": corrections.faults(corrected[number]) if number in corrected else []}
                | ({"boxes": "", "graph": "", "logic": []} if _is_unread(corrected, number) else {})
                for number in range(len(parsed.sentences))
            ]
        }

    def export(self, request: Request) -> dict[str, Any]:
        """Returns the whole meaning as a file, and what its notation cannot keep."""
        notation = find_notation(request.notation)
        parsed, corrected = self._with_corrections(request)
        usable = {number: corrections.require_usable(each) for number, each in corrected.items()}
        entry = parsed.corrected(usable).entry
        if "spans" not in notation.keeps.split():
            entry = Entry(entry.meaning)
        lost = convert_entries([entry], notation.name, stream := io.StringIO())
        family = NOTATIONS.get(notation.name.partition("-")[0], notation)
        extension = next(iter(family.extensions.split()), ".txt")
        return {"name": f"meaning{extension}", "content": stream.getvalue(), "notes": lost}

    def examples(self, request: Request) -> dict[str, Any]:
        """Returns every correction in a file that `finetune` takes."""
        content = corrections.examples(request.corrections)
        return {"name": "corrected.sbn", "content": content, "notes": []}

    def _with_corrections(self, request: Request) -> tuple[Document, dict[int, Entry]]:
        """Returns the parse of the request's text, and its corrections by sentence number."""
        with self._turn:
            parsed = self._parsed(request.text)
        texts = enumerate(map(parsed.text, range(len(parsed.sentences))))
        return parsed, {
            number: corrections.read_correction(text, request.corrections[text])
            for number, text in texts
            if text in request.corrections
        }

    def _parse(self, text: str) -> Document:
        if len(text) > MOST_CHARACTERS:
            raise DrsparseError(
                f"the text has {len(text):,} of at most {MOST_CHARACTERS:,} characters"
            )
        parse = self._parser.parse(text)
        if parse.fault:
            raise DrsparseError(parse.fault)
        return Document.of(dataclasses.replace(to_entry(parse), text=text))


def _is_unread(corrected: dict[int, Entry], number: int) -> bool:
    return number in corrected and corrected[number].fault is not None
