"""Which WordNet 3.0 senses are synonyms."""

import bisect
import functools
import gzip
from pathlib import Path

# Sorted rows of a sense and its synset's name, from `scripts/build_wordnet.py`.
SYNONYMS = Path(__file__).with_name("wordnet_data") / "synonyms.tsv.gz"


def synset_name(sense: str) -> str:
    """Returns the first sense of the synset of `sense`, or `sense` itself if WordNet lacks it.

    >>> synset_name("automobile.n.01"), synset_name("florbnik.n.01")
    ('car.n.01', 'florbnik.n.01')
    """
    rows, start = _rows(), f"{sense}\t"
    row = rows[bisect.bisect_left(rows, start, hi=len(rows) - 1)]
    return row.removeprefix(start) if row.startswith(start) else sense


@functools.cache
def _rows() -> list[str]:
    """A sorted list, because building a dictionary would take longer than scoring a test set."""
    return gzip.decompress(SYNONYMS.read_bytes()).decode().splitlines()
