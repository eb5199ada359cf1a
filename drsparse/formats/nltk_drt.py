r"""The notation of `nltk.sem.drt`, one meaning a line: `([x1],[dog_n_01(x1)])`.

NLTK tells a variable's sort by its spelling, and a predicate from a variable too. So a concept
always carries its sense, a constant its quotes, and a λ-variable for a box is a capital.
NLTK has no modals or questions: they are the predicates `NEC`, `POS` and `DUP`, of boxes.
"""

import re
import urllib.parse
from collections.abc import Iterator

from drsparse.errors import DrsparseError
from drsparse.formats.entry import Entry
from drsparse.formats.escapes import percent_encoded
from drsparse.formats.lines import format_line, read_lines
from drsparse.formats.term import checked, located, within_depth
from drsparse.logic.classical import to_classical
from drsparse.logic.clauses import Meaning, is_constant, unquoted
from drsparse.logic.drs_grammar import LAMBDA_SORT, REFERENT_SORTS
from drsparse.logic.flattening import basic_clause
from drsparse.logic.nesting import basic_condition, literal, to_term
from drsparse.logic.pmb_grammar import PRESUPPOSITION, PROJECTED, relation_predicate
from drsparse.logic.terms import (
    Constant,
    Drs,
    Lab,
    Lam,
    Literal,
    Sdrs,
    Term,
    Variable,
    app,
    merge,
    subterms,
)
from drsparse.logic.variables import renumber

NO_SENSE = "x.00"  # For a predicate that was written without one.

_OF_BOXES = {"nec": "NEC", "pos": "POS", "dup": "DUP"}
_INFIXES = {"merge": "+", "imp": "->", "or": "|"}
_KEYWORDS = "all and drs exist exists forall iff implies iota not or some"
_MARKS = r"\-\\.(),!&^|>=<+\[\]:"
_is_reserved = re.compile(rf"(?i)[a-z]\d*|{_KEYWORDS.replace(' ', '|')}|nec|pos|dup|prop").fullmatch
_is_nltk_variable = re.compile(r"[A-Za-z][0-9]*").fullmatch
_TOKEN = re.compile(rf"<[-=]>|[-=]>|[=!]=|[^\s{_MARKS}]+|\S")
_CONCEPT = re.compile(r"(?s)(.+)_([a-z])_([0-9]+)")
_SYNONYMS = {"not": "-", "!": "-", "or": "|", "implies": "->", "=>": "->", "==": "="}


def format_nltk(meaning: Meaning) -> str:
    """Returns what `nltk.sem.drt.DrtExpression.fromstring` reads.

    >>> from drsparse.formats.term import parse_term
    >>> format_nltk(parse_term("drs([x1], [pred(x1, dog, n.01), named(x1, e, per)])"))
    '([x1],[dog_n_01(x1), Named_per(x1,"e")])'
    """
    term = to_term(meaning)
    term = to_classical(term) if any(_structure(term)) else renumber(term)
    conditions = (c for box in subterms(term) if isinstance(box, Drs) for c in box.conditions)
    individuals = {name for condition in conditions for name in _individuals(condition)}
    return _Writer(individuals).term(term)


def losses(meaning: Meaning) -> Iterator[str]:
    term = to_term(meaning)
    yield from _structure(term)
    if any(isinstance(node, Literal) and node.predicate == "alfa" for node in subterms(term)):
        yield "what is presupposed"
    names = [name for box in subterms(term) if isinstance(box, Drs) for name in box.referents]
    if len(set(names)) < len(names):
        yield "that two boxes declare the same referent"


def format_entry(entry: Entry) -> str:
    return format_line(entry, format_nltk)


def read(text: str) -> Iterator[Entry]:
    return read_lines(text, parse_nltk)


def parse_nltk(text: str) -> Term:
    """Reads a DRS or λ-DRS whose predicates have one or two arguments."""
    reader = _Reader(text)
    with within_depth():
        term = _as_box(reader.expression())
        reader.expect("")
        return renumber(checked(term))


def _structure(term: Term) -> Iterator[str]:
    """Yields what keeps a term from being written as it stands."""
    for node in subterms(term):
        match node:
            case Sdrs() | Lab():
                yield "discourse segments and their relations"
            case Literal("link" | "content"):
                yield "the PMB's names for the relations between boxes"
            case Literal("alfa", (Constant(kind), *_)) if kind in (PRESUPPOSITION, PROJECTED):
                yield "what is presupposed"


