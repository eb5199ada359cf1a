"""What every parser of texts offers, whatever it turns them into."""

import abc
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Generic, TypeVar, overload

from drsparse.errors import DrsparseError

_CHUNK = 1024  # How many texts are sorted by length, and so held in memory, at a time.
_Result = TypeVar("_Result")


class TextParser(abc.ABC, Generic[_Result]):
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
        refusals = list(map(self.refusal, texts))
        parses = self.stream(t for t, refusal in zip(texts, refusals, strict=True) if not refusal)
        return [None if refusal else next(parses) for refusal in refusals]

    def refusal(self, text: str) -> str | None:
        """Returns why a text cannot be parsed whole, if it cannot."""
        if re.search("[\ud800-\udfff]", text):
            return "the text is not valid Unicode; save it as UTF-8"
        return None

    def _chunks(self, texts: Iterable[str]) -> Iterator[list[str]]:
        """Yields the texts in lists. An error has the number of a refused one as its line."""
        numbered = enumerate(texts, 1)
        while chunk := list(itertools.islice(numbered, _CHUNK)):
            for number, text in chunk:
                if refusal := self.refusal(text):
                    raise DrsparseError(refusal, line=number)
            yield [text for _, text in chunk]
