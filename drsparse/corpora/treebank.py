"""The CCG side of a prepared corpus: its derivations, or its words with their categories."""

import functools
from typing import NamedTuple

from drsparse.ccg.categories import parse_category
from drsparse.ccg.derivations import LEXICAL, Derivation, from_preorder
from drsparse.ccg.rules import BINARY_RULES
from drsparse.corpora.corpus import Corpus
from drsparse.formats.term import parse_term

_NODE = [f"derivation/{name}" for name in ("rule", "category", "word", "lemma", "pos", "term")]
_term = functools.lru_cache(maxsize=1 << 16)(parse_term)


class Sentence(NamedTuple):
    """The leaves of a sentence, and its derivation if the corpus has one."""

    leaves: list[Derivation]
    derivation: Derivation | None = None

    @property
    def words(self) -> list[str]:
        return [leaf.word for leaf in self.leaves]


def sentences(corpus: Corpus, split: str) -> list[Sentence]:
    """Returns a split's sentences, ordered by id. In the PMB a word's `pos` is its semantic tag."""
    has_tags_only = corpus.has("categories")
    fields = ["words", "classes", "categories"] if has_tags_only else _NODE
    records = sorted(corpus.split(split, ["id", *fields]), key=lambda record: record["id"])
    rows = (zip(*(record[field] for field in fields), strict=True) for record in records)
    if has_tags_only:
        return [
            Sentence([_leaf(category, word, pos=pos) for word, pos, category in own])
            for own in rows
        ]
    trees = (from_preorder([_node(*row) for row in own]) for own in rows)
    return [Sentence(tree.leaves(), tree) for tree in trees]


def _node(
    rule: str, category: str, word: str, lemma: str, pos: str, term: str
) -> tuple[Derivation, int]:
    """Returns a stored node without its children, and how many children it has."""
    if rule == LEXICAL:
        return _leaf(category, word, lemma, pos, term), 0
    return Derivation(rule, parse_category(category)), 1 + (rule in BINARY_RULES)


def _leaf(category: str, word: str, lemma: str = "", pos: str = "", term: str = "") -> Derivation:
    tags, meaning = (("lemma", lemma), ("pos", pos)), _term(term) if term else None
    return Derivation(LEXICAL, parse_category(category), (), word, tags, meaning)
