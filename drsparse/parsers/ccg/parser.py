"""The CCG parser: tags each sentence, finds its best derivation, and composes along it."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from drsparse.ccg import composition
from drsparse.ccg.derivations import Derivation
from drsparse.ccg.search import ChartParser
from drsparse.ccg.tagging import Supertagger
from drsparse.errors import DrsparseError
from drsparse.garbage import rare_collection
from drsparse.logic.discourse import resolve_discourse
from drsparse.parsers.ccg import storage
from drsparse.parsers.lexical.documents import windows
from drsparse.parsers.parser import Parse, Parser
from drsparse.text.words import find_words

MAX_BEST = 1000


class CcgParser(Parser):
    """Parses texts with a supertagger and a chart parser. `drsparse.load("ccg")` returns one."""

    def __init__(self, tagger: Supertagger, chart: ChartParser) -> None:
        self.tagger, self.chart = tagger, chart

    def sentences(self, text: str) -> list[list[str]]:
        """Returns the words of each sentence. One that is too long for the tagger is cut up."""
        words, size = find_words(text), self.tagger.size
        runs = windows(text, words, lambda word: size(word.text), self.tagger.max_size + 2, 0)
        return [[word.text for word in words[run.start : run.stop]] for run in runs if run]

    def derive(self, texts: Iterable[str], count: int = 1) -> Iterator[list[list[Derivation]]]:
        """Yields for each text, and each sentence of it, up to `count` derivations, best first."""
        if not 0 < count <= MAX_BEST:
            raise DrsparseError(f"cannot give {count} derivations; ask for 1 to {MAX_BEST}")
        for chunk in self._chunks(texts):
            groups = list(map(self.sentences, chunk))
            taggings = self.tagger.tag(list(itertools.chain.from_iterable(groups)))
            for group in groups:
                yield [self.chart.parse(t, count) for t in itertools.islice(taggings, len(group))]

    @rare_collection()
    def _parse(self, texts: Sequence[str]) -> list[Parse]:
        if not self.tagger.lexicon.has_terms:
            raise DrsparseError(
                "the model learned categories without terms, so it has no meanings; "
                "ask it for derivations, as with --to derivation"
            )
        parses = []
        for text, sentences in zip(texts, self.derive(texts), strict=True):
            pieces = (piece for [best] in sentences for piece in composition.interpret(best))
            derivations, terms = zip(*pieces, strict=True)
            meaning = terms[0] if len(terms) == 1 else resolve_discourse(terms)
            parses.append(Parse(text, meaning, derivations=derivations))
        return parses


def load(folder: Path, beams: int | None) -> CcgParser:
    """Returns the parser of a CCG model directory. `beams` must be `None`."""
    if beams is not None:
        raise DrsparseError("is a CCG model, which sets its own beams", path=folder)
    parts = storage.load(folder)
    return CcgParser(parts.tagger, parts.chart)
