"""Aligns the atoms of a ULF with the words of its sentence, by their spelling."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from drsparse.text import wordnet
from drsparse.text.words import lookup_form
from drsparse.ulf.grammar import stem_words
from drsparse.ulf.trees import Path, Ulf, walk

# What a clitic or a modal's past can be a form of, the likeliest first.
IRREGULAR = {
    word: lemmas.split("/")
    for word, _, lemmas in (
        pair.partition(":")
        for pair in """
        'm:be 're:be 's:be/have/us 've:have 'll:will 'd:will/would/have n't:not 't:not ca:can
        wo:will sha:shall would:will could:can should:shall might:may cannot:can people:person
        men:man women:woman an:a ``:" '':" “:" ”:" is:be are:be am:be was:be were:be has:have
        does:do
        """.split()  # noqa: SIM905
    )
}
# The word that expresses each operator. The other operators are silent.
OPERATOR_WORDS = {
    **{name: name for name in ("to", "that", "whether", "not", "'s", "?", "!")},
    "perf": "have",
    "prog": "be",
    "pasv": "be",
    '|"|': '"',
    "|(|": "(",
    "|)|": ")",
    ".?": "?",
}


class Link(NamedTuple):
    """What a word expresses: the atom at `path`, and which word of that atom's stem."""

    path: Path
    stem: str


@functools.lru_cache(maxsize=1 << 16)
def forms(word: str) -> tuple[str, ...]:
    """Returns a word in lower case, followed by each lemma of which it can be a form."""
    word = lookup_form(word)
    verbs, nouns = wordnet.lemmas(word, "v"), wordnet.lemmas(word, "n")
    return tuple(dict.fromkeys([word, *IRREGULAR.get(word, ()), *verbs, *nouns]))


def spoken_words(atom: str) -> list[str]:
    """Returns the lemmas of the words that express an atom, which are none if it is silent."""
    return [OPERATOR_WORDS[atom]] if atom in OPERATOR_WORDS else stem_words(atom)[0]


def align(words: Sequence[str], ulf: Ulf) -> dict[int, Link]:
    """Returns the link of each word that expresses an atom, by the word's position.

    The longest common subsequence of words and atoms is aligned first, and then the words that have
    moved.
    """
    said = [(p, w) for p, node in walk(ulf) if isinstance(node, str) for w in spoken_words(node)]
    fits = [[part in forms(word) or _is_regular(word, part) for _, part in said] for word in words]
    best = [[0] * (len(said) + 1) for _ in range(len(words) + 1)]
    for i in reversed(range(len(words))):
        for j in reversed(range(len(said))):
            best[i][j] = max(best[i + 1][j], best[i][j + 1], fits[i][j] * (1 + best[i + 1][j + 1]))
    links: dict[int, int] = {}
    i = j = 0
    while i < len(words) and j < len(said):
        if fits[i][j]:
            links[i] = j
            i, j = i + 1, j + 1
        elif best[i + 1][j] >= best[i][j + 1]:
            i += 1
        else:
            j += 1
    for i, row in enumerate(fits):
        free = [j for j, fit in enumerate(row) if fit and j not in links.values()]
        if free and i not in links:
            links[i] = free[0]
    return {i: Link(*said[j]) for i, j in sorted(links.items())}


def _is_regular(word: str, lemma: str) -> bool:
    """Tells whether a word is a regular verb form of a lemma, which WordNet need not know."""
    return word[:1].lower() == lemma[:1] and lemma in wordnet.stems(word.lower(), "v")


def spans(links: dict[int, Link]) -> dict[Path, tuple[int, int]]:
    """Returns the start and end of each subtree's words, by the subtree's path.

    A subtree is left out if it has no word, or if a word of another subtree interrupts its own.
    """
    ranks_of: dict[Path, list[int]] = {}
    for rank, (path, _) in enumerate(links.values()):
        for depth in range(len(path) + 1):
            ranks_of.setdefault(path[:depth], []).append(rank)
    places = list(links)
    return {
        path: (places[ranks[0]], places[ranks[-1]] + 1)
        for path, ranks in ranks_of.items()
        if ranks[-1] - ranks[0] + 1 == len(ranks)
    }
