"""What every parser of texts offers, whatever it turns them into."""

import abc
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Generic, TypeVar, overload

from drsparse.errors import DrsparseError, require_string
from drsparse.text.language import ENGLISH, other_language

_CHUNK = 1024  # How many texts are sorted by length, and so held in memory, at a time.
_Result = TypeVar("_Result")


class TextParser(abc.ABC, Generic[_Result]):
    """The base of every parser of texts. A subclass defines `stream`, and may add refusals.

    Attributes:
        language: `en` for a model that reads only English. With `None`, every text is parsed.
    """

    language: str | None = None

    @overload
    def parse(self, texts: str) -> _Result: ...  # type: ignore[overload-overlap]

    @overload
    def parse(self, texts: Iterable[str]) -> list[_Result]: ...

    def parse(self, texts: str | Iterable[str]) -> _Result | list[_Result]:
        """Returns the parse of a text, or of each of several."""
        return next(self.stream([texts])) if isinstance(texts, str) else list(self.stream(texts))

    @abc.abstractmethod
    def stream(self, texts: Iterable[str]) -> Iterator[_Result]:
        """Yields a parse for each text, in order, without holding them all."""

    def attempt(self, texts: Sequence[str]) -> list[_Result | None]:
        """Returns the parse of each text, or `None` for one that has a `refusal`."""
        refusals = [self.refusal(text) for _, text in _numbered(texts)]
        parses = self.stream(t for t, refusal in zip(texts, refusals, strict=True) if not refusal)
        return [None if refusal else next(parses) for refusal in refusals]

    def refusal(self, text: str) -> str | None:
        """Returns why a text cannot be parsed whole, if it cannot."""
        if re.search("[\ud800-\udfff]", text):
            return "the text is not valid Unicode; save it as UTF-8"
        return None

    def language_fault(self, text: str) -> str | None:
        """Returns why a text is left empty, if it is clearly not in the model's language."""
        if self.language == ENGLISH and (code := other_language(text)):
            return f"the model reads English, and this text is not (it looks most like {code!r})"
        return None

    def _chunks(self, texts: Iterable[str]) -> Iterator[list[str]]:
        """Yields the texts in lists, and raises at a refused one, with its number as the line."""
        numbered = _numbered(texts)
        while chunk := list(itertools.islice(numbered, _CHUNK)):
            for number, text in chunk:
                if refusal := self.refusal(text):
                    raise DrsparseError(refusal, line=number)
            yield [text for _, text in chunk]


def _numbered(texts: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yields each text with its number from 1, and raises at anything that is not a string."""
    if isinstance(texts, Mapping) or hasattr(texts, "columns"):  # It would yield its headings.
        raise DrsparseError(f"expected texts, but got a {type(texts).__name__}; give one column")
    if isinstance(texts, bytes) or not isinstance(texts, Iterable):
        require_string(texts)
    for number, text in enumerate([texts] if isinstance(texts, str) else texts, 1):
        require_string(text, line=number)
        yield number, text
