r"""The notation of `nltk.sem.drt`, one meaning a line: `([x1],[dog_n_01(x1)])`.

NLTK tells a variable's sort by its spelling, and a predicate from a variable too. So a concept
always carries its sense, a constant its quotes, and a λ-variable for a box is a capital.
NLTK has no modals or questions: they are the predicates `NEC`, `POS` and `DUP`, of boxes.
"""

import re
from collections.abc import Iterator

from drsparse.errors import DrsparseError
from drsparse.formats.entry import Entry
from drsparse.formats.escapes import percent_encoded
from drsparse.formats.lines import format_line, read_lines
from drsparse.formats.reasoners.nltk_reader import (
    CONCEPT,
    INFIXES,
    MARKS,
    NO_SENSE,
    OF_BOXES,
    parse_nltk,
)
from drsparse.logic.classical import to_classical
from drsparse.logic.clausal.clauses import Meaning, is_constant, unquoted
from drsparse.logic.drs_grammar import LAMBDA_SORT, REFERENT_SORTS
from drsparse.logic.flattening import basic_clause
from drsparse.logic.nesting import to_term
from drsparse.logic.pmb_grammar import relation_predicate
from drsparse.logic.reduction import is_redex
from drsparse.logic.referents.sorts import evident_sorts
from drsparse.logic.referents.variables import fresh_variables, uniquely_named
from drsparse.logic.substitution import replace
from drsparse.logic.terms import Drs, Lab, Lam, Literal, Sdrs, Term, Variable, merge, subterms

_KEYWORDS = "all and drs exist exists forall iff implies iota not or some"
_is_reserved = re.compile(rf"(?i)[a-z]\d*|{_KEYWORDS.replace(' ', '|')}|nec|pos|dup|prop").fullmatch


def format_nltk(meaning: Meaning) -> str:
    """Returns a meaning in NLTK's notation, which `nltk.sem.drt.DrtExpression.fromstring` reads.

    >>> from drsparse.formats.term import parse_term
    >>> format_nltk(parse_term("drs([x1], [pred(x1, dog, n.01), named(x1, e, per)])"))
    '([x1],[dog_n_01(x1), Named_per(x1,"e")])'
    """
    term = to_term(meaning)
    term = to_classical(meaning) if any(_structure(term)) else uniquely_named(term)
    term = _with_evident_sorts(term)
    conditions = (c for box in subterms(term) if isinstance(box, Drs) for c in box.conditions)
    individuals = {name for condition in conditions for name in _individuals(condition)}
    return _Writer(individuals).term(term)


def losses(meaning: Meaning) -> Iterator[str]:
    """Yields what NLTK's notation cannot keep of a meaning."""
    term = to_term(meaning)
    yield from _structure(term)
    if any(map(is_redex, subterms(term))):
        yield "applied λs, which are reduced when they are read"
    names = [name for box in subterms(term) if isinstance(box, Drs) for name in box.referents]
    if len(set(names)) < len(names):
        yield "that two boxes declare the same referent"


def format_entry(entry: Entry) -> str:
    return format_line(entry, format_nltk)


def read(text: str) -> Iterator[Entry]:
    return read_lines(text, parse_nltk)


def _structure(term: Term) -> Iterator[str]:
    """Yields what keeps a term from being written as it stands."""
    for node in subterms(term):
        match node:
            case Sdrs() | Lab():
                yield "discourse segments and their relations"
            case Literal("link" | "content"):
                yield "the PMB's names for the relations between boxes"
            case Literal("alfa"):
                yield "what is presupposed"


