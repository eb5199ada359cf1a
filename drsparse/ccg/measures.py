"""Scores a supertagger's categories and a parser's derivations against a treebank."""

import itertools
from collections.abc import Sequence

from drsparse.ccg.dependencies import dependencies
from drsparse.ccg.derivations import FRAGMENTS, Derivation
from drsparse.ccg.lexicon import lexical_category
from drsparse.ccg.tagging import Supertagger


def tagging_scores(
    tagger: Supertagger, sentences: Sequence[Sequence[Derivation]], betas: Sequence[float] = ()
) -> dict[str, float]:
    """Returns the share of words whose likeliest category is the gold one.

    For each β in `betas`, it adds the share of words whose gold category is at least β times as
    probable as their best, and the mean number of such categories for a word.
    """
    taggings = list(tagger.tag([[leaf.word for leaf in leaves] for leaves in sentences]))
    gold = [lexical_category(leaf) for leaves in sentences for leaf in leaves]
    best = (category for tagging in taggings for category in tagging.best())
    scores = {"tag_accuracy": sum(a is b for a, b in zip(best, gold, strict=True)) / len(gold)}
    for beta in betas:
        kept = [dict(own) for tagging in taggings for own in tagging.choices(beta)]
        scores[f"kept_{beta}"] = sum(map(dict.__contains__, kept, gold)) / len(gold)
        scores[f"tags_per_word_{beta}"] = sum(map(len, kept)) / len(gold)
    return scores


def parsing_scores(predicted: Sequence[Derivation], gold: Sequence[Derivation]) -> dict[str, float]:
    """Returns the share of derivations that span their sentence, and labelled dependency F1."""
    pairs = [[*map(_labelled, pair)] for pair in zip(predicted, gold, strict=True)]
    matched = sum(len(ours & theirs) for ours, theirs in pairs)
    total = sum(len(ours) + len(theirs) for ours, theirs in pairs)
    return {
        "spanned": sum(tree.rule != FRAGMENTS for tree in predicted) / len(predicted),
        "labelled_f1": 2 * matched / max(total, 1),
    }


def _labelled(derivation: Derivation) -> set[tuple[object, ...]]:
    """Returns a derivation's dependencies, with each word given as its offset in characters.

    The parser and the treebank may split a text into different words, so positions would not match.
    """
    starts = [0, *itertools.accumulate(len(leaf.word) for leaf in derivation.leaves())]
    return {
        (starts[a], category, slot, starts[b]) for a, category, slot, b in dependencies(derivation)
    }
