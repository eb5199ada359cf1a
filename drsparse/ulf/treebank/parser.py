"""Viterbi parsing with a learned grammar."""

import dataclasses
import heapq
import math
import os
import re
from collections.abc import Iterable, Sequence
from typing import Any, Self, TypeVar

from drsparse.errors import DrsparseError, chosen
from drsparse.text.covers import cheapest_cover
from drsparse.text.language import sole_language
from drsparse.ulf.grammar import make_atom
from drsparse.ulf.parser import UlfParser
from drsparse.ulf.treebank import learning, storage
from drsparse.ulf.treebank.derivations import TAG, TOP, WORD, Rule, derive, fill
from drsparse.ulf.treebank.lexicon import LONGEST_PHRASE, Lexicon
from drsparse.ulf.treebank.tenses import corrected
from drsparse.ulf.treebank.words import is_question_tag, words_of
from drsparse.ulf.trees import Ulf

METHODS = {"stsg": learning.stsg, "pcfg": learning.pcfg}
_WIDTH, _BEAM = 24, 8.0  # The most labels that a span keeps, and how far below its best.
_WIDE_BEAM, _SHORT = 12.0, 25  # A sentence of up to so many words gets a second try.
_SKIP = -8.0  # The cost of passing over a punctuation mark.
_SKIP_COMMA = -3.0
# The punctuation that may be passed over. Any other sign, such as `?` or `&`, has a meaning.
_is_mark = re.compile(r"""[-‐-―.…,;:!¡¿'"`´‘-‟«»‹›()\[\]{}/\\|*•·_]+""").fullmatch
_COMMON = -6.0  # The cost of taking an ordinary word that starts a sentence for a name.
_CAPITAL = -5.0  # The cost of ignoring a capital inside a sentence.
_PIECE = -10.0  # The cost of each piece of a sentence that has no whole parse.

# A log probability and a back-pointer, as a plain tuple for speed. The back-pointer of a word is
# its ULF, or `None` for a terminal. That of a finished rule is the list `[template, parts]`, where
# `parts` links its children's back-pointers as `(earlier parts, last child)`.
_Item = tuple[float, Any]
_Cell = dict[str, _Item]
_Key = TypeVar("_Key")


@dataclasses.dataclass(eq=False, slots=True)
class _Prefix:
    """A node in the trie of the rules' items, which binarises the grammar.

    Attributes:
        following: The node that each next item leads to.
        complete: For each label, the log probability and template of its best rule that ends here.
        best_weight: The highest log joint probability of any rule that starts with these items.
    """

    following: dict[str, "_Prefix"] = dataclasses.field(default_factory=dict)
    complete: dict[str, tuple[float, Ulf]] = dataclasses.field(default_factory=dict)
    best_weight: float = -math.inf


class _Waiting(dict[str, list[tuple[_Prefix, float, Any]]]):
    """A span's unfinished rules, by the label that would extend them.

    Every wider span asks for these, so each label's list is made once, at its first use.
    """

    def __init__(self, begun: list[tuple[_Prefix, _Item]]) -> None:
        self._begun = [(prefix.following, *item) for prefix, item in begun]

    def __missing__(self, label: str) -> list[tuple[_Prefix, float, Any]]:
        self[label] = [(on[label], score, parts) for on, score, parts in self._begun if label in on]
        return self[label]


