"""Where each annotated corpus keeps its files, and whom to credit for it."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from conllu.exceptions import ParseException

from drsparse.corpora.annotated import readers
from drsparse.corpora.annotated.documents import Document
from drsparse.corpora.archive import read_texts
from drsparse.errors import DrsparseError

_GITHUB = "https://github.com/{}/archive/{}.zip"
# The texts of GUM's other genres do not allow commercial use.
_GUM_GENRES = re.compile("GUM_(academic|bio|court|interview|news|voyage)_")
_SPLITS = {"development": "train", "validation": "dev"}  # As GAP names them.


class Source(NamedTuple):
    """Where an annotated corpus is published, and how to find and read its files.

    Attributes:
        files: Finds the path of each file, and names its `split`. Test sets are never read.
        example: Such a path, for messages.
    """

    url: str
    citation: str
    files: str
    example: str
    read: Callable[[str], Iterator[Document]]

    def documents(self, source: Path) -> dict[str, list[Document]]:
        """Returns the documents of each split that an archive, folder or file holds."""
        pattern = re.compile(rf"(?:{self.files})(?:\.xz)?$")
        splits: dict[str, list[Document]] = {}
        for path, content in read_texts(source, pattern.search):
            split = pattern.search(path).groupdict().get("split") or "train"  # type: ignore[union-attr]
            try:
                documents = list(self.read(content)) if content.strip() else []
            except (ValueError, LookupError, TypeError, ParseException) as error:
                raise DrsparseError(f"is not as it was released ({error!r})", path=path) from None
            if not documents:
                raise DrsparseError("holds no documents; fetch it again", path=path)
            splits.setdefault(_SPLITS.get(split, split), []).extend(documents)
        if not splits:
            raise DrsparseError(f"holds no file such as {self.example}", path=source)
        return splits


def _read_gum(content: str) -> Iterator[Document]:
    return (own for own in readers.read_conllu(content) if _GUM_GENRES.match(own.id))


def _read_senses(content: str) -> Iterator[Document]:
    return (readers.read_sense_lines if content[:1] == "{" else readers.read_semcor)(content)


SOURCES = {
    "ewt": Source(
        _GITHUB.format("UniversalDependencies/UD_English-EWT", "15d613d8"),
        "Silveira et al. (2014), A Gold Standard Dependency Corpus for English, LREC.",
        r"ewt-(?:ud-)?(?P<split>train|dev)\.conllu",
        "en_ewt-ud-train.conllu",
        readers.read_conllu,
    ),
    "gum": Source(
        _GITHUB.format("UniversalDependencies/UD_English-GUM", "afb41ee"),
        "Zeldes (2017), The GUM Corpus, Language Resources and Evaluation.",
        r"gum-(?:ud-)?(?P<split>train|dev)\.conllu",
        "en_gum-ud-train.conllu",
        _read_gum,
    ),
    "semcor": Source(
        "https://web.eecs.umich.edu/~mihalcea/downloads/semcor/semcor3.0.tar.gz",
        "Miller, Leacock, Tengi and Bunker (1993), A Semantic Concordance, HLT.",
        r"tagfiles/br-\w+(?:\.xml)?|semcor-(?P<split>train|dev)\.jsonl",
        "brown1/tagfiles/br-a01",
        _read_senses,
    ),
    "gap": Source(
        _GITHUB.format("google-research-datasets/gap-coreference", "83135f2"),
        "Webster, Recasens, Axelrod and Baldridge (2018), Mind the GAP, TACL.",
        r"gap-(?P<split>development|validation|train|dev)\.tsv",
        "gap-development.tsv",
        readers.read_gap,
    ),
    "litbank": Source(
        _GITHUB.format("dbamman/litbank", "3e50db0"),
        "Bamman, Lewke and Mansoor (2020), An Annotated Dataset of Coreference in English "
        "Literature, LREC.",
        r"_brat\.conll|litbank\.conll",
        "coref/conll/1023_bleak_house_brat.conll",
        readers.read_litbank,
    ),
}