def _individuals(condition: Literal) -> tuple[Term, ...]:
    if condition.predicate in (*_OF_BOXES, *_INFIXES, "not"):
        return ()
    return condition.arguments[:1] if condition.predicate == "prop" else condition.arguments


def _name(text: str) -> str:
    return percent_encoded(text, rf"[\s\x00-\x1f{_MARKS}]")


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
            case Literal("app", (function, argument)):
                if function in self._individuals:
                    raise DrsparseError(f"{function} is both a function and an individual")
                return f"{self.term(function)}({self.term(argument)})"
            case Literal(_, (*_, left, right)):  # A merge or an alfa.
                return f"({self.term(left)} + {self.term(right)})"
            case Variable(sort, index) if sort == LAMBDA_SORT and term not in self._individuals:
                return f"P{index}"
        return str(term)

    def _condition(self, condition: Literal) -> str:
        match condition.predicate, condition.arguments:
            case "not", (box,):
                return f"-{self._operand(box)}"
            case "prop", (referent, box):
                return f"{referent}:{self._operand(box)}"
            case name, (left, right) if name in _INFIXES:
                return f"({self._operand(left)} {_INFIXES[name]} {self._operand(right)})"
            case name, boxes if name in _OF_BOXES:
                return f"{_OF_BOXES[name]}({','.join(map(self.term, boxes))})"
        return _basic(condition)

    def _operand(self, term: Term) -> str:
        """NLTK takes only a box or a merge for an antecedent, and binds `-` before application."""
        is_box = isinstance(term, Drs) or (isinstance(term, Literal) and term.predicate != "app")
        return self.term(term if is_box else merge(Drs(), term))


def _basic(condition: Literal) -> str:
    symbol, *arguments = basic_clause(condition)
    first, second = (f'"{_name(unquoted(a))}"' if is_constant(a) else a for a in arguments)
    if condition.predicate == "pred":
        sense = unquoted(arguments[0])
        bare = sense == NO_SENSE and not _is_reserved(symbol) and not _CONCEPT.fullmatch(symbol)
        return f"{_name(symbol if bare else symbol + '_' + sense.replace('.', '_'))}({second})"
    if symbol == "EQU":
        return f"({first} = {second})"
    word = str(condition.arguments[-1])
    if word.isidentifier() and word.islower() and condition.predicate in ("rel", "role"):
        short = relation_predicate(word) == condition.predicate or is_constant(min(arguments))
        symbol = word if short and not _is_reserved(word) else symbol
    name = percent_encoded(symbol, "^.") if _is_reserved(symbol) else _name(symbol)
    return f"{name}({first},{second})"


def _is_condition(term: Term) -> bool:
    return isinstance(term, Literal) and term.predicate not in ("app", "merge", "const")


