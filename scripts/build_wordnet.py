"""Builds the WordNet tables that ship in the package, from WordNet 3.0's database files.

apt-get install wordnet-base
python scripts/build_wordnet.py /usr/share/wordnet
"""

import argparse
import collections
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from drsparse.text.wordnet import FOLDER, Link

FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
KEYWORDS = 10
COMMONEST_WORDS = 60  # Of the glosses. They tell no two senses apart.
NUMBER_CATEGORIES = {"23", "00"}  # Quantities, and adjectives.


class Record(NamedTuple):
    """A line of a data file. `pointers` holds the keys that each of WordNet's symbols leads to."""

    category: str
    words: list[str]
    pointers: dict[str, list[str]]
    frames: list[str]
    gloss: list[str]


def lines(path: Path) -> Iterator[str]:
    """Yields each line but those of the licence, which are indented."""
    return (line for line in path.read_text(encoding="utf-8").splitlines() if line[0] != " ")


def read_record(line: str) -> Record:
    head, _, gloss = line.partition(" | ")
    _, category, _, count, *rest = head.split()
    end = 2 * int(count, 16)
    words = [re.sub(r"\(\w+\)$", "", word) for word in rest[:end:2]]  # An adjective's place: (p).
    last = end + 1 + 4 * int(rest[end])
    pointers = collections.defaultdict(list)
    for at in range(end + 1, last, 4):
        pointers[rest[at]].append(rest[at + 2].replace("s", "a") + rest[at + 1])
    frames = list(dict.fromkeys(rest[last + 2 :: 3]))
    return Record(category, words, pointers, frames, re.findall("[a-z]{3,}", gloss.lower()))


class Database:
    """WordNet's files in memory. Four methods yield the rows of the tables of their names."""

    def __init__(self, folder: Path) -> None:
        self.records: dict[str, Record] = {}
        self.senses: dict[tuple[str, str], list[str]] = {}
        self.irregular: dict[tuple[str, str], list[str]] = collections.defaultdict(list)
        for pos, name in FILES.items():
            for line in lines(folder / f"data.{name}"):
                self.records[pos + line[:8]] = read_record(line)
            for fields in map(str.split, lines(folder / f"index.{name}")):
                self.senses[fields[0], pos] = [pos + key for key in fields[-int(fields[2]) :]]
            for form, *lemmas in map(str.split, lines(folder / f"{name}.exc")):
                self.irregular[form, pos] += lemmas
        self.frequencies = {
            (key.partition("%")[0], "nvara"[int(key.partition("%")[2][0]) - 1], int(number)): count
            for key, number, count in map(str.split, lines(folder / "cntlist.rev"))
        }
        self.keys = {key: f"{key[0]}{number:x}" for number, key in enumerate(self.records)}

    def name(self, key: str) -> str:
        """Returns a synset's name, such as `car.n.01`: its first lemma, with its sense number."""
        lemma = self.records[key].words[0].lower()
        return f"{lemma}.{key[0]}.{self.senses[lemma, key[0]].index(key) + 1:02}"

    def synonyms(self) -> Iterator[list[str]]:
        """Yields a row for each sense that does not give its synset's name."""
        for (lemma, pos), keys in self.senses.items():
            for number, key in enumerate(keys, 1):
                if (sense := f"{lemma}.{pos}.{number:02}") != self.name(key):
                    yield [sense, self.name(key)]

    def lemmas(self) -> Iterator[list[str]]:
        fields = collections.defaultdict(list)
        for (lemma, pos), keys in self.senses.items():
            counts = (self.frequencies.get((lemma, pos, n), "") for n in range(1, len(keys) + 1))
            senses = (f"{self.keys[k][1:]}:{c}" for k, c in zip(keys, counts, strict=True))
            fields[lemma].append(pos + " ".join(sense.rstrip(":") for sense in senses))
        for (form, pos), lemmas in self.irregular.items():
            fields[form].append(pos.upper() + " ".join(lemmas))
        return ([word, *own] for word, own in fields.items())

    def synsets(self) -> Iterator[list[str]]:
        counts = collections.Counter(word for r in self.records.values() for word in r.gloss)
        common = {word for word, _ in counts.most_common(COMMONEST_WORDS)}
        for key, record in self.records.items():
            chain = self._hypernyms(key)
            near = [*record.words[:3], *(self.records[k].words[0] for k in chain[-1:])]
            words = [*re.findall("[a-z]{3,}", " ".join(near).lower()), *record.gloss]
            keywords = [word for word in dict.fromkeys(words) if word not in common]
            ancestors = dict.fromkeys([*chain[4:5], *chain[6:7], *chain[-1:]])
            if key[0] == "v":
                ancestors = dict.fromkeys([*chain[:2], *chain[-1:]])
            kinds = chain[:-3:-1] if record.pointers["@i"] else []
            lists = (map(self.keys.__getitem__, ancestors), record.frames, keywords[:KEYWORDS])
            rest = (*lists, map(self.name, kinds), self._names(record))
            yield [self.keys[key], record.category, *map(" ".join, rest)]

    def links(self) -> Iterator[list[str]]:
        for key, record in self.records.items():
            pointers = record.pointers | {"@": record.pointers["@"] + record.pointers["@i"]}
            targets = {link: dict.fromkeys(pointers.get(link, ())) for link in Link}
            fields = [k + " ".join(map(self.keys.__getitem__, v)) for k, v in targets.items() if v]
            if fields:
                yield [self.keys[key], *fields]

    def _hypernyms(self, key: str) -> list[str]:
        """Returns the first chain of hypernyms, from the top down. An adjective has its head."""
        chain: list[str] = []
        if key[0] == "a" and len(heads := self.records[key].pointers["&"]) == 1:
            return heads
        while above := [*self.records[key].pointers["@i"], *self.records[key].pointers["@"]]:
            if (key := above[0]) in chain:
                break
            chain.insert(0, key)
        return chain

    def _names(self, record: Record) -> list[str]:
        """Returns the place that a synset pertains to, and its value if it is a number."""
        targets = (self.records[key] for symbol in ("\\", "#m") for key in record.pointers[symbol])
        places = [target.words[0].lower() for target in targets if target.pointers["@i"]]
        digits = (re.fullmatch(r"(\d+)(st|nd|rd|th)?", word) for word in record.words)
        values = [found[1] for found in digits if found and record.category in NUMBER_CATEGORIES]
        return [*places[:1], *values[:1]]


def write(name: str, heading: str, rows: Iterable[list[str]]) -> None:
    ordered = sorted("\t".join(row) + "\n" for row in rows)
    (FOLDER / f"{name}.tsv").write_bytes(
        "".join(["\t".join(heading.split()), "\n", *ordered]).encode()
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder of index.noun, data.noun and so on")
    database = Database(parser.parse_args().folder)
    write("synonyms", "sense synset", database.synonyms())
    write("lemmas", "word senses", database.lemmas())
    write("synsets", "key category ancestors frames keywords kinds names", database.synsets())
    write("links", "key links", database.links())


if __name__ == "__main__":
    main()