class GrammarParser(UlfParser):
    """A Viterbi CKY parser into ULFs, whose grammar is learned from sentences and their ULFs.

    A sentence that has no complete derivation comes back in pieces, under the operator `pu`.
    """

    def __init__(
        self,
        rules: dict[Rule, float],
        lexicon: Lexicon,
        priors: dict[str, float],
        language: str | None = None,
    ) -> None:
        self.language = language
        self._rules, self._lexicon, self._priors = rules, lexicon, priors
        self._root = _Prefix()
        for (label, items, template), weight in sorted(rules.items(), key=lambda pair: pair[1]):
            prefix = self._root
            for item in items:
                prefix = prefix.following.setdefault(item, _Prefix())
                prefix.best_weight = max(prefix.best_weight, weight + priors[label])
            prefix.complete[label] = weight, template

    @classmethod
    def learn(cls, pairs: Iterable[tuple[str, Ulf]], method: str = "stsg") -> Self:
        """Learns a parser from sentences and their ULFs, by the method `stsg` or `pcfg`.

        A pair is left out if its ULF is ill-typed or shares no word with its sentence.
        """
        weigh = METHODS[chosen("method", method, METHODS)]
        pairs = list(pairs)
        derivations = [found for pair in pairs if (found := derive(*pair))]
        if not derivations:
            raise DrsparseError("there is no sentence with a well-typed ULF to learn from")
        lexicon = learning.learn_lexicon(derivations)
        rules = learning.with_optional_commas(weigh(derivations, lexicon))
        language = sole_language([sentence for sentence, _ in pairs])
        return cls(rules, lexicon, learning.label_priors(derivations), language)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the grammar to a JSON file, which `load` reads."""
        storage.write(storage.Parts(self._rules, self._lexicon, self._priors, self.language), path)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        return cls(*storage.read(path))

    def _parse(self, texts: Sequence[str]) -> list[Ulf]:
        return [corrected(self._best(words), words) for words in map(words_of, texts)]

    def _best(self, words: list[str]) -> Ulf:
        cells = self._chart(words, _BEAM)
        if TOP not in cells[0, len(words)] and len(words) <= _SHORT:
            cells = self._chart(words, _WIDE_BEAM)
        whole = cells[0, len(words)].get(TOP)
        return _built(whole[1]) if whole else self._in_pieces(words, cells)

    def _chart(self, words: list[str], beam: float) -> dict[tuple[int, int], _Cell]:
        cells: dict[tuple[int, int], _Cell] = {}
        for start in reversed(range(len(words))):
            begun: dict[int, _Waiting] = {}
            for end in range(start + 1, len(words) + 1):
                found: dict[_Prefix, _Item] = {}
                for middle in range(start + 1, end):
                    if right := cells[middle, end]:
                        _extend(begun[middle], right, found)
                cell = self._seeded(words, start, end, cells)
                is_whole = end - start == len(words)
                cells[start, end] = cell = self._closed(cell, found, is_whole, beam)
                begun[end] = self._waiting(found, cell, beam)
        return cells

    def _seeded(
        self, words: list[str], start: int, end: int, cells: dict[tuple[int, int], _Cell]
    ) -> _Cell:
        """Returns the items of a span that need no rule.

        Those are its terminal, its readings in the lexicon, and the items of the span that it is
        without a punctuation mark at either end.
        """
        cell: _Cell = {WORD + words[start].lower(): (0.0, None)} if end - start == 1 else {}
        for mark, rest in ((start, (start + 1, end)), (end - 1, (start, end - 1))):
            if rest in cells and _is_mark(words[mark]):
                cost = _SKIP_COMMA if words[mark] == "," else _SKIP
                for label, (score, item) in cells[rest].items():
                    _keep(cell, label, score + cost, item)
        if is_question_tag(words[start:end]):
            cell[TAG] = 0.0, None
        if end - start <= LONGEST_PHRASE:
            is_first = start == 0 or not (words[start - 1][-1].isalnum() or words[start - 1] == ",")
            for spelling, cost in self._spellings(" ".join(words[start:end]), is_first).items():
                for label, (score, ulf) in self._lexicon.readings(spelling).items():
                    _keep(cell, label, cost + score + self._root.complete[label][0], ulf)
        return cell

    def _spellings(self, phrase: str, is_first: bool) -> dict[str, float]:
        """Returns the cost of looking a phrase up as it is written, and in lower case."""
        lower = phrase.lower()
        if lower == phrase:
            return {phrase: 0}
        if is_first and self._lexicon.knows(lower):
            return {phrase: _COMMON * self._lexicon.is_common(phrase), lower: 0}
        return {phrase: 0, lower: _CAPITAL}

    def _closed(
        self, cell: _Cell, found: dict[_Prefix, _Item], is_whole: bool, beam: float
    ) -> _Cell:
        """Returns a span's cell with the rules that end there applied, and pruned to the beam.

        `found` has the rule prefixes that cover the span, and gains those that start with its
        items.
        """
        pending = list(found)
        started: _Cell = {}
        while True:
            for prefix in pending:
                score, parts = found[prefix]
                for label, (weight, template) in prefix.complete.items():
                    if is_whole or label != TOP:
                        _keep(cell, label, score + weight, [template, parts])
            merits = self._merits(cell)
            kept = {TOP, *_likeliest(merits, max(merits.values(), default=0) - beam)}
            cell, pending = {k: v for k, v in cell.items() if k in kept or k[0] == WORD}, []
            for label, item in cell.items():
                if started.get(label) is not item and (first := self._root.following.get(label)):
                    started[label], found[first] = item, (item[0], (None, item[1]))
                    pending.append(first)
            if not pending:
                return cell

    def _waiting(self, found: dict[_Prefix, _Item], cell: _Cell, beam: float) -> _Waiting:
        """Returns the unfinished rules of a span that are worth going on with."""
        merits = {p: found[p][0] + p.best_weight for p in found if p.following}
        floor = max([*merits.values(), *self._merits(cell).values()], default=0) - beam
        return _Waiting([(prefix, found[prefix]) for prefix in _likeliest(merits, floor)])

    def _merits(self, cell: _Cell) -> dict[str, float]:
        """Returns each non-terminal's figure of merit: its inside score plus its label's prior."""
        return {k: item[0] + self._priors[k] for k, item in cell.items() if k[0] != WORD}

    def _in_pieces(self, words: list[str], cells: dict[tuple[int, int], _Cell]) -> Ulf:
        """Returns the best sequence of phrases that covers a sentence, under `pu`."""
        names = [
            (at, at + 1, (-5 * _PIECE,), make_atom([word], "|", word))
            for at, word in enumerate(words)
        ]
        phrases = [
            (start, end, (-(score + self._priors[label] + _PIECE),), item)
            for (start, end), cell in cells.items()
            for label, (score, item) in cell.items()
            if label in self._priors and "/" not in label
        ]
        return "pu", *map(_built, cheapest_cover([*names, *phrases]))


def _extend(waiting: _Waiting, right: _Cell, found: dict[_Prefix, _Item]) -> None:
    """Extends a left span's unfinished rules by a right span's items. `found` keeps the best."""
    for label, (score, item) in right.items():
        for longer, before, parts in waiting[label]:
            if longer not in found or before + score > found[longer][0]:
                found[longer] = before + score, (parts, item)


def _likeliest(merits: dict[_Key, float], floor: float) -> list[_Key]:
    return heapq.nlargest(_WIDTH, (k for k in merits if merits[k] > floor), key=merits.__getitem__)


def _keep(cell: _Cell, label: str, score: float, item: Any) -> None:
    if label not in cell or score > cell[label][0]:
        cell[label] = score, item


def _built(item: Any) -> Ulf:
    """Returns the ULF that a back-pointer stands for."""
    if not isinstance(item, list):
        ulf: Ulf = item
        return ulf
    (template, parts), values = item, list[Ulf]()
    while parts:
        parts, last = parts
        values[:0] = [] if last is None else [_built(last)]
    return fill(template, values)