def _with_evident_sorts(term: Term) -> Term:
    """Renames referents so that the events, and nothing else, start with `e`, as NLTK expects.

    Where no concept shows the sort, an `e` stays if the referent has a role, or has no concept.
    """
    sorts = evident_sorts(term)
    described, with_roles = set(), set()
    referents: list[Variable] = []
    for node in subterms(term):
        if type(node) is Drs:
            referents += node.referents
        elif type(node) is Literal and node.predicate == "pred":
            described.add(node.arguments[0])
        elif type(node) is Literal and node.predicate == "role":
            with_roles.add(node.arguments[0])
    fresh = {sort: fresh_variables(sort, term) for sort in REFERENT_SORTS}
    names: dict[Variable, Term] = {}
    for name in referents:
        was_event = name.sort == "e" and (name in with_roles or name not in described)
        is_event = sorts[name] == "e" if sorts.get(name, "s") != "s" else was_event
        if is_event != (name.sort == "e"):
            names[name] = next(fresh["e" if is_event else sorts.get(name, "x")])
    return replace(term, names) if names else term


def _individuals(condition: Literal) -> tuple[Term, ...]:
    """Returns the arguments of a condition that are not boxes."""
    if condition.predicate in (*OF_BOXES, *INFIXES, "not"):
        return ()
    return condition.arguments[:1] if condition.predicate == "prop" else condition.arguments


def _name(text: str) -> str:
    return percent_encoded(text, rf"[\s\x00-\x1f{MARKS}]")


class _Writer:
    def __init__(self, individuals: set[Term]) -> None:
        self._individuals = individuals

    def term(self, term: Term) -> str:
        match term:
            case Drs(referents, conditions):
                names = ",".join(map(str, referents))
                return f"([{names}],[{', '.join(map(self._condition, conditions))}])"
            case Lam(variable, body):
                return f"(\\{self.term(variable)}.{self.term(body)})"
            case Literal("app"):
                return self._application(term)
            case Literal("merge", (left, right)):
                return f"({self.term(left)} + {self.term(right)})"
            case Variable(sort, index) if sort == LAMBDA_SORT and term not in self._individuals:
                return f"P{index}"
        return str(term)

    def _application(self, term: Term) -> str:
        r"""Writes an application with all its arguments in one bracket.

        NLTK would read `\P.P(x)(y)` as `(\P.P(x))(y)`.
        """
        arguments = []
        while isinstance(term, Literal) and term.predicate == "app":
            term, argument = term.arguments
            arguments.append(self.term(argument))
        if term in self._individuals:
            raise DrsparseError(f"{term} is both a function and an individual")
        return f"{self.term(term)}({','.join(reversed(arguments))})"

    def _condition(self, condition: Literal) -> str:
        match condition.predicate, condition.arguments:
            case "not", (box,):
                return f"-{self._operand(box)}"
            case "prop", (referent, box):
                return f"{referent}:{self._operand(box)}"
            case name, (left, right) if name in INFIXES:
                return f"({self._operand(left)} {INFIXES[name]} {self._operand(right)})"
            case name, boxes if name in OF_BOXES:
                return f"{OF_BOXES[name]}({','.join(map(self.term, boxes))})"
        return _basic(condition)

    def _operand(self, term: Term) -> str:
        """Writes an operator's argument, merged with an empty box unless it is a box or a merge.

        NLTK takes nothing else for an antecedent, and binds `-` tighter than application.
        """
        is_box = isinstance(term, Drs) or (isinstance(term, Literal) and term.predicate != "app")
        return self.term(term if is_box else merge(Drs(), term))


def _basic(condition: Literal) -> str:
    """Writes a condition that holds no box."""
    symbol, *arguments = basic_clause(condition)
    first, second = (f'"{_name(unquoted(a))}"' if is_constant(a) else a for a in arguments)
    if condition.predicate == "pred":
        sense = unquoted(arguments[0])
        bare = sense == NO_SENSE and not _is_reserved(symbol) and not CONCEPT.fullmatch(symbol)
        return f"{_name(symbol if bare else symbol + '_' + sense.replace('.', '_'))}({second})"
    if symbol == "EQU":
        return f"({first} = {second})"
    word = str(condition.arguments[-1])
    if word.isidentifier() and word.islower() and condition.predicate in ("rel", "role"):
        short = relation_predicate(word) == condition.predicate
        symbol = word if short and not _is_reserved(word) else symbol
    name = percent_encoded(symbol, "^.") if _is_reserved(symbol) else _name(symbol)
    return f"{name}({first},{second})"
