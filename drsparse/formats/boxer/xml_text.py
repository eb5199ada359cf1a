"""The words of Boxer's XML, and conversion between their ids and character spans."""

import bisect
import re
from collections.abc import Iterable, Iterator

from lxml import etree

from drsparse.errors import DrsparseError
from drsparse.formats.boxer.gmb_xml import Element, element_error, word_number
from drsparse.logic.clausal.clauses import spaced
from drsparse.logic.sbn.anchors import Span

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
FIRST_WORD = 1001  # A word's id is 1000 × sentence + position.
MAX_GAP = 10_000  # Characters between two words, which become spaces.


def read_span(element: Element, start: str | None, end: str | None) -> Span | None:
    """Returns the span between two offsets, unless it is missing or empty."""
    if start is None or end is None:
        return None
    if not re.fullmatch(r"[0-9]{1,9} -?[0-9]{1,9}", f"{start} {end}"):
        raise element_error(element, f"has the offsets {start!r} and {end!r}; expected numbers")
    return (int(start), int(end)) if int(start) < int(end) else None


def read_words(holder: Element) -> tuple[str | None, dict[int, Span]]:
    """Returns the text of a document or a derivation, and the span in it of each word's id."""
    return joined_words(
        (word_number(element.get(XML_ID) or element.get("id")), word, span)
        for element, word, span in _words(holder)
    )


def joined_words(
    words: Iterable[tuple[int | None, str, Span | None]],
) -> tuple[str | None, dict[int, Span]]:
    """Returns the text that words make, given their ids and offsets, and the span of each id.

    A word stands at its offset if it has one and there is room, and else after a space.
    """
    pieces: list[str] = []
    spans, length = {}, 0
    for number, word, span in words:
        start = span[0] if span and span[0] >= length else length + bool(pieces)
        if start - length > MAX_GAP:
            raise DrsparseError(f"{word!r} starts over {MAX_GAP:,} characters after the last word")
        pieces.append(" " * (start - length) + word)
        length = start + len(word)
        if number:
            spans[number] = start, length
    return "".join(pieces) or None, spans


def _words(holder: Element) -> Iterator[tuple[Element, str, Span | None]]:
    """Yields the element that has each word's id, the word, and its offsets if it has any."""
    for element in holder.iter("word", "lex", "tags"):
        if element.tag != "tags":
            yield element, element.findtext("token") or element.text or "", None
            continue
        tags = {tag.get("type"): tag.text or "" for tag in element}
        span = read_span(element, tags.get("from"), tags.get("to"))
        # The PMB has a token of no width for a missing article, and joins words with `~`.
        if span or "from" not in tags:
            word = tags.get("tok", "")
            word = spaced(word) if "sem" in tags else word
            yield next(element.iterancestors("tagtoken"), element), word, span


class Words:
    """The words of a text, split at its spaces and numbered as Boxer numbers them."""

    def __init__(self, text: str | None) -> None:
        self._matches = list(re.finditer(r"\S+", text or ""))
        self._ends = [match.end() for match in self._matches]

    def __iter__(self) -> Iterator[tuple[int, str, Span]]:
        """Yields each word with its id and its span."""
        return ((n, match[0], match.span()) for n, match in enumerate(self._matches, FIRST_WORD))

    def covering(self, spans: Iterable[Span]) -> list[int]:
        """Returns the id of each word that overlaps any of `spans`, once."""
        numbers = []
        for start, end in spans:
            place = bisect.bisect_right(self._ends, start)
            while place < len(self._matches) and self._matches[place].start() < end:
                numbers.append(FIRST_WORD + place)
                place += 1
        return list(dict.fromkeys(numbers))

    def add_plain(self, parent: Element) -> None:
        """Adds the words as GMB 1.0.0 has them."""
        words = etree.SubElement(parent, "words")
        for number, word, _ in self:
            etree.SubElement(words, "word", {XML_ID: f"i{number}"}).text = word

    def add_tagged(self, parent: Element) -> None:
        """Adds the words with their offsets, as GMB 2.2.0 and the PMB have them."""
        tokens = etree.SubElement(parent, "taggedtokens")
        for number, word, (start, end) in self:
            token = etree.SubElement(tokens, "tagtoken", {XML_ID: f"i{number}"})
            tags = etree.SubElement(token, "tags")
            for kind, value in (("tok", word), ("from", start), ("to", end)):
                etree.SubElement(tags, "tag", type=kind).text = str(value)
