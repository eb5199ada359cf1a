"""Corrects the tenses of a parse by words that lie beyond the reach of one rule."""

import re

from drsparse.ulf.treebank.words import UNCHANGING
from drsparse.ulf.trees import Ulf, at, atoms, put, rewrite, suffix

_MODALS = ("will", "would", "can", "could", "may", "might", "shall", "should")
_supposes = re.compile(r"\b(?:wish|suppos|imagin|(?:as if|as though|if only|what if)\b)").search
_has_condition = re.compile(r"\b(?:if|unless)\b|(?:^|, )(?:had|were)\b").search
_has_modal = re.compile(r"\b(?:[cw]ould|should|might)\b|'d\b").search


def corrected(ulf: Ulf, words: list[str]) -> Ulf:
    """Returns a parse with `past` in place of each tense that the sentence's words rule out."""
    words = [word.lower() for word in words]
    text = " ".join(words)
    may_be_unreal = _supposes(text) or (_has_condition(text) and _has_modal(text))
    return _agreed(ulf if may_be_unreal else _indicative(ulf), words)


def _indicative(ulf: Ulf) -> Ulf:
    """Returns a ULF with each subjunctive, `cf`, made a plain past.

    *If he had a key, he got in* does not imply that he has none. A modal stays subjunctive, as in
    *I would like that*, unless the sentence has a past tense elsewhere.
    """
    is_past = "past" in atoms(ulf)

    def plain(node: Ulf) -> Ulf:
        match node:
            case ("cf", verb) if is_past or atoms(verb)[0].split(".")[0] not in _MODALS:
                return "past", verb
        return "be.v" if node == "were.v" else node

    return rewrite(ulf, plain)


def _agreed(ulf: Ulf, words: list[str]) -> Ulf:
    """Returns a ULF in which a verb like *put* is past after a subject like *he*.

    The present would be *puts*, but the grammar's rules do not know a subject's number.
    """

    def clause(node: Ulf) -> Ulf:
        if isinstance(node, str) or len(node) < 2 or not _is_third_singular(node[0]):
            return node
        path = (len(node) - 1, *[0] * (node[-1][0] != "pres"))
        match at(node, path) if isinstance(node[-1], tuple) else None:
            case ("pres", str(verb)) if verb[:-2] in UNCHANGING and verb[:-2] + "s" not in words:
                return put(node, path, ("past", verb))
        return node

    return rewrite(ulf, clause)


def _is_third_singular(subject: Ulf) -> bool:
    if isinstance(subject, str):
        return subject in ("he.pro", "she.pro", "it.pro") or subject[0] == "|"
    return suffix(subject[0]) == "d" and suffix(subject[-1]) == "n"
