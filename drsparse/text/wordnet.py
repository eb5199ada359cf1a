"""What WordNet 3.0 knows of English words, from the tables of `scripts/build_wordnet.py`."""

import bisect
import enum
import functools
import string
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).with_name("wordnet_data")
PARTS_OF_SPEECH = "nvar"
_PAGE = 2048
_LONGEST_KEY = 96
# The regular inflections of each part of speech: an ending, and what the lemma has in its place.
_ENDINGS = {
    "n": "s: ses:s xes:x zes:z ches:ch shes:sh men:man ies:y",
    "v": "s: ies:y es: ed:e ed: ing:e ing:",
    "a": "er: est: er:e est:e",
}
_RULES = {  # Under a part of speech and the last letter of the ending.
    (pos, last): [rule.split(":") for rule in rules.split() if f"{last}:" in rule]
    for pos, rules in _ENDINGS.items()
    for last in string.ascii_lowercase
}


class Sense(NamedTuple):
    """One meaning of a lemma: `car.n.01`, its synset's key, and how often SemCor has it."""

    name: str
    synset: str
    frequency: int


class Synset(NamedTuple):
    """What the parser uses of a set of synonyms.

    Attributes:
        category: The number of its lexicographer file, such as 18 for people.
        ancestors: The keys of three hypernyms, from far to near.
        frames: For a verb, the numbers of the sentence frames that it fits.
        keywords: Some content words of its synonyms, definition and examples.
        kinds: For an individual, such as Kabul, the senses that it is an instance of.
        names: The place that it pertains to, or its value in digits.
    """

    category: str
    ancestors: list[str]
    frames: list[str]
    keywords: list[str]
    kinds: list[str]
    names: list[str]


class Link(enum.StrEnum):
    """A relation from one synset to another, by WordNet's symbol. An instance has a hypernym."""

    HYPERNYM = "@"
    ANTONYM = "!"
    SIMILAR = "&"
    ENTAILMENT = "*"
    VERB_GROUP = "$"
    DERIVATION = "+"
    PERTAINYM = "\\"


class _Table:
    """A sorted TSV file that is searched as bytes, since parsing it would slow every start."""

    def __init__(self, name: str) -> None:
        self._bytes = content = (FOLDER / f"{name}.tsv").read_bytes()
        self._pages = [content.find(b"\n", page) for page in range(0, len(content) - _PAGE, _PAGE)]
        self._heads = [content[start : start + _LONGEST_KEY] for start in self._pages]
        self._pages.append(len(content))

    def find(self, prefix: str) -> int:
        """Returns where the line break before the first row with `prefix` is, or -1."""
        key = f"\n{prefix}".encode(errors="replace")
        page = max(bisect.bisect_left(self._heads, key) - 1, 0)
        return self._bytes.find(key, self._pages[page], self._pages[page + 1] + len(key))

    def _row(self, start: int) -> str:
        return self._bytes[start + 1 : self._bytes.find(b"\n", start + 1)].decode()

    def keys(self, prefix: str) -> Iterator[str]:
        """Yields the first field of each row that starts with `prefix`."""
        start = self.find(prefix)
        while start >= 0 and (row := self._row(start)).startswith(prefix):
            yield row.partition("\t")[0]
            start = self._bytes.find(b"\n", start + 1)

    def get(self, key: str) -> list[str]:
        return [] if (start := self.find(f"{key}\t")) < 0 else self._row(start).split("\t")[1:]


_table = functools.cache(_Table)
_remembered = functools.lru_cache(maxsize=1 << 16)


def synset_name(sense: str) -> str:
    """Returns the first sense of the synset of `sense`, or `sense` itself if WordNet lacks it.

    >>> synset_name("automobile.n.01"), synset_name("florbnik.n.01")
    ('car.n.01', 'florbnik.n.01')
    """
    return (_table("synonyms").get(sense) or [sense])[0]


@_remembered
def _entry(word: str) -> dict[str, str]:
    """Returns a word's senses under each part of speech, and its irregular lemmas in capitals."""
    return {field[0]: field[1:] for field in _table("lemmas").get(word)}


@_remembered
def senses(lemma: str, pos: str) -> list[Sense]:
    """Returns the senses of a lemma, the commonest first.

    >>> [sense.name for sense in senses("hot_dog", "n")]
    ['hot_dog.n.01', 'hot_dog.n.02', 'hot_dog.n.03']
    """
    fields = (field.partition(":") for field in _entry(lemma).get(pos, "").split())
    return [
        Sense(f"{lemma}.{pos}.{number:02}", pos + key, int(frequency or 0))
        for number, (key, _, frequency) in enumerate(fields, 1)
    ]


def find_sense(concept: str) -> Sense | None:
    """Returns the sense that a concept such as `car.n.01` names, if WordNet has it."""
    lemma, pos, number = concept.rsplit(".", 2)
    known = senses(lemma, pos) if pos in PARTS_OF_SPEECH else []
    return known[int(number) - 1] if number.isdigit() and 0 < int(number) <= len(known) else None


def stems(word: str, pos: str) -> list[str]:
    """Returns a lower-case word, and each lemma that it could be a form of, if that existed."""
    found = [word, *_entry(word).get(pos.upper(), "").split()]
    for end, new in _RULES.get((pos, word[-1:]), ()):
        if word.endswith(end, 1):
            found.append(word[: -len(end)] + new)
    return list(dict.fromkeys(found))


@_remembered
def lemmas(word: str, pos: str) -> list[str]:
    """Returns the lemmas that a lower-case word can be a form of.

    >>> lemmas("saw", "v"), lemmas("glasses", "n")
    (['saw', 'see'], ['glasses', 'glass'])
    """
    return [stem for stem in stems(word, pos) if pos in _entry(stem)]


@_remembered
def sequels(word: str) -> frozenset[str]:
    """Returns the second words of the lemmas that start with `word`."""
    return frozenset(lemma.split("_")[1] for lemma in _table("lemmas").keys(f"{word}_"))


@_remembered
def is_prefix(text: str) -> bool:
    """Tells whether a lemma, or an irregular form of one, starts with `text`."""
    return _table("lemmas").find(text) >= 0


@functools.lru_cache(maxsize=1 << 15)
def synset(key: str) -> Synset:
    """Returns the synset that has the key of a `Sense`."""
    category, *lists = _table("synsets").get(key)
    return Synset(category, *(field.split() for field in lists))


@_remembered
def linked(key: str, link: Link) -> list[str]:
    """Returns the keys of the synsets that a link leads to.

    >>> linked(senses("hot", "a")[0].synset, Link.ANTONYM) == [senses("cold", "a")[0].synset]
    True
    """
    return next((field[1:].split() for field in _table("links").get(key) if field[0] == link), [])
