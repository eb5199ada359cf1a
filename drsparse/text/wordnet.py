"""Which WordNet 3.0 senses are synonyms."""

import bisect
import functools
from pathlib import Path

# Sorted rows of a sense and its synset's name, after a heading, from `scripts/build_wordnet.py`.
SYNONYMS = Path(__file__).with_name("wordnet_data") / "synonyms.tsv"
_PAGE = 4096
_LONGEST_ROW = 256


def synset_name(sense: str) -> str:
    """Returns the first sense of the synset of `sense`, or `sense` itself if WordNet lacks it.

    >>> synset_name("automobile.n.01"), synset_name("florbnik.n.01")
    ('car.n.01', 'florbnik.n.01')
    """
    table, headwords = _table()
    key = f"\n{sense}\t".encode(errors="replace")
    page = bisect.bisect(headwords, key, lo=1, key=lambda row: row[: len(key)]) - 1
    start = table.find(key, page * _PAGE, (page + 1) * _PAGE + _LONGEST_ROW)
    return table[start : start + _LONGEST_ROW].split()[1].decode() if start >= 0 else sense


@functools.cache
def _table() -> tuple[bytes, list[bytes]]:
    """Returns the file, and how each of its pages starts.

    It is searched as it is, because parsing it would take as long as scoring a test set.
    """
    table = SYNONYMS.read_bytes()
    starts = (table.find(b"\n", page) for page in range(0, len(table) - _LONGEST_ROW, _PAGE))
    return table, [table[start : start + _LONGEST_ROW] for start in starts]
