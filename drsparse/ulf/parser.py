"""What every ULF parser offers."""

import abc
from collections.abc import Iterable, Iterator, Sequence

from drsparse.text.parser import TextParser
from drsparse.text.words import is_blank, split_words
from drsparse.ulf.mending import mend
from drsparse.ulf.trees import Ulf

MAX_WORDS = 120  # The longest text of the corpus has about as many.


class UlfParser(TextParser[Ulf]):
    """A parser of sentences into ULFs, all of which the checker accepts."""

    def stream(self, texts: Iterable[str]) -> Iterator[Ulf]:
        for chunk in self._chunks(texts):
            yield from map(mend, self._parse(chunk))

    def refusal(self, text: str) -> str | None:
        if is_blank(text):
            return "the text is blank"
        if len(text) > 100 * MAX_WORDS or len(split_words(text)) > MAX_WORDS:
            return f"the text has over {MAX_WORDS} words and marks; give one sentence at a time"
        return super().refusal(text) or self.language_fault(text)

    @abc.abstractmethod
    def _parse(self, texts: Sequence[str]) -> list[Ulf]:
        """Returns the ULF of each text. It need not be well-typed, since `stream` mends it."""
