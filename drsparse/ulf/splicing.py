"""Makes new training pairs, by swapping a phrase and its ULF for another of the same class."""

import collections
import random
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from drsparse.text.words import split_words
from drsparse.ulf.alignment import align, spans
from drsparse.ulf.checking import Typed, class_of, typed
from drsparse.ulf.trees import Path, Ulf, atoms, put, suffix

_CLASSES = ("T", "N", "A", "P", "V", "Vt", "MV", "F", "ARG", "St")
_LONGEST = 12  # In words.
_ANOTHER_SWAP = 0.5  # The probability of one more swap, after each.


class _Site(NamedTuple):
    """A phrase of a sentence with its ULF. Two that have the same `key` can replace each other."""

    key: Hashable
    path: Path
    start: int
    end: int
    words: list[str]
    ulf: Ulf


class Splicer:
    """Augments a corpus of sentences and ULFs, by swapping phrases between them."""

    def __init__(self, pairs: Iterable[tuple[str, Ulf]]) -> None:
        self._sites = {pair: list(_sites(*pair)) for pair in pairs}
        self._donors: dict[Hashable, list[_Site]] = collections.defaultdict(list)
        for sites in self._sites.values():
            for site in sites:
                self._donors[site.key].append(site)

    def splice(self, text: str, ulf: Ulf, rng: random.Random) -> tuple[str, Ulf]:
        """Returns a sentence and its ULF with one or more phrases replaced by random others.

        The pair must be one of those that the splicer was made from.
        """
        words, sites = split_words(text), self._sites[text, ulf]
        chosen: list[_Site] = []
        while sites and (not chosen or rng.random() < _ANOTHER_SWAP):
            chosen.append(last := rng.choice(sites))
            sites = [site for site in sites if site.end <= last.start or site.start >= last.end]
        for site in sorted(chosen, key=lambda site: -site.start):
            donor = rng.choice(self._donors[site.key])
            words[site.start : site.end] = donor.words
            ulf = put(ulf, site.path, donor.ulf)
        text = " ".join(words)
        return text[:1].upper() + text[1:], ulf


def _sites(text: str, ulf: Ulf) -> Iterator[_Site]:
    """Yields the phrases of a pair that can be swapped."""
    words, nodes = split_words(text), dict(typed(ulf).walk())
    links = align(words, ulf)
    for path, (start, end) in spans(links).items():
        node, own = nodes.get(path), words[start:end]
        if not (path and node and end - start <= _LONGEST and _stands_alone(node)):
            continue
        first = nodes.get(links[start].path, node).ulf
        if start == 0 and first != "i.pro" and first[0] != "|":
            own[0] = own[0].lower()
        if own[0][0].isalnum():
            operator = nodes[path[:-1]].children[0]
            context = operator.ulf if not (operator.children or suffix(operator.ulf)) else None
            shape = _shape(node, own[0].lower(), links[start].stem, path)
            yield _Site((node.kind, context, shape), path, start, end, own, node.ulf)


def _stands_alone(node: Typed) -> bool:
    """Tells whether a subtree can move to another sentence.

    It cannot if it has a hole or a relativiser that is bound outside it, or if one of its atoms may
    be expressed by a word outside its span.
    """
    inside = atoms(node.ulf)
    return (
        node.kind in _CLASSES
        and node.kind == class_of(node.ulf)
        and node.kind == typed(node.ulf).kind
        and not {"*s", "*qt", "!", "?", "not"} & set(inside if node.kind != "Vt" else inside[:1])
        and ("n+preds" in inside or all(suffix(atom) != "rel" for atom in inside))
        and not ("pasv" in inside and node.kind == "V")  # Its `be` may be said elsewhere.
    )


def _shape(node: Typed, word: str, stem: str, path: Path) -> Hashable:
    """Returns what must match, besides the class, for phrases to be swapped: a verb's form, say."""
    if word in ("who", "what", "which", "where", "when", "why", "how", "whose"):
        return "wh", path[-1]
    match node.kind:
        case "V":
            return "base" if word == stem else "ing" if word.endswith("ing") else "inflected"
        case "T":
            return path[-1] == 0
        case "N":
            return "plur" in atoms(node.ulf)[:1], word == stem
        case "St" | "Vt":
            return tuple(child.kind for child in node.children[:1]), stem == "be"
    return None
