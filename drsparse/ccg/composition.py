"""Composes the words' terms along a derivation."""

import dataclasses
import functools

from drsparse.ccg import semantics
from drsparse.ccg.derivations import FRAGMENTS, LEXICAL, Derivation, join_fragments
from drsparse.errors import DrsparseError
from drsparse.formats.term import parse_term
from drsparse.logic.reduction import Evaluator, Value
from drsparse.logic.referents.variables import renumber
from drsparse.logic.terms import Term
from drsparse.logic.wellformed import term_fault

_BOTH = parse_term("lam(v1, lam(v2, lam(v3, merge(app(v1, v3), app(v2, v3)))))")


def compose(derivation: Derivation, *, as_sentence: bool = False) -> Term:
    """Returns the β-reduced term of a derivation, composed from the terms of its leaves.

    With `as_sentence`, the term has the type of a sentence, whatever the derivation's category: any
    arguments that are missing get placeholders.
    """
    evaluator = Evaluator()
    try:
        value = (_sentence if as_sentence else _value)(derivation, evaluator)
        return renumber(evaluator.term(value))
    except RecursionError:
        raise DrsparseError("the derivation's term is nested too deeply") from None


def _value(node: Derivation, evaluator: Evaluator) -> Value:
    match node.children:
        case (left, right) if node.rule == FRAGMENTS:
            parts = [_sentence(c, evaluator) for c in (left, right) if c.term != semantics.IDENTITY]
            if len(parts) < 2:  # A mark that stands alone adds nothing.
                return parts[0] if parts else evaluator.value(semantics.IGNORE)
            return functools.reduce(evaluator.apply, parts, evaluator.value(_BOTH))
        case (left, right):
            if node.rule in ("fa", "ba"):
                values = _value(left, evaluator), _value(right, evaluator)
                return evaluator.apply(*(values if node.rule == "fa" else values[::-1]))
            meaning = semantics.binary_meaning(node.rule, left.category, right.category)
        case (child,):
            meaning = semantics.unary_meaning(child.category, node.category)
        case _ if node.term is None:
            raise DrsparseError(f"the word {node.word!r} has no term")
        case _:
            meaning = node.term
    parts = [_value(child, evaluator) for child in node.children]
    return functools.reduce(evaluator.apply, parts, evaluator.value(meaning))


def _sentence(node: Derivation, evaluator: Evaluator) -> Value:
    close = evaluator.value(semantics.closure(node.category))
    return evaluator.apply(close, _value(node, evaluator))


def annotate(derivation: Derivation) -> Derivation:
    """Returns a derivation in which each inner node has its composed term, where there is one."""
    if not derivation.children:
        return derivation
    try:
        term = derivation.term or compose(derivation)
    except DrsparseError:
        term = None
    children = tuple(map(annotate, derivation.children))
    return dataclasses.replace(derivation, children=children, term=term)


def interpret(derivation: Derivation) -> list[tuple[Derivation, Term]]:
    """Returns a derivation with a well-formed sentence term, repairing the derivation if need be.

    A node whose term is ill-formed is replaced by fragments. The list has one pair, unless a single
    term for all the fragments would be nested too deeply.
    """
    if term := _well_formed(derivation):
        return [(derivation, term)]
    if not derivation.children:
        bare = Derivation(LEXICAL, derivation.category, (), derivation.word, (), semantics.IDENTITY)
        return [(bare, semantics.IGNORE)]
    pieces = [piece for child in derivation.children for piece in interpret(child)]
    joined = join_fragments([piece for piece, _ in pieces])
    return [(joined, term)] if (term := _well_formed(joined)) else pieces


def _well_formed(derivation: Derivation) -> Term | None:
    try:
        term = compose(derivation, as_sentence=True)
    except DrsparseError:
        return None
    return None if term_fault(term) else term
