"""Checks that a meaning is well-formed, by the rules of its dialect."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from drsparse.errors import DrsparseError, LimitError
from drsparse.logic.boxes.conditionals import is_link
from drsparse.logic.boxes.sbn_reading import marks_scope
from drsparse.logic.checks.gmb_rules import clause_faults
from drsparse.logic.checks.referee import referee_faults
from drsparse.logic.checks.sbn_rules import sbn_faults
from drsparse.logic.clausal.clauses import (
    Clause,
    Clauses,
    Dialect,
    Fault,
    Meaning,
    is_concept,
    is_constant,
    is_unclosed,
)
from drsparse.logic.clausal.signatures import (
    SBN_BOX_RELATIONS,
    SIGNATURES,
    detect_dialect,
    find_dialect,
)
from drsparse.logic.flattening import to_clauses
from drsparse.logic.pmb_grammar import PMB_GRAMMAR, is_pmb_alfa
from drsparse.logic.terms import Term, subterms
from drsparse.logic.tokens import from_tokens, to_tokens
from drsparse.logic.wellformed import term_fault

MAX_BOXES = 1_000  # Subordination takes quadratic time.
_CLASSICAL_SYMBOLS = {
    symbol
    for signature in SIGNATURES.values()
    for symbol, kinds in signature.items()
    if "r" not in kinds and symbol != "DRS"
}


class Failure(NamedTuple):
    """Why a meaning is ill-formed, and the line of the clause at fault if it was read from one."""

    reason: str
    line: int | None = None


def dialect_of(meanings: Sequence[Meaning], name: str | None = None) -> Dialect:
    """Returns the dialect by whose rules some meanings are checked.

    It is the one called `name`, or else that of the meanings' file, or else the one that their
    symbols fit. Graphs that were read as SBN have only one dialect, whatever `name` says.
    """
    named = find_dialect(name) if name else None
    stated = {m.dialect for m in meanings if isinstance(m, Clauses) and m.dialect}
    if Dialect.SBN in stated:
        return Dialect.SBN
    if named:
        return named
    if len(stated) == 1:
        release = stated.pop()
    else:
        release = detect_dialect(to_clauses(meaning).clauses for meaning in meanings)
    return release if release is Dialect.GMB else _fitting_rules(meanings, release)


def _fitting_rules(meanings: Sequence[Meaning], release: Dialect) -> Dialect:
    """Returns the rules of `release`, unless other rules fit all the meanings and those do not.

    SBN may use only symbols that an older release has, and yet break that one's scope rule.
    Classical DRSs and textbook boxes that were made of SBN have the operators of 2.2.0 with the
    roles of 5.1.0.
    """
    flat, is_graph, is_classical = [], True, True
    for meaning in map(to_clauses, meanings):
        flat.append(meaning)
        is_graph = is_graph and not marks_scope(meaning)
        is_classical = is_classical and all(map(_is_classical, meaning.clauses))
        if not (is_graph or is_classical):
            return release
    own = SIGNATURES[release].keys() - {"Proposition"}

    def is_foreign(clause: Clause) -> bool:
        return _is_sbn_link(clause) or not (clause.symbol in own or is_concept(clause))

    def is_suspect(meaning: Clauses) -> bool:
        if is_graph:
            return len({clause.box for clause in meaning.clauses}) > 1
        return any(map(is_foreign, meaning.clauses))

    suspects = list(filter(is_suspect, flat))
    others = [Dialect.PMB5] * (is_graph and release is not Dialect.PMB5)
    others += [Dialect.GMB] * is_classical
    if not others or max(map(_count_boxes, suspects), default=0) > MAX_BOXES:
        return release
    if not any(_faults(meaning, release) for meaning in suspects):
        return release
    return next((rules for rules in others if not any(_faults(m, rules) for m in flat)), release)


def _is_classical(clause: Clause) -> bool:
    return clause.symbol in _CLASSICAL_SYMBOLS or is_concept(clause) or _is_sbn_link(clause)


def _is_sbn_link(clause: Clause) -> bool:
    return clause.symbol in SBN_BOX_RELATIONS and is_link(clause)


def failures(meaning: Meaning, dialect: Dialect | None = None) -> list[Failure]:
    """Returns the ways in which `meaning` is ill-formed: none if it is well-formed.

    >>> from drsparse.formats import read_string
    >>> [entry] = read_string('b1 REF x1\\nb1 cat "n.01" x2')
    >>> failures(entry.meaning)
    [Failure(reason='x2 is used, but no REF clause declares it', line=2)]
    """
    if not isinstance(meaning, Clauses):
        reason = term_fault(meaning)
        if reason is None:
            return []
        if not _stands_for_clauses(meaning):
            return [Failure(reason)]
        meaning = to_clauses(meaning)
    faults = _faults(meaning, dialect or dialect_of([meaning]))
    if not faults:
        return []
    lines = dict(reversed(list(zip(meaning.clauses, meaning.lines, strict=False))))
    return [Failure(reason, lines.get(clause)) for clause, reason in faults]


def _faults(meaning: Clauses, dialect: Dialect) -> list[Fault]:
    if dialect is Dialect.SBN:  # The readers of graphs check quotes, and so does Referee.
        return sbn_faults(meaning)
    if dialect in (Dialect.GMB, Dialect.PMB5) and (unclosed := list(_quote_faults(meaning))):
        return unclosed
    if dialect is Dialect.PMB5:
        return sbn_faults(meaning)
    if 3 * len(meaning.clauses) > MAX_BOXES and _count_boxes(meaning) > MAX_BOXES:
        raise LimitError(f"the meaning has more than {MAX_BOXES:,} boxes")
    if dialect is Dialect.GMB:
        faults = list(clause_faults(meaning))
        # Among textbook boxes, a meaning whose boxes make no tree keeps the shape of SBN.
        is_sbn = faults and any(map(_is_sbn_link, meaning.clauses)) and not marks_scope(meaning)
        return sbn_faults(meaning) if is_sbn else faults
    return referee_faults(meaning, dialect)


def _quote_faults(meaning: Clauses) -> Iterator[Fault]:
    for clause in meaning.clauses:
        for name in filter(is_unclosed, clause.arguments):
            yield clause, f"{name} does not end in a double quote"


def _count_boxes(meaning: Clauses) -> int:
    """Returns the most boxes that a meaning can have. Any name without a `REF` may be one."""
    names = {name for box, _, arguments in meaning.clauses for name in (box, *arguments)}
    names -= {
        name for clause in meaning.clauses if clause.symbol == "REF" for name in clause.arguments
    }
    return len(
        {clause.box for clause in meaning.clauses}.union(n for n in names if not is_constant(n))
    )


def _stands_for_clauses(term: Term) -> bool:
    """Tells whether a term has a construct that only the PMB's clauses give.

    Such a term is checked by the rules for those clauses, and not by the GMB's.
    """
    tokens = to_tokens(term)
    try:
        from_tokens(tokens, PMB_GRAMMAR)
    except DrsparseError:
        return False
    try:
        from_tokens(tokens)
    except DrsparseError:
        return True
    return any(map(is_pmb_alfa, subterms(term)))
