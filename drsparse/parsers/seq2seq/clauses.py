"""The clauses of PMB 2.2.0, 3.0.0 and 4.0.0 as typed terms: `logic.pmb_grammar`, narrowed.

The grammar keeps every referent in scope. Referee has further rules, on the order among boxes, that
no grammar can state, so a term that breaks one is mended.
"""

import dataclasses
import functools
from collections.abc import Sequence

from drsparse.logic.checks.checking import failures
from drsparse.logic.checks.referee import referee_faults
from drsparse.logic.clausal.clauses import Clause, Clauses, Dialect
from drsparse.logic.discourse import join_sentences
from drsparse.logic.drs_grammar import LABEL_SORT, REFERENT_SORTS
from drsparse.logic.flattening import to_clauses
from drsparse.logic.nesting import literal
from drsparse.logic.pmb_grammar import PMB_GRAMMAR
from drsparse.logic.syntax.grammar import (
    Category,
    ConstantClass,
    Grammar,
    Nested,
    Production,
    Repeated,
    Type,
    Use,
)
from drsparse.logic.terms import Lab, Literal, Sdrs, Term, map_children, merge

_THEIRS = {rule.operator: rule for rule in PMB_GRAMMAR.productions if rule.operator != "rel"}
_CONDITIONS = "pred role eq comp not nec pos imp dup or prop link content"
_RELATIONS = tuple(
    Production(name, (Use(LABEL_SORT), Use(LABEL_SORT), ConstantClass(name)))
    for name in ("rel", "drel")
)
_SDRS = Production(
    "sdrs",
    (
        Repeated(Nested("segment"), Type.LF, may_be_empty=False),
        Repeated(Nested("relation"), Type.LITERAL, may_be_empty=False),
    ),
    Type.SDRS,
)
GRAMMAR = Grammar(
    {
        "box": Category((_THEIRS["drs"], _SDRS, _THEIRS["merge"], _THEIRS["alfa"])),
        "condition": Category(tuple(_THEIRS[name] for name in _CONDITIONS.split())),
        "argument": Category((_THEIRS["const"],), REFERENT_SORTS),
        "segment": Category((_THEIRS["lab"],)),
        "relation": Category(_RELATIONS),
    },
    start="box",
)
_SOMETHING = (Clause("b1", "REF", ("x1",)), Clause("b1", "entity", ('"n.01"', "x1")))


def from_terms(terms: Sequence[Term], dialect: Dialect) -> tuple[Clauses, bool]:
    """Returns the meaning of sentences that continue one another, and whether it was mended.

    Mending first puts each presupposition where it stands, then also merges discourse segments,
    and last leaves out the clauses that Referee still refuses.
    """
    term = join_sentences(terms)
    if len(terms) > 1 and dialect is not Dialect.PMB2 and isinstance(term, Sdrs):
        links = (literal("drel", *link.arguments[:2], "CONTINUATION") for link in term.relations)
        term = Sdrs(term.segments, tuple(links))
    for attempt in (term, local := _accommodated(term), _merged(local)):
        meaning = dataclasses.replace(to_clauses(attempt), dialect=dialect)
        if meaning.clauses and not failures(meaning, dialect):
            return meaning, attempt is not term
    while meaning.clauses and (faulty := dict(referee_faults(meaning, dialect))):
        meaning = Clauses(tuple(c for c in meaning.clauses if c not in faulty), dialect)
    return Clauses(meaning.clauses or _SOMETHING, dialect), True


def _accommodated(term: Term) -> Term:
    """Merges each presupposition with the box that it stands before."""
    term = map_children(_accommodated, term)
    if isinstance(term, Literal) and term.predicate == "alfa":
        return merge(*term.arguments[1:])
    return term


def _merged(term: Term) -> Term:
    """Merges the segments of each segmented DRS into one box, without their relations."""
    term = map_children(_merged, term)
    if isinstance(term, Sdrs):
        return functools.reduce(merge, term.segments)
    return term.body if isinstance(term, Lab) else term
