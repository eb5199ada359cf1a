"""For each dialect of meanings: the decoder's grammar, and conversion to and from its terms."""

from collections.abc import Sequence

from drsparse.errors import DrsparseError
from drsparse.logic import nesting
from drsparse.logic.checks.checking import failures
from drsparse.logic.clausal.clauses import Clause, Clauses, Dialect, Meaning, one_token
from drsparse.logic.discourse import join_sentences
from drsparse.logic.drs_grammar import DRS_GRAMMAR
from drsparse.logic.referents.variables import renumber
from drsparse.logic.sbn.sbn_shaping import to_sbn
from drsparse.logic.syntax.grammar import Grammar
from drsparse.logic.terms import Term
from drsparse.logic.wellformed import term_fault
from drsparse.parsers.seq2seq import clauses, sbn

_GRAPHS = (Dialect.SBN, Dialect.PMB5)


def grammar_of(dialect: Dialect) -> Grammar:
    if dialect is Dialect.GMB:
        return DRS_GRAMMAR
    return sbn.GRAMMAR if dialect in _GRAPHS else clauses.GRAMMAR


def to_term(meaning: Meaning, dialect: Dialect) -> Term | None:
    """Returns the term to learn, unless the meaning is ill-formed or outside the grammar."""
    try:
        if meaning == Clauses() or failures(meaning, dialect):
            return None
        is_graph = dialect in _GRAPHS
        term = (
            sbn.to_term(to_sbn(meaning).meaning) if is_graph else renumber(nesting.to_term(meaning))
        )
    except DrsparseError:
        return None
    return None if term is None or term_fault(term, grammar_of(dialect)) else term


def from_terms(
    terms: Sequence[Term], sentences: Sequence[str], dialect: Dialect
) -> tuple[Meaning, bool]:
    """Returns a text's meaning, given its sentences' terms, and whether it had to be mended."""
    if dialect is Dialect.GMB:
        return join_sentences(terms), False
    if dialect not in _GRAPHS:
        return clauses.from_terms(terms, dialect)
    graph, is_mended = sbn.from_terms(terms, sentences)
    if dialect is Dialect.PMB5:
        spelt = (Clause(*c[:2], tuple(map(one_token, c.arguments))) for c in graph.clauses)
        graph = Clauses(tuple(spelt), dialect)
    return graph, is_mended
