"""What is known of words: their classes in `english.tsv`, and their senses in WordNet.

A `level` says how far WordNet is trusted: see `Options.wordnet`.
"""

import functools
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from drsparse.text import wordnet
from drsparse.text.wordnet import Link, Sense

_SETTLED = 0.7  # A parser's confidence, or a share of SemCor's uses, that settles a noun's sense.
_OFTEN = 20  # So many uses of other senses make a parser's choice too little to go by.
_STEM = 5  # How many letters two words must share to count as one in a definition.
_ANIMALS, _ARTIFACTS, _BODY = "05", "06", "08"  # WordNet's lexicographer files.
_cached = functools.lru_cache(maxsize=1 << 14)


def _read_classes(path: Path) -> dict[str, dict[str, str]]:
    """Returns the words of each class, with the value of each if it has one."""
    classes: dict[str, dict[str, str]] = {}
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    for names, words, *value in (row for row in rows if len(row) > 1):
        for name in names.split():
            classes.setdefault(name, {}).update(dict.fromkeys(words.split(), "".join(value)))
    return classes


ENGLISH = _read_classes(Path(__file__).with_name("english.tsv"))


class Concept(NamedTuple):
    """A word sense, used as a predicate.

    Attributes:
        qualifier: Words that make it another predicate than the plain word, such as `fake` for a
            fake gun, or `for elephant` for a small elephant.
        confidence: The parser's confidence in it.
        context: The words of its text, which help to settle its sense.
    """

    lemma: str
    pos: str
    sense: str = "01"
    qualifier: tuple[str, ...] = ()
    confidence: float = 1.0
    context: frozenset[str] = frozenset()

    @property
    def name(self) -> str:
        return f"{self.lemma}.{self.pos}.{self.sense}"

    @property
    def senses(self) -> list[Sense]:
        """All of WordNet's senses of the word."""
        is_known = self.pos in tuple(wordnet.PARTS_OF_SPEECH)
        return wordnet.senses(self.lemma, self.pos) if is_known else []

    @property
    def chosen(self) -> Sense | None:
        """The sense that the parser chose, or the word's first if WordNet lacks that one."""
        return (wordnet.find_sense(self.name) or senses[0]) if (senses := self.senses) else None

    def is_in(self, word_class: str) -> bool:
        """Tells whether the word is in a class of `english.tsv`.

        The class may list the word itself, its lexicographer file, or one of its hypernyms.
        """
        words, sense = ENGLISH[word_class], self.chosen
        is_below = sense and not _listed(word_class).isdisjoint(_consequences(sense.synset))
        return self.lemma in words or _lexfile(sense) in words or bool(is_below)

    def qualified(self, *words: str) -> "Concept":
        """Returns the concept with more words in its `qualifier`."""
        return self._replace(qualifier=(*self.qualifier, *words))

    def __str__(self) -> str:
        return f"{self.name}/{'_'.join(self.qualifier)}" if self.qualifier else self.name


def implication(first: Concept, second: Concept, level: str) -> str | None:
    """Returns the reason why whatever is `first` is also `second`, or `None` if there is none."""
    if (first.pos, first.qualifier) != (second.pos, second.qualifier):
        return None
    if first.lemma == second.lemma:
        is_sure = first.pos == "n" and min(first.confidence, second.confidence) >= _SETTLED
        # A word keeps its sense in a text that repeats most of another (Gale et al., 1992).
        is_echo = 0 < len(first.context ^ second.context) <= len(first.context & second.context)
        is_apart = is_sure and not is_echo and _lexfile(first.chosen) != _lexfile(second.chosen)
        return None if is_apart else "same word"
    reached = (_consequences(source) for source in _sources(first, level))
    return next((r[key] for r in reached for key in _targets(second, level) if key in r), None)


def are_opposed(first: Concept, second: Concept, level: str) -> bool:
    """Tells whether WordNet has two words as antonyms, in senses that they can have here."""
    opposites = _linked(_sources(first, level), Link.ANTONYM)
    return first.lemma != second.lemma and any(key in opposites for key in _sources(second, level))


def is_veridical(adverb: Concept) -> bool:
    """Tells whether an adverb leaves its verb true, as *slowly* does and *allegedly* does not."""
    words = adverb.lemma.split("_")
    adjectives = _linked((sense.synset for sense in adverb.senses), Link.PERTAINYM)
    is_derived = bool(adjectives or wordnet.senses(adverb.lemma, "a"))
    is_sound = is_derived and _listed("privative").isdisjoint(adjectives)
    is_listed = adverb.lemma in ENGLISH["veridical_adverb"] or words[0] in ENGLISH["preposition"]
    return (is_listed or is_sound) and not ("no" in words or adverb.is_in("nonveridical_adverb"))


