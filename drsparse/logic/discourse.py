"""Joins the terms of a text's sentences into one."""

import itertools
from collections.abc import Sequence

from drsparse.logic.drs_grammar import LABEL_SORT, LAMBDA_SORT
from drsparse.logic.terms import Constant, Lab, Lam, Literal, Sdrs, Term, Variable
from drsparse.logic.variables import renumber


def join_sentences(sentences: Sequence[Term]) -> Term:
    """Returns a discourse in which each sentence continues the last. They share their outer λs."""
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
