"""Builds the table of synonyms that ships in the package, from WordNet 3.0's database files.

apt-get install wordnet-base
python scripts/build_wordnet.py /usr/share/wordnet
"""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path

from drsparse.text.wordnet import SYNONYMS

PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}


def records(path: Path) -> Iterator[list[str]]:
    """Yields the fields of each line but those of the licence, which are indented."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return (line.split() for line in lines if not line.startswith(" "))


def synonyms(folder: Path, letter: str) -> Iterator[str]:
    """Yields a row for each sense of one part of speech that does not give its synset's name."""
    part = PARTS_OF_SPEECH[letter]
    synsets = {fields[0]: fields[-int(fields[2]) :] for fields in records(folder / f"index.{part}")}
    names = {}
    for offset, _, _, _, word, *_ in records(folder / f"data.{part}"):
        lemma = re.sub(r"\(\w+\)$", "", word.lower())  # An adjective may end in its position: (p).
        names[offset] = f"{lemma}.{letter}.{synsets[lemma].index(offset) + 1:02}"
    for lemma, offsets in synsets.items():
        for number, offset in enumerate(offsets, 1):
            if (sense := f"{lemma}.{letter}.{number:02}") != names[offset]:
                yield f"{sense}\t{names[offset]}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder of index.noun, data.noun and so on")
    folder = parser.parse_args().folder
    rows = sorted(row for letter in PARTS_OF_SPEECH for row in synonyms(folder, letter))
    SYNONYMS.write_bytes("".join(["sense\tsynset\n", *rows]).encode())


if __name__ == "__main__":
    main()