@_cached
def _sources(concept: Concept, level: str) -> list[str]:
    """Returns the synsets that a word may have as the more specific of two. There may be none."""
    senses, chosen = concept.senses, concept.chosen
    if level != "likely":
        return _targets(concept, level)
    alike = [sense for sense in senses if _lexfile(sense) == _lexfile(chosen)]
    rivals = [sense for sense in senses if sense not in alike]
    if concept.pos == "n" and rivals and not _is_settled(concept, alike, rivals):
        return []
    uses = sum(sense.frequency for sense in senses)
    return [s.synset for s in alike if s in (chosen, senses[0]) or 5 * s.frequency > uses]


def _is_settled(noun: Concept, alike: list[Sense], rivals: list[Sense]) -> bool:
    """Tells whether there is enough evidence for the kind of thing that the parser chose.

    `alike` are the noun's senses in the chosen one's lexicographer file, and `rivals` the others.
    It is enough that a definition of the former shares more words with the text (Lesk, 1986).
    SemCor's counts or the parser's confidence can also settle it. Those two underrate a device that
    is named after an animal or an organ, such as a mouse, so then more is needed.
    """
    context = {word[:_STEM] for word in noun.context} - {noun.lemma[:_STEM], f"{noun.lemma}s"}
    keywords = {sense: wordnet.synset(sense.synset).keywords for sense in noun.senses}
    overlaps = {
        sense: len(context & {w[:_STEM] for w in words}) for sense, words in keywords.items()
    }
    own, other = (max(overlaps[sense] for sense in each) for each in (alike, rivals))
    uses, rival_uses = (sum(sense.frequency + 0.2 for sense in each) for each in (alike, rivals))
    devices = (sense.name for sense in rivals if _lexfile(sense) == _ARTIFACTS)
    has_device = any(wordnet.synset_name(device) == device for device in devices)
    if has_device and _lexfile(noun.chosen) in (_ANIMALS, _BODY):
        rival_uses += _OFTEN
    is_trusted = own == other and rival_uses < _OFTEN and noun.confidence >= _SETTLED
    return own > other or uses >= _SETTLED * (uses + rival_uses) or is_trusted


@_cached
def _targets(concept: Concept, level: str) -> list[str]:
    """Returns the synsets that a word may have as the more general of two."""
    senses, chosen, head = concept.senses, concept.chosen, wordnet.synset_name(concept.name)
    if not chosen or level == "none" or (concept.is_in("colour") and head != concept.name):
        return []  # WordNet has `scarlet` as a synonym of `red`.
    uses = sum(sense.frequency for sense in senses)
    likely = [s for s in senses if _lexfile(s) == _lexfile(chosen) or 10 * s.frequency >= uses > 0]
    # WordNet does not have `male_child` as a hyponym of `child`.
    likely += filter(None, (wordnet.find_sense(f"{sex}_{head}") for sex in ("male", "female")))
    return [s.synset for s in {"predicted": [chosen], "likely": likely}.get(level, senses + likely)]


@_cached
def _consequences(key: str) -> dict[str, str]:
    """Returns each synset that a synset implies, with the reason."""
    found, level = {key: "synonym"}, [key]
    while level := [other for below in level for other in _above(below) if other not in found]:
        found |= dict.fromkeys(level, "hypernym")
    similar = wordnet.linked(key, Link.SIMILAR)  # What is huge is large, and not the reverse.
    if len(similar) == 1 and not wordnet.linked(key, Link.ANTONYM):
        found[similar[0]] = "similar"
    return found


def _above(key: str) -> list[str]:
    """Returns the hypernyms of a synset: WordNet's, and those of `english.tsv`."""
    added = (wordnet.find_sense(name) for name in ENGLISH if ".n." in name and key in _listed(name))
    return [*wordnet.linked(key, Link.HYPERNYM), *(sense.synset for sense in added if sense)]


@functools.cache
def _listed(word_class: str) -> set[str]:
    """Returns the synsets that a class names."""
    names = (f"{word}.{sense}" for word, sense in ENGLISH[word_class].items() if "." in sense)
    return {sense.synset for sense in map(wordnet.find_sense, names) if sense}


def _lexfile(sense: Sense | None) -> str:
    """Returns the number of a sense's lexicographer file: its broad kind, such as animals."""
    return wordnet.synset(sense.synset).category if sense else ""


def _linked(keys: Iterable[str], link: Link) -> list[str]:
    """Returns the synsets that a kind of link leads to from any of `keys`."""
    return [other for key in keys for other in wordnet.linked(key, link)]
