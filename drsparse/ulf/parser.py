"""What every ULF parser offers."""

import abc
from collections.abc import Iterable, Sequence
from typing import overload

from drsparse.errors import DrsparseError
from drsparse.text.words import is_blank, split_words
from drsparse.ulf.mending import mend
from drsparse.ulf.trees import Ulf

MAX_WORDS = 120  # The longest text of the corpus has about as many.


class UlfParser(abc.ABC):
    @overload
    def parse(self, texts: str) -> Ulf: ...  # type: ignore[overload-overlap]

    @overload
    def parse(self, texts: Iterable[str]) -> list[Ulf]: ...

    def parse(self, texts: str | Iterable[str]) -> Ulf | list[Ulf]:
        """Returns the ULF of a sentence, or of each of several. The checker accepts them all."""
        if isinstance(texts, str):
            return self.parse([texts])[0]
        texts = list(texts)
        for number, text in enumerate(texts, 1):
            if refusal := self.refusal(text):
                raise DrsparseError(refusal, line=number)
        return [mend(ulf) for ulf in self._parse(texts)]

    def refusal(self, text: str) -> str | None:
        """Returns why a text cannot be parsed whole, if it cannot."""
        if is_blank(text):
            return "the text is blank"
        if len(text) > 100 * MAX_WORDS or len(split_words(text)) > MAX_WORDS:
            return f"the text has over {MAX_WORDS} words and marks; give one sentence at a time"
        if text != text.encode(errors="replace").decode():
            return "the text is not valid Unicode; save it as UTF-8"
        return None

    @abc.abstractmethod
    def _parse(self, texts: Sequence[str]) -> list[Ulf]: ...