def _as_box(term: Term) -> Term:
    return Drs((), (term,)) if isinstance(term, Literal) and _is_condition(term) else term


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._matches = list(_TOKEN.finditer(text))
        self._tokens = [*(_SYNONYMS.get(match[0], match[0]) for match in self._matches), "", ""]
        self._place = 0
        self._variables: dict[str, Variable] = {}

    def _skip(self, token: str) -> bool:
        found = self._tokens[self._place] == token
        self._place += found
        return found

    def _error(self, cause: str, back: int = 0) -> DrsparseError:
        place = self._place - back
        start = self._matches[place].start() if place < len(self._matches) else len(self._text)
        return located(DrsparseError(cause), self._text, start, len(self._tokens[place]) or 1)

    def _unexpected(self, expected: str) -> DrsparseError:
        token = self._tokens[self._place]
        return self._error(f"found {repr(token) if token else 'the end'}; expected {expected}")

    def expect(self, token: str) -> None:
        if not self._skip(token):
            raise self._unexpected(repr(token) if token else "the end")

    def _variable(self, declared_as: str | None = None) -> Variable:
        """Reads a variable. A declaration makes a new one, if the old one is of another kind."""
        name = self._tokens[self._place]
        if not _is_nltk_variable(name):
            raise self._unexpected("a variable such as x or e1")
        self._place += 1
        of_lambda = declared_as == "lam" or (name.isupper() and not declared_as)
        sort = LAMBDA_SORT if of_lambda else name[0] if name[0] in REFERENT_SORTS else "x"
        if name not in self._variables or (declared_as and self._variables[name].sort != sort):
            self._variables[name] = Variable(sort, self._place)
        return self._variables[name]

    def expression(self, level: int = 0) -> Term:
        """Reads operators that bind at least as tightly as the one at `level`."""
        levels = ["imp", "or", "merge"]
        left = self._comparison()
        while name := next((n for n in levels[level:] if self._skip(_INFIXES[n])), None):
            # Merges group to the right, as in a reduced term. NLTK prints no brackets between them.
            right = self.expression(levels.index(name) + (name != "merge"))
            left = Literal(name, (_as_box(left), _as_box(right)))
        return left

    def _comparison(self) -> Term:
        left = self._application()
        if self._skip("="):
            return Literal("eq", (left, self._application()))
        if self._skip("!="):
            return Literal("not", (_as_box(Literal("eq", (left, self._application()))),))
        if self._skip(":"):
            return Literal("prop", (left, _as_box(self._application())))
        return left

    def _arguments(self) -> list[Term]:
        arguments = []
        while self._skip("("):
            arguments.append(self.expression())
            while self._skip(","):
                arguments.append(self.expression())
            self.expect(")")
        return arguments

    def _application(self) -> Term:
        if self._skip("-"):
            return Literal("not", (_as_box(self._application()),))
        term = self._primary()
        for argument in self._arguments():
            term = app(term, _as_box(argument))
        return term

    def _primary(self) -> Term:
        token, following = self._tokens[self._place : self._place + 2]
        if self._skip("\\"):
            return self._lambda()
        if token.upper() == "DRS" or (token, following) == ("(", "["):
            self._place += token != "("
            return self._box()
        if self._skip("("):
            term = self.expression()
            self.expect(")")
            return term
        if _is_nltk_variable(token):
            return self._variable()
        if not token or re.match(f"[{_MARKS}]", token):
            raise self._unexpected("a box, a condition or a variable")
        return self._predication(token)

    def _lambda(self) -> Term:
        if self._skip("."):
            return _as_box(self._comparison())
        name = self._tokens[self._place]
        outer = self._variables.pop(name, None)
        term = Lam(self._variable("lam"), self._lambda())
        self._variables.pop(name, None)
        self._variables |= {name: outer} if outer else {}
        return term

    def _box(self) -> Term:
        self.expect("(")
        self.expect("[")
        referents, items = [], []
        while not self._skip("]"):
            referents.append(self._variable("drs"))
            self._skip(",")
        self._skip(",")
        self.expect("[")
        while not self._skip("]"):
            items.append(self.expression())
            self._skip(",")
        self.expect(")")
        conditions = [item for item in items if isinstance(item, Literal) and _is_condition(item)]
        term: Term = Drs(tuple(referents), tuple(conditions))
        for item in items:  # `P(x)` is a condition to NLTK, and a box to us.
            term = term if _is_condition(item) else merge(term, item)
        return term

    def _predication(self, token: str) -> Term:
        start = self._place
        self._place += 1
        name, arguments = urllib.parse.unquote(token), self._arguments()
        operator = token.lower()  # NLTK reads `p:box`, but prints `prop(p, box)`.
        if _OF_BOXES.get(operator) == token or (token, len(arguments)) == ("prop", 2):
            return Literal(operator, tuple(map(_as_box, arguments)))
        match arguments:
            case []:
                return literal("const", unquoted(name) if re.fullmatch('".*"', token) else name)
            case [referent]:
                concept = _CONCEPT.fullmatch(name)
                word, sense = (
                    (concept[1], f"{concept[2]}.{concept[3]}") if concept else (name, NO_SENSE)
                )
                return literal("pred", referent, word, sense)
            case [Variable() as first, Variable() as second] if not name[0].isupper():
                return literal(relation_predicate(name), first, second, name)
            case [first, second]:
                return basic_condition(name, first, second)
        cause = f"{name} has {len(arguments)} arguments, and a condition has at most two"
        raise self._error(cause, self._place - start)
