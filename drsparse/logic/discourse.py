"""Joins the terms of a text's sentences into one."""

import itertools
from collections.abc import Sequence

from drsparse.errors import LimitError
from drsparse.logic.drs_grammar import LABEL_SORT, LAMBDA_SORT
from drsparse.logic.presupposition import resolve
from drsparse.logic.reduction import Evaluator
from drsparse.logic.referents.variables import renumber
from drsparse.logic.terms import Constant, Drs, Lab, Lam, Literal, Sdrs, Term, Variable

PASSAGE = 12  # Sentences that are resolved together. The time for one grows with its square.


def join_sentences(sentences: Sequence[Term]) -> Term:
    """Returns one segmented DRS in which each sentence continues the one before.

    The sentences' outer λs become one set of λs around the whole.
    """
    if len(sentences) == 1:
        return sentences[0]
    bodies, most = [], 0
    for term in map(renumber, sentences):
        while isinstance(term, Lam):
            most, term = max(most, term.variable.index), term.body
        bodies.append(term)
    # Out of the way of the sentences' own labels, which `renumber` has started from 1.
    labels = [Variable(LABEL_SORT, 10**8 + number) for number in range(len(bodies))]
    links = (
        Literal("rel", (*pair, Constant("continuation"))) for pair in itertools.pairwise(labels)
    )
    discourse: Term = Sdrs(tuple(map(Lab, labels, bodies)), tuple(links))
    for index in range(most, 0, -1):
        discourse = Lam(Variable(LAMBDA_SORT, index), discourse)
    return renumber(discourse)


def resolve_discourse(sentences: Sequence[Term]) -> Term:
    """Returns the meaning of a text, given a term for each sentence that awaits a continuation.

    Each term is applied to an empty continuation. The results are joined, and their presuppositions
    resolved. An antecedent is sought only within its passage of `PASSAGE` sentences, so the time is
    linear in the text's length.
    """
    boxes = list(map(_closed, sentences))
    passages = (boxes[start : start + PASSAGE] for start in range(0, len(boxes), PASSAGE))
    return join_sentences(list(map(_resolved, passages)))


def _closed(sentence: Term) -> Term:
    """Applies a sentence's term to the continuation that adds nothing, and reduces it."""
    evaluator = Evaluator()
    return evaluator.term(evaluator.apply(evaluator.value(sentence), lambda _: Drs()))


def _resolved(boxes: Sequence[Term]) -> Term:
    try:
        return resolve(join_sentences(boxes))
    except LimitError:  # A sentence is nested almost too deeply, until it is resolved on its own.
        return resolve(join_sentences(list(map(resolve, boxes))))
