"""What the builders of texts with their SBN or clauses share."""

import dataclasses
import logging
from collections.abc import Iterable, Iterator
from typing import Any

import tensorflow_datasets as tfds

from drsparse.corpora.builder import Builder, Example
from drsparse.errors import DrsparseError
from drsparse.files import split_lines
from drsparse.formats import Entry, format_meaning
from drsparse.logic.checks.checking import dialect_of
from drsparse.logic.clausal.clauses import Dialect

_log = logging.getLogger(__name__)


class PairsBuilder(Builder, skip_registration=True):  # type: ignore[call-arg]
    """Each example has an `id`, a `text` and a `meaning`, in the metadata's `dialect`."""

    def _features(self) -> dict[str, Any]:
        return {name: tfds.features.Text() for name in ("id", "text", "meaning")}

    def _pairs(
        self, split: str, entries: list[Entry], release: str | None = None
    ) -> Iterator[tuple[int, Example]]:
        """Yields the entries as numbered examples. Those that cannot be read are only noted."""
        metadata = self.info.metadata
        dialect = dialect_of([entry.meaning for entry in entries], release)
        notation = notation_of(Dialect(metadata.setdefault("dialect", dialect.value)))
        for number, entry in enumerate(entries, 1):
            if entry.fault:
                metadata["broken"][f"{split}/{number}"] = str(entry.fault)
                _log.warning("skipped a broken document: %s", str(entry.fault).splitlines()[0])
                continue
            name, meaning = f"{number:07} {entry.id or ''}", format_meaning(entry.meaning, notation)
            yield number, {"id": name.strip(), "text": entry.text or "", "meaning": meaning}


def notation_of(dialect: Dialect) -> str:
    """Returns the name of the notation that meanings of a dialect are stored in."""
    return "sbn" if dialect is Dialect.SBN else "clf"


def with_raw_texts(entries: Iterable[Entry], raw: str, path: object) -> list[Entry]:
    """Gives each entry its line of a PMB `.raw` file as its text, and raises if counts differ.

    The alignments of the clauses count characters in those texts.
    """
    entries, texts = list(entries), split_lines(raw)
    if len(texts) > len(entries):
        texts = list(filter(str.strip, texts))
    if len(texts) != len(entries):
        cause = f"has {len(texts):,} lines of text for {len(entries):,} meanings"
        raise DrsparseError(cause, path=path)
    return [dataclasses.replace(e, text=text) for e, text in zip(entries, texts, strict=True)]
